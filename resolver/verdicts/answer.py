"""A question's answer in one sentence, and the digest by which a permalink remembers it."""

import hashlib
import json
from dataclasses import dataclass, replace

from resolver.evaluation.engine import Evaluation
from resolver.expressions.wording import value_text
from resolver.rulebook import Consequence, Question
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
    """A question's headline, followed by its consequences.

    `needs` are the facts that could settle or sharpen it. `findings` are those that the headline
    reports, and `consequences` those that the sentences after it report. `open_needs` are the
    facts that an answer is incomplete without.
    """

    text: str
    tone: Tone
    settled: bool
    needs: tuple[str, ...]
    findings: tuple[str, ...]
    consequences: tuple[str, ...] = ()
    open_needs: tuple[str, ...] = ()


def answer_question(verdict: Verdict, question: Question) -> Answer:
    """The whole answer. It is never a plain yes while it has a consequence."""
    answer = _choose_headline(verdict, question)
    if not answer.settled:
        answer = replace(answer, open_needs=answer.needs)
    for consequence in question.consequences:
        # A headline that tests the finding has put it in its own words.
        if consequence.finding not in answer.findings:
            answer = _add_consequence(answer, consequence, verdict)
    return answer


def _add_consequence(answer: Answer, consequence: Consequence, verdict: Verdict) -> Answer:
    """Adds the consequence's sentence if it holds, or a warning if it may hold."""
    holds, _ = verdict.evaluation.trace(consequence.when)
    if holds is True:
        sentence = consequence.say.fill(verdict.evaluation)
    elif holds is False or not answer.settled or consequence.finding in answer.consequences:
        return answer
    else:
        sentence = _warn_of(consequence, holds, verdict)
        if not sentence:
            return answer
        answer = replace(
            answer,
            needs=sort_fact_paths(verdict.rulebook, holds.needs.union(answer.needs)),
            open_needs=sort_fact_paths(verdict.rulebook, holds.needs.union(answer.open_needs)),
        )
    return replace(
        answer,
        text=f"{answer.text} {sentence}",
        tone=Tone.PARTLY if answer.tone is Tone.YES else answer.tone,
        consequences=(*answer.consequences, consequence.finding),
    )


def _warn_of(consequence: Consequence, undecided: Undecided, verdict: Verdict) -> str:
    """The warning for a consequence that is undecided, or blank if nothing points to it."""
    label = verdict.rulebook.findings[consequence.finding].label
    if undecided.status is Status.NEEDS_FACTS:
        if any(_is_half_given(path, verdict) for path in undecided.needs):
            return f"Not known yet: “{label}”."
    elif undecided.status is not Status.NOT_APPLICABLE and undecided.origin == consequence.finding:
        return f"The rulings do not settle “{label}”."
    return ""


def _is_half_given(path: str, verdict: Verdict) -> bool:
    """Whether the player has said anything about the circumstance that a missing fact is in."""
    name = path.partition(".")[0]
    circumstance = verdict.rulebook.circumstance_of.get(name)
    companions = circumstance.facts if circumstance else (name,)
    return any(companion in verdict.evaluation.situation for companion in companions)


def _choose_headline(verdict: Verdict, question: Question) -> Answer:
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
        value = verdict.decision(name).value
        if isinstance(value, Undecided):
            rows.append([name, value.status, _digest_form(None)])
        else:
            rows.append([name, Status.DECIDED, _digest_form(value)])
    text = json.dumps(rows)
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_CHARACTERS]


def _digest_form(value: object) -> object:
    if isinstance(value, tuple):
        return list(value)
    return str(value)
