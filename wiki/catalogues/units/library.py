"""A set of catalogues, and the links between their entries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from wiki.catalogues.battlescribe.tree import Document, Kind, Node, UnreadableFileError

# The lists whose members a link can point to, under the `type` of such a link.
_TARGET_LISTS = {
    "selectionEntries": "selectionEntry",
    "sharedSelectionEntries": "selectionEntry",
    "selectionEntryGroups": "selectionEntryGroup",
    "sharedSelectionEntryGroups": "selectionEntryGroup",
    "profiles": "profile",
    "sharedProfiles": "profile",
    "rules": "rule",
    "sharedRules": "rule",
    "infoGroups": "infoGroup",
    "sharedInfoGroups": "infoGroup",
}
_LINK_LISTS = ("entryLinks", "infoLinks")
_MOST_NAMES_IN_A_CYCLE = 10


@dataclass(frozen=True, slots=True)
class Target:
    """What a link can point to. `type` is such as "profile" or "selectionEntryGroup"."""

    type: str
    node: Node
    document: Document


@dataclass(frozen=True)
class DanglingLink:
    file_name: str
    name: str


class Library:
    """Resolves each link within its own file, then its imports, and then the game system.

    Raises `UnreadableFileError` if links form a cycle.
    """

    def __init__(self, documents: Iterable[Document]) -> None:
        self.documents = _newest_of_each(documents)
        self.game_systems = [each for each in self.documents if each.kind is Kind.GAME_SYSTEM]
        self.missing_imports: list[DanglingLink] = []
        self.missing_file_ids: set[str] = set()
        self.dangling_links: list[DanglingLink] = []
        self.targets: dict[Node, Target] = {}
        # For each entry, group or link, the ones that it holds or points to.
        self._leads_to: dict[Node, list[Node]] = defaultdict(list)
        self._offered_by: dict[Document, list[Document]] = defaultdict(list)

        self._imports = self._find_imports()
        indexes = {document: _index(document) for document in self.documents}
        for document in self.documents:
            self._resolve_links(document, [indexes[each] for each in self._scope(document)])
        self._refuse_cycles()

    def children(self, node: Node, document: Document, *plurals: str) -> Iterator[Target]:
        """The node's own children in these lists, as a link to each would give them."""
        for plural in plurals:
            for child in node.children(plural):
                yield Target(_TARGET_LISTS[plural], child, document)

    def leading_to(self, wanted: Iterable[Node]) -> set[Node]:
        """These nodes, and all from which some chain of children and links reaches one."""
        reached_from = defaultdict(list)
        for node, others in self._leads_to.items():
            for other in others:
                reached_from[other].append(node)
        reached = set(wanted)
        waiting = list(reached)
        while waiting:
            newly_reached = set(reached_from[waiting.pop()]) - reached
            reached |= newly_reached
            waiting += newly_reached
        return reached

    def factions_importing(self, library: Document) -> list[Document]:
        """The catalogues that offer all that this one offers."""
        return self._offered_by[library]

    def _refuse_cycles(self) -> None:
        try:
            TopologicalSorter(self._leads_to).prepare()
        except CycleError as error:
            cycle: list[Node] = error.args[1][::-1]
            targets = [self.targets[node] for node in cycle[1:] if node in self.targets]
            names = [target.node.name or target.node.get("id") for target in targets]
            path = " → ".join([*names, names[0]][:_MOST_NAMES_IN_A_CYCLE])
            message = f"{targets[0].document.file_name}: Its links form a cycle: {path}."
            raise UnreadableFileError(message) from None

    def _find_imports(self) -> dict[Document, list[Document]]:
        """Catalogues may import each other, since an import only widens where links may point."""
        by_id = {document.root.get("id"): document for document in self.documents}
        imports: dict[Document, list[Document]] = {}
        for document in self.documents:
            imports[document] = []
            system_id = document.root.get("gameSystemId")
            if system_id and not self.game_systems:
                self.missing_imports.append(DanglingLink(document.file_name, "its game system"))
                self.missing_file_ids.add(system_id)
            for link in document.root.children("catalogueLinks"):
                imported = by_id.get(link.get("targetId"))
                if imported is None:
                    self.missing_imports.append(_dangling(link, document))
                    self.missing_file_ids.add(link.get("targetId"))
                    continue
                imports[document].append(imported)
                if link.is_set("importRootEntries"):
                    self._offered_by[imported].append(document)
        return imports

    def _scope(self, document: Document) -> list[Document]:
        """The files that a document's links may point into, nearest first."""
        scope = [document]
        seen = {document}
        for each in scope:
            for imported in self._imports[each]:
                if imported not in seen:
                    seen.add(imported)
                    scope.append(imported)
        return scope + self.game_systems

    def _resolve_links(self, document: Document, indexes: list[dict[str, Target]]) -> None:
        for plural, node in document.root.descendants():
            if plural in _LINK_LISTS:
                self._resolve(node, document, indexes)
            if plural in _LINK_LISTS or plural in _TARGET_LISTS:
                for name, children in node.lists.items():
                    if name in _LINK_LISTS or name in _TARGET_LISTS:
                        self._leads_to[node] += children

    def _resolve(self, link: Node, document: Document, indexes: list[dict[str, Target]]) -> None:
        for index in indexes:
            if target := index.get(link.get("targetId")):
                self.targets[link] = target
                self._leads_to[link].append(target.node)
                return
        self.dangling_links.append(_dangling(link, document))


def _dangling(link: Node, document: Document) -> DanglingLink:
    return DanglingLink(document.file_name, link.name or link.get("targetId"))


def _index(document: Document) -> dict[str, Target]:
    index: dict[str, Target] = {}
    for plural, node in document.root.descendants():
        if plural in _TARGET_LISTS and node.get("id"):
            index.setdefault(node.get("id"), Target(_TARGET_LISTS[plural], node, document))
    return index


def _newest_of_each(documents: Iterable[Document]) -> list[Document]:
    """A folder may hold a catalogue twice: in two forms, or at two revisions."""
    newest = {}
    for document in sorted(documents, key=_revision):
        newest[document.root.get("id") or document.file_name, document.root.name] = document
    return sorted(newest.values(), key=lambda document: document.file_name)


def _revision(document: Document) -> tuple[int, str]:
    revision = document.root.get("revision")
    return len(revision), revision
