"""Builds widgets: from what was typed, to a form and a verdict."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from django.conf import settings

from resolver.errors import Problem, SituationError, no_such
from resolver.evaluation.engine import Evaluation
from resolver.figures.table import draw_fan, overlays
from resolver.limits import Budget, OutOfStepsError
from resolver.rulebook import DatedRulebook, Question, Rulebook
from resolver.situations.url import Pairs, decode, encode
from resolver.verdicts.verdict import Verdict
from wiki.articles.models import Game
from wiki.rulebooks.compiled import pin_rulebook
from wiki.rulebooks.current import CurrentRulebook
from wiki.templating.urls import url_of
from wiki.widgets.form.controls import Controls
from wiki.widgets.form.entries import Entries, add_row, as_pairs, remove_row, sort_entries
from wiki.widgets.form.state import EmbedError, State
from wiki.widgets.permalinks import timing
from wiki.widgets.table.board import Board
from wiki.widgets.table.pieces import Layout
from wiki.widgets.table.tools import ToolError, use_tools
from wiki.widgets.verdict.editions import compare
from wiki.widgets.verdict.present import Presenter
from wiki.widgets.widget import Widget


class Widgets:
    """The widgets of one request. They share its budget of steps, and its queries."""

    def __init__(self, game: Game, held: CurrentRulebook | None = None) -> None:
        self.game = game
        self.budget = Budget(settings.RESOLVER_LIMITS.steps)
        self.draft_url = ""
        self._held = held or CurrentRulebook(game)
        self._uses: Counter[str] = Counter()

    @property
    def newest(self) -> DatedRulebook | None:
        return self._held.newest

    @property
    def _in_use(self) -> Rulebook | None:
        return self.newest.rulebook if self.newest else None

    def try_out(self, dated: DatedRulebook, draft_url: str) -> None:
        """From now on the widgets are a draft's."""
        self._held = CurrentRulebook(self.game)
        self._held.newest, self._held.editions, self.draft_url = dated, [], draft_url

    def question(self, name: str, state: State) -> Question:
        """One that has since been removed is still asked of a rulebook that had it."""
        if self.newest is None:
            raise EmbedError(f"{self.game.name} has no published rulebook yet.")
        question = self.newest.rulebook.question(name)
        if question is None and state.rulebook:
            with suppress(SituationError):
                pinned = pin_rulebook(self.game, self.newest, "", state.rulebook)
                question = pinned.rulebook.question(name)
        if question is None:
            raise EmbedError(no_such("question", name, self.newest.rulebook.questions))
        return question

    def next_id(self, question: Question) -> str:
        """Named for its question, so that a link still finds it after others are added."""
        self._uses[question.id] += 1
        return question.id + (f"_{self._uses[question.id]}" if self._uses[question.id] > 1 else "")

    def build(self, widget_id: str, question: Question, state: State) -> Widget:
        dated, problems = self._clocks(question, state)
        question = dated.rulebook.question(question.id, *question.aliases) or question
        entries, strays = sort_entries(state.facts, dated.rulebook.facts)
        board = _edit(widget_id, entries, dated.rulebook, state)
        url = url_of("resolver", self.game.slug, question.id)
        url = f"{self.draft_url}/try/{question.id}" if self.draft_url else url
        retired = [key for key, _ in strays if dated.rulebook.is_retired(key)]
        # A clock that was refused has no control to mend it in, so it is reported and dropped.
        kept = State([]) if problems else State([], state.as_of, state.rulebook)
        widget = Widget(
            widget_id, url, question, dated, replace(kept, facts=as_pairs(entries)), entries
        )
        widget.board, widget.retired = board, list(dict.fromkeys(retired))
        widget.game, widget.draft_url = self.game, self.draft_url
        widget.other_errors += [problem.message for problem in problems]
        try:
            self._answer(widget, [pair for pair in strays if pair[0] not in retired], state)
        except SituationError as error:
            widget.refuse(error.problems)
        except OutOfStepsError as error:
            widget.other_errors.append(str(error))
        if board:
            board.controls = Controls(widget_id, entries, widget.errors, widget.needed, True)
        return widget

    def _clocks(
        self, question: Question, state: State
    ) -> tuple[DatedRulebook, tuple[Problem, ...]]:
        assert self.newest is not None
        try:
            dated = pin_rulebook(self.game, self.newest, state.as_of, state.rulebook)
        except SituationError as error:
            if self.newest.rulebook.question(question.id) is None:
                return pin_rulebook(self.game, self.newest, "", state.rulebook), error.problems
            return self.newest, error.problems
        if dated.rulebook.question(question.id, *question.aliases) is None:
            return self.newest, (Problem((), f"Rulebook {dated.number} lacks this question."),)
        return dated, ()

    def _answer(self, widget: Widget, strays: Pairs, asked: State) -> None:
        rulebook, as_of, facts = widget.dated.rulebook, widget.dated.as_of, widget.state.facts
        situation = decode(facts + strays, rulebook.facts, rulebook.limits)
        if widget.other_errors:
            return
        verdict = Verdict(Evaluation(rulebook, situation, as_of, self.budget))
        presenter = Presenter(
            self.game, self._held.superseded, widget.id, widget.url, widget.state, verdict
        )
        presenter.rules_query = (
            f"?rulebook={widget.dated.number}" if widget.dated.rulebook is not self._in_use else ""
        )
        presenter.links_rules = not self.draft_url
        widget.shown = presenter.show(widget.question)
        if self.newest and not self.draft_url:
            digest = asked.tool("digest")
            widget.timing = timing(
                verdict, widget.question, widget.dated, self.newest, widget.state, digest
            )
        if widget.dated.rulebook is self._in_use:
            widget.outdated = [
                each for key, each in presenter.badges.items() if key in self._held.unpublished
            ]
        if widget.board and verdict.has_table and (drawing := rulebook.drawing):
            widget.board.layout.read = situation[rulebook.table]
            widget.board.overlays = list(overlays(drawing, verdict.evaluation))
            widget.board.fan = draw_fan(drawing.fan, verdict.evaluation) if drawing.fan else None
            if drawing.fan and widget.board.fan and widget.board.fan.better:
                heading, shade = widget.board.fan.better
                link = presenter.setter(drawing.fan.sets, heading, shade.label)
                cleared = "".join(f"&{name}=" for name in rulebook.fans[drawing.fan.fan].ignoring)
                widget.better_lane = link._replace(sets=link.sets + cleared)
        editions = [(g, widget.dated if g == self.game else c) for g, c in self._held.editions]
        widget.comparison = compare(editions, widget.question, facts, as_of, self.budget)


def _edit(widget_id: str, entries: Entries, rulebook: Rulebook, state: State) -> Board | None:
    """Applies the button that was pressed, if any."""
    table = entries.get(rulebook.table)
    for name, change in (("add", add_row), ("remove", remove_row)):
        if state.tool(name) and state.tool(name).partition(".")[0] != rulebook.table:
            change(entries, state.tool(name))
    if table is None or all(entry.is_blank for entry in table.fields.values()):
        return None
    try:
        chosen, error = use_tools(entries, rulebook.table, state, rulebook.limits), ""
    except ToolError as refusal:
        chosen, error = state.tool("selected"), str(refusal)
    controls = Controls(widget_id, entries, {}, (), True)
    return Board(Layout(table, rulebook.limits), state, controls, chosen, error)


def opening(question: Question, state: State) -> State:
    """A widget that is given no facts opens with its question's worked example."""
    return state if state.facts else replace(state, facts=encode(question.opens_with))
