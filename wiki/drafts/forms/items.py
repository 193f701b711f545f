"""The form for one item of a draft: a rule, a fact, a finding, a question or an example."""

import re
from typing import Any

from django import forms

from wiki.articles.models import Game
from wiki.articles.titles import unused_name
from wiki.drafts.documents import NAME_KEYS, RulebookDocument, items_by_name
from wiki.drafts.forms.item_fields import (
    ITEM_FIELDS,
    NAME_FIELDS,
    InputKind,
    ItemField,
    headline_fields,
)
from wiki.drafts.forms.vocabulary import Vocabulary, build_vocabulary, ruling_titles
from wiki.rulebooks.models import Draft
from wiki.text.yaml_read import FileError, parse_yaml
from wiki.text.yaml_write import dump_yaml

_SPARE_HEADLINES = 2
_MOST_HEADLINES = 40
_LONGEST_NAME = 200
_LONGEST_VALUE = 70_000
_FEWEST_ROWS = 2
_MOST_ROWS = 14
_CHARACTERS_PER_ROW = 80
TRUE_WORDS = ("yes", "true", "on", "1")
_LISTED_NAME = re.compile(r"[^\s,]+")


class ItemForm(forms.Form):
    """Edits one item. It checks only enough to save, and compiling the draft checks the rest.

    Keys that have no field here are left as they are, and are edited in the text view.
    """

    def __init__(
        self, section: str, name: str, item: Any, vocabulary: Vocabulary, data: Any
    ) -> None:
        super().__init__(data, auto_id="item--%s")
        self.section = section
        self.vocabulary = vocabulary
        self.original = item if isinstance(item, dict) else {}
        self.item_fields = list(ITEM_FIELDS[section])
        if section == "questions":
            for index in range(_count_headline_rows(self.original)):
                self.item_fields += headline_fields(index)

        self.fields["name"] = _build_name_field(section, name)
        for field in self.item_fields:
            value = _get_nested(self.original, field.key)
            self.fields[field.key] = _build_field(field, value, vocabulary)

    def clean(self) -> dict[str, Any]:
        """Parses the fields that hold lists of names or YAML."""
        for field in self.item_fields:
            text = self.cleaned_data.get(field.key)
            if field.kind is InputKind.NAMES and text is not None:
                self.cleaned_data[field.key] = _LISTED_NAME.findall(text)
            elif field.kind is InputKind.YAML and text:
                try:
                    self.cleaned_data[field.key] = _parse_yaml_value(text)
                except FileError as error:
                    _place, _, message = str(error).partition(": ")
                    self.add_error(field.key, message)
        return self.cleaned_data

    def build_item(self) -> dict[str, Any]:
        """Returns the item as edited. Its keys stay in order, and blank fields are left out."""
        entered = self._entered_values()
        item = self.original | entered
        for field in self.item_fields:
            top_key, _, _ = field.key.partition(".")
            if top_key not in entered:
                item.pop(top_key, None)
        return item

    def _entered_values(self) -> dict[str, Any]:
        entered: dict[str, Any] = {}
        if self.section in NAME_KEYS:
            entered[NAME_KEYS[self.section]] = self.cleaned_data["name"]

        for field in self.item_fields:
            value = self.cleaned_data[field.key]
            # Typing [] or {} gives a value. It is not the same as leaving the field blank.
            is_empty_collection = field.kind is InputKind.YAML and value in ([], {})
            if value is True:
                _set_nested(entered, field.key, "yes")
            elif value or is_empty_collection:
                _set_nested(entered, field.key, value)

        if "headlines" in entered:
            # They were collected by row number, and blank rows left gaps.
            entered["headlines"] = list(entered["headlines"].values())
        if self.section == "examples":
            entered.setdefault("given", {})
        return entered


def build_item_form(
    draft: Draft, section: str, name: str | None, ruling_id: str, data: Any
) -> ItemForm:
    """Builds the form for one of a draft's items, or for a new item if `name` is None.

    A new item starts out citing the ruling `ruling_id`, if the game has that ruling.
    """
    document = draft.data
    if name is None:
        name, item = _suggest_rule(draft.game, document, ruling_id)
    else:
        item = items_by_name(document, section)[name]
    vocabulary = build_vocabulary(document, ruling_titles(draft.game))
    return ItemForm(section, name, item, vocabulary, data)


