"""Writes a document as YAML that `files.py` reads back the same, and a person can edit."""

import json
import re
from collections.abc import Iterator

_WIDTH = 100
_PLAIN = re.compile(r"[\w(“+]([^#:]|:(?=\S)|(?<=\S)#)*(?<! )|-\d+")
_PLAIN_IN_BRACKETS = re.compile(r"-?\w[\w ./-]*(?<! )")


def yaml_text(data: object) -> str:
    if isinstance(data, dict | list) and data:
        return "".join(f"{line}\n" for line in _lines(data))
    return "" if data in (None, [], {}, "") else f"{_scalar(data, _PLAIN)}\n"


def _scalar(value: object, plain: re.Pattern[str]) -> str:
    if value is None:
        return "null"
    text = ("yes" if value else "no") if isinstance(value, bool) else str(value)
    if plain.fullmatch(text) and text.isprintable() and text != "null":
        return text
    return "".join(
        c if c.isprintable() else f"\\U{ord(c):08x}" for c in json.dumps(text, ensure_ascii=False)
    )


def _inline(value: object, plain: re.Pattern[str] = _PLAIN_IN_BRACKETS) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_inline(k)}: {_inline(v)}' for k, v in value.items())}}}"
    return (
        f"[{', '.join(map(_inline, value))}]" if isinstance(value, list) else _scalar(value, plain)
    )


def _lines(data: dict[str, object] | list[object]) -> Iterator[str]:
    for key, value in data.items() if isinstance(data, dict) else ((None, each) for each in data):
        lead = "-" if key is None else f"{_inline(key)}:"
        short = f"{lead} {_inline(value, _PLAIN)}"
        if (
            not isinstance(value, dict | list)
            or not value
            or (len(short) <= _WIDTH - 20 and '"' not in short)
        ):
            yield short
            continue
        first, *rest = (f"  {line}" for line in _lines(value))
        yield from [f"-{first[1:]}", *rest] if key is None else [lead, first, *rest]
