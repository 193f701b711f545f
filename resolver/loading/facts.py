"""Checks and builds a rulebook's facts."""

from collections.abc import Mapping
from dataclasses import replace

from resolver.errors import Path, quoted
from resolver.expressions.types import DICE
from resolver.loading.checker import Checker
from resolver.loading.schema import FactSchema
from resolver.loading.tables import add_built_in_fields, build_measure, build_placing, check_tables
from resolver.situations.facts import NUMERIC_TYPES, Fact, FactType
from resolver.situations.phrases import parse_phrases
from resolver.situations.read import UNKNOWN, parse_value
from resolver.typed_input import parse_number
from resolver.values import Number

_TYPES_WITH_FIELDS = {FactType.RECORD, FactType.LIST, FactType.TABLE}
# For each key of a fact: the types that must have it, and the types that may.
_REQUIRED_BY = {
    "choices": {FactType.CHOICE, FactType.SET},
    "fields": _TYPES_WITH_FIELDS,
    "of": {FactType.NAME, FactType.NAMES},
    "dice": {FactType.ROLL},
}
ALLOWED_IN = {
    **_REQUIRED_BY,
    "of": {FactType.NAME, FactType.NAMES, FactType.ANGLE},
    "abilities_of": {FactType.SET},
    "assume_if_named": {FactType.YES_NO, FactType.CHOICE},
    "towards": {FactType.ANGLE},
    "reserved": {FactType.TABLE},
    "key": {FactType.LIST},
    "item": {FactType.LIST},
    "min": NUMERIC_TYPES | {FactType.LIST},
    "max": NUMERIC_TYPES | {FactType.LIST},
    "picture": {FactType.CHOICE},
    "less": NUMERIC_TYPES,
    "more": NUMERIC_TYPES,
}
_MAX_NESTING = 3
_MAX_WAYS_SAID = 300


def declare_facts(schemas: Mapping[str, FactSchema], checker: Checker) -> dict[str, Fact]:
    """Builds facts without their expressions, which cannot compile until every name has a type."""
    keyed_lists = [name for name, schema in schemas.items() if schema.key]
    check_tables(schemas, checker)
    return _declare_all(("facts",), schemas, keyed_lists, checker)


def compile_facts(
    declared: Mapping[str, Fact], schemas: Mapping[str, FactSchema], checker: Checker
) -> dict[str, Fact]:
    """Adds their expressions to the facts that `declare_facts` built."""
    facts = {}
    for name, fact in declared.items():
        path = ("facts", name)
        schema = schemas[name]
        assume_from = checker.optional_expression(
            (*path, "assume_from"), schema.assume_from, fact.value_type
        )
        dice = checker.optional_expression((*path, "dice"), schema.dice, DICE)
        measure = build_measure(fact, schema, checker)
        ask_once_given = checker.keep_known(
            (*path, "ask_once_given"), "fact", schema.ask_once_given, declared
        )
        followed = [phrase.follows for phrase in fact.said if phrase.follows]
        checker.keep_known((*path, "said"), "fact", followed, declared)
        facts[name] = replace(
            fact, assume_from=assume_from, ask_once_given=ask_once_given, dice=dice, measure=measure
        )
    return facts


def _declare_all(
    path: Path, schemas: Mapping[str, FactSchema], keyed_lists: list[str], checker: Checker
) -> dict[str, Fact]:
    """Builds the rulebook's facts, or the fields of one record."""
    spellings = []
    for name, schema in schemas.items():
        for spelling in (name, *schema.aliases):
            spellings.append(((*path, name), spelling))
    checker.require_unique(spellings)

    facts = {}
    for name, schema in schemas.items():
        facts[name] = _declare((*path, name), name, schema, keyed_lists, checker)
    return facts


def _declare(
    path: Path, name: str, schema: FactSchema, keyed_lists: list[str], checker: Checker
) -> Fact:
    schema = add_built_in_fields(schema)
    _check_keys_suit_type(path, schema, checker)
    _check_assumption(path, schema, checker)
    _check_record(path, schema, checker)
    # An angle's `of` names a base instead, which is checked with the table.
    if schema.type is not FactType.ANGLE:
        checker.require_known((*path, "of"), "list with a key", schema.of, keyed_lists)

    minimum = _read_bound((*path, "min"), schema.min, checker)
    if minimum is None and schema.type is FactType.DISTANCE:
        minimum = 0
    fact = Fact(
        name,
        schema.type,
        schema.label,
        help=schema.help,
        group=schema.group,
        choices=schema.choices,
        abilities_of=schema.abilities_of,
        minimum=minimum,
        maximum=_read_bound((*path, "max"), schema.max, checker),
        fields=_declare_all((*path, "fields"), schema.fields, keyed_lists, checker),
        key=schema.key,
        item=schema.item or "Entry",
        of=schema.of,
        assume_label=schema.assume_label,
        assume_if_named=schema.assume_if_named or "",
        aliases=tuple(schema.aliases),
        whose=schema.whose or "",
        said=parse_phrases(schema.said),
        picture=tuple(tuple(row) for row in schema.picture),
        less=schema.less,
        more=schema.more,
        towards=schema.towards,
        reserved=tuple(schema.reserved),
        placing=build_placing(schema),
    )
    _check_phrases((*path, "said"), fact, checker)
    # The assumed value is read like a player's input, which takes the fact itself.
    with checker.at(*path, "assume_if_named"):
        parse_value(schema.assume_if_named, fact, checker.limits)
    with checker.at(*path, "assume"):
        return replace(fact, assume=parse_value(schema.assume, fact, checker.limits))
    return fact


