"""An export's pages, kept in a scratch database so that memory does not grow with the wiki."""

import re
import sqlite3
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from wiki.mediawiki.dump.names import TEMPLATE, Namespaces, Title

REDIRECT = re.compile(r"\s*#(\w+)\s*:?\s*\[\[([^\[\]|#]*)(?:#([^\[\]|]*))?")

_TABLES = """
PRAGMA journal_mode = OFF;
CREATE TABLE page (
    title TEXT PRIMARY KEY, namespace INTEGER, name TEXT, id INTEGER, is_exported INTEGER,
    redirect TEXT DEFAULT '', section TEXT DEFAULT '', local TEXT DEFAULT '', local_key TEXT,
    text TEXT, model TEXT DEFAULT 'wikitext'
);
CREATE INDEX by_id ON page (id);
CREATE INDEX by_key ON page (local_key);
CREATE TABLE revision (
    title TEXT, time TEXT, id INTEGER, author TEXT, comment TEXT, text TEXT, model TEXT,
    UNIQUE (title, time, id)
);
CREATE TABLE converted (title TEXT, time TEXT, author TEXT, comment TEXT, body TEXT);
CREATE INDEX by_title ON converted (title);
CREATE TABLE file (name TEXT PRIMARY KEY, time TEXT, path TEXT, content BLOB);
CREATE TABLE note (message TEXT, title TEXT, UNIQUE (message, title));
"""
_PAGE = "SELECT namespace, name, title, id, redirect, section, local, text, model FROM page"
_MOST_HOPS = 10


class Page(NamedTuple):
    """`local` is its title here. `text` is None for one that is known only from an earlier run."""

    title: Title
    id: int
    redirect: str
    section: str
    local: str
    text: str | None
    model: str


class Revision(NamedTuple):
    """`text` is None where the wiki had hidden it."""

    time: str
    id: int
    author: str
    comment: str
    text: str | None
    model: str


class Export:
    def __init__(self) -> None:
        self.database = sqlite3.connect("")  # A file that is deleted when it is closed.
        self.database.executescript(_TABLES)
        self.names = Namespaces({})
        self.name = self.source = ""
        self.redirect_words = {"REDIRECT"}
        self.page = lru_cache(maxsize=256)(self._page)

    def close(self) -> None:
        self.database.close()

    def run(self, sql: str, *values: object) -> sqlite3.Cursor:
        return self.database.execute(sql, values)

    def redirect_in(self, wikitext: str) -> re.Match[str] | None:
        match = REDIRECT.match(wikitext)
        return match if match and match[1].upper() in self.redirect_words else None

    def _page(self, title: str) -> Page | None:
        row = self.run(f"{_PAGE} WHERE title = ?", title).fetchone()
        return _page(row) if row else None

    def followed(self, title: str) -> Page | None:
        """Where its redirects end, with the section that they name."""
        page, section = self.page(title), ""
        for _ in range(_MOST_HOPS):
            if page is None or not page.redirect:
                return page and page._replace(section=section)
            section = section or page.section
            page = self.page(page.redirect)
        return None

    def pages(self, *, templates_first: bool) -> Iterator[Page]:
        """Those in the export itself, with talk and other such pages last."""
        first = TEMPLATE if templates_first else 0
        order = "ORDER BY namespace != ?, namespace % 2, namespace, rowid"
        for (title,) in self.run(f"SELECT title FROM page WHERE is_exported {order}", first):
            page = self._page(title)
            assert page is not None
            yield page

    def revisions(self, title: str) -> Iterator[Revision]:
        columns = ", ".join(Revision._fields)
        rows = self.run(f"SELECT {columns} FROM revision WHERE title = ? ORDER BY time, id", title)
        return map(Revision._make, rows)

    def note(self, message: str, title: str = "") -> None:
        self.run("INSERT OR IGNORE INTO note VALUES (?, ?)", message, title)

    def report(self) -> Iterator[str]:
        last = None
        for message, title in self.run("SELECT message, title FROM note ORDER BY 1, 2"):
            if message != last:
                yield f"{message}{':' if title else '.'}"
            if title:
                yield f"    {title}"
            last = message


def _page(row: Any) -> Page:
    return Page(Title(*row[:3]), *row[3:])
