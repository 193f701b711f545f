"""The three-way merge of a draft with a rulebook that was published after it was started.

"Base" is the rulebook that the draft began from, "mine" is the draft, and "theirs" is the newer
rulebook.
"""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from wiki.drafts.documents import (
    ITEMISED_SECTIONS,
    NAME_KEYS,
    ItemKey,
    RulebookDocument,
    flatten,
    listed_under,
)
from wiki.drafts.following_renames import follow_renames
from wiki.rulebooks.models import Draft, PublishedRulebook
from wiki.rulebooks.operations import editable_document
from wiki.text.diff import DiffSpan, diff_words
from wiki.text.yaml_write import dump_yaml

# Stands for an item or a key that one side does not have.
_ABSENT: Any = object()
# The result of merging a value that the two sides changed differently.
_CLASHING: Any = object()

# The lists whose order does not matter, so that both sides may add to them.
_SETS = ("cites", "overrides", "aliases")

_Key = TypeVar("_Key")


@dataclass(frozen=True)
class ItemClash:
    """An item that both sides changed, with each side's YAML. A side that removed it is blank."""

    label: str
    mine: str
    theirs: str

    @property
    def passages(self) -> list[list[DiffSpan]]:
        """Where the draft's side differs from the published one."""
        return diff_words(self.theirs, self.mine)


class MergedDocument(NamedTuple):
    """The result of a merge. Where an item clashes, the document holds the draft's version."""

    document: RulebookDocument
    clashes: list[ItemClash]


def base_document(draft: Draft) -> RulebookDocument:
    """The document that a draft began from. It is empty if the game had no rulebook.

    The starter's or a parent's newer rules began from its older ones, which the game may never have
    published as such.
    """
    if draft.base is None:
        return dict(json.loads(draft.began_from or "{}"))
    return editable_document(draft.base.data)


def merge_draft(
    draft: Draft, newest: PublishedRulebook | None, chosen_sides: Mapping[str, str]
) -> MergedDocument:
    """Merges into a draft's document whatever was published since it was started. Saves nothing."""
    if newest is None or newest == draft.base:
        return MergedDocument(draft.data, [])
    base = base_document(draft)
    theirs = editable_document(newest.data)
    # The merge matches items by name, so all three must call a renamed item by its new name.
    base, mine = follow_renames(base, draft.data, renamed_in=theirs)
    base, theirs = follow_renames(base, theirs, renamed_in=mine)
    return merge_documents(base, mine, theirs, chosen_sides)


def merge_documents(
    base: Mapping[str, Any],
    mine: Mapping[str, Any],
    theirs: Mapping[str, Any],
    chosen_sides: Mapping[str, str],
) -> MergedDocument:
    """Merges item by item, and within an item key by key.

    `chosen_sides` settles clashes: it maps a clash's label to "mine" or "theirs". That side wins
    only the keys that clash.
    """
    base_items = flatten(base)
    my_items = flatten(mine)
    their_items = flatten(theirs)

    document: RulebookDocument = {}
    clashes = []
    left_out = set()
    for my_key, their_key in _find_twins(base_items, my_items, their_items):
        label = f"{my_key.label}, added meanwhile as {their_key.name}"
        side = chosen_sides.get(label)
        left_out.add(my_key if side == "theirs" else their_key)
        if side is None:
            my_text = _item_text(my_items[my_key])
            clashes.append(ItemClash(label, my_text, _item_text(their_items[their_key])))

    for key in _merge_order(list(base_items), list(my_items), list(their_items)):
        if key in left_out:
            continue
        my_item = my_items.get(key, _ABSENT)
        their_item = their_items.get(key, _ABSENT)
        base_item = base_items.get(key, _ABSENT)
        side = chosen_sides.get(key.label)
        item = _merge_values(base_item, my_item, their_item, side)
        if item is _CLASHING:
            # Each side is shown as choosing it would leave the item.
            item = _merge_values(base_item, my_item, their_item, "mine")
            other = _merge_values(base_item, my_item, their_item, "theirs")
            clashes.append(ItemClash(key.label, _item_text(item), _item_text(other)))
        if item is not _ABSENT:
            _add_item(document, key, item)
    return MergedDocument(document, clashes)


