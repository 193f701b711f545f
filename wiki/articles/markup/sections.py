"""Reads and replaces one section of an article's text, for editing that section alone.

Sections are numbered by their headings, from 1. Each includes its subsections.
"""

from django.conf import settings

from wiki.articles.limits import ArticleError
from wiki.articles.markup.syntax import parse


def read_section(body: str, number: int) -> str | None:
    """The text of a section, or None if there is no such section."""
    span = _find_lines(body, number)
    if span is None:
        return None
    return "\n".join(body.split("\n")[span])


def replace_section(body: str, number: int, new_text: str) -> str:
    """The whole text with one section replaced. An empty `new_text` removes the section."""
    span = _find_lines(body, number)
    if span is None:
        raise ArticleError("This article has no such section.")
    lines = body.split("\n")
    if new_text:
        lines[span] = [new_text]
    else:
        # The blank line after the section goes too, or two would be left together.
        del lines[span.start : span.stop + 1]
    return "\n".join(lines)


def _find_lines(body: str, number: int) -> slice | None:
    """The lines of a section, from its heading to its last line that is not blank."""
    bounds = parse(body, settings.ARTICLE_LIMITS).section(number)
    if bounds is None:
        return None
    start, end = bounds
    lines = body.split("\n")[start:end]
    while not lines[-1].strip():
        lines.pop()
    return slice(start, start + len(lines))
