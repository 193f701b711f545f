"""A widget's form: which facts are in view, and which are folded away under "More"."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from resolver.rulebook import Question, Rulebook, reachable
from wiki.widgets.form.controls import Control, ControlBuilder


class Group(NamedTuple):
    """Controls that stand together under a heading, which may be blank."""

    heading: str
    controls: list[Control]


@dataclass(frozen=True)
class Form:
    """The controls for all of a question's facts but the table.

    They are built when they are first asked for, because most htmx replies show none.
    """

    rulebook: Rulebook
    question: Question
    builder: ControlBuilder
    # Whether a row was added or removed. Only then does an htmx reply replace the controls.
    rows_changed: bool

    @property
    def needed(self) -> list[str]:
        """The paths of the facts that the verdict is waiting for."""
        return list(self.builder.needed)

    @cached_property
    def in_view(self) -> list[str]:
        """The facts that matter now: the question's own, and the typed, needed or refused ones."""
        pressing_paths = [*self.builder.needed, *self.builder.errors]
        pressing_names = {path.partition(".")[0] for path in pressing_paths}
        names = list(self.question.facts)
        for name, entry in self.builder.entries.items():
            if name in pressing_names or not entry.is_blank:
                names.append(name)
        return [name for name in dict.fromkeys(names) if self._has_control(name)]

    @cached_property
    def controls(self) -> list[Control]:
        """The controls that are in view."""
        return [self._build_control(name) for name in self.in_view]

    @cached_property
    def folded_groups(self) -> list[Group]:
        """The controls for the other facts that the question's findings depend on."""
        findings = [*self.question.findings, *self.question.odds]
        folded_names = reachable(findings, self.rulebook.reads) - set(self.in_view)
        controls = []
        for name in self.builder.entries:
            if name in folded_names and self._has_control(name):
                controls.append(self._build_control(name))

        groups = groupby(controls, key=lambda control: control.fact.group)
        return [Group(heading, list(members)) for heading, members in groups]

    def _build_control(self, name: str) -> Control:
        return self.builder.build(self.builder.entries[name], name)

    def _has_control(self, name: str) -> bool:
        """The table has its own editor, and what is measured on it is not asked for."""
        if name == self.rulebook.table:
            return False
        entry = self.builder.entries[name]
        measure = entry.fact.measure
        if not self.builder.has_table or measure is None:
            return True
        if measure.may_overrule or measure.only_if:
            return True
        return not entry.is_blank
