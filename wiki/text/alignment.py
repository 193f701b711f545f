"""Lines up two sequences of lines or words, to find what changed between them."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

# Aligning takes a bit of memory for each pair of items. Past this, the middle counts as replaced.
_MOST_PAIRS = 400_000_000


class Hunk(NamedTuple):
    """One change to a sequence of lines or words: `old[start:end]` becomes `items`."""

    start: int
    end: int
    items: tuple[str, ...]


def find_hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    """Finds the changes that turn `old` into `new`, in order."""
    return hunks_between(_find_matches(old, new), old, new)


def hunks_between(
    matches: Sequence[tuple[int, int]], old: Sequence[str], new: Sequence[str]
) -> list[Hunk]:
    """The changes in the gaps between matches. A match is an index in `old` and one in `new`."""
    hunks = []
    old_start = 0
    new_start = 0
    for old_end, new_end in [*matches, (len(old), len(new))]:
        items = tuple(new[new_start:new_end])
        if items != tuple(old[old_start:old_end]):
            hunks.append(Hunk(old_start, old_end, items))
        old_start = old_end + 1
        new_start = new_end + 1
    return hunks


def find_certain_matches(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The matches that are found whichever sequence, and whichever end, the search starts from.

    Repeated or swapped items can be lined up in several ways that are equally good.
    """
    forwards = _find_matches_both_ways(old, new)
    backwards = set()
    for old_index, new_index in _find_matches_both_ways(old[::-1], new[::-1]):
        backwards.add((len(old) - 1 - old_index, len(new) - 1 - new_index))
    return sorted(forwards & backwards)


def is_on_the_way(start: Sequence[str], middle: Sequence[str], end: Sequence[str]) -> bool:
    """Whether a shortest series of insertions and removals from `start` to `end` passes `middle`.

    Sequences that are too long to compare are taken not to.
    """
    if max(len(start), len(middle), len(end)) ** 2 > _MOST_PAIRS:
        return False
    first, second, third = _as_numbers(start, middle, end)
    by_way_of_middle = Indel.distance(first, second) + Indel.distance(second, third)
    return by_way_of_middle == Indel.distance(first, third)


def common_ends(first: Sequence[str], second: Sequence[str]) -> tuple[int, int]:
    """How many items two sequences share at the start, and how many more at the end."""
    prefix = _common_prefix_length(first, second)
    suffix = _common_prefix_length(first[prefix:][::-1], second[prefix:][::-1])
    return prefix, suffix


def _find_matches_both_ways(old: Sequence[str], new: Sequence[str]) -> set[tuple[int, int]]:
    from_new = {(old_index, new_index) for new_index, old_index in _find_matches(new, old)}
    return from_new.intersection(_drop_echoes(_find_matches(old, new), old, new))


def _drop_echoes(
    matches: list[tuple[int, int]], old: Sequence[str], new: Sequence[str]
) -> list[tuple[int, int]]:
    """Drops each match whose item is also in the change before it: either copy may be the old."""
    kept = []
    changed_items: set[str] = set()
    old_start = 0
    new_start = 0
    for old_index, new_index in matches:
        changed_items.update(old[old_start:old_index], new[new_start:new_index])
        old_start = old_index + 1
        new_start = new_index + 1
        if old[old_index] not in changed_items:
            kept.append((old_index, new_index))
            changed_items = set()
    return kept


def _find_matches(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The indexes in `old` and in `new` of each item of a longest common subsequence."""
    prefix, suffix = common_ends(old, new)
    old_middle = old[prefix : len(old) - suffix]
    new_middle = new[prefix : len(new) - suffix]

    matches = [(index, index) for index in range(prefix)]
    if len(old_middle) * len(new_middle) <= _MOST_PAIRS:
        old_numbers, new_numbers = _as_numbers(old_middle, new_middle)
        for block in Indel.opcodes(old_numbers, new_numbers).as_matching_blocks():
            for offset in range(prefix, prefix + block.size):
                matches.append((block.a + offset, block.b + offset))
    matches += [(len(old) - back, len(new) - back) for back in range(suffix, 0, -1)]
    return matches


def _as_numbers(*sequences: Sequence[str]) -> list[list[int]]:
    """Numbers the items. The library compares strings by their hashes, which could collide."""
    numbers: dict[str, int] = {}
    numbered = []
    for sequence in sequences:
        numbered.append([numbers.setdefault(item, len(numbers)) for item in sequence])
    return numbered


def _common_prefix_length(first: Sequence[str], second: Sequence[str]) -> int:
    for index, (first_item, second_item) in enumerate(zip(first, second, strict=False)):
        if first_item != second_item:
            return index
    return min(len(first), len(second))
