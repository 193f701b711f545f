"""Checks and builds a rulebook's questions and the lanes and charts that they draw."""

from collections.abc import Mapping

from resolver.errors import Path, quoted
from resolver.expressions.types import CHANCE, DICE, DISTANCE, YES_NO
from resolver.figures.chart import MAX_BARS
from resolver.figures.declarations import Chart, Lane, Mark
from resolver.loading.checker import Checker
from resolver.loading.schema import ChartSchema, HeadlineSchema, LaneSchema, RulebookSchema
from resolver.rulebook import Finding, Headline, Question
from resolver.situations.facts import NUMERIC, Fact
from resolver.situations.read import Situation, read_situation


def build_questions(
    book: RulebookSchema,
    facts: Mapping[str, Fact],
    findings: Mapping[str, Finding],
    checker: Checker,
) -> dict[str, Question]:
    checker.unique(
        (("questions", id), name) for id, s in book.questions.items() for name in [id, *s.aliases]
    )
    lanes = {id: _lane(("lanes", id), shape, checker) for id, shape in book.lanes.items()}
    public = [name for name, finding in findings.items() if not finding.internal]
    questions = {}
    for id, shape in book.questions.items():
        path = ("questions", id)
        answer = checker.known((*path, "answer"), "finding", [shape.answer], public)
        listed = checker.known((*path, "findings"), "finding", shape.findings, public)
        odds = checker.known((*path, "odds"), "finding", shape.odds, public)
        shown = {*answer, *listed, *odds}
        checker.known((*path, "lane"), "lane", filter(None, [shape.lane]), lanes)
        opens_with: Situation = {}
        with checker.at(*path, "opens_with"):
            opens_with = read_situation(shape.opens_with, facts, checker.limits)
        questions[id] = Question(
            id,
            shape.title,
            shape.about,
            shape.answer,
            tuple(name for name in public if name in shown and name not in odds),
            odds,
            checker.known((*path, "facts"), "fact", shape.facts, facts),
            opens_with,
            tuple(
                _headline((*path, "headlines", index), headline, shown, checker)
                for index, headline in enumerate(shape.headlines)
            ),
            lanes.get(shape.lane or ""),
            tuple(
                _chart((*path, "charts", index), chart, facts, checker)
                for index, chart in enumerate(shape.charts)
            ),
            tuple(shape.aliases),
        )
    return questions


def _headline(path: Path, shape: HeadlineSchema, shown: set[str], checker: Checker) -> Headline:
    """A headline only words what the cited findings below it say; it is no place for a rule."""
    before = len(checker.problems)
    when = checker.expression((*path, "when"), shape.when, YES_NO)
    for name in sorted(when.names - shown):
        message = (
            f"A headline may test only its question's findings, and {quoted(name)} is not one."
        )
        checker.refuse((*path, "when"), message)
    if not when.names and len(checker.problems) == before:
        checker.refuse((*path, "when"), "A headline must test at least one finding.")
    return Headline(when, checker.sentence((*path, "say"), shape.say), shape.tone)


def _chart(path: Path, shape: ChartSchema, facts: Mapping[str, Fact], checker: Checker) -> Chart:
    numbers = [name for name, fact in facts.items() if fact.type in NUMERIC]
    checker.known((*path, "by"), "numeric fact", filter(None, [shape.by]), numbers)
    fact, span = facts.get(shape.by or ""), range(shape.start, shape.to + 1)
    wanted = DICE if shape.by is None else YES_NO if fact and fact.dice else CHANCE
    if wanted is CHANCE and not 2 <= len(span) <= MAX_BARS:
        checker.refuse(path, f"“from” and “to” must span from 2 to {MAX_BARS} whole numbers.")
    shows = checker.expression((*path, "shows"), shape.shows, wanted)
    when = checker.optional((*path, "when"), shape.when, YES_NO)
    return Chart(shape.title, shows, shape.by, span, when)


def _lane(path: Path, shape: LaneSchema, checker: Checker) -> Lane:
    marks = tuple(
        Mark(
            mark.kind,
            checker.sentence((*path, "marks", index, "label"), mark.label),
            checker.expression((*path, "marks", index, "at"), mark.at, DISTANCE),
            checker.optional((*path, "marks", index, "length"), mark.length, DISTANCE),
            checker.optional((*path, "marks", index, "when"), mark.when, YES_NO),
        )
        for index, mark in enumerate(shape.marks)
    )
    return Lane(
        shape.mover,
        shape.target,
        checker.expression((*path, "gap"), shape.gap, DISTANCE),
        checker.optional((*path, "moved"), shape.moved, DISTANCE),
        checker.optional((*path, "reach"), shape.reach, DISTANCE),
        marks,
    )
