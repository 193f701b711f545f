"""A widget's form: the question's own facts, the circumstances added, and those on offer."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from resolver.rulebook import Question, Rulebook
from resolver.situations.circumstances import Circumstance
from resolver.situations.url import QueryPairs, encode
from wiki.widgets.form.controls import Control, ControlBuilder
from wiki.widgets.form.entries import as_pairs
from wiki.widgets.form.presses import Undo

# How many circumstances are offered before "More", where the question features none.
_OFFERED_FIRST = 2


class Block(NamedTuple):
    """A circumstance that is in the form, with the controls of those of its facts that matter."""

    circumstance: Circumstance
    controls: list[Control]


class Offers(NamedTuple):
    """The circumstances that can be added. The featured ones stay put whatever the verdict."""

    featured: list[Circumstance]
    others: list[Circumstance]


@dataclass(frozen=True)
class Form:
    """The controls for all of a question's facts but the table."""

    rulebook: Rulebook
    question: Question
    builder: ControlBuilder
    # The facts that the player has asked to see, whether or not they matter.
    shown: Set[str]
    # The facts that the verdict read. While there is no verdict, those that were last on show.
    relevant: Set[str]
    undo: Undo | None
    # The facts that a picked model gave. They alone do not put a circumstance into the form.
    filled: Set[str]

    @cached_property
    def controls(self) -> list[Control]:
        """The controls for the question's own facts, and for those that go with them."""
        names = list(self.question.facts)
        for circumstance in self._own_circumstances:
            names += self._facts_that_matter(circumstance)
        return [self._build_control(name) for name in names if self._has_control(name)]

    @property
    def short_controls(self) -> list[Control]:
        return [control for control in self.controls if control.kind != "list"]

    @property
    def list_controls(self) -> list[Control]:
        """Lists are long, so they stand below the answer."""
        return [control for control in self.controls if control.kind == "list"]

    @cached_property
    def blocks(self) -> list[Block]:
        """The circumstances of the facts that are given, needed, refused or asked for."""
        blocks = []
        for circumstance in self.rulebook.circumstances.values():
            is_added = not self._wanted_facts.isdisjoint(circumstance.facts)
            if is_added and circumstance not in self._own_circumstances:
                names = filter(self._has_control, self._facts_that_matter(circumstance))
                if controls := [self._build_control(name, circumstance) for name in names]:
                    blocks.append(Block(circumstance, controls))
        return blocks

    @cached_property
    def offers(self) -> Offers:
        added = {block.circumstance for block in self.blocks}
        possible = {}
        for circumstance in self.question.circumstances:
            is_own = circumstance in self._own_circumstances
            lead = self.rulebook.facts[circumstance.facts[0]]
            if not is_own and not lead.is_sparse and self._has_control(lead.name):
                possible[circumstance.id] = circumstance
        featured_ids = self.question.featured or list(possible)[:_OFFERED_FIRST]

        featured = [possible.pop(id) for id in featured_ids if id in possible]
        others = [each for each in possible.values() if self._could_matter(each)]
        return Offers(
            featured=[circumstance for circumstance in featured if circumstance not in added],
            others=[circumstance for circumstance in others if circumstance not in added],
        )

    def _could_matter(self, circumstance: Circumstance) -> bool:
        read = self.builder.read
        return read is None or not read.isdisjoint(circumstance.facts)

    @property
    def hidden_fields(self) -> QueryPairs:
        """The premise, what models gave, and what keeps the circumstances as they are."""
        on_show = []
        pairs = []
        for name in sorted(self._fixed_facts.difference(self.question.facts)):
            pairs += as_pairs({name: self.builder.entries[name]})
        for block in self.blocks:
            for control in block.controls:
                on_show.append(control.path)
                # The first keeps a circumstance in the form while all its controls are blank.
                if control.path in self.shown or control is block.controls[0]:
                    pairs.append(("_show", control.path))
                if control.is_asked:
                    pairs.append(("_ask", control.path))
        on_show += [each.path for each in self.controls if each.path not in self.question.facts]
        for name in sorted(self.filled - {*on_show, *self.question.facts}):
            if name in self.builder.entries:
                pairs += as_pairs({name: self.builder.entries[name]})
        if on_show:
            pairs.append(("_seen", " ".join(on_show)))
        return pairs

    @cached_property
    def _own_circumstances(self) -> list[Circumstance]:
        """Those that the question is about. They are always there, so they are not blocks."""
        circumstances = []
        for name in self.question.facts:
            circumstance = self.rulebook.circumstance_of.get(name)
            if circumstance and circumstance.facts[0] == name and not circumstance.is_group:
                circumstances.append(circumstance)
        return circumstances

    @cached_property
    def _wanted_facts(self) -> set[str]:
        pressing_paths = [*self.builder.needed, *self.builder.errors]
        names = {path.partition(".")[0] for path in pressing_paths}.union(self.shown)
        for name, entry in self.builder.entries.items():
            if not entry.is_blank and name not in self.filled:
                names.add(name)
        return names - self._fixed_facts

    def _facts_that_matter(self, circumstance: Circumstance) -> list[str]:
        names = []
        for name in circumstance.facts:
            is_open = name in self.relevant and name not in self.filled
            matters = is_open or name in self._wanted_facts
            if matters and name not in self._fixed_facts:
                names.append(name)
        return names

    @cached_property
    def _fixed_facts(self) -> set[str]:
        """The facts that are in no block: the question's own, and its premise while that holds."""
        names = set(self.question.facts)
        for name, value in self.question.premise.items():
            if as_pairs({name: self.builder.entries[name]}) == encode({name: value}):
                names.add(name)
        return names

    def _build_control(self, name: str, circumstance: Circumstance | None = None) -> Control:
        control = self.builder.build(self.builder.entries[name], name)
        if circumstance is None:
            return control
        return control.within(circumstance, self.builder.entries[name])

    def _has_control(self, name: str) -> bool:
        """The table and abilities have their own tools. What is measured is not asked for."""
        if name == self.rulebook.table:
            return False
        entry = self.builder.entries[name]
        if entry.fact.abilities_of:
            return False
        measure = entry.fact.measure
        if not self.builder.has_table or measure is None:
            return True
        if measure.may_overrule or measure.only_if:
            return True
        return not entry.is_blank
