"""Runs a rulebook's examples: to check them, and to find one that illustrates each ruling."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from resolver.errors import SituationError
from resolver.evaluation.engine import Evaluation
from resolver.expressions.wording import value_text
from resolver.limits import OutOfStepsError
from resolver.rulebook import Example, Expectation, Finding, Question, Rule, Rulebook
from resolver.situations.read import Situation, parse_situation
from resolver.values import Status, Tone, Value
from resolver.verdicts.answer import Answer, answer_question
from resolver.verdicts.verdict import Conclusion, Verdict, reach_verdict

# A finding with any other status is still waiting for facts, or never reached its rules.
_STATUSES_FROM_RULES = (Status.DECIDED, Status.NOT_COVERED, Status.DISPUTED)


@dataclass(frozen=True)
class Illustration:
    """An example that a ruling decides, and the question that shows it best."""

    example: Example
    situation: Situation
    question: Question
    because: str
    day: date


class RuleUse(NamedTuple):
    """A rule that fires for, or underlies, a finding that an example checks."""

    example: Example
    verdict: Verdict
    finding_name: str
    rule: Rule


class _Drawbacks(NamedTuple):
    """What makes an illustration less plain, worst first. The least in tuple order is the best."""

    rule_is_beaten: bool
    question_is_undecided: bool
    question_is_about_something_else: bool
    answer_does_not_rest_on_rule: bool
    rule_is_for_another_public_finding: bool
    ruling_is_not_cited_first: bool
    rule_is_for_another_finding: bool
    finding_is_not_reported: bool
    fields_left_blank: int
    answer_is_no: bool
    facts_added: int
    findings_in_example: int


def example_verdict(rulebook: Rulebook, example: Example, today: date) -> Verdict:
    """Returns the verdict for an example's situation.

    An undated example is checked as if all scheduled changes had happened, so that no change can
    break it unnoticed when its day comes.
    """
    situation = parse_situation(example.given, rulebook.facts, rulebook.limits)
    day = example.as_of or rulebook.last_change_day(today)
    if example.refused:
        return reach_verdict(rulebook, situation, day)
    # A stored example may have a roll that its dice cannot make, and must still load.
    return Verdict(Evaluation(rulebook, situation, day))


def check_example(rulebook: Rulebook, example: Example, today: date) -> list[str]:
    """Checks an example, and returns a sentence for each way in which it fails."""
    try:
        verdict = example_verdict(rulebook, example, today)
        unmet = _check_expectations(example, verdict)
    except SituationError as error:
        refused = {str(problem.path[0]) for problem in error.problems}
        return _check_refusals(example, refused)
    except OutOfStepsError as error:
        return [str(error)]
    if example.refused:
        return _check_refusals(example, set())
    return unmet


def _check_refusals(example: Example, refused: set[str]) -> list[str]:
    if refused == example.refused:
        return []
    return [f"It should refuse {sorted(example.refused)}, and refuses {sorted(refused)}."]


def _check_expectations(example: Example, verdict: Verdict) -> list[str]:
    messages = []
    for expectation in example.expectations:
        conclusion = verdict[expectation.finding]
        if not _is_met(expectation, conclusion):
            expected = _describe_outcome(expectation, conclusion.finding)
            actual = _describe_outcome(conclusion, conclusion.finding)
            messages.append(f"{expectation.finding} should be {expected}, and is {actual}.")
    return messages


def _is_met(expectation: Expectation, conclusion: Conclusion) -> bool:
    if conclusion.status is not expectation.status:
        return False
    if set(conclusion.needs) != expectation.needs:
        return False
    return _has_expected_value(expectation, conclusion.value)


def _has_expected_value(expectation: Expectation, value: Value) -> bool:
    if expectation.places is None:
        return bool(value == expectation.value)
    rounding_error = Fraction(1, 2 * 10**expectation.places)
    return bool(abs(value - expectation.value) <= rounding_error)


def _describe_outcome(outcome: Expectation | Conclusion, finding: Finding) -> str:
    if outcome.status is Status.DECIDED:
        return value_text(outcome.value, finding.type)
    return " ".join([outcome.status, *sorted(outcome.needs)])


def find_rule_uses(rulebook: Rulebook, today: date) -> Iterator[RuleUse]:
    """Yields each use of a rule by the rulebook's examples. A beaten rule counts as used."""
    for example in rulebook.examples:
        if example.refused:
            continue
        verdict = example_verdict(rulebook, example, today)
        for expectation in example.expectations:
            if expectation.status not in _STATUSES_FROM_RULES:
                continue
            name = expectation.finding
            support = verdict.support(verdict.decision(name))
            beaten_rules = [reason.rule for reason in verdict.beaten(name)]
            for rule in (*support.rules, *beaten_rules):
                yield RuleUse(example, verdict, name, rule)


