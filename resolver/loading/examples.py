"""Checks and builds a rulebook's examples. Running them is `resolver.authoring.examples`."""

from collections.abc import Mapping

from resolver.errors import Path
from resolver.expressions.types import Kind
from resolver.limits import Limits
from resolver.loading.checker import Checker
from resolver.loading.schema import ExampleSchema, RulebookSchema
from resolver.rulebook import Example, Expectation, Finding
from resolver.situations.facts import Fact
from resolver.situations.read import read_situation
from resolver.typed_input import SpellingError, read_choice, read_date, read_number, read_yes_no
from resolver.values import Status, Value

_ROUNDED_FROM_PLACES = 4


def build_examples(
    book: RulebookSchema,
    facts: Mapping[str, Fact],
    findings: Mapping[str, Finding],
    checker: Checker,
) -> tuple[Example, ...]:
    checker.unique((("examples", i, "name"), each.name) for i, each in enumerate(book.examples))
    examples = []
    for index, shape in enumerate(book.examples):
        path = ("examples", index)
        expectations = _expectations(path, shape, findings, checker)
        if not shape.refused:
            with checker.at(*path, "given"):
                read_situation(shape.given, facts, checker.limits)
        with checker.at(*path, "as_of"):
            as_of = read_date(shape.as_of) if shape.as_of else None
            refused = frozenset(shape.refused)
            examples.append(Example(shape.name, shape.given, as_of, expectations, refused))
    return tuple(examples)


def _expectations(
    path: Path, shape: ExampleSchema, findings: Mapping[str, Finding], checker: Checker
) -> tuple[Expectation, ...]:
    statuses = [Status.NOT_APPLICABLE, Status.NOT_COVERED, Status.DISPUTED]
    expects = any([shape.expect, shape.needs, *(getattr(shape, status) for status in statuses)])
    if expects == bool(shape.refused):
        checker.refuse(path, "An example either expects some findings or lists “refused” facts.")
    found = [
        Expectation(name, status)
        for status in statuses
        for name in checker.known((*path, status), "finding", getattr(shape, status), findings)
    ]
    for name in checker.known((*path, "needs"), "finding", shape.needs, findings):
        found.append(Expectation(name, Status.NEEDS_FACTS, needs=frozenset(shape.needs[name])))
    for name in checker.known((*path, "expect"), "finding", shape.expect, findings):
        raw = shape.expect[name]
        with checker.at(*path, "expect", name):
            value = _value(raw, findings[name], checker.limits)
            found.append(Expectation(name, Status.DECIDED, value, _places(raw, findings[name])))
    return tuple(found)


def _value(raw: object, finding: Finding, limits: Limits) -> Value:
    match finding.type.kind:
        case Kind.YES_NO:
            return read_yes_no(raw)
        case Kind.NUMBER:
            return read_number(raw, limits, distance=True)
        case Kind.TEXT:
            return read_choice(raw, finding.type.choices) if finding.type.choices else str(raw)
        case Kind.LIST if isinstance(raw, list):
            return tuple(map(str, raw))
    raise SpellingError(f"This cannot be compared with {finding.type}.")


def _places(raw: object, finding: Finding) -> int | None:
    """0.5833 stands for 7/12, but 0.58 does not."""
    decimals = str(raw).partition(".")[2]
    rounded = finding.type.kind is Kind.NUMBER and decimals.isdigit()
    return len(decimals) if rounded and len(decimals) >= _ROUNDED_FROM_PLACES else None
