"""Makes an army of a text list, which has only names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from resolver.abilities import AbilityStatus
from resolver.names import name_key, tidy_name
from resolver.profiles import Profile, ProfileAbility
from wiki.armies.army import (
    UNKNOWN_ARMY_RULES,
    ArmyError,
    ArmyReport,
    army_rule,
    assemble_army,
    attached_ability,
    check_unit_count,
    once_each,
    with_abilities,
)
from wiki.armies.list_lines import Line, parse_line
from wiki.armies.matching import find_by_name, match_unit
from wiki.armies.text_lists import ListedUnit, TextList, parse_text_list
from wiki.widgets.context import Catalogue

# Marks that a list puts under a unit, and which are no enhancement.
_MARKS = {"warlord", "general", "reinforced", "legends", "renforcee", "verstarkt", "reforzada"}
_MOST_ITEMS = 5000

_NO_UNITS = (
    "No unit was found in this text. A list has each unit on a line of its own, with its cost, "
    "such as “Riders (80 points)”."
)
_NO_RULES = (
    "A text list does not hold the rules of its detachment or formation. If one bears on a "
    "charge, add it as an ability when you ask, or upload the list as a roster file."
)


def read_text_list(text: str, game_name: str, catalogue: Catalogue) -> ArmyReport:
    """Raises `ArmyError` if the text has no units, or too many."""
    find = cache(lambda name: find_by_name(catalogue, name))
    listed = parse_text_list(text, lambda name: bool(find(name)))
    if not listed.units:
        raise ArmyError(_NO_UNITS)
    check_unit_count(len(listed.units))
    if text.count(",") > _MOST_ITEMS:
        raise ArmyError(f"This lists over {_MOST_ITEMS:,} things, which is too many for an army.")

    candidates = {unit.line.name: find(unit.line.name) for unit in listed.units}
    factions = _own_factions(listed, candidates)
    army_rules, unused = _read_header(listed.header, catalogue)
    units = []
    unmatched = []
    notes = []
    for unit in listed.units:
        match = match_unit(unit.line.name, unit.line.text, factions, catalogue)
        if match.unmatched:
            unmatched.append(match.unmatched)
        if match.note:
            notes.append(match.note)
        abilities, unused_details = _read_details(unit, match.profile, catalogue)
        unused += unused_details
        units.append(with_abilities(match.profile, [*abilities, *army_rules, UNKNOWN_ARMY_RULES]))

    if not any(candidates.values()):
        notes.append(_nothing_known(listed, game_name))
    unused += [line.text for line in listed.strays if not line.looks_like_heading]
    return ArmyReport(
        assemble_army(listed.title, _join_attached(listed.units, units, catalogue)),
        unmatched=tuple(dict.fromkeys(unmatched)),
        unused_lines=tuple(dict.fromkeys(unused)),
        notes=tuple(dict.fromkeys([*notes, _NO_RULES])),
    )


def _join_attached(
    listed: list[ListedUnit], profiles: list[Profile], catalogue: Catalogue
) -> Iterator[Profile]:
    """Names on each attached unit those of its partners' abilities that may bear on a charge."""
    by_section: dict[int, tuple[ProfileAbility, ...]] = {}
    for unit, profile in zip(listed, profiles, strict=True):
        if unit.is_attached:
            earlier = by_section.get(unit.section, ())
            by_section[unit.section] = once_each([*earlier, *profile.abilities])

    for unit, profile in zip(listed, profiles, strict=True):
        own = {name_key(ability.name) for ability in profile.abilities}
        borrowed = []
        if unit.is_attached:
            for ability in by_section[unit.section]:
                if name_key(ability.name) not in own and _may_matter(ability, catalogue):
                    borrowed.append(attached_ability(ability.name))
        yield with_abilities(profile, borrowed)


def _may_matter(ability: ProfileAbility, catalogue: Catalogue) -> bool:
    return (_find_ability(ability.name, catalogue) or ability).may_bear_on_charge


