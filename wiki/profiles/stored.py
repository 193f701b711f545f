"""Reads a game's profiles from the database, and keeps their index in a worker's memory."""

from dataclasses import dataclass
from functools import partial
from threading import Lock

from cachetools import LRUCache

from wiki.articles.models import Alias, Game, Kind
from wiki.caching.stamps import game_scope, read_stamp
from wiki.profiles.index import ProfileIndex, ProfileRow
from wiki.templating.urls import url_of

_GAMES_KEPT = 6

# An index is too large for the cache that pages share.
_indexes: LRUCache[str, tuple[frozenset[str], ProfileIndex]] = LRUCache(_GAMES_KEPT)
_lock = Lock()


@dataclass(frozen=True)
class StoredProfiles:
    """The site's implementation of a catalogue's `ProfileSource`."""

    game: Game

    def exist(self) -> bool:
        return self.game.articles.published().filter(kind=Kind.PROFILE).exists()

    def read_index(self) -> ProfileIndex:
        """The index from this worker's cache. Any change to the game's pages renews it."""
        slug = self.game.slug
        stamp = read_stamp(game_scope(slug))
        with _lock:
            entry = _indexes.get(slug)
            if entry is None or entry[0] != stamp:
                index = ProfileIndex(read_rows(self.game), partial(url_of, "article", slug))
                entry = _indexes[slug] = (stamp, index)
        return entry[1]


def read_rows(game: Game) -> list[ProfileRow]:
    """The live profiles, in order of title."""
    articles = game.articles.published().filter(kind=Kind.PROFILE)
    aliases = game.aliases.filter(kind=Alias.Kind.TITLE, article__in=articles)
    old_titles: dict[str, list[str]] = {}
    for slug, title in aliases.values_list("article__slug", "value"):
        old_titles.setdefault(slug, []).append(title)
    rows = []
    for slug, title, details in articles.values_list("slug", "title", "current__details"):
        rows.append(ProfileRow(slug, title, details, old_titles.get(slug, ())))
    return rows
