"""One situation, side by side under each edition of a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from urllib.parse import urlencode

from django.urls import reverse

from resolver.errors import SituationError
from resolver.evaluation.engine import Evaluation
from resolver.limits import Budget
from resolver.rulebook import DatedRulebook, Question
from resolver.situations.url import Pairs, decode
from resolver.verdicts.answer import Answer, answer
from resolver.verdicts.verdict import Verdict
from wiki.articles.models import Game
from wiki.widgets.form.state import ACTIVE
from wiki.widgets.verdict.present import outcome_text


@dataclass(frozen=True)
class Column:
    game: Game
    url: str
    answer: Answer
    verdict: Verdict


@dataclass(frozen=True)
class Comparison:
    columns: list[Column]
    rows: list[tuple[str, list[str]]]


def compare(
    editions: Sequence[tuple[Game, DatedRulebook]],
    question: Question,
    facts: Pairs,
    as_of: date,
    budget: Budget,
) -> Comparison | None:
    """An edition that lacks the question, or would refuse any of the facts, is left out."""
    columns = []
    for game, dated in editions:
        rulebook, asked = dated.rulebook, dated.rulebook.question(question.id)
        if asked is None:
            continue
        try:
            situation = decode(facts, rulebook.facts, rulebook.limits)
        except SituationError:
            continue
        verdict = Verdict(Evaluation(rulebook, situation, as_of, budget))
        path = reverse("resolver", args=[game.slug, asked.id])
        url = f"{path}?{urlencode([(ACTIVE, asked.id), *facts])}"
        columns.append(Column(game, url, answer(verdict, asked), verdict))
    if len(columns) < 2:
        return None
    rows = [
        (
            columns[0].verdict[name].finding.label,
            [outcome_text(column.verdict[name]) for column in columns],
        )
        for name in (*question.findings, *question.odds)
        if all(name in column.verdict.rulebook.public_findings for column in columns)
    ]
    return Comparison(columns, rows)
