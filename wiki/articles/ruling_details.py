"""Checks a revision's details, and copies them to its ruling."""

from collections.abc import Mapping
from datetime import date

from resolver.errors import no_such_message, quoted
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Ruling

_TEXT_DETAILS = ["authority", "ruled_by", "source", "source_url", "quotation", "prose_only"]


def check_details(article: Article, details: Mapping[str, str]) -> None:
    """Raises `ArticleError` if the id is taken, or the dates or the successor are impossible."""
    rulings = article.game.rulings
    key = details["id"]
    if rulings.filter(key=key).exclude(article=article.pk).exists():
        raise ArticleError(f"Another ruling has the id {quoted(key)}. An id is never used twice.")
    # ISO dates sort as text.
    if "until" in details and details.get("from", "") >= details["until"]:
        raise ArticleError("“In force until” must be later than “In force from”.")
    if details.get("superseded_by"):
        check_succession(details, dict(rulings.live().values_list("key", "superseded_by__key")))


def check_succession(details: Mapping[str, str], successors: Mapping[str, str | None]) -> None:
    """Raises `ArticleError` if a ruling's successor is unknown, or leads round in a circle.

    `successors` maps the id of every ruling to its successor's.
    """
    key = details["id"]
    successor = details.get("superseded_by")
    if successor and (successor not in successors or successor == key):
        raise ArticleError(no_such_message("other ruling", successor, successors.keys() - {key}))
    visited = {key}
    while successor:
        if successor in visited:
            raise ArticleError("These rulings would supersede each other in a circle.")
        visited.add(successor)
        successor = successors.get(successor)


def apply_details(article: Article, details: Mapping[str, str]) -> None:
    """Copies the current revision's details to the article's ruling, which is made if it is new."""
    successor = None
    if details.get("superseded_by"):
        successor = article.game.rulings.get(key=details["superseded_by"])
    fields: dict[str, object] = {
        "game": article.game,
        "key": details["id"],
        "in_force_from": date_or_none(details.get("from")),
        "in_force_until": date_or_none(details.get("until")),
        "superseded_by": successor,
    }
    for name in _TEXT_DETAILS:
        fields[name] = details.get(name, "")
    article.ruling, _ = Ruling.objects.update_or_create(article=article, defaults=fields)


def date_or_none(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None
