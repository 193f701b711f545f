"""The reason that stands under an answer, with the rulings that decide it."""

from dataclasses import dataclass

from markupsafe import Markup

from resolver.rulebook import Question, Ruling
from resolver.values import Status
from resolver.verdicts.answer import Answer
from resolver.verdicts.deciding import find_cause, find_deciding_finding
from resolver.verdicts.verdict import Conclusion, Verdict
from wiki.widgets.verdict.citations import Citer


@dataclass(frozen=True)
class Why:
    """A few sentences, and the deciding ruling of each."""

    text: str
    rulings: list[Ruling]
    badges: list[Markup]


def explain_answer(verdict: Verdict, question: Question, answer: Answer, citer: Citer) -> Why:
    """Gives the cause, then what decides the headline, then the reason for each consequence."""
    deciding = find_deciding_finding(verdict, question, answer)
    sentences = []
    rulings: list[Ruling] = []
    cause = find_cause(verdict, question, answer, deciding)
    if cause and cause.because not in deciding.because:
        sentences.append(cause.because)
        rulings += cause.cites[:1]

    for conclusion in (deciding, *(verdict[name] for name in answer.consequences)):
        # The answer already asks for what is missing.
        if conclusion.status is not Status.NEEDS_FACTS:
            sentences.append(conclusion.because)
            sentences += [candidate.because for candidate in conclusion.candidates]
            rulings += _deciding_rulings(conclusion)

    rulings = list(dict.fromkeys(rulings))
    return Why(" ".join(dict.fromkeys(sentences)), rulings, citer.badges(rulings))


def _deciding_rulings(conclusion: Conclusion) -> list[Ruling]:
    """The first ruling of each rule that stands, or of each side of a dispute."""
    rulings: list[Ruling] = []
    for reason in conclusion.reasons:
        rulings += reason.cites[:1]
    for candidate in conclusion.candidates:
        rulings += candidate.rulings[:1]
    return rulings or list(conclusion.rulings[:1])
