"""Checks an expression's names and types, and compiles it to closures. Nothing is `eval`ed."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise

from resolver.errors import no_such_message, quoted
from resolver.expressions import functions, runtime, syntax
from resolver.expressions.comparisons import compile_comparison
from resolver.expressions.functions import compile_call
from resolver.expressions.loops import Clause, Loop
from resolver.expressions.runtime import Run, Term, constant, strict
from resolver.expressions.types import (
    ANY_LIST,
    CHANCE,
    NUMBER,
    YES_NO,
    ExpressionError,
    Type,
    TypeKind,
    common_type,
    list_of,
    require,
)
from resolver.limits import Limits
from resolver.typed_input import TypedInputError, parse_number

TRUTH_WORDS = {"true": True, "yes": True, "false": False, "no": False}

IT = "it"  # In an overlay: the piece that is being marked.

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
# These look like functions, but take a loop or a name where a function takes a value.
_SPECIAL_FORMS = {
    "any": "any(… for x in a list)",
    "all": "all(… for x in a list)",
    "run_at_end": "run_at_end(… for x in a list)",
    "applies": "applies(a finding)",
    "assumed": "assumed(a fact that has an assumed value)",
    "chance": "chance(a condition, a fact whose type is roll)",
    "given": "given(a fact), or given(a record’s field)",
    "lowest_roll": "lowest_roll(a condition, a fact whose type is roll)",
    "some": "some(a condition, a finding whose type is fan)",
}
_MAX_CLAUSES = 4
# A guess, to refuse the absurd on saving. What really bounds a loop is the budget of steps.
_LIKELY_ROWS = 20
_MAX_ROUNDS = 200_000
_STEPS_PER_ROUND = 4


@dataclass(frozen=True)
class Scope:
    """The names that an expression may use, and those that each special form accepts."""

    types: Mapping[str, Type]
    limits: Limits
    facts: Collection[str] = ()
    assumable: Collection[str] = ()
    rolls: Collection[str] = ()
    fans: Collection[str] = ()
    table: str | None = None
    marked_piece: Type | None = None  # The type of `it`, in an overlay.


@dataclass(frozen=True, eq=False)
class Expression:
    """A compiled expression.

    `names` are the facts and findings that it mentions. `what_if_names` are those of them that
    are inside chance() or some(). `size` and `depth` are those of its syntax tree.
    """

    source: str
    type: Type
    run: Run
    names: frozenset[str] = frozenset()
    size: int = 1
    depth: int = 1
    what_if_names: frozenset[str] = frozenset()


def compile_expression(source: str, scope: Scope, wanted: Type | None = None) -> Expression:
    """Compiles an expression, or raises an `ExpressionError`.

    Where a choice is wanted, its bare name is enough: `redirected`, not `'redirected'`.
    """
    if wanted and wanted.choices and source.strip() in wanted.choices:
        return Expression(source, wanted, constant(source.strip()))
    text, tree = syntax.parse(source, scope.limits)
    compiler = _Compiler(text, scope)
    term = compiler.compile_as(tree, wanted) if wanted else compiler.compile(tree)
    return Expression(
        source=text,
        type=term.type,
        run=term.run,
        names=frozenset(compiler.names),
        size=syntax.size(tree),
        depth=syntax.depth(tree),
        what_if_names=frozenset(compiler.what_if_names),
    )


class _Compiler:
    """Compiles the nodes of one expression, and collects the names that they mention."""

    def __init__(self, text: str, scope: Scope) -> None:
        self.text = text
        self.scope = scope
        self.variables: dict[str, Term] = {}
        if scope.marked_piece:
            self.variables[IT] = Term(scope.marked_piece, runtime.variable(IT))
        self.names: set[str] = set()
        self.what_if_names: set[str] = set()
        self.in_what_if = False
        self.likely_rounds = 1

    def source_of(self, node: ast.expr) -> str:
        # The offsets count bytes, not characters.
        return self.text.encode()[node.col_offset : node.end_col_offset].decode()

    def compile_as(self, node: ast.expr, wanted: Type) -> Term:
        term = self.compile(node)
        require(term.type, wanted, self.source_of(node))
        return term

    def compile(self, node: ast.expr) -> Term:
        """Compiles any node. These cases are the whitelist: all other syntax is refused."""
        match node:
            case ast.Constant():
                return self.literal(node)
            case ast.Name(name):
                return self.name(name)
            case ast.BoolOp(sign, operands):
                runs = [self.compile_as(operand, YES_NO).run for operand in operands]
                return Term(YES_NO, runtime.connective(runs, settled_by=isinstance(sign, ast.Or)))
            case ast.UnaryOp(ast.Not(), operand):
                return Term(YES_NO, runtime.negation(self.compile_as(operand, YES_NO).run))
            case ast.UnaryOp(ast.USub(), operand):
                return compile_call("-", [Term(NUMBER, constant(0)), self.compile(operand)])
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.compile_as(operand, NUMBER)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                terms = [self.compile(left), self.compile(right)]
                return compile_call(_OPERATORS[type(sign)], terms)
            case ast.Compare():
                return self.comparison(node)
            case ast.IfExp():
                return self.conditional(node)
            case ast.List(items) | ast.Tuple(items):
                return self.list_literal(items)
            case ast.Dict():
                return self.record_literal(node)
            case ast.ListComp() | ast.GeneratorExp():
                loop, item_type = self.loop(node)
                return Term(list_of(item_type), loop.as_list)
            case ast.Attribute(record, field):
                owner = self.compile(record)
                return Term(_field_type(owner.type, field), runtime.field(owner.run, field))
            case ast.Subscript(items, index):
                return self.subscript(self.compile_as(items, ANY_LIST), index)
            case ast.Call(ast.Name(name), arguments, keywords=[]):
                return self.call(name, arguments)
        raise ExpressionError(f"{quoted(self.source_of(node))} is not part of the rule language.")

    def literal(self, node: ast.Constant) -> Term:
        if isinstance(node.value, bool):
            return Term(YES_NO, constant(node.value))
        if isinstance(node.value, str):
            choice = Type(TypeKind.TEXT, choices={node.value: node.value}, literal=True)
            return Term(choice, constant(node.value))
        try:
            # Read from the text, because Python has already rounded 0.1 to a float.
            number = parse_number(self.source_of(node), self.scope.limits)
        except TypedInputError as error:
            raise ExpressionError(str(error)) from None
        return Term(NUMBER, constant(number))

    def name(self, name: str) -> Term:
        if name in self.variables:
            return self.variables[name]
        if name in TRUTH_WORDS:
            return Term(YES_NO, constant(TRUTH_WORDS[name]))
        if name in self.scope.types:
            self.names.add(name)
            return Term(self.scope.types[name], runtime.fact_or_finding(name))
        if _is_a_choice(name, self.scope):
            raise ExpressionError(f"{quoted(name)} is a choice: write it in quotes, '{name}'.")
        known_names = [*self.scope.types, *self.variables]
        raise ExpressionError(no_such_message("fact or finding", name, known_names))

    def comparison(self, node: ast.Compare) -> Term:
        operands = map(self.compile, [node.left, *node.comparators])
        runs = []
        for sign, (left, right) in zip(node.ops, pairwise(operands), strict=True):
            runs.append(compile_comparison(left, sign, right))
        if len(runs) == 1:
            return Term(YES_NO, runs[0])
        # The middle of `a < b < c` runs twice, so chains inside it would double at each level.
        for middle in node.comparators[:-1]:
            if any(isinstance(inner, ast.Compare) for inner in ast.walk(middle)):
                raise ExpressionError(
                    "The middle of a chained comparison cannot hold a comparison."
                )
        return Term(YES_NO, runtime.connective(runs, settled_by=False))

    def conditional(self, node: ast.IfExp) -> Term:
        test = self.compile_as(node.test, YES_NO)
        if_true = self.compile(node.body)
        if_false = self.compile(node.orelse)
        run = runtime.conditional(test.run, if_true.run, if_false.run)
        return Term(common_type([if_true.type, if_false.type]), run)

    def list_literal(self, items: list[ast.expr]) -> Term:
        terms = [self.compile(item) for item in items]
        item_type = common_type([term.type for term in terms]) if terms else None
        return Term(list_of(item_type), runtime.list_literal([term.run for term in terms]))

    def record_literal(self, node: ast.Dict) -> Term:
        types = {}
        runs = {}
        for key, value in zip(node.keys, node.values, strict=True):
            if isinstance(key, ast.Constant) and isinstance(key.value, str):
                term = self.compile(value)
                types[key.value] = term.type
                runs[key.value] = term.run
        if len(types) != len(node.keys):
            raise ExpressionError("Write a record as {'name': …, 'other': …}, with each name once.")
        record_type = Type(TypeKind.RECORD, fields=types, keyed="name" in types)
        return Term(record_type, runtime.record_literal(runs))

    def subscript(self, items: Term, index: ast.expr) -> Term:
        item_type = items.type.item
        if item_type is None:
            raise ExpressionError("This list is always empty.")
        if isinstance(index, ast.Slice) and index.step is None:
            operands = [items.run, self.slice_end(index.lower), self.slice_end(index.upper)]
            return Term(items.type, strict(functions.items_between, operands))
        key = self.compile(index)
        if item_type.keyed and key.type.kind is TypeKind.TEXT:
            return Term(item_type, strict(functions.item_named, [items.run, key.run]))
        require(key.type, NUMBER, self.source_of(index))
        return Term(item_type, strict(functions.item_at, [items.run, key.run]))

    def slice_end(self, node: ast.expr | None) -> Run:
        if node is None:
            return constant(None)
        return self.compile_as(node, NUMBER).run

    def loop(self, node: ast.ListComp | ast.GeneratorExp) -> tuple[Loop, Type]:
        """Compiles a comprehension, and returns it with the type of its items."""
        if len(node.generators) > _MAX_CLAUSES:
            raise ExpressionError(f"A loop may have at most {_MAX_CLAUSES} “for” parts.")
        outer_variables = dict(self.variables)
        outer_rounds = self.likely_rounds
        clauses = [self.clause(generator) for generator in node.generators]
        element = self.compile(node.elt)
        self.variables = outer_variables
        self.likely_rounds = outer_rounds
        return Loop(clauses, element.run, _STEPS_PER_ROUND + syntax.size(node)), element.type

    def clause(self, generator: ast.comprehension) -> Clause:
        """Compiles one `for`, and brings its variable into scope."""
        source = self.compile_as(generator.iter, ANY_LIST)
        if not isinstance(generator.target, ast.Name) or generator.is_async:
            raise ExpressionError("“for” takes one new name, as in “for enemy in enemies”.")
        name = generator.target.id
        if name in self.scope.types or name in self.variables or name in TRUTH_WORDS:
            raise ExpressionError(f"{quoted(name)} is taken: give the loop another name.")
        if source.type.item is None:
            raise ExpressionError("This list is always empty.")
        self.likely_rounds *= _likely_length(generator.iter)
        if self.likely_rounds > _MAX_ROUNDS:
            raise ExpressionError(f"These loops would go round more than {_MAX_ROUNDS:,} times.")

        # The tests use the variable, whose key is the clause, so they are added last.
        clause = Clause(source.run, tests=[])
        self.variables[name] = Term(source.type.item, runtime.variable(clause))
        for test in generator.ifs:
            clause.tests.append(self.compile_as(test, YES_NO).run)
        return clause

    def call(self, name: str, arguments: list[ast.expr]) -> Term:
        if name in _SPECIAL_FORMS:
            return self.special_form(name, arguments)
        if name not in functions.FUNCTIONS:
            known_names = [*functions.FUNCTIONS, *_SPECIAL_FORMS]
            raise ExpressionError(no_such_message("function", name, known_names))
        return compile_call(name, [self.compile(argument) for argument in arguments])

    def special_form(self, name: str, arguments: list[ast.expr]) -> Term:
        match name, arguments:
            case "any", [ast.GeneratorExp() | ast.ListComp() as node]:
                return Term(YES_NO, self.loop_of_conditions(node).any)
            case "all", [ast.GeneratorExp() | ast.ListComp() as node]:
                return Term(YES_NO, self.loop_of_conditions(node).all)
            case "run_at_end", [ast.GeneratorExp() | ast.ListComp() as node]:
                return Term(NUMBER, self.loop_of_conditions(node).run_at_end)
            case "applies", [operand]:
                return Term(YES_NO, runtime.applies(self.compile(operand).run))
            case "assumed", [ast.Name(fact)] if fact in self.scope.assumable:
                self.names.add(fact)
                return Term(YES_NO, runtime.assumed(fact))
            case "chance", [condition, ast.Name(roll)] if roll in self.scope.rolls:
                holds = self.what_if(condition, roll)
                return Term(CHANCE, lambda context: context.chance(holds, roll))
            case "lowest_roll", [condition, ast.Name(roll)] if roll in self.scope.rolls:
                holds = self.what_if(condition, roll)
                return Term(NUMBER, lambda context: context.lowest_roll(holds, roll))
            case "some", [condition, ast.Name(fan)] if fan in self.scope.fans:
                holds = self.what_if(condition, fan)
                return Term(YES_NO, lambda context: context.some(holds, fan))
            case "given", [ast.Name(fact)] if fact in self.scope.facts:
                self.names.add(fact)
                return Term(YES_NO, runtime.fact_given(fact))
            case "given", [ast.Attribute(record, field)]:
                owner = self.compile(record)
                _field_type(owner.type, field)  # Refuses a field that the record does not have.
                return Term(YES_NO, runtime.field_given(owner.run, field))
        raise ExpressionError(f"Write it as {_SPECIAL_FORMS[name]}.")

    def loop_of_conditions(self, node: ast.ListComp | ast.GeneratorExp) -> Loop:
        loop, item_type = self.loop(node)
        require(item_type, YES_NO, self.source_of(node.elt))
        return loop

    def what_if(self, condition: ast.expr, varied: str) -> Run:
        """Compiles the condition of a chance() or a some(), which runs once for each value."""
        if self.in_what_if:
            raise ExpressionError("One chance() or some() cannot be used inside another.")
        outer_names = self.names
        self.names = {varied}
        self.in_what_if = True
        holds = self.compile_as(condition, YES_NO).run
        self.in_what_if = False
        self.what_if_names |= self.names
        self.names |= outer_names
        return runtime.with_cost(syntax.size(condition), holds)


def _field_type(record: Type, name: str) -> Type:
    if name not in record.fields:
        raise ExpressionError(no_such_message("field", name, record.fields))
    return record.fields[name]


def _is_a_choice(name: str, scope: Scope) -> bool:
    """Whether some fact or finding has a choice of this name."""
    for value_type in scope.types.values():
        choices = (value_type.item or value_type).choices
        if choices and name in choices:
            return True
    return False


def _likely_length(node: ast.expr) -> int:
    if isinstance(node, ast.List | ast.Tuple):
        return len(node.elts)
    return _LIKELY_ROWS
