"""Checks and builds a rulebook's circumstances. Every fact but the table ends up in just one."""

from collections.abc import Mapping

from resolver.errors import Path, quoted
from resolver.loading.checker import Checker
from resolver.loading.schema import CircumstanceSchema, RulebookSchema
from resolver.situations.circumstances import Circumstance
from resolver.situations.facts import Fact, FactType
from resolver.situations.read import Situation, parse_situation


def build_circumstances(
    book: RulebookSchema, facts: Mapping[str, Fact], checker: Checker
) -> dict[str, Circumstance]:
    """The declared circumstances, followed by those that stand in for the other facts."""
    enterable = {name: fact for name, fact in facts.items() if fact.type is not FactType.TABLE}
    circumstances = {}
    memberships: list[tuple[Path, str]] = []
    for id, schema in book.circumstances.items():
        path = ("circumstances", id)
        if id in facts or id in book.findings:
            checker.refuse(path, f"{quoted(id)} is the name of a fact or a finding.")
        circumstances[id] = _build_declared(id, schema, enterable, checker)
        memberships += [((*path, "facts"), name) for name in circumstances[id].facts]
    checker.require_unique(memberships)

    placed = {name for _, name in memberships}
    others = [fact for name, fact in enterable.items() if name not in placed]
    for circumstance in _stand_in_for(others):
        circumstances[circumstance.id] = circumstance
    return circumstances


def _build_declared(
    id: str, schema: CircumstanceSchema, facts: Mapping[str, Fact], checker: Checker
) -> Circumstance:
    path = ("circumstances", id)
    names = checker.keep_known((*path, "facts"), "fact", schema.facts, facts)
    asks = checker.keep_known((*path, "asks"), "fact of this circumstance", schema.asks, names)
    sets: Situation = {}
    with checker.at(*path, "sets"):
        sets = parse_situation(schema.sets, facts, checker.limits)
    return Circumstance(id, schema.label, names, sets, asks)


def _stand_in_for(facts: list[Fact]) -> list[Circumstance]:
    """A circumstance for each group, named for its first fact, and for each fact with no group."""
    groups: dict[str, list[Fact]] = {}
    circumstances = []
    for fact in facts:
        if fact.group:
            groups.setdefault(fact.group, []).append(fact)
            continue
        # To add something that is assumed not to be so is to say that it is so.
        sets = {fact.name: True} if fact.assume is False else {}
        circumstances.append(Circumstance(fact.name, fact.label, (fact.name,), sets, asks=()))

    for label, members in groups.items():
        names = tuple(fact.name for fact in members)
        circumstances.append(Circumstance(names[0], label, names, {}, asks=(), is_group=True))
    return circumstances
