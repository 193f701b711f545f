"""What publishing a draft would change: examples, widgets, and situations that nobody saved."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from django.conf import settings

from resolver.authoring.conversion import convert_situation
from resolver.authoring.examples import check_example
from resolver.errors import SituationError
from resolver.evaluation.engine import Evaluation
from resolver.limits import Budget, OutOfStepsError
from resolver.rulebook import DatedRulebook, Example, Rulebook
from resolver.typed_input import TypedInputError, parse_date
from resolver.verdicts.answer import answer_question
from resolver.verdicts.verdict import Verdict
from wiki.articles.limits import ArticleError
from wiki.articles.markup.syntax import parse
from wiki.articles.models import Article, Game
from wiki.clock import today
from wiki.drafts.ability_impact import try_abilities
from wiki.drafts.presenting.changed_situations import BeforeAndAfter, Wording
from wiki.drafts.presenting.situations import word_situation
from wiki.drafts.search_impact import search_draft
from wiki.rulebooks.current import CurrentRulebook
from wiki.rulebooks.models import Draft
from wiki.widgets.build import with_opening_example
from wiki.widgets.context import Catalogue, WidgetError
from wiki.widgets.form.state import read_embed
from wiki.widgets.permalinks import evaluate_typed_facts
from wiki.widgets.picking.choosing import facts_with_models
from wiki.widgets.verdict.findings import outcome_text


class _Outcome(NamedTuple):
    label: str
    text: str


# Outcomes by the name of their finding. A widget's headline is among them, under a blank name.
_Outcomes = Mapping[str, _Outcome]
_HEADLINE = ""


@dataclass(frozen=True)
class ChangedExample:
    """An example of the draft's that gives other findings than it did, or that fails."""

    index: int
    name: str
    changes: list[BeforeAndAfter]
    failures: list[str]


class FirstExample(NamedTuple):
    """An example in a game's first rulebook: its situation in words, and what the rules give."""

    name: str
    words: str
    answers: list[BeforeAndAfter]


@dataclass(frozen=True)
class ChangedEmbed:
    """A widget in an article that would show another verdict."""

    article: Article
    changes: list[BeforeAndAfter]


class Impact:
    """The differences between the published rulebook, if there is one, and a draft's."""

    def __init__(self, draft: Draft, old: Rulebook | None, new: Rulebook) -> None:
        change_days = _days_of_changed_rulings(old, new)
        # Today, or the last day to come on which a ruling starts or lapses.
        self.day = max([new.last_change_day(today()), *change_days])
        # The eve of the last change of ruling: an example can keep its old answer as of then.
        self.day_before = max(change_days) - timedelta(days=1) if change_days else None

        self.examples = _changed_examples(old, new, self.day)
        self.failing = [example for example in self.examples if example.failures]

        self.abilities, self.kinds = try_abilities(old, Wording(draft, new, self.day))
        self.search = search_draft(draft, old, new, self.day)

        self.embeds: list[ChangedEmbed] = []
        # What the draft drops: questions by title, public findings by name, facts by path,
        # abilities by name.
        self.lost_questions: list[str] = []
        self.lost: list[str] = []
        self.retired: list[str] = []
        self.lost_abilities: list[str] = []
        # The old and the new name of each fact, finding and question that it renames.
        self.renamed: list[tuple[str, str]] = []
        self.first_examples: list[FirstExample] = []
        if old is None:
            self.first_examples = _first_examples(new, self.day)
        else:
            self.embeds = _changed_embeds(draft.game, old, new, self.day)
            self.lost_questions = _lost_question_titles(old, new)
            self.lost = [name for name in old.finding_names if name not in new.finding_names]
            self.renamed = _list_renames(old, new)
            self.retired = sorted(new.retired - old.retired)
            for id, ability in old.abilities.items():
                if new.find_ability(id) is None:
                    self.lost_abilities.append(ability.name)


def _days_of_changed_rulings(old: Rulebook | None, new: Rulebook) -> list[date]:
    """The days on which the draft's new or altered rulings start and lapse."""
    days = []
    for key, ruling in new.rulings.items():
        if old is not None and old.rulings.get(key) == ruling:
            continue
        for day in (ruling.start, ruling.until):
            # A ruling that never held lapses on the earliest date there is.
            if day is not None and day > date.min:
                days.append(day)
    return days


def _list_renames(old: Rulebook, new: Rulebook) -> list[tuple[str, str]]:
    renames = []
    for name, fact in new.facts.items():
        renames += [(alias, name) for alias in fact.aliases if alias in old.facts]
    for name, finding in new.findings.items():
        renames += [(alias, name) for alias in finding.aliases if alias in old.findings]
    for name, question in new.questions.items():
        renames += [(alias, name) for alias in question.aliases if alias in old.questions]
    return renames


