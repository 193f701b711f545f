"""Reads CSV as a spreadsheet saves it, and writes CSV that holds no formula."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from io import StringIO

from wiki.text.decoding import decode_text

MAX_BYTES = 2 * 1024 * 1024
SEPARATORS = ",;\t|"

_EXCEL_SEPARATOR_LINE = re.compile(r'\A"?sep=."?\n')
_BYTE_ORDER_MARK = "\ufeff"
_DOS_END_OF_FILE = "\x1a"
# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
_FORMULA = re.compile(r"[\s']*[=+\-@＝＋－＠]")


class SheetError(Exception):
    """A spreadsheet cannot be read or saved. The message is for the moderator."""


def write_sheet(headings: Mapping[str, str], rows: Iterable[Mapping[str, str]]) -> bytes:
    """A CSV file. `headings` and each row are keyed by column."""
    records = [list(headings.values())]
    records += [[cells.get(column, "") for column in headings] for cells in rows]
    return encode_csv(write_records(records))


def encode_csv(text: str) -> bytes:
    # Without a byte order mark, Excel reads the file in the local code page.
    return text.encode("utf-8-sig")


def write_records(records: Iterable[Iterable[str]]) -> str:
    output = StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_ALL)
    writer.writerows(map(_escape_formula, cells) for cells in records)
    return output.getvalue()


def _escape_formula(cell: str) -> str:
    if _FORMULA.match(cell):
        return f"'{cell}"
    return cell


def _unescape_formula(cell: str) -> str:
    if _FORMULA.match(cell):
        return cell.removeprefix("'")
    return cell


def decode_csv(content: bytes) -> str:
    """Returns the text of a file, or raises `SheetError` if it cannot be CSV."""
    text = decode_text(content)
    if text is None:
        raise SheetError("This is not text. Save it as an .xlsx workbook, or as CSV in UTF-8.")
    return text.lstrip(_BYTE_ORDER_MARK).rstrip(_DOS_END_OF_FILE)


def read_records(
    text: str, separator: str, *, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Yields the number and the cells of each row that is not blank.

    While the separator is only being tried, it must not be `strict`: with the wrong separator,
    quotation marks seem to be out of place.
    """
    csv.field_size_limit(MAX_BYTES)
    lines = StringIO(_EXCEL_SEPARATOR_LINE.sub("", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if "".join(cells).strip():
                yield number, [_unescape_formula(cell.strip()) for cell in cells]
    except csv.Error:
        raise SheetError(
            f"Row {number + 1}: A quotation mark has no partner, or the file is cut short. A cell "
            "that starts with one must end with one, and have any others written twice."
        ) from None
