"""Writes to and reads from the full-text index, on whichever database the site has."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import NamedTuple

from django.db import connection

from wiki.search import postgresql, sqlite
from wiki.search.models import Entry
from wiki.search.sql import Phrase, Sought, Terms, rows
from wiki.text.words import indexed


@dataclass(frozen=True)
class Filters:
    game: str = ""
    kind: str = ""
    authority: str = ""

    @property
    def given(self) -> dict[str, str]:
        return {name: value for name, value in vars(self).items() if value}


class Match(NamedTuple):
    id: int
    strength: float


class IndexedArticle(NamedTuple):
    """`names` weigh as much as the title. `included` is found, but counts for less than `own`."""

    entry: Entry
    names: str
    own: str
    included: str


def _database() -> ModuleType:
    return sqlite if connection.vendor == "sqlite" else postgresql


def put(pages: Sequence[IndexedArticle]) -> None:
    terms = []
    for entry, names, *texts in pages:
        own, included = (unicodedata.normalize("NFC", each) for each in texts)
        entry.text = f"{own}\n{included}".strip()
        terms.append(Terms(entry.id, *map(indexed, (entry.title, names, own, included))))
    remove([each.id for each in terms])
    Entry.objects.bulk_create(each.entry for each in pages)
    _database().add(terms)


def remove(ids: Sequence[int]) -> None:
    if ids and Entry.objects.filter(id__in=ids).delete()[0]:
        _database().remove(ids)


def clear() -> None:
    Entry.objects.all().delete()
    _database().clear()


def matches(wanted: Sought, filters: Filters, most: int, *, every: bool) -> list[Match]:
    """Strongest first."""
    return list(map(Match._make, _database().matches(wanted, filters.given, most, every)))


def titled(wanted: Sought, filters: Filters, most: int) -> list[int]:
    """The shortest titles that have all that is wanted."""
    return [id for (id,) in _database().titled(wanted, filters.given, most)]


def count(wanted: Sought, filters: Filters) -> int:
    """How many pages have all that is wanted."""
    return int(_database().count(wanted, filters.given))


def frequency(phrases: Sequence[Phrase]) -> int:
    """How many pages have any of them."""
    return count([phrases], Filters())


def size() -> int:
    return Entry.objects.count()


def terms_of(ids: Sequence[int]) -> dict[int, list[str]]:
    """For each page: its title, names, own text and included text, padded with spaces."""
    places = ", ".join(["%s"] * len(ids))
    sql = f"SELECT rowid, title, names, own, included FROM search_terms WHERE rowid IN ({places})"
    return {id: [f" {column} " for column in columns] for id, *columns in rows(sql, ids)}


def vocabulary(prefix: str) -> dict[str, int]:
    """The terms that start so, each with its number of pages."""
    sql = "SELECT term, doc FROM search_vocabulary WHERE term >= %s AND term < %s AND doc > 0"
    return dict(rows(f"{sql} ORDER BY term", [prefix, f"{prefix}\U0010ffff"]))
