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
    """One vertex of a polygon on the table, in inches."""

    x: Number
    y: Number


class Tone(StrEnum):
    """How an answer or a mark on the table should feel to the player who asked."""

    YES = "yes"
    PARTLY = "partly"
    NO = "no"
    OPEN = "open"


class Status(StrEnum):
    """Whether a finding has a value, and if not, why not. Listed from weakest to strongest."""

    DECIDED = "decided"
    NOT_APPLICABLE = "not_applicable"
    NEEDS_FACTS = "needs_facts"
    NOT_COVERED = "not_covered"
    DISPUTED = "disputed"


_STRENGTH = {status: rank for rank, status in enumerate(Status)}


@dataclass(frozen=True, slots=True)
class Undecided:
    """The lack of a value, passed around in a value's place.

    `needs` are the paths of the unknown facts, and `origin` is the finding at which the status
    arose. `reason` is the message of a calculation that failed.
    """

    status: Status
    needs: frozenset[str] = frozenset()
    origin: str = ""
    reason: str = ""


def unknown(path: str) -> Undecided:
    """Returns the value of a fact that is not known."""
    return Undecided(Status.NEEDS_FACTS, frozenset([path]))


def strongest_undecided(operands: Iterable[Undecided]) -> Undecided:
    """Returns the status that several undecided operands pass on.

    Not applicable is the weakest, so it is reported only when no answer could still change it.
    """
    undecided = list(operands)
    winner = max(undecided, key=lambda operand: _STRENGTH[operand.status])
    if len(undecided) == 1 or winner.status is not Status.NEEDS_FACTS:
        return winner
    needs: set[str] = set()
    for operand in undecided:
        needs |= operand.needs
    return Undecided(Status.NEEDS_FACTS, frozenset(needs))


def undecided_behind(condition: Undecided, *values: Value) -> Undecided:
    """Returns the status of values that count only if an undecided condition turns out to hold."""
    undecided = [value for value in values if isinstance(value, Undecided)]
    if condition.status is Status.NEEDS_FACTS:
        # The condition may turn out false, and then a gap or a dispute behind it never matters.
        undecided = [value for value in undecided if value.status is Status.NEEDS_FACTS]
    return strongest_undecided([condition, *undecided])


def simplify_number(number: Number) -> Number:
    """Turns a whole number into an int, which is many times faster than a fraction."""
    if number.denominator == 1:
        return number.numerator
    return number


@dataclass(slots=True, eq=False)
class Reading:
    """A fact or a finding as one evaluation saw it, with the readings that it rests on.

    `left_out` means that the situation did not mention the fact, and `assumed` that an assumption
    took its place. A reading never changes, but a frozen dataclass takes four times as long to
    make.
    """

    name: str
    value: Value
    reads: tuple["Reading", ...] = ()
    assumed: bool = False
    left_out: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    """The value of a record, or of one row of a list.

    One that is on the table has a `piece`. One that a player filled in field by field `is_typed`.
    """

    fields: dict[str, Reading]
    key: str | None = None
    piece: Piece | None = None
    is_typed: bool = False


def records_in(value: Value) -> list[Record]:
    """Returns a list's rows, or a record on its own. Any other value has no records."""
    items = value if isinstance(value, tuple) else (value,)
    return [item for item in items if isinstance(item, Record)]


class UnanswerableError(Exception):
    """A calculation with no result, such as a division by zero. Its finding is not covered."""
