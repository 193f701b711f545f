"""A question's answer in one sentence, and the digest by which a permalink remembers it."""

import hashlib
import json
from dataclasses import dataclass

from resolver.evaluation.engine import Evaluation
from resolver.expressions.wording import value_text
from resolver.rulebook import Question
from resolver.values import Status, Tone, Undecided, Value
from resolver.verdicts.verdict import Verdict, sort_fact_paths

_UNDECIDED_TEXTS = {
    Status.NEEDS_FACTS: "It depends.",
    Status.NOT_APPLICABLE: "That question does not arise here.",
    Status.NOT_COVERED: "The rulings on this wiki do not settle this.",
    Status.DISPUTED: "The rulings disagree about this.",
}
_DIGEST_CHARACTERS = 10


@dataclass(frozen=True)
class Answer:
    """The sentence that answers a question.

    `needs` are the facts that could settle or sharpen it, and `findings` are those that it reports.
    """

    text: str
    tone: Tone
    settled: bool
    needs: tuple[str, ...]
    findings: tuple[str, ...]


def answer_question(verdict: Verdict, question: Question) -> Answer:
    """Answers with the first headline that certainly holds, or else with the main finding."""
    evaluation = verdict.evaluation
    needs: set[str] = set()
    for headline in question.headlines:
        holds, reads = evaluation.trace(headline.when)
        if holds is True:
            return Answer(
                text=headline.say.fill(evaluation),
                tone=headline.tone,
                settled=True,
                needs=sort_fact_paths(verdict.rulebook, needs),
                findings=tuple(dict.fromkeys(reading.name for reading in reads)),
            )
        if isinstance(holds, Undecided):
            needs |= holds.needs
    return _answer_from_main_finding(verdict, question, needs)


def _answer_from_main_finding(
    verdict: Verdict, question: Question, headline_needs: set[str]
) -> Answer:
    conclusion = verdict[question.answer]
    is_settled = conclusion.status is Status.DECIDED
    if is_settled:
        finding = conclusion.finding
        text = f"{finding.label}: {value_text(conclusion.value, finding.type)}."
        tone = _tone_of(conclusion.value)
    else:
        text = _UNDECIDED_TEXTS[conclusion.status]
        tone = Tone.OPEN
    needs = sort_fact_paths(verdict.rulebook, headline_needs.union(conclusion.needs))
    return Answer(text, tone, is_settled, needs, findings=(question.answer,))


def _tone_of(value: Value) -> Tone:
    if value is True:
        return Tone.YES
    if value is False:
        return Tone.NO
    return Tone.PARTLY


def answer_key(evaluation: Evaluation, question: Question) -> object | None:
    """Returns a value that differs between two situations when their answers do.

    It is much cheaper than the answer itself, and is None while there is no answer.
    """
    for headline in question.headlines:
        if headline.when.run(evaluation) is True:
            return headline.say.fill(evaluation)
    value = evaluation.read(question.answer).value
    if isinstance(value, Undecided):
        return None
    # In a tuple, a finding whose value is text cannot be taken for a headline.
    return (value,)


def digest(verdict: Verdict, question: Question) -> str:
    """Returns a short hash of the statuses and values of a question's findings.

    Permalinks store it, so what is hashed must never change by a byte. That is why it leaves out
    sentences and needs, which may change between releases.
    """
    rows = []
    for name in sorted((*question.findings, *question.odds)):
        conclusion = verdict[name]
        rows.append([conclusion.finding.name, conclusion.status, _digest_form(conclusion.value)])
    text = json.dumps(rows)
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_CHARACTERS]


def _digest_form(value: object) -> object:
    if isinstance(value, tuple):
        return list(value)
    return str(value)
