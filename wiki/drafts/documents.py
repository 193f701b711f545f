"""A rulebook's document as named items, to compare and to merge. A draft's may have any shape."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wiki.text.diff import Span, differences
from wiki.text.yaml_write import yaml_text

Document = dict[str, Any]

# Each section of items, with the key that names an item where the section is a list.
SECTIONS = {"rules": "id", "facts": "", "findings": "", "questions": "", "examples": "name"}
_MAPPINGS = ["steps", "lanes", "rulings"]
_ABSENT: Any = object()


def items(document: Mapping[str, Any], section: str) -> list[tuple[str, Any]]:
    found, key = document.get(section), SECTIONS.get(section)
    if key and isinstance(found, list):
        return [(str(each.get(key, "")) if isinstance(each, dict) else "", each) for each in found]
    return list(found.items()) if not key and isinstance(found, dict) else []


def with_items(document: Mapping[str, Any], section: str, named: list[tuple[str, Any]]) -> Document:
    return {
        **document,
        section: [item for _, item in named] if SECTIONS.get(section) else dict(named),
    }


def _flat(document: Mapping[str, Any]) -> dict[tuple[str, str], Any]:
    flat: dict[tuple[str, str], Any] = {}
    for section, value in document.items():
        if section in SECTIONS or section in _MAPPINGS:
            flat |= {(section, name): item for name, item in items(document, section)}
        else:
            flat[section, ""] = value
    return flat


def _label(key: tuple[str, str]) -> str:
    section, name = key
    return f"{section.removesuffix('s')} {name}" if name else section


def compare_documents(
    old: Mapping[str, Any], new: Mapping[str, Any]
) -> list[tuple[str, list[list[Span]]]]:
    before, after = _flat(old), _flat(new)
    found = []
    for key in {**before, **after}:
        if before.get(key) != after.get(key) and (before.get(key) or after.get(key)):
            state = "New" if key not in before else "Removed" if key not in after else "Changed"
            texts = (yaml_text(each.get(key)).rstrip("\n") for each in (before, after))
            found.append((f"{state}: {_label(key)}", differences(*texts)))
    return found


@dataclass(frozen=True)
class Clash:
    label: str
    mine: str
    theirs: str


def merge_documents(
    base: Mapping[str, Any],
    mine: Mapping[str, Any],
    theirs: Mapping[str, Any],
    keep: Mapping[str, str],
) -> tuple[Document, list[Clash]]:
    """By item, then by key. `keep` says "mine" or "theirs" for a clash, by its label."""
    old, own, other = map(_flat, (base, mine, theirs))
    result: Document = {}
    clashes = []
    for key in _order(list(old), list(own), list(other)):
        sides = own.get(key, _ABSENT), other.get(key, _ABSENT)
        value, is_clean = _three_way(old.get(key, _ABSENT), *sides)
        if not is_clean and _label(key) in keep:
            value = sides[keep[_label(key)] == "theirs"]
        elif not is_clean:
            clashes.append(
                Clash(_label(key), *("" if s is _ABSENT else yaml_text(s) for s in sides))
            )
        section, name = key
        if value is _ABSENT:
            continue
        if SECTIONS.get(section):
            result.setdefault(section, []).append(value)
        elif section in SECTIONS or section in _MAPPINGS:
            result.setdefault(section, {})[name] = value
        else:
            result[section] = value
    return result, clashes


def _order(old: list[Any], own: list[Any], other: list[Any]) -> list[Any]:
    """The order of steps, facts and findings shows, so a side that changed it has its way."""
    kept = set(old) & set(own)
    reordered = [k for k in old if k in kept] != [k for k in own if k in kept]
    order, rest = (list(own), other) if reordered else (list(other), own)
    placed, previous = set(order), None
    for key in rest:
        if key not in placed:
            order.insert(order.index(previous) + 1 if previous else 0, key)
        previous = key
    return order


def _three_way(old: Any, own: Any, other: Any) -> tuple[Any, bool]:
    if own in (old, other):
        return other, True
    if other == old:
        return own, True
    if not all(isinstance(each, dict) for each in (old, own, other)):
        return own, False
    parts = {
        key: _three_way(*(each.get(key, _ABSENT) for each in (old, own, other)))
        for key in {**other, **own}
    }
    if not all(is_clean for _, is_clean in parts.values()):
        return own, False
    return {key: value for key, (value, _) in parts.items() if value is not _ABSENT}, True


def is_mergeable(document: Mapping[str, Any]) -> bool:
    """Merging goes by name, and would lose an item that has none of its own."""
    rebuilt = merge_documents(document, document, document, {})[0]
    return all(rebuilt.get(key) == value for key, value in document.items() if value)
