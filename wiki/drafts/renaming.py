"""Carries an item's new name through a document, so that a rename is one edit."""

import re
from copy import deepcopy
from typing import Any

from wiki.drafts.documents import (
    RulebookDocument,
    listed_under,
    named_items,
    replace_items,
)

# The sections whose items an expression can name.
SECTIONS_IN_EXPRESSIONS = ("facts", "findings", "effects")
# The sections whose items are named in links or the API, and so keep their old names as aliases.
SECTIONS_WITH_ALIASES = ("facts", "findings", "questions")

# The section and the key that refer to a step, and to a lane.
_REFERRED_TO_BY = {"steps": ("findings", "step"), "lanes": ("questions", "lane")}

# The keys under which the name of a fact or a finding can appear, by what the key holds.
_EXPRESSION_KEYS = {
    "add",
    "assume_from",
    "arc",
    "at",
    "avoid",
    "base",
    "dice",
    "each",
    "gap",
    "heading",
    "length",
    "measured",
    "measured_if",
    "moved",
    "only_if",
    "reach",
    "shows",
    "then",
    "to",
    "try_angles",
    "when",
}
_SENTENCE_KEYS = {"because", "say", "not_applicable", "label"}
_PATH_KEYS = {"finding", "answer", "findings", "odds", "facts", "by", "of", "varies", "ignoring"}
_PATH_LIST_KEYS = {
    *_PATH_KEYS,
    "ask_once_given",
    "asks",
    "charger",
    "disputed",
    "featured",
    "not_applicable",
    "not_covered",
    "refused",
    "target",
}
_PATH_MAPPING_KEYS = {"given", "opens_with", "premise", "sets", "supposing", "expect", "needs"}
# These hold plain values, which may happen to look like the keys above.
_LITERAL_KEYS = {"choices", "assume"}
# These sections name no fact or finding, whatever their keys are called.
_SECTIONS_WITHOUT_NAMES = {"abilities", "effects", "catalogue"}

# An expression within a sentence, as in "It is {gap} away."
_PLACEHOLDER = re.compile(r"\{[^{}]*\}")
# An inch mark is matched with its digit, so that it does not open a string.
_QUOTED = r"""[0-9]"|'[^']*'|"[^"]*"|‘[^’]*’"""


def rename_references(
    document: RulebookDocument, section: str, old: str, new: str
) -> RulebookDocument:
    """Returns a document in which everything that referred to an item uses its new name."""
    if section == "rules":
        rules = [_rename_in_list(rule, "overrides", old, new) for rule in document["rules"]]
        return {**document, "rules": rules}
    if section == "effects":
        document = _rename_kind_in_abilities(document, old, new)
    if section in SECTIONS_IN_EXPRESSIONS:
        return _Renamer(old, new).rename_in_document(document)
    if section in _REFERRED_TO_BY:
        return _rename_under_key(document, *_REFERRED_TO_BY[section], old, new)
    if section == "circumstances":
        questions = [
            (name, _rename_in_list(question, "featured", old, new))
            for name, question in named_items(document, "questions")
        ]
        return replace_items(document, "questions", questions)
    # Nothing in a document refers to a question or an example, and an ability keeps its id.
    return document


def _rename_under_key(
    document: RulebookDocument, section: str, key: str, old: str, new: str
) -> RulebookDocument:
    """Renames the one id that each item of a section has under `key`."""
    items = []
    for name, item in named_items(document, section):
        is_referring = isinstance(item, dict) and item.get(key) == old
        items.append((name, item | {key: new} if is_referring else item))
    return replace_items(document, section, items)


def _rename_kind_in_abilities(document: RulebookDocument, old: str, new: str) -> RulebookDocument:
    if not named_items(document, "abilities"):
        return document
    abilities = deepcopy(named_items(document, "abilities"))
    for _, ability in abilities:
        for effect in listed_under(ability, "effects"):
            if isinstance(effect, dict) and effect.get("kind") == old:
                effect["kind"] = new
    return replace_items(document, "abilities", abilities)


def _rename_in_list(item: Any, key: str, old: str, new: str) -> Any:
    """Renames an id in the list that an item has under `key`."""
    if not isinstance(item, dict) or not isinstance(item.get(key), list):
        return item
    return {**item, key: [new if id == old else id for id in item[key]]}


