"""Takes a sum apart into its terms, so that a modifier never makes an explanation false."""

from typing import NamedTuple

from resolver.evaluation.decisions import Contender, Decision
from resolver.evaluation.engine import Evaluation
from resolver.rulebook import Rule
from resolver.values import Undecided, Value


class Term(NamedTuple):
    """A rule that stands, and the evaluation in which its sentence is true.

    `amount` is what it contributes to a sum, or None if the finding is not a plain sum.
    """

    rule: Rule
    evaluation: Evaluation
    amount: Value = None


def list_terms(decision: Decision, evaluation: Evaluation) -> list[Term]:
    """The terms of a finding: the rules that set its value, and then its modifiers."""
    is_effect = evaluation.rulebook.findings[decision.name].effect_kind is not None
    if is_effect or isinstance(decision.value, Undecided):
        return [Term(contender.rule, evaluation) for contender in decision.standing]

    setter, *others = decision.standing
    terms = _terms_of_setter(setter, decision, evaluation)
    for contender in others:
        if contender.rule.adds:
            terms += _terms_of_modifier(contender, evaluation)
        else:
            terms.append(Term(contender.rule, evaluation))

    amounts = [term.amount for term in terms if term.amount is not None]
    if len(amounts) > 1 and sum(amounts) == decision.value:
        return terms
    return [term._replace(amount=None) for term in terms]


def _terms_of_setter(setter: Contender, decision: Decision, evaluation: Evaluation) -> list[Term]:
    rule = setter.rule
    assert rule.then is not None
    inner_sums = _find_inner_sums(setter, evaluation)
    for inner in inner_sums:
        if rule.then.source.strip() == inner.name and inner.name not in rule.because.names:
            return list_terms(inner, evaluation)
    if decision.name not in rule.because.names:
        return [Term(rule, evaluation, setter.value)]

    # The sentence quotes its own result, as in "{spd} and 3″ make {threat_range}". That is true
    # only before the modifiers, and before those of any sum that it spells out in place of naming.
    lifted = []
    for inner in inner_sums:
        spells_it_out = not rule.because.names.isdisjoint(evaluation.rulebook.reads[inner.name])
        if spells_it_out and inner.name not in rule.because.names:
            lifted += _modifiers_of(inner)
    unmodified = evaluation.without_rules(each.rule for each in lifted + _modifiers_of(decision))
    base_value = setter.value
    if lifted:
        base_value, _ = unmodified.trace(rule.then)
    terms = [Term(rule, unmodified, base_value)]
    for modifier in lifted:
        terms += _terms_of_modifier(modifier, evaluation)
    return terms


def _terms_of_modifier(modifier: Contender, evaluation: Evaluation) -> list[Term]:
    """A modifier that only adds or takes away a kind of effect gives way to the abilities'."""
    assert modifier.rule.then is not None
    source = modifier.rule.then.source.strip()
    sign = -1 if source.startswith("-") else 1
    kind = evaluation.rulebook.effect_kinds.get(source.removeprefix("-").strip())
    if kind is None:
        return [Term(modifier.rule, evaluation, modifier.value)]
    effects = evaluation.read_quietly(kind.name)
    assert isinstance(effects, Decision)
    return [Term(effect.rule, evaluation, sign * effect.value) for effect in effects.standing]


def _find_inner_sums(setter: Contender, evaluation: Evaluation) -> list[Decision]:
    """The internal findings that a rule reads and that have modifiers. No step shows those."""
    sums = []
    for reading in dict.fromkeys(setter.reads):
        if not isinstance(reading, Decision) or not _modifiers_of(reading):
            continue
        finding = evaluation.rulebook.findings[reading.name]
        if finding.internal and not finding.effect_kind:
            sums.append(reading)
    return sums


def _modifiers_of(decision: Decision) -> list[Contender]:
    return [contender for contender in decision.standing if contender.rule.adds]
