"""Finds the facts that a question's verdict read, and those that were given to no purpose."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from resolver.abilities import AbilityStatus
from resolver.evaluation.engine import Measured
from resolver.rulebook import Question, Rule, Rulebook
from resolver.situations.facts import Fact, FactType
from resolver.values import Reading, Value
from resolver.verdicts.support import follow_trail
from resolver.verdicts.verdict import Verdict


class Unused(NamedTuple):
    """A given fact or field that the verdict does not rest on, or one `choice` of a set."""

    path: str
    choice: str = ""


@dataclass(frozen=True)
class Usage:
    """What a verdict made of the facts. `read` has the paths of the assumed and missing too."""

    read: frozenset[str]
    unused: tuple[Unused, ...]


def find_usage(verdict: Verdict, question: Question) -> Usage:
    readings = follow_trail(_trail_of(verdict, question))
    read = frozenset(reading.name for reading in readings)
    typed_and_read = {reading.name for reading in readings if _is_as_typed(reading, verdict)}

    unused: list[Unused] = []
    for name, value in verdict.evaluation.situation.items():
        fact = verdict.rulebook.facts[name]
        if value is None or name in question.premise:
            continue
        if fact.abilities_of and verdict.rulebook.is_read_only_by_effects(name):
            unused += _find_unused_abilities(verdict.rulebook, fact, value, read)
        elif fact.is_sparse:
            unused += [Unused(path) for path in _field_paths(fact, value, name) if path not in read]
        elif name not in typed_and_read:
            unused.append(Unused(name))
        elif fact.type is FactType.SET:
            unused += _find_unused_choices(verdict, question, name)
        else:
            unused += [Unused(path) for path in _field_paths(fact, value, name) if path not in read]
    return Usage(read, tuple(unused))


def _trail_of(verdict: Verdict, question: Question) -> list[Reading]:
    """The question's findings, and what its consequences test."""
    trail: list[Reading] = [verdict.decision(name) for name in (*question.findings, *question.odds)]
    for consequence in question.consequences:
        _, reads = verdict.evaluation.trace(consequence.when)
        trail += reads
    return trail


def _is_as_typed(reading: Reading, verdict: Verdict) -> bool:
    """Whether a reading is of a given fact, and not of what took its place."""
    if reading.name not in verdict.evaluation.situation or isinstance(reading, Measured):
        return False
    # The odds read every result of a roll but the one that was entered.
    if verdict.rulebook.facts[reading.name].dice:
        return verdict.evaluation.readings.get(reading.name) is reading
    return True


def _field_paths(fact: Fact, value: Value, path: str) -> Iterator[str]:
    """The paths of the fields that were given in a record or a list, apart from the rows' keys."""
    if fact.type is FactType.LIST:
        records = {f"{path}.{index}": row for index, row in enumerate(value)}
    elif fact.type is FactType.RECORD:
        records = {path: value}
    else:
        return
    for record_path, record in records.items():
        for name, field_value in record.items():
            if name != fact.key and field_value is not None:
                yield f"{record_path}.{name}"


def _find_unused_abilities(
    rulebook: Rulebook, fact: Fact, ids: tuple[str, ...], read: frozenset[str]
) -> Iterator[Unused]:
    """The abilities none of whose effects was read. A note is shown, and so is never unused."""
    kinds = []
    for name in read & rulebook.effect_kinds.keys():
        kind = rulebook.effect_kinds[name].effect_kind
        if kind and kind.fact == fact.name:
            kinds.append(kind)
    for id in ids:
        ability = rulebook.abilities[id]
        is_shown_anyway = ability.note or ability.status is AbilityStatus.NOT_COUNTED
        if not is_shown_anyway and not any(id in kind.by_ability for kind in kinds):
            yield Unused(fact.name, id)


def _find_unused_choices(verdict: Verdict, question: Question, name: str) -> Iterator[Unused]:
    """The choices of a set without which the verdict would be the same, for the same reasons.

    Each stays out once it is found, so of two choices that do the same job, one counts as used.
    """
    kept = verdict.evaluation.situation[name]
    for choice in kept:
        others = tuple(other for other in kept if other != choice)
        without = Verdict(verdict.evaluation.what_if(name, others))
        if _is_alike(verdict, without, question):
            kept = others
            yield Unused(name, choice)


def _is_alike(verdict: Verdict, other: Verdict, question: Question) -> bool:
    # The answer comes first, since a difference there saves working out the rest.
    for name in (question.answer, *question.findings, *question.odds):
        if verdict.decision(name).value != other.decision(name).value:
            return False
    return _standing_rules(verdict, question) == _standing_rules(other, question)


def _standing_rules(verdict: Verdict, question: Question) -> set[Rule]:
    rules: set[Rule] = set()
    for reading in _trail_of(verdict, question):
        rules.update(verdict.support(reading).rules)
    return rules
