"""Writes YAML that a person can edit, and that `yaml_read` reads back unchanged."""

import json
import re
import sys
from collections.abc import Iterator
from io import StringIO
from textwrap import dedent
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.emitter import Emitter

from wiki.text.yaml_read import NULL_SPELLINGS

# A list or mapping is written in brackets if it holds only simple values and its line is short.
_MAX_BRACKETED_LINE = 80
_SIMPLE_VALUE = re.compile(r"-?\w[\w ./-]*(?<! )")
_DOUBLE_QUOTES = '"'
_END_OF_DOCUMENT = "\n..."


class _DoubleQuotingEmitter(Emitter):
    """Uses double quotes wherever quotes are needed, since rules hold single-quoted words."""

    def choose_scalar_style(self) -> Any:
        if self.event.style or super().choose_scalar_style():
            return _DOUBLE_QUOTES
        return ""


def dump_yaml(data: object) -> str:
    """Returns `data` as YAML. An empty value gives an empty text."""
    if data in (None, [], {}, ""):
        return ""
    yaml = YAML(typ="base", pure=True)
    yaml.Emitter = _DoubleQuotingEmitter
    yaml.width = sys.maxsize  # A value stays on one line, so that a diff shows only what changed.
    yaml.indent(mapping=2, sequence=4, offset=2)
    output = StringIO()
    yaml.emit(_document_events(data), output)
    # ruamel indents even an outermost list, and puts an end marker after a lone value.
    text = dedent(output.getvalue()).removesuffix("\n").removesuffix(_END_OF_DOCUMENT)
    return f"{text}\n"


def _document_events(data: object) -> Iterator[events.Event]:
    """Yields the emitter's input. `YAML.dump` would quote `yes` and `12`, and write aliases."""
    yield events.StreamStartEvent()
    yield events.DocumentStartEvent()
    yield from _value_events(data, in_brackets=False)
    yield events.DocumentEndEvent()
    yield events.StreamEndEvent()


def _value_events(value: object, *, in_brackets: bool) -> Iterator[events.Event]:
    if isinstance(value, dict):
        yield events.MappingStartEvent(None, None, implicit=True, flow_style=in_brackets)
        for key, item in value.items():
            yield _scalar_event(key)
            yield from _value_events(item, in_brackets=_suits_brackets(f"{key}: ", item))
        yield events.MappingEndEvent()
    elif isinstance(value, list):
        yield events.SequenceStartEvent(None, None, implicit=True, flow_style=in_brackets)
        for item in value:
            yield from _value_events(item, in_brackets=_suits_brackets("- ", item))
        yield events.SequenceEndEvent()
    else:
        yield _scalar_event(value)


def _scalar_event(value: object) -> events.ScalarEvent:
    text = scalar_text(value)
    style = None
    looks_like_null = value is not None and text in NULL_SPELLINGS
    if looks_like_null or not text or not text.isprintable():
        style = _DOUBLE_QUOTES
    # Implicit: no type tag is written, because the reader takes every value as text.
    return events.ScalarEvent(None, None, implicit=(True, True, True), value=text, style=style)


def scalar_text(value: object) -> str:
    """Returns the spelling of a single value, before any quoting."""
    if value is None:
        return "null"
    if value is True:
        return "yes"
    if value is False:
        return "no"
    return str(value)


def _suits_brackets(line_start: str, value: object) -> bool:
    if not isinstance(value, dict | list) or not _is_simple(value):
        return False
    # JSON without its quotes is as long as YAML in brackets.
    bracketed = json.dumps(value, ensure_ascii=False, default=str).replace('"', "")
    return len(line_start) + len(bracketed) <= _MAX_BRACKETED_LINE


def _is_simple(value: object) -> bool:
    if isinstance(value, dict):
        return all(_is_simple(key) and _is_simple(item) for key, item in value.items())
    if isinstance(value, list):
        return all(_is_simple(item) for item in value)
    return bool(_SIMPLE_VALUE.fullmatch(scalar_text(value)))
