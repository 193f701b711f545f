"""Weighs one finding's rules against each other.

A rule *fires* when its condition holds, and is *silent* when its condition is false. It is
*beaten* when a rule that overrides it fires. A rule that is neither silent nor beaten is a
*contender*: it might stand. A *setter* gives the finding a value, and a *modifier* adds to it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol, TypeAlias

from resolver.expressions.compiler import Expression
from resolver.expressions.runtime import Context
from resolver.rulebook import Finding, Rule
from resolver.values import (
    Reading,
    Status,
    Undecided,
    Value,
    simplify_number,
    strongest_undecided,
    undecided_behind,
)

Reads: TypeAlias = tuple[Reading, ...]
# An expression's value, and the readings that the value rests on.
Trace: TypeAlias = tuple[Value, Reads]

# The trace of a condition that was left out.
_ALWAYS: Trace = (True, ())
_PAIRS_COMPARED_PER_STEP = 4


class Tracer(Context, Protocol):
    """What deciding needs from an evaluation. `lapsed` has the ids of rules not in force."""

    lapsed: frozenset[str]

    def trace(self, expression: Expression) -> Trace: ...


@dataclass(slots=True)
class Contender:
    """A rule that might stand. `holds` is its condition's value: True, or undecided.

    Like a `Reading`, it never changes, and is not frozen only for the sake of speed.
    """

    rule: Rule
    holds: Value
    value: Value
    reads: Reads


@dataclass(slots=True, eq=False)
class Decision(Reading):
    """The reading of a finding.

    The `standing` rules gave the value, or disagree about it. The `beaten` rules fired and were
    overridden.
    """

    standing: tuple[Contender, ...] = ()
    beaten: tuple[Rule, ...] = ()


def decide(finding: Finding, tracer: Tracer) -> Decision:
    """Works out a finding: its gate first, and then its rules."""
    tracer.budget.spend(finding.cost)
    gate, gate_reads = tracer.trace(finding.gate) if finding.gate else _ALWAYS
    if gate is True:
        return _weigh_rules(finding, tracer, gate_reads)
    if gate is False:
        not_applicable = Undecided(Status.NOT_APPLICABLE, origin=finding.name)
        return Decision(finding.name, not_applicable, gate_reads)
    if gate.status is not Status.NEEDS_FACTS:
        return Decision(finding.name, _note_origin(gate, finding), gate_reads)

    # The gate may yet open, so the finding also needs the facts that its rules would need.
    if_open = _weigh_rules(finding, tracer, gate_reads)
    return Decision(finding.name, undecided_behind(gate, if_open.value), if_open.reads)


def _weigh_rules(finding: Finding, tracer: Tracer, gate_reads: Reads) -> Decision:
    """Tests every rule's condition, sets the beaten rules aside, and combines the contenders."""
    fired_ids = set()
    silent = []
    not_silent = []
    for rule in finding.rules:
        if rule.id in tracer.lapsed:
            continue
        condition = tracer.trace(rule.when) if rule.when else _ALWAYS
        holds, reads = condition
        if holds is False:
            silent.append((rule, reads))
            continue
        not_silent.append((rule, condition))
        if holds is True:
            fired_ids.add(rule.id)

    contenders = []
    beaten = []
    reads_of_values: list[Reading] = []
    for rule, (holds, reads) in not_silent:
        if rule.beaten_by.isdisjoint(fired_ids):
            value, value_reads = _trace_value(rule, finding, tracer)
            contenders.append(Contender(rule, holds, value, reads + value_reads))
            reads_of_values += value_reads
        elif holds is True:
            beaten.append(rule)

    contender_count = len(contenders)
    if _has_clear_winner(contenders):  # By far the commonest case.
        value = contenders[0].value
        standing = contenders
    else:
        tracer.budget.spend(len(contenders) ** 2 // _PAIRS_COMPARED_PER_STEP)
        contenders = [rival for rival in contenders if not _cannot_matter(rival, contenders)]
        value, standing = _combine(finding, contenders)
        value = _note_origin(value, finding)

    rests_on: list[Reading] = []
    for contender in contenders:
        rests_on += contender.reads
    # A contender that was set aside for agreeing did so only because of what its value read.
    if len(contenders) < contender_count:
        rests_on += reads_of_values
    rests_on += _reads_behind_silence(silent, fired_ids, value, tracer)
    rests_on += gate_reads
    return Decision(
        finding.name, value, tuple(rests_on), standing=tuple(standing), beaten=tuple(beaten)
    )


def _trace_value(rule: Rule, finding: Finding, tracer: Tracer) -> Trace:
    if rule.then is None:
        return _not_covered(finding), ()
    return tracer.trace(rule.then)


def _has_clear_winner(contenders: list[Contender]) -> bool:
    """Whether the only contender is a setter that fired and has a value."""
    if len(contenders) != 1:
        return False
    only = contenders[0]
    return only.holds is True and not only.rule.adds and not isinstance(only.value, Undecided)


def _reads_behind_silence(
    silent: list[tuple[Rule, Reads]], fired_ids: set[str], value: Value, tracer: Tracer
) -> list[Reading]:
    """Returns the readings that kept rules silent, where the value leans on that silence.

    The value does not lean on a rule that would have been beaten anyway, or would have agreed.
    """
    is_decided = not isinstance(value, Undecided)
    leaned_on: list[Reading] = []
    for rule, reads in silent:
        if not reads or not rule.beaten_by.isdisjoint(fired_ids):
            continue
        # Only a setter with a constant value can be seen to agree without reading more facts.
        can_compare = is_decided and not rule.adds
        if can_compare and rule.then and not rule.then.names and rule.then.run(tracer) == value:
            continue
        leaned_on += reads
    return leaned_on


def _cannot_matter(contender: Contender, contenders: list[Contender]) -> bool:
    """Whether the finding is the same whichever way this contender's condition turns out.

    That is so for a setter that agrees with a rule that fired, loses to every setter that
    disagrees, and overrides no modifier.
    """
    if contender.holds is True or contender.rule.adds:
        return False

    agrees_with_fired_rule = False
    for rival in contenders:
        if rival.rule.adds:
            if contender.rule.id in rival.rule.beaten_by:
                return False
        elif _is_same(rival.value, contender.value):
            if rival.holds is True:
                agrees_with_fired_rule = True
        elif rival.rule.id not in contender.rule.beaten_by:
            return False
    return agrees_with_fired_rule


def _combine(finding: Finding, contenders: list[Contender]) -> tuple[Value, list[Contender]]:
    """Returns the setters' value plus the modifiers, and the contenders that stand."""
    setters = [contender for contender in contenders if not contender.rule.adds]
    modifiers = [contender for contender in contenders if contender.rule.adds]
    value, standing = _reconcile_setters(finding, setters)
    if not modifiers:
        return value, standing

    undecided = _undecided_in_modifiers(modifiers, contenders)
    if not undecided:
        total_added = sum(modifier.value for modifier in modifiers)
        if not isinstance(value, Undecided):
            return simplify_number(value + total_added), standing + modifiers
        if value.status is Status.DISPUTED:
            # Whichever side of the dispute is right, the modifiers are added to it.
            return value, [replace(side, value=side.value + total_added) for side in standing]

    if isinstance(value, Undecided):
        undecided.insert(0, value)
    passed_on = strongest_undecided(undecided)
    if passed_on.status is Status.NOT_COVERED:
        return passed_on, standing
    return passed_on, []


def _undecided_in_modifiers(
    modifiers: list[Contender], contenders: list[Contender]
) -> list[Undecided]:
    """Returns what stops the modifiers from being added up, if anything does."""
    undecided = _undecided_in(modifiers)
    may_fire_ids = {rival.rule.id for rival in contenders if rival.holds is not True}
    may_be_beaten = any(modifier.rule.beaten_by & may_fire_ids for modifier in modifiers)
    if may_be_beaten:
        undecided += _undecided_in(contenders)
    return undecided


def _reconcile_setters(
    finding: Finding, setters: Sequence[Contender]
) -> tuple[Value, list[Contender]]:
    """Returns the value that the setters give, and those that stand.

    The value is decided when some rule fires and every setter agrees with it: whichever of them
    stands, the value is the same.
    """
    if not setters:
        return _not_covered(finding), []

    fired = [setter for setter in setters if setter.holds is True]
    with_value = [setter for setter in fired if not isinstance(setter.value, Undecided)]
    if with_value and _all_agree(setters, with_value[0].value):
        return with_value[0].value, with_value

    setter_ids = {setter.rule.id for setter in setters}
    unbeatable = [setter for setter in with_value if setter.rule.beaten_by.isdisjoint(setter_ids)]
    if unbeatable and not _all_agree(unbeatable, unbeatable[0].value):
        return Undecided(Status.DISPUTED, origin=finding.name), unbeatable

    saying_not_covered = [setter for setter in fired if setter.rule.then is None]
    return strongest_undecided(_undecided_in(setters)), saying_not_covered


def _undecided_in(contenders: Sequence[Contender]) -> list[Undecided]:
    """Returns the status of each contender whose condition or value is undecided."""
    undecided = []
    for contender in contenders:
        if contender.holds is not True:
            undecided.append(undecided_behind(contender.holds, contender.value))
        elif isinstance(contender.value, Undecided):
            undecided.append(contender.value)
    return undecided


def _all_agree(contenders: Sequence[Contender], value: Value) -> bool:
    return all(_is_same(contender.value, value) for contender in contenders)


def _is_same(left: Value, right: Value) -> bool:
    """Whether two values are certainly equal, which two undecided ones never are."""
    return not isinstance(left, Undecided) and bool(left == right)


def _not_covered(finding: Finding) -> Undecided:
    """Returns the value of a finding that the rulings do not cover."""
    return Undecided(Status.NOT_COVERED, origin=finding.name)


def _note_origin(value: Value, finding: Finding) -> Value:
    """Names the finding in which a calculation failed, which an expression cannot know."""
    if isinstance(value, Undecided) and value.reason and not value.origin:
        return replace(value, origin=finding.name)
    return value
