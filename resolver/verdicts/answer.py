"""A question's answer in one sentence."""

import hashlib
import json
from dataclasses import dataclass

from resolver.evaluation.engine import Evaluation
from resolver.expressions.wording import value_text
from resolver.rulebook import Headline, Question
from resolver.values import Status, Tone, Undecided
from resolver.verdicts.verdict import Verdict, in_order

_UNDECIDED = {
    Status.NEEDS_FACTS: "It depends.",
    Status.NOT_APPLICABLE: "That question does not arise here.",
    Status.NOT_COVERED: "The rulings on this wiki do not settle this.",
    Status.DISPUTED: "The rulings disagree about this.",
}


@dataclass(frozen=True)
class Answer:
    """`needs` could settle or sharpen it. `findings` are those that the sentence reports."""

    text: str
    tone: Tone
    settled: bool
    needs: tuple[str, ...]
    findings: tuple[str, ...]


def headline_of(evaluation: Evaluation, question: Question) -> Headline | None:
    """The first headline that certainly holds."""
    return next((each for each in question.headlines if each.when.run(evaluation) is True), None)


def gist(evaluation: Evaluation, question: Question) -> object | None:
    """Differs between two situations when their answers do. None while there is no answer."""
    if headline := headline_of(evaluation, question):
        return headline.say.fill(evaluation)
    value = evaluation.read(question.answer).value
    return None if isinstance(value, Undecided) else (value,)


def answer(verdict: Verdict, question: Question) -> Answer:
    evaluation = verdict.evaluation
    needs: set[str] = set()
    for headline in question.headlines:
        holds, reads = evaluation.trace(headline.when)
        if holds is True:
            findings = tuple(dict.fromkeys(read.name for read in reads))
            text = headline.say.fill(evaluation)
            return Answer(text, headline.tone, True, in_order(verdict.rulebook, needs), findings)
        if isinstance(holds, Undecided):
            needs |= holds.needs
    main = verdict[question.answer]
    wanted = in_order(verdict.rulebook, needs.union(main.needs))
    if main.status is not Status.DECIDED:
        return Answer(_UNDECIDED[main.status], Tone.OPEN, False, wanted, (question.answer,))
    tone = Tone.YES if main.value is True else Tone.NO if main.value is False else Tone.PARTLY
    text = f"{main.finding.label}: {value_text(main.value, main.finding.type)}."
    return Answer(text, tone, True, wanted, (question.answer,))


def digest(verdict: Verdict, question: Question) -> str:
    """Of statuses and values alone, since sentences and needs may change between releases."""
    found = [verdict[name] for name in sorted((*question.findings, *question.odds))]
    text = json.dumps([[each.finding.name, each.status, _spelt(each.value)] for each in found])
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def _spelt(value: object) -> object:
    return list(value) if isinstance(value, tuple) else str(value)
