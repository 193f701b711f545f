"""Compares texts: word by word to show a change, and line by line to merge two edits."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from wiki.text.words import IDEOGRAPHS

# The lines that a merge writes around a conflict.
CONFLICT_START = "<<<<<<< your text"
CONFLICT_MIDDLE = "======= saved meanwhile"
CONFLICT_END = ">>>>>>> end of conflict"

# A word, a run of white space, or any other character. Each ideograph counts as a word.
_WORD = re.compile(rf"[^\W{IDEOGRAPHS}]+|\s+|.", re.DOTALL)
# Aligning takes a bit of memory for each pair of items. Past this, the middle counts as replaced.
_MOST_PAIRS = 400_000_000
_CONTEXT_LINES = 2


class _Hunk(NamedTuple):
    """One change to a sequence of lines or words: `old[start:end]` becomes `items`."""

    start: int
    end: int
    items: tuple[str, ...]


def _find_hunks(old: Sequence[str], new: Sequence[str]) -> list[_Hunk]:
    """Finds the changes that turn `old` into `new`, in order."""
    prefix = _common_prefix_length(old, new)
    suffix = _common_prefix_length(old[prefix:][::-1], new[prefix:][::-1])
    old_middle = old[prefix : len(old) - suffix]
    new_middle = new[prefix : len(new) - suffix]
    if len(old_middle) * len(new_middle) > _MOST_PAIRS:
        return [_Hunk(prefix, prefix + len(old_middle), tuple(new_middle))]

    # The library compares strings by their hashes. Distinct numbers cannot collide.
    numbers: dict[str, int] = {}
    old_numbers = [numbers.setdefault(item, len(numbers)) for item in old_middle]
    new_numbers = [numbers.setdefault(item, len(numbers)) for item in new_middle]

    # A hunk is the gap before a matching block. The last block is an empty one at the very end.
    hunks = []
    old_position = 0
    new_position = 0
    for block in Indel.opcodes(old_numbers, new_numbers).as_matching_blocks():
        if block.a != old_position or block.b != new_position:
            items = tuple(new_middle[new_position : block.b])
            hunks.append(_Hunk(prefix + old_position, prefix + block.a, items))
        old_position = block.a + block.size
        new_position = block.b + block.size
    return hunks


def _common_prefix_length(first: Sequence[str], second: Sequence[str]) -> int:
    for index, (first_item, second_item) in enumerate(zip(first, second, strict=False)):
        if first_item != second_item:
            return index
    return min(len(first), len(second))


@dataclass(frozen=True)
class MergedText:
    """The result of a three-way merge.

    Each conflict is in `text` between markers, and in `conflicts` as my lines and their lines.
    """

    text: str
    conflicts: list[tuple[str, str]]


@dataclass
class _ChangedRegion:
    """A range of the base text's lines, and the hunks that each side has within it."""

    start: int
    end: int
    mine: list[_Hunk] = field(default_factory=list)
    theirs: list[_Hunk] = field(default_factory=list)

    def overlaps(self, hunk: _Hunk) -> bool:
        """Whether a later hunk shares a line or inserts at the same place. Neighbours do not."""
        inserts_at_same_place = self.start == self.end == hunk.start == hunk.end
        return hunk.start < self.end or inserts_at_same_place

    def apply(self, base_lines: list[str], hunks: list[_Hunk]) -> list[str]:
        """Returns the region's lines with one side's hunks applied."""
        lines: list[str] = []
        position = self.start
        for hunk in hunks:
            lines += base_lines[position : hunk.start]
            lines += hunk.items
            position = hunk.end
        return lines + base_lines[position : self.end]


def merge_texts(base: str, mine: str, theirs: str) -> MergedText:
    """Merges two edits of the same base text, line by line."""
    base_lines = base.split("\n")
    my_hunks = _line_hunks(base_lines, mine)
    their_hunks = _line_hunks(base_lines, theirs)

    lines: list[str] = []
    conflicts = []
    position = 0
    for region in _changed_regions(my_hunks, their_hunks):
        lines += base_lines[position : region.start]
        position = region.end
        my_lines = region.apply(base_lines, region.mine)
        their_lines = region.apply(base_lines, region.theirs)
        if not region.mine:
            lines += their_lines
        elif not region.theirs or my_lines == their_lines:
            lines += my_lines
        else:
            lines += [CONFLICT_START, *my_lines, CONFLICT_MIDDLE, *their_lines, CONFLICT_END]
            conflicts.append(("\n".join(my_lines), "\n".join(their_lines)))
    lines += base_lines[position:]
    return MergedText("\n".join(lines), conflicts)


