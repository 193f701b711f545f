"""What evaluation passes around: values, the lack of one, and where each came from."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from resolver.geometry.shapes import Piece

Number: TypeAlias = int | Fraction

# The rule language checks types when a rulebook loads; Python's checker cannot follow that.
Value: TypeAlias = Any


class Corner(NamedTuple):
    x: Number
    y: Number


class Tone(StrEnum):
    YES = "yes"
    PARTLY = "partly"
    NO = "no"
    OPEN = "open"


class Status(StrEnum):
    DECIDED = "decided"
    NOT_APPLICABLE = "not_applicable"
    NEEDS_FACTS = "needs_facts"
    NOT_COVERED = "not_covered"
    DISPUTED = "disputed"


_STRENGTH = {status: rank for rank, status in enumerate(Status)}


@dataclass(frozen=True, slots=True)
class Undecided:
    """Stands where a value would. `origin` is the finding at which the status arose."""

    status: Status
    needs: frozenset[str] = frozenset()
    origin: str = ""
    reason: str = ""


def unknown(path: str) -> Undecided:
    return Undecided(Status.NEEDS_FACTS, frozenset([path]))


def strongest(operands: Iterable[Undecided]) -> Undecided:
    """The status that several undecided operands pass on.

    Not applicable is the weakest, so it is reported only when no answer could still change it.
    """
    found = list(operands)
    first = max(found, key=lambda operand: _STRENGTH[operand.status])
    if len(found) == 1 or first.status is not Status.NEEDS_FACTS:
        return first
    return Undecided(first.status, frozenset().union(*(operand.needs for operand in found)))


def behind(condition: Undecided, *values: Value) -> Undecided:
    """The status of values that count only if an undecided condition turns out to hold."""
    undecided = [value for value in values if isinstance(value, Undecided)]
    if condition.status is Status.NEEDS_FACTS:
        undecided = [value for value in undecided if value.status is Status.NEEDS_FACTS]
    return strongest([condition, *undecided])


def exact(number: Number) -> Number:
    """Whole numbers as ints, which are many times faster than fractions."""
    return number.numerator if number.denominator == 1 else number


@dataclass(slots=True, eq=False)
class Reading:
    """A fact or a finding as one evaluation saw it, with the readings that it rests on.

    It never changes. It is not frozen because a frozen one takes four times as long to make.
    """

    name: str
    value: Value
    reads: tuple["Reading", ...] = ()
    assumed: bool = False
    left_out: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    """A record on the table has a `piece`."""

    fields: dict[str, Reading]
    key: str | None = None
    piece: Piece | None = None


class UnanswerableError(Exception):
    """A calculation with no result, such as a division by zero. Its finding is not covered."""
