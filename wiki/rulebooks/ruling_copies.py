"""A rulebook's own copies of the rulings, and which of them have gone out of date."""

from datetime import date

from django.db.models import Q, QuerySet

from resolver.rulebook import Rulebook
from wiki.articles.models import Game, Ruling

_NEVER = date(1, 1, 1)


def ruling_copies(rulings: QuerySet[Ruling]) -> dict[str, dict[str, object]]:
    """A superseded ruling lapses when its successor starts; if that has no date, it never held."""
    found: dict[str, dict[str, object]] = {}
    fields = ["key", "article__title", "authority", "article__current__number"]
    fields += ["in_force_from", "in_force_until"]
    fields += ["superseded_by__key", "superseded_by__in_force_from"]
    for key, title, authority, number, start, until, successor, since in rulings.order_by(
        "key"
    ).values_list(*fields):
        until = until or (successor and (since or _NEVER))
        dates = (
            {"until": _NEVER}
            if start and until and until <= start
            else {"from": start, "until": until}
        )
        known = {name: day.isoformat() for name, day in dates.items() if day}
        found[key] = {"title": title, "authority": authority, "revision": number, **known}
        found[key] |= {"superseded_by": successor} if successor else {}
    return found


def edited_since(game: Game, rulebook: Rulebook) -> dict[str, bool]:
    """The rulings that have been edited, each with whether that could change a verdict."""
    touched = game.rulings.live().filter(
        Q(article__current__number__gt=1) | Q(superseded_by__isnull=False)
    )
    found = {}
    for key, now in ruling_copies(touched).items():
        if held := rulebook.rulings.get(key):
            was = [held.authority, *(day and day.isoformat() for day in (held.start, held.until))]
            matters = was != [now.get(name) for name in ("authority", "from", "until")]
            if matters or held.revision != now["revision"]:
                found[key] = matters
    return found
