"""Checks a revision's details, and copies them to its ruling."""

from collections.abc import Mapping
from datetime import date

from resolver.errors import no_such, quoted
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Ruling


def check_details(article: Article, details: Mapping[str, str]) -> None:
    rulings, key = article.game.rulings, details["id"]
    if rulings.filter(key=key).exclude(article=article.pk).exists():
        raise ArticleError(f"Another ruling has the id {quoted(key)}. An id is never used twice.")
    if details.get("from", "") >= details.get("until", "9"):
        raise ArticleError("“In force until” must be later than “In force from”.")
    if details.get("superseded_by"):
        check_succession(details, dict(rulings.live().values_list("key", "superseded_by__key")))


def check_succession(details: Mapping[str, str], chain: Mapping[str, str | None]) -> None:
    """`chain` has every ruling, with its successor."""
    key, successor, seen = details["id"], details.get("superseded_by"), set()
    if successor and (successor not in chain or successor == key):
        raise ArticleError(no_such("other ruling", successor, chain.keys() - {key}))
    while successor and successor not in seen:
        seen.add(successor)
        successor = chain.get(successor)
    if successor or key in seen:
        raise ArticleError("These rulings would supersede each other in a circle.")


def apply_details(article: Article, details: Mapping[str, str]) -> None:
    def day(name: str) -> date | None:
        return date.fromisoformat(details[name]) if name in details else None

    plain = ("authority", "ruled_by", "source", "source_url", "quotation", "prose_only")
    successor = details.get("superseded_by")
    article.ruling, _ = Ruling.objects.update_or_create(
        article=article,
        defaults={
            "game": article.game,
            "key": details["id"],
            "in_force_from": day("from"),
            "in_force_until": day("until"),
            "superseded_by": article.game.rulings.get(key=successor) if successor else None,
            **{name: details.get(name, "") for name in plain},
        },
    )
