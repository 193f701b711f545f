"""Turns a verdict into what the widget's templates show."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

from django.utils.safestring import SafeString
from django.utils.text import capfirst

from resolver.expressions.wording import value_text
from resolver.figures.chart import plot
from resolver.figures.lane import measure
from resolver.rulebook import Authority, Question, Ruling, Step
from resolver.situations.facts import FactType, fact_at, label_at
from resolver.situations.url import encode
from resolver.values import Status, Value
from resolver.verdicts.answer import Answer, answer
from resolver.verdicts.nearest_change import both_sides, nearest_flip
from resolver.verdicts.verdict import Conclusion, Reason, Verdict
from wiki.articles.markup.badges import badge
from wiki.articles.models import Game
from wiki.templating.urls import url_of
from wiki.widgets.form.controls import control_id
from wiki.widgets.form.state import State
from wiki.widgets.table.switching import Tabled, tabled
from wiki.widgets.verdict import charts as chart_pictures
from wiki.widgets.verdict import lane as lane_pictures

_STATUS_WORDS = {
    Status.NEEDS_FACTS: "Not known yet",
    Status.NOT_APPLICABLE: "Does not arise",
    Status.NOT_COVERED: "Not covered",
    Status.DISPUTED: "Disputed",
}


class FactLink(NamedTuple):
    """Leads to a fact's control. With `sets`, the pairs of a query, it changes the fact instead."""

    label: str
    path: str
    href: str
    value: str = ""
    sets: str = ""


class Cited(NamedTuple):
    text: str
    badges: list[SafeString]
    value: str = ""
    rule_url: str = ""


class Line(NamedTuple):
    """One finding. `sides` are its values if the one yes/no fact that it needs is yes, and no."""

    conclusion: Conclusion
    value: str
    reasons: list[Cited]
    unconfirmed: list[SafeString]
    needs: list[FactLink]
    sides: list[str]
    workings: list[Cited]
    beaten: list[Cited]


@dataclass(frozen=True)
class Outcome:
    """The answer if one fact were different."""

    link: FactLink
    answer: Answer


@dataclass(frozen=True)
class Shown:
    answer: Answer
    needs: list[FactLink]
    needed: set[str]
    flip: Outcome | None
    sides: list[Outcome]
    why: list[Line]
    lane: lane_pictures.Picture | None
    steps: list[tuple[Step, list[Line]]]
    odds: list[Line]
    charts: list[chart_pictures.DrawnChart]
    assumptions: list[FactLink]
    rulings: list[SafeString]
    scope: str
    tabled: Tabled

    @property
    def doubts(self) -> list[SafeString]:
        """The unconfirmed rulings under the headline."""
        return list(dict.fromkeys(each for line in self.why for each in line.unconfirmed))

    @property
    def has_odds(self) -> bool:
        return any(line.conclusion.status is Status.DECIDED for line in self.odds)


def outcome_text(conclusion: Conclusion) -> str:
    if conclusion.status is not Status.DECIDED:
        return _STATUS_WORDS[conclusion.status]
    return _value_text(conclusion.value, conclusion)


def _value_text(value: Value, conclusion: Conclusion) -> str:
    text = value_text(value, conclusion.finding.type)
    return (
        text if conclusion.finding.type_name in ("names", "text") and value else str(capfirst(text))
    )


