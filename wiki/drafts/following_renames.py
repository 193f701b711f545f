"""Carries the renames that one side of a merge made into the base and the other side."""

from wiki.drafts.documents import (
    ItemKey,
    RulebookDocument,
    items_by_name,
    listed_under,
    named_items,
    replace_items,
)
from wiki.drafts.renaming import SECTIONS_WITH_ALIASES, rename_references


def follow_renames(
    base: RulebookDocument, other: RulebookDocument, *, renamed_in: RulebookDocument
) -> tuple[RulebookDocument, RulebookDocument]:
    """Returns `base` and `other` with the new name of each renamed fact, finding and question."""
    for old, new_name in _find_renames(base, renamed_in).items():
        base = _rename(base, old, new_name)
        other = _rename(other, old, new_name)
    return base, other


def _find_renames(base: RulebookDocument, later: RulebookDocument) -> dict[ItemKey, str]:
    """The new names of the base's items. A renamed item has its old name among its aliases."""
    renames = {}
    for section in SECTIONS_WITH_ALIASES:
        base_items = items_by_name(base, section)
        later_items = items_by_name(later, section)
        gone = [name for name in base_items if name not in later_items]
        for name, item in later_items.items():
            former_names = [alias for alias in listed_under(item, "aliases") if alias in gone]
            if former_names and name not in base_items:
                renames[ItemKey(section, former_names[0])] = name
    return renames


def _rename(document: RulebookDocument, old: ItemKey, new_name: str) -> RulebookDocument:
    if new_name in items_by_name(document, old.section):
        return document
    items = named_items(document, old.section)
    renamed = [(new_name if name == old.name else name, item) for name, item in items]
    document = replace_items(document, old.section, renamed)
    return rename_references(document, old.section, old.name, new_name)
