"""Writes plain text as an article's Markdown, so that none of it is read as markup."""

import re

_MARKDOWN_SYNTAX = re.compile(
    r"[\\`*\[\]]|(?<![^\W_])_|_(?![^\W_])|<(?!\s)|&(?=#?\w+;)|\{(?![^{])|~(?![^~])|^~"
)
# Ends where a backslash must go, so that the line does not start a heading, a list or the like.
_BLOCK_SYNTAX = re.compile(r"^(?:(?=[#>|=+:-])|(\d{1,9})(?=[.)](?: |$)))")
WHITE_SPACE = re.compile(r"[ \t\n\r\f]+")
CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f]")


def escape_markdown(text: str) -> str:
    """Writes text as Markdown in which nothing is markup, with its white space collapsed."""
    text = WHITE_SPACE.sub(" ", text)
    text = CONTROL_CHARACTERS.sub("", text)
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text)


def escape_line_start(markdown: str) -> str:
    """Keeps a line from starting a heading, a list or the like."""
    return _BLOCK_SYNTAX.sub(lambda start: f"{start[0]}\\", markdown, count=1)
