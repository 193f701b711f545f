"""Runs a rulebook's examples."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from resolver.errors import SituationError
from resolver.evaluation.engine import Evaluation
from resolver.expressions.wording import value_text
from resolver.limits import OutOfStepsError
from resolver.rulebook import Example, Expectation, Question, Rule, Rulebook
from resolver.situations.read import Situation, read_situation
from resolver.values import Status, Value
from resolver.verdicts.verdict import Conclusion, Verdict


@dataclass(frozen=True)
class Illustration:
    """An example that a ruling decides, and the question that shows it best."""

    example: Example
    situation: Situation
    question: Question
    because: str
    day: date


def example_verdict(rulebook: Rulebook, example: Example, today: date) -> Verdict:
    """One with no day must hold once every change of date has come, so that none slips past."""
    situation = read_situation(example.given, rulebook.facts, rulebook.limits)
    return Verdict(Evaluation(rulebook, situation, example.as_of or rulebook.settled_on(today)))


def failures(rulebook: Rulebook, example: Example, today: date) -> list[str]:
    """How the example goes wrong, if it does."""
    try:
        verdict = example_verdict(rulebook, example, today)
        found = [_failure(each, verdict[each.finding]) for each in example.expectations]
        refused = set()
    except SituationError as error:
        found, refused = [], {str(problem.path[0]) for problem in error.problems}
    except OutOfStepsError as error:
        return [str(error)]
    if refused != example.refused:
        return [f"It should refuse {sorted(example.refused)}, and refuses {sorted(refused)}."]
    return [failure for failure in found if failure]


def _failure(wanted: Expectation, got: Conclusion) -> str | None:
    if (
        got.status is wanted.status
        and set(got.needs) == wanted.needs
        and _agrees(wanted, got.value)
    ):
        return None

    def words(outcome: Expectation | Conclusion) -> str:
        if outcome.status is Status.DECIDED:
            return value_text(outcome.value, got.finding.type)
        return " ".join([outcome.status, *sorted(outcome.needs)])

    return f"{wanted.finding} should be {words(wanted)}, and is {words(got)}."


def _agrees(wanted: Expectation, value: Value) -> bool:
    if wanted.places is None:
        return bool(value == wanted.value)
    return bool(abs(value - wanted.value) <= Fraction(1, 2 * 10**wanted.places))


def exercised(rulebook: Rulebook, today: date) -> Iterator[tuple[Example, Verdict, str, Rule]]:
    """Each rule that fires for or underlies a finding that an example checks, with that name."""
    for example in rulebook.examples:
        if not example.refused:
            verdict = example_verdict(rulebook, example, today)
            for expectation in example.expectations:
                if expectation.status in (Status.DECIDED, Status.NOT_COVERED, Status.DISPUTED):
                    decision = verdict.decision(expectation.finding)
                    beaten = (each.rule for each in verdict.beaten(expectation.finding))
                    for rule in (*verdict.support(decision).rules, *beaten):
                        yield example, verdict, expectation.finding, rule


def illustrations(rulebook: Rulebook, today: date) -> dict[str, Illustration]:
    """For each ruling, the example in which it most plainly decides something."""
    asking: dict[str, list[Question]] = {}
    for question in rulebook.questions.values():
        for name in (*question.findings, *question.odds):
            asking.setdefault(name, []).append(question)
    best: dict[str, tuple[tuple[int, ...], Illustration]] = {}
    for example, verdict, name, rule in exercised(rulebook, today):
        for question in asking.get(name, []):
            for place, ruling in enumerate(rule.cites_on(verdict.evaluation.as_of)):
                rank = (
                    rule in verdict.decision(name).beaten,
                    verdict[question.answer].status is not Status.DECIDED,
                    rule.finding != name and not rulebook.findings[rule.finding].internal,
                    place > 0,
                    rule.finding != name,
                    question.answer != name,
                    len(example.expectations),
                    len(question.findings),
                )
                if ruling.id not in best or rank < best[ruling.id][0]:
                    because = rule.because.fill(verdict.evaluation)
                    situation = verdict.evaluation.situation
                    day = verdict.evaluation.as_of
                    best[ruling.id] = rank, Illustration(example, situation, question, because, day)
    return {id: illustration for id, (_, illustration) in best.items()}
