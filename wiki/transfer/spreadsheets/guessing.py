"""A first guess at what each column of a sheet of rulings is, from its headings or its cells."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

from resolver.names import name_key
from wiki.transfer.spreadsheets.columns import RULINGS, column_for, column_named
from wiki.transfer.spreadsheets.csv_file import SEPARATORS, read_records
from wiki.transfer.spreadsheets.dates import DAY_FIRST, MONTH_FIRST, is_date
from wiki.transfer.spreadsheets.sheet import MAX_COLUMNS, Columns, find_headings

_SAMPLE_ROWS = 200
_LONGEST_HEADING = 30
_MOST_WORDS_IN_A_NAME = 5
# The share of a sheet's rows that a separator must split alike, if there is no heading to go by.
_REGULAR_SHARE = 0.6
_URL = re.compile(r"https?://")
_ROW_NUMBER = re.compile(r"[\d#.]{1,4}")

Records = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Guess:
    """It `is_plain` if the headings leave no doubt, so that nobody needs to check it."""

    columns: Columns
    is_plain: bool


def guess_columns(text: str) -> Guess:
    columns = find_headings(text, RULINGS) or _without_known_headings(text)
    headings, cells = sample_columns(text, columns)
    names = columns.names + [""] * (len(cells) - len(columns.names))
    _take_name_as_title(names, headings, cells)
    _ignore_row_numbers(names, cells)
    is_plain = _keep_best_of_repeats(names, headings)
    if {"id", "title", "body", "answer"}.isdisjoint(names):
        by_headings = list(names)
        _name_by_cells(names, cells)
        is_plain = is_plain and any(names) and names == by_headings
    return Guess(replace(columns, names=names), is_plain)


def best_tab(tabs: dict[str, str]) -> str:
    """The first tab of a workbook whose headings are plain, or else its first."""
    plain = (name for name, text in tabs.items() if guess_columns(text).is_plain)
    return next(plain, next(iter(tabs)))


def sample_columns(text: str, columns: Columns) -> tuple[list[str], list[list[str]]]:
    """Each column's heading, and its cells in the first rows. Either may be blank."""
    records = _first_records(text, columns.separator)
    headings = dict(records).get(columns.heading_row, [])
    rows = [cells for number, cells in records if number > columns.heading_row]
    # Under headings, cells past the last come from a comma that should have been in quotes.
    width = min(len(headings) or max(map(len, rows), default=0), MAX_COLUMNS)
    cells = [[row[at] if at < len(row) else "" for row in rows] for at in range(width)]
    return headings[:width] or [""] * width, cells


def _first_records(text: str, separator: str) -> Records:
    return list(islice(read_records(text, separator, strict=False), _SAMPLE_ROWS))


def _without_known_headings(text: str) -> Columns:
    """The separator, and the row of headings if one looks like that."""
    separator = _likeliest_separator(text)
    records = _first_records(text, separator)
    width = max((sum(map(bool, cells)) for _, cells in records), default=0)
    for index, (number, cells) in enumerate(records):
        filled = [cell for cell in cells if cell]
        if len(filled) == 1 and width > 1:
            continue  # It may be a title, above the headings.
        names = [column_for(cell) for cell in cells[:MAX_COLUMNS]]
        is_known = any(map(column_named, filled))
        has_rows_below = width > 1 and index + 1 < len(records)
        if all(map(_could_be_heading, filled)) and (is_known or has_rows_below):
            return Columns(separator, number, names)
        break
    return Columns(separator, 0, [])


def _likeliest_separator(text: str) -> str:
    """The one that splits most rows into the same number of cells, or else splits fewest rows."""
    shares = {}
    split_rows = {}
    for separator in reversed(SEPARATORS):  # A comma loses a tie, since sentences have commas.
        widths = [len(cells) for _, cells in _first_records(text, separator)]
        counts = Counter(width for width in widths if width > 1)
        shares[separator] = max(counts.values(), default=0) / max(len(widths), 1)
        split_rows[separator] = counts.total()
    best = max(shares, key=shares.__getitem__)
    if shares[best] > _REGULAR_SHARE:
        return best
    return min(SEPARATORS, key=split_rows.__getitem__)


def _could_be_heading(cell: str) -> bool:
    is_sentence = cell.endswith((".", "?", "!")) and not column_named(cell) and " " in cell
    has_value = any(map(str.isdigit, cell)) or _URL.search(cell)
    return len(cell) <= _LONGEST_HEADING and not is_sentence and not has_value


def _ignore_row_numbers(names: list[str], cells: list[list[str]]) -> None:
    """Judges number their rows. As ids, one sheet's numbers would overwrite another's rulings."""
    if {"question", "about"}.isdisjoint(names) or "title" in names:
        return
    for position, name in enumerate(names):
        if name == "id" and not any(map(str.isalpha, "".join(cells[position]))):
            names[position] = ""


def _take_name_as_title(names: list[str], headings: list[str], cells: list[list[str]]) -> None:
    """“Name” is the ruling's own, if nothing else can be and it could tell the rows apart."""
    if "title" in names or "question" in names:
        return
    for position, heading in enumerate(headings):
        column = cells[position]
        are_all_different = all(column) and len(set(column)) == len(column)
        if name_key(heading) == "name" and (are_all_different or "id" in names):
            names[position] = "title"


def _keep_best_of_repeats(names: list[str], headings: list[str]) -> bool:
    """Reads only one of the columns that have a name. Returns whether the choice was clear."""
    is_clear = True
    for name in set(names) - {""}:
        positions = [position for position, other in enumerate(names) if other == name]
        best = [at for at in positions if column_named(headings[at])] or positions
        is_clear = is_clear and len(best) == 1
        for position in positions:
            if position != best[0]:
                names[position] = ""
    return is_clear


def _name_by_cells(names: list[str], cells: list[list[str]]) -> None:
    """Gives names that no column has yet to the unnamed columns whose cells suit them."""
    unnamed = {}
    for position, column in enumerate(cells):
        filled = [cell for cell in column if cell]
        if filled and not names[position] and not _mostly(_ROW_NUMBER.fullmatch, filled):
            unnamed[position] = filled

    def give(name: str, positions: list[int]) -> None:
        if positions and name not in names:
            names[positions[0]] = name
            del unnamed[positions[0]]

    def mostly(suits: Callable[[str], object]) -> list[int]:
        return [position for position, column in unnamed.items() if _mostly(suits, column)]

    give("from", mostly(lambda cell: is_date(cell, DAY_FIRST) or is_date(cell, MONTH_FIRST)))
    give("source_url", mostly(_URL.match))
    give("question", mostly(lambda cell: cell.endswith("?")))
    # A card stands before its question, and an answer after it.
    question = names.index("question") if "question" in names else None
    if question is None:
        give("answer", sorted(unnamed, key=lambda at: -_word_count(unnamed[at])))
    else:
        give("answer", [position for position in unnamed if position > question])
    if "answer" in names:
        before = names.index("answer") if question is None else question
        give("about", [position for position in mostly(_could_be_name) if position < before])
        give("question", [position for position in unnamed if position < before])
        give("source", [position for position in unnamed if position > names.index("answer")])


def _mostly(suits: Callable[[str], object], cells: list[str]) -> bool:
    return 2 * sum(bool(suits(cell)) for cell in cells) >= len(cells)


def _word_count(cells: list[str]) -> int:
    return sum(len(cell.split()) for cell in cells)


def _could_be_name(cell: str) -> bool:
    return len(cell.split()) <= _MOST_WORDS_IN_A_NAME and not cell.endswith((".", "?"))