def _check_phrases(path: Path, fact: Fact, checker: Checker) -> None:
    if sum(phrase.way_count for phrase in fact.said) > _MAX_WAYS_SAID:
        checker.refuse(path, f"With their alternatives, these are over {_MAX_WAYS_SAID} phrases.")
    for phrase in fact.said:
        name = quoted(str(phrase))
        if len(phrase.words) == phrase.number_count and not (phrase.follows and phrase.words):
            checker.refuse(path, f"{name} needs a word.")
        elif phrase.value:
            if phrase.number_count:
                checker.refuse(path, f"{name} has an N, so it takes no “=”.")
            elif phrase.value != UNKNOWN:
                with checker.at(*path):
                    parse_value(phrase.value, fact, checker.limits)
        elif fact.type in NUMERIC_TYPES:
            most_numbers = 2 if fact.type in (FactType.ROLL, FactType.WHOLE) else 1
            if not 1 <= phrase.number_count <= most_numbers:
                checker.refuse(path, f"{name} needs one N for the number, or “=” and a value.")
        elif fact.type is not FactType.YES_NO or phrase.number_count:
            checker.refuse(path, f"{name} needs “=” and a value, and takes no N.")


def _check_keys_suit_type(path: Path, schema: FactSchema, checker: Checker) -> None:
    if schema.abilities_of and (schema.choices or "fields" in path):
        message = "A set of abilities is a fact of its own, and its choices are the abilities."
        checker.refuse((*path, "abilities_of"), message)
    for key, allowed_types in ALLOWED_IN.items():
        has_key = bool(getattr(schema, key))
        if has_key and schema.type not in allowed_types:
            checker.refuse((*path, key), f"A fact of type {schema.type} takes no “{key}”.")
        is_required = schema.type in _REQUIRED_BY.get(key, ()) and not schema.abilities_of
        if is_required and not has_key:
            checker.refuse(path, f"A fact of type {schema.type} needs “{key}”.")


def _check_assumption(path: Path, schema: FactSchema, checker: Checker) -> None:
    if schema.assume is not None and schema.assume_from is not None:
        checker.refuse(path, "Give “assume” or “assume_from”, not both.")
    if schema.assume_from and not schema.assume_label:
        checker.refuse(path, "“assume_from” needs an “assume_label” that tells players what it is.")
    if schema.abilities_of and (schema.assume not in ([], "[]", None) or schema.assume_from):
        checker.refuse((*path, "assume"), "Only [] can be assumed of abilities.")
    if schema.ask_once_given and schema.assume is None and schema.assume_from is None:
        checker.refuse(path, "“ask_once_given” lifts an assumption, and this fact has none.")
    if schema.assume_from and schema.type in _TYPES_WITH_FIELDS:
        checker.refuse(path, "Records cannot be assumed from an expression.")


def _check_record(path: Path, schema: FactSchema, checker: Checker) -> None:
    """Checks a list's key, and what a field may not have because it is inside a record."""
    if schema.key:
        key_field = schema.fields.get(schema.key)
        if key_field is None or key_field.type is not FactType.TEXT:
            checker.refuse((*path, "key"), "The key must be one of the fields, and of type text.")
    nesting = path.count("fields")
    is_computed = schema.assume_from or schema.dice or schema.measured or schema.off_table
    if nesting and is_computed:
        checker.refuse(path, "A field of a record cannot hold an expression.")
    if nesting and schema.ask_once_given:
        checker.refuse(path, "A field of a record takes no “ask_once_given”.")
    if nesting and schema.assume_if_named:
        checker.refuse(path, "A field of a record takes no “assume_if_named”.")
    if nesting > _MAX_NESTING:
        checker.refuse(path, f"Records may nest at most {_MAX_NESTING} deep.")


def _read_bound(path: Path, source: str | None, checker: Checker) -> Number | None:
    if source is not None:
        with checker.at(*path):
            return parse_number(source, checker.limits)
    return None
