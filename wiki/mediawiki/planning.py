"""Gives every page its title here before any page is converted, since links need the titles."""

from collections.abc import Callable

from django.db.models import QuerySet

from wiki.articles import graph
from wiki.articles.models import Game
from wiki.articles.titles import MAX_TITLE, TitleError, clean_title, title_key
from wiki.mediawiki.dump.names import CATEGORY, TEMPLATE, PageTitle
from wiki.mediawiki.dump.notes import Cause
from wiki.mediawiki.dump.store import Dump, DumpPage
from wiki.mediawiki.models import ImportedPage

_ROOM_FOR_A_SUFFIX = 20

# What may already have a title, as the report says it.
_ANOTHER_PAGE = "another page of the export"
_EXISTING_ARTICLE = "an article here"


def plan_titles(
    dump: Dump,
    game: Game,
    imported_pages: QuerySet[ImportedPage],
    is_includable: Callable[[PageTitle], bool],
) -> None:
    """Sets the `local_title` of the dump's pages. A page imported before keeps its title."""
    for record in imported_pages.iterator():
        _merge_earlier_page(dump, record)
    dump.page.cache_clear()
    _convert_broken_redirects(dump)

    if game.pk:
        for key in graph.every_title(game):
            dump.execute("INSERT OR IGNORE INTO existing_title VALUES (?)", key)

    # Redirects come second, so that they never take a title from a page with text.
    for page in dump.exported_pages(templates_first=False):
        if not page.local_title and not page.redirect:
            _choose_title(dump, page, is_includable)
    for page in dump.exported_pages(templates_first=False):
        if not page.local_title and page.redirect:
            _choose_title(dump, page, is_includable)
    dump.page.cache_clear()


def find_moved_title(dump: Dump, record: ImportedPage) -> str:
    """The new title of a page that has been moved since it was imported, or else a blank.

    A moved page keeps its id, and its article. The id alone is not trusted: the page must also
    be where the old title now redirects, or have the last revision imported and then a later one,
    which a move always adds.
    """
    if not record.page_id or record.redirect:
        return ""
    is_still_there = dump.has_row(
        "SELECT 1 FROM page WHERE title = ? AND is_exported AND redirect = ''", record.title
    )
    if is_still_there:
        return ""
    row = dump.execute(
        "SELECT page.title FROM page"
        " LEFT JOIN revision ON revision.title = page.title AND time = ? AND revision.id = ?"
        " AND EXISTS (SELECT 1 FROM revision AS later WHERE later.title = page.title"
        " AND (later.time, later.id) > (revision.time, revision.id))"
        " WHERE page.id = ? AND is_exported AND page.title != ?"
        " AND (time NOT NULL OR page.title IN (SELECT redirect FROM page WHERE title = ?))",
        record.last_time,
        record.last_id,
        record.page_id,
        record.title,
        record.title,
    ).fetchone()
    return str(row[0]) if row else ""


def _merge_earlier_page(dump: Dump, record: ImportedPage) -> None:
    """Adds what an earlier run knew of a page, so that a partial dump can still refer to it."""
    title = dump.namespaces.parse_stored_title(record.title)
    if title is None:
        return
    if record.wikitext:
        # An older dump must not undo what a newer dump made of a template.
        dump.execute(
            "UPDATE page SET text = ? WHERE title = ?"
            " AND ? > (SELECT max(time) FROM revision WHERE revision.title = page.title)",
            record.wikitext,
            record.title,
            record.last_time,
        )
    dump.execute(
        "INSERT OR IGNORE INTO page (namespace, name, title, id, is_exported, redirect, section,"
        " text) VALUES (?, ?, ?, ?, 0, ?, ?, ?)",
        title.namespace,
        title.name,
        title.full,
        record.page_id,
        record.redirect,
        record.section,
        record.wikitext or None,
    )
    if record.local_title:
        current_title = find_moved_title(dump, record) or record.title
        _set_local_title(dump, current_title, record.local_title)


def _convert_broken_redirects(dump: Dump) -> None:
    """Makes an ordinary page of each redirect that leads nowhere. Its text says where it led."""
    redirects = dump.execute("SELECT title FROM page WHERE redirect != '' AND is_exported")
    broken = [title for (title,) in redirects if dump.follow_redirects(title) is None]
    for title in broken:
        dump.execute("UPDATE page SET redirect = '' WHERE title = ?", title)
        dump.add_note(
            Cause.TITLE, "It redirects to no page in the export, and became an article", title
        )
    dump.page.cache_clear()


def _choose_title(dump: Dump, page: DumpPage, is_includable: Callable[[PageTitle], bool]) -> None:
    """Gives a page an unused, valid title. A redirect whose title is taken gets none."""
    title = page.title.full
    preferred = _preferred_title(dump, page, is_includable)
    local_title = _nearest_valid_title(preferred)
    if local_title != " ".join(preferred.split()):
        dump.add_note(
            Cause.TITLE, f"Its title is not possible here, so it is “{local_title}”", title
        )

    holder = _title_holder(dump, local_title)
    if not holder:
        _set_local_title(dump, title, local_title)
    elif not page.redirect:
        local_title = _add_imported_suffix(dump, local_title)
        dump.add_note(
            Cause.TITLE, f"Its title is taken by {holder}, so it is “{local_title}”", title
        )
        _set_local_title(dump, title, local_title)
    elif holder == _EXISTING_ARTICLE:
        dump.add_note(
            Cause.TITLE, f"Its title is taken by {holder}, so only its old address redirects", title
        )


def _preferred_title(dump: Dump, page: DumpPage, is_includable: Callable[[PageTitle], bool]) -> str:
    title = page.title
    if title.namespace == CATEGORY:
        return f"{title.name} (category)"
    is_content_template = title.namespace == TEMPLATE and not page.redirect and is_includable(title)
    if is_content_template and not _title_holder(dump, title.name):
        return title.name
    return title.full


def _nearest_valid_title(title: str) -> str:
    shortened = title[: MAX_TITLE - _ROOM_FOR_A_SUFFIX]
    for candidate in (shortened, f"Page {shortened}"):
        try:
            return clean_title(candidate)
        except TitleError:
            continue
    return "Page"


def _add_imported_suffix(dump: Dump, title: str) -> str:
    candidate = f"{title} (imported)"
    number = 1
    while _title_holder(dump, candidate):
        number += 1
        candidate = f"{title} (imported {number})"
    return candidate


def _title_holder(dump: Dump, local_title: str) -> str:
    """Says what already has a title here. Blank if the title is free."""
    key = title_key(local_title)
    if dump.has_row("SELECT 1 FROM page WHERE local_key = ?", key):
        return _ANOTHER_PAGE
    if dump.has_row("SELECT 1 FROM existing_title WHERE key = ?", key):
        return _EXISTING_ARTICLE
    return ""


def _set_local_title(dump: Dump, title: str, local_title: str) -> None:
    dump.execute(
        "UPDATE page SET local_title = ?, local_key = ? WHERE title = ?",
        local_title,
        title_key(local_title),
        title,
    )
