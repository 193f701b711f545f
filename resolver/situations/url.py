"""A situation as the flat pairs of a URL, a form or an embed.

A set repeats its key, `moves.0.terrain` reaches into a list, `?` is unknown and `[]` is empty.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from resolver.errors import Problem, SituationError
from resolver.expressions.wording import decimal_text
from resolver.limits import Limits
from resolver.situations.facts import Fact
from resolver.situations.read import EMPTY, UNKNOWN, Situation, read_situation
from resolver.values import Corner, Number, Value

Pairs = list[tuple[str, str]]

_MAX_PATH_PARTS = 8
_PLACES = 12
POSITION = re.compile(r"[0-9]{1,6}")
_OWN = None  # In a branch of the tree: the key of the values given for the branch itself.


def decode(pairs: Pairs, facts: Mapping[str, Fact], limits: Limits) -> Situation:
    if sum(len(f"{k}={v}&".encode(errors="replace")) for k, v in pairs) > limits.situation_bytes:
        raise SituationError([Problem((), too_big(limits))])
    return read_situation(_nested(pairs), facts, limits)


def too_big(limits: Limits) -> str:
    return f"A situation may be at most {limits.situation_bytes / 1024:g} KB."


def _nested(pairs: Iterable[tuple[str, str]]) -> dict[str, object]:
    tree: dict[Any, Any] = {}
    for key, text in pairs:
        branch = tree
        for part in key.split(".", _MAX_PATH_PARTS):
            branch = branch.setdefault(part, {})
        if text.strip():
            branch.setdefault(_OWN, []).append(text.strip())
    return {name: _collapsed(branch) for name, branch in tree.items()}


def _collapsed(branch: dict[Any, Any]) -> object:
    own = list(dict.fromkeys(branch.pop(_OWN, [])))
    if UNKNOWN in own:
        return None
    if not branch:
        return own[0] if len(own) == 1 else own or ""
    if all(POSITION.fullmatch(part) for part in branch):
        rows = [_collapsed(branch[part]) for part in sorted(branch, key=int)]
        return [{} if row in ("", EMPTY) else row for row in rows] + own
    fields = {part: _collapsed(child) for part, child in branch.items()}
    return [fields, *own] if set(own) - {EMPTY} else fields


def encode(situation: Situation) -> Pairs:
    return [pair for name, value in situation.items() for pair in _pairs(name, value)]


def _pairs(path: str, value: Value) -> Iterator[tuple[str, str]]:
    if isinstance(value, tuple | Mapping) and not value:
        yield path, EMPTY
    elif isinstance(value, Mapping):
        for name, field in value.items():
            yield from _pairs(f"{path}.{name}", field)
    elif isinstance(value, tuple) and isinstance(value[0], Corner):
        yield path, " ".join(f"{typed(x)},{typed(y)}" for x, y in value)
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _pairs(f"{path}.{index}" if isinstance(item, Mapping) else path, item)
    else:
        yield path, typed(value)


def typed(value: Value) -> str:
    """One value as a player could type it, with nothing rounded away."""
    if value is None:
        return UNKNOWN
    if isinstance(value, bool):
        return "yes" if value else "no"
    return _exact_text(value) if isinstance(value, int | Fraction) else str(value)


def _exact_text(number: Number) -> str:
    return decimal_text(number, _PLACES) if 10**_PLACES % number.denominator == 0 else str(number)
