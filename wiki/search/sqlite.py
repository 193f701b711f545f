"""The search backend for SQLite, which uses FTS5. `index.py` describes its functions."""

from collections.abc import Sequence
from typing import Any

from wiki.search.sql import (
    Conditions,
    Phrase,
    PhraseGroups,
    TermsRow,
    execute_many,
    fetch_rows,
)

# CROSS JOIN fixes the order. With no statistics yet, SQLite would run the match for every entry.
_JOIN_ENTRIES = "CROSS JOIN search_entry entry ON entry.id = search_terms.rowid"
# The weights are those of the title, names, own text and included text. bm25 is negative.
_STRENGTH = "-bm25(search_terms, 6, 4, 1, 0.4)"


def add(articles: Sequence[TermsRow]) -> None:
    columns = "rowid, title, names, own, included"
    execute_many(f"INSERT INTO search_terms ({columns}) VALUES (%s, %s, %s, %s, %s)", articles)


def remove(ids: Sequence[int]) -> None:
    execute_many("DELETE FROM search_terms WHERE rowid = %s", [[entry_id] for entry_id in ids])


def clear() -> None:
    fetch_rows("DELETE FROM search_terms")


def find_matches(groups: PhraseGroups, filters: Conditions, limit: int, operator: str) -> list[Any]:
    return _find_strongest(_match_expression(groups, operator), filters, limit)


def find_in_names(groups: PhraseGroups, filters: Conditions, limit: int) -> list[Any]:
    return _find_strongest(f"{{title names}}: ({_match_expression(groups)})", filters, limit)


def _find_strongest(expression: str, filters: Conditions, limit: int) -> list[Any]:
    return fetch_rows(
        f"SELECT search_terms.rowid, {_STRENGTH} AS strength"
        f" {_from_where(filters)} ORDER BY strength DESC, 1 LIMIT %s",
        [expression, *filters.parameters, limit],
    )


def find_in_titles(groups: PhraseGroups, filters: Conditions, limit: int) -> list[Any]:
    return fetch_rows(
        f"SELECT entry.id {_from_where(filters, needs_entries=True)}"
        " ORDER BY length(entry.title), 1 LIMIT %s",
        [f"title: ({_match_expression(groups)})", *filters.parameters, limit],
    )


def count_matches(groups: PhraseGroups, filters: Conditions) -> int:
    sql = f"SELECT count(*) {_from_where(filters)}"
    result = fetch_rows(sql, [_match_expression(groups), *filters.parameters])
    return int(result[0][0])


def _from_where(filters: Conditions, *, needs_entries: bool = False) -> str:
    """Returns the FROM and WHERE clauses. Their parameters are the expression and the filters."""
    tables = "search_terms"
    if filters.sql or needs_entries:
        tables += f" {_JOIN_ENTRIES}"
    return f"FROM {tables} WHERE search_terms MATCH %s{filters.sql}"


def _match_expression(groups: PhraseGroups, operator: str = "AND") -> str:
    """Returns an FTS5 query, such as `("b2b" OR "base contact") AND ("charg")`."""
    conditions = []
    for phrases in groups:
        any_phrase = " OR ".join(_quote(phrase) for phrase in phrases)
        conditions.append(f"({any_phrase})")
    return f" {operator} ".join(conditions)


def _quote(phrase: Phrase) -> str:
    terms = " ".join(phrase)
    return f'"{terms}"'
