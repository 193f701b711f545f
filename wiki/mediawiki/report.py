"""The import's report: a summary by cause, and then each note with its pages."""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter

from wiki.mediawiki.dump.notes import Cause
from wiki.mediawiki.dump.store import Dump

_MOST_LINES_A_CAUSE = 40
_MOST_TITLES_A_NOTE = 10


def report_lines(dump: Dump, *, lists_all: bool) -> Iterator[str]:
    """Nothing at all if there are no notes. Unless it `lists_all`, long lists are cut short."""
    rows = dump.execute("SELECT cause, count(DISTINCT nullif(title, '')) FROM note GROUP BY 1")
    page_counts = dict(rows.fetchall())
    causes = [cause for cause in Cause if cause.name in page_counts]
    if not causes:
        return
    yield "What was not converted exactly, with the most serious first:"
    for cause in causes:
        count = page_counts[cause.name]
        pages = f": {count} page{'s' if count > 1 else ''}" if count else ""
        yield f"  {cause.heading}{pages}. {cause.advice}"

    for cause in causes:
        yield ""
        yield cause.heading.upper()
        lines = _note_lines(dump, cause, None if lists_all else _MOST_TITLES_A_NOTE)
        yield from islice(lines, None if lists_all else _MOST_LINES_A_CAUSE)
        if next(lines, None):
            yield "And more, which -v 2 lists."
    yield ""


def _note_lines(dump: Dump, cause: Cause, most_titles: int | None) -> Iterator[str]:
    """Each distinct message, the commonest first, and under it the pages that it is about."""
    rows = dump.execute(
        "SELECT message, title FROM note WHERE cause = ?"
        " ORDER BY count(*) OVER (PARTITION BY message) DESC, 1, 2",
        cause.name,
    )
    for message, notes in groupby(rows, itemgetter(0)):
        titles = [title for _, title in notes if title]
        yield f"{message}:" if titles else f"{message}."
        shown = titles[:most_titles]
        yield from (f"    {title}" for title in shown)
        if len(shown) < len(titles):
            yield f"    And {len(titles) - len(shown)} more, which -v 2 lists."
