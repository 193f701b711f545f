"""Runs a job's batches: at first in the request that starts it, and then as a chain of tasks."""

import logging
import time
from datetime import timedelta

from django.utils import timezone
from django_tasks import TaskContext, task

from wiki.jobs import game_copy, sheet_import
from wiki.jobs.batches import JobError, OvertakenError, if_unchanged
from wiki.jobs.models import Job, Stage
from wiki.locking import write_lock
from wiki.tasks.queue import is_pending

logger = logging.getLogger(__name__)

# Long enough for a small job to finish, and short enough for a moderator or a mail to wait.
REQUEST_SECONDS = 2.0
TASK_SECONDS = 2.0
PAUSE_SECONDS = 0.12  # SQLite's waiting writers look for the lock ten times a second.
# The queue would go on for hours, but somebody is watching this.
_MAX_ATTEMPTS = 3

_BATCHES = {
    Stage.CHECKING: sheet_import.check_batch,
    Stage.SAVING: sheet_import.save_batch,
    Stage.PREPARING: game_copy.prepare_batch,
    Stage.COPYING: game_copy.copy_batch,
    Stage.DISCARDING: game_copy.discard_batch,
}


def schedule(job: Job) -> None:
    """Saves a job that is to start, with the task that will carry on after the request."""
    job.error = ""
    job.updated_at = timezone.now()
    job.save()
    run_after = timezone.now() + timedelta(seconds=REQUEST_SECONDS)
    job.task_id = continue_job.using(run_after=run_after).enqueue(job.pk).id
    job.save(update_fields=["task_id"])


def run_in_request(job: Job) -> Job:
    """Works on a job for a moment, and returns it as it then is."""
    try:
        _run_batches(job.pk, job.task_id, REQUEST_SECONDS)
    except Exception:
        logger.exception("Job %d failed in its request. Its task will try again.", job.pk)
    return Job.objects.get(pk=job.pk)


@task(priority=-10, takes_context=True)
def continue_job(context: TaskContext, job_pk: int) -> None:
    """Works on a job for a moment, and leaves the rest to a new task, behind any that wait."""
    task_id = context.task_result.id
    own_job = Job.objects.unfinished().filter(pk=job_pk, task_id=task_id, error="")
    try:
        _run_batches(job_pk, task_id, TASK_SECONDS)
    except Exception:
        if context.attempt < _MAX_ATTEMPTS:
            raise
        logger.exception("Gave up on job %d.", job_pk)
        own_job.update(error="Something went wrong on the server. Its log has the details.")
    with write_lock():
        if own_job.exists():
            own_job.update(task_id=continue_job.enqueue(job_pk).id)


def _run_batches(job_pk: int, task_id: str, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    own_job = Job.objects.unfinished().filter(pk=job_pk, task_id=task_id, error="")
    while job := own_job.select_related("game", "user").first():
        stage = Stage(job.stage)
        unchanged_job = if_unchanged(job)
        try:
            _BATCHES[stage](job)
        except JobError as error:
            unchanged_job.update(error=str(error))
            return
        except OvertakenError:
            return
        # Checking holds the lock only for an instant.
        if job.is_running and stage != Stage.CHECKING:
            time.sleep(PAUSE_SECONDS)
        if time.monotonic() > deadline:
            return


def why_stopped(job: Job) -> str:
    """Why a job will not go on by itself. It is blank for one that is running or finished."""
    if not job.is_running or is_pending(job.task_id):
        return job.error
    if if_unchanged(job).exists():
        return "It was interrupted, perhaps because the site was restored from a backup."
    return ""  # Its task has ended in the normal way, since the job was read.
