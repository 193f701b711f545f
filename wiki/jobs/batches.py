"""What every job is made of: short batches, each saved together with the job's progress."""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.utils import timezone

from wiki.accounts.models import Rank, User
from wiki.jobs.models import Item, Job, JobQuerySet, Stage
from wiki.locking import write_lock

BATCH_SIZE = 50
_BATCH_SECONDS = 0.25

Thing = TypeVar("Thing")


class JobError(Exception):
    """A job cannot go on. The message is for the moderator."""


class OvertakenError(Exception):
    """Another process has moved the job on since it was read."""


@contextmanager
def batch(job: Job) -> Iterator[None]:
    """Holds the write lock, and saves the job's progress with whatever the block writes.

    So no batch is done twice, whoever is killed and however many processes try it.
    """
    with write_lock():
        if not if_unchanged(job).exists():
            raise OvertakenError
        _require_moderator(job)
        yield
        job.updated_at = timezone.now()
        job.save(update_fields=["stage", "done", "total", "updated_at"])


def if_unchanged(job: Job) -> JobQuerySet:
    """The job's row, unless it has changed since it was read."""
    return Job.objects.filter(pk=job.pk, task_id=job.task_id, updated_at=job.updated_at, error="")


def _require_moderator(job: Job) -> None:
    user = User.objects.filter(pk=job.user_id or 0, is_active=True).first()
    if user is None or user.rank(job.game) < Rank.MODERATOR:
        raise JobError("The person who started this is no longer a moderator of the game.")


def next_items(job: Job) -> list[Item]:
    return list(job.items.filter(position__gte=job.done)[:BATCH_SIZE])


def for_a_moment(things: Iterable[Thing]) -> Iterator[Thing]:
    """Yields things until a batch's time is up, and always the first."""
    deadline = time.monotonic() + _BATCH_SECONDS
    for thing in things:
        yield thing
        if time.monotonic() > deadline:
            return


def begin_stage(job: Job, stage: Stage, item_data: list[Any]) -> None:
    """Moves the job to a stage with these items. The caller saves the job."""
    job.items.all().delete()
    items = [Item(job=job, position=position, data=data) for position, data in enumerate(item_data)]
    Item.objects.bulk_create(items)
    job.stage = stage
    job.done = 0
    job.total = len(items)


def finish(job: Job, stage: Stage, keep: Collection[str] = ()) -> None:
    """Ends the job, keeping only its count and the named options. The caller saves the job."""
    job.items.all().delete()
    job.options = {name: value for name, value in job.options.items() if name in keep}
    job.save(update_fields=["options"])
    job.stage = stage
