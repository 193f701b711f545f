"""Puts into words a situation whose verdict a draft changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple
from urllib.parse import urlencode

from resolver.rulebook import Question, Rulebook
from resolver.situations.facts import fact_at, label_at
from resolver.situations.read import Situation
from resolver.situations.url import encode
from resolver.verdicts.verdict import Conclusion
from wiki.widgets.form.state import ACTIVE
from wiki.widgets.verdict.findings import outcome_text


class BeforeAndAfter(NamedTuple):
    """A finding or a headline in words, under the published rules and under the draft."""

    label: str
    before: str
    after: str


@dataclass(frozen=True)
class ChangedSituation:
    """A situation, found by searching, in which the draft gives another finding."""

    # Each fact's label and value.
    facts: list[tuple[str, str]]
    changes: list[BeforeAndAfter]
    because: str
    rules: tuple[str, ...]
    day: date
    # A question that shows the finding, or blank if none does, and the query that fills it in.
    question_id: str
    query: str


def describe_situation(
    new: Rulebook,
    day: date,
    situation: Situation,
    conclusions: Sequence[tuple[Conclusion, Conclusion]],
    rules: tuple[str, ...] = (),
) -> ChangedSituation:
    """`conclusions` are the findings before and after. The first is explained and linked to."""
    changes = []
    for before, after in conclusions:
        changes.append(
            BeforeAndAfter(after.finding.label, outcome_text(before), outcome_text(after))
        )

    _, first = conclusions[0]
    question_id = ""
    query = ""
    if question := _best_question_for(first.finding.name, new):
        question_id = question.id
        query = urlencode([(ACTIVE, question.id), *encode(situation), ("_as_of", day.isoformat())])

    return ChangedSituation(
        facts=_label_facts(new, situation),
        changes=changes,
        because=first.because,
        rules=rules,
        day=day,
        question_id=question_id,
        query=query,
    )


def _best_question_for(finding_name: str, rulebook: Rulebook) -> Question | None:
    """The first question that the finding answers, or else the first that shows it at all."""
    fallback = None
    for question in rulebook.questions.values():
        if finding_name not in (*question.findings, *question.odds):
            continue
        if question.answer == finding_name:
            return question
        if fallback is None:
            fallback = question
    return fallback


def _label_facts(rulebook: Rulebook, situation: Situation) -> list[tuple[str, str]]:
    labelled = []
    for path, text in encode(situation):
        choices = fact_at(rulebook.facts, path).choices
        labelled.append((label_at(rulebook.facts, path), choices.get(text, text)))
    return labelled
