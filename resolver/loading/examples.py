"""Checks and builds a rulebook's examples. Running them is `resolver.authoring.examples`."""

from collections.abc import Mapping

from resolver.errors import Path
from resolver.expressions.types import TypeKind
from resolver.limits import Limits
from resolver.loading.checker import Checker
from resolver.loading.schema import ExampleSchema, RulebookSchema
from resolver.rulebook import Example, Expectation, Finding
from resolver.situations.facts import Fact
from resolver.situations.read import parse_situation
from resolver.typed_input import (
    TypedInputError,
    parse_choice,
    parse_date,
    parse_number,
    parse_yes_no,
)
from resolver.values import Status, Value

_ROUNDED_FROM_PLACES = 4


def build_examples(
    book: RulebookSchema,
    facts: Mapping[str, Fact],
    findings: Mapping[str, Finding],
    checker: Checker,
) -> tuple[Example, ...]:
    names = [(("examples", index, "name"), item.name) for index, item in enumerate(book.examples)]
    checker.require_unique(names)

    examples = []
    for index, schema in enumerate(book.examples):
        path = ("examples", index)
        expectations = _build_expectations(path, schema, findings, checker)
        if not schema.refused:
            with checker.at(*path, "given"):
                parse_situation(schema.given, facts, checker.limits)
        with checker.at(*path, "as_of"):
            as_of = parse_date(schema.as_of) if schema.as_of else None
            refused = frozenset(schema.refused)
            examples.append(Example(schema.name, schema.given, as_of, expectations, refused))
    return tuple(examples)


def _build_expectations(
    path: Path, schema: ExampleSchema, findings: Mapping[str, Finding], checker: Checker
) -> tuple[Expectation, ...]:
    names_by_status = {
        Status.NOT_APPLICABLE: schema.not_applicable,
        Status.NOT_COVERED: schema.not_covered,
        Status.DISPUTED: schema.disputed,
    }
    expects_findings = any([schema.expect, schema.needs, *names_by_status.values()])
    expects_refusal = bool(schema.refused)
    if expects_findings == expects_refusal:
        checker.refuse(path, "An example either expects some findings or lists “refused” facts.")

    expectations = []
    for status, names in names_by_status.items():
        for name in checker.keep_known((*path, status), "finding", names, findings):
            expectations.append(Expectation(name, status))
    for name in checker.keep_known((*path, "needs"), "finding", schema.needs, findings):
        needs = frozenset(schema.needs[name])
        expectations.append(Expectation(name, Status.NEEDS_FACTS, needs=needs))
    for name in checker.keep_known((*path, "expect"), "finding", schema.expect, findings):
        raw = schema.expect[name]
        with checker.at(*path, "expect", name):
            value = _read_expected_value(raw, findings[name], checker.limits)
            places = _rounded_places(raw, findings[name])
            expectations.append(Expectation(name, Status.DECIDED, value, places))
    return tuple(expectations)


def _read_expected_value(raw: object, finding: Finding, limits: Limits) -> Value:
    match finding.type.kind:
        case TypeKind.YES_NO:
            return parse_yes_no(raw)
        case TypeKind.NUMBER:
            return parse_number(raw, limits, distance=True)
        case TypeKind.TEXT if finding.type.choices:
            return parse_choice(raw, finding.type.choices)
        case TypeKind.TEXT:
            return str(raw)
        case TypeKind.LIST if isinstance(raw, list):
            return tuple(map(str, raw))
    raise TypedInputError(f"This cannot be compared with {finding.type}.")


def _rounded_places(raw: object, finding: Finding) -> int | None:
    """The decimal places that an expected number was rounded to, or None if it is exact.

    Only a long decimal counts as rounded: 0.5833 stands for 7/12, but 0.58 does not.
    """
    if finding.type.kind is not TypeKind.NUMBER:
        return None
    _, _, decimals = str(raw).partition(".")
    if decimals.isdigit() and len(decimals) >= _ROUNDED_FROM_PLACES:
        return len(decimals)
    return None
