"""The three-way merge of two edits of one text, line by line. When in doubt, it reports a conflict.

Blank lines all look alike, and so do repeated lines, so two comparisons can put the same change in
different places. The text is therefore cut into passages only at lines that both sides have
certainly kept, and each passage is merged by itself.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from wiki.text.alignment import (
    Hunk,
    common_ends,
    find_certain_matches,
    hunks_between,
    is_on_the_way,
)

# The lines that a merge writes around a conflict.
CONFLICT_START = "<<<<<<< your text"
CONFLICT_MIDDLE = "======= saved meanwhile"
CONFLICT_END = ">>>>>>> end of conflict"

_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class MergedText:
    """The result of a three-way merge.

    Each conflict is in `text` between markers, and in `conflicts` as my lines and their lines.
    """

    text: str
    conflicts: list[tuple[str, str]]


@dataclass
class _Region:
    """A range of the base text's lines, and the hunks that each side has within it."""

    start: int
    end: int
    mine: list[Hunk] = field(default_factory=list)
    theirs: list[Hunk] = field(default_factory=list)

    def apply(self, base: list[str], hunks: list[Hunk]) -> list[str]:
        """Returns the region's lines with one side's hunks applied."""
        lines: list[str] = []
        position = self.start
        for hunk in hunks:
            lines += base[position : hunk.start]
            lines += hunk.items
            position = hunk.end
        return lines + base[position : self.end]


@dataclass(frozen=True)
class _Outcome:
    """What each side made of a range of the base text's lines. `merged` is None in a conflict."""

    start: int
    end: int
    mine: list[str]
    theirs: list[str]
    merged: list[str] | None


def merge_texts(base: str, mine: str, theirs: str) -> MergedText:
    """Merges two edits of the same base text."""
    if mine in (base, theirs):
        return MergedText(theirs, [])
    if theirs == base:
        return MergedText(mine, [])

    base_lines = _split_lines(base)
    my_hunks = _find_changes(base_lines, _split_lines(mine))
    their_hunks = _find_changes(base_lines, _split_lines(theirs))
    outcomes = []
    for passage in _group(base_lines, my_hunks, their_hunks, _touches):
        outcomes += _merge_passage(base_lines, passage)
    return _write(base_lines, _refuse_surplus_lines(base_lines, outcomes))


def has_conflict_markers(text: str) -> bool:
    """Whether a text still holds any of the lines that a merge writes around a conflict."""
    markers = {CONFLICT_START, CONFLICT_MIDDLE, CONFLICT_END}
    return not markers.isdisjoint(text.split("\n"))


def _split_lines(text: str) -> list[str]:
    """The text's lines and a blank one, so that the last paragraph ends as the others do."""
    return [*text.split("\n"), ""]


def _find_changes(base: list[str], edited: list[str]) -> list[Hunk]:
    """One side's changes, each reaching from one certainly kept line of text to the next."""
    matches = [match for match in find_certain_matches(base, edited) if base[match[0]]]
    return hunks_between(matches, base, edited)


def _group(
    base: list[str],
    my_hunks: list[Hunk],
    their_hunks: list[Hunk],
    belongs: Callable[[list[str], _Region, Hunk], bool],
) -> list[_Region]:
    """Gathers both sides' hunks into regions. `belongs` says whether a hunk joins the last one."""
    sided_hunks = [(hunk, "mine") for hunk in my_hunks]
    sided_hunks += [(hunk, "theirs") for hunk in their_hunks]

    regions: list[_Region] = []
    for hunk, side in sorted(sided_hunks):
        if not regions or not belongs(base, regions[-1], hunk):
            regions.append(_Region(hunk.start, hunk.end))
        region = regions[-1]
        region.end = max(region.end, hunk.end)
        if side == "mine":
            region.mine.append(hunk)
        else:
            region.theirs.append(hunk)
    return regions


def _touches(base: list[str], region: _Region, hunk: Hunk) -> bool:
    return hunk.start <= region.end


def _interferes(base: list[str], region: _Region, hunk: Hunk) -> bool:
    """Whether a hunk shares a line with a region, or is a neighbour that cannot just follow it."""
    if hunk.start != region.end:
        return hunk.start < region.end
    for earlier in region.mine[-1:] + region.theirs[-1:]:
        if earlier.end == hunk.start and not _can_follow(base, earlier, hunk):
            return True
    return False


def _can_follow(base: list[str], earlier: Hunk, later: Hunk) -> bool:
    """Whether neighbouring hunks have a clear order, and would run no paragraphs together."""
    if earlier.start == later.end:  # Both insert at the same place.
        return False
    if "" not in (*base[earlier.start : later.end], *earlier.items, *later.items):
        return True
    starts_paragraph = later.start == 0 or not base[later.start - 1]
    ends_paragraph = not earlier.items or not earlier.items[-1]
    return starts_paragraph and ends_paragraph


def _merge_passage(base: list[str], passage: _Region) -> list[_Outcome]:
    """Takes the side that has all of the other's changes, or else merges change by change."""
    whole = _merge_region(base, passage)
    if whole.merged is not None:
        return [whole]
    if _contains(base, passage, passage.mine, passage.theirs):
        return [replace(whole, merged=whole.mine)]
    if _contains(base, passage, passage.theirs, passage.mine):
        return [replace(whole, merged=whole.theirs)]
    regions = _group(base, _narrow(base, passage.mine), _narrow(base, passage.theirs), _interferes)
    return [_merge_region(base, region) for region in regions]


