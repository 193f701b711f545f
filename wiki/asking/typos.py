"""Mends the slips of a thumb, but only those kinds that seldom make another word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

_SHORTEST_WITH_A_SWAP = 4
_SHORTEST_WITH_A_DOUBLE = 5
# Shorter words turn into each other, as “flight” does into “fight”.
_SHORTEST_WITH_A_GAP = 7


def list_typos(words: Iterable[str]) -> dict[str, str]:
    """Each likely misspelling, with its word. One that two words share is left out."""
    known = set(filter(str.isalpha, words))
    sources = defaultdict(set)
    for word in known:
        for typo in _misspellings(word):
            sources[typo].add(word)
    return {
        typo: found.pop()
        for typo, found in sources.items()
        if len(found) == 1 and typo not in known
    }


def _misspellings(word: str) -> Iterator[str]:
    """The first letter stays. So does the last, unless it is doubled, since it may be a tense."""
    for at in range(1, len(word)):
        is_last = at == len(word) - 1
        if len(word) >= _SHORTEST_WITH_A_SWAP and not is_last:
            yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        is_doubled = len(word) >= _SHORTEST_WITH_A_DOUBLE and word[at] == word[at - 1]
        if is_doubled or (len(word) >= _SHORTEST_WITH_A_GAP and not is_last):
            yield word[:at] + word[at + 1 :]
