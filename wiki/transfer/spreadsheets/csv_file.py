"""Reads CSV as a spreadsheet saves it, and writes CSV that holds no formula."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from io import StringIO

from resolver.errors import quoted
from wiki.articles.models import Article
from wiki.text.decoding import decode_text
from wiki.transfer.spreadsheets.columns import HEADINGS, column_for

MAX_BYTES = 2 * 1024 * 1024
MAX_ROWS = 2000

_SEPARATORS = ",;\t|"
_MAX_ROWS_ABOVE_HEADER = 50
_MAX_HEADINGS_CHECKED = 200
_EXCEL_SEPARATOR_LINE = re.compile(r'\A"?sep=."?\n')
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx or .ods, and .xls
_BYTE_ORDER_MARK = "\ufeff"
_DOS_END_OF_FILE = "\x1a"
# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
_FORMULA = re.compile(r"[\s']*[=+\-@＝＋－＠]")


class SheetError(Exception):
    """A spreadsheet cannot be read or saved. The message is for the moderator."""


@dataclass(frozen=True)
class Layout:
    """What a sheet holds. `column_for` gives a heading's column, or "" if it is not known."""

    column_for: Callable[[str], str]
    naming_column: str  # A sheet needs this column, or else the id.
    plural: str


RULINGS = Layout(column_for, "title", "rulings")


@dataclass(frozen=True)
class SheetRow:
    """One row's cells, by column name."""

    number: int  # As a spreadsheet shows it.
    cells: dict[str, str]
    has_extra_cells: bool


@dataclass(frozen=True)
class Sheet:
    """The rows of a CSV file. `passed_over` names the rows and columns that were not read."""

    rows: list[SheetRow]
    passed_over: list[str]


@dataclass(frozen=True)
class _Header:
    """The row of headings. `columns` has each heading's column, or "" for an unknown heading."""

    number: int
    separator: str
    headings: list[str]
    columns: list[str]

    @property
    def known_columns(self) -> set[str]:
        return set(self.columns) - {""}

    @property
    def width(self) -> int:
        """The number of headings, without the blank ones that trailing separators make."""
        width = len(self.headings)
        while not self.headings[width - 1].strip():
            width -= 1
        return width


def write_csv(rulings: Iterable[Article]) -> bytes:
    rows = []
    for article in rulings:
        assert article.current is not None
        cells = {"title": article.title, "body": article.body, "lead": article.lead}
        rows.append(cells | article.current.details)
    return write_sheet(HEADINGS, rows)


def write_sheet(headings: Mapping[str, str], rows: Iterable[Mapping[str, str]]) -> bytes:
    """A CSV file. `headings` and each row are keyed by column."""
    output = StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_ALL)
    writer.writerow(map(_escape_formula, headings.values()))
    for cells in rows:
        writer.writerow(_escape_formula(cells.get(column, "")) for column in headings)
    # Without a byte order mark, Excel reads the file in the local code page.
    return output.getvalue().encode("utf-8-sig")


def _escape_formula(cell: str) -> str:
    if _FORMULA.match(cell):
        return f"'{cell}"
    return cell


def _unescape_formula(cell: str) -> str:
    if _FORMULA.match(cell):
        return cell.removeprefix("'")
    return cell


def decode_csv(content: bytes) -> str:
    """Returns the text of an uploaded file, or raises `SheetError` if it cannot be CSV."""
    if len(content) > MAX_BYTES:
        raise SheetError(f"The file may be at most {MAX_BYTES // 2**20} MB.")
    if content.startswith(_WORKBOOK_SIGNATURES):
        raise SheetError("This is a workbook. Save its sheet as CSV, and choose that file.")
    text = decode_text(content)
    if text is None:
        raise SheetError("This is not text. Save it as CSV, in UTF-8.")
    return text.lstrip(_BYTE_ORDER_MARK).rstrip(_DOS_END_OF_FILE)


def read_sheet(text: str, layout: Layout = RULINGS) -> Sheet:
    """Parses CSV into rows. Blank rows and repeats of the headings are skipped."""
    csv.field_size_limit(MAX_BYTES)
    text = _EXCEL_SEPARATOR_LINE.sub("", text)
    header = _find_header(text, layout)
    _refuse_repeated_columns(header)

    rows: list[SheetRow] = []
    passed_over = _describe_unknown_columns(header)
    for number, cells in _records(text, header.separator):
        if _is_blank(cells) or cells == header.headings:
            continue
        if number < header.number:
            passed_over.append(f"Row {number}, above the headings")
            continue
        if len(rows) == MAX_ROWS:
            raise SheetError(f"The file may have at most {MAX_ROWS} {layout.plural}.")
        rows.append(_read_row(number, cells, header))

    if not rows:
        raise SheetError(f"There are no {layout.plural} under the headings.")
    last_row = rows[-1]
    if len(last_row.cells) < len(header.known_columns) and not text.endswith("\n"):
        raise SheetError(f"Row {last_row.number} stops early, so the file may be cut short.")
    return Sheet(rows, passed_over)


def _find_header(text: str, layout: Layout) -> _Header:
    """Returns the first row that names two columns, with the separator that makes it do so.

    `csv.Sniffer` cannot choose the separator. It expects rows of equal length, which title rows
    and short rows are not, and it takes the comma in `Title;Text;Notes, other` for the separator.
    """
    headers = []
    for separator in _SEPARATORS:
        if header := _find_header_with(separator, text, layout):
            headers.append(header)
    if not headers:
        needed = layout.naming_column.capitalize()
        raise SheetError(f"No row of headings was found. It needs {needed}, or Id, and one more.")
    return min(headers, key=lambda header: header.number)


def _find_header_with(separator: str, text: str, layout: Layout) -> _Header | None:
    # Not strict: with the wrong separator, quotation marks seem to be out of place.
    for number, cells in _records(text, separator, strict=False):
        if _is_header(cells, layout):
            columns = [layout.column_for(heading) for heading in cells]
            return _Header(number, separator, cells, columns)
        if number > _MAX_ROWS_ABOVE_HEADER:
            break
    return None


def _is_header(cells: list[str], layout: Layout) -> bool:
    columns = {layout.column_for(cell) for cell in cells[:_MAX_HEADINGS_CHECKED]}
    columns.discard("")
    return len(columns) > 1 and ("id" in columns or layout.naming_column in columns)


def _refuse_repeated_columns(header: _Header) -> None:
    repeats = []
    for heading, column in zip(header.headings, header.columns, strict=True):
        if column and header.columns.count(column) > 1:
            repeats.append(quoted(heading))
    if repeats:
        raise SheetError(f"Row {header.number}: {repeats[0]} and {repeats[1]} are the same column.")


def _describe_unknown_columns(header: _Header) -> list[str]:
    descriptions = []
    for heading, column in zip(header.headings, header.columns, strict=True):
        if heading.strip() and not column:
            descriptions.append(f"The column {quoted(heading)}")
    return descriptions


def _records(text: str, separator: str, *, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Yields each row's number and cells."""
    reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error:
        advice = "The file may be cut short. Within quotes, an inch mark is written twice."
        raise SheetError(f"Row {number + 1}: A quotation mark has no partner. {advice}") from None


def _read_row(number: int, cells: list[str], header: _Header) -> SheetRow:
    cells_by_column = {}
    for column, cell in zip(header.columns, cells, strict=False):
        if column:
            cells_by_column[column] = _unescape_formula(cell.strip())
    has_extra_cells = not _is_blank(cells[header.width :])
    return SheetRow(number, cells_by_column, has_extra_cells)


def _is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip()