def _suggest_rule(
    game: Game, document: RulebookDocument, ruling_id: str
) -> tuple[str, dict[str, Any]]:
    """Returns an id and first values for a new rule that encodes a ruling."""
    ruling = game.rulings.live().filter(key=ruling_id).first()
    if ruling is None:
        return "", {}
    rules = items_by_name(document, "rules")
    rule_id = unused_name(ruling_id, rules.__contains__)
    return rule_id, {"because": f"{ruling.article.title}.", "cites": [ruling_id]}


def _count_headline_rows(question: dict[str, Any]) -> int:
    headlines = question.get("headlines")
    if not isinstance(headlines, list):
        return _SPARE_HEADLINES
    return min(len(headlines) + _SPARE_HEADLINES, _MOST_HEADLINES)


def _parse_yaml_value(text: str) -> Any:
    # The reader takes only a mapping, and this text may be a list or a single word.
    indented = "".join(f"\n  {line}" for line in text.splitlines())
    return parse_yaml(f"value:{indented}", "").data["value"]


def _get_nested(item: dict[str, Any], dotted_key: str) -> Any:
    """The value at a key such as "headlines.0.say", or None if the item has none there."""
    value: Any = item
    for part in dotted_key.split("."):
        if isinstance(value, dict):
            value = value.get(part)
        elif isinstance(value, list) and part.isdigit() and int(part) < len(value):
            value = value[int(part)]
        else:
            return None
    return value


def _set_nested(item: dict[str, Any], dotted_key: str, value: Any) -> None:
    *outer_keys, last_key = dotted_key.split(".")
    mapping = item
    for key in outer_keys:
        mapping = mapping.setdefault(key, {})
    mapping[last_key] = value


def _build_name_field(section: str, name: str) -> forms.Field:
    field = NAME_FIELDS[section]
    return forms.RegexField(
        rf"^{field.pattern}\Z",
        label=field.label,
        help_text=field.help_text,
        max_length=_LONGEST_NAME,
        strip=True,
        initial=name,
        error_messages={"invalid": field.help_text or "This must be one line."},
    )


def _build_field(field: ItemField, value: Any, vocabulary: Vocabulary) -> forms.Field:
    text = _initial_text(field, value)
    common: dict[str, Any] = {"label": field.label, "help_text": field.help_text, "required": False}
    if field.kind is InputKind.CHECKBOX:
        return forms.BooleanField(initial=text.lower() in TRUE_WORDS, **common)
    if field.kind is InputKind.SELECT:
        choices = _select_choices(text, vocabulary[field.words])
        return forms.ChoiceField(initial=text, choices=choices, **common)
    widget = _build_text_widget(field, text)
    return forms.CharField(initial=text, widget=widget, max_length=_LONGEST_VALUE, **common)


def _initial_text(field: ItemField, value: Any) -> str:
    if field.kind is InputKind.YAML:
        return "[]" if value == [] else dump_yaml(value)
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return str(value or "")


def _select_choices(current: str, words: dict[str, str]) -> list[tuple[str, str]]:
    # The current value is offered even if it is an error, so that saving does not drop it.
    descriptions = {"": "", current: "", **words}
    choices = []
    for word, description in descriptions.items():
        label = f"{description} ({word})" if description else word
        choices.append((word, label))
    return choices


def _build_text_widget(field: ItemField, text: str) -> forms.Widget:
    widget: forms.Widget
    if field.kind in (InputKind.TEXT, InputKind.YAML):
        rows_needed = text.count("\n") + len(text) // _CHARACTERS_PER_ROW + 1
        rows = min(max(rows_needed, _FEWEST_ROWS), _MOST_ROWS)
        widget = forms.Textarea({"rows": rows})
    else:
        widget = forms.TextInput()
    if field.words:
        widget.attrs["data-completes"] = field.words
        widget.attrs["autocomplete"] = "off"
        widget.attrs["autocapitalize"] = "off"
    return widget
