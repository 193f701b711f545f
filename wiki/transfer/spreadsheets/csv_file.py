"""Rulings as CSV: reads a file as a spreadsheet saves it, and writes one that holds no formula."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import StringIO

from resolver.errors import quoted
from wiki.articles.models import Article
from wiki.text.yaml_read import decoded

MOST_BYTES, MOST_ROWS = 2 * 1024 * 1024, 2000

# Each column, with its heading and then the other headings that it is known by.
COLUMNS = {
    "id": ["Id", "key", "ruling id", "slug"],
    "title": ["Title", "question", "name"],
    "body": ["Text", "body", "ruling", "ruling text", "answer"],
    "authority": ["Authority"],
    "source": ["Source"],
    "source_url": ["Link", "url", "source url", "source link", "link to the source"],
    "ruled_by": ["Ruled by", "judge", "who ruled"],
    "from": ["In force from", "from", "date", "valid from", "effective from"],
    "until": ["In force until", "until", "valid until"],
    "quotation": ["Quotation", "quote"],
    "superseded_by": ["Superseded by"],
    "prose_only": ["Prose only", "why no rule encodes it"],
    "lead": ["Description", "lead"],
}
_FORMULA = r"[\s']*[=+\-@＝＋－＠]"
_HEADER_WITHIN = 50


class SheetError(Exception):
    pass


@dataclass(frozen=True)
class Sheet:
    """A row's number is the one that a spreadsheet shows. `passed_over` says what was not read."""

    rows: list[tuple[int, dict[str, str]]]
    overfull: list[int]
    passed_over: list[str]


def written(rulings: Iterable[Article]) -> bytes:
    """With a BOM, without which Excel takes it for the local code page."""
    output = StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_ALL)
    writer.writerow(heading for heading, *_ in COLUMNS.values())
    for article in rulings:
        assert article.current is not None
        own = {"title": article.title, "body": article.body, "lead": article.lead}
        cells = ((own | article.current.details).get(name, "") for name in COLUMNS)
        writer.writerow(f"'{cell}" if re.match(_FORMULA, cell) else cell for cell in cells)
    return output.getvalue().encode("utf-8-sig")


def text_of(raw: bytes) -> str:
    if len(raw) > MOST_BYTES:
        raise SheetError(f"The file may be at most {MOST_BYTES // 2**20} MB.")
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise SheetError("This is a workbook. Save its sheet as CSV, and choose that file.")
    if (text := decoded(raw)) is None:
        raise SheetError("This is not text. Save it as CSV, in UTF-8.")
    return text.lstrip("\ufeff").rstrip("\x1a")


def read_sheet(text: str) -> Sheet:
    """The header is the first row that names two columns, whichever separator makes it so."""
    csv.field_size_limit(MOST_BYTES)
    text = re.sub(r'\A"?sep=."?\n', "", text)
    found = [(*header, mark) for mark in ",;\t|" if (header := _header(text, mark))]
    if not found:
        raise SheetError("No row of headings was found. It needs Title, or Id, and one more.")
    first, headings, mark = min(found, key=lambda each: each[0])
    names = [_column(each) for each in headings]
    if twice := [
        h for h, name in zip(headings, names, strict=True) if name and names.count(name) > 1
    ]:
        raise SheetError(
            f"Row {first}: {quoted(twice[0])} and {quoted(twice[1])} are the same column."
        )
    sheet = Sheet(
        [],
        [],
        [
            f"The column {quoted(h)}"
            for h, n in zip(headings, names, strict=True)
            if h.strip() and not n
        ],
    )
    for number, cells in _records(text, mark):
        if not "".join(cells).strip() or cells == headings:
            continue
        if number < first:
            sheet.passed_over.append(f"Row {number}, above the headings")
            continue
        if len(sheet.rows) == MOST_ROWS:
            raise SheetError(f"The file may have at most {MOST_ROWS} rulings.")
        padded = zip(names, cells, strict=False)
        sheet.rows.append((number, {name: _cell(cell) for name, cell in padded if name}))
        named = len(headings) - next(n for n, each in enumerate(headings[::-1]) if each.strip())
        sheet.overfull.extend([number] if "".join(cells[named:]).strip() else [])
    if not sheet.rows:
        raise SheetError("There are no rulings under the headings.")
    if len(sheet.rows[-1][1]) < len(set(names) - {""}) and not text.endswith("\n"):
        raise SheetError(f"Row {sheet.rows[-1][0]} stops early, so the file may be cut short.")
    return sheet


def _records(text: str, mark: str, *, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        reader = csv.reader(StringIO(text), delimiter=mark, skipinitialspace=True, strict=strict)
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error:
        advice = "The file may be cut short. Within quotes, an inch mark is written twice."
        raise SheetError(f"Row {number + 1}: A quotation mark has no partner. {advice}") from None


def _header(text: str, mark: str) -> tuple[int, list[str]] | None:
    for number, cells in _records(text, mark, strict=False):
        names = set(map(_column, cells[:200])) - {""}
        if len(names) > 1 and names & {"id", "title"}:
            return number, cells
        if number > _HEADER_WITHIN:
            break
    return None


def _key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading[:100].casefold())


_KNOWN = {_key(each): name for name, headings in COLUMNS.items() for each in [name, *headings]}


def _column(heading: str) -> str:
    return _KNOWN.get(_key(heading), "")


def _cell(text: str) -> str:
    text = text.strip()
    return text[1:] if re.match(f"'{_FORMULA}", text) else text