class Presenter:
    def __init__(
        self,
        game: Game,
        superseded: frozenset[str],
        widget_id: str,
        url: str,
        state: State,
        verdict: Verdict,
    ) -> None:
        self.game = game
        self.superseded = superseded
        self.widget_id = widget_id
        self.url = url
        self.state = state
        self.verdict = verdict
        self.facts = verdict.rulebook.facts
        self.rules_url, self.rules_query, self.links_rules = (
            url_of("rules", game.slug),
            "",
            True,
        )
        self.badges: dict[str, SafeString] = {}

    def show(self, question: Question) -> Shown:
        verdict, evaluation = self.verdict, self.verdict.evaluation
        said = answer(verdict, question)
        lines = {name: self.line(name) for name in (*question.findings, *question.odds)}
        typed = question.lane if not verdict.has_table else None
        lane = measure(typed, evaluation) if typed else None
        plotted = [plot(chart, evaluation) for chart in question.charts]
        rulings = {each.id: each for name in lines for each in verdict[name].rulings}
        return Shown(
            said,
            needs=[self.link(path) for path in said.needs],
            needed={*said.needs, *(p for name in question.findings for p in verdict[name].needs)},
            flip=None if verdict.has_table else self.flip(question),
            sides=self.sides(question, said),
            why=[line for name, line in lines.items() if name in said.findings],
            lane=lane_pictures.draw(lane) if lane else None,
            steps=self.steps([lines[name] for name in question.findings]),
            odds=[lines[name] for name in question.odds if _arises(lines[name])],
            charts=[chart_pictures.draw(each) for each in plotted if each],
            assumptions=[
                self.assumption(path, value)
                for path, value in verdict.assumed(lines).items()
                if path.partition(".")[0] != verdict.rulebook.table  # The picture shows those.
            ],
            rulings=[self.badge(each) for each in rulings.values()],
            scope=verdict.scope,
            tabled=tabled(verdict, question, self.url, self.state, has_lane=lane is not None),
        )

    def steps(self, lines: list[Line]) -> list[tuple[Step, list[Line]]]:
        """From the question's first step to its last, so that the order of play has no holes."""
        steps = list(self.verdict.rulebook.steps.values()) or [Step("", "")]
        grouped = [[each for each in lines if each.conclusion.finding.step == s.id] for s in steps]
        used = [index for index, group in enumerate(grouped) if group]
        return [
            (step, list(filter(_arises, group)))
            for index, (step, group) in enumerate(zip(steps, grouped, strict=True))
            if used and used[0] <= index <= used[-1]
        ]

    def line(self, name: str) -> Line:
        conclusion = self.verdict[name]
        reasons = self.reasons(conclusion.reasons) + [
            self.cited(each.because, each.rulings[:1], _value_text(each.value, conclusion))
            for each in conclusion.candidates
        ]
        if conclusion.status is not Status.NEEDS_FACTS and not conclusion.reasons:
            reasons.insert(0, self.cited(conclusion.because, conclusion.rulings[:1]))
        switch = self.only_switch(conclusion.needs)
        doubtful = [each for each in conclusion.rulings if each.authority is Authority.UNCONFIRMED]
        decided = conclusion.status is Status.DECIDED
        return Line(
            conclusion,
            outcome_text(conclusion),
            reasons,
            unconfirmed=[self.badge(each) for each in doubtful if decided],
            needs=[self.link(path) for path in conclusion.needs],
            sides=[outcome_text(v[name]) for v in both_sides(self.verdict, switch)]
            if switch
            else [],
            workings=self.reasons(self.verdict.workings(name)) if decided else [],
            beaten=self.reasons(self.verdict.beaten(name)),
        )

    def only_switch(self, needs: tuple[str, ...]) -> str | None:
        """The one yes/no fact among `needs`, or the one that was marked unknown."""
        switches = [path for path in needs if fact_at(self.facts, path).type is FactType.YES_NO]
        if len(needs) > 1:
            switches = [path for path in switches if (path, "?") in self.state.facts]
        return switches[0] if len(switches) == 1 else None

    def sides(self, question: Question, said: Answer) -> list[Outcome]:
        path = self.only_switch(said.needs)
        if path is None:
            return []
        return [
            Outcome(self.setter(path, value), answer(verdict, question))
            for value, verdict in zip((True, False), both_sides(self.verdict, path), strict=True)
        ]

    def flip(self, question: Question) -> Outcome | None:
        flip = nearest_flip(self.verdict, question)
        if flip is None:
            return None
        return Outcome(self.setter(flip.path, flip.value, str(capfirst(flip.change))), flip.answer)

    def assumption(self, path: str, value: Value) -> FactLink:
        fact = fact_at(self.facts, path)
        link = self.setter(path, not value) if fact.type is FactType.YES_NO else self.link(path)
        named = fact.assume_label if fact.type is not FactType.YES_NO else ""
        shown = named or value_text(value, fact.value_type)
        return FactLink(link.label, path, link.href, shown, link.sets)

    def link(self, path: str) -> FactLink:
        return FactLink(label_at(self.facts, path), path, f"#{control_id(self.widget_id, path)}")

    def setter(self, path: str, value: Value, label: str = "") -> FactLink:
        pairs = encode({path: value})
        shown = value_text(value, fact_at(self.facts, path).value_type)
        return FactLink(label or label_at(self.facts, path), path, "", shown, urlencode(pairs))

    def reasons(self, reasons: Iterable[Reason]) -> list[Cited]:
        return [
            Cited(each.because, list(map(self.badge, each.cites)), "", self.rule_url(each.rule.id))
            for each in reasons
        ]

    def rule_url(self, id: str) -> str:
        return f"{self.rules_url}/{id}{self.rules_query}" if self.links_rules else ""

    def cited(self, text: str, rulings: Iterable[Ruling], value: str = "") -> Cited:
        return Cited(text, [self.badge(ruling) for ruling in rulings], value)

    def badge(self, ruling: Ruling) -> SafeString:
        if ruling.id not in self.badges:
            superseded = ruling.id in self.superseded
            self.badges[ruling.id] = badge(
                self.game, ruling.id, ruling.title, ruling.authority, superseded=superseded
            )
        return self.badges[ruling.id]


def _arises(line: Line) -> bool:
    return line.conclusion.status is not Status.NOT_APPLICABLE
