"""The columns of a spreadsheet of rulings, and the headings that name them."""

import re

from resolver.names import name_key
from wiki.transfer.spreadsheets.sheet import Layout

# Each column's name, with the heading that an export gives it.
EXPORTED_HEADINGS = {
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
    "about": "Model or ability",
    "asked_as": "Also asked as",
    "revision": "Revision",
}
# A judges' sheet has a question and an answer, from which `cells.py` makes the title and the text.
HEADINGS = {"question": "Question", "answer": "Answer", **EXPORTED_HEADINGS}

# An import knows a column by its name, by its heading, or by one of these, singular or plural.
_OTHER_HEADINGS = {
    "id": ["key", "ruling id", "slug"],
    "about": [
        *("card", "model", "unit", "ability", "abilities", "spell", "profile", "name"),
        *("card name", "model name", "unit name", "ability name", "karte", "carte", "carta"),
    ],
    "question": ["q", "query", "frage", "fragen", "pregunta", "domanda"],
    "answer": [
        *("a", "ruling", "ruling text", "clarification", "response"),
        *("antwort", "antworten", "réponse", "respuesta", "risposta"),
    ],
    "source": ["quelle", "fuente"],
    "source_url": ["url", "source link", "link to the source", "lien"],
    "ruled_by": ["judge", "who ruled", "answered by"],
    "from": ["date", "valid from", "effective from", "date ruled", "datum", "fecha"],
    "until": ["valid until", "end date", "expiry date", "expires"],
    "quotation": ["quote"],
    "prose_only": ["why no rule encodes it"],
}
# A longer heading that ends in one of these words, such as “Official answer”, names that column.
_LAST_WORDS = {"card", "model", "unit", "question", "answer", "ruling", "source", "link", "url"}
_WORDS_FOR_A_FIRST_DAY = {
    *("date", "of", "ruling", "answer", "answered", "added", "issued", "posted", "published"),
    *("start", "effective", "faq"),
}
_MAX_HEADING_WORDS = 3
_MAX_HEADING_LENGTH = 100
_IN_BRACKETS = re.compile(r"\(.*?\)")


def _heading_key(heading: str) -> str:
    """Returns a heading without case, accents, spaces or punctuation."""
    return name_key(heading.replace("_", " ")).replace(" ", "")


def _index_columns() -> dict[str, str]:
    columns = {}
    for column, heading in HEADINGS.items():
        for spelling in [column, heading, *_OTHER_HEADINGS.get(column, [])]:
            columns[_heading_key(spelling)] = column
            if len(spelling) > 1:
                columns[_heading_key(f"{spelling}s")] = column
    return columns


_COLUMNS_BY_KEY = _index_columns()


def column_named(heading: str) -> str:
    """Returns the column that has exactly this heading, or "" if none has."""
    return _COLUMNS_BY_KEY.get(_heading_key(heading[:_MAX_HEADING_LENGTH]), "")


def column_for(heading: str) -> str:
    """Returns the column that a heading stands for, or "" if it is not known."""
    if column := column_named(heading):
        return column
    words = name_key(_IN_BRACKETS.sub("", heading[:_MAX_HEADING_LENGTH])).split()
    if not 0 < len(words) <= _MAX_HEADING_WORDS or heading.endswith((".", "?")):
        return ""
    if "date" in words:
        return "from" if _WORDS_FOR_A_FIRST_DAY.issuperset(words) else ""
    if words[-1].removesuffix("s") in _LAST_WORDS:
        return column_named(words[-1])
    return ""


RULINGS = Layout(column_for, ("title", "id", "question", "answer", "body"), "rulings")
