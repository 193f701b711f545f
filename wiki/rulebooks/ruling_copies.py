"""A rulebook's own copies of the rulings, and which of them have gone out of date."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django.db.models import F, Q, QuerySet

from resolver.rulebook import Rulebook
from wiki.articles.models import Game, Ruling
from wiki.articles.ruling_details import date_or_none

# The `until` of a ruling that was never in force.
_NEVER = date(1, 1, 1)

# The details that some rulings are about to be given, by id.
PlannedDetails = Mapping[str, Mapping[str, str]]


def ruling_copies(
    rulings: QuerySet[Ruling], planned: PlannedDetails | None = None
) -> dict[str, dict[str, object]]:
    """What evaluation needs from each ruling, by id, as it is stored in a rulebook."""
    rows = rulings.order_by("key").values(
        "key",
        "authority",
        "in_force_from",
        "in_force_until",
        title=F("article__title"),
        revision=F("article__current__number"),
        successor=F("superseded_by__key"),
        successor_from=F("superseded_by__in_force_from"),
    )
    rows_by_key = {row["key"]: dict(row) for row in rows}
    if planned:
        _apply_planned(rows_by_key, planned)
    return {key: _copy(row) for key, row in rows_by_key.items()}


def _apply_planned(rows: Mapping[str, dict[str, Any]], planned: PlannedDetails) -> None:
    for key, details in planned.items():
        rows[key].update(
            authority=details["authority"],
            in_force_from=date_or_none(details.get("from")),
            in_force_until=date_or_none(details.get("until")),
            successor=details.get("superseded_by"),
        )
    for row in rows.values():
        if row["successor"] in rows:
            row["successor_from"] = rows[row["successor"]]["in_force_from"]


def _copy(row: Mapping[str, Any]) -> dict[str, object]:
    start = row["in_force_from"]
    until = row["in_force_until"]
    if row["successor"] and not until:
        # A superseded ruling lapses when its successor starts. If that has no date, it never held.
        until = row["successor_from"] or _NEVER
    if start and until and until <= start:
        start = None
        until = _NEVER

    copy = {"title": row["title"], "authority": row["authority"], "revision": row["revision"]}
    if start:
        copy["from"] = start.isoformat()
    if until:
        copy["until"] = until.isoformat()
    if row["successor"]:
        copy["superseded_by"] = row["successor"]
    return copy


def edited_since(game: Game, rulebook: Rulebook) -> dict[str, bool]:
    """The rulings edited since the rulebook copied them, with whether that may change a verdict."""
    ever_changed = Q(article__current__number__gt=1) | Q(superseded_by__isnull=False)
    edited = {}
    for key, now in ruling_copies(game.rulings.live().filter(ever_changed)).items():
        then = rulebook.rulings.get(key)
        if then is None:
            continue
        may_change_a_verdict = (
            then.authority != now["authority"]
            or _iso_or_none(then.start) != now.get("from")
            or _iso_or_none(then.until) != now.get("until")
        )
        if may_change_a_verdict or then.revision != now["revision"]:
            edited[key] = may_change_a_verdict
    return edited


def _iso_or_none(day: date | None) -> str | None:
    return day.isoformat() if day else None
