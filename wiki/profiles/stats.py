"""A profile's stats, read against the facts that the rulebook has them fill."""

from collections.abc import Iterator, Mapping

from resolver.errors import SituationError, no_such_message
from resolver.limits import Limits
from resolver.profiles import Profile, Stat
from resolver.rulebook import Rulebook
from resolver.situations.facts import Fact, fact_at
from resolver.situations.read import parse_value
from resolver.typed_input import TypedInputError, parse_number
from resolver.values import Number

MOVE_STAT = "move"
# The field that holds the size of a base on a table.
_BASE_FIELD = "base_mm"


def declared_stats(rulebook: Rulebook | None) -> Mapping[str, Stat]:
    return rulebook.stats if rulebook else {}


def stat_label(rulebook: Rulebook | None, name: str) -> str:
    """A stat's label, or its name if the rulebook no longer has it."""
    stat = declared_stats(rulebook).get(name)
    return stat.label if stat else name


def in_rulebook_order(rulebook: Rulebook | None, names: set[str]) -> list[str]:
    declared = declared_stats(rulebook)
    return [name for name in declared if name in names] + sorted(names - declared.keys())


def filled_facts(rulebook: Rulebook, stat: Stat) -> list[Fact]:
    return [fact_at(rulebook.facts, path) for paths in stat.fills.values() for path in paths]


def stat_problem(rulebook: Rulebook | None, name: str, text: str) -> str:
    """Why the text cannot be this stat's value. It is blank if every fact accepts the text."""
    if rulebook is None or name not in rulebook.stats:
        return no_such_message("stat", name, declared_stats(rulebook))
    for fact in filled_facts(rulebook, rulebook.stats[name]):
        try:
            parse_value(text, fact, rulebook.limits)
        except SituationError as error:
            return error.problems[0].message
    return ""


def every_stat(profile: Profile) -> Iterator[tuple[str, str]]:
    """The name and value of each stat of a profile, its stat lines and its weapons."""
    yield from profile.stats.items()
    for variant in (*profile.stat_lines, *profile.weapons):
        yield from variant.stats.items()


def lacks_base_size(rulebook: Rulebook | None, profile: Profile) -> bool:
    """Whether the game has a stat for the size of a base, and the profile does not give it."""
    base_stats = set()
    for stat in declared_stats(rulebook).values():
        fields = {path.rpartition(".")[2] for paths in stat.fills.values() for path in paths}
        if _BASE_FIELD in {stat.name, *fields}:
            base_stats.add(stat.name)
    return bool(base_stats) and base_stats.isdisjoint(name for name, _ in every_stat(profile))


def move_in_inches(profile: Profile) -> Number | None:
    """The move of the profile's first stat line, or else its own. None if that is no distance."""
    stats = dict(profile.stats)
    if profile.stat_lines:
        stats.update(profile.stat_lines[0].stats)
    try:
        return parse_number(stats.get(MOVE_STAT, ""), Limits(), distance=True)
    except TypedInputError:
        return None
