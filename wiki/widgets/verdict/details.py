"""The parts of a verdict that are worked out only when they are asked for.

Most are folded away. The nearest change is always open, but takes longer to find than the verdict
does, so the page's script asks for it once the verdict has come.
"""

from collections.abc import Iterable, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

from markupsafe import Markup

from resolver.expressions.wording import value_text
from resolver.figures.chart import plot
from resolver.rulebook import Question, Rulebook, Step
from resolver.situations.facts import FactType, fact_at
from resolver.values import Status, Undecided
from resolver.verdicts.nearest_change import find_nearest_change
from resolver.verdicts.verdict import Verdict
from wiki.templating.jinja import capfirst
from wiki.widgets.context import WidgetContext
from wiki.widgets.form.links import FactLink, FactLinker
from wiki.widgets.input import Input
from wiki.widgets.table.switching import Measurements, list_measurements
from wiki.widgets.verdict.charts import DrawnChart, draw_chart
from wiki.widgets.verdict.citations import Citer
from wiki.widgets.verdict.editions import Comparison, compare_editions
from wiki.widgets.verdict.findings import PresentedFinding, present_finding
from wiki.widgets.verdict.present import WhatIf

# The folds that a question's own page comes with. "editions" is not among them, because it would
# have a worker compile games that nobody has asked about.
OWN_PAGE_FOLDS = frozenset({"nearest", "steps", "odds", "assumptions", "measured", "snippet"})

# Stands in where a rulebook has no order of play.
_UNNAMED_STEP = Step("", "")


class PresentedStep(NamedTuple):
    """A step in the order of play, with those of its findings that arise."""

    step: Step
    findings: list[PresentedFinding]


@dataclass(frozen=True)
class Details:
    """The contents of the `folds` that were asked for. The rest are empty."""

    folds: Set[str] = frozenset()
    nearest_change: WhatIf | None = None
    steps: tuple[PresentedStep, ...] = ()
    # The badges of all the rulings behind the steps.
    rulings: tuple[Markup, ...] = ()
    odds: tuple[PresentedFinding, ...] = ()
    charts: tuple[DrawnChart, ...] = ()
    assumptions: tuple[FactLink, ...] = ()
    measurements: Measurements | None = None
    comparison: Comparison | None = None
    lacks_other_editions: bool = False


def present_details(
    context: WidgetContext,
    verdict: Verdict,
    typed: Input,
    linker: FactLinker,
    citer: Citer,
    folds: Set[str],
) -> Details:
    question = typed.question
    state = typed.state
    details = Details(folds)

    def present(names: Iterable[str]) -> list[PresentedFinding]:
        return [present_finding(verdict, name, state, linker, citer) for name in names]

    if "nearest" in folds:
        details = replace(details, nearest_change=_nearest_change(verdict, typed, linker))
    if "steps" in folds:
        findings = present(_findings_in_steps(verdict, question))
        steps = _group_by_step(verdict.rulebook, findings)
        details = replace(details, steps=tuple(steps), rulings=_cite_all(findings, citer))
    if "odds" in folds:
        odds = tuple(finding for finding in present(question.odds) if finding.arises)
        details = replace(details, odds=odds, charts=tuple(_draw_charts(verdict, question)))
    if "assumptions" in folds:
        names = [*_findings_in_steps(verdict, question), *question.odds]
        details = replace(details, assumptions=tuple(_list_assumptions(verdict, names, linker)))
    if "measured" in folds and verdict.has_table:
        url = context.addresses.question(question.id)
        details = replace(details, measurements=list_measurements(verdict, question, url, state))
    if "editions" in folds:
        budget = verdict.evaluation.budget
        comparison = compare_editions(context, typed.dated, question, state, budget)
        are_lacking = context.rulebooks.editions is None
        details = replace(details, comparison=comparison, lacks_other_editions=are_lacking)
    return details


def _findings_in_steps(verdict: Verdict, question: Question) -> list[str]:
    """The question's findings and those of its consequences, in the order of play."""
    names = set(question.findings)
    for consequence in question.consequences:
        holds, _ = verdict.evaluation.trace(consequence.when)
        # One that does not hold still shows, as what the answer took for granted.
        if not isinstance(holds, Undecided) or holds.status is not Status.NEEDS_FACTS:
            names.add(consequence.finding)
    return [name for name in verdict.rulebook.public_findings if name in names]


def _cite_all(findings: list[PresentedFinding], citer: Citer) -> tuple[Markup, ...]:
    rulings_by_id = {}
    for finding in findings:
        for ruling in finding.conclusion.rulings:
            rulings_by_id[ruling.id] = ruling
    return tuple(citer.badges(rulings_by_id.values()))


def _draw_charts(verdict: Verdict, question: Question) -> list[DrawnChart]:
    charts = []
    for chart in question.charts:
        if plotted := plot(chart, verdict.evaluation):
            charts.append(draw_chart(plotted))
    return charts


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


def _nearest_change(verdict: Verdict, typed: Input, linker: FactLinker) -> WhatIf | None:
    """The smallest change to a typed fact that gives another answer. A table has none."""
    question = typed.question
    # A condition that makes no difference here may make one nearby.
    if verdict.has_table or verdict.passed_over:
        return None
    # Pressing it would also drop an example's circumstances, and so might give a third answer.
    own_facts = {*question.facts, *question.premise, *typed.chosen.filled_facts}
    own_facts.update(fact.name for fact in verdict.rulebook.ability_facts.values())
    if typed.state.example and not own_facts.issuperset(verdict.evaluation.situation):
        return None
    flip = find_nearest_change(verdict, question)
    if flip is None:
        return None
    button = linker.setter(flip.path, flip.value, capfirst(flip.change))
    return WhatIf(button, flip.answer)
