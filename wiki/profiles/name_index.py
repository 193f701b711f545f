"""Finds things by part of a name, whatever its case and accents, and with a typo."""

from bisect import bisect_left
from collections.abc import Iterable
from heapq import nsmallest
from typing import Generic, NamedTuple, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

from resolver.names import name_key

_LONGEST_QUERY = 200
_SHORTEST_WITH_A_TYPO = 4
_SHORTEST_WITH_TWO_TYPOS = 8
_LAST_CHARACTER = "\U0010ffff"

# What each way of matching a word costs. The cheapest match comes first.
_WHOLE_WORD = 0
_START_OF_WORD = 1
_IN_CONTEXT = 3
_TYPO = 5

Item = TypeVar("Item")


class Named(NamedTuple, Generic[Item]):
    """One name of an item. Words of the `context`, such as a faction, also match, but weakly.

    The lower `rank` wins a tie.
    """

    item: Item
    name: str
    context: str = ""
    rank: int = 0


class NameIndex(Generic[Item]):
    def __init__(self, names: Iterable[Named[Item]]) -> None:
        self._names = list(names)
        self._keys = [name_key(named.name) for named in self._names]
        self._unspaced = [key.replace(" ", "") for key in self._keys]
        contexts = {named.context for named in self._names}
        context_words = {context: name_key(context).split() for context in contexts}
        # For each word, the positions of the names that have it, and what a match there costs.
        self._places: dict[str, dict[int, int]] = {}
        for position, named in enumerate(self._names):
            for word in context_words[named.context]:
                self._places.setdefault(word, {})[position] = _IN_CONTEXT
            for word in self._keys[position].split():
                self._places.setdefault(word, {})[position] = _WHOLE_WORD
        self._words = sorted(self._places)

    def search(self, text: str, limit: int | None = None) -> list[Item]:
        """The items that match every word, best first. A text with no words matches nothing."""
        key = name_key(text[:_LONGEST_QUERY])
        if not key:
            return []
        costs = self._match(key, with_typos=False)
        if not costs:
            costs = self._match_unspaced(key) or self._match(key, with_typos=True)

        best: dict[Item, tuple[bool, int, bool, int, int, str, int]] = {}
        for position, cost in costs.items():
            named = self._names[position]
            name = self._keys[position]
            order = (
                name != key,
                cost,
                not name.startswith(key),
                named.rank,
                len(name),
                name,
                position,
            )
            best[named.item] = min(order, best.get(named.item, order))
        return nsmallest(len(best) if limit is None else limit, best, key=best.__getitem__)

    def _match(self, key: str, *, with_typos: bool) -> dict[int, int]:
        """The cost of each name that matches every word of the key, by its position."""
        first, *others = key.split()
        costs = self._match_word(first, with_typos=with_typos)
        for word in others:
            if not costs:
                break
            more = self._match_word(word, with_typos=with_typos)
            costs = {place: cost + more[place] for place, cost in costs.items() if place in more}
        return costs

    def _match_word(self, typed: str, *, with_typos: bool) -> dict[int, int]:
        word_costs = self._misspelt(typed) if with_typos else {}
        start = bisect_left(self._words, typed)
        end = bisect_left(self._words, typed + _LAST_CHARACTER)
        for word in self._words[start:end]:
            word_costs[word] = _WHOLE_WORD if word == typed else _START_OF_WORD

        costs: dict[int, int] = {}
        for word, word_cost in word_costs.items():
            for position, place_cost in self._places[word].items():
                cost = word_cost + place_cost
                costs[position] = min(cost, costs.get(position, cost))
        return costs

    def _misspelt(self, typed: str) -> dict[str, int]:
        """The words that this may be a misspelling of, or of whose start, with their costs."""
        if len(typed) < _SHORTEST_WITH_A_TYPO:
            return {}
        most = 2 if len(typed) >= _SHORTEST_WITH_TWO_TYPOS else 1
        starts = [word[: len(typed)] for word in self._words]
        costs: dict[str, int] = {}
        for choices, base_cost in ((starts, _START_OF_WORD), (self._words, _WHOLE_WORD)):
            for _, typos, index in process.extract(
                typed, choices, scorer=OSA.distance, score_cutoff=most, limit=None
            ):
                cost = base_cost + typos * _TYPO
                costs[self._words[index]] = min(cost, costs.get(self._words[index], cost))
        return costs

    def _match_unspaced(self, key: str) -> dict[int, int]:
        """Matches a name whose spaces were typed elsewhere, or not at all."""
        unspaced = key.replace(" ", "")
        return {place: 0 for place, name in enumerate(self._unspaced) if unspaced in name}
