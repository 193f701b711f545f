"""A condition as rows. All must hold, but a row may have "or" rows under it, of which one will do.

A part that no row can say stays an expression, in a row of its own.
"""

import ast
from collections.abc import Collection

from resolver.abilities import Role
from resolver.names import name_key
from wiki.drafts.rows.amounts import fill_amount, read_amount
from wiki.drafts.rows.controls import (
    AN_EXPRESSION,
    EXPRESSION,
    MISSING,
    MOST_ROWS,
    Options,
    Rows,
    Values,
)
from wiki.drafts.rows.subjects import NUMBER_TYPES, Subject, Subjects

_SIGNS: dict[type, str] = {
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
_OPPOSITES: dict[type, type[ast.cmpop]] = {
    ast.Gt: ast.LtE,
    ast.GtE: ast.Lt,
    ast.Lt: ast.GtE,
    ast.LtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
}
_YES_NO_TESTS = {"yes": "is yes", "no": "is no"}
_CHOICE_TESTS = {"==": "is", "!=": "is not"}
_NUMBER_TESTS = {
    ">": "is more than",
    ">=": "is at least",
    "<": "is less than",
    "<=": "is at most",
    **_CHOICE_TESTS,
}
_SET_TESTS = {"in": "has", "not in": "does not have"}
_FACT_TESTS = {"given": "was entered", "not given": "was not entered"}
_FINDING_TESTS = {"applies": "arises", "not applies": "does not arise"}
_TESTS_BY_TYPE = {
    "yes_no": _YES_NO_TESTS,
    "choice": _CHOICE_TESTS,
    "set": _SET_TESTS,
    **dict.fromkeys([*NUMBER_TYPES, "chance"], _NUMBER_TESTS),
}
# The subjects "the charger" and "the target". No name can start with a colon.
_ROLES = {f":{role}": role for role in Role}
_JOINTS = Options("", {"and": "and", "or": "or"})


def fill_condition(node: ast.expr, name: str, subjects: Subjects) -> Values:
    rows = []
    for requirement in _split(node, ast.And):
        for index, alternative in enumerate(_split(requirement, ast.Or)):
            rows.append(("or" if index else "and", alternative))
    if len(rows) >= MOST_ROWS:
        rows = [("and", node)]

    values = {}
    for index, (joint, test) in enumerate(rows):
        row = f"{name}:{index}"
        values[f"{row}:joint"] = joint
        values |= _fill_test(test, row, subjects)
    return values


def _split(node: ast.expr, joint: type[ast.boolop]) -> list[ast.expr]:
    """The parts that "and", or "or", joins at the top of a condition."""
    match node:
        case ast.BoolOp(sign, operands) if isinstance(sign, joint):
            parts = operands
        case ast.UnaryOp(ast.Not(), ast.BoolOp(sign, operands)) if not isinstance(sign, joint):
            parts = [_negated(operand) for operand in operands]
        case ast.Compare(ast.Name() as left, [ast.In()], [ast.List([_, *_] as items)]) if (
            joint is ast.Or
        ):
            parts = [ast.Compare(left, [ast.Eq()], [item]) for item in items]
        case ast.Compare(ast.Name() as left, [ast.NotIn()], [ast.List([_, *_] as items)]) if (
            joint is ast.And
        ):
            parts = [ast.Compare(left, [ast.NotEq()], [item]) for item in items]
        case _:
            return [node]
    return [inner for part in parts for inner in _split(part, joint)]


def _negated(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return node.operand
    if isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in _OPPOSITES:
        return ast.Compare(node.left, [_OPPOSITES[type(node.ops[0])]()], node.comparators)
    return ast.UnaryOp(ast.Not(), node)


def _fill_test(node: ast.expr, row: str, subjects: Subjects) -> Values:
    def filled(subject: str, test: str, value: str = "") -> Values:
        return {f"{row}:subject": subject, f"{row}:test": test, f"{row}:value": value}

    is_negated = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    maybe_not = "not " if is_negated else ""
    match _negated(node) if is_negated else node:
        case ast.Name(name) if name in subjects.markers:
            role, ability_name = subjects.markers[name]
            return filled(f":{role}", f"{maybe_not}in", ability_name)
        case ast.Name(name) if subjects.get(name).type == "yes_no":
            return filled(name, "no" if is_negated else "yes")
        case ast.Call(ast.Name(test), [ast.Name(name)], []) if test in _tests_of(
            subjects.get(name)
        ):
            return filled(name, f"{maybe_not}{test}")

    match node:
        case ast.Compare(ast.Name(name), [sign], [right]) if type(sign) in _SIGNS:
            subject = subjects.get(name)
            test = _SIGNS[type(sign)]
            if _TESTS_BY_TYPE.get(subject.type) is _NUMBER_TESTS:
                return filled(name, test) | fill_amount(right, f"{row}:value", subjects)
            choice = right.value if isinstance(right, ast.Constant) else None
            if subject.type == "choice" and test in _CHOICE_TESTS and choice in subject.choices:
                return filled(name, test, str(choice))
        case ast.Compare(
            ast.Constant(str(choice)), [ast.In() | ast.NotIn() as sign], [ast.Name(name)]
        ):
            if subjects.get(name).type == "set" and choice in subjects.get(name).choices:
                return filled(name, "in" if isinstance(sign, ast.In) else "not in", choice)
    return filled(EXPRESSION, "", ast.unparse(node))


def _tests_of(subject: Subject) -> dict[str, str]:
    """What a row can say of a subject. A set of abilities is spoken of as its side instead."""
    if subject.type not in _TESTS_BY_TYPE or (subject.type == "set" and not subject.choices):
        return {}
    return _TESTS_BY_TYPE[subject.type] | (_FACT_TESTS if subject.is_fact else _FINDING_TESTS)


def read_condition(
    rows: Rows, name: str, subjects: Subjects, only: Collection[str] | None = None
) -> str:
    """Reads the rows, and adds a spare one. With `only`, a new row can test only those."""
    used = [index for index in range(MOST_ROWS) if rows.values.get(f"{name}:{index}:subject")]
    spare = max(used, default=-1) + 1
    if spare < MOST_ROWS:
        used.append(spare)

    requirements: list[list[str]] = []
    for number, index in enumerate(used, start=1):
        row = f"{name}:{index}"
        label = f"row {number}"
        if index != spare and _follows_a_removed_and(rows, name, index, used):
            rows.values = {**rows.values, f"{row}:joint": "and"}
        is_alternative = bool(requirements) and rows.values.get(f"{row}:joint") == "or"
        rows.start_line(is_alternative=is_alternative)
        if requirements:
            rows.menu(f"{row}:joint", f"{label}, and or or", [_JOINTS], "slim")
        menu = _subject_menu(subjects, only, rows.values.get(f"{row}:subject", ""))
        subject_name = rows.menu(f"{row}:subject", label, menu, "wide")
        if not subject_name:
            continue
        if not is_alternative:
            requirements.append([])
        requirements[-1].append(_read_test(rows, row, label, subject_name, subjects))

    if len(requirements) == 1:
        return " or ".join(requirements[0])
    return " and ".join(map(_bracketed, requirements))


def _follows_a_removed_and(rows: Rows, name: str, index: int, used: list[int]) -> bool:
    """Whether a row has just become the first of its alternatives, which an "and" began."""
    previous = max((each for each in used if each < index), default=-1)
    joints = [rows.values.get(f"{name}:{gone}:joint") for gone in range(previous + 1, index)]
    return "and" in joints


def _bracketed(alternatives: list[str]) -> str:
    if len(alternatives) == 1:
        return alternatives[0]
    return f"({' or '.join(alternatives)})"


def _subject_menu(subjects: Subjects, only: Collection[str] | None, chosen: str) -> list[Options]:
    names = set()
    for name, subject in subjects.by_name.items():
        is_offered = (only is None or name in only) and name not in subjects.markers
        if _tests_of(subject) and (is_offered or name == chosen):
            names.add(name)

    sides = {f":{role}": f"The {role}" for role in subjects.roles}
    if only is not None and chosen not in sides:
        sides = {}
    blank = Options("", {"": "(take this row out)" if chosen else "Add a condition…"})
    menu = [blank, Options("Abilities", sides), *subjects.menu(names), AN_EXPRESSION]
    if chosen and not any(chosen in options.labels for options in menu):
        # It was removed while the form was open. Dropping the row would widen the condition.
        menu.append(Options("No longer there", {chosen: chosen}))
    return menu


def _read_test(rows: Rows, row: str, label: str, name: str, subjects: Subjects) -> str:
    value_name = f"{row}:value"
    value_label = f"{label}, value"
    if name == EXPRESSION:
        return f"({rows.expression_box(value_name, value_label)})"

    subject = subjects.get(name)
    tests = _SET_TESTS if name in _ROLES else _tests_of(subject)
    if not tests:
        return rows.refuse("The draft no longer has this.")
    test = rows.menu(f"{row}:test", f"{label}, test", [Options("", tests)])

    if name in _ROLES:
        marker = _read_ability(rows, value_name, value_label, _ROLES[name], subjects)
        return marker if test == "in" else f"not {marker}"
    if test in _YES_NO_TESTS:
        return name if test == "yes" else f"not {name}"
    if test in _FACT_TESTS | _FINDING_TESTS:
        return f"{test}({name})"
    if not subject.choices:
        return f"{name} {test} {read_amount(rows, value_name, value_label, subjects)}"

    choice = rows.required_menu(value_name, value_label, [Options("", subject.choices)])
    if test in _SET_TESTS:
        return f"'{choice}' {test} {name}"
    return f"{name} {test} '{choice}'"


def _read_ability(rows: Rows, name: str, label: str, role: Role, subjects: Subjects) -> str:
    ability_name = rows.box(name, label, "wide", words="abilities")
    if ability_name == MISSING:
        return MISSING
    if not name_key(ability_name):
        return rows.refuse("An ability’s name needs a letter or a digit.")
    marker = subjects.marker_of(role, ability_name)
    if marker in subjects.by_name and marker not in subjects.markers:
        return rows.refuse(f"Pick “{subjects.get(marker).label}” as the row’s subject instead.")
    rows.abilities.append((role, ability_name))
    return marker
