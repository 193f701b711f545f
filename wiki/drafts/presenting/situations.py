"""Shows a situation that a search found: `show_situation` gives its words and a link to try it."""

from datetime import date
from typing import NamedTuple
from urllib.parse import urlencode

from resolver.rulebook import Question, Rulebook
from resolver.situations.facts import FactType, fact_at, label_at
from resolver.situations.read import EMPTY, UNKNOWN, Situation
from resolver.situations.url import encode
from wiki.drafts.presenting.links import draft_url
from wiki.rulebooks.models import Draft
from wiki.widgets.form.state import ACTIVE

_WORDS_FOR_SIGNS = {EMPTY: "none", UNKNOWN: "not known"}


class ShownSituation(NamedTuple):
    """A situation in words, and the address of a widget. `url` is blank if no question fits."""

    words: str
    url: str


def show_situation(
    draft: Draft,
    rulebook: Rulebook,
    finding_name: str,
    situation: Situation,
    day: date | None = None,
) -> ShownSituation:
    """Words a situation, and links to the draft's widget that best shows a finding in it.

    The widget answers as of `day`, or else as of today.
    """
    words = word_situation(rulebook, situation)
    question = _best_question(rulebook, finding_name, situation)
    if question is None:
        return ShownSituation(words, "")
    pairs = [(ACTIVE, question.id), *encode(situation)]
    if day:
        pairs.append(("_as_of", day.isoformat()))
    address = draft_url("draft-try", draft, question.id)
    return ShownSituation(words, f"{address}?{urlencode(pairs)}")


def word_situation(rulebook: Rulebook, situation: Situation) -> str:
    """Such as "Gap: 3″; Abilities: Fleet, War Cry". A table is named, and left to the link."""
    typed = {name: value for name, value in situation.items() if name != rulebook.table}
    texts_by_path: dict[str, list[str]] = {}
    for path, text in encode(typed):
        fact = fact_at(rulebook.facts, path)
        if text in _WORDS_FOR_SIGNS:
            text = _WORDS_FOR_SIGNS[text]
        elif fact.type is FactType.DISTANCE:
            text += "″"
        texts_by_path.setdefault(path, []).append(fact.choices.get(text, text))

    phrases = []
    if rulebook.table in situation:
        phrases.append("Laid out on the table")
    for path, texts in texts_by_path.items():
        phrases.append(f"{label_at(rulebook.facts, path)}: {', '.join(texts)}")
    return "; ".join(phrases) or "Nothing entered"


def _best_question(rulebook: Rulebook, finding_name: str, situation: Situation) -> Question | None:
    """The question that the finding answers, or else one that shows it, or else rests on it."""

    def drawbacks(question: Question) -> tuple[bool, bool, bool]:
        # A widget adds its question's premise, and would then show some other situation.
        adds_premise = any(situation.get(name) != value for name, value in question.premise.items())
        hides_finding = finding_name not in (*question.findings, *question.odds)
        return hides_finding, adds_premise, question.answer != finding_name

    questions = [each for each in rulebook.questions.values() if finding_name in each.rests_on]
    return min(questions, key=drawbacks, default=None)
