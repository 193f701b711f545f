"""Counts the searches that found nothing, and ties one to the ruling that answers it."""

from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet

from wiki.accounts.models import User
from wiki.accounts.throttle import throttle
from wiki.articles import operations
from wiki.articles.edits import edit_of
from wiki.articles.forms import MAX_ASKED_AS
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Game
from wiki.clock import today
from wiki.community.left_out import DAYS_KEPT
from wiki.community.models import MissedSearch
from wiki.locking import write_lock
from wiki.search.query import MAX_CHARACTERS


@transaction.atomic
def record_miss(game: Game | None, text: str, address: str) -> None:
    """Raises `ThrottledError`. The address is only for that, and is not kept with the words."""
    words = "".join(filter(str.isprintable, " ".join(text.lower().split())))
    words = words[:MAX_CHARACTERS].strip("? ")
    if not words:
        return
    throttle("misses", address)
    same = MissedSearch.objects.filter(game=game, text=words)
    if not same.update(count=F("count") + 1, last_day=today()):
        MissedSearch.objects.create(game=game, text=words, last_day=today())


def misses_of(game: Game) -> QuerySet[MissedSearch]:
    """The game's own, and those that named no game, with the commonest first."""
    return MissedSearch.objects.filter(Q(game=game) | Q(game=None)).order_by("-count", "-pk")


@write_lock()
def tie_to_ruling(miss: MissedSearch, ruling: Article, moderator: User) -> None:
    """Lists the words among the ways in which the ruling is asked. Raises `ArticleError`."""
    current = operations.live_revision(operations.reload_article(ruling))
    lines = [*current.details.get("asked_as", "").splitlines(), miss.text]
    asked_as = "\n".join(dict.fromkeys(lines))
    if len(asked_as) > MAX_ASKED_AS:
        raise ArticleError("That ruling lists too many ways of asking. Take some out first.")
    edit = edit_of(current, "Added a way in which it is asked", moderator)
    details = {**current.details, "asked_as": asked_as}
    operations.edit_article(ruling, current, replace(edit, details=details))
    miss.delete()


def forget_old_searches() -> None:
    old = MissedSearch.objects.filter(last_day__lt=today() - timedelta(days=DAYS_KEPT))
    if old.exists():  # On SQLite even a delete of nothing waits for the writers.
        old.delete()
