"""Runs `... for x in xs if ...`, where some of what the loop looks at may be undecided."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from resolver.expressions.runtime import Context, Run, settle
from resolver.values import Undecided, Value, strongest_undecided, undecided_behind


@dataclass(frozen=True, eq=False)
class Clause:
    """One `for`, with its `if` tests.

    The clause itself is its variable's key in `Context.variables`, so no two loops share one.
    """

    source: Run
    tests: list[Run]


@dataclass(frozen=True)
class Loop:
    """A compiled comprehension. `cost` is the steps that each round spends."""

    clauses: Sequence[Clause]
    element: Run
    cost: int

    def as_list(self, context: Context) -> Value:
        """Runs `[... for ...]`. The list is undecided if any item is, or might not belong."""
        values = []
        for included, value in self._items(context):
            values.append(value if included is True else undecided_behind(included, value))
        undecided = [value for value in values if isinstance(value, Undecided)]
        if undecided:
            return strongest_undecided(undecided)
        return tuple(values)

    def any(self, context: Context) -> Value:
        return settle(self._values_except(False, context), settled_by=True)

    def all(self, context: Context) -> Value:
        return settle(self._values_except(True, context), settled_by=False)

    def run_at_end(self, context: Context) -> Value:
        """How many of the last items hold. What lies before the last that fails cannot matter."""
        length = 0
        undecided = []
        for included, value in reversed(list(self._items(context))):
            if included is True and value is False:
                break
            length += 1
            if isinstance(included, Undecided):
                undecided.append(included)
            if isinstance(value, Undecided):
                undecided.append(value)
        if undecided:
            return strongest_undecided(undecided)
        return length

    def _values_except(self, harmless: bool, context: Context) -> Iterator[Value]:
        """The values that could affect `any` or `all`.

        An item with the `harmless` value cannot, so it does not matter whether that item belongs.
        """
        for included, value in self._items(context):
            if value is harmless:
                continue
            yield value if included is True else undecided_behind(included, value)

    def _items(
        self, context: Context, level: int = 0, included: Value = True
    ) -> Iterator[tuple[Value, Value]]:
        """For each item, whether it belongs (true or undecided) and its value.

        This runs the clause at `level`, and recurses for the clauses inside it.
        """
        if level == len(self.clauses):
            yield included, self.element(context)
            return
        clause = self.clauses[level]
        source = clause.source(context)
        if isinstance(source, Undecided):
            yield settle([included, source], settled_by=False), source
            return
        for item in source:
            context.budget.spend(self.cost)
            context.variables[clause] = item
            results = [test(context) for test in clause.tests]
            passes = settle([included, *results], settled_by=False)
            if passes is not False:
                yield from self._items(context, level + 1, passes)
