"""A profile's lists as an editor types them, in the form or in a sheet's cell.

A stat line or a weapon is one line: `Reed Spear; Range = 2; Brutal Charge`.
"""

from collections.abc import Sequence

from resolver.errors import no_such_message, quoted
from resolver.names import name_key
from resolver.profiles import ProfileAbility, Variant
from resolver.rulebook import Rulebook
from wiki.profiles.stats import declared_stats, in_rulebook_order, stat_label, stat_problem

MOST_ITEMS = 300
LONGEST_NAME = 200


class TypedListError(Exception):
    """A typed list cannot be read, and the message says where and why."""


def find_stat(rulebook: Rulebook | None, typed: str) -> str:
    """The name of the stat that has this name or label, or blank. "Base" is "Base, in mm"."""
    key = name_key(typed)
    for stat in declared_stats(rulebook).values():
        if key and key in (name_key(stat.name), name_key(stat.label)):
            return stat.name
    for stat in declared_stats(rulebook).values():
        without_unit, _, _ = stat.label.partition(",")
        if key and key == name_key(without_unit):
            return stat.name
    return ""


def read_lines(text: str) -> list[str]:
    """The lines that are not blank, with their spacing tidied."""
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    if len(lines) > MOST_ITEMS:
        raise TypedListError(f"A list may have at most {MOST_ITEMS} items.")
    return lines


def read_names(text: str) -> list[str]:
    return [_checked_name(line) for line in read_lines(text)]


def abilities_named(
    bearing: Sequence[str], irrelevant: Sequence[str], before: Sequence[ProfileAbility]
) -> tuple[ProfileAbility, ...]:
    """The abilities of both lists. Those that the profile had `before` keep their order."""
    abilities = [ProfileAbility(name) for name in bearing]
    abilities += [ProfileAbility(name, False) for name in irrelevant if name not in bearing]
    places = {ability.name: place for place, ability in enumerate(before)}
    return tuple(sorted(abilities, key=lambda ability: places.get(ability.name, len(places))))


def variant_line(variant: Variant, rulebook: Rulebook | None) -> str:
    parts = [variant.name]
    for name in in_rulebook_order(rulebook, set(variant.stats)):
        parts.append(f"{stat_label(rulebook, name)} = {variant.stats[name]}")
    parts += [ability.name for ability in variant.abilities]
    return "; ".join(parts).strip()


def read_variants(
    text: str, rulebook: Rulebook | None, before: Sequence[Variant]
) -> tuple[Variant, ...]:
    """Reads stat lines or weapons. A line that is as it was `before` is kept without a check."""
    # An imported name may hold a semicolon, and would not be read back as it was.
    unchanged = {variant_line(variant, rulebook): variant for variant in before}
    held = {ability.name: ability for variant in before for ability in variant.abilities}
    variants: list[Variant] = []
    for line in read_lines(text):
        variant = unchanged.get(line) or _read_variant(line, rulebook, held)
        is_repeat = any(name_key(variant.name) == name_key(other.name) for other in variants)
        if is_repeat and line not in unchanged:
            raise TypedListError(f"{quoted(variant.name)} is listed twice. Give each its own name.")
        variants.append(variant)
    return tuple(variants)


def _read_variant(line: str, rulebook: Rulebook | None, held: dict[str, ProfileAbility]) -> Variant:
    name, *parts = [part.strip() for part in line.split(";")]
    if not name or "=" in name:
        raise TypedListError(f"{quoted(line)} must start with a name, and then a semicolon.")
    stats = {}
    abilities = []
    for part in filter(None, parts):
        label, equals, value = (piece.strip() for piece in part.partition("="))
        if not equals:
            _refuse_stat_without_equals(name, part, rulebook)
            abilities.append(held.get(part) or ProfileAbility(_checked_name(part)))
            continue
        stat = find_stat(rulebook, label)
        if not stat:
            labels = [each.label for each in declared_stats(rulebook).values()]
            raise TypedListError(f"{name}: {no_such_message('stat', label, labels)}")
        if stat in stats:
            raise TypedListError(f"{name}: {label} is given twice.")
        if value and (problem := stat_problem(rulebook, stat, value)):
            raise TypedListError(f"{name}, {label}: {problem}")
        stats[stat] = value
    return Variant(_checked_name(name), stats, tuple(abilities))


def _refuse_stat_without_equals(name: str, part: str, rulebook: Rulebook | None) -> None:
    """Otherwise "Range 2" would become an ability, and the range would be lost."""
    label, _, value = part.rpartition(" ")
    if find_stat(rulebook, label) and value[:1].isdigit():
        raise TypedListError(f"{name}: Write {quoted(f'{label} = {value}')}, with an equals sign.")


def _checked_name(name: str) -> str:
    if len(name) > LONGEST_NAME:
        raise TypedListError(f"{quoted(name)} is longer than {LONGEST_NAME} characters.")
    return name
