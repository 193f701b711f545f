"""Finds a sheet's headings, and reads its rows into named columns."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice, zip_longest

from resolver.errors import quoted
from wiki.transfer.spreadsheets.csv_file import SEPARATORS, SheetError, read_records

MAX_ROWS = 2000
MAX_COLUMNS = 200

_MAX_ROWS_ABOVE_HEADINGS = 50


@dataclass(frozen=True)
class Layout:
    """What a sheet holds. `column_for` gives a heading's column, or "" if it is not known."""

    column_for: Callable[[str], str]
    naming_columns: tuple[str, ...]  # A row of headings has one of these.
    plural: str


@dataclass(frozen=True)
class Columns:
    """How a sheet is read. `names` has the column at each position, or "" if that is not read."""

    separator: str
    heading_row: int  # 0 if there are no headings.
    names: list[str]


@dataclass(frozen=True)
class SheetRow:
    """One row's `cells` by column name, and all its cells `as_written`."""

    number: int  # As a spreadsheet shows it.
    cells: dict[str, str]
    as_written: list[str]
    has_extra_cells: bool


@dataclass(frozen=True)
class Sheet:
    """The rows of a CSV file. `passed_over` names the rows and columns that were not read."""

    headings: list[str]
    rows: list[SheetRow]
    passed_over: list[str]


def find_headings(text: str, layout: Layout) -> Columns | None:
    """The first row that names two columns, with the separator that makes it do so.

    `csv.Sniffer` cannot choose the separator. It expects rows of equal length, which title rows
    and short rows are not, and it takes the comma in `Title;Text;Notes, other` for the separator.
    """
    found = []
    for separator in SEPARATORS:
        records = read_records(text, separator, strict=False)
        for number, cells in islice(records, _MAX_ROWS_ABOVE_HEADINGS + 1):
            names = [layout.column_for(heading) for heading in cells[:MAX_COLUMNS]]
            known = set(names) - {""}
            if len(known) > 1 and not known.isdisjoint(layout.naming_columns):
                found.append(Columns(separator, number, names))
                break
    return min(found, key=lambda columns: columns.heading_row, default=None)


def read_by_headings(text: str, layout: Layout) -> Sheet:
    """Reads a sheet whose headings must say what each column is."""
    columns = find_headings(text, layout)
    if columns is None:
        needed = ", or ".join(name.capitalize() for name in layout.naming_columns)
        raise SheetError(f"No row of headings was found. It needs {needed}, and one more.")
    sheet = read_sheet(text, columns, layout.plural)
    for name in filter(None, columns.names):
        same = zip(sheet.headings, columns.names, strict=False)
        first, *others = [quoted(heading) for heading, other in same if other == name]
        if others:
            raise SheetError(
                f"Row {columns.heading_row}: {first} and {others[0]} are the same column."
            )
    return sheet


def read_sheet(text: str, columns: Columns, plural: str) -> Sheet:
    """Parses CSV into rows. Blank rows and repeats of the headings are skipped."""
    headings: list[str] = []
    rows: list[SheetRow] = []
    passed_over = []
    for number, cells in read_records(text, columns.separator):
        if number < columns.heading_row:
            passed_over.append(f"Row {number}, above the headings")
        elif number == columns.heading_row:
            headings = cells
        elif cells != headings:
            if len(rows) == MAX_ROWS:
                raise SheetError(f"The file may have at most {MAX_ROWS} {plural}.")
            rows.append(_read_row(number, cells, columns, headings))

    if not rows:
        raise SheetError(f"There are no {plural} under the headings.")
    last_row = rows[-1]
    if any(columns.names[len(last_row.as_written) :]) and not text.endswith("\n"):
        raise SheetError(f"Row {last_row.number} stops early, so the file may be cut short.")
    return Sheet(headings, rows, _unread_columns(columns, headings, rows) + passed_over)


def column_letters(position: int) -> str:
    """What a spreadsheet calls the column at a position from 0: A, B, and after Z, AA."""
    before, letter = divmod(position, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + letter)


def _unread_columns(columns: Columns, headings: list[str], rows: list[SheetRow]) -> list[str]:
    descriptions = []
    for position, (name, heading) in enumerate(zip_longest(columns.names, headings)):
        if name:
            continue
        if heading:
            descriptions.append(f"The column {quoted(heading)}")
        elif any(any(row.as_written[position : position + 1]) for row in rows):
            descriptions.append(f"Column {column_letters(position)}")
    return descriptions


def _read_row(number: int, cells: list[str], columns: Columns, headings: list[str]) -> SheetRow:
    """Cells under one name are joined, as paragraphs."""
    by_name: dict[str, str] = {}
    for name, cell in zip(columns.names, cells, strict=False):
        if name:
            by_name[name] = f"{by_name.get(name, '')}\n\n{cell}".strip()
    has_extra_cells = any(cells[max(len(headings), len(columns.names)) :])
    return SheetRow(number, by_name, cells, has_extra_cells)
