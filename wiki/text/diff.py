"""Compares texts: word by word to show a change, and line by line to merge two."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz.distance import Indel

from wiki.text.words import IDEOGRAPHS

MINE, BETWEEN, THEIRS = "<<<<<<< your text", "======= saved meanwhile", ">>>>>>> end of conflict"

_WORD = re.compile(rf"[^\W{IDEOGRAPHS}]+|\s+|.", re.DOTALL)
# Aligning takes a bit of memory for each pair of items. Past this, the middle counts as replaced.
_MOST_PAIRS = 400_000_000
_CONTEXT_LINES = 2


class Hunk(NamedTuple):
    """The old items from `start` to `end` become `items`."""

    start: int
    end: int
    items: tuple[str, ...]


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    head = _alike(old, new)
    tail = _alike(old[head:][::-1], new[head:][::-1])
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(before) * len(after) > _MOST_PAIRS:
        return [Hunk(head, head + len(before), tuple(after))]
    numbers: dict[str, int] = {}
    one, other = (
        [numbers.setdefault(item, len(numbers)) for item in each] for each in (before, after)
    )
    found, (a, b) = [], (0, 0)
    for block in Indel.opcodes(one, other).as_matching_blocks():
        if (a, b) != (block.a, block.b):
            found.append(Hunk(head + a, head + block.a, tuple(after[b : block.b])))
        a, b = block.a + block.size, block.b + block.size
    return found


def _alike(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(one), len(other)))


@dataclass(frozen=True)
class Merged:
    """Each conflict is in `text` between markers, and in `conflicts` as mine and theirs."""

    text: str
    conflicts: list[tuple[str, str]]


def merge(base: str, mine: str, theirs: str) -> Merged:
    old = base.split("\n")
    sides = [list(_by_line(hunks(old, each.split("\n")))) for each in (mine, theirs)]
    lines: list[str] = []
    conflicts, done = [], 0
    for start, end, touching in _overlapping(sides):
        lines += old[done:start]
        own, other = (_applied(old, start, end, each) for each in touching)
        if all(touching) and own != other:
            lines += [MINE, *own, BETWEEN, *other, THEIRS]
            conflicts.append(("\n".join(own), "\n".join(other)))
        else:
            lines += own if touching[0] else other
        done = end
    return Merged("\n".join(lines + old[done:]), conflicts)


def has_markers(text: str) -> bool:
    return not {MINE, BETWEEN, THEIRS}.isdisjoint(text.split("\n"))


def _by_line(found: list[Hunk]) -> Iterator[Hunk]:
    for hunk in found:
        if hunk.end - hunk.start == len(hunk.items):
            yield from (Hunk(n, n + 1, (item,)) for n, item in enumerate(hunk.items, hunk.start))
        else:
            yield hunk


def _overlapping(sides: list[list[Hunk]]) -> list[tuple[int, int, tuple[list[Hunk], list[Hunk]]]]:
    """Hunks clash where they share a line, or insert at one place. Neighbours do not."""
    groups: list[tuple[int, int, tuple[list[Hunk], list[Hunk]]]] = []
    for hunk, side in sorted((hunk, side) for side, each in enumerate(sides) for hunk in each):
        start, end, touching = groups[-1] if groups else (-1, -1, ([], []))
        if hunk.start < end or start == end == hunk.start == hunk.end:
            groups[-1] = start, max(end, hunk.end), touching
        else:
            groups.append((hunk.start, hunk.end, touching := ([], [])))
        touching[side].append(hunk)
    return groups


def _applied(old: list[str], start: int, end: int, found: list[Hunk]) -> list[str]:
    lines: list[str] = []
    for hunk in found:
        lines += [*old[start : hunk.start], *hunk.items]
        start = hunk.end
    return lines + old[start:end]


class Span(NamedTuple):
    """`kind` is same, removed or added."""

    kind: str
    text: str


def differences(old: str, new: str) -> list[list[Span]]:
    """Each changed passage, with a little of what is around it."""
    lines, new_lines = ([f"{line}\n" for line in each.split("\n") if each] for each in (old, new))
    passages: list[list[Span]] = []
    done = 0
    found = hunks(lines, new_lines)
    for place, hunk in enumerate(found):
        if not passages or hunk.start - done > _CONTEXT_LINES:
            passages.append([])
        passages[-1].append(
            Span("same", "".join(lines[max(done, hunk.start - _CONTEXT_LINES) : hunk.start]))
        )
        passages[-1] += _by_word("".join(lines[hunk.start : hunk.end]), "".join(hunk.items))
        following = found[place + 1].start if place + 1 < len(found) else len(lines)
        done = min(hunk.end + _CONTEXT_LINES, following)
        passages[-1].append(Span("same", "".join(lines[hunk.end : done])))
    return [[span for span in passage if span.text] for passage in passages]


def _by_word(old: str, new: str) -> Iterator[Span]:
    words, done = _WORD.findall(old), 0
    joined: list[Hunk] = []
    for hunk in hunks(words, _WORD.findall(new)):
        between = words[joined[-1].end : hunk.start] if joined else []
        if between == [" "]:  # A space that happens to match would chop one change into several.
            last = joined.pop()
            hunk = Hunk(last.start, hunk.end, (*last.items, " ", *hunk.items))
        joined.append(hunk)
    for hunk in joined:
        yield Span("same", "".join(words[done : hunk.start]))
        yield Span("removed", "".join(words[hunk.start : hunk.end]))
        yield Span("added", "".join(hunk.items))
        done = hunk.end
    yield Span("same", "".join(words[done:]))
