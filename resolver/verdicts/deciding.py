"""Picks the few reasons that decide an answer, out of all those that a verdict has."""

from resolver.evaluation.decisions import Contender, Decision
from resolver.rulebook import Finding, Question
from resolver.values import Status
from resolver.verdicts.answer import Answer
from resolver.verdicts.support import follow_trail
from resolver.verdicts.verdict import Conclusion, Reason, Verdict


def find_deciding_finding(verdict: Verdict, question: Question, answer: Answer) -> Conclusion:
    """The finding that best explains a headline: one that a rule decided, not a default."""
    names = sorted(answer.findings, key=lambda name: name != question.answer)
    for name in names:
        if any(not reason.rule.is_otherwise for reason in verdict[name].reasons):
            return verdict[name]
    return verdict[names[0]]


def find_cause(
    verdict: Verdict, question: Question, answer: Answer, deciding: Conclusion
) -> Reason | None:
    """The nearest rule behind a headline that fired because of something that the player added.

    "It falls short" decides a charge through a wood, but the cost of the wood is the cause.
    """
    added = _added_facts(verdict, question)
    if not added or deciding.status is not Status.DECIDED:
        return None
    trail = [verdict.decision(name) for name in (deciding.finding.name, *answer.findings)]
    for reading in follow_trail(trail):
        # A reading that was made inside a what-if is about some other situation.
        is_own = verdict.evaluation.readings.get(reading.name) is reading
        if not is_own or not isinstance(reading, Decision):
            continue
        finding = verdict.rulebook.findings[reading.name]
        for contender in reading.standing:
            reads_added_fact = any(source.name in added for source in contender.reads)
            if not reads_added_fact or _repeats_default(contender, finding, verdict):
                continue
            if finding is deciding.finding:
                return None
            return verdict.explain_rule(contender.rule)
    return None


def _added_facts(verdict: Verdict, question: Question) -> set[str]:
    """The given facts, apart from those that the question always asks for."""
    facts = verdict.rulebook.facts
    added = set()
    for name in verdict.evaluation.situation:
        if name not in question.facts or facts[name].has_assumption:
            added.add(name)
    return added - set(question.premise)


def _repeats_default(contender: Contender, finding: Finding, verdict: Verdict) -> bool:
    """Whether a rule is the finding's default, or gives the same constant."""
    if finding.effect_kind:
        return False
    default = finding.rules[-1]
    if contender.rule is default:
        return default.is_otherwise
    if not default.is_otherwise or contender.rule.adds or not default.then or default.then.names:
        return False
    return bool(default.then.run(verdict.evaluation) == contender.value)
