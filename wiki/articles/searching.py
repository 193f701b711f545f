"""A search of the site, with the shorthand of the games that it covers."""

from functools import partial

from wiki.articles.models import Game
from wiki.caching.per_worker import cached
from wiki.caching.stamps import ALL_GAMES
from wiki.search.index import Filters, frequency, size
from wiki.search.query import QueryTerm, parse_query, phrase_of
from wiki.search.rank import Results, find
from wiki.search.sql import Phrase


def search(text: str, filters: Filters, offset: int, limit: int) -> tuple[list[QueryTerm], Results]:
    synonyms = cached(ALL_GAMES, ("shorthand", filters.game), partial(_synonyms, filters.game))
    wanted = parse_query(text, synonyms)
    return wanted, find(text, wanted, filters, offset, limit)


def _synonyms(game: str) -> list[tuple[Phrase, ...]]:
    games = Game.objects.filter(slug=game) if game else Game.objects.all()
    shorthand: dict[str, list[str]] = {}
    for each in games.values_list("shorthand", flat=True):
        for short, longs in each.items():
            shorthand.setdefault(short, []).extend(longs)
    if not game:
        # One game's word for a charge is another's special rule. So across games a word that
        # many pages use means only itself.
        pages = size()
        shorthand = {s: longs for s, longs in shorthand.items() if not _is_common(s, pages)}
    return [(phrase_of(short), *map(phrase_of, longs)) for short, longs in shorthand.items()]


def _is_common(word: str, pages: int) -> bool:
    return bool(phrase := phrase_of(word)) and frequency([phrase]) * 5 > pages
