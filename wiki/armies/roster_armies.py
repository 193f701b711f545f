"""Makes an army of a roster, for one game. The roster may be another game's or edition's."""

from dataclasses import dataclass, replace

from resolver.abilities import AbilityStatus
from resolver.catalogue import CatalogueMapping
from resolver.names import name_key, tidy_name
from resolver.profiles import Profile, ProfileAbility
from resolver.rulebook import Rulebook
from wiki.armies.army import (
    OTHER_EDITION,
    UNKNOWN_ABILITIES,
    ArmyError,
    ArmyReport,
    Unmatched,
    army_rule,
    assemble_army,
    once_each,
    with_abilities,
)
from wiki.armies.matching import match_unit
from wiki.armies.rosters import has_foreign_stat_line, read_abilities, read_unit, split_roster
from wiki.catalogues.battlescribe.tree import Node
from wiki.catalogues.patterns import PatternReader
from wiki.widgets.context import Catalogue

_NO_UNITS = "This roster has no units."
_NO_PROFILE = "The roster gives it no profile."
_BY_NAME = (
    "This game’s rulebook does not say how to read a roster’s profiles. The units were matched "
    "by name to the site’s own, without their options."
)


@dataclass(frozen=True)
class ArmyGame:
    """The game that a list is read for."""

    name: str
    rulebook: Rulebook | None
    catalogue: Catalogue


def read_roster(roster: Node, game: ArmyGame) -> ArmyReport:
    """Raises `ArmyError` if the roster has no units, or none that this game can read."""
    if game.rulebook is None or game.rulebook.catalogue is None:
        return _read_by_name(roster, game)
    mapping = game.rulebook.catalogue
    parts = split_roster(roster, mapping.stat_line_types)
    reader = PatternReader(mapping)
    units = [read_unit(selection, game.rulebook, reader) for selection in parts.units]

    notes = []
    shared: list[ProfileAbility] = []
    is_foreign = any(has_foreign_stat_line(unit, mapping) for unit in parts.units)
    if is_foreign or not _is_for(roster, mapping, game.name):
        if not any(unit.stats for unit in units):
            raise ArmyError(f"{_made_for(roster, game)} Load it on its own game’s page.")
        notes.append(
            f"{_made_for(roster, game)} Its abilities may work differently here, "
            "so no verdict for its units is shown as certain."
        )
        shared.append(OTHER_EDITION)
    if not units:
        raise ArmyError(_NO_UNITS)

    written = once_each(each.without_text() for each in read_abilities(parts.others, mapping))
    if rule_names := _army_rule_names(written, units, game.rulebook):
        shared += map(army_rule, rule_names)
        notes.append(
            f"These rules of the whole army may bear on a charge: {' · '.join(rule_names)}. "
            "A roster does not say which units they reach, so each verdict names them as left "
            "out. Add one as an ability when it applies."
        )

    unmatched = []
    finished = []
    for unit in units:
        if not unit.stats and not unit.abilities:
            unmatched.append(Unmatched(unit.name, _NO_PROFILE))
            unit = replace(unit, abilities=(UNKNOWN_ABILITIES,))
        finished.append(with_abilities(unit, shared))
    army = assemble_army(roster.name, finished)
    return ArmyReport(army, unmatched=tuple(dict.fromkeys(unmatched)), notes=tuple(notes))


def _is_for(roster: Node, mapping: CatalogueMapping, game_name: str) -> bool:
    """Whether the roster was built for this game. One that does not say is believed."""
    said = {name_key(roster.get("gameSystemId")), name_key(roster.get("gameSystemName"))} - {""}
    return not said or not said.isdisjoint({*mapping.systems, name_key(game_name)})


def _made_for(roster: Node, game: ArmyGame) -> str:
    system = tidy_name(roster.get("gameSystemName")) or "another game"
    return f"This roster is for {system}, and this page is for {game.name}."


def _army_rule_names(
    written: tuple[ProfileAbility, ...], units: list[Profile], rulebook: Rulebook
) -> list[str]:
    """The rules outside any unit that may matter. One that some units repeat is only theirs."""
    held = {name_key(ability.name) for unit in units for ability in unit.abilities}
    names = []
    for ability in written:
        matters = ability.may_bear_on_charge
        if known := rulebook.find_ability(ability.name):
            matters = known.status is not AbilityStatus.IRRELEVANT
        if matters and name_key(ability.name) not in held:
            names.append(ability.name)
    return names


def _read_by_name(roster: Node, game: ArmyGame) -> ArmyReport:
    selections = split_roster(roster, frozenset()).units
    if not selections:
        raise ArmyError(_NO_UNITS)
    matches = []
    for selection in selections:
        name = tidy_name(selection.node.name)
        matches.append(match_unit(name, name, None, game.catalogue))
    if all(match.unmatched for match in matches):
        raise ArmyError(f"{_made_for(roster, game)} None of its units has a profile here.")

    notes = [_BY_NAME]
    if name_key(roster.get("gameSystemName")) != name_key(game.name):
        notes.insert(0, f"{_made_for(roster, game)} Check that they are the same edition.")
    unmatched = [match.unmatched for match in matches if match.unmatched]
    army = assemble_army(roster.name, [match.profile for match in matches])
    return ArmyReport(army, unmatched=tuple(dict.fromkeys(unmatched)), notes=tuple(notes))
