"""Reads and changes the ids of the rulings that a rulebook's document cites."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any

from wiki.drafts.documents import ItemKey, RulebookDocument, listed_under, named_items
from wiki.drafts.renaming import rename_references


def citations(document: Mapping[str, Any]) -> dict[ItemKey, list[str]]:
    """The ids that each item cites."""
    return {key: list(map(str, part["cites"])) for key, part in _citing_parts(document)}


def cited_ids(document: Mapping[str, Any]) -> set[str]:
    return {id for ids in citations(document).values() for id in ids}


def with_own_ids(parents: RulebookDocument, own_ids: Mapping[str, str]) -> RulebookDocument:
    """A parent's document, citing each ruling by the id that it has in the edition."""
    document = deepcopy(parents)
    new_rule_ids = {}
    for key, part in _citing_parts(document):
        for parents_id in part["cites"]:
            # The review knows the copy of a superseded rule by its ending: the successor's id.
            own_id = own_ids.get(parents_id, parents_id)
            is_named_for_it = key.section == "rules" and key.name.endswith(f"-{parents_id}")
            if is_named_for_it and own_id != parents_id:
                part["id"] = key.name.removesuffix(parents_id) + own_id
                new_rule_ids[key.name] = part["id"]
        part["cites"] = [own_ids.get(id, id) for id in part["cites"]]
    for old, new in new_rule_ids.items():
        document = rename_references(document, "rules", old, new)
    return document


def _citing_parts(document: Mapping[str, Any]) -> Iterator[tuple[ItemKey, dict[str, Any]]]:
    """Each mapping that has a list under "cites", with the item that it is or belongs to."""
    for section in ("rules", "findings", "effects", "abilities"):
        for name, item in named_items(document, section):
            part = item
            if section == "findings" and isinstance(item, dict):
                part = item.get("otherwise")
            if listed_under(part, "cites"):
                yield ItemKey(section, name), part
