"""Adds, changes and removes one item of a draft."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from resolver.abilities import Role
from resolver.loading.schema import LANGUAGE, SINCE_LANGUAGE_2
from wiki.accounts.models import User
from wiki.drafts.ability_names import add_markers
from wiki.drafts.documents import (
    NamedItems,
    RulebookDocument,
    items_by_name,
    listed_under,
    named_items,
    replace_items,
)
from wiki.drafts.new_rulings import NewRuling, write_ruling
from wiki.drafts.operations import DraftError, save_document
from wiki.drafts.renaming import SECTIONS_IN_EXPRESSIONS, SECTIONS_WITH_ALIASES, rename_references
from wiki.locking import write_lock
from wiki.rulebooks.models import Draft


@dataclass(frozen=True)
class ItemEdit:
    """An item as its form has it. It replaces the one called `old_name`, unless that is None."""

    section: str
    old_name: str | None
    name: str
    item: dict[str, Any]
    # The item that it is moved in front of. Blank leaves it in place, or puts a new one last.
    before: str = ""
    # For a rule: the rules that name it in their own `overrides`.
    overridden_by: Sequence[str] = ()
    # The abilities that its rows name, which are added to the draft if need be.
    abilities: Sequence[tuple[Role, str]] = ()


@write_lock()
def save_item(
    draft: Draft, version: int, edit: ItemEdit, ruling: NewRuling | None, author: User
) -> None:
    """Saves an item, along with any ruling that is written for it to cite."""
    if ruling:
        cites = [*listed_under(edit.item, "cites"), write_ruling(draft.game, author, ruling)]
        edit = replace(edit, item=edit.item | {"cites": cites})
    save_document(draft, version, apply_edit(draft.data, edit))


def apply_edit(document: RulebookDocument, edit: ItemEdit) -> RulebookDocument:
    """Returns the document with an item in it. A new name is carried to all that refers to it."""
    section, old_name, name, item = edit.section, edit.old_name, edit.name, edit.item
    if name != old_name and name in names_in_use(document, section):
        raise DraftError(f"The draft already has one called “{name}”.")

    is_renamed = bool(old_name) and name != old_name
    if is_renamed and section in SECTIONS_WITH_ALIASES:
        aliases = [*item.get("aliases", []), old_name]
        item = item | {"aliases": [alias for alias in aliases if alias != name]}

    items = named_items(document, section)
    index = _index_of(items, old_name)
    if index is not None:
        del items[index]
    position = _index_of(items, edit.before) if edit.before else index
    items.insert(len(items) if position is None else position, (name, item))
    document = replace_items(document, section, items)
    if section in SINCE_LANGUAGE_2:
        document["language"] = str(LANGUAGE)

    if old_name and is_renamed:
        document = rename_references(document, section, old_name, name)
    if section == "rules":
        document = _set_overriders(document, name, edit.overridden_by)
    cites = listed_under(item, "cites") or listed_under(item.get("otherwise"), "cites")
    return add_markers(document, edit.abilities, cites)


def overriders_of(document: RulebookDocument, rule_id: str | None) -> list[str]:
    """The rules that name a rule in their own `overrides`."""
    rules = named_items(document, "rules")
    return [
        id for id, rule in rules if id != rule_id and rule_id in listed_under(rule, "overrides")
    ]


def _set_overriders(
    document: RulebookDocument, rule_id: str, overriders: Collection[str]
) -> RulebookDocument:
    to_change = set(overriders) ^ set(overriders_of(document, rule_id))
    rules = []
    for id, rule in named_items(document, "rules"):
        is_changed = id in to_change and isinstance(rule, dict)
        rules.append((id, _toggle_override(rule, rule_id) if is_changed else rule))
    return replace_items(document, "rules", rules)


def _toggle_override(rule: dict[str, Any], overridden_id: str) -> dict[str, Any]:
    overrides = listed_under(rule, "overrides")
    if overridden_id not in overrides:
        return rule | {"overrides": [*overrides, overridden_id]}
    rule = rule | {"overrides": [id for id in overrides if id != overridden_id]}
    if not rule["overrides"]:
        del rule["overrides"]
    return rule


def remove_item(draft: Draft, version: int, section: str, name: str | None) -> None:
    """Removes an item, if the draft has it. What refers to the item then shows as an error."""
    document = draft.data
    items = named_items(document, section)
    index = _index_of(items, name)
    if index is not None:
        del items[index]
    save_document(draft, version, replace_items(document, section, items))


def _index_of(items: NamedItems, name: str | None) -> int | None:
    for index, (item_name, _) in enumerate(items):
        if item_name == name:
            return index
    return None


def names_in_use(document: RulebookDocument, section: str) -> set[str]:
    """The names that a new item of a section cannot have."""
    # An expression could not tell a fact from a finding of the same name.
    sections = SECTIONS_IN_EXPRESSIONS if section in SECTIONS_IN_EXPRESSIONS else [section]
    return {name for each in sections for name in items_by_name(document, each)}
