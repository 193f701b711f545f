"""Parses BattleScribe's XML, in which nodes and the lists that hold them alternate."""

from sys import intern
from typing import NoReturn
from xml.parsers import expat

from wiki.catalogues.battlescribe.tree import (
    MAX_DEPTH,
    Kind,
    Node,
    UnreadableFileError,
    foreign_file,
    too_deep,
    too_many_nodes,
)


def parse_xml(content: bytes, max_nodes: int) -> tuple[Kind, Node]:
    builder = _TreeBuilder(max_nodes)
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_doctype
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.add_text
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise UnreadableFileError(f"Its XML is broken at line {error.lineno}: {cause}.") from None
    except (LookupError, ValueError):
        raise UnreadableFileError("Its XML declares an encoding that cannot be read.") from None
    return builder.kind, builder.root


def _refuse_doctype(*_: object) -> NoReturn:
    raise UnreadableFileError(
        "It has a DOCTYPE, which can declare entities. BattleScribe files have neither."
    )


class _TreeBuilder:
    kind: Kind
    root: Node

    def __init__(self, max_nodes: int) -> None:
        self.max_nodes = max_nodes
        self.open_nodes: list[Node] = []
        self.open_lists: list[list[Node]] = []
        self.open_texts: list[list[str]] = []
        self.element_count = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.element_count += 1
        if self.element_count > self.max_nodes:
            raise too_many_nodes(self.max_nodes)
        self.open_texts.append([])
        if len(self.open_nodes) > len(self.open_lists):
            self.open_lists.append([])
            return

        # Most values are repeated thousands of times, so sharing them halves the memory used.
        node = Node({name: intern(value) for name, value in attributes.items()})
        if self.open_lists:
            self.open_lists[-1].append(node)
        elif tag in list(Kind):
            self.kind = Kind(tag)
            self.root = node
        else:
            raise foreign_file()
        self.open_nodes.append(node)
        if len(self.open_nodes) > MAX_DEPTH:
            raise too_deep()

    def add_text(self, text: str) -> None:
        self.open_texts[-1].append(text)

    def end(self, tag: str) -> None:
        text = "".join(self.open_texts.pop()).strip()
        if len(self.open_nodes) > len(self.open_lists):
            self.open_nodes.pop().text = text
            return
        parent = self.open_nodes[-1]
        if nodes := self.open_lists.pop():
            parent.lists.setdefault(tag, []).extend(nodes)
        elif text:
            parent.attributes[tag] = text