def has_conflict_markers(text: str) -> bool:
    """Whether a text still holds any of the lines that a merge writes around a conflict."""
    markers = {CONFLICT_START, CONFLICT_MIDDLE, CONFLICT_END}
    return not markers.isdisjoint(text.split("\n"))


def _line_hunks(base_lines: list[str], edited: str) -> list[_Hunk]:
    """One side's changes. Lines rewritten one for one are split up, to keep conflicts small."""
    hunks = []
    for hunk in _find_hunks(base_lines, edited.split("\n")):
        if hunk.end - hunk.start != len(hunk.items):
            hunks.append(hunk)
            continue
        for index, line in enumerate(hunk.items, hunk.start):
            hunks.append(_Hunk(index, index + 1, (line,)))
    return hunks


def _changed_regions(my_hunks: list[_Hunk], their_hunks: list[_Hunk]) -> list[_ChangedRegion]:
    """Groups the two sides' hunks wherever they overlap."""
    sided_hunks = [(hunk, "mine") for hunk in my_hunks]
    sided_hunks += [(hunk, "theirs") for hunk in their_hunks]

    regions: list[_ChangedRegion] = []
    for hunk, side in sorted(sided_hunks):
        if not regions or not regions[-1].overlaps(hunk):
            regions.append(_ChangedRegion(hunk.start, hunk.end))
        region = regions[-1]
        region.end = max(region.end, hunk.end)
        if side == "mine":
            region.mine.append(hunk)
        else:
            region.theirs.append(hunk)
    return regions


class DiffSpan(NamedTuple):
    """A run of text in a diff, and what happened to it."""

    kind: Literal["same", "removed", "added"]
    text: str


def diff_words(old: str, new: str) -> list[list[DiffSpan]]:
    """Compares two texts word by word. Returns each changed passage, with a few lines around it."""
    old_lines = _split_lines(old)
    hunks = _find_hunks(old_lines, _split_lines(new))

    passages: list[list[DiffSpan]] = []
    shown_up_to = 0
    for index, hunk in enumerate(hunks):
        context_start = max(shown_up_to, hunk.start - _CONTEXT_LINES)
        next_start = hunks[index + 1].start if index + 1 < len(hunks) else len(old_lines)
        context_end = min(hunk.end + _CONTEXT_LINES, next_start)
        spans = [
            DiffSpan("same", "".join(old_lines[context_start : hunk.start])),
            *_compare_words("".join(old_lines[hunk.start : hunk.end]), "".join(hunk.items)),
            DiffSpan("same", "".join(old_lines[hunk.end : context_end])),
        ]

        skips_lines = context_start > shown_up_to
        if skips_lines or not passages:
            passages.append([])
        passages[-1] += [span for span in spans if span.text]
        shown_up_to = context_end
    return passages


def _split_lines(text: str) -> list[str]:
    """Splits text into lines that all end in a newline. Empty text has no lines."""
    if not text:
        return []
    return [f"{line}\n" for line in text.split("\n")]


def _compare_words(old: str, new: str) -> Iterator[DiffSpan]:
    old_words = _WORD.findall(old)
    hunks = _find_hunks(old_words, _WORD.findall(new))
    position = 0
    for hunk in _join_across_spaces(hunks, old_words):
        yield DiffSpan("same", "".join(old_words[position : hunk.start]))
        yield DiffSpan("removed", "".join(old_words[hunk.start : hunk.end]))
        yield DiffSpan("added", "".join(hunk.items))
        position = hunk.end
    yield DiffSpan("same", "".join(old_words[position:]))


def _join_across_spaces(hunks: list[_Hunk], old_words: list[str]) -> list[_Hunk]:
    """Joins hunks that are one space apart. A space that happens to match would split a change."""
    joined: list[_Hunk] = []
    for hunk in hunks:
        if joined and old_words[joined[-1].end : hunk.start] == [" "]:
            previous = joined[-1]
            joined[-1] = _Hunk(previous.start, hunk.end, (*previous.items, " ", *hunk.items))
        else:
            joined.append(hunk)
    return joined
