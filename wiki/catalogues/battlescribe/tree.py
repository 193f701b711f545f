"""The one tree that BattleScribe's XML and JSON are both read into."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

MAX_DEPTH = 60
MAX_NODES = 1_000_000

_MARKUP = re.compile(r"\*\*|\^\^")


class UnreadableFileError(Exception):
    """A file cannot be read. The message is for the person who gave it, and names the cause."""


class ForeignFileError(UnreadableFileError):
    """A file is of some other kind than BattleScribe's."""


class Kind(StrEnum):
    CATALOGUE = "catalogue"
    GAME_SYSTEM = "gameSystem"
    ROSTER = "roster"


@dataclass(slots=True, eq=False)
class Node:
    """An element. Its children are in lists with plural names, such as `profiles`.

    Attributes are text: a truth value is "true" or "false". An element that holds only text, such
    as a rule's `description`, is an attribute of its parent.
    """

    attributes: dict[str, str]
    lists: dict[str, list["Node"]] = field(default_factory=dict)
    text: str = ""

    @property
    def name(self) -> str:
        return plain_text(self.get("name"))

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def is_set(self, attribute: str) -> bool:
        return self.get(attribute) == "true"

    def children(self, plural: str) -> Sequence["Node"]:
        return self.lists.get(plural, ())

    def descendants(self) -> Iterator[tuple[str, "Node"]]:
        """Every node below this one, with the name of the list that holds it."""
        waiting = [self]
        while waiting:
            for plural, nodes in waiting.pop().lists.items():
                waiting += nodes
                for node in nodes:
                    yield plural, node


@dataclass(frozen=True, eq=False)
class Document:
    """One file's tree."""

    file_name: str
    kind: Kind
    root: Node
    byte_count: int = 0


def plain_text(text: str) -> str:
    """The text on one line, without the marks for bold and small capitals."""
    return " ".join(_MARKUP.sub("", text).split())


def too_deep() -> UnreadableFileError:
    return UnreadableFileError(f"It is nested more than {MAX_DEPTH} levels deep.")


def too_many_nodes(max_nodes: int) -> UnreadableFileError:
    return UnreadableFileError(f"It has more than {max_nodes:,} elements.")


def foreign_file() -> ForeignFileError:
    return ForeignFileError("It is not a BattleScribe catalogue, game system or roster.")