def _nothing_known(listed: TextList, game_name: str) -> str:
    note = (
        f"None of these units has a profile in {game_name}, so only their names are kept. "
        "The list may be for another game, or this site may lack its faction. "
        "A roster file brings its own profiles."
    )
    if listed.signatures:
        note += f" The list says “{listed.signatures[0].text}”."
    return note


def _own_factions(listed: TextList, candidates: dict[str, Sequence[Profile]]) -> set[str] | None:
    """The factions whose profiles the list may take, or None if nothing says which.

    The header names them. It may be translated, so one that has most of the units counts too.
    """
    counts: Counter[str] = Counter()
    for profiles in candidates.values():
        counts.update({profile.faction for profile in profiles})

    texts = [listed.title, *(line.text for line in listed.header)]
    parts = [_words(part) for text in texts for part in re.split(r" - |[|:(]", text)]
    named = {faction for faction in counts if _words(faction.split(" - ")[-1]) in parts}
    if named:
        return named
    commonest = max(counts.values(), default=0)
    if 2 * commonest > len(candidates) > 1:
        return {faction for faction, count in counts.items() if count == commonest}
    if any(line.points is None and not line.looks_like_heading for line in listed.header):
        return set()
    return None


def _words(text: str) -> set[str]:
    return set(name_key(text).split()) - {"army", "library"}


def _read_header(
    header: list[Line], catalogue: Catalogue
) -> tuple[list[ProfileAbility], list[str]]:
    """The abilities that the header names for the whole army, and its other lines."""
    abilities = []
    unused = []
    for line in header:
        is_one_units = name_key(line.name).startswith("enhancement")
        known = None if is_one_units else _find_ability(line.rest or line.name, catalogue)
        if known:
            if known.may_bear_on_charge:
                abilities.append(army_rule(known.name))
        elif line.rest or not line.looks_like_heading:
            unused.append(line.text)
    return abilities, unused


def _read_details(
    unit: ListedUnit, profile: Profile, catalogue: Catalogue
) -> tuple[list[ProfileAbility], list[str]]:
    """The abilities that a unit's enhancements and wargear give it, and what matched nothing."""
    enhancements, items = _split_details(unit)
    abilities = [_find_ability(name, catalogue) or ProfileAbility(name) for name in enhancements]
    variants = (*profile.weapons, *profile.stat_lines)
    expected = {*_MARKS, name_key(profile.name), *(name_key(each.name) for each in variants)}
    unused = []
    for item in items:
        if name_key(item.name) in expected:
            continue
        if known := _find_ability(item.name, catalogue):
            abilities.append(known)
        elif item.is_cost_extra:
            abilities.append(ProfileAbility(item.name))
        else:
            unused.append(item.name if item.has_count else item.text)
    return abilities, unused


def _split_details(unit: ListedUnit) -> tuple[list[str], list[Line]]:
    """The names of a unit's enhancements, and everything else that is listed for it."""
    enhancements = []
    if unit.group and unit.group.name != unit.line.name:
        enhancements.append(unit.group.name)  # A group has rules of its own.
    texts = [unit.line.rest]
    for line, following in zip(unit.details, [*unit.details[1:], None], strict=False):
        is_model = line.has_count and following is not None and following.column > line.column
        # Where costs are bare numbers, an enhancement has no label. Wargear has a count.
        is_unlabelled = unit.line.is_cost_bare and not line.has_count and not line.rest
        if line.is_attachment:
            continue
        if line.enhancement:
            enhancements.append(line.enhancement)
        elif is_unlabelled and name_key(line.name) not in _MARKS:
            enhancements.append(line.name)
        elif line.has_count and line.rest:
            texts.append(line.rest)
        elif not is_model:
            texts.append(line.text)

    items = []
    for text in texts:
        for part in text.split(", "):
            item = parse_line(part)
            if item.enhancement:
                enhancements.append(item.enhancement)
            elif name_key(item.name):
                items.append(item)
    return enhancements, items


def _find_ability(name: str, catalogue: Catalogue) -> ProfileAbility | None:
    known = catalogue.find_ability(name) if name_key(name) else None
    if known is None:
        return None
    return ProfileAbility(tidy_name(known.name), known.status is not AbilityStatus.IRRELEVANT)
