"""The columns of a spreadsheet of rulings, and the headings that name them."""

import re

# Each column's name, with the heading that an export gives it.
HEADINGS = {
    "id": "Id",
    "title": "Title",
    "body": "Text",
    "authority": "Authority",
    "source": "Source",
    "source_url": "Link",
    "ruled_by": "Ruled by",
    "from": "In force from",
    "until": "In force until",
    "quotation": "Quotation",
    "superseded_by": "Superseded by",
    "prose_only": "Prose only",
    "lead": "Description",
}
# An import knows a column by its name, by its heading, or by one of these.
_OTHER_HEADINGS = {
    "id": ["key", "ruling id", "slug"],
    "title": ["question", "name"],
    "body": ["ruling", "ruling text", "answer"],
    "source_url": ["url", "source link", "link to the source"],
    "ruled_by": ["judge", "who ruled"],
    "from": ["date", "valid from", "effective from"],
    "until": ["valid until"],
    "quotation": ["quote"],
    "prose_only": ["why no rule encodes it"],
}
_MAX_HEADING_LENGTH = 100


def _heading_key(heading: str) -> str:
    """Returns a heading without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", heading[:_MAX_HEADING_LENGTH].casefold())


def _index_columns() -> dict[str, str]:
    columns = {}
    for column, heading in HEADINGS.items():
        for spelling in [column, heading, *_OTHER_HEADINGS.get(column, [])]:
            columns[_heading_key(spelling)] = column
    return columns


_COLUMNS_BY_KEY = _index_columns()


def column_for(heading: str) -> str:
    """Returns the name of the column that a heading stands for, or "" if it is not known."""
    return _COLUMNS_BY_KEY.get(_heading_key(heading), "")
