"""Merges a newer import into a profile, and keeps whatever an editor has changed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from resolver.profiles import Profile, ProfileAbility, Variant

Value = TypeVar("Value")
Named = TypeVar("Named", ProfileAbility, Variant)


def merge_profiles(base: Profile, edited: Profile, imported: Profile) -> Profile:
    """Takes from `imported` each part in which `edited` still agrees with the `base` of both."""
    return replace(
        edited,
        name=merge_value(base.name, edited.name, imported.name),
        faction=merge_value(base.faction, edited.faction, imported.faction),
        stats=_merge_stats(base.stats, edited.stats, imported.stats),
        abilities=_merge_lists(base.abilities, edited.abilities, imported.abilities, merge_value),
        stat_lines=_merge_lists(
            base.stat_lines, edited.stat_lines, imported.stat_lines, _merge_variants
        ),
        weapons=_merge_lists(base.weapons, edited.weapons, imported.weapons, _merge_variants),
    )


def merge_value(base: Value, edited: Value, imported: Value) -> Value:
    return imported if edited == base else edited


def _merge_stats(
    base: Mapping[str, str], edited: Mapping[str, str], imported: Mapping[str, str]
) -> dict[str, str]:
    merged = {}
    for name in {**imported, **edited}:
        if value := merge_value(base.get(name), edited.get(name), imported.get(name)):
            merged[name] = value
    return merged


def _merge_variants(base: Variant, edited: Variant, imported: Variant) -> Variant:
    return Variant(
        edited.name,
        _merge_stats(base.stats, edited.stats, imported.stats),
        _merge_lists(base.abilities, edited.abilities, imported.abilities, merge_value),
    )


def _merge_lists(
    base: Sequence[Named],
    edited: Sequence[Named],
    imported: Sequence[Named],
    merge_item: Callable[[Named, Named, Named], Named],
) -> tuple[Named, ...]:
    """Merges item by item. An item that an editor removed stays out."""
    if edited == base:
        return tuple(imported)
    old, mine, theirs = _by_name(base), _by_name(edited), _by_name(imported)
    merged = []
    for key in mine | theirs:
        if key in old and key in mine and key in theirs:
            merged.append(merge_item(old[key], mine[key], theirs[key]))
        elif item := merge_value(old.get(key), mine.get(key), theirs.get(key)):
            merged.append(item)
    return tuple(merged)


def _by_name(items: Sequence[Named]) -> dict[tuple[str, int], Named]:
    """Keys each item by its name and, since two weapons may share one, by its turn."""
    keyed: dict[tuple[str, int], Named] = {}
    for item in items:
        turn = 0
        while (item.name, turn) in keyed:
            turn += 1
        keyed[item.name, turn] = item
    return keyed
