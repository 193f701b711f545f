"""Starts a job, or starts it again. Each operation returns at once: see `running.py`."""

from datetime import timedelta

from django.utils import timezone

from wiki.accounts.models import User
from wiki.articles.games import save_game
from wiki.articles.models import Game
from wiki.jobs.batches import begin_stage
from wiki.jobs.models import Job, Stage
from wiki.jobs.running import schedule
from wiki.jobs.sheet_import import unchecked_items
from wiki.jobs.unfinished_games import require_finished
from wiki.locking import write_lock
from wiki.transfer.spreadsheets.source import RulingSource

_KEEP_FOR = timedelta(days=7)


def start_import(game: Game, user: User, source: RulingSource, **choices: object) -> Job:
    """Starts checking a sheet. `sheet_import.py` says what the `choices` are."""
    item_data = unchecked_items(game, source)
    options = {**source.as_options(), "date_order": source.date_order, "confirmed": None, **choices}
    with write_lock():
        _delete_old_jobs()
        game.jobs.filter(user=user, stage=Stage.PREVIEWED).delete()
        job = Job.objects.create(game=game, user=user, options=options)
        begin_stage(job, Stage.CHECKING, item_data)
        schedule(job)
    return job


@write_lock()
def start_copy(game: Game, source: Game, founder: User) -> Job:
    """Saves a new game, and starts filling it. Raises `UnfinishedGameError` for half a source."""
    require_finished(source)
    _delete_old_jobs()
    options = {"source": source.pk, "description": game.description}
    # Lists of games show this, until the copy is whole.
    game.description = f"Not ready yet: it is being copied from {source.name}."
    game.shorthand = source.shorthand
    save_game(game)
    founder.games.add(game)
    job = Job(game=game, user=founder, stage=Stage.PREPARING, options=options)
    schedule(job)
    return job


def try_again(job: Job, user: User) -> Job:
    """Starts a stopped job afresh. An import leads to a preview of what is still to be saved."""
    if not job.is_import:
        return _restart_copy(job, user, Stage.PREPARING)
    assert job.game is not None
    new_job = start_import(job.game, user, RulingSource.from_options(job.options))
    job.delete()
    return new_job


def discard_copy(job: Job, user: User) -> Job:
    return _restart_copy(job, user, Stage.DISCARDING)


@write_lock()
def _restart_copy(job: Job, user: User, stage: Stage) -> Job:
    job = Job.objects.get(pk=job.pk)
    # Once a game is open, it may hold people's work.
    if not job.is_finished:
        job.user = user
        begin_stage(job, stage, [])
        schedule(job)
    return job


def _delete_old_jobs() -> None:
    """Deletes all but unfinished copies, whose jobs are what keeps their games closed."""
    old_jobs = Job.objects.filter(updated_at__lt=timezone.now() - _KEEP_FOR)
    old_jobs.exclude(pk__in=Job.objects.unfinished_copies()).only("pk").delete()