def alias_later_names(old: RulebookDocument, newest: RulebookDocument) -> RulebookDocument:
    """Adds to an old document, as aliases, the names that its items have been given since.

    Links that use the newer names then go on working after a roll-back.
    """
    document = dict(old)
    for section in SECTIONS_WITH_ALIASES:
        if old.get(section) and newest.get(section):
            document[section] = _alias_items(old[section], newest[section])
    return document


def _alias_items(old_items: dict[str, Any], later_items: dict[str, Any]) -> dict[str, Any]:
    """Aliases the items of one section, or the fields of one fact."""
    items = dict(old_items)
    for name, old_item in old_items.items():
        for later_name, later_item in later_items.items():
            later_names = [later_name, *later_item.get("aliases", ())]
            if name not in later_names:
                continue

            item = dict(old_item)
            all_names = dict.fromkeys([*old_item.get("aliases", ()), *later_names])
            aliases = [alias for alias in all_names if alias not in old_items]
            if aliases:
                item["aliases"] = aliases
            fields = _alias_items(old_item.get("fields", {}), later_item.get("fields", {}))
            if fields:
                item["fields"] = fields
            items[name] = item
    return items


class _Renamer:
    """Replaces the name of one fact, finding or kind of effect. Every method returns a copy."""

    def __init__(self, old: str, new: str) -> None:
        self.old = old
        self.new = new
        # Quoted text is matched first, so that it is skipped. The name does not count after a dot,
        # where it is a field of something else, or before a bracket, where it is a function.
        self.quoted_or_name = re.compile(rf"({_QUOTED})|(?<![\w.]){re.escape(old)}(?!\w|\s*\()")

    def rename_in_document(self, document: RulebookDocument) -> RulebookDocument:
        renamed = {}
        for section, content in document.items():
            if section in _SECTIONS_WITHOUT_NAMES:
                renamed[section] = content
            elif isinstance(content, dict) and section != "drawing":
                # The drawing is a single item. Any other mapping holds items by name.
                renamed[section] = self._rename_in_named_items(content)
            else:
                renamed[section] = self._rename_in_item(content)
        return renamed

    def _rename_in_named_items(self, items: dict[str, Any]) -> dict[str, Any]:
        return {name: self._rename_in_item(item) for name, item in items.items()}

    def _rename_in_item(self, item: Any) -> Any:
        if isinstance(item, list):
            return [self._rename_in_item(member) for member in item]
        if isinstance(item, dict):
            return {key: self._rename_under(key, value) for key, value in item.items()}
        return item

    def _rename_under(self, key: str, value: Any) -> Any:
        """Renames within one of an item's values. The key says what kind of value it is."""
        if key in _LITERAL_KEYS:
            return value
        if isinstance(value, str):
            return self._rename_in_text(key, value)
        if isinstance(value, list) and key in _PATH_LIST_KEYS:
            return [self._rename_in_path(path) for path in value]
        if isinstance(value, dict):
            return self._rename_in_mapping(key, value)
        return self._rename_in_item(value)

    def _rename_in_mapping(self, key: str, mapping: dict[str, Any]) -> Any:
        if key == "needs":
            # Each finding maps to the facts that it must ask for.
            return {
                self._rename_in_path(finding): self._rename_under("facts", facts)
                for finding, facts in mapping.items()
            }
        if key in _PATH_MAPPING_KEYS:
            return {self._rename_in_path(path): value for path, value in mapping.items()}
        if key == "with":
            # Each local name maps to an expression, like the one under "when".
            return {name: self._rename_under("when", source) for name, source in mapping.items()}
        if key == "fields":
            return self._rename_in_named_items(mapping)
        return self._rename_in_item(mapping)

    def _rename_in_text(self, key: str, text: str) -> Any:
        if key in _SENTENCE_KEYS:
            return _PLACEHOLDER.sub(lambda match: self._rename_in_expression(match[0]), text)
        if key in _EXPRESSION_KEYS:
            return self._rename_in_expression(text)
        if key in _PATH_KEYS:
            return self._rename_in_path(text)
        return text

    def _rename_in_expression(self, source: str) -> str:
        return self.quoted_or_name.sub(lambda match: match[1] or self.new, source)

    def _rename_in_path(self, path: Any) -> Any:
        """Renames the first part of a dotted path, such as "table" in "table.target.x"."""
        if not isinstance(path, str):
            return path
        first, dot, rest = path.partition(".")
        if first != self.old:
            return path
        return f"{self.new}{dot}{rest}"
