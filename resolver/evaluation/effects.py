"""Works out a kind of effect from the abilities that a model has.

Only those abilities are looked at, so a verdict takes no longer in a game that has thousands.
"""

from typing import Protocol

from resolver.abilities import CONDITIONS, Combining
from resolver.evaluation.decisions import Contender, Decision
from resolver.limits import Budget
from resolver.rulebook import AbilityEffect, EffectKind, Finding
from resolver.situations.read import Situation
from resolver.values import (
    Reading,
    Status,
    Undecided,
    Value,
    simplify_number,
    strongest_undecided,
    unknown,
)


class Source(Protocol):
    """What working out an effect needs from an evaluation."""

    situation: Situation
    lapsed: frozenset[str]
    budget: Budget

    def read_quietly(self, name: str) -> Reading: ...


def decide_effect(finding: Finding, kind: EffectKind, source: Source) -> Decision:
    held = source.read_quietly(kind.fact)
    if isinstance(held.value, Undecided):
        return Decision(finding.name, held.value, (held,))

    # One effect may come by several routes, such as two spells that grant the same ability.
    routes_by_source: dict[tuple[str, int], list[Contender]] = {}
    for ability_id in held.value:
        for effect in kind.by_ability.get(ability_id, ()):
            source.budget.spend(finding.cost)
            if effect.rule.id not in source.lapsed:
                routes_by_source.setdefault(effect.source, []).append(_test(effect, held, source))

    reads = [held]
    certain = []
    possible = []
    for routes in routes_by_source.values():
        holding = next((route for route in routes if route.holds is True), None)
        for route in [holding] if holding else routes:
            reads += route.reads
            if route.holds is True:
                certain.append(route)
            elif route.holds is not False:
                possible.append(route)

    value, standing = _combine(finding, kind.combining, certain)
    open_routes = [route for route in possible if _could_change(value, route, kind.combining)]
    if open_routes:
        needs = strongest_undecided(route.holds for route in open_routes)
        return Decision(finding.name, needs, tuple(reads))
    return Decision(finding.name, value, tuple(reads), standing=tuple(standing))


def _test(effect: AbilityEffect, held: Reading, source: Source) -> Contender:
    """Whether an effect's conditions hold. None is ever assumed."""
    if not effect.conditions:
        return Contender(effect.rule, True, effect.amount, (held,))
    answers = source.situation.get(CONDITIONS) or {}
    reads = [held, Reading(CONDITIONS, answers)]
    undecided = []
    for name in effect.conditions:
        path = f"{CONDITIONS}.{name}"
        answer = answers.get(name)
        if answer is False:
            return Contender(effect.rule, False, effect.amount, (*reads[:2], Reading(path, False)))
        if answer is None:
            undecided.append(unknown(path))
        reads.append(Reading(path, unknown(path) if answer is None else True))
    holds = strongest_undecided(undecided) if undecided else True
    return Contender(effect.rule, holds, effect.amount, tuple(reads))


def _combine(
    finding: Finding, combining: Combining, effects: list[Contender]
) -> tuple[Value, list[Contender]]:
    """The value that some effects give, and those of them that it comes from."""
    if finding.type_name == "yes_no":
        return bool(effects), effects[:1]
    if combining is Combining.SUM:
        return simplify_number(sum(effect.value for effect in effects)), effects
    if not effects:
        return Undecided(Status.NOT_APPLICABLE, origin=finding.name), []
    choose = max if combining is Combining.GREATEST else min
    chosen = choose(effects, key=lambda effect: effect.value)
    return chosen.value, [chosen]


def _could_change(value: Value, effect: Contender, combining: Combining) -> bool:
    """Whether one more effect would give another value."""
    if isinstance(value, Undecided):
        return True
    if isinstance(value, bool):
        return not value
    if combining is Combining.SUM:
        return bool(effect.value)
    if combining is Combining.GREATEST:
        return bool(effect.value > value)
    return bool(effect.value < value)
