"""A question's answer in one sentence, and the digest by which a permalink remembers it."""

import hashlib
import json
from collections.abc import Set
from dataclasses import dataclass, replace

from resolver.evaluation.engine import Evaluation
from resolver.expressions.wording import value_text
from resolver.rulebook import Consequence, Question
from resolver.values import Reading, Status, Tone, Undecided, Value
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
    reports, and `consequences` and `asides` those that the sentences after it report.
    `open_needs` are the facts that an answer is incomplete without.
    """

    text: str
    tone: Tone
    settled: bool
    needs: tuple[str, ...]
    findings: tuple[str, ...]
    consequences: tuple[str, ...] = ()
    open_needs: tuple[str, ...] = ()
    asides: tuple[str, ...] = ()

    @property
    def reported(self) -> tuple[str, ...]:
        """Every finding that the text speaks of."""
        return (*self.findings, *self.consequences, *self.asides)


def answer_question(verdict: Verdict, question: Question) -> Answer:
    """The whole answer. It is never a plain yes while it has a consequence."""
    answer = _choose_headline(verdict, question)
    if not answer.settled:
        answer = replace(answer, open_needs=answer.needs)
    # Asides come last, whatever the order of play.
    for consequence in sorted(question.consequences, key=lambda each: each.is_aside):
        # A headline that tests the finding has put it in its own words.
        if consequence.finding in answer.findings:
            continue
        if consequence.is_aside:
            answer = _add_aside(answer, consequence, verdict)
        else:
            answer = _add_consequence(answer, consequence, verdict)
    return answer


def _add_aside(answer: Answer, aside: Consequence, verdict: Verdict) -> Answer:
    holds, _ = verdict.evaluation.trace(aside.when)
    if holds is not True:
        return answer
    text = f"{answer.text} {aside.say.fill(verdict.evaluation)}"
    return replace(answer, text=text, asides=(*answer.asides, aside.finding))


def _add_consequence(answer: Answer, consequence: Consequence, verdict: Verdict) -> Answer:
    """Adds the consequence's sentence if it holds, or a warning if it may hold."""
    name = consequence.finding
    holds, _ = verdict.evaluation.trace(consequence.when)
    if holds is True:
        return _qualify(answer, name, consequence.say.fill(verdict.evaluation))
    if holds is False or not answer.settled or name in answer.consequences:
        return answer

    value = verdict.decision(name).value
    if isinstance(value, Undecided) and value.status is Status.NOT_APPLICABLE:
        return answer
    if holds.status is Status.NEEDS_FACTS:
        if any(_is_half_given(path, verdict) for path in holds.needs):
            return _say_not_known(answer, name, holds.needs, verdict)
    elif holds.status is not Status.NOT_APPLICABLE and holds.origin == name:
        return _say_not_settled(answer, name, verdict)
    return answer


def _qualify(answer: Answer, name: str, sentence: str) -> Answer:
    """Adds a sentence about the finding `name`, after which the answer is no plain yes."""
    return replace(
        answer,
        text=f"{answer.text} {sentence}",
        tone=Tone.PARTLY if answer.tone is Tone.YES else answer.tone,
        consequences=(*answer.consequences, name),
    )


def _say_not_settled(answer: Answer, name: str, verdict: Verdict) -> Answer:
    label = verdict.rulebook.findings[name].label
    return _qualify(answer, name, f"The rulings do not settle “{label}”.")


def _say_not_known(answer: Answer, name: str, needs: Set[str], verdict: Verdict) -> Answer:
    """Warns that the finding `name` is still open, and asks for the facts that would settle it."""
    rulebook = verdict.rulebook
    return replace(
        _qualify(answer, name, f"Not known yet: “{rulebook.findings[name].label}”."),
        needs=sort_fact_paths(rulebook, {*needs, *answer.needs}),
        open_needs=sort_fact_paths(rulebook, {*needs, *answer.open_needs}),
    )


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
    passed_over: list[Reading] = []
    for headline in question.headlines:
        holds, reads = evaluation.trace(headline.when)
        if holds is True:
            answer = Answer(
                text=headline.say.fill(evaluation),
                tone=headline.tone,
                settled=True,
                needs=sort_fact_paths(verdict.rulebook, needs),
                findings=tuple(dict.fromkeys(reading.name for reading in reads)),
            )
            return _warn_of_better_headline(answer, passed_over, verdict)
        if isinstance(holds, Undecided):
            needs |= holds.needs
            passed_over += reads
    return _answer_from_main_finding(verdict, question, needs)


def _warn_of_better_headline(
    answer: Answer, passed_over: list[Reading], verdict: Verdict
) -> Answer:
    """Names a finding that an earlier headline waits for, if it is unsettled or put in doubt.

    A fact that has an assumption is missing only if it was marked unknown, or half entered.
    """
    facts = verdict.rulebook.facts
    for reading in passed_over:
        if not isinstance(reading.value, Undecided):
            continue
        if reading.value.status in (Status.NOT_COVERED, Status.DISPUTED):
            return _say_not_settled(answer, reading.name, verdict)
        needs = reading.value.needs
        if any(facts[path.partition(".")[0]].has_assumption for path in needs):
            return _say_not_known(answer, reading.name, needs, verdict)
    return answer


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
