"""Turns an uploaded file, CSV or a workbook, into CSV text for each of its tabs.

openpyxl is imported only when it is used, since most workers never need it.
"""

import re
import warnings
from datetime import datetime
from fractions import Fraction
from io import BytesIO
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING
from zipfile import ZipFile

from wiki.transfer.spreadsheets.csv_file import MAX_BYTES, SheetError, decode_csv, write_records

if TYPE_CHECKING:
    from openpyxl.cell import Cell, MergedCell
    from openpyxl.worksheet.worksheet import Worksheet

STRUCK = "~~"  # Text that is struck through has this on each side.

_ZIP_SIGNATURE = b"PK\x03\x04"
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_MAX_UNPACKED_BYTES = 10 * MAX_BYTES
_MAX_CELLS = 500_000
_MAX_MERGED_CELLS = 50_000
_RANGE = re.compile(rb"""[<:](?:mergeCell|hyperlink)\s[^<>]*?\bref=["']([A-Z0-9]+:[A-Z0-9]+)""")
_LARGEST_DENOMINATOR = 99
_LINK_FORMULA = re.compile(r'=HYPERLINK\(\s*"(?P<url>[^"]+)"', re.IGNORECASE)
_SAVE_AS = "Save it as an .xlsx workbook, with no password, or as CSV."


def read_tabs(content: bytes) -> dict[str, str]:
    """The text of each tab that shows something, by its name. A CSV file is one tab, called ""."""
    if len(content) > MAX_BYTES:
        raise SheetError(f"The file may be at most {MAX_BYTES // 2**20} MB.")
    if content.startswith(_XLS_SIGNATURE):
        raise SheetError(f"This is an .xls workbook, or one with a password. {_SAVE_AS}")
    if not content.startswith(_ZIP_SIGNATURE):
        return {"": decode_csv(content)}

    try:
        with warnings.catch_warnings(action="ignore"):  # They are of styles and the like.
            tabs = _read_workbook(content)
    except SheetError:
        raise
    except Exception:  # openpyxl meets damage with errors of nearly every kind.
        raise SheetError(f"This is not a whole .xlsx workbook. {_SAVE_AS}") from None
    if not tabs:
        raise SheetError("The workbook is empty.")
    if sum(len(text.encode()) for text in tabs.values()) > MAX_BYTES:
        raise SheetError(f"A workbook may hold at most {MAX_BYTES // 2**20} MB of text.")
    return tabs


def _read_workbook(content: bytes) -> dict[str, str]:
    from openpyxl import load_workbook

    with ZipFile(BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise SheetError(f"A workbook may unpack to at most {_MAX_UNPACKED_BYTES // 2**20} MB.")
        _refuse_vast_ranges(archive)
    # openpyxl reads either formulas or their results. A link's address is only in its formula.
    results = load_workbook(BytesIO(content), data_only=True)
    formulas = load_workbook(BytesIO(content), rich_text=True)
    tabs = {}
    for tab in results.worksheets:
        if tab.sheet_state == "visible" and (records := _read_tab(tab, formulas[tab.title])):
            tabs[tab.title] = write_records(records).replace("\r\n", "\n")
    return tabs


def _refuse_vast_ranges(archive: ZipFile) -> None:
    """On opening a workbook, openpyxl makes every cell of each merged or linked range."""
    from openpyxl.worksheet.cell_range import CellRange

    cell_count = 0
    for name in archive.namelist():
        for reference in _RANGE.findall(archive.read(name)):
            size = CellRange(reference.decode()).size
            cell_count += size["rows"] * size["columns"]
    if cell_count > _MAX_MERGED_CELLS:
        raise SheetError("Whole rows or columns are merged. Unmerge them, or save it as CSV.")


def _read_tab(results: "Worksheet", formulas: "Worksheet") -> list[list[str]]:
    """The rows, as far as the last row and column that hold something."""
    if results.max_row * results.max_column > _MAX_CELLS:
        raise SheetError(
            f"The tab “{results.title}” reaches as far as {results.dimensions.split(':')[-1]}. "
            "Delete the rows and columns that it does not use, or save it as CSV."
        )
    texts = {}
    for row in formulas.iter_rows():
        for formula in row:
            if formula.value is not None:
                place = (formula.row, formula.column)
                texts[place] = _cell_text(results.cell(*place), formula.value)
    # A cell that is merged down several rows belongs to each of them.
    for merged in results.merged_cells.ranges:
        top, *lower = merged.left
        if top in texts:
            texts |= dict.fromkeys(lower, texts[top])
    if not texts:
        return []
    rows = range(1, max(row for row, _ in texts) + 1)
    columns = range(1, max(column for _, column in texts) + 1)
    return [[texts.get((row, column), "") for column in columns] for row in rows]


def _shown_text(cell: "Cell | MergedCell") -> str:
    """A cell's result, in those of its formats that change what it says."""
    value = cell.value
    if isinstance(value, datetime):
        return value.date().isoformat()
    if not isinstance(value, int | float):
        return "" if value is None else str(value)
    style = cell.number_format.replace("\\", "")
    if style.endswith("%"):
        return f"{value * 100:g}%"
    if "?/" in style and value > 0:
        whole, part = divmod(Fraction(value).limit_denominator(_LARGEST_DENOMINATOR), 1)
        return " ".join(str(number) for number in (whole, part) if number)
    sign = "+" if style.lstrip('"').startswith("+") and value > 0 else ""
    unit = "″" if style.endswith(('0"', '″"', "″", '"""')) else ""
    return f"{sign}{value}{unit}"


def _with_strikes(cell: "Cell | MergedCell", written: object) -> str:
    """A cell's text, with marks round what is struck through. Each run may have its own font."""
    from openpyxl.cell.rich_text import CellRichText, TextBlock

    runs = [(_shown_text(cell), bool(cell.font.strike))]
    if isinstance(written, CellRichText):
        fonts = [run.font if isinstance(run, TextBlock) else cell.font for run in written]
        runs = [(str(run), bool(font.strike)) for run, font in zip(written, fonts, strict=True)]
    text = ""
    for is_struck, group in groupby(runs, itemgetter(1)):
        words = "".join(run for run, _ in group)
        core = words.strip()
        text += words.replace(core, f"{STRUCK}{core}{STRUCK}") if is_struck and core else words
    return text


def _cell_text(cell: "Cell | MergedCell", written: object) -> str:
    """What a cell shows, and then the address that it links to. `written` may be its formula."""
    from openpyxl.utils.escape import unescape

    text = unescape(_with_strikes(cell, written)).strip()
    url = ""
    if cell.hyperlink and cell.hyperlink.target:
        # Excel keeps the part of an address after # apart.
        url = "#".join(filter(None, [cell.hyperlink.target, cell.hyperlink.location]))
    elif link_formula := _LINK_FORMULA.match(str(written)):
        url = link_formula["url"]
    if url.startswith(("http://", "https://")) and url.rstrip("/") not in text:
        text = f"{text} {url.replace(' ', '%20')}"
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
