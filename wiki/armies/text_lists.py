"""Sorts the lines of a builder's text list into a title, a header, and units with their details."""

from collections.abc import Callable
from dataclasses import dataclass, field

from resolver.names import name_key
from wiki.armies.list_lines import Line, parse_lines

# Games are played at multiples of this many points.
_SIZE_STEP = 500


@dataclass
class ListedUnit:
    """A unit's line and those under it. `group` is a set of units that was bought as one.

    Units with no heading between them have the same `section`.
    """

    line: Line
    section: int
    details: list[Line] = field(default_factory=list)
    group: Line | None = None

    @property
    def is_attached(self) -> bool:
        return any(line.is_attachment for line in self.details)


@dataclass
class TextList:
    """`header` is what comes before the first unit, without the title."""

    title: str = ""
    header: list[Line] = field(default_factory=list)
    units: list[ListedUnit] = field(default_factory=list)
    strays: list[Line] = field(default_factory=list)
    signatures: list[Line] = field(default_factory=list)


def parse_text_list(text: str, is_profile: Callable[[str], bool]) -> TextList:
    """`is_profile` says whether a name is a unit's. It settles lines that their shape does not."""
    listed = TextList()
    lines = []
    for line in parse_lines(text):
        if line.is_signature:
            listed.signatures.append(line)
        else:
            lines.append(line)

    start = _find_first_unit(lines, is_profile)
    listed.header = lines[:start]
    if listed.header and _is_title(listed.header[0]):
        listed.title = listed.header.pop(0).name
    _sort_body(lines[start:], listed, is_profile)
    return listed


def _is_title(line: Line) -> bool:
    return line.points is not None and not line.is_marked_as_heading


def _could_be_unit(line: Line) -> bool:
    """Whether it has a name and a cost, and is not a heading, an enhancement or a surcharge."""
    if line.points is None or line.is_marked_as_heading or line.enhancement:
        return False
    if line.is_cost_extra:
        return False
    return bool(name_key(line.name))


def _find_first_unit(lines: list[Line], is_profile: Callable[[str], bool]) -> int:
    """The index of the first unit. The title and the size of the game have costs too."""
    costed = [index for index, line in enumerate(lines) if _could_be_unit(line)]
    for position, index in enumerate(costed):
        later = [lines[other] for other in costed[position + 1 :]]
        has_details = index + 1 < len(lines) and _is_detail(lines[index + 1], lines[index])
        if is_profile(lines[index].name) and has_details:
            return index
        if index == 0 and not has_details and later and _is_game_size(later[0]):
            continue  # A title, whose total may be out of date.
        if not _is_army_cost(lines[index], later, has_details):
            return index
    # Someone has typed names with no costs.
    for index, line in enumerate(lines):
        if line.points is None and is_profile(line.name):
            return index
    return len(lines)


def _is_game_size(line: Line) -> bool:
    return not line.is_cost_bare and bool(line.points and line.points % _SIZE_STEP == 0)


def _is_army_cost(line: Line, later: list[Line], has_details: bool) -> bool:
    """Whether a line before the units gives the army's total, or the size of the game."""
    if not line.points or has_details or any(other.name == line.name for other in later):
        return False
    if line.points % _SIZE_STEP == 0 or line.points > 2 * _SIZE_STEP:
        return True
    costs = [other.points for other in later if other.points and not other.is_cost_extra]
    total = sum(cost for cost in costs if cost % _SIZE_STEP)
    if total == 0:
        return False
    return line.points == total or line.points > max(total, _SIZE_STEP)


def _is_detail(line: Line, unit: Line) -> bool:
    """Whether the line tells of the unit above it. A chat program may have dropped its indent."""
    if line.enhancement:
        return True
    if line.is_marked_as_heading:
        return False
    if line.points is None:
        return bool(line.bullet) or line.has_count or line.column > unit.column
    # Some builders hang a unit under its leader with a dash.
    is_hung = line.bullet == "-" and not line.is_cost_extra
    return line.column > unit.column and bool(line.bullet) and not is_hung


def _sort_body(lines: list[Line], listed: TextList, is_profile: Callable[[str], bool]) -> None:
    has_costs = any(_could_be_unit(line) for line in lines)
    for line in lines:
        last = listed.units[-1] if listed.units else None
        section = len(listed.strays)
        if not has_costs and is_profile(line.name):
            listed.units.append(ListedUnit(line, section))
        elif last and _is_detail(line, last.line) and (has_costs or line.bullet):
            last.details.append(line)
        elif _could_be_unit(line):
            listed.units.append(ListedUnit(line, section))
        elif last and last.section == section and (group := _group_of(line, last)):
            is_only_a_group = group is last.line and not is_profile(group.name)
            if is_only_a_group:
                listed.units.pop()
            listed.units.append(ListedUnit(line, section, group=group))
        elif not line.looks_like_heading and (is_profile(line.name) or not has_costs):
            listed.units.append(ListedUnit(line, section))
        else:
            listed.strays.append(line)


def _group_of(line: Line, last: ListedUnit) -> Line | None:
    """The set that a line with no cost is a member of: "Hired Band (320)", then its units."""
    if line.starts_block or line.looks_like_heading:
        return None
    if last.group is None and last.line.is_cost_bare and not last.details:
        return last.line
    return last.group
