"""Turns a verdict into what the widget's templates show."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from markupsafe import Markup

from resolver.expressions.wording import value_text
from resolver.figures.chart import plot
from resolver.figures.lane import measure_lane
from resolver.rulebook import Question, Rulebook, Step
from resolver.situations.facts import FactType, fact_at
from resolver.values import Status
from resolver.verdicts.answer import Answer, answer_question
from resolver.verdicts.nearest_change import both_sides, find_nearest_change
from resolver.verdicts.verdict import Verdict
from wiki.templating.jinja import capfirst
from wiki.widgets.form.links import FactLink, FactLinker
from wiki.widgets.form.state import WidgetState
from wiki.widgets.table.switching import Measurements, TableOffer, list_measurements, offer_table
from wiki.widgets.verdict.charts import DrawnChart, draw_chart
from wiki.widgets.verdict.citations import Citer
from wiki.widgets.verdict.findings import PresentedFinding, find_deciding_yes_no, present_finding
from wiki.widgets.verdict.lane import DrawnLane, draw_lane

# Stands in where a rulebook has no order of play.
_UNNAMED_STEP = Step("", "")


@dataclass(frozen=True)
class WhatIf:
    """The answer if one fact were different, and the button that makes it so."""

    button: FactLink
    answer: Answer


class PresentedStep(NamedTuple):
    """A step in the order of play, with those of its findings that arise."""

    step: Step
    findings: list[PresentedFinding]


@dataclass(frozen=True)
class PresentedVerdict:
    """A question's verdict, as its templates show it."""

    answer: Answer
    # Links to the facts that could settle or sharpen the answer.
    needs: list[FactLink]
    # The paths of those facts, and of all that the question's other findings need.
    needed_paths: list[str]
    nearest_change: WhatIf | None
    # If the answer hangs on one yes/no fact: the answer for yes, and then for no.
    yes_no_answers: list[WhatIf]
    # The findings that the answer's sentence reports.
    headline_findings: list[PresentedFinding]
    lane: DrawnLane | None
    steps: list[PresentedStep]
    odds: list[PresentedFinding]
    charts: list[DrawnChart]
    assumptions: list[FactLink]
    # The badges of all the rulings behind the verdict.
    rulings: list[Markup]
    scope: str
    table_offer: TableOffer | None
    measurements: Measurements
    # The badges of cited rulings that have changed since the rulebook was published.
    outdated: list[Markup]

    @cached_property
    def unconfirmed(self) -> list[Markup]:
        """The badges of the unconfirmed rulings under the headline."""
        badges = []
        for finding in self.headline_findings:
            badges += finding.unconfirmed
        return list(dict.fromkeys(badges))

    @property
    def has_decided_odds(self) -> bool:
        return any(finding.conclusion.status is Status.DECIDED for finding in self.odds)


def present_verdict(
    verdict: Verdict,
    question: Question,
    state: WidgetState,
    url: str,
    linker: FactLinker,
    citer: Citer,
) -> PresentedVerdict:
    """Words, cites and draws a question's verdict. `url` is the question's own page."""
    headline = answer_question(verdict, question)
    findings = {}
    for name in (*question.findings, *question.odds):
        findings[name] = present_finding(verdict, name, state, linker, citer)
    lane = _draw_lane(verdict, question)
    rulings = _cite_all_rulings(findings.values(), citer)

    return PresentedVerdict(
        answer=headline,
        needs=[linker.link(path) for path in headline.needs],
        needed_paths=_needed_paths(verdict, question, headline),
        charts=_draw_charts(verdict, question),
        nearest_change=_nearest_change(verdict, question, linker),
        yes_no_answers=_yes_no_answers(verdict, question, headline, state, linker),
        headline_findings=[findings[name] for name in findings if name in headline.findings],
        lane=lane,
        steps=_group_by_step(verdict.rulebook, [findings[name] for name in question.findings]),
        odds=[findings[name] for name in question.odds if findings[name].arises],
        assumptions=_list_assumptions(verdict, list(findings), linker),
        rulings=rulings,
        scope=verdict.scope,
        table_offer=offer_table(verdict, url, state) if lane else None,
        measurements=list_measurements(verdict, question, url, state),
        outdated=citer.outdated_badges(),
    )


def _draw_lane(verdict: Verdict, question: Question) -> DrawnLane | None:
    # A table has its own picture.
    if question.lane is None or verdict.has_table:
        return None
    lane = measure_lane(question.lane, verdict.evaluation)
    if lane is None:
        return None
    return draw_lane(lane)


def _draw_charts(verdict: Verdict, question: Question) -> list[DrawnChart]:
    charts = []
    for chart in question.charts:
        if plotted := plot(chart, verdict.evaluation):
            charts.append(draw_chart(plotted))
    return charts


def _cite_all_rulings(findings: Iterable[PresentedFinding], citer: Citer) -> list[Markup]:
    rulings_by_id = {}
    for finding in findings:
        for ruling in finding.conclusion.rulings:
            rulings_by_id[ruling.id] = ruling
    return citer.badges(rulings_by_id.values())


def _needed_paths(verdict: Verdict, question: Question, headline: Answer) -> list[str]:
    paths = set(headline.needs)
    for name in question.findings:
        paths.update(verdict[name].needs)
    return sorted(paths)


def _nearest_change(verdict: Verdict, question: Question, linker: FactLinker) -> WhatIf | None:
    """The smallest change to a typed fact that gives another answer. A table has none."""
    if verdict.has_table:
        return None
    flip = find_nearest_change(verdict, question)
    if flip is None:
        return None
    button = linker.setter(flip.path, flip.value, capfirst(flip.change))
    return WhatIf(button, flip.answer)


def _yes_no_answers(
    verdict: Verdict, question: Question, headline: Answer, state: WidgetState, linker: FactLinker
) -> list[WhatIf]:
    path = find_deciding_yes_no(verdict, headline.needs, state)
    if path is None:
        return []
    if_yes, if_no = both_sides(verdict, path)
    return [
        WhatIf(linker.setter(path, True), answer_question(if_yes, question)),
        WhatIf(linker.setter(path, False), answer_question(if_no, question)),
    ]


def _group_by_step(rulebook: Rulebook, findings: list[PresentedFinding]) -> list[PresentedStep]:
    """The steps from the question's first to its last, so that the order of play has no holes."""
    findings_by_step: dict[str, list[PresentedFinding]] = {}
    for finding in findings:
        findings_by_step.setdefault(finding.conclusion.finding.step, []).append(finding)

    steps = list(rulebook.steps.values()) or [_UNNAMED_STEP]
    used_indexes = [index for index, step in enumerate(steps) if step.id in findings_by_step]
    if not used_indexes:
        return []

    presented = []
    for step in steps[used_indexes[0] : used_indexes[-1] + 1]:
        arising = [finding for finding in findings_by_step.get(step.id, []) if finding.arises]
        presented.append(PresentedStep(step, arising))
    return presented


def _list_assumptions(verdict: Verdict, names: list[str], linker: FactLinker) -> list[FactLink]:
    """A link for each assumption that the findings leaned on, showing the assumed value."""
    links = []
    for path, value in verdict.assumed(names).items():
        if path.partition(".")[0] == verdict.rulebook.table:
            continue  # The table's picture shows those.
        fact = fact_at(verdict.rulebook.facts, path)
        if fact.type is FactType.YES_NO:
            # There is only one other value, so a tap sets it.
            link = linker.setter(path, not value)
            words = value_text(value, fact.value_type)
        else:
            link = linker.link(path)
            words = fact.assume_label or value_text(value, fact.value_type)
        links.append(link._replace(value=words))
    return links
