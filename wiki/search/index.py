"""Writes to and reads from the full-text index, on whichever database the site has."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import NamedTuple

from django.db import connection

from wiki.search import postgresql, sqlite
from wiki.search.models import Entry
from wiki.search.sql import NAME_SEPARATOR, Conditions, Phrase, PhraseGroups, TermsRow, fetch_rows
from wiki.text.words import index_terms

VERSION = 1

_LAST_CHARACTER = "\U0010ffff"


@dataclass(frozen=True)
class Filters:
    """Values that an entry must have. An empty value allows anything."""

    game: str = ""
    kind: str = ""
    authority: str = ""
    without_games: tuple[str, ...] = ()

    @property
    def conditions(self) -> Conditions:
        wanted = {"game": self.game, "kind": self.kind, "authority": self.authority}
        sql = ""
        parameters = []
        for column, value in wanted.items():
            if value:
                sql += f" AND entry.{column} = %s"
                parameters.append(value)
        for slug in self.without_games:
            sql += " AND entry.game <> %s"
            parameters.append(slug)
        return Conditions(sql, parameters)


class Match(NamedTuple):
    """An entry that matches a query, with the database's score for it."""

    id: int
    strength: float


class IndexedArticle(NamedTuple):
    """An article's texts, ready to be indexed."""

    entry: Entry
    names: str  # Its other names, one to a line. They count nearly as much as its title.
    own: str  # The text that is written in the article itself.
    included: str  # The text that it includes from other articles, which counts for less.


def _backend() -> ModuleType:
    if connection.vendor == "sqlite":
        return sqlite
    return postgresql


def put(articles: Sequence[IndexedArticle]) -> None:
    """Adds articles to the index, in place of any earlier versions."""
    terms_rows = []
    for article in articles:
        entry = article.entry
        own_text = unicodedata.normalize("NFC", article.own)
        included_text = unicodedata.normalize("NFC", article.included)
        entry.text = f"{own_text}\n{included_text}".strip()
        entry.version = VERSION
        terms_row = TermsRow(
            id=entry.id,
            title=index_terms(entry.title),
            names=f" {NAME_SEPARATOR} ".join(map(index_terms, article.names.splitlines())),
            own=index_terms(own_text),
            included=index_terms(included_text),
        )
        terms_rows.append(terms_row)
    remove([row.id for row in terms_rows])
    Entry.objects.bulk_create(article.entry for article in articles)
    _backend().add(terms_rows)


def remove(ids: Sequence[int]) -> None:
    if not ids:
        return
    deleted_count, _ = Entry.objects.filter(id__in=ids).delete()
    if deleted_count:
        _backend().remove(ids)


def clear() -> None:
    Entry.objects.all().delete()
    _backend().clear()


def find_matches(
    groups: PhraseGroups, filters: Filters, limit: int, *, require_all: bool
) -> list[Match]:
    """Returns the entries that match every group, or any group, with the strongest first."""
    operator = "AND" if require_all else "OR"
    result = _backend().find_matches(groups, filters.conditions, limit, operator)
    return [Match(entry_id, strength) for entry_id, strength in result]


def find_in_names(groups: PhraseGroups, filters: Filters, limit: int) -> list[Match]:
    """As `find_matches`, for the entries that have every group in their title or other names."""
    result = _backend().find_in_names(groups, filters.conditions, limit)
    return [Match(entry_id, strength) for entry_id, strength in result]


def find_in_titles(groups: PhraseGroups, filters: Filters, limit: int) -> list[int]:
    """Returns the ids of the entries whose title matches every group, with the shortest first."""
    result = _backend().find_in_titles(groups, filters.conditions, limit)
    return [entry_id for (entry_id,) in result]


def count_matches(groups: PhraseGroups, filters: Filters) -> int:
    """Counts the entries that match every group."""
    return int(_backend().count_matches(groups, filters.conditions))


def frequency(phrases: Sequence[Phrase]) -> int:
    """Counts the entries, in all games, that have any of the phrases."""
    return count_matches([phrases], Filters())


def count_entries() -> int:
    return Entry.objects.count()


def fetch_terms(ids: Sequence[int]) -> dict[int, TermsRow]:
    placeholders = ", ".join("%s" for _ in ids)
    columns = "rowid, title, names, own, included"
    result = fetch_rows(f"SELECT {columns} FROM search_terms WHERE rowid IN ({placeholders})", ids)
    return {row[0]: TermsRow(*row) for row in result}


def vocabulary(prefix: str) -> dict[str, int]:
    """Maps each term that starts with `prefix` to the number of entries that have it."""
    result = fetch_rows(
        "SELECT term, doc FROM search_vocabulary"
        " WHERE term >= %s AND term < %s AND doc > 0 ORDER BY term",
        [prefix, prefix + _LAST_CHARACTER],
    )
    return dict(result)
