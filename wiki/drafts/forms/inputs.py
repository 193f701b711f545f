"""The Django fields that hold the texts of an item's form."""

from typing import Any

from django import forms

from wiki.drafts.forms.field_texts import YAML_KINDS
from wiki.drafts.forms.fields import Entered, InputKind, ItemField
from wiki.drafts.renaming import SECTIONS_IN_EXPRESSIONS
from wiki.drafts.rows.controls import Options
from wiki.drafts.rows.lists import with_chosen

_LONGEST_NAME = 200
_LONGEST_VALUE = 70_000
_FEWEST_LINES = 2
_MOST_LINES = 14
_CHARACTERS_PER_LINE = 36  # On a phone.
_KINDS_WITH_LINES = (InputKind.TEXT, InputKind.CHOICES, InputKind.CONDITION, *YAML_KINDS)


def build_name_input(section: str) -> forms.Field:
    """The field for an item's own name, which only an example has to be given."""
    if section == "examples":
        label, pattern, advice = "Name", r".+", "What it shows, in one line."
    elif section in (*SECTIONS_IN_EXPRESSIONS, "stats"):
        label, pattern = "Name", r"[a-z][a-z0-9_]*"
        advice = "Lower-case letters, digits and underscores. Leave it blank to have one made."
    else:
        label, pattern = "Id", r"[a-z0-9]+(-[a-z0-9]+)*"
        advice = "Lower-case letters, digits and hyphens. Leave it blank to have one made."
    return forms.RegexField(
        rf"^{pattern}\Z",
        label=label,
        help_text=advice,
        max_length=_LONGEST_NAME,
        strip=True,
        required=section == "examples",
        error_messages={"invalid": advice},
    )


def build_input(field: ItemField, text: str, entered: Entered) -> forms.Field:
    common: dict[str, Any] = {"label": field.label, "help_text": field.help_text, "required": False}
    if field.kind is InputKind.CHECKBOX:
        return forms.BooleanField(**common)
    if field.kind is InputKind.SELECT and field.menu:
        menu = list(field.menu(entered))
        if field.may_be_blank:
            menu.insert(0, Options("", {"": ""}))
        return forms.ChoiceField(choices=_as_choices(with_chosen(menu, text)), **common)
    return forms.CharField(
        widget=_build_text_widget(field, text), max_length=_LONGEST_VALUE, **common
    )


def _as_choices(menu: list[Options]) -> list[Any]:
    choices: list[Any] = []
    for heading, labels in menu:
        if not heading:
            choices += labels.items()
        elif labels:
            choices.append((heading, list(labels.items())))
    return choices


def _build_text_widget(field: ItemField, text: str) -> forms.Widget:
    widget: forms.Widget = forms.TextInput()
    if field.kind in _KINDS_WITH_LINES:
        lines_needed = text.count("\n") + len(text) // _CHARACTERS_PER_LINE + 1
        widget = forms.Textarea({"rows": min(max(lines_needed, _FEWEST_LINES), _MOST_LINES)})
    if field.words:
        widget.attrs |= {"data-completes": field.words, "autocomplete": "off"}
    if field.words == "names":
        widget.attrs["autocapitalize"] = "off"
    return widget
