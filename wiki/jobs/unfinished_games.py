"""Keeps a game closed until its copy is whole.

Nobody may read half a game. Nobody may write to it either, since trying again erases what it holds.
"""

from django.db.models import QuerySet

from wiki.articles.models import Game
from wiki.caching.per_worker import cached
from wiki.caching.stamps import ALL_GAMES
from wiki.jobs.models import Job


class UnfinishedGameError(Exception):
    """A game is still being copied."""

    def __init__(self, job: Job) -> None:
        super().__init__(f"{job.game} is not ready. It is still being copied.")
        self.job = job


def require_finished(game: Game) -> None:
    if job := game.jobs.unfinished_copies().first():
        raise UnfinishedGameError(job)


def require_finished_if_exists(slug: str) -> None:
    """Checks the game that an import would write to, or else create."""
    if game := Game.objects.filter(slug=slug).first():
        require_finished(game)


def finished_games() -> QuerySet[Game]:
    return Game.objects.exclude(jobs__in=Job.objects.unfinished_copies())


def unfinished_slugs() -> tuple[str, ...]:
    """The games that search leaves out, from the worker's cache.

    Their articles are indexed as they are copied. To index them all as the game opens would hold
    the write lock for too long.
    """
    slugs = Job.objects.unfinished_copies().values_list("game__slug", flat=True)
    return cached(ALL_GAMES, "unfinished slugs", lambda: tuple(slugs))
