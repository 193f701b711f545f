"""One situation, side by side under each edition of a game."""

from dataclasses import dataclass, replace
from datetime import date

from resolver.errors import SituationError
from resolver.limits import Budget
from resolver.rulebook import DatedRulebook, Question, Rulebook
from resolver.situations.url import QueryPairs, decode
from resolver.verdicts.abilities import pass_over_idle_conditions
from resolver.verdicts.answer import answer_question
from resolver.verdicts.verdict import Verdict, reach_verdict
from wiki.widgets.context import WidgetContext
from wiki.widgets.form.state import ACTIVE, WidgetState
from wiki.widgets.verdict.findings import outcome_text
from wiki.widgets.verdict.left_out import leaving_out, list_left_out


@dataclass(frozen=True)
class Column:
    """One edition's verdict, and the address of the same situation in that edition."""

    game_name: str
    url: str
    headline: str
    verdict: Verdict


@dataclass(frozen=True)
class Comparison:
    """A table of editions. A row is a finding's label, and its outcome in each column."""

    columns: list[Column]
    rows: list[tuple[str, list[str]]]


def compare_editions(
    context: WidgetContext,
    dated: DatedRulebook,
    question: Question,
    state: WidgetState,
    budget: Budget,
) -> Comparison | None:
    """The verdict of each edition on the same day, or None unless at least two can give one.

    An edition that lacks the question, or would refuse any of the facts, is left out.
    """
    unpinned = replace(state, as_of="", rulebook="", picked=[])
    columns = []
    for edition in context.rulebooks.editions or ():
        rulebook = edition.dated.rulebook
        if edition.slug == context.game_slug:
            rulebook = dated.rulebook  # It may be pinned.

        edition_question = rulebook.find_question(question.id, *question.aliases)
        if edition_question is None:
            continue
        facts = _respell(state.facts, dated.rulebook, rulebook)
        verdict = _evaluate(rulebook, facts, dated.as_of, budget)
        if verdict is None:
            continue

        verdict = pass_over_idle_conditions(verdict, edition_question)
        path = context.addresses.question_in_edition(edition.slug, edition_question.id)
        query = f"{ACTIVE}={edition_question.id}&{replace(unpinned, facts=facts).link_query}"
        answer = answer_question(verdict, edition_question)
        headline = leaving_out(list_left_out(verdict, state.left_out), answer)
        columns.append(Column(edition.name, f"{path}?{query}", headline, verdict))

    if len(columns) < 2:
        return None
    return Comparison(columns, _compare_findings(question, dated.rulebook, columns))


def _evaluate(rulebook: Rulebook, facts: QueryPairs, day: date, budget: Budget) -> Verdict | None:
    try:
        return reach_verdict(rulebook, decode(facts, rulebook.facts, rulebook.limits), day, budget)
    except SituationError:
        return None


def _respell(facts: QueryPairs, own: Rulebook, other: Rulebook) -> QueryPairs:
    """The facts under names that the other edition knows, since this one may have renamed them."""
    known = {name for fact in other.facts.values() for name in (fact.name, *fact.aliases)}
    respelt = []
    for key, text in facts:
        name, dot, rest = key.partition(".")
        if name not in known and name in own.facts:
            name = next((alias for alias in own.facts[name].aliases if alias in known), name)
        respelt.append((name + dot + rest, text))
    return respelt


def _compare_findings(
    question: Question, own: Rulebook, columns: list[Column]
) -> list[tuple[str, list[str]]]:
    """A row for each of the question's findings that every edition has, under any of its names."""
    rows = []
    for name in (*question.findings, *question.odds):
        finding = own.findings[name]
        outcomes = []
        for column in columns:
            names = column.verdict.rulebook.finding_names
            if shared := [names[each] for each in (name, *finding.aliases) if each in names]:
                outcomes.append(outcome_text(column.verdict[shared[0]]))
        if len(outcomes) == len(columns):
            rows.append((finding.label, outcomes))
    return rows