def _lost_question_titles(old: Rulebook, new: Rulebook) -> list[str]:
    return [
        question.title for question in old.questions.values() if not new.find_question(question.id)
    ]


def _changed_examples(old: Rulebook | None, new: Rulebook, day: date) -> list[ChangedExample]:
    changed = []
    for index, example in enumerate(new.examples):
        example_failures = check_example(new, example, today())
        before = _example_outcomes(example, new, old, day)
        after = _example_outcomes(example, new, new, day)
        changes = _compare(before, after)
        if changes or example_failures:
            changed.append(ChangedExample(index, example.name, changes, example_failures))
    return changed


def _first_examples(rulebook: Rulebook, day: date) -> list[FirstExample]:
    examples = []
    for example in rulebook.examples:
        if outcomes := _example_outcomes(example, rulebook, rulebook, day):
            words = word_situation(rulebook, convert_situation(example.given, rulebook, rulebook))
            answers = [BeforeAndAfter(label, "", text) for label, text in outcomes.values()]
            examples.append(FirstExample(example.name, words, answers))
    return examples


def _example_outcomes(
    example: Example, written_for: Rulebook, rulebook: Rulebook | None, day: date
) -> _Outcomes:
    """What a rulebook gives for the findings that an example expects. Empty if it cannot say."""
    if rulebook is None or example.refused:
        return {}
    names = [expectation.finding for expectation in example.expectations]
    try:
        situation = convert_situation(example.given, written_for, rulebook)
        verdict = Verdict(Evaluation(rulebook, situation, example.as_of or day))
        return _word_findings(verdict, names)
    except (SituationError, OutOfStepsError):
        return {}


def _changed_embeds(game: Game, old: Rulebook, new: Rulebook, day: date) -> list[ChangedEmbed]:
    changed = []
    catalogue = CurrentRulebook(game).catalogue
    changes_by_source: dict[str, list[BeforeAndAfter]] = {}
    for article in game.articles.with_text().filter(current__body__icontains="resolver"):
        for source in _embed_sources(article):
            if source not in changes_by_source:
                before = _embed_outcomes(source, old, day, catalogue)
                after = _embed_outcomes(source, new, day, catalogue)
                changes_by_source[source] = _compare(before, after)
            if changes := changes_by_source[source]:
                changed.append(ChangedEmbed(article, changes))
    return changed


def _embed_sources(article: Article) -> list[str]:
    try:
        document = parse(article.body, settings.ARTICLE_LIMITS)
    except ArticleError:
        return []
    return [token.content for token in document.tokens_of_type("resolver")]


def _embed_outcomes(source: str, rulebook: Rulebook, day: date, catalogue: Catalogue) -> _Outcomes:
    """The headline and the findings that an embed's widget would show under a rulebook."""
    try:
        name, state = read_embed(source)
        if state.rulebook:
            return {}  # It is pinned to a rulebook, so publishing cannot change it.
        question = rulebook.find_question(name)
        if question is None:
            return {_HEADLINE: _Outcome("Verdict", "No such question")}

        if state.as_of:
            day = parse_date(state.as_of)
        state = with_opening_example(question, state, rulebook)
        facts = facts_with_models(state, rulebook, catalogue)
        budget = Budget(rulebook.limits.steps)
        verdict = evaluate_typed_facts(DatedRulebook(rulebook, 0, day), facts, budget)
        headline = _Outcome(question.title, answer_question(verdict, question).text)
        findings = _word_findings(verdict, [*question.findings, *question.odds])
        return {_HEADLINE: headline, **findings}
    except (WidgetError, TypedInputError, SituationError, OutOfStepsError) as error:
        return {_HEADLINE: _Outcome("Verdict", f"An error: {error}")}


def _word_findings(verdict: Verdict, names: Iterable[str]) -> _Outcomes:
    """The outcomes of those of the named findings that the verdict's rulebook has."""
    outcomes = {}
    for name in names:
        if name in verdict.rulebook.findings:
            conclusion = verdict[name]
            outcomes[name] = _Outcome(conclusion.finding.label, outcome_text(conclusion))
    return outcomes


def _compare(before: _Outcomes, after: _Outcomes) -> list[BeforeAndAfter]:
    """The outcomes that are on both sides and differ."""
    changes = []
    for name, new in after.items():
        old = before.get(name)
        if old is not None and old.text != new.text:
            changes.append(BeforeAndAfter(new.label, old.text, new.text))
    return changes
