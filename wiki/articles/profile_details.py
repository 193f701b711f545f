"""A profile as the details of a revision, which are all text, and back again.

Each stat is a detail of its own, so that edits to different stats merge. Lists are JSON.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from resolver.profiles import Profile, ProfileAbility, Variant
from resolver.rulebook import Authority

STAT_PREFIX = "stat:"
VARIANT_DETAILS = ("stat_lines", "weapons")
LIST_DETAILS = ("abilities", *VARIANT_DETAILS)
SOURCE_DETAILS = ("authority", "source", "source_url", "source_date")
PROFILE_LABELS = {
    "name": "Name",
    "faction": "Faction",
    "stat_lines": "Stat lines",
    "weapons": "Weapons",
    "abilities": "Abilities",
    "source_date": "Source’s date",
}


@dataclass(frozen=True)
class Source:
    """Where a profile's numbers come from, in words, and the day on which they were current."""

    words: str
    url: str = ""
    day: date | None = None
    authority: Authority = Authority.COMMUNITY


def details_of(profile: Profile, source: Source) -> dict[str, str]:
    """The details that store a profile. They leave out what is blank."""
    details = {
        "id": profile.id,
        "name": _tidy(profile.name),
        "faction": _tidy(profile.faction),
        "authority": source.authority.value,
        "source": _tidy(source.words),
        "source_url": source.url,
        "source_date": source.day.isoformat() if source.day else "",
        "abilities": _json_text(_ability_data(profile.abilities)),
        "stat_lines": _json_text([_variant_data(line) for line in profile.stat_lines]),
        "weapons": _json_text([_variant_data(weapon) for weapon in profile.weapons]),
    }
    for name, value in profile.stats.items():
        details[STAT_PREFIX + name] = _tidy(value)
    return {name: value for name, value in details.items() if value}


def profile_of(details: Mapping[str, str], url: str = "") -> Profile:
    stats = {}
    for name, value in details.items():
        if name.startswith(STAT_PREFIX):
            stats[name.removeprefix(STAT_PREFIX)] = value
    return Profile(
        id=details.get("id", ""),
        name=details.get("name", ""),
        faction=details.get("faction", ""),
        url=url,
        stats=stats,
        abilities=_read_abilities(json.loads(details.get("abilities", "[]"))),
        stat_lines=_read_variants(details.get("stat_lines", "[]")),
        weapons=_read_variants(details.get("weapons", "[]")),
    )


def source_of(details: Mapping[str, str]) -> Source:
    day = None
    if "source_date" in details:
        day = date.fromisoformat(details["source_date"])
    authority = Authority(details.get("authority", Authority.COMMUNITY))
    return Source(details.get("source", ""), details.get("source_url", ""), day, authority)


def every_ability(profile: Profile) -> list[ProfileAbility]:
    """The abilities of a profile, its stat lines and its weapons, with each name once."""
    abilities = list(profile.abilities)
    for variant in (*profile.stat_lines, *profile.weapons):
        abilities += variant.abilities
    by_name: dict[str, ProfileAbility] = {}
    for ability in abilities:
        if ability.name not in by_name or ability.may_bear_on_charge:
            by_name[ability.name] = ability
    return list(by_name.values())


def searchable_text(details: Mapping[str, str]) -> str:
    """The words that a profile is found by, beside its name."""
    profile = profile_of(details)
    names = [variant.name for variant in (*profile.stat_lines, *profile.weapons)]
    names += [ability.name for ability in every_ability(profile)]
    return ", ".join(filter(None, [profile.faction, *names]))


def detail_in_words(name: str, value: str) -> str:
    """A detail as a history shows it. A list has an item on each line."""
    if not value or name not in LIST_DETAILS:
        return value
    if name == "abilities":
        return "\n".join(map(_ability_in_words, _read_abilities(json.loads(value))))
    lines = []
    for variant in _read_variants(value):
        parts = [f"{stat} {figure}" for stat, figure in variant.stats.items()]
        parts += map(_ability_in_words, variant.abilities)
        lines.append(f"{variant.name}: {', '.join(parts)}")
    return "\n".join(lines)


def _ability_in_words(ability: ProfileAbility) -> str:
    if ability.may_bear_on_charge:
        return ability.name
    return f"{ability.name} (no bearing on a charge)"


def _tidy(text: str) -> str:
    # PostgreSQL cannot store a NUL.
    return " ".join(text.replace("\0", " ").split())


def _json_text(items: list[dict[str, Any]]) -> str:
    if not items:
        return ""
    return json.dumps(items, ensure_ascii=False, sort_keys=True)


def _ability_data(abilities: Iterable[ProfileAbility]) -> list[dict[str, Any]]:
    items = []
    for ability in abilities:
        item: dict[str, Any] = {"name": _tidy(ability.name)}
        if not ability.may_bear_on_charge:
            item["irrelevant"] = True
        if item["name"] and item not in items:
            items.append(item)
    return items


def _variant_data(variant: Variant) -> dict[str, Any]:
    return {
        "name": _tidy(variant.name),
        "stats": {name: _tidy(value) for name, value in variant.stats.items() if _tidy(value)},
        "abilities": _ability_data(variant.abilities),
    }


def _read_abilities(items: list[dict[str, Any]]) -> tuple[ProfileAbility, ...]:
    return tuple(ProfileAbility(item["name"], not item.get("irrelevant")) for item in items)


def _read_variants(text: str) -> tuple[Variant, ...]:
    return tuple(
        Variant(item["name"], item["stats"], _read_abilities(item["abilities"]))
        for item in json.loads(text)
    )
