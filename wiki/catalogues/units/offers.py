"""Finds the entries that players can pick, and the faction that each belongs to."""

from collections.abc import Iterator
from dataclasses import dataclass

from resolver.names import name_key
from wiki.catalogues.battlescribe.tree import Document, Node
from wiki.catalogues.units.contents import Item
from wiki.catalogues.units.library import Library
from wiki.catalogues.units.modifiers import Setting, is_hidden


@dataclass(frozen=True)
class Offer:
    """An entry that a faction's catalogue lets a player pick, in an ordinary army."""

    item: Item
    faction: Document
    setting: Setting

    @property
    def is_at_home(self) -> bool:
        """Whether the faction is surely the entry's own, and no ally or library."""
        if _is_library(self.faction):
            return False
        is_named = _is_named_in_keywords(self.faction, self.item)
        return is_named or _is_named_in_file(self.faction, self.item)


def find_offers(library: Library, with_stat_lines: set[Node]) -> list[Offer]:
    """One offer of each entry that may be a unit, from the faction that it is most at home in."""
    offers: list[Offer] = []
    for document in library.documents:
        for item in _root_items(library, document):
            if with_stat_lines.intersection(item.nodes):
                offers += _offers_of(item, document, library)
    best: dict[Node, Offer] = {}
    for offer in sorted(offers, key=_closeness, reverse=True):
        best.setdefault(offer.item.target.node, offer)

    # A library may come without its faction. Nothing links to its units, but they are still there.
    linked = {target.node for target in library.targets.values()}
    offered_from = {offer.item.target.document for offer in best.values()}
    for document in library.documents:
        if document in offered_from or not _is_library(document):
            continue
        for target in library.children(document.root, document, "sharedSelectionEntries"):
            if target.node in with_stat_lines and target.node not in linked:
                best[target.node] = _offer(Item(target), document, library)
    return sorted(best.values(), key=lambda offer: offer.faction.file_name)


def _root_items(library: Library, document: Document) -> Iterator[Item]:
    for entry in library.children(document.root, document, "selectionEntries"):
        yield Item(entry)
    for link in document.root.children("entryLinks"):
        target = library.targets.get(link)
        if target and target.type == "selectionEntry":
            yield Item(target, link)


def _offers_of(item: Item, document: Document, library: Library) -> Iterator[Offer]:
    yield _offer(item, document, library)
    if not _is_library(document):
        return
    # Allies import a library too, so only a faction that the entry names can claim it.
    for faction in library.factions_importing(document):
        if _is_named_in_keywords(faction, item) or _is_named_in_file(faction, item):
            yield _offer(item, faction, library)


def _offer(item: Item, faction: Document, library: Library) -> Offer:
    army = frozenset([faction.root.get("id"), _ordinary_force(library)]) - {""}
    return Offer(item, faction, Setting(army, (), {}))


def _ordinary_force(library: Library) -> str:
    """The id of the kind of army that a list builder offers first."""
    for system in library.game_systems:
        for force in system.root.children("forceEntries"):
            if not force.is_set("hidden"):
                return force.get("id")
    return ""


def _closeness(offer: Offer) -> tuple[bool, ...]:
    """How well an entry belongs to a faction, with the weightiest sign first."""
    is_faction = not _is_library(offer.faction)
    return (
        is_faction and offer.faction is offer.item.target.document,
        is_faction and _is_named_in_keywords(offer.faction, offer.item),
        is_faction and _is_named_in_file(offer.faction, offer.item),
        not is_hidden(offer.item.nodes, offer.setting.within(offer.item.ids)),
        is_faction,
    )


def _is_library(document: Document) -> bool:
    return document.root.is_set("library")


def _is_named_in_keywords(faction: Document, item: Item) -> bool:
    keywords = item.target.node.children("categoryLinks")
    return any(_is_named_in(keyword.name, faction) for keyword in keywords)


def _is_named_in_file(faction: Document, item: Item) -> bool:
    return _is_named_in(item.target.document.root.name, faction)


def _is_named_in(text: str, faction: Document) -> bool:
    # A catalogue's name may start with its alliance, as in "Highlands - Hill Clans".
    words = name_key(faction.root.name.rpartition(" - ")[2]).split()
    return set(words) <= set(name_key(text).split())
