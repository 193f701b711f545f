"""Checks an expression's names and types, and compiles it to closures. Nothing is `eval`ed."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise

from resolver.errors import no_such, quoted
from resolver.expressions import functions, runtime, syntax
from resolver.expressions.comparisons import comparison
from resolver.expressions.loops import Clause, Loop
from resolver.expressions.runtime import Context, Run, Term, constant, strict
from resolver.expressions.types import (
    ANY_LIST,
    CHANCE,
    NUMBER,
    YES_NO,
    ExpressionError,
    Kind,
    Type,
    common,
    list_of,
    require,
)
from resolver.limits import Limits
from resolver.typed_input import SpellingError, read_number
from resolver.values import Record, Value

TRUTHS = {"true": True, "yes": True, "false": False, "no": False}

IT = "it"  # In a drawing: the piece that is being marked.

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_OVER_LOOPS = {"any": YES_NO, "all": YES_NO, "run_at_end": NUMBER}
_FORMS = [*_OVER_LOOPS, "applies", "assumed", "chance", "given", "some"]
_MAX_CLAUSES = 4
# A guess, to refuse the absurd on saving. What really bounds a loop is the budget of steps.
_LIKELY_ROWS, _MOST_ROUNDS = 20, 200_000


@dataclass(frozen=True)
class Scope:
    types: Mapping[str, Type]
    limits: Limits
    assumable: Collection[str] = ()
    rolls: Collection[str] = ()
    fans: Collection[str] = ()
    table: str | None = None
    it: Type | None = None


@dataclass(frozen=True, eq=False)
class Expression:
    """`names` are all that it mentions; `what_if_over` are those inside chance() or some()."""

    source: str
    type: Type
    run: Run
    names: frozenset[str] = frozenset()
    size: int = 1
    depth: int = 1
    what_if_over: frozenset[str] = frozenset()


def compile_expression(source: str, scope: Scope, wanted: Type | None = None) -> Expression:
    """Where a choice is wanted, its bare name is enough: `redirected`, not `'redirected'`."""
    if wanted and wanted.choices and source.strip() in wanted.choices:
        return Expression(source, wanted, constant(source.strip()))
    text, tree = syntax.parse(source, scope.limits)
    compiler = _Compiler(text, scope)
    term = compiler.typed(tree, wanted) if wanted else compiler.term(tree)
    names, over = frozenset(compiler.names), frozenset(compiler.what_if_over)
    return Expression(text, term.type, term.run, names, syntax.size(tree), syntax.depth(tree), over)


class _Compiler:
    def __init__(self, text: str, scope: Scope) -> None:
        self.text = text
        self.scope = scope
        self.variables: dict[str, Term] = {}
        if scope.it:
            self.variables[IT] = Term(scope.it, lambda context: context.variables[IT])
        self.names: set[str] = set()
        self.what_if_over: set[str] = set()
        self.in_what_if = False
        self.rounds = 1

    def source(self, node: ast.expr) -> str:
        return self.text.encode()[node.col_offset : node.end_col_offset].decode()

    def typed(self, node: ast.expr, wanted: Type) -> Term:
        term = self.term(node)
        require(term.type, wanted, self.source(node))
        return term

    def term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant():
                return self.literal(node)
            case ast.Name(name):
                return self.name(name)
            case ast.BoolOp(sign, operands):
                runs = [self.typed(operand, YES_NO).run for operand in operands]
                return Term(YES_NO, runtime.connective(isinstance(sign, ast.Or), runs))
            case ast.UnaryOp(ast.Not(), operand):
                return Term(YES_NO, runtime.negated(self.typed(operand, YES_NO).run))
            case ast.UnaryOp(ast.USub(), operand):
                return self.apply("-", [Term(NUMBER, constant(0)), self.term(operand)])
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.typed(operand, NUMBER)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return self.apply(_OPERATORS[type(sign)], [self.term(left), self.term(right)])
            case ast.Compare(first, signs, rest):
                pairs = pairwise(map(self.term, [first, *rest]))
                runs = [comparison(a, sign, b) for sign, (a, b) in zip(signs, pairs, strict=True)]
                self.refuse_repeats(rest[:-1])
                return Term(YES_NO, runs[0] if len(runs) == 1 else runtime.connective(False, runs))
            case ast.IfExp(test, body, orelse):
                holds, a, b = self.typed(test, YES_NO), self.term(body), self.term(orelse)
                return Term(common([a.type, b.type]), runtime.conditional(holds.run, a.run, b.run))
            case ast.List(items) | ast.Tuple(items):
                terms = [self.term(item) for item in items]
                item_type = common([term.type for term in terms]) if terms else None
                return Term(list_of(item_type), strict(lambda _, *xs: xs, [t.run for t in terms]))
            case ast.Dict(keys, values):
                return self.record(keys, values)
            case ast.ListComp() | ast.GeneratorExp():
                loop, item_type = self.loop(node)
                return Term(list_of(item_type), loop.as_list)
            case ast.Attribute(record, field):
                return self.field(self.term(record), field)
            case ast.Subscript(items, index):
                return self.subscript(self.typed(items, ANY_LIST), index)
            case ast.Call(ast.Name(name), arguments, []):
                return self.call(name, arguments)
        raise ExpressionError(f"{quoted(self.source(node))} is not part of the rule language.")

    def refuse_repeats(self, middles: list[ast.expr]) -> None:
        """The middle of `a < b < c` runs twice, so chains inside it would double at each level."""
        if any(isinstance(n, ast.Compare) for middle in middles for n in ast.walk(middle)):
            raise ExpressionError("The middle of a chained comparison cannot hold a comparison.")

    def literal(self, node: ast.Constant) -> Term:
        if isinstance(node.value, bool):
            return Term(YES_NO, constant(node.value))
        if isinstance(node.value, str):
            choice = Type(Kind.TEXT, choices={node.value: node.value}, literal=True)
            return Term(choice, constant(node.value))
        try:
            return Term(NUMBER, constant(read_number(self.source(node), self.scope.limits)))
        except SpellingError as error:
            raise ExpressionError(str(error)) from None

    def name(self, name: str) -> Term:
        if name in self.variables:
            return self.variables[name]
        if name in TRUTHS:
            return Term(YES_NO, constant(TRUTHS[name]))
        if name not in self.scope.types:
            if any(name in ((t.item or t).choices or ()) for t in self.scope.types.values()):
                raise ExpressionError(f"{quoted(name)} is a choice: write it in quotes, '{name}'.")
            known = [*self.scope.types, *self.variables]
            raise ExpressionError(no_such("fact or finding", name, known))
        self.names.add(name)
        return Term(self.scope.types[name], runtime.named(name))

    def record(self, keys: list[ast.expr | None], values: list[ast.expr]) -> Term:
        names = [key.value for key in keys if isinstance(key, ast.Constant)]
        fields = {
            n: self.term(v) for n, v in zip(names, values, strict=False) if isinstance(n, str)
        }
        if len(fields) != len(values):
            raise ExpressionError("Write a record as {'name': …, 'other': …}, with each name once.")
        types = {name: term.type for name, term in fields.items()}
        run = runtime.record({name: term.run for name, term in fields.items()})
        return Term(Type(Kind.RECORD, fields=types, keyed="name" in types), run)

    def field(self, record: Term, name: str) -> Term:
        if name not in record.type.fields:
            raise ExpressionError(no_such("field", name, record.type.fields))

        def read(context: Context, found: Record) -> Value:
            reading = found.fields[name]
            if reading.assumed:
                context.trail.append(reading)
            return reading.value

        return Term(record.type.fields[name], strict(read, [record.run]))

    def subscript(self, items: Term, index: ast.expr) -> Term:
        item_type = items.type.item
        if item_type is None:
            raise ExpressionError("This list is always empty.")
        if isinstance(index, ast.Slice) and index.step is None:
            ends = [
                self.typed(end, NUMBER).run if end else constant(None)
                for end in (index.lower, index.upper)
            ]
            return Term(items.type, strict(functions.items_between, [items.run, *ends]))
        key = self.term(index)
        if item_type.keyed and key.type.kind is Kind.TEXT:
            return Term(item_type, strict(functions.item_named, [items.run, key.run]))
        require(key.type, NUMBER, self.source(index))
        return Term(item_type, strict(functions.item_at, [items.run, key.run]))

    def loop(self, node: ast.ListComp | ast.GeneratorExp) -> tuple[Loop, Type]:
        if len(node.generators) > _MAX_CLAUSES:
            raise ExpressionError(f"A loop may have at most {_MAX_CLAUSES} “for” parts.")
        outer, rounds = dict(self.variables), self.rounds
        clauses = [self.clause(generator) for generator in node.generators]
        element = self.term(node.elt)
        self.variables, self.rounds = outer, rounds
        return Loop(clauses, element.run, 4 + syntax.size(node)), element.type

    def clause(self, generator: ast.comprehension) -> Clause:
        source = self.typed(generator.iter, ANY_LIST)
        if not isinstance(generator.target, ast.Name) or generator.is_async:
            raise ExpressionError("“for” takes one new name, as in “for enemy in enemies”.")
        name = generator.target.id
        if name in self.scope.types or name in self.variables or name in TRUTHS:
            raise ExpressionError(f"{quoted(name)} is taken: give the loop another name.")
        if source.type.item is None:
            raise ExpressionError("This list is always empty.")
        self.rounds *= len(getattr(generator.iter, "elts", ())) or _LIKELY_ROWS
        if self.rounds > _MOST_ROUNDS:
            raise ExpressionError(f"These loops would go round more than {_MOST_ROUNDS:,} times.")
        clause = Clause(source.run, [])
        self.variables[name] = Term(source.type.item, lambda context: context.variables[clause])
        clause.tests.extend(self.typed(test, YES_NO).run for test in generator.ifs)
        return clause

    def call(self, name: str, arguments: list[ast.expr]) -> Term:
        match name, arguments:
            case _, [ast.GeneratorExp() | ast.ListComp() as node] if name in _OVER_LOOPS:
                loop, item_type = self.loop(node)
                require(item_type, YES_NO, self.source(node.elt))
                return Term(_OVER_LOOPS[name], getattr(loop, name))
            case "applies", [operand]:
                return Term(YES_NO, runtime.applies(self.term(operand).run))
            case "assumed", [ast.Name(fact)] if fact in self.scope.assumable:
                self.names.add(fact)
                return Term(YES_NO, runtime.assumed(fact))
            case "chance", [condition, ast.Name(roll)] if roll in self.scope.rolls:
                holds = self.what_if(condition, roll)
                return Term(CHANCE, lambda context: context.chance(holds, roll))
            case "some", [condition, ast.Name(fan)] if fan in self.scope.fans:
                holds = self.what_if(condition, fan)
                return Term(YES_NO, lambda context: context.some(holds, fan))
            case "given", [ast.Name(table)] if table == self.scope.table:
                self.names.add(table)
                return Term(YES_NO, lambda context: runtime.given(context.read(table)))
            case "given", [ast.Attribute(record, field)]:
                owner = self.term(record)
                self.field(owner, field)
                return Term(
                    YES_NO, strict(lambda _, r: runtime.given(r.fields[field]), [owner.run])
                )
        if name in _FORMS:
            raise ExpressionError(_USAGE.get(name) or f"Write it as {name}(… for x in a list).")
        if name not in functions.FUNCTIONS:
            raise ExpressionError(no_such("function", name, [*functions.FUNCTIONS, *_FORMS]))
        return self.apply(name, [self.term(argument) for argument in arguments])

    def what_if(self, condition: ast.expr, varied: str) -> Run:
        if self.in_what_if:
            raise ExpressionError("One chance() or some() cannot be used inside another.")
        outer, self.names, self.in_what_if = self.names, {varied}, True
        holds = self.typed(condition, YES_NO).run
        self.what_if_over |= self.names
        self.names, self.in_what_if = outer | self.names, False
        cost = syntax.size(condition)

        def charged(context: Context) -> Value:
            context.budget.spend(cost)
            return holds(context)

        return charged

    def apply(self, name: str, arguments: list[Term]) -> Term:
        types = [argument.type for argument in arguments]
        for signature in functions.FUNCTIONS[name]:
            if signature.accepts(types):
                run = strict(signature.call, [argument.run for argument in arguments])
                return Term(signature.returns(types), run)
        wanted = ", ".join(map(str, functions.FUNCTIONS[name][0].parameters))
        given = ", ".join(map(str, types)) or "nothing"
        raise ExpressionError(f"{quoted(name)} takes {wanted}; here it is given {given}.")


_USAGE = {
    "applies": "Write it as applies(a finding).",
    "assumed": "Write it as assumed(a fact that has an assumed value).",
    "chance": "Write it as chance(a condition, a fact whose type is roll).",
    "given": "Write it as given(the table), or given(a record’s field).",
    "some": "Write it as some(a condition, a finding whose type is fan).",
}
