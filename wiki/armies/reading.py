"""Reads whatever a player sends. A roster is told from a text list by its content."""

import re

from wiki.armies.army import ArmyError, ArmyReport
from wiki.armies.roster_armies import ArmyGame, read_roster
from wiki.armies.text_armies import read_text_list
from wiki.catalogues.battlescribe.files import read_documents
from wiki.catalogues.battlescribe.tree import Kind, Node, UnreadableFileError
from wiki.text.decoding import decode_text

# A large roster has some thousands.
_MOST_ELEMENTS = 100_000
# A list's title may begin with a bracket too, as in "<3 Riders" or "{Draft} Riders".
_MARKUP_OR_JSON = re.compile(rb'PK[\x03\x05]|<[?!]|<\w+(?:>\s*<| [\w:]+=)|<roster|\[?\s*\{\s*["}]')
_BEFORE_CONTENT = b"\xef\xbb\xbf\xff\xfe \t\r\n"

_EMPTY = "There is nothing to read. Choose a roster file, or paste a list."
_WRAPPED = "This is a roster with other text before it. Give the file as it was exported."
_NOT_TEXT = "This file is neither a roster nor text. Give a .ros, .rosz or .json file, or a list."


def read_army(content: bytes, game: ArmyGame, most_bytes: int) -> ArmyReport:
    """`most_bytes` also limits what a zip unpacks to. Raises `ArmyError`."""
    # UTF-16 has a zero beside each letter.
    start = content[:1000].replace(b"\x00", b"").lstrip(_BEFORE_CONTENT)
    if _MARKUP_OR_JSON.match(start):
        return read_roster(_only_roster(content, most_bytes), game)
    text = decode_text(content)
    if text is None:
        raise ArmyError(_NOT_TEXT)
    if not text.strip():
        raise ArmyError(_EMPTY)
    if '"roster"' in text or "<roster " in text:
        raise ArmyError(_WRAPPED)
    return read_text_list(text, game.name, game.catalogue)


def _only_roster(content: bytes, most_bytes: int) -> Node:
    documents = read_documents("Your file", content, most_bytes, _MOST_ELEMENTS)
    try:
        document = next(documents)
        has_more = next(documents, None) is not None
    except UnreadableFileError as error:
        raise ArmyError(str(error)) from None
    if has_more:
        raise ArmyError("This zip holds several files. Give just one roster.")
    if document.kind is not Kind.ROSTER:
        raise ArmyError(
            "This is one of a list builder’s data files, and not a roster. "
            "Export your list from the builder as a .ros, .rosz or .json file."
        )
    return document.root
