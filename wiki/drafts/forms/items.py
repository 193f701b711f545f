"""The form for one item of a draft, such as a rule, a fact or a question."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from wiki.articles.models import Game
from wiki.drafts.documents import (
    NAME_KEYS,
    RulebookDocument,
    item_noun,
    items_by_name,
    listed_under,
    title_key,
)
from wiki.drafts.forms.entries import MOST_ENTRIES, entries_in_use, rearrange
from wiki.drafts.forms.field_texts import has_rows, read_rows, says_the_same, text_of, value_of
from wiki.drafts.forms.fields import Entered, EntryList, InputKind, ItemField
from wiki.drafts.forms.inputs import build_input, build_name_input
from wiki.drafts.forms.item_fields import ITEM_FIELDS
from wiki.drafts.forms.new_rulings import NewRulingFields
from wiki.drafts.forms.vocabulary import ruling_titles
from wiki.drafts.items import ItemEdit, names_in_use
from wiki.drafts.naming import id_from, name_from
from wiki.drafts.new_rulings import NewRuling
from wiki.drafts.renaming import SECTIONS_IN_EXPRESSIONS
from wiki.drafts.rows.controls import Rows
from wiki.drafts.rows.subjects import Subjects
from wiki.text.yaml_read import FileError


@dataclass(frozen=True)
class ShownField:
    """A field that the form shows, and the entry of a list that it is in, such as "charts.0"."""

    field: ItemField
    rows: Rows | None
    entry: str = ""


class ItemForm(NewRulingFields):
    """Edits one item. It checks only enough to save, and compiling the draft checks the rest.

    Which fields it has depends on what has been entered. Keys that never have a field here are left
    as they are, and are edited in the text view.
    """

    def __init__(
        self,
        game: Game,
        document: RulebookDocument,
        section: str,
        saved_name: str | None,
        posted: Mapping[str, str] | None,
        *,
        suggested: Mapping[str, str] | None = None,
        may_write_rulings: bool = False,
    ) -> None:
        """`suggested` has texts that a new item starts out with."""
        saved = items_by_name(document, section).get(saved_name) if saved_name is not None else None
        self.section = section
        self.saved_name = saved_name
        self.original = saved if isinstance(saved, dict) else {}
        self.document = document

        if posted is None:
            self.texts = self.saved_texts() | dict(suggested or {})
        else:
            self.texts = self.adjust_posted(rearrange(posted))
        data = None if posted is None else self.texts
        super().__init__(data, initial=self.texts, auto_id="item--%s")
        self.offer_new_ruling(game, is_allowed=may_write_rulings)

        self.entered = Entered(
            self.texts, document, Subjects(document), ruling_titles(game), saved_name
        )
        self.shown: list[ShownField] = []
        self.fields["name"] = build_name_input(section)
        for field in ITEM_FIELDS[section]:
            if isinstance(field, EntryList):
                self._add_entries(field)
            else:
                self._add_field(field, self.entered)

    def saved_texts(self) -> dict[str, str]:
        """The text of every field, as the draft has the item."""
        texts = {"name": self.saved_name or ""}
        for field in ITEM_FIELDS[self.section]:
            if isinstance(field, ItemField):
                texts[field.key] = text_of(field, _get_nested(self.original, field.key))
                continue
            for index, entry in enumerate(listed_under(self.original, field.key)):
                for inner in field.fields:
                    text = text_of(inner, _get_nested(entry, inner.key))
                    texts[f"{field.key}.{index}.{inner.key}"] = text
        return texts

    def adjust_posted(self, texts: dict[str, str]) -> dict[str, str]:
        """Lets a kind of item act on buttons of its own, before its fields are read."""
        return texts

    def _add_entries(self, entries: EntryList) -> None:
        """Adds the entries that are in use, and the first field of a spare one."""
        in_use = entries_in_use(self.texts, entries.key)
        spare = max(in_use, default=-1) + 1
        for number, index in enumerate([*in_use, spare], start=1):
            entry = f"{entries.key}.{index}"
            entered = replace(self.entered, prefix=f"{entry}.")
            fields = entries.fields
            if index == spare:
                fields = fields[:1] if spare < MOST_ENTRIES else []
            for field in fields:
                label = f"{entries.noun.capitalize()} {number}: {field.label}"
                key = f"{entry}.{field.key}"
                placed = replace(field, key=key, label=label, is_rare=entries.is_rare)
                if index == spare:
                    self._add_field(replace(placed, help_text=entries.help_text), entered)
                else:
                    self._add_field(placed, entered, entry)

    def _add_field(self, field: ItemField, entered: Entered, entry: str = "") -> None:
        if field.is_shown and not field.is_shown(entered):
            self.texts.pop(field.key, None)
            return
        text = self.texts.get(field.key, "")
        rows = None
        if has_rows(field):
            text, rows = read_rows(field, text, self.texts, entered)
        self.texts[field.key] = text
        self.fields[field.key] = build_input(field, text, entered)
        self.shown.append(ShownField(field, rows, entry))

    def clean(self) -> dict[str, Any]:
        self.check_new_ruling()
        for field in ITEM_FIELDS[self.section]:
            entries = listed_under(self.original, field.key)
            if isinstance(field, EntryList) and len(entries) > MOST_ENTRIES:
                message = f"A form holds only {MOST_ENTRIES} {field.key}. Use the text view."
                self.add_error(None, message)
        self.values: dict[str, Any] = {}
        for shown in self.shown:
            key = shown.field.key
            row_errors = [control.error for control in shown.rows.controls] if shown.rows else []
            for message in dict.fromkeys(filter(None, row_errors)):
                self.add_error(key, message)
            if key not in self.cleaned_data:
                continue
            try:
                self.values[key] = self._parse(shown.field)
            except FileError as error:
                _place, _, message = str(error).partition(": ")
                self.add_error(key, message)
        return self.cleaned_data

    def _parse(self, field: ItemField) -> Any:
        """A field's value. One that was not edited stays exactly as the document has it."""
        cleaned = self.cleaned_data[field.key]
        if field.kind is InputKind.CHECKBOX:
            cleaned = "on" if cleaned else ""
        saved = _get_nested(self.original, field.key)
        if saved is not None and says_the_same(field, cleaned, text_of(field, saved)):
            return saved
        return value_of(field, cleaned)

    def build_edit(self) -> ItemEdit:
        """What a valid form asks to save."""
        item = self.build_item()
        name = self.cleaned_data["name"] or self.saved_name or self._make_name(item)
        if self.section in NAME_KEYS:
            name_key = NAME_KEYS[self.section]
            item = {name_key: name} | item | {name_key: name}
        abilities = [named for shown in self.shown if shown.rows for named in shown.rows.abilities]
        before = self.values.get("before") or ""
        return ItemEdit(self.section, self.saved_name, name, item, before, abilities=abilities)

    def build_item(self) -> dict[str, Any]:
        """The item as edited. Its keys stay in order, and blank fields are left out."""
        entered: dict[str, Any] = {}
        for shown in self.shown:
            value = self.values[shown.field.key]
            if shown.field.is_stored and value is not None:
                _set_nested(entered, shown.field.key, value)
        if self.section == "examples":
            entered.setdefault("given", {})

        item = dict(self.original)
        for field in ITEM_FIELDS[self.section]:
            key, _, _ = field.key.partition(".")
            if key not in entered:
                item.pop(key, None)
            elif isinstance(field, EntryList):
                item[key] = _keep_if_same(list(entered[key].values()), item.get(key))
            else:
                item[key] = _keep_if_same(entered[key], item.get(key))
        return item

    def build_ruling(self) -> NewRuling | None:
        """The ruling that was written in the form, for a kind of item that takes one."""
        return None

    def _make_name(self, item: Mapping[str, Any]) -> str:
        title = str(item.get(title_key(self.section), ""))
        taken = names_in_use(self.document, self.section)
        for section in (self.section, *SECTIONS_IN_EXPRESSIONS):
            for name, other in items_by_name(self.document, section).items():
                taken.update([name, *map(str, listed_under(other, "aliases"))])
        noun = item_noun(self.section).split()[-1]
        if self.section in (*SECTIONS_IN_EXPRESSIONS, "stats"):
            return name_from(title, taken, noun)
        return id_from(title, taken, noun)


def _keep_if_same(value: Any, saved: Any) -> Any:
    """Equal mappings may have their keys in different orders, which would show as a change."""
    return saved if value == saved else value


def _get_nested(item: Any, dotted_key: str) -> Any:
    """The value at a key such as "headlines.0.say", or None if the item has none there."""
    value = item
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
