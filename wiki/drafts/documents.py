"""Reads, changes and compares a rulebook's document as named items.

A document is the rulebook as plain dicts, lists and strings. An item is one rule, fact,
circumstance, finding, kind of effect, ability, stat, question, step, lane or example. A draft may
have errors, so nothing here assumes a valid shape.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from wiki.text.diff import DiffSpan, diff_words
from wiki.text.yaml_write import dump_yaml

RulebookDocument = dict[str, Any]
NamedItems = list[tuple[str, Any]]

# The sections whose items are edited in forms.
SECTIONS = (
    "abilities",
    "rules",
    "facts",
    "circumstances",
    "findings",
    "effects",
    "stats",
    "questions",
    "steps",
    "lanes",
    "examples",
)
# These sections are lists, and each item holds its name under this key. The rest are mappings.
NAME_KEYS = {"rules": "id", "examples": "name"}
# The sections that are compared and merged item by item. Any other is taken as a whole.
ITEMISED_SECTIONS = (*SECTIONS, "rulings")

_TITLE_KEYS = {
    "abilities": "name",
    "examples": "name",
    "lanes": "mover",
    "questions": "title",
    "rules": "because",
}
_IRREGULAR_NOUNS = {"abilities": "ability", "effects": "kind of effect"}


class ItemKey(NamedTuple):
    """An item's section and name. The name is blank for a section that is taken as a whole."""

    section: str
    name: str

    @property
    def label(self) -> str:
        """The item in words, such as "rule falls-short"."""
        if not self.name:
            return self.section
        return f"{item_noun(self.section)} {self.name}"


class ItemDiff(NamedTuple):
    """The changed passages of one item, under a label such as "Changed: rule falls-short"."""

    label: str
    passages: list[list[DiffSpan]]


def item_noun(section: str) -> str:
    """What one item of a section is called: "rule" for "rules"."""
    return _IRREGULAR_NOUNS.get(section, section.removesuffix("s"))


def title_key(section: str) -> str:
    """The key whose text tells people which item of a section this is."""
    return _TITLE_KEYS.get(section, "label")


def named_items(document: Mapping[str, Any], section: str) -> NamedItems:
    """A section's items in order, with their names. A section of the wrong shape has no items."""
    content = document.get(section)
    if section in NAME_KEYS:
        if not isinstance(content, list):
            return []
        return [(_name_of(item, section), item) for item in content]
    if not isinstance(content, dict):
        return []
    return list(content.items())


def _name_of(item: Any, section: str) -> str:
    if not isinstance(item, dict):
        return ""
    return str(item.get(NAME_KEYS[section], ""))


def items_by_name(document: Mapping[str, Any], section: str) -> dict[str, Any]:
    """A section's items by name. Of two items with the same name, the later is returned."""
    return dict(named_items(document, section))


def listed_under(item: Any, key: str) -> list[Any]:
    """The list that an item has under a key. It is empty if either is of the wrong shape."""
    if isinstance(item, dict) and isinstance(item.get(key), list):
        return list(item[key])
    return []


def is_yes(value: Any) -> bool:
    """Whether a document's value says yes, in any of the ways that the loader takes."""
    return str(value).lower() in ("yes", "true", "on", "1")


def replace_items(document: Mapping[str, Any], section: str, items: NamedItems) -> RulebookDocument:
    """Returns a copy of the document in which the section holds just these items."""
    if section in NAME_KEYS:
        return {**document, section: [item for _, item in items]}
    return {**document, section: dict(items)}


def flatten(document: Mapping[str, Any]) -> dict[ItemKey, Any]:
    """Returns all the items of all the sections in one mapping, in the document's order."""
    flat = {}
    for section, content in document.items():
        if section not in ITEMISED_SECTIONS:
            flat[ItemKey(section, "")] = content
            continue
        for name, item in named_items(document, section):
            flat[ItemKey(section, name)] = item
    return flat


def compare_documents(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[ItemDiff]:
    """Lists the items that were added, removed or changed. Empty and absent count as the same."""
    old_items = flatten(old)
    new_items = flatten(new)
    diffs = []
    for key in old_items | new_items:
        old_item = old_items.get(key)
        new_item = new_items.get(key)
        if old_item == new_item or not (old_item or new_item):
            continue

        if key not in old_items:
            change = "New"
        elif key not in new_items:
            change = "Removed"
        else:
            change = "Changed"
        old_text = dump_yaml(old_item).rstrip("\n")
        new_text = dump_yaml(new_item).rstrip("\n")
        diffs.append(ItemDiff(f"{change}: {key.label}", diff_words(old_text, new_text)))
    return diffs
