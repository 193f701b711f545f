"""Asks the same situation again and again with one fact changed, for values alone."""

from collections.abc import Callable

from resolver.evaluation.decisions import Decision, Reads, decide
from resolver.evaluation.engine import Evaluation
from resolver.expressions.compiler import Expression
from resolver.rulebook import Finding
from resolver.values import Value


def prober(evaluation: Evaluation, path: str) -> Callable[[Value], Evaluation]:
    """Like `what_if`, but what it gives has no trace, and so cannot be explained."""
    first = _Probe(evaluation, path.partition(".")[0])

    def at(value: Value) -> Evaluation:
        first.budget.spend(10 + len(first.readings) // 4)
        probe = _Probe.__new__(_Probe)
        vars(probe).update(vars(first), readings=dict(first.readings), trail=[], results={}, ran=[])
        probe.situation, probe._turned = evaluation.changed(path, value), {}
        return probe

    return at


class _Probe(Evaluation):
    """A decision follows from its expressions' values. So while those that could change come out
    as they did last time, the decision is last time's.
    """

    def __init__(self, evaluation: Evaluation, name: str) -> None:
        vars(self).update(vars(evaluation._without(name)))
        self.stale = self.rulebook.dependents(name)
        self.shared_with = (self.readings, self.stale)
        self.steady: dict[Expression, Value] = {}
        self.results: dict[Expression, Value] = {}
        self.last: dict[str, tuple[list[tuple[Expression, Value]], Decision]] = {}
        self.ran: list[tuple[Expression, Value]] = []

    def trace(self, expression: Expression) -> tuple[Value, Reads]:
        if expression in self.steady:
            return self.steady[expression], ()
        if expression.names.isdisjoint(self.stale):
            self.steady[expression] = expression.run(self)
            return self.steady[expression], ()
        value = self.results[expression] if expression in self.results else expression.run(self)
        self.ran.append((expression, value))
        return value, ()

    def _decide(self, finding: Finding) -> Decision:
        if last := self.last.get(finding.name):
            for expression, was in last[0]:
                value = self.results[expression] = expression.run(self)
                if value is not was and (type(value) is not type(was) or value != was):
                    break
            else:
                self.budget.spend(finding.cost)
                return last[1]
        outer, self.ran = self.ran, []
        decision = decide(finding, self)
        self.last[finding.name], self.ran = (self.ran, decision), outer
        return decision
