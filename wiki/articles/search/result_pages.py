"""Pages of search results, widened to every game when one game has nothing."""

from dataclasses import dataclass, replace

from wiki.articles.models import Game
from wiki.articles.search.searching import search
from wiki.caching.per_worker import cached
from wiki.caching.stamps import ALL_GAMES
from wiki.search.index import Filters
from wiki.search.models import Entry
from wiki.search.query import QueryTerm
from wiki.search.rank import Hit

_PER_PAGE = 20
_WORDS_IN_A_NAME = 2


@dataclass(frozen=True)
class ResultsPage:
    """One page of search results."""

    number: int
    terms: list[QueryTerm]
    filters: Filters  # As applied, so without the game if the search was widened.
    hits: list[Hit]
    count: int  # Of the hits on all pages.

    @property
    def has_next(self) -> bool:
        return self.number * _PER_PAGE < self.count

    @property
    def best_match(self) -> Entry | None:
        """The top result. It is None on a later page, and if a filter may hide a better one."""
        is_filtered = self.filters.kind or self.filters.authority
        if self.number != 1 or is_filtered or not self.hits:
            return None
        return self.hits[0].entry


def find_results_page(text: str, filters: Filters, number: int, *, may_widen: bool) -> ResultsPage:
    """Searches for `text`. With `may_widen`, a poor result in one game searches them all.

    Part of a long question may well be answered in the player's own game. Half of a name is not.
    """
    offset = (number - 1) * _PER_PAGE
    terms, results = search(text, filters, offset, _PER_PAGE)
    is_poor = results.count == 0 or (results.is_partial and len(terms) <= _WORDS_IN_A_NAME)
    if may_widen and filters.game and terms and is_poor:
        wide_filters = replace(filters, game="")
        wide_terms, wide = search(text, wide_filters, offset, _PER_PAGE)
        is_better = results.count == 0 or not wide.is_partial
        if wide.count and is_better:
            terms, filters, results = wide_terms, wide_filters, wide
    return ResultsPage(number, terms, filters, results.hits, results.count)


def games_by_slug() -> dict[str, Game]:
    """Every game, from the worker's cache. The search index knows a game only by its slug."""
    return cached(ALL_GAMES, "games", lambda: {game.slug: game for game in Game.objects.all()})
