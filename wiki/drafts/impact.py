"""What publishing a draft would change: examples, widgets, and situations nobody saved."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from urllib.parse import urlencode

from django.conf import settings

from resolver.authoring.differences import Difference, explore, fitted
from resolver.authoring.examples import failures
from resolver.errors import SituationError
from resolver.evaluation.engine import Evaluation
from resolver.limits import Budget, OutOfStepsError
from resolver.rulebook import DatedRulebook, Example, Rulebook
from resolver.situations.facts import fact_at, label_at
from resolver.situations.read import Situation
from resolver.situations.url import encode
from resolver.typed_input import SpellingError, read_date
from resolver.verdicts.answer import answer
from resolver.verdicts.verdict import Verdict
from wiki.articles.limits import ArticleError
from wiki.articles.markup.syntax import parse
from wiki.articles.models import Article, Game
from wiki.clock import today
from wiki.widgets.build import opening
from wiki.widgets.form.state import EmbedError, read_embed
from wiki.widgets.permalinks import verdict_under
from wiki.widgets.verdict.present import outcome_text

Changes = list[tuple[str, str, str]]  # A label, what it was, and what it would be.
Outcomes = Mapping[str, tuple[str, str]]  # By finding: its label, and its value in words.


@dataclass(frozen=True)
class ChangedExample:
    index: int
    name: str
    changes: Changes
    failures: list[str]


@dataclass(frozen=True)
class ChangedEmbed:
    article: Article
    changes: Changes


@dataclass(frozen=True)
class Found:
    """`path` opens it in a question, where one shows the finding."""

    facts: list[tuple[str, str]]
    changes: Changes
    because: str
    rules: tuple[str, ...]
    day: date
    path: str


class Impact:
    """`day` is today, or the last day to come on which a ruling starts or lapses."""

    def __init__(self, game: Game, old: Rulebook | None, new: Rulebook) -> None:
        self.old, self.new = old, new
        moved = [r for id, r in new.rulings.items() if old is None or r != old.rulings.get(id)]
        dates = [day for r in moved for day in (r.start, r.until) if day and day > date.min]
        self.day = max([new.settled_on(today()), *dates])
        self.day_before = max(dates) - timedelta(days=1) if dates else None
        self.examples = list(self._examples())
        self.failing = [each for each in self.examples if each.failures]
        self.embeds = list(self._embeds(game, old)) if old else []
        self.found = [
            self._found(each, day)
            for day in sorted({today(), self.day})
            for each in (explore(old, new, day) if old else ())
        ]
        self.lost_questions = [
            each.title
            for each in (old.questions.values() if old else ())
            if not new.question(each.id)
        ]
        self.lost = (
            [name for name in old.public_findings if name not in new.public_findings] if old else []
        )
        self.retired = sorted(new.retired - old.retired) if old else []

    def _examples(self) -> Iterator[ChangedExample]:
        for index, example in enumerate(self.new.examples):
            wrong = failures(self.new, example, today())
            before, after = (self._outcomes(book, example) for book in (self.old, self.new))
            if (changes := _changes(before, after)) or wrong:
                yield ChangedExample(index, example.name, changes, wrong)

    def _outcomes(self, book: Rulebook | None, example: Example) -> Outcomes:
        if book is None or example.refused:
            return {}
        try:
            situation = fitted(example.given, self.new, book)
            verdict = Verdict(Evaluation(book, situation, example.as_of or self.day))
            return _worded(verdict, [each.finding for each in example.expectations])
        except (SituationError, OutOfStepsError):
            return {}

    def _embeds(self, game: Game, old: Rulebook) -> Iterator[ChangedEmbed]:
        known: dict[str, Changes] = {}
        for article in game.articles.with_text().filter(current__body__icontains="resolver"):
            try:
                sources = [
                    t.content for t in parse(article.body, settings.ARTICLE_LIMITS).each("resolver")
                ]
            except ArticleError:
                continue
            for source in sources:
                if source not in known:
                    known[source] = _changes(
                        *(self._shown(book, source) for book in (old, self.new))
                    )
                if known[source]:
                    yield ChangedEmbed(article, known[source])

    def _shown(self, book: Rulebook, source: str) -> Outcomes:
        try:
            name, state = read_embed(source)
            question = book.question(name)
            if state.rulebook or question is None:
                return {} if state.rulebook else {"": ("Verdict", "No such question")}
            dated = DatedRulebook(book, 0, read_date(state.as_of) if state.as_of else self.day)
            verdict = verdict_under(
                dated, opening(question, state).facts, Budget(book.limits.steps)
            )
            said = {"": (question.title, answer(verdict, question).text)}
            return said | dict(_worded(verdict, [*question.findings, *question.odds]))
        except (EmbedError, SpellingError, SituationError, OutOfStepsError) as error:
            return {"": ("Verdict", f"An error: {error}")}

    def _found(self, difference: Difference, day: date) -> Found:
        before, after, pairs = difference.before, difference.after, encode(difference.situation)
        name = after.finding.name
        asking = [q for q in self.new.questions.values() if name in (*q.findings, *q.odds)]
        best = min(asking, key=lambda each: each.answer != name, default=None)
        return Found(
            _facts(self.new, difference.situation),
            [(after.finding.label, outcome_text(before), outcome_text(after))],
            after.because,
            difference.rules,
            day,
            f"{best.id}?{urlencode([('_w', best.id), *pairs, ('_as_of', day)])}" if best else "",
        )


def _facts(rulebook: Rulebook, situation: Situation) -> list[tuple[str, str]]:
    return [
        (label_at(rulebook.facts, path), fact_at(rulebook.facts, path).choices.get(text, text))
        for path, text in encode(situation)
    ]


def _worded(verdict: Verdict, names: list[str]) -> Outcomes:
    known = (verdict[name] for name in names if name in verdict.rulebook.findings)
    return {each.finding.name: (each.finding.label, outcome_text(each)) for each in known}


def _changes(before: Outcomes, after: Outcomes) -> Changes:
    shared = (name for name in after if name in before)
    return [(after[n][0], before[n][1], after[n][1]) for n in shared if before[n][1] != after[n][1]]
