"""Varies situations, moving their facts to the boundaries that changed rules mention."""

import zlib
from collections.abc import Sequence
from fractions import Fraction
from typing import TypeVar

from resolver.authoring.changes import Changes
from resolver.situations.facts import NUMERIC_TYPES, WHOLE_NUMBERS, Fact, FactType
from resolver.situations.read import Situation
from resolver.values import Number, Value

# Where to put a number, relative to a boundary.
_OFFSETS: tuple[Number, ...] = (0, Fraction(1, 10), Fraction(-1, 10), Fraction(1, 2), 1, -1)
# A fact with both bounds is also tried at even steps between them.
_STEPS_BETWEEN_BOUNDS = 20

_Option = TypeVar("_Option")


class Variations:
    """A source of varied situations. Its choices look random, but are the same on every run."""

    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._pick_count = 0

    def vary_one_of(self, situations: Sequence[Situation]) -> Situation:
        """Picks a situation, and returns it with some of its facts given other values."""
        situation = self._pick(situations)
        numbers = [value for value in situation.values() if _is_number(value)]
        new_values = {}
        for fact in self._pick_facts(situation):
            new_values[fact.name] = self._pick_value(fact, situation.get(fact.name), numbers)

        varied = dict(situation)
        for name, value in new_values.items():
            if value is not None:
                varied[name] = value
        return varied

    def _pick(self, options: Sequence[_Option]) -> _Option:
        # A checksum of a counter serves as the random number, so that the resolver stays pure.
        checksum = zlib.crc32(str(self._pick_count).encode())
        self._pick_count += 1
        return options[checksum % len(options)]

    def _pick_facts(self, situation: Situation) -> list[Fact]:
        """Picks the facts to vary.

        They are two in three of those that the changes mention, up to two that underlie them, and
        half of the underlying ones that would otherwise be unknown.
        """
        facts = []
        for fact in self._changes.mentioned_facts:
            if self._pick([True, True, False]):
                facts.append(fact)

        underlying = self._changes.underlying_facts
        if underlying:
            for _ in range(self._pick([0, 1, 2])):
                facts.append(self._pick(underlying))

        for fact in underlying:
            is_unknown = fact.name not in situation and not fact.has_assumption
            if is_unknown and self._pick([False, True]):
                facts.append(fact)
        return facts

    def _pick_value(self, fact: Fact, old_value: Value, numbers: list[Number]) -> Value:
        """Picks a new value for a fact. Returns None for a kind of fact that is not varied."""
        if fact.type in NUMERIC_TYPES:
            return self._pick_number(fact, numbers)
        if fact.type is FactType.SET and fact.choices:
            choices = list(fact.choices)
            # Among a thousand abilities, one picked blindly would seldom bear on the change.
            if fact.abilities_of and self._changes.abilities and self._pick([True, True, False]):
                choices = self._changes.abilities
            toggled = self._pick(choices)
            chosen = set(old_value or ()) ^ {toggled}
            return tuple(sorted(chosen))
        if fact.type is FactType.YES_NO:
            return self._pick([True, False])
        if fact.type is FactType.LIST and old_value:
            fields = [field for field in fact.fields.values() if field.name != fact.key]
            if fields:
                return self._vary_one_row(old_value, fields, numbers)
        options: Sequence[str | None] = list(fact.choices)
        return self._pick(options or [None])

    def _pick_number(self, fact: Fact, numbers: list[Number]) -> Number:
        """Picks a number near a rule's constant, or near that plus a number in the situation."""
        number = self._pick(self._changes.constants)
        number += self._pick([0, 0, *numbers])
        number += self._pick(_OFFSETS)
        if fact.minimum is not None and fact.maximum is not None and self._pick([True, False]):
            step = self._pick(range(_STEPS_BETWEEN_BOUNDS + 1))
            share = Fraction(step, _STEPS_BETWEEN_BOUNDS)
            number = fact.minimum + (fact.maximum - fact.minimum) * share
        if fact.type in WHOLE_NUMBERS:
            return round(number)
        return number

    def _vary_one_row(
        self, old_rows: Sequence[Situation], fields: list[Fact], numbers: list[Number]
    ) -> tuple[Situation, ...]:
        rows = list(old_rows)
        index = self._pick(range(len(rows)))
        field = self._pick(fields)
        value = self._pick_value(field, rows[index].get(field.name), numbers)
        if value is not None:
            rows[index] = {**rows[index], field.name: value}
        return tuple(rows)


def _is_number(value: Value) -> bool:
    return isinstance(value, int | Fraction) and not isinstance(value, bool)
