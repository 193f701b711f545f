"""The syntax trees of a rulebook's expressions, any node of which can be evaluated."""

import ast
from itertools import pairwise

from resolver.evaluation.engine import Evaluation
from resolver.expressions import syntax
from resolver.expressions.compiler import Expression, Scope, compile_expression
from resolver.expressions.types import ExpressionError
from resolver.rulebook import Rulebook
from resolver.values import Status, Undecided, Value

# The value of a node that means nothing on its own, or names a fact that has been removed.
_UNREADABLE = Undecided(Status.NOT_COVERED)


class Trees:
    """Parses and evaluates expressions in one rulebook's terms, even an earlier rulebook's."""

    def __init__(self, rulebook: Rulebook) -> None:
        self._limits = rulebook.limits
        self._scope = _scope_of(rulebook)
        self._normaliser = _Normaliser(rulebook)
        self._trees: dict[str, ast.expr] = {}
        self._compiled: dict[ast.expr, Expression | None] = {}

    def parse(self, source: str) -> ast.expr:
        if source not in self._trees:
            _, tree = syntax.parse(source, self._limits)
            self._trees[source] = self._normaliser.visit(tree)
        return self._trees[source]

    def tree_of(self, expression: Expression) -> ast.expr:
        choices = expression.type.choices
        if choices and expression.source.strip() in choices and not expression.names:
            # A choice may be written bare, and need not look like a name.
            return self.parse(repr(expression.source.strip()))
        return self.parse(expression.source)

    def meaning_of(self, expression: Expression | None) -> str:
        """An expression's text, without the differences that spacing or a rename makes."""
        if expression is None:
            return ""
        return ast.unparse(self.tree_of(expression))

    def is_readable(self, node: ast.expr) -> bool:
        return self._compile(node) is not None

    def names_in(self, node: ast.expr) -> list[str]:
        """The facts and findings that a node mentions."""
        expression = self._compile(node)
        return sorted(expression.names) if expression else []

    def value_of(self, node: ast.expr, evaluation: Evaluation) -> Value:
        expression = self._compile(node)
        if expression is None:
            return _UNREADABLE
        evaluation.budget.spend(expression.size)
        value, _ = evaluation.trace(expression)
        return value

    def _compile(self, node: ast.expr) -> Expression | None:
        if node not in self._compiled:
            try:
                self._compiled[node] = compile_expression(ast.unparse(node), self._scope)
            except ExpressionError:
                self._compiled[node] = None
        return self._compiled[node]


class _Normaliser(ast.NodeTransformer):
    """Replaces earlier names by today's, and writes `a < b < c` as `a < b and b < c`."""

    def __init__(self, rulebook: Rulebook) -> None:
        self._renames: dict[str, str] = {}
        for fact in rulebook.facts.values():
            self._renames |= dict.fromkeys(fact.aliases, fact.name)
        for finding in rulebook.findings.values():
            self._renames |= dict.fromkeys(finding.aliases, finding.name)

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Name(self._renames.get(node.id, node.id), node.ctx)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if len(node.ops) == 1:
            return node
        sides = pairwise([node.left, *node.comparators])
        links: list[ast.expr] = []
        for sign, (left, right) in zip(node.ops, sides, strict=True):
            links.append(ast.Compare(left, [sign], [right]))
        return ast.BoolOp(ast.And(), links)


def _scope_of(rulebook: Rulebook) -> Scope:
    facts = rulebook.facts.values()
    types = {fact.name: fact.value_type for fact in facts}
    types |= {name: finding.type for name, finding in rulebook.findings.items()}
    return Scope(
        types,
        rulebook.limits,
        facts=rulebook.facts,
        assumable={fact.name for fact in facts if fact.has_assumption},
        rolls={fact.name for fact in facts if fact.dice},
        fans=rulebook.fans,
        table=rulebook.table or None,
    )