def find_illustrations(rulebook: Rulebook, today: date) -> dict[str, Illustration]:
    """Returns, for each ruling's id, the example in which it most plainly decides something.

    Of questions that show it equally well, the one that comes first in the rulebook is taken.
    """
    questions_by_finding = _index_questions(rulebook)
    answer_of = cache(answer_question)
    best: dict[str, Illustration] = {}
    least_drawbacks: dict[str, _Drawbacks] = {}
    for use in find_rule_uses(rulebook, today):
        situation = use.verdict.evaluation.situation
        for question in questions_by_finding.get(use.finding_name, []):
            # The widget would add the premise, and so show some other situation.
            if not question.premise.items() <= situation.items():
                continue
            answer = answer_of(use.verdict, question)
            cited = use.rule.cites_on(use.verdict.evaluation.as_of)
            for position, ruling in enumerate(cited):
                drawbacks = _find_drawbacks(use, question, answer, position)
                if ruling.id not in best or drawbacks < least_drawbacks[ruling.id]:
                    best[ruling.id] = _illustrate(use, question)
                    least_drawbacks[ruling.id] = drawbacks
    return best


def _index_questions(rulebook: Rulebook) -> dict[str, list[Question]]:
    """Returns, for each finding's name, the questions that show it."""
    questions_by_finding: dict[str, list[Question]] = {}
    for question in rulebook.questions.values():
        for name in (*question.findings, *question.odds):
            questions_by_finding.setdefault(name, []).append(question)
    return questions_by_finding


def _find_drawbacks(
    use: RuleUse, question: Question, answer: Answer, citation_position: int
) -> _Drawbacks:
    verdict = use.verdict
    is_for_another_finding = use.rule.finding != use.finding_name
    is_internal = verdict.rulebook.findings[use.rule.finding].internal
    supports = [verdict.support(verdict.decision(name)) for name in answer.reported]
    situation = verdict.evaluation.situation
    return _Drawbacks(
        rule_is_beaten=use.rule in verdict.decision(use.finding_name).beaten,
        question_is_undecided=not answer.settled,
        question_is_about_something_else=_lacks_choices(situation, question.opens_with),
        answer_does_not_rest_on_rule=not any(use.rule in support.rules for support in supports),
        rule_is_for_another_public_finding=is_for_another_finding and not is_internal,
        ruling_is_not_cited_first=citation_position > 0,
        rule_is_for_another_finding=is_for_another_finding,
        finding_is_not_reported=use.finding_name not in answer.reported,
        facts_added=len(set(situation) - set(question.facts) - set(question.premise)),
        fields_left_blank=len(set(question.facts) - set(situation)),
        answer_is_no=answer.tone is Tone.NO,
        findings_in_example=len(use.example.expectations),
    )


def _lacks_choices(situation: Situation, opening: Situation) -> bool:
    """Whether a question opens with some choice of a set, such as an ability, that is not here."""
    for name, value in opening.items():
        is_set = isinstance(value, tuple) and all(isinstance(choice, str) for choice in value)
        if is_set and not set(value) <= set(situation.get(name) or ()):
            return True
    return False


def _illustrate(use: RuleUse, question: Question) -> Illustration:
    evaluation = use.verdict.evaluation
    because = use.rule.because.fill(evaluation)
    return Illustration(use.example, evaluation.situation, question, because, evaluation.as_of)
