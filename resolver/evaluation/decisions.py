"""Weighs one finding's rules against each other.

A rule *fires* when its condition holds. It is *beaten* when a rule that overrides it fires.
The rest, unless their condition is false, are *contenders*: each might stand.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from resolver.expressions.compiler import Expression
from resolver.expressions.runtime import Context
from resolver.rulebook import Finding, Rule
from resolver.values import Reading, Status, Undecided, Value, behind, exact, strongest

Reads = tuple[Reading, ...]


class Tracer(Context, Protocol):
    lapsed: frozenset[str]

    def trace(self, expression: Expression) -> tuple[Value, Reads]: ...


class Contender(NamedTuple):
    rule: Rule
    holds: Value
    value: Value
    reads: Reads


@dataclass(slots=True, eq=False)
class Decision(Reading):
    """`standing` gave the value, or disagree about it. `beaten` fired and were overridden."""

    standing: tuple[Contender, ...] = ()
    beaten: tuple[Rule, ...] = ()


def decide(finding: Finding, tracer: Tracer) -> Decision:
    tracer.budget.spend(finding.cost)
    opens, gate_reads = tracer.trace(finding.gate) if finding.gate else (True, ())
    if opens is False:
        closed = Undecided(Status.NOT_APPLICABLE, origin=finding.name)
        return Decision(finding.name, closed, gate_reads)
    if opens is not True and opens.status is not Status.NEEDS_FACTS:
        return Decision(finding.name, _from(finding, opens), gate_reads)
    decision = _weigh(finding, tracer, gate_reads)
    if opens is True:
        return decision
    return Decision(finding.name, behind(opens, decision.value), decision.reads)


def _weigh(finding: Finding, tracer: Tracer, gate_reads: Reads) -> Decision:
    tested, fired = [], set()
    for rule in finding.rules:
        if rule.id not in tracer.lapsed:
            holds, reads = tracer.trace(rule.when) if rule.when else (True, ())
            tested.append((rule, holds, reads))
            if holds is True:
                fired.add(rule.id)
    contenders, beaten, silent = [], [], []
    for rule, holds, reads in tested:
        if not rule.beaten_by.isdisjoint(fired):
            if holds is True:
                beaten.append(rule)
        elif holds is False:
            if reads:
                silent.append((rule, reads))
        else:
            value, more = tracer.trace(rule.then) if rule.then else (_not_covered(finding), ())
            contenders.append(Contender(rule, holds, value, reads + more))
    if len(contenders) == 1 and _is_plain(contenders[0]):  # By far the commonest case.
        value, standing = contenders[0].value, contenders
    else:
        tracer.budget.spend(len(contenders) ** 2 // 4)
        contenders = [each for each in contenders if not _cannot_matter(each, contenders)]
        value, standing = _outcome(finding, contenders)
    rests_on = [reading for contender in contenders for reading in contender.reads]
    for rule, silent_reads in silent:
        if not _would_agree(rule, value, tracer):
            rests_on += silent_reads
    return Decision(
        finding.name,
        _from(finding, value),
        (*rests_on, *gate_reads),
        standing=tuple(standing),
        beaten=tuple(beaten),
    )


def _is_plain(contender: Contender) -> bool:
    rule, holds, value, _ = contender
    return holds is True and not rule.adds and not isinstance(value, Undecided)


def _cannot_matter(contender: Contender, contenders: list[Contender]) -> bool:
    """An undecided rule that agrees with one that fired, and loses to all that disagree."""
    if contender.holds is True or contender.rule.adds:
        return False
    setters = [each for each in contenders if not each.rule.adds]
    agreeing = {each.rule: each for each in setters if _same(each.value, contender.value)}
    return (
        any(each.holds is True for each in agreeing.values())
        and all(
            each.rule in agreeing or each.rule.id in contender.rule.beaten_by for each in setters
        )
        and not any(
            each.rule.adds and contender.rule.id in each.rule.beaten_by for each in contenders
        )
    )


def _outcome(finding: Finding, contenders: list[Contender]) -> tuple[Value, list[Contender]]:
    setters = [each for each in contenders if not each.rule.adds]
    value, standing = _agreed(finding, setters)
    modifiers = [each for each in contenders if each.rule.adds]
    if not modifiers:
        return value, standing
    unsettled = {each.rule.id for each in contenders if each.holds is not True}
    undecided = _undecided(modifiers)
    if any(not each.rule.beaten_by.isdisjoint(unsettled) for each in modifiers):
        undecided += _undecided(contenders)
    if isinstance(value, Undecided):
        undecided.insert(0, value)
    if undecided:
        passed_on = strongest(undecided)
        if passed_on is value and len(undecided) == 1 and value.status is Status.DISPUTED:
            return value, [_with(each, modifiers) for each in standing]
        return passed_on, standing if passed_on.status is Status.NOT_COVERED else []
    return exact(value + sum(each.value for each in modifiers)), standing + modifiers


def _with(candidate: Contender, modifiers: list[Contender]) -> Contender:
    return candidate._replace(value=candidate.value + sum(each.value for each in modifiers))


def _agreed(finding: Finding, contenders: Sequence[Contender]) -> tuple[Value, list[Contender]]:
    """Decided when some rule fires and every contender agrees: whichever stands, it is the same."""
    if not contenders:
        return _not_covered(finding), []
    fired = [each for each in contenders if each.holds is True]
    valued = [each for each in fired if not isinstance(each.value, Undecided)]
    if valued and all(_same(each.value, valued[0].value) for each in contenders):
        return valued[0].value, valued
    certain = _certain(valued, {each.rule.id for each in contenders})
    if any(not _same(each.value, certain[0].value) for each in certain):
        return Undecided(Status.DISPUTED, origin=finding.name), certain
    return strongest(_undecided(contenders)), [each for each in fired if each.rule.then is None]


def _certain(fired: list[Contender], contending: Collection[str]) -> list[Contender]:
    return [each for each in fired if each.rule.beaten_by.isdisjoint(contending)]


def _undecided(contenders: Sequence[Contender]) -> list[Undecided]:
    return [
        each.value if each.holds is True else behind(each.holds, each.value)
        for each in contenders
        if each.holds is not True or isinstance(each.value, Undecided)
    ]


def _same(left: Value, right: Value) -> bool:
    return not isinstance(left, Undecided) and bool(left == right)


def _would_agree(rule: Rule, value: Value, tracer: Tracer) -> bool:
    """If so, the answer does not lean on this rule's having stayed silent."""
    if rule.then is None or rule.adds or rule.then.names or isinstance(value, Undecided):
        return False
    return _same(rule.then.run(tracer), value)


def _not_covered(finding: Finding) -> Undecided:
    return Undecided(Status.NOT_COVERED, origin=finding.name)


def _from(finding: Finding, value: Value) -> Value:
    if isinstance(value, Undecided) and value.reason and not value.origin:
        return replace(value, origin=finding.name)
    return value
