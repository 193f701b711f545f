"""Checks and builds a rulebook's stats: which figure on a profile fills in which facts."""

from collections.abc import Mapping

from resolver.abilities import Role
from resolver.loading.checker import Checker
from resolver.loading.schema import RulebookSchema
from resolver.profiles import Stat
from resolver.situations.facts import NUMERIC_TYPES, RECORD_TYPES, Fact, FactType

_FILLABLE_TYPES = {*NUMERIC_TYPES, FactType.YES_NO, FactType.CHOICE}


def build_stats(
    book: RulebookSchema, facts: Mapping[str, Fact], checker: Checker
) -> dict[str, Stat]:
    fillable = _fillable_paths(facts) if book.stats else []
    stats = {}
    for name, schema in book.stats.items():
        fills = {}
        for role, paths in ((Role.CHARGER, schema.charger), (Role.TARGET, schema.target)):
            fills[role] = checker.keep_known(("stats", name, role), "simple fact", paths, fillable)
        stats[name] = Stat(name, schema.label, fills)
    return stats


def _fillable_paths(facts: Mapping[str, Fact]) -> list[str]:
    """The paths of the facts and fields that take one value, and are in no list."""
    paths = []
    for name, fact in facts.items():
        if fact.type in _FILLABLE_TYPES:
            paths.append(name)
        elif fact.type in RECORD_TYPES and not fact.is_sparse:
            paths += [f"{name}.{path}" for path in _fillable_paths(fact.fields)]
    return paths