def is_mergeable(document: Mapping[str, Any]) -> bool:
    """Whether a merge would keep all of a document. It loses items that lack a unique name."""
    rebuilt = merge_documents(document, document, document, {}).document
    return all(rebuilt.get(key) == value for key, value in document.items() if value)


def _find_twins(
    base: Mapping[ItemKey, Any], mine: Mapping[ItemKey, Any], theirs: Mapping[ItemKey, Any]
) -> list[tuple[ItemKey, ItemKey]]:
    """Pairs the rules that both sides added, or renamed, alike but for their ids.

    Keeping both would apply the rule twice, and double whatever it adds.
    """
    their_rules = _new_rules(theirs, base.keys() | mine.keys())
    twins = []
    for content, my_key in _new_rules(mine, base.keys() | theirs.keys()).items():
        if content in their_rules:
            twins.append((my_key, their_rules[content]))
    return twins


def _new_rules(items: Mapping[ItemKey, Any], known: Collection[ItemKey]) -> dict[str, ItemKey]:
    """The keys of the rules that are not `known`, by all that each rule says but its id."""
    keys = {}
    for key, item in items.items():
        if key.section == "rules" and key not in known and isinstance(item, dict):
            keys[json.dumps(item | {"id": ""}, sort_keys=True)] = key
    return keys


def _item_text(item: Any) -> str:
    if item is _ABSENT:
        return ""
    return dump_yaml(item)


def _add_item(document: RulebookDocument, key: ItemKey, item: Any) -> None:
    if key.section in NAME_KEYS:
        document.setdefault(key.section, []).append(item)
    elif key.section in ITEMISED_SECTIONS:
        document.setdefault(key.section, {})[key.name] = item
    else:
        document[key.section] = item


def _merge_order(base: list[_Key], mine: list[_Key], theirs: list[_Key]) -> list[_Key]:
    """Puts both sides' keys in one order: the draft's if it reordered anything, else theirs.

    Order matters because players see steps, facts and findings in the document's order.
    """
    shared = set(base) & set(mine)
    base_order = [key for key in base if key in shared]
    my_order = [key for key in mine if key in shared]
    if my_order != base_order:
        return _interleave(mine, theirs)
    return _interleave(theirs, mine)


def _interleave(leading: list[_Key], other: list[_Key]) -> list[_Key]:
    """Adds to `leading` the keys that only `other` has, each after the key it follows there."""
    order = list(leading)
    leading_keys = set(leading)
    previous = None
    for key in other:
        if key not in leading_keys:
            position = 0 if previous is None else order.index(previous) + 1
            order.insert(position, key)
        previous = key
    return order


def _merge_values(base: Any, mine: Any, theirs: Any, winner: str | None) -> Any:
    """Returns the merged value, which may be `_ABSENT`, or else `_CLASHING`."""
    # Mappings are merged even if they are equal, since equality ignores the order of their keys.
    if not all(isinstance(value, dict) for value in (base, mine, theirs)):
        if theirs == base:
            return mine
        if winner == "theirs" or mine in (base, theirs):
            return theirs
        return mine if winner == "mine" else _CLASHING

    merged = {}
    for key in _merge_order(list(base), list(mine), list(theirs)):
        sides = [side.get(key, _ABSENT) for side in (base, mine, theirs)]
        if key in _SETS and isinstance(mine.get(key), list) and isinstance(theirs.get(key), list):
            merged[key] = _merge_sets(listed_under(base, key), mine[key], theirs[key])
            continue
        value = _merge_values(sides[0], sides[1], sides[2], winner)
        if value is _CLASHING:
            return _CLASHING
        if value is not _ABSENT:
            merged[key] = value
    return merged


def _merge_sets(base: list[Any], mine: list[Any], theirs: list[Any]) -> list[Any]:
    """What either side added, and what both sides kept."""
    if mine == base:
        return theirs
    kept = [each for each in mine if each in theirs or each not in base]
    return kept + [each for each in theirs if each not in mine and each not in base]
