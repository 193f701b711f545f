"""One widget, as its templates show it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from django.utils.safestring import SafeString

from resolver.errors import Problem
from resolver.rulebook import DatedRulebook, Question, Rulebook, reachable
from resolver.situations.facts import fact_at, label_at
from resolver.situations.url import Pairs
from wiki.articles.models import Game
from wiki.widgets.form.controls import Control, Controls, control_id
from wiki.widgets.form.entries import Entries, walk
from wiki.widgets.form.state import State, write_embed
from wiki.widgets.permalinks import Timing
from wiki.widgets.table.board import Board
from wiki.widgets.verdict.editions import Comparison
from wiki.widgets.verdict.present import FactLink, Shown


@dataclass
class Widget:
    """`shown` is None while anything typed is refused: no verdict is better than a guessed one."""

    id: str
    url: str
    question: Question
    dated: DatedRulebook
    state: State
    entries: Entries
    shown: Shown | None = None
    board: Board | None = None
    game: Game | None = None
    draft_url: str = ""
    timing: Timing | None = None
    retired: list[str] = field(default_factory=list)
    outdated: list[SafeString] = field(default_factory=list)
    better_lane: FactLink | None = None
    comparison: Comparison | None = None
    errors: dict[str, str] = field(default_factory=dict)
    other_errors: list[str] = field(default_factory=list)
    carried: Pairs = field(default_factory=list)
    from_url: bool = False

    @property
    def anchor(self) -> str:
        return control_id(self.id, "")

    @property
    def error_links(self) -> list[FactLink]:
        facts = self.dated.rulebook.facts
        return [
            FactLink(label_at(facts, path), path, f"#{control_id(self.id, path)}", message)
            for path, message in self.errors.items()
            if not self.is_on_table(path)
        ]

    @property
    def summary(self) -> str:
        """The headline, with the warnings that must not be parted from it."""
        if self.shown is None:
            return ""
        today = self.timing and self.timing.today
        notes = [
            today and f"Today’s answer differs: {today}",
            self.outdated and "A ruling behind this has changed, so it may be out of date.",
            self.shown.doubts and "This rests on an unconfirmed ruling.",
        ]
        return " ".join([self.shown.answer.text, *(str(note) for note in notes if note)])

    @property
    def snippet(self) -> str:
        return write_embed(self.question.id, self.state)

    def is_on_table(self, path: str) -> bool:
        return path.partition(".")[0] == self.dated.rulebook.table

    def _is_typed_here(self, name: str) -> bool:
        """The table has its own tools, and what it measures is not asked for."""
        measure = self.entries[name].fact.measure
        measured = self.board and measure and not (measure.may_overrule or measure.only_if)
        return not self.is_on_table(name) and not (measured and self.entries[name].is_blank)

    @cached_property
    def needed(self) -> list[str]:
        return sorted(self.shown.needed) if self.shown else []

    @cached_property
    def in_view(self) -> list[str]:
        """The facts that matter now: the question's own, the typed ones and the missing ones."""
        pressing = {path.split(".")[0] for path in [*self.needed, *self.errors]}
        matter = [n for n, entry in self.entries.items() if n in pressing or not entry.is_blank]
        return list(filter(self._is_typed_here, dict.fromkeys([*self.question.facts, *matter])))

    @property
    def sync(self) -> str:
        """What the page's script needs to bring the form into line with a new verdict."""
        form = {"inView": self.in_view, "needed": self.needed, "errors": self.errors}
        return json.dumps({"query": self.state.query, **form})

    @cached_property
    def controls(self) -> list[Control]:
        return self._controls(self.in_view)

    @cached_property
    def more(self) -> list[tuple[str, list[Control]]]:
        relevant = _facts_behind(self.dated.rulebook, self.question) - set(self.in_view)
        controls = self._controls(
            n for n in self.entries if n in relevant and self._is_typed_here(n)
        )
        return [(group, list(c)) for group, c in groupby(controls, lambda c: c.fact.group)]

    def _controls(self, names: Iterable[str]) -> list[Control]:
        controls = Controls(self.id, self.entries, self.errors, self.needed, bool(self.board))
        return [controls.of(self.entries[name], name) for name in names]

    def refuse(self, problems: Iterable[Problem]) -> None:
        paths = {path for path, _ in walk(self.entries)}
        for problem in problems:
            if problem.field in paths:
                earlier = self.errors.get(problem.field, "")
                self.errors[problem.field] = f"{earlier} {problem.message}".strip()
            if self.board and self.is_on_table(problem.field):
                self._refuse_piece(self.board, problem, has_control=problem.field in paths)
            elif problem.field not in paths:
                self.other_errors.append(problem.message)

    def _refuse_piece(self, board: Board, problem: Problem, *, has_control: bool) -> None:
        """Its control may be out of sight, so the message goes with the answer as well."""
        paths = (".".join(map(str, problem.path[:length])) for length in (3, 2))
        piece = next(filter(None, map(board.layout.pieces.get, paths)), None)
        message = problem.message
        if piece:
            board.flawed.add(piece.path)
            if has_control and piece.name.casefold() not in message.casefold():
                label = fact_at(self.dated.rulebook.facts, problem.field).label
                message = f"{piece.name}, {label}: {message}"
        self.other_errors.append(message)


def _facts_behind(rulebook: Rulebook, question: Question) -> frozenset[str]:
    names = reachable([*question.findings, *question.odds], rulebook.reads)
    return names & rulebook.facts.keys()
