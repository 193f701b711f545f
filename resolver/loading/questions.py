"""Checks and builds a rulebook's questions, and the lanes and charts that they draw."""

from collections.abc import Collection, Mapping

from resolver.errors import Path, quoted
from resolver.expressions.types import CHANCE, DICE, DISTANCE, YES_NO, Type
from resolver.figures.chart import MAX_BARS, MIN_BARS
from resolver.figures.declarations import Chart, Lane, Mark
from resolver.loading.checker import Checker
from resolver.loading.schema import (
    ChartSchema,
    HeadlineSchema,
    LaneSchema,
    MarkSchema,
    QuestionSchema,
    RulebookSchema,
)
from resolver.rulebook import Finding, Headline, Question
from resolver.situations.facts import NUMERIC_TYPES, Fact
from resolver.situations.read import Situation, parse_situation


def build_questions(
    book: RulebookSchema,
    facts: Mapping[str, Fact],
    circumstance_ids: Collection[str],
    findings: Mapping[str, Finding],
    checker: Checker,
) -> dict[str, Question]:
    spellings = []
    for id, schema in book.questions.items():
        for spelling in (id, *schema.aliases):
            spellings.append((("questions", id), spelling))
    checker.require_unique(spellings)

    lanes = {id: _build_lane(("lanes", id), lane, checker) for id, lane in book.lanes.items()}
    public_findings = [name for name, finding in findings.items() if not finding.internal]
    questions = {}
    for id, schema in book.questions.items():
        path = ("questions", id, "featured")
        checker.keep_known(path, "circumstance", schema.featured, circumstance_ids)
        questions[id] = _build_question(id, schema, facts, public_findings, lanes, checker)
    return questions


def _build_question(
    id: str,
    schema: QuestionSchema,
    facts: Mapping[str, Fact],
    public_findings: list[str],
    lanes: Mapping[str, Lane],
    checker: Checker,
) -> Question:
    path = ("questions", id)
    answer = checker.keep_known((*path, "answer"), "finding", [schema.answer], public_findings)
    others = checker.keep_known((*path, "findings"), "finding", schema.findings, public_findings)
    odds = checker.keep_known((*path, "odds"), "finding", schema.odds, public_findings)
    its_findings = {*answer, *others, *odds}
    in_play_order = [name for name in public_findings if name in its_findings]

    checker.require_known((*path, "lane"), "lane", schema.lane, lanes)
    opens_with: Situation = {}
    with checker.at(*path, "opens_with"):
        opens_with = parse_situation(schema.opens_with, facts, checker.limits)
    premise: Situation = {}
    with checker.at(*path, "premise"):
        premise = parse_situation(schema.premise, facts, checker.limits)
    facts_in_view = checker.keep_known((*path, "facts"), "fact", schema.facts, facts)

    headlines = []
    for index, headline in enumerate(schema.headlines):
        headline_path = (*path, "headlines", index)
        headlines.append(_build_headline(headline_path, headline, its_findings, checker))
    charts = []
    for index, chart in enumerate(schema.charts):
        charts.append(_build_chart((*path, "charts", index), chart, facts, checker))

    return Question(
        id=id,
        title=schema.title,
        about=schema.about,
        answer=schema.answer,
        findings=tuple(name for name in in_play_order if name not in odds),
        odds=odds,
        facts=facts_in_view,
        opens_with=opens_with,
        headlines=tuple(headlines),
        lane=lanes.get(schema.lane or ""),
        charts=tuple(charts),
        aliases=tuple(schema.aliases),
        scope=schema.scope,
        featured=tuple(dict.fromkeys(schema.featured)),
        premise=premise,
    )


def _build_headline(
    path: Path, schema: HeadlineSchema, question_findings: set[str], checker: Checker
) -> Headline:
    """Builds a headline, which may test only the findings of its question.

    A headline only words what the cited findings below it say. It is no place for a rule.
    """
    when_path = (*path, "when")
    problems_before = len(checker.problems)
    when = checker.expression(when_path, schema.when, YES_NO)
    compiled = len(checker.problems) == problems_before
    if compiled and not when.names:
        checker.refuse(when_path, "A headline must test at least one finding.")
    for name in sorted(when.names - question_findings):
        checker.refuse(
            when_path,
            f"A headline may test only its question's findings, and {quoted(name)} is not one.",
        )
    return Headline(when, checker.sentence((*path, "say"), schema.say), schema.tone)


def _build_chart(
    path: Path, schema: ChartSchema, facts: Mapping[str, Fact], checker: Checker
) -> Chart:
    numeric_facts = [name for name, fact in facts.items() if fact.type in NUMERIC_TYPES]
    checker.require_known((*path, "by"), "numeric fact", schema.by, numeric_facts)
    span = range(schema.start, schema.to + 1)
    wanted = _type_shown_by(schema.by, facts)
    if wanted is CHANCE and not MIN_BARS <= len(span) <= MAX_BARS:
        message = f"“from” and “to” must span from {MIN_BARS} to {MAX_BARS} whole numbers."
        checker.refuse(path, message)
    shows = checker.expression((*path, "shows"), schema.shows, wanted)
    when = checker.optional_expression((*path, "when"), schema.when, YES_NO)
    return Chart(schema.title, shows, schema.by, span, when)


def _type_shown_by(axis: str | None, facts: Mapping[str, Fact]) -> Type:
    """What a chart must show, which depends on the fact along its axis."""
    if axis is None:
        return DICE
    if axis in facts and facts[axis].dice:
        return YES_NO
    return CHANCE


def _build_lane(path: Path, schema: LaneSchema, checker: Checker) -> Lane:
    marks = []
    for index, mark in enumerate(schema.marks):
        marks.append(_build_mark((*path, "marks", index), mark, checker))
    return Lane(
        mover=schema.mover,
        target=schema.target,
        gap=checker.expression((*path, "gap"), schema.gap, DISTANCE),
        moved=checker.optional_expression((*path, "moved"), schema.moved, DISTANCE),
        reach=checker.optional_expression((*path, "reach"), schema.reach, DISTANCE),
        marks=tuple(marks),
    )


def _build_mark(path: Path, schema: MarkSchema, checker: Checker) -> Mark:
    return Mark(
        kind=schema.kind,
        label=checker.sentence((*path, "label"), schema.label),
        at=checker.expression((*path, "at"), schema.at, DISTANCE),
        length=checker.optional_expression((*path, "length"), schema.length, DISTANCE),
        when=checker.optional_expression((*path, "when"), schema.when, YES_NO),
    )
