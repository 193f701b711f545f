"""Takes tasks from the queue and runs them, with retries.

django-tasks-db stores the tasks. Its own worker is not used: that never retries, leaves a killed
task running for ever, and takes SQLite's write lock each time that it looks at an empty queue.
"""

import logging
import secrets
import time
from datetime import timedelta
from traceback import format_exception

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django_tasks import TaskContext, TaskResultStatus
from django_tasks_db.models import DBTaskResult

logger = logging.getLogger(__name__)

RETRY_DELAYS = [timedelta(seconds=seconds) for seconds in (5, 30, 120, 600, 1800, 7200, 21600)]
MAX_ATTEMPTS = len(RETRY_DELAYS) + 1
# A task that another runner began this long ago is taken to have died with that runner.
ABANDONED_AFTER = timedelta(minutes=2)
_KEEP_FAILURES_FOR = timedelta(days=7)
_RECONNECT_SECONDS = (1, 2, 4, 8)

QueuedTask = DBTaskResult[..., object]


class InterruptedTaskError(Exception):
    """A task's last attempt ended with its runner, perhaps because the task ended the runner."""


def run_due_tasks() -> None:
    """Runs tasks until none is due."""
    runner = secrets.token_hex(8)
    while run_next_task(runner):
        pass


def run_next_task(runner: str) -> bool:
    """Runs the most urgent task that is due, and returns whether there was one.

    No two runners that are alive may have the same name. With nothing due, nothing is written.
    """
    queued = _abandoned_task(runner) or DBTaskResult.objects.ready().first()
    if queued is None:
        return False
    if not _claim(queued, runner):
        return True
    try:
        _call(queued)
    except Exception as error:
        logger.exception("Attempt %d at %s failed.", len(queued.worker_ids), queued.task_path)
        _record_outcome(queued, error)
    else:
        _record_outcome(queued, None)
    return True


def is_pending(task_id: str) -> bool:
    """Whether a task is running, or is still to be run."""
    return DBTaskResult.objects.filter(pk=task_id).exclude(status=TaskResultStatus.FAILED).exists()


def clear_queue() -> None:
    DBTaskResult.objects.all().delete()


def _abandoned_task(runner: str) -> QueuedTask | None:
    for queued in DBTaskResult.objects.running():
        assert queued.started_at is not None
        # A runner does one task at a time, so a task in its own name was its predecessor's.
        if queued.worker_ids[-1] == runner:
            return queued
        if queued.started_at < timezone.now() - ABANDONED_AFTER:
            return queued
    return None


def _if_unchanged(queued: QueuedTask) -> QuerySet[QueuedTask]:
    """The task's row, unless another runner has claimed it or a restore has removed it."""
    return DBTaskResult.objects.filter(
        pk=queued.pk, status=queued.status, started_at=queued.started_at
    )


def _claim(queued: QueuedTask, runner: str) -> bool:
    """Marks a task as running. Of several runners that try at once, one succeeds."""
    row = _if_unchanged(queued)
    queued.status = TaskResultStatus.RUNNING
    queued.started_at = timezone.now()
    queued.worker_ids = [*queued.worker_ids, runner]
    count = row.update(
        status=queued.status, started_at=queued.started_at, worker_ids=queued.worker_ids
    )
    return count == 1


def _call(queued: QueuedTask) -> None:
    result = queued.task_result
    if result.attempts > MAX_ATTEMPTS:
        raise InterruptedTaskError
    arguments = list(result.args)
    if result.task.takes_context:
        arguments.insert(0, TaskContext(task_result=result))  # type: ignore[arg-type]
    result.task.call(*arguments, **result.kwargs)


def _record_outcome(queued: QueuedTask, error: Exception | None) -> None:
    """Waits a little for a database that is away, or else a finished task would be run again."""
    for seconds in _RECONNECT_SECONDS:
        try:
            _update_queue(queued, error)
        except (InterfaceError, OperationalError):
            connection.close()
            time.sleep(seconds)
        else:
            return
    _update_queue(queued, error)


@transaction.atomic
def _update_queue(queued: QueuedTask, error: Exception | None) -> None:
    """Removes a task that has succeeded, and puts off or gives up one that has failed."""
    now = timezone.now()
    DBTaskResult.objects.failed().filter(finished_at__lt=now - _KEEP_FAILURES_FOR).delete()

    row = _if_unchanged(queued)
    attempts = len(queued.worker_ids)
    if error is None:
        row.delete()
    elif attempts < MAX_ATTEMPTS:
        row.update(status=TaskResultStatus.READY, run_after=now + RETRY_DELAYS[attempts - 1])
    else:
        logger.error("Gave up on %s.", queued.task_path)
        traceback = "".join(format_exception(error))
        row.update(status=TaskResultStatus.FAILED, finished_at=now, traceback=traceback)
