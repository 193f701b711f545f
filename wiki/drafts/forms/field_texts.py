"""Converts between a value in a draft's document, a field's text, and the field's rows."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.conf import settings

from resolver.expressions import syntax
from resolver.expressions.types import ExpressionError
from wiki.drafts.documents import is_yes
from wiki.drafts.forms.choices import choices_text, read_choices
from wiki.drafts.forms.fields import Entered, InputKind, ItemField
from wiki.drafts.forms.vocabulary import listed_names
from wiki.drafts.rows.conditions import fill_condition, read_condition
from wiki.drafts.rows.controls import MISSING, Rows, Values
from wiki.drafts.rows.lists import (
    fill_names,
    fill_pairs,
    fill_plain_value,
    read_names,
    read_pairs,
    read_plain_value,
)
from wiki.drafts.rows.values import fill_value, read_value
from wiki.text.yaml_read import FileError, parse_yaml
from wiki.text.yaml_write import dump_yaml

YAML_KINDS = (InputKind.YAML, InputKind.PAIRS, InputKind.PLAIN_VALUE)


class FieldRows(NamedTuple):
    """A field's text, and its rows. There are none if the text does not fit in rows."""

    text: str
    rows: Rows | None


def text_of(field: ItemField, value: Any) -> str:
    """A document's value, as the text of its field."""
    if field.kind in YAML_KINDS:
        return "[]" if value == [] else dump_yaml(value)
    if field.kind is InputKind.CHOICES:
        return choices_text(value)
    if field.kind is InputKind.CHECKBOX:
        return "on" if is_yes(value) else ""
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return str(value or "")


def value_of(field: ItemField, text: str) -> Any:
    """A field's text, as a document's value. Blank gives None. Raises `FileError` for bad YAML."""
    if not text.strip():
        return None
    if field.kind in YAML_KINDS:
        # The reader takes only a mapping, and this text may be a list or a single word.
        indented = "".join(f"\n  {line}" for line in text.splitlines())
        return parse_yaml(f"value:{indented}", "").data["value"]
    if field.kind is InputKind.CHOICES:
        return read_choices(text)
    if field.kind is InputKind.NAMES:
        return listed_names(text) or None
    if field.kind is InputKind.CHECKBOX:
        return "yes"
    return text.strip()


def says_the_same(field: ItemField, text: str, other: str) -> bool:
    """Whether two texts differ only in spacing that means nothing in this kind of field."""
    if field.kind in (*YAML_KINDS, InputKind.CHOICES):
        return text.strip().splitlines() == other.strip().splitlines()
    return text.split() == other.split()


def has_rows(field: ItemField) -> bool:
    if field.kind is InputKind.NAMES:
        return field.menu is not None
    return field.kind in (
        InputKind.CONDITION,
        InputKind.VALUE,
        InputKind.PAIRS,
        InputKind.PLAIN_VALUE,
    )


def read_rows(
    field: ItemField, text: str, posted: Mapping[str, str], entered: Entered
) -> FieldRows:
    """Settles whether a field's rows or its text were edited, and makes the other agree.

    A form sends both, along with the text as it was last shown. If the rows say what they said
    before, the text is kept letter for letter.
    """
    filled = _fill(field, text, entered)
    shown = posted.get(f"{field.key}:shown")
    were_rows_used = shown is not None and says_the_same(field, shown, text)
    if filled is None and not were_rows_used:
        return FieldRows(text, None)

    rows = Rows(posted if were_rows_used else filled or {}, field.label)
    rows_text = _read(field, rows, entered)
    if rows_text == MISSING and not any(control.value for control in rows.controls):
        # Nothing has been entered, which a field may well allow.
        for control in rows.controls:
            control.error = ""
        return FieldRows("", rows)

    if filled is not None and rows_text == _read(field, Rows(filled, ""), entered):
        return FieldRows(text, rows)
    return FieldRows(rows_text, rows)


def _fill(field: ItemField, text: str, entered: Entered) -> Values | None:
    """The rows' values for a text, or None if it cannot be read or does not fit in rows."""
    name = f"{field.key}:rows"
    try:
        value = value_of(field, text)
        if value is None:
            return {}
        if field.kind is InputKind.NAMES:
            return fill_names(value, name)
        if field.kind is InputKind.PAIRS:
            return fill_pairs(value, name, entered.subjects)
        if field.kind is InputKind.PLAIN_VALUE and field.wanted:
            return fill_plain_value(value, name, field.wanted(entered))
        _, node = syntax.parse(value, settings.RESOLVER_LIMITS)
    except (FileError, ExpressionError):
        return None
    if field.wanted:
        return fill_value(node, name, field.wanted(entered), entered.subjects)
    return fill_condition(node, name, entered.subjects)


def _read(field: ItemField, rows: Rows, entered: Entered) -> str:
    name = f"{field.key}:rows"
    only = field.subjects(entered) if field.subjects else None
    if field.menu:
        return text_of(field, read_names(rows, name, field.menu(entered)))
    if field.kind is InputKind.PAIRS:
        return text_of(field, read_pairs(rows, name, only or (), entered.subjects))
    if field.wanted is None:
        return read_condition(rows, name, entered.subjects, only)
    if field.kind is InputKind.VALUE:
        return read_value(rows, name, "value", field.wanted(entered), entered.subjects)
    value = read_plain_value(rows, name, "value", field.wanted(entered))
    return MISSING if value == MISSING else text_of(field, value)