def _merge_region(base: list[str], region: _Region) -> _Outcome:
    mine = region.apply(base, region.mine)
    theirs = region.apply(base, region.theirs)
    merged = None
    if not region.mine:
        merged = theirs
    elif not region.theirs or mine == theirs:
        merged = mine
    return _Outcome(region.start, region.end, mine, theirs, merged)


def _contains(base: list[str], passage: _Region, larger: list[Hunk], smaller: list[Hunk]) -> bool:
    """Whether one side has made all of the other side's changes to a passage, and more."""
    old = base[passage.start : passage.end]
    smaller_lines = passage.apply(base, smaller)
    larger_lines = passage.apply(base, larger)
    if not is_on_the_way(old, smaller_lines, larger_lines):
        return False
    # Blank lines can make a longer way seem as short, so the text must agree without them.
    if not is_on_the_way(_filled(old), _filled(smaller_lines), _filled(larger_lines)):
        return False

    # Rewriting a line also removes it, but does not agree with a side that only deleted it.
    deleted_count = _count_deleted(base, smaller)
    if not deleted_count:
        return True
    if _count_deleted(base, larger) < deleted_count:
        return False
    new_words = _words(set(larger_lines) - set(smaller_lines))
    removed_by_both = _words(set(old) - set(smaller_lines))
    removed_by_larger = _words(set(smaller_lines) - set(larger_lines))
    return len(new_words & removed_by_both) <= len(new_words & removed_by_larger)


def _count_deleted(base: list[str], hunks: list[Hunk]) -> int:
    """How many lines of text the hunks remove with nothing in their place."""
    count = 0
    for hunk in hunks:
        count += max(0, len(_filled(base[hunk.start : hunk.end])) - len(_filled(hunk.items)))
    return count


def _filled(lines: Sequence[str]) -> list[str]:
    return [line for line in lines if line]


def _words(lines: Iterable[str]) -> set[str]:
    return set(_WORD.findall("\n".join(lines)))


def _narrow(base: list[str], hunks: list[Hunk]) -> list[Hunk]:
    """Drops the blank lines around each hunk, and splits up lines rewritten one for one."""
    narrowed = []
    for hunk in hunks:
        start, end, items = hunk
        while start < end and items and base[start] == items[0] == "":
            start += 1
            items = items[1:]
        while start < end and items and base[end - 1] == items[-1] == "":
            end -= 1
            items = items[:-1]

        if not _is_rewritten_in_place(base[start:end], items):
            narrowed.append(Hunk(start, end, items))
            continue
        for index, line in enumerate(items, start):
            if line:
                narrowed.append(Hunk(index, index + 1, (line,)))
    return narrowed


def _is_rewritten_in_place(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether each line of text has a new one in its place, and none has only moved."""
    has_same_shape = list(map(bool, old)) == list(map(bool, new))
    return has_same_shape and set(_filled(old)).isdisjoint(new)


def _refuse_surplus_lines(base: list[str], outcomes: list[_Outcome]) -> list[_Outcome]:
    """Makes a conflict wherever the merge would add a line more often than either side meant.

    That happens if both sides add or move a line to different places, or if one side moves a line
    that the other deletes.
    """
    my_gains: Counter[str] = Counter()
    their_gains: Counter[str] = Counter()
    merged_gains: Counter[str] = Counter()
    for outcome in outcomes:
        my_gains.update(outcome.mine)
        their_gains.update(outcome.theirs)
        if outcome.merged is None:
            merged_gains.update(_agreed_lines(outcome))
        else:
            merged_gains.update(outcome.merged)
        for gains in (my_gains, their_gains, merged_gains):
            gains.subtract(base[outcome.start : outcome.end])

    surplus = set()
    for line, gain in merged_gains.items():
        # A line with no words, such as the end of a box, is expected to recur.
        if gain > _most_gained(my_gains[line], their_gains[line]) and _WORD.search(line):
            surplus.add(line)

    checked = []
    for outcome in outcomes:
        from_one_side = Counter(outcome.merged) - _agreed_lines(outcome)
        if surplus.isdisjoint(from_one_side):
            checked.append(outcome)
        else:
            checked.append(replace(outcome, merged=None))
    return checked


def _agreed_lines(outcome: _Outcome) -> Counter[str]:
    return Counter(outcome.mine) & Counter(outcome.theirs)


def _most_gained(my_gain: int, their_gain: int) -> int:
    """The most copies of a line that a merge may gain. Changes in one direction may be the same."""
    if my_gain * their_gain > 0:
        return max(my_gain, their_gain)
    return my_gain + their_gain


def _write(base: list[str], outcomes: list[_Outcome]) -> MergedText:
    lines: list[str] = []
    conflicts = []
    position = 0
    for outcome in outcomes:
        lines += base[position : outcome.start]
        position = outcome.end
        if outcome.merged is not None:
            lines += outcome.merged
            continue
        prefix, suffix = common_ends(outcome.mine, outcome.theirs)
        mine = outcome.mine[prefix : len(outcome.mine) - suffix]
        theirs = outcome.theirs[prefix : len(outcome.theirs) - suffix]
        lines += outcome.mine[:prefix]
        lines += [CONFLICT_START, *mine, CONFLICT_MIDDLE, *theirs, CONFLICT_END]
        lines += outcome.mine[len(outcome.mine) - suffix :]
        conflicts.append(("\n".join(mine), "\n".join(theirs)))
    lines += base[position:]
    return MergedText("\n".join(lines).removesuffix("\n"), conflicts)
