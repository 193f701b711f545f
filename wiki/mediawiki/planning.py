"""Gives every page its title here before any is converted, since links need them."""

from collections.abc import Callable
from itertools import count

from django.db.models import QuerySet

from wiki.articles import graph
from wiki.articles.models import Game
from wiki.articles.titles import MAX_TITLE, TitleError, clean_title, title_key
from wiki.mediawiki.dump.names import CATEGORY, TEMPLATE, Title
from wiki.mediawiki.dump.store import Export, Page
from wiki.mediawiki.models import ImportedPage

_ROOM_FOR_A_SUFFIX = 20


def plan(
    export: Export, game: Game, known: QuerySet[ImportedPage], is_content: Callable[[Title], bool]
) -> None:
    for row in known.iterator():
        _remember(export, row)
    export.page.cache_clear()
    _settle_redirects(export)
    export.run("CREATE TABLE held (key TEXT PRIMARY KEY)")
    for key in graph.every_title(game) if game.pk else ():
        export.run("INSERT OR IGNORE INTO held VALUES (?)", key)
    for wanted_redirects in (False, True):
        for page in export.pages(templates_first=False):
            if not page.local and bool(page.redirect) is wanted_redirects:
                _name(export, page, is_content)
    export.page.cache_clear()


def moved_to(export: Export, row: ImportedPage) -> str:
    """A page that was moved since keeps its id, and its article."""
    old = export.run("SELECT is_exported AND redirect = '' FROM page WHERE title = ?", row.title)
    if not row.page_id or row.redirect or any(is_there for (is_there,) in old):
        return ""
    found = export.run(
        "SELECT page.title FROM page LEFT JOIN revision ON revision.title = page.title"
        " AND time = ? AND revision.id = ? WHERE page.id = ? AND is_exported AND page.title != ?"
        " AND (time NOT NULL OR page.title IN (SELECT redirect FROM page WHERE title = ?))",
        *(row.last_time, row.last_id, row.page_id, row.title, row.title),
    )
    return next((str(title) for (title,) in found), "")


def _remember(export: Export, row: ImportedPage) -> None:
    title = export.names.title(row.title.replace("%", "%25").replace("&", "&amp;"))
    if title is None:
        return
    # An older export must not undo what a newer one made of a template.
    export.run(
        "UPDATE page SET text = ? WHERE title = ? AND ? != ''"
        " AND ? > (SELECT max(time) FROM revision WHERE revision.title = page.title)",
        *(row.wikitext, row.title, row.wikitext, row.last_time),
    )
    export.run(
        "INSERT OR IGNORE INTO page (namespace, name, title, id, is_exported, redirect, section,"
        " text) VALUES (?, ?, ?, ?, 0, ?, ?, ?)",
        *(*title, row.page_id, row.redirect, row.section, row.wikitext or None),
    )
    if row.local_title:
        _give(export, moved_to(export, row) or row.title, row.local_title)


def _give(export: Export, title: str, local: str) -> None:
    export.run(
        "UPDATE page SET local = ?, local_key = ? WHERE title = ?", local, title_key(local), title
    )


def _settle_redirects(export: Export) -> None:
    """One that leads nowhere in the export stays a page, which says where it led."""
    titles = export.run("SELECT title FROM page WHERE redirect != '' AND is_exported")
    for title in [title for (title,) in titles if export.followed(title) is None]:
        export.run("UPDATE page SET redirect = '' WHERE title = ?", title)
        export.note("It redirects to no page in the export, and became an article", title)
    export.page.cache_clear()


def _name(export: Export, page: Page, is_content: Callable[[Title], bool]) -> None:
    def holder(title: str) -> str:
        if export.run("SELECT 1 FROM page WHERE local_key = ?", title_key(title)).fetchone():
            return "another page of the export"
        is_held = export.run("SELECT 1 FROM held WHERE key = ?", title_key(title)).fetchone()
        return "an article here" if is_held else ""

    title = page.title
    wanted = f"{title.name} (category)" if title.namespace == CATEGORY else title.full
    is_shared = title.namespace == TEMPLATE and not page.redirect and is_content(title)
    wanted = title.name if is_shared and not holder(title.name) else wanted
    local = _allowed(wanted)
    if local != " ".join(wanted.split()):
        export.note(f"Its title is not possible here, so it is “{local}”", title.full)
    if taken_by := holder(local):
        names = (f"{local} (imported{f' {n}' * (n > 1)})" for n in count(1))
        local = "" if page.redirect else next(name for name in names if not holder(name))
        if local or taken_by == "an article here":
            outcome = f"it is “{local}”" if local else "only its old address redirects"
            export.note(f"Its title is taken by {taken_by}, so {outcome}", title.full)
    if local:
        _give(export, title.full, local)


def _allowed(title: str) -> str:
    short = title[: MAX_TITLE - _ROOM_FOR_A_SUFFIX]
    for each in (short, f"Page {short}"):
        try:
            return clean_title(each)
        except TitleError:
            continue
    return "Page"
