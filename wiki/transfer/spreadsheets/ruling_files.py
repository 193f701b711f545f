"""The CSV files of rulings that the site hands out: an export, and the rows that need mending."""

from collections.abc import Iterable

from wiki.articles.models import Article
from wiki.transfer.spreadsheets.columns import EXPORTED_HEADINGS, HEADINGS
from wiki.transfer.spreadsheets.csv_file import write_records, write_sheet
from wiki.transfer.spreadsheets.losses import stored_cells
from wiki.transfer.spreadsheets.matching import Row
from wiki.transfer.spreadsheets.sheet import Columns, Sheet

_PROBLEM = "What to mend"


def write_rulings(rulings: Iterable[Article]) -> bytes:
    rows = []
    for article in rulings:
        assert article.current is not None
        rows.append(stored_cells(article.current) | {"revision": str(article.current.number)})
    return write_sheet(EXPORTED_HEADINGS, rows)


def write_refused(sheet: Sheet, columns: Columns, refused: list[Row]) -> str:
    """The refused rows as they were written, each after its problems.

    The headings are plain, and each row names its card, so the file can be imported by itself.
    """
    headings = sheet.headings + [""] * (len(columns.names) - len(sheet.headings))
    for position, name in enumerate(columns.names):
        headings[position] = HEADINGS.get(name, headings[position])
    written = {row.number: row.as_written for row in sheet.rows}
    records = [[_PROBLEM, *headings]]
    for row in refused:
        cells = written[row.number] + [""] * (len(headings) - len(written[row.number]))
        if "about" in columns.names:
            position = columns.names.index("about")
            cells[position] = cells[position] or row.cells.get("about", "")
        records.append([f"Row {row.number}: {' '.join(row.errors)}", *cells])
    if headings[0] == _PROBLEM:  # This sheet was itself handed back.
        records = [[problem, *cells] for problem, _old_problem, *cells in records]
    return write_records(records)
