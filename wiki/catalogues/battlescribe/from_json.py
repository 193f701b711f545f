"""Parses the JSON form of BattleScribe's files, which New Recruit writes."""

import json
import re
from sys import intern

from wiki.catalogues.battlescribe.tree import (
    MAX_DEPTH,
    Kind,
    Node,
    UnreadableFileError,
    foreign_file,
    too_deep,
    too_many_nodes,
)

# JSON can escape these, but XML cannot hold them and neither can a database.
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")


def parse_json(content: bytes, max_nodes: int) -> tuple[Kind, Node]:
    if content.count(b"{") + content.count(b"[") > max_nodes:
        raise too_many_nodes(max_nodes)
    try:
        top = json.loads(
            content, object_hook=_as_node, parse_int=str, parse_float=str, parse_constant=str
        )
    except json.JSONDecodeError as error:
        message = f"Its JSON is broken at line {error.lineno}: {error.msg}."
        raise UnreadableFileError(message) from None
    except UnicodeDecodeError:
        raise UnreadableFileError("Its JSON is not in UTF-8.") from None
    except RecursionError:
        raise too_deep() from None

    for kind in Kind:
        if isinstance(top, Node) and top.children(kind):
            root = top.children(kind)[0]
            _check_depth(root)
            return kind, root
    raise foreign_file()


def _as_node(members: dict[str, object]) -> Node:
    node = Node({})
    for name, value in members.items():
        if isinstance(value, bool):
            node.attributes[name] = "true" if value else "false"
        elif isinstance(value, str):
            node.attributes[name] = intern(_UNSTORABLE.sub("", value))
        elif isinstance(value, Node):
            node.lists[name] = [value]
        elif isinstance(value, list):
            node.lists[name] = [item for item in value if isinstance(item, Node)]
    node.text = node.attributes.pop("$text", "").strip()
    return node


def _check_depth(root: Node) -> None:
    level = [root]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for nodes in node.lists.values() for child in nodes]
    if level:
        raise too_deep()
