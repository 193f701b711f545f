"""A dump's pages, kept in a scratch database so that memory does not grow with the wiki."""

import re
import sqlite3
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from wiki.articles.titles import slug_of
from wiki.mediawiki.dump.names import MAIN, TEMPLATE, Namespaces, PageTitle
from wiki.mediawiki.dump.notes import Cause

REDIRECT = re.compile(
    r"\s*#(?P<word>\w+)\s*:?\s*\[\[(?P<target>[^\[\]|#]*)(?:#(?P<section>[^\[\]|]*))?"
)

_SCHEMA = """
PRAGMA journal_mode = OFF;

-- Pages known only from an earlier run are here too, with is_exported = 0.
CREATE TABLE page (
    title TEXT PRIMARY KEY,
    namespace INTEGER,
    name TEXT,
    id INTEGER,
    is_exported INTEGER,
    redirect TEXT DEFAULT '',
    section TEXT DEFAULT '',
    local_title TEXT DEFAULT '',
    local_key TEXT,
    text TEXT,
    model TEXT DEFAULT 'wikitext'
);
CREATE INDEX by_id ON page (id);
CREATE INDEX by_key ON page (local_key);

CREATE TABLE revision (
    title TEXT, time TEXT, id INTEGER, author TEXT, comment TEXT, text TEXT, model TEXT,
    UNIQUE (title, time, id)
);

-- The current batch's revisions, as Markdown, until they are saved.
CREATE TABLE converted (title TEXT, time TEXT, author TEXT, comment TEXT, body TEXT);
CREATE INDEX by_title ON converted (title);

-- An image has either a path in the --images folder, or content that was in the dump.
CREATE TABLE file (name TEXT PRIMARY KEY, time TEXT, path TEXT, content BLOB);

-- The titles that the game's articles had before this run.
CREATE TABLE existing_title (key TEXT PRIMARY KEY);

CREATE TABLE note (cause TEXT, message TEXT, title TEXT, UNIQUE (message, title));
"""
_MAX_REDIRECT_HOPS = 10
_SECTION_LINK = re.compile(r"\[\[[^\[\]|#]*#([^\[\]|]+)")


class DumpPage(NamedTuple):
    """A MediaWiki page, with its newest text.

    `local_title` is the title that it gets here. `text` may be None for a page that is known only
    from an earlier run. `model` is MediaWiki's content model, such as "wikitext" or "css".
    """

    title: PageTitle
    id: int
    redirect: str
    section: str
    local_title: str
    text: str | None
    model: str


class DumpRevision(NamedTuple):
    """A revision of a MediaWiki page. `text` is None if the wiki hid it or lost it."""

    time: str
    id: int
    author: str
    comment: str
    text: str | None
    model: str


class ConvertedRevision(NamedTuple):
    """A revision that is ready to save. `body` is None if the wiki had hidden its text."""

    time: str
    author: str
    comment: str
    body: str | None


class Dump:
    """The contents of a MediaWiki export, and the notes for the import's report.

    `source` identifies the wiki from one run to the next. `page` is cached, so code that changes
    the page table must then call `page.cache_clear()`.
    """

    def __init__(self) -> None:
        self.database = sqlite3.connect("")  # A file that is deleted when it is closed.
        self.database.executescript(_SCHEMA)
        self.namespaces = Namespaces({})
        self.site_name = ""
        self.source = ""
        self.redirect_words = {"REDIRECT"}
        self.page = lru_cache(maxsize=256)(self._load_page)

    def close(self) -> None:
        self.database.close()

    def execute(self, sql: str, *values: object) -> sqlite3.Cursor:
        return self.database.execute(sql, values)

    def has_row(self, sql: str, *values: object) -> bool:
        return self.execute(sql, *values).fetchone() is not None

    def _load_page(self, title: str) -> DumpPage | None:
        row = self.execute(
            "SELECT namespace, name, id, redirect, section, local_title, text, model"
            " FROM page WHERE title = ?",
            title,
        ).fetchone()
        if row is None:
            return None
        namespace, name, *columns = row
        return DumpPage(PageTitle(namespace, name, title), *columns)

    def page_count(self) -> int:
        (count,) = self.execute("SELECT count(*) FROM page").fetchone()
        return int(count)

    def exported_pages(self, *, templates_first: bool) -> Iterator[DumpPage]:
        """The pages that are in the file itself, by namespace, with talk pages last."""
        first_namespace = TEMPLATE if templates_first else MAIN
        rows = self.execute(
            "SELECT title FROM page WHERE is_exported"
            " ORDER BY namespace != ?, namespace % 2, namespace, rowid",
            first_namespace,
        )
        for (title,) in rows:
            page = self._load_page(title)
            assert page is not None
            yield page

    def revisions(self, title: str) -> Iterator[DumpRevision]:
        """A page's revisions, oldest first."""
        rows = self.execute(
            "SELECT time, id, author, comment, text, model FROM revision"
            " WHERE title = ? ORDER BY time, id",
            title,
        )
        return map(DumpRevision._make, rows)

    def match_redirect(self, wikitext: str) -> re.Match[str] | None:
        """Matches `#REDIRECT [[Target#Section` in English or in the wiki's language."""
        match = REDIRECT.match(wikitext)
        if match and match["word"].upper() in self.redirect_words:
            return match
        return None

    def follow_redirects(self, title: str) -> DumpPage | None:
        """The page at the end of a title's redirects, with the first section that they name.

        Returns None if the redirects loop, or end at a missing page.
        """
        page = self.page(title)
        section = ""
        for _ in range(_MAX_REDIRECT_HOPS):
            if page is None:
                return None
            if not page.redirect:
                return page._replace(section=section)
            section = section or page.section
            page = self.page(page.redirect)
        return None

    @cached_property
    def linked_sections(self) -> set[str]:
        """The anchor of each section that any page links to."""
        anchors: set[str] = set()
        for (text,) in self.execute("SELECT text FROM page WHERE text LIKE '%#%'"):
            anchors.update(slug_of(section, "") for section in _SECTION_LINK.findall(text))
        return anchors

    def add_converted(self, title: str, revision: ConvertedRevision) -> None:
        self.execute("INSERT INTO converted VALUES (?, ?, ?, ?, ?)", title, *revision)

    def converted_revisions(self, title: str) -> Iterator[ConvertedRevision]:
        rows = self.execute(
            "SELECT time, author, comment, body FROM converted WHERE title = ? ORDER BY rowid",
            title,
        )
        return map(ConvertedRevision._make, rows)

    def clear_converted(self) -> None:
        self.execute("DELETE FROM converted")

    def add_note(self, cause: Cause, message: str, title: str = "") -> None:
        """Adds a message to the report, about a page or else about the whole dump."""
        self.execute("INSERT OR IGNORE INTO note VALUES (?, ?, ?)", cause.name, message, title)
