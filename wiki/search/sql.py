"""The types and SQL helpers that the SQLite and PostgreSQL backends share.

A term has only letters, digits and full stops, so quoting it is enough on both databases.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import connection

# It stands between an article's other names, and is no term.
NAME_SEPARATOR = "|"

# Terms that must be next to each other, in order.
Phrase = tuple[str, ...]
# One group for each thing that is searched for. Any one phrase of a group will do.
PhraseGroups = Sequence[Sequence[Phrase]]


class TermsRow(NamedTuple):
    """An article's row in the full-text table. Each text column is a string of terms."""

    id: int
    title: str
    names: str
    own: str
    included: str


class Conditions(NamedTuple):
    """SQL about `entry` to add to a WHERE clause, and its parameters. Both may be empty."""

    sql: str
    parameters: list[str]


def fetch_rows(sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
    """Runs a statement, and returns its rows if it has any."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        if not cursor.description:
            return []
        return list(cursor.fetchall())


def execute_many(sql: str, parameter_lists: Sequence[Sequence[Any]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(sql, parameter_lists)
