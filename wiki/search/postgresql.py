"""The search backend for PostgreSQL. `index.py` describes its functions.

Each tsvector is built here, so that its terms are exactly those that SQLite has. A tsvector forgets
positions past 16,383 words, or 256 of one term. So it only finds the articles that have a phrase's
terms, and their text says whether they have the phrase.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from wiki.search.sql import (
    NAME_SEPARATOR,
    Conditions,
    Phrase,
    PhraseGroups,
    TermsRow,
    execute_many,
    fetch_rows,
)

_MAX_POSITION = 16_383
_MAX_POSITIONS_PER_TERM = 20
# PostgreSQL refuses a tsvector of over a megabyte, so its size is estimated as it is built.
_MAX_VECTOR_BYTES = 1_000_000
_BYTES_PER_TERM = 10
_BYTES_PER_POSITION = 2

_FROM_TERMS_AND_ENTRIES = "FROM search_terms JOIN search_entry entry ON entry.id = rowid"
# The bars stop a phrase from running across two columns, and give every term a space on each side.
_ALL_TEXT = "concat_ws(' | ', '', search_terms.title, names, own, included, '')"
# The weights are those of D, C, B and A: the included text, own text, names and title.
_STRENGTH = "ts_rank('{0.1, 0.25, 0.7, 1}', vector, %s::tsquery, 1)"
_IN_TITLE = ":A"
_IN_NAMES = ":AB"


def add(articles: Sequence[TermsRow]) -> None:
    new_rows = []
    article_counts: Counter[str] = Counter()
    for article in articles:
        positions = _term_positions(article)
        new_rows.append((*article, _tsvector(positions)))
        article_counts.update(positions.keys())
    execute_many("INSERT INTO search_terms VALUES (%s, %s, %s, %s, %s, %s::tsvector)", new_rows)
    fetch_rows(
        "INSERT INTO search_vocabulary AS old SELECT * FROM unnest(%s::text[], %s::integer[])"
        " ON CONFLICT (term) DO UPDATE SET doc = old.doc + excluded.doc",
        [list(article_counts), list(article_counts.values())],
    )


def _term_positions(article: TermsRow) -> dict[str, list[str]]:
    """Maps each term to its positions, with the weight of their column: `["1A", "17C"]`."""
    columns = {"A": article.title, "B": article.names, "C": article.own, "D": article.included}
    positions: dict[str, list[str]] = {}
    position = 0
    size = 0
    for weight, text in columns.items():
        for term in text.replace(NAME_SEPARATOR, "").split():
            position = min(position + 1, _MAX_POSITION)
            if term in positions:
                size += _BYTES_PER_POSITION
            else:
                size += len(term.encode()) + _BYTES_PER_TERM
            if size >= _MAX_VECTOR_BYTES:
                return positions
            term_positions = positions.setdefault(term, [])
            if len(term_positions) < _MAX_POSITIONS_PER_TERM:
                term_positions.append(f"{position}{weight}")
    return positions


def _tsvector(positions: dict[str, list[str]]) -> str:
    lexemes = []
    for term, term_positions in positions.items():
        lexemes.append(f"'{term}':" + ",".join(term_positions))
    return " ".join(lexemes)


def remove(ids: Sequence[int]) -> None:
    fetch_rows(
        "WITH gone AS (DELETE FROM search_terms WHERE rowid = ANY(%s) RETURNING vector),"
        " counted AS (SELECT lexeme, count(*) FROM gone, unnest(vector) GROUP BY lexeme)"
        " UPDATE search_vocabulary SET doc = doc - count FROM counted WHERE term = lexeme",
        [list(ids)],
    )


def clear() -> None:
    fetch_rows("DELETE FROM search_terms")
    fetch_rows("DELETE FROM search_vocabulary")


def find_matches(groups: PhraseGroups, filters: Conditions, limit: int, operator: str) -> list[Any]:
    return _find_strongest(groups, *_where(groups, filters, operator=operator), limit)


def find_in_names(groups: PhraseGroups, filters: Conditions, limit: int) -> list[Any]:
    return _find_strongest(groups, *_where(groups, filters, weight=_IN_NAMES), limit)


def _find_strongest(
    groups: PhraseGroups, where: str, parameters: list[str], limit: int
) -> list[Any]:
    return fetch_rows(
        f"SELECT rowid, {_STRENGTH} AS strength {_FROM_TERMS_AND_ENTRIES} {where}"
        " ORDER BY strength DESC, 1 LIMIT %s",
        [_any_term_query(groups), *parameters, limit],
    )


def find_in_titles(groups: PhraseGroups, filters: Conditions, limit: int) -> list[Any]:
    where, parameters = _where(groups, filters, weight=_IN_TITLE)
    return fetch_rows(
        f"SELECT rowid {_FROM_TERMS_AND_ENTRIES} {where} ORDER BY length(entry.title), 1 LIMIT %s",
        [*parameters, limit],
    )


def count_matches(groups: PhraseGroups, filters: Conditions) -> int:
    where, parameters = _where(groups, filters)
    source = _FROM_TERMS_AND_ENTRIES if filters.sql else "FROM search_terms"
    result = fetch_rows(f"SELECT count(*) {source} {where}", parameters)
    return int(result[0][0])


def _where(
    groups: PhraseGroups, filters: Conditions, *, operator: str = "AND", weight: str = ""
) -> tuple[str, list[str]]:
    """Returns a WHERE clause and its parameters."""
    group_conditions = []
    parameters = []
    for phrases in groups:
        phrase_conditions = []
        for phrase in phrases:
            condition, phrase_parameters = _phrase_condition(phrase, weight)
            phrase_conditions.append(condition)
            parameters.extend(phrase_parameters)
        any_phrase = " OR ".join(phrase_conditions)
        group_conditions.append(f"({any_phrase})")
    condition = f" {operator} ".join(group_conditions)
    parameters.extend(filters.parameters)
    return f"WHERE ({condition}){filters.sql}", parameters


def _phrase_condition(phrase: Phrase, weight: str) -> tuple[str, list[str]]:
    every_term = " & ".join(f"'{term}'{weight}" for term in phrase)
    if len(phrase) == 1:
        return "vector @@ %s::tsquery", [every_term]
    in_order = " ".join(phrase)
    condition = f"(vector @@ %s::tsquery AND strpos({_ALL_TEXT}, %s) > 0)"
    return condition, [every_term, f" {in_order} "]


def _any_term_query(groups: PhraseGroups) -> str:
    terms: list[str] = []
    for phrases in groups:
        for phrase in phrases:
            terms.extend(phrase)
    return " | ".join(f"'{term}'" for term in terms)
