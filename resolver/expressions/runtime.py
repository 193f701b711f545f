"""The closures that an expression is compiled to, and the three-valued logic that they follow.

Each builder here takes the closures of its operands, and returns a `Run`. They test
`type(value) is Undecided` because that is faster than `isinstance`, and they run very often.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from resolver.expressions.types import Type
from resolver.limits import Budget, Limits
from resolver.values import (
    Reading,
    Record,
    Status,
    UnanswerableError,
    Undecided,
    Value,
    strongest_undecided,
    undecided_behind,
)


class Context(Protocol):
    """What a compiled expression needs from the evaluation that runs it."""

    # The facts and findings that have been worked out so far.
    readings: dict[str, Reading]
    # The readings that the running expression has used, which become its explanation.
    trail: list[Reading]
    # The current values of loop variables.
    variables: dict[object, Value]
    budget: Budget
    limits: Limits

    def read(self, name: str) -> Reading:
        """Works out a fact or a finding, and notes it on the trail."""

    def chance(self, condition: "Run", roll: str) -> Value:
        """The chance that a condition holds, over the outcomes of a roll."""

    def lowest_roll(self, condition: "Run", roll: str) -> Value:
        """The lowest outcome of a roll for which a condition holds."""

    def some(self, condition: "Run", fan: str) -> Value:
        """Whether a condition holds at some point of a fan."""


Run = Callable[[Context], Value]


@dataclass(frozen=True)
class Term:
    """A compiled part of an expression."""

    type: Type
    run: Run


def constant(value: Value) -> Run:
    return lambda _: value


def variable(key: object) -> Run:
    return lambda context: context.variables[key]


def fact_or_finding(name: str) -> Run:
    def run(context: Context) -> Value:
        # Most names have been read already, and this saves a call for those.
        reading = context.readings.get(name)
        if reading is None:
            return context.read(name).value
        context.trail.append(reading)
        return reading.value

    return run


def strict(call: Callable[..., Value], operands: Sequence[Run]) -> Run:
    """An operation that needs every operand, and so is undecided if any operand is."""
    if len(operands) == 2:
        return _strict_pair(call, *operands)

    def run(context: Context) -> Value:
        values = [operand(context) for operand in operands]
        for value in values:
            if type(value) is Undecided:
                return strongest_undecided(other for other in values if type(other) is Undecided)
        try:
            return call(context, *values)
        except UnanswerableError as error:
            return Undecided(Status.NOT_COVERED, reason=str(error))

    return run


def _strict_pair(call: Callable[..., Value], left: Run, right: Run) -> Run:
    """`strict` for two operands. Most operations have two, and this is twice as fast for them."""

    def run(context: Context) -> Value:
        left_value = left(context)
        right_value = right(context)
        if type(left_value) is Undecided:
            if type(right_value) is Undecided:
                return strongest_undecided([left_value, right_value])
            return left_value
        if type(right_value) is Undecided:
            return right_value
        try:
            return call(context, left_value, right_value)
        except UnanswerableError as error:
            return Undecided(Status.NOT_COVERED, reason=str(error))

    return run


def negation(operand: Run) -> Run:
    def run(context: Context) -> Value:
        value = operand(context)
        if type(value) is Undecided:
            return value
        return not value

    return run


def connective(operands: Sequence[Run], *, settled_by: bool) -> Run:
    """`and` or `or`. One false operand settles `and`, and one true operand settles `or`."""

    def run(context: Context) -> Value:
        trail = context.trail
        first_operand_start = len(trail)
        undecided = []
        for operand in operands:
            this_operand_start = len(trail)
            value = operand(context)
            if value is settled_by:
                # The answer rests on this operand alone, so the earlier ones explain nothing.
                del trail[first_operand_start:this_operand_start]
                return value
            if type(value) is Undecided:
                undecided.append(value)
        if undecided:
            return strongest_undecided(undecided)
        return not settled_by

    return run


def settle(values: Iterable[Value], *, settled_by: bool) -> Value:
    """The logic of `connective`, applied to values that are already at hand."""
    undecided = []
    for value in values:
        if value is settled_by:
            return value
        if type(value) is Undecided:
            undecided.append(value)
    if undecided:
        return strongest_undecided(undecided)
    return not settled_by


def conditional(test: Run, if_true: Run, if_false: Run) -> Run:
    """`a if test else b`. While the test needs facts, so do both branches."""

    def run(context: Context) -> Value:
        holds = test(context)
        if type(holds) is Undecided:
            if holds.status is Status.NEEDS_FACTS:
                return undecided_behind(holds, if_true(context), if_false(context))
            return holds
        if holds:
            return if_true(context)
        return if_false(context)

    return run


def assumed(fact: str) -> Run:
    """`assumed(fact)`: whether the fact was left to its assumed value."""

    def run(context: Context) -> Value:
        reading = context.read(fact)
        if reading.reads:
            # Whether the fact was given does not rest on how its assumed value is worked out.
            context.trail[-1] = replace(reading, reads=())
        return reading.assumed

    return run


def applies(operand: Run) -> Run:
    """`applies(finding)`: yes if it is decided, and no if it is not applicable."""

    def run(context: Context) -> Value:
        value = operand(context)
        if type(value) is not Undecided:
            return True
        if value.status is Status.NOT_APPLICABLE:
            return False
        return value

    return run


def fact_given(fact: str) -> Run:
    """`given(fact)`."""
    return lambda context: _was_given(context.read(fact))


def field_given(owner: Run, name: str) -> Run:
    """`given(record.field)`."""
    return strict(lambda _, record: _was_given(record.fields[name]), [owner])


def _was_given(reading: Reading) -> Value:
    """No for a fact that was left out. A fact that was marked "I don't know" stays unknown."""
    if reading.left_out:
        return False
    if type(reading.value) is Undecided:
        return reading.value
    return True


def field(owner: Run, name: str) -> Run:
    """`record.field`. An assumed or typed field goes on the trail, for the verdict to list."""

    def read(context: Context, record: Record) -> Value:
        reading = record.fields[name]
        if reading.assumed or record.is_typed:
            context.trail.append(reading)
        return reading.value

    return strict(read, [owner])


def list_literal(items: Sequence[Run]) -> Run:
    return strict(lambda _, *values: values, items)


def record_literal(fields: Mapping[str, Run]) -> Run:
    """`{'name': value, ...}`. An undecided field holds up only what reads that field.

    The exception is `name`, which is the record's key.
    """

    def run(context: Context) -> Value:
        readings = {}
        for name, run_field in fields.items():
            readings[name] = Reading(f".{name}", run_field(context))
        if "name" not in readings:
            return Record(readings)
        key = readings["name"].value
        if type(key) is Undecided:
            return key
        return Record(readings, key)

    return run


def with_cost(steps: int, operand: Run) -> Run:
    """Spends steps from the budget each time that the operand runs."""

    def run(context: Context) -> Value:
        context.budget.spend(steps)
        return operand(context)

    return run
