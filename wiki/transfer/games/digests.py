"""The canonical text of a value, from which its digest is taken.

Digests are stored, in every export's `exported.yaml` and in the notes of imported drafts. If this
text changed by one byte, importing an older export would report every page as a conflict. So it
must never change, and it does not use the YAML writer, whose layout may. Nothing parses it.
"""

import json
import re

from wiki.text.yaml_write import scalar_text

_MAX_BRACKETED_LINE = 80
_UNQUOTED = re.compile(r"[\w(“+]([^#:]|:(?=\S)|(?<=\S)#)*(?<! )|-\d+")
_UNQUOTED_IN_BRACKETS = re.compile(r"-?\w[\w ./-]*(?<! )")


def canonical_text(data: object) -> str:
    if data in (None, [], {}, ""):
        return ""
    if isinstance(data, dict | list):
        return "\n".join(_block_lines(data)) + "\n"
    return _scalar(data, _UNQUOTED) + "\n"


def _block_lines(data: dict[str, object] | list[object]) -> list[str]:
    lines = []
    if isinstance(data, dict):
        for key, value in data.items():
            lines.extend(_entry_lines(f"{_inline(key)}:", value))
    else:
        for value in data:
            lines.extend(_entry_lines("-", value))
    return lines


def _entry_lines(label: str, value: object) -> list[str]:
    """Returns the lines of one entry. `label` is a key with its colon, or a list's dash."""
    if not isinstance(value, dict | list):
        return [f"{label} {_scalar(value, _UNQUOTED)}"]
    one_line = f"{label} {_inline(value)}"
    is_short_and_unquoted = len(one_line) <= _MAX_BRACKETED_LINE and '"' not in one_line
    if is_short_and_unquoted or not value:
        return [one_line]
    first_line, *other_lines = _block_lines(value)
    indented = [f"  {line}" for line in other_lines]
    if label == "-":
        return [f"- {first_line}", *indented]
    return [label, f"  {first_line}", *indented]


def _inline(value: object) -> str:
    if isinstance(value, dict):
        entries = [f"{_inline(key)}: {_inline(item)}" for key, item in value.items()]
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_inline(item) for item in value) + "]"
    return _scalar(value, _UNQUOTED_IN_BRACKETS)


def _scalar(value: object, unquoted: re.Pattern[str]) -> str:
    if value is None:
        return "null"
    text = scalar_text(value)
    if unquoted.fullmatch(text) and text.isprintable() and text != "null":
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(_escape(character) for character in quoted)


def _escape(character: str) -> str:
    if character.isprintable():
        return character
    return f"\\U{ord(character):08x}"
