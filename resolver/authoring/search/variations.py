"""Makes up values for facts: plausible ones, and ones near the boundaries that rules mention."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, floor

from resolver.authoring.search.picker import Picker
from resolver.situations.facts import NUMERIC_TYPES, RECORD_TYPES, WHOLE_NUMBERS, Fact, FactType
from resolver.situations.read import Situation
from resolver.values import Corner, Number, Value, simplify_number

_TENTH = Fraction(1, 10)
_HALF = Fraction(1, 2)
_NUDGES: tuple[Number, ...] = (_TENTH, -_TENTH, _HALF, -_HALF, 1, -1, 1, -1, 2, -2, 4, -4)
_PLAIN_NUMBERS = (0, 1, 1, 2, 2, 3, 4, 5, 6, 6, 7, 8, 9, 10, 12)
_PLAIN_ANGLES = range(-165, 181, 15)
_DEGREES_PER_NUDGE = 10
_PLAIN_NAMES = ("A", "B", "C", "D", "E", "F")
_PLAIN_POLYGON = (Corner(3, -1), Corner(4, -1), Corner(4, 1), Corner(3, 1))
_DECIMAL_PLACES = 2
_MOST_NEW_ROWS = 3


@dataclass
class Hints:
    """What the expressions that led to a fact mention: constants, and the names of fields."""

    values: list[Value] = field(default_factory=list)
    fields: set[str] = field(default_factory=set)


class Variations:
    """A source of values for facts. It borrows from the values that it has seen in examples."""

    def __init__(self, picker: Picker, seeds: Iterable[Situation], facts: Mapping[str, Fact]):
        self._picker = picker
        self._seen: dict[Fact, list[Value]] = defaultdict(list)
        for seed in seeds:
            self._remember(seed, facts)

    def invent(self, fact: Fact, hints: Hints) -> Value:
        """A value for a fact that has none."""
        pick = self._picker.pick
        if self._seen[fact] and (fact.type is FactType.TABLE or not self._picker.one_in(3)):
            return pick(self._seen[fact])
        if fact.type is FactType.YES_NO:
            return pick([True, False])
        if fact.type is FactType.ANGLE:
            return pick(_PLAIN_ANGLES)
        if fact.type in NUMERIC_TYPES:
            return fit_number(self._plain_number(fact), fact)
        if fact.type is FactType.CHOICE:
            return pick(list(fact.choices))
        if fact.type in (FactType.SET, FactType.NAMES):
            return ()
        if fact.type is FactType.POINTS:
            return self._move_polygon(_PLAIN_POLYGON)
        if fact.type in RECORD_TYPES:
            return self._invent_record(fact, hints)
        if fact.type is FactType.LIST:
            rows: tuple[Situation, ...] = ()
            for _ in range(pick(range(_MOST_NEW_ROWS)) + 1):
                rows = self._add_row(fact, rows, hints)
            return rows
        return pick(_PLAIN_NAMES[:_MOST_NEW_ROWS])

    def vary(self, fact: Fact, value: Value, hints: Hints) -> Value:
        """Another value for a fact. In a record or a list, only one part is changed."""
        if value is None:
            return self.invent(fact, hints)
        if fact.type is FactType.YES_NO:
            return not value
        if fact.type in NUMERIC_TYPES:
            return self._vary_number(fact, value, hints)
        if fact.type is FactType.CHOICE:
            return self._picker.pick([each for each in fact.choices if each != value] or [value])
        if fact.type in (FactType.SET, FactType.NAMES):
            return self._toggle_member(fact, value, hints)
        if fact.type is FactType.POINTS:
            return self._move_polygon(value)
        if fact.type in RECORD_TYPES:
            return self._vary_record(fact, value, hints)
        if fact.type is FactType.LIST:
            return self._vary_rows(fact, value, hints)
        texts = [hint for hint in hints.values if isinstance(hint, str)]
        return self._picker.pick([*texts, self.invent(fact, hints)])

    def _remember(self, values: Situation, facts: Mapping[str, Fact]) -> None:
        for name, value in values.items():
            fact = facts[name]
            if value is None or fact.is_sparse:
                continue
            self._seen[fact].append(value)
            if fact.type in RECORD_TYPES:
                self._remember(value, fact.fields)
            elif fact.type is FactType.LIST:
                for row in value:
                    self._remember(row, fact.fields)

    def _plain_number(self, fact: Fact) -> Number:
        if fact.minimum is None or fact.maximum is None:
            return self._picker.pick(_PLAIN_NUMBERS)
        return self._picker.pick(range(floor(fact.minimum), ceil(fact.maximum) + 1))

    def _vary_number(self, fact: Fact, number: Number, hints: Hints) -> Value:
        if self._picker.one_in(4):
            return self.invent(fact, hints)
        nudge = self._picker.pick(_NUDGES)
        if fact.type is FactType.ANGLE:
            return fit_number(number + nudge * _DEGREES_PER_NUDGE, fact)
        boundaries = [hint for hint in hints.values if is_number(hint)]
        if boundaries and self._picker.one_in(2):
            near_boundary = self._picker.pick(boundaries) + self._picker.pick([0, nudge])
            return fit_number(near_boundary, fact, number)
        return fit_number(number + nudge, fact, number)

    def _toggle_member(self, fact: Fact, members: tuple[str, ...], hints: Hints) -> Value:
        candidates = [hint for hint in hints.values if isinstance(hint, str)]
        if fact.choices:
            candidates = [text for text in candidates if text in fact.choices]
        if not candidates or self._picker.one_in(3):
            candidates = list(fact.choices) or [*members, *_PLAIN_NAMES[:_MOST_NEW_ROWS]]
        return tuple(sorted(set(members) ^ {self._picker.pick(candidates)}))

    def _move_polygon(self, corners: Iterable[Corner]) -> tuple[Corner, ...]:
        across = self._picker.pick(_NUDGES)
        down = self._picker.pick([0, self._picker.pick(_NUDGES)])
        return tuple(Corner(x + across, y + down) for x, y in corners)

    def _invent_record(self, fact: Fact, hints: Hints) -> dict[str, Value]:
        record = {}
        for name, part in fact.fields.items():
            is_optional = part.has_assumption or part.type is FactType.ANGLE or fact.is_sparse
            if not is_optional or (name in hints.fields and self._picker.one_in(2)):
                record[name] = self.invent(part, hints)
        return record

    def _vary_record(self, fact: Fact, record: Situation, hints: Hints) -> Situation:
        names = [name for name in fact.fields if name != fact.key]
        mentioned = [name for name in names if name in hints.fields]
        if mentioned and not self._picker.one_in(3):
            names = mentioned
        if not names:
            return record
        part = fact.fields[self._picker.pick(names)]
        return {**record, part.name: self.vary(part, record.get(part.name, part.assume), hints)}

    def _vary_rows(self, fact: Fact, rows: tuple[Situation, ...], hints: Hints) -> Value:
        if not rows or self._picker.one_in(4):
            return self._add_row(fact, rows, hints)
        index = self._picker.pick(range(len(rows)))
        if self._picker.one_in(6):
            return (*rows[:index], *rows[index + 1 :])
        return (*rows[:index], self._vary_record(fact, rows[index], hints), *rows[index + 1 :])

    def _add_row(self, fact: Fact, rows: tuple[Situation, ...], hints: Hints) -> Value:
        row = self._invent_record(fact, hints)
        if fact.key:
            taken = {other.get(fact.key) for other in rows}
            row[fact.key] = next((name for name in _PLAIN_NAMES if name not in taken), None)
        return (*rows, row)


def is_number(value: Value) -> bool:
    return isinstance(value, int | Fraction) and not isinstance(value, bool)


def fit_number(number: Number, fact: Fact, leaving: Value = None) -> Number:
    """The nearest number that a player could type for a fact, rounded away from `leaving`."""
    per_unit = 1 if fact.type in WHOLE_NUMBERS else 10**_DECIMAL_PLACES
    is_falling = is_number(leaving) and number < leaving
    ticks = floor(number * per_unit) if is_falling else ceil(number * per_unit)
    number = simplify_number(Fraction(ticks, per_unit))
    if fact.minimum is not None:
        number = max(number, fact.minimum)
    if fact.maximum is not None:
        number = min(number, fact.maximum)
    return number
