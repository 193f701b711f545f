"""Searches the site's articles, with the shorthand of the games that the search covers."""

from functools import partial

from wiki.articles.models import Game, Ruling
from wiki.caching.per_worker import cached
from wiki.caching.stamps import ALL_GAMES
from wiki.search.index import Filters, count_entries, frequency
from wiki.search.query import QueryTerm, Synonyms, parse_query, phrase_of
from wiki.search.rank import Results, find

# A word is common if more than one article in this many has it.
_COMMON_ONE_IN = 5


def search(text: str, filters: Filters, offset: int, limit: int) -> tuple[list[QueryTerm], Results]:
    """Returns the terms that a query was parsed into, and one page of its results."""
    cache_key = ("shorthand", filters.game)
    shorthand = cached(ALL_GAMES, cache_key, partial(_load_shorthand, filters.game))
    query_terms = parse_query(text, shorthand)
    results = find(text, query_terms, filters, offset, limit)
    _unmark_rulings_still_in_force(results)
    return query_terms, results


def _unmark_rulings_still_in_force(results: Results) -> None:
    """The index says only that a ruling has a successor, whose first day may be still to come."""
    marked = {hit.entry.id: hit.entry for hit in results.hits if hit.entry.is_superseded}
    if not marked:
        return
    superseded = Ruling.objects.filter(article__in=marked).superseded()
    for article_pk in marked.keys() - set(superseded.values_list("article", flat=True)):
        marked[article_pk].is_superseded = False


def _load_shorthand(game_slug: str) -> list[Synonyms]:
    """Returns one game's shorthand, or with no slug the shorthand of every game."""
    games = Game.objects.all()
    if game_slug:
        games = games.filter(slug=game_slug)
    meanings_by_word: dict[str, list[str]] = {}
    for shorthand in games.values_list("shorthand", flat=True):
        for word, meanings in shorthand.items():
            meanings_by_word.setdefault(word, []).extend(meanings)
    if not game_slug:
        meanings_by_word = _without_common_words(meanings_by_word)

    groups = []
    for word, meanings in meanings_by_word.items():
        groups.append(tuple(phrase_of(text) for text in [word, *meanings]))
    return groups


def _without_common_words(meanings_by_word: dict[str, list[str]]) -> dict[str, list[str]]:
    """Drops the shorthand for words that many articles use.

    One game's word for a charge is another's special rule. So in a search across games, a common
    word means only itself.
    """
    entry_count = count_entries()
    uncommon = {}
    for word, meanings in meanings_by_word.items():
        phrase = phrase_of(word)
        is_common = bool(phrase) and frequency([phrase]) * _COMMON_ONE_IN > entry_count
        if not is_common:
            uncommon[word] = meanings
    return uncommon
