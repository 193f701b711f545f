"""Converts a situation to and from the flat pairs of a URL, a form or an embed.

A set repeats its key, `moves.0.terrain` reaches into a list, `?` is unknown and `[]` is empty.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from resolver.errors import Problem, SituationError
from resolver.expressions.wording import decimal_text
from resolver.limits import Limits
from resolver.situations.facts import Fact
from resolver.situations.read import EMPTY, UNKNOWN, Situation, parse_situation
from resolver.values import Corner, Number, Value

# Keys and their texts, as a query string has them.
QueryPairs = list[tuple[str, str]]

# The part of a key that numbers a list's row.
ROW_NUMBER = re.compile(r"[0-9]{1,6}")

_MAX_KEY_SPLITS = 8
_MAX_DECIMAL_PLACES = 12


@dataclass(slots=True)
class _Branch:
    """One key in the tree of dotted keys: the texts given for it, and the keys below it."""

    texts: list[str] = field(default_factory=list)
    children: dict[str, "_Branch"] = field(default_factory=dict)


def decode(pairs: QueryPairs, facts: Mapping[str, Fact], limits: Limits) -> Situation:
    """Parses a situation from pairs, or raises `SituationError`."""
    size = sum(len(f"{key}={text}&".encode(errors="replace")) for key, text in pairs)
    if size > limits.situation_bytes:
        raise SituationError([Problem((), too_big_message(limits))])
    return parse_situation(_raw_fields(_build_tree(pairs)), facts, limits)


def too_big_message(limits: Limits) -> str:
    """Returns the message for a situation that is over the limit on its size."""
    return f"A situation may be at most {limits.situation_bytes / 1024:g} KB."


def _build_tree(pairs: QueryPairs) -> _Branch:
    root = _Branch()
    for key, text in pairs:
        branch = root
        for part in key.split(".", _MAX_KEY_SPLITS):
            if part not in branch.children:
                branch.children[part] = _Branch()
            branch = branch.children[part]
        if text.strip():
            branch.texts.append(text.strip())
    return root


def _raw_value(branch: _Branch) -> object:
    """Turns a branch into what JSON would have given: None, a text, a list or a mapping.

    Text given for a key that also has rows or fields is passed on, for the parser to refuse.
    """
    texts = list(dict.fromkeys(branch.texts))
    if UNKNOWN in texts:
        return None

    if not branch.children:
        if not texts:
            return ""
        if len(texts) == 1:
            return texts[0]
        return texts

    if all(ROW_NUMBER.fullmatch(part) for part in branch.children):
        return [*_raw_rows(branch), *texts]

    fields = _raw_fields(branch)
    if any(text != EMPTY for text in texts):
        return [fields, *texts]
    return fields


def _raw_rows(branch: _Branch) -> list[object]:
    """Returns a list's rows in the order of their numbers, which may have gaps."""
    rows = []
    for position in sorted(branch.children, key=int):
        row = _raw_value(branch.children[position])
        if row in ("", EMPTY):
            row = {}
        rows.append(row)
    return rows


def _raw_fields(branch: _Branch) -> dict[str, object]:
    return {name: _raw_value(child) for name, child in branch.children.items()}


def encode(situation: Situation) -> QueryPairs:
    """Writes a situation as the pairs that `decode` would read it from."""
    pairs: QueryPairs = []
    for name, value in situation.items():
        pairs += _encode_value(name, value)
    return pairs


def _encode_value(key: str, value: Value) -> Iterator[tuple[str, str]]:
    if not isinstance(value, tuple | Mapping):
        yield key, format_value(value)
    elif not value:
        yield key, EMPTY
    elif isinstance(value, Mapping):
        for name, field_value in value.items():
            yield from _encode_value(f"{key}.{name}", field_value)
    elif isinstance(value[0], Corner):
        yield key, " ".join(f"{format_value(x)},{format_value(y)}" for x, y in value)
    else:
        for index, item in enumerate(value):
            # A list numbers its rows, but a set repeats its key.
            item_key = f"{key}.{index}" if isinstance(item, Mapping) else key
            yield from _encode_value(item_key, item)


def format_value(value: Value) -> str:
    """Writes one value as a player could type it, with nothing rounded away."""
    if value is None:
        return UNKNOWN
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | Fraction):
        return _format_exactly(value)
    return str(value)


def _format_exactly(number: Number) -> str:
    """Writes a number as a decimal where that is exact, and otherwise as a fraction, like 1/3."""
    is_exact_as_decimal = 10**_MAX_DECIMAL_PLACES % number.denominator == 0
    if is_exact_as_decimal:
        return decimal_text(number, _MAX_DECIMAL_PLACES)
    return str(number)
