"""Type-checks and compiles one comparison."""

import ast
import operator
from collections.abc import Callable, Sequence
from typing import Any

from resolver.expressions.runtime import Context, Run, Term, strict
from resolver.expressions.types import ExpressionError, Type, TypeKind, require_comparable
from resolver.values import Value

_ORDERINGS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_ITEMS_PER_STEP = 4

_Test = Callable[[Context, Value, Value], bool]


def compile_comparison(left: Term, sign: ast.cmpop, right: Term) -> Run:
    test = _choose_test(left.type, sign, right.type)
    return strict(test, [left.run, right.run])


def _choose_test(left: Type, sign: ast.cmpop, right: Type) -> _Test:
    if type(sign) in _ORDERINGS:
        if left.kind is not TypeKind.NUMBER or right.kind is not TypeKind.NUMBER:
            raise ExpressionError(f"Only numbers have an order; this compares {left} with {right}.")
        ordering = _ORDERINGS[type(sign)]
        return lambda _, first, second: ordering(first, second)

    if isinstance(sign, ast.Is | ast.IsNot):
        raise ExpressionError("Write “==” or “!=” in place of “is”.")
    if left.kind is TypeKind.LIST:
        raise ExpressionError("A whole list cannot be compared. Use “in”, “any” or “count”.")

    if isinstance(sign, ast.Eq | ast.NotEq):
        require_comparable(left, right)
        return _is_equal if isinstance(sign, ast.Eq) else _is_not_equal

    if right.kind is not TypeKind.LIST:
        raise ExpressionError(f"“in” needs a list after it, not {right}.")
    require_comparable(left, right.item or left)
    return _is_in if isinstance(sign, ast.In) else _is_not_in


def _is_equal(_: Context, left: object, right: object) -> bool:
    return left == right


def _is_not_equal(_: Context, left: object, right: object) -> bool:
    return left != right


def _is_in(context: Context, item: Value, items: Sequence[Value]) -> bool:
    context.budget.spend(len(items) // _ITEMS_PER_STEP)
    return item in items


def _is_not_in(context: Context, item: Value, items: Sequence[Value]) -> bool:
    return not _is_in(context, item, items)
