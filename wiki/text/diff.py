"""Compares two texts word by word, to show a change."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from wiki.text.alignment import Hunk, find_hunks
from wiki.text.words import IDEOGRAPHS

# A word, a run of white space, or any other character. Each ideograph counts as a word.
_WORD = re.compile(rf"[^\W{IDEOGRAPHS}]+|\s+|.", re.DOTALL)
_CONTEXT_LINES = 2


class DiffSpan(NamedTuple):
    """A run of text in a diff, and what happened to it."""

    kind: Literal["same", "removed", "added"]
    text: str


def diff_words(old: str, new: str) -> list[list[DiffSpan]]:
    """Compares two texts word by word. Returns each changed passage, with a few lines around it."""
    old_lines = _split_lines(old)
    hunks = find_hunks(old_lines, _split_lines(new))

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
    hunks = find_hunks(old_words, _WORD.findall(new))
    position = 0
    for hunk in _join_across_spaces(hunks, old_words):
        yield DiffSpan("same", "".join(old_words[position : hunk.start]))
        yield DiffSpan("removed", "".join(old_words[hunk.start : hunk.end]))
        yield DiffSpan("added", "".join(hunk.items))
        position = hunk.end
    yield DiffSpan("same", "".join(old_words[position:]))


def _join_across_spaces(hunks: list[Hunk], old_words: list[str]) -> list[Hunk]:
    """Joins hunks that are one space apart. A space that happens to match would split a change."""
    joined: list[Hunk] = []
    for hunk in hunks:
        if joined and old_words[joined[-1].end : hunk.start] == [" "]:
            previous = joined[-1]
            joined[-1] = Hunk(previous.start, hunk.end, (*previous.items, " ", *hunk.items))
        else:
            joined.append(hunk)
    return joined
