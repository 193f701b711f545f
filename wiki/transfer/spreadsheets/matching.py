"""Reads a sheet's rows, and finds the ruling that each changes."""

import re
from dataclasses import dataclass, field

from django.utils.text import slugify

from wiki.articles.edits import Edit, compare_revisions
from wiki.articles.models import Article, Game, Kind, Revision
from wiki.articles.titles import title_key, unused_name
from wiki.transfer.games.read import digest
from wiki.transfer.spreadsheets.cells import ruling_cells
from wiki.transfer.spreadsheets.sheet import Sheet, SheetRow
from wiki.transfer.spreadsheets.workbook import STRUCK

_MAX_NEW_ID_LENGTH = 60
_DIGEST_LENGTH = 6
_DITTO_MARKS = {'"', "”", "″", "〃", "''", "^", "ditto"}
_WHOLLY_STRUCK = re.compile(f"{STRUCK}[^~]+{STRUCK}(?: http\\S+)?")
_FORMULA_ERROR = re.compile(r"#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)")


@dataclass
class Row:
    """A spreadsheet's row, and what checking it has found out."""

    number: int
    cells: dict[str, str]
    base: Revision | None = None  # What the row is compared with, unless it adds a ruling.
    title: str = ""
    edit: Edit | None = None  # What saving would publish. None if the row changes nothing.
    errors: list[str] = field(default_factory=list)

    @property
    def article(self) -> Article | None:
        """The ruling that the row changes."""
        if self.base is None:
            return None
        return self.base.article

    @property
    def parts(self) -> object:
        """The differences that the preview shows."""
        assert self.edit is not None
        revision = Revision(
            title=self.title, body=self.edit.body, lead=self.edit.lead, details=self.edit.details
        )
        return compare_revisions(self.base, revision)

    @property
    def successor(self) -> str:
        """The id of the ruling that will supersede this one, if any."""
        if self.edit is None:
            return ""
        return self.edit.details.get("superseded_by", "")


def match_rows(game: Game, sheet: Sheet) -> list[Row]:
    """The sheet's rows, each with an id and the ruling that it changes, ready for `check_row`."""
    matcher = _Matcher(game, sheet)
    rows = []
    card = ""
    for sheet_row in sheet.rows:
        cells = dict(sheet_row.cells)
        # In an export, a ruling that is about no card has a blank.
        if "about" in cells and "revision" not in cells:
            if cells["about"].lower() in _DITTO_MARKS:
                cells["about"] = ""
            card = cells["about"] or card
            if not any(cell for column, cell in cells.items() if column != "about"):
                continue  # The row only heads those under it.
            if cells["about"] or not matcher.has_ruling(cells.get("id", "")):
                cells["about"] = card
            else:
                del cells["about"]
        rows.append(matcher.match(sheet_row, cells))
    for row in rows:
        matcher.name_successor(row)
    return rows


class _Matcher:
    """Matches rows by id, or else by title. A made title is no guide, so it gets a made id."""

    def __init__(self, game: Game, sheet: Sheet) -> None:
        articles = game.articles.with_text().filter(kind=Kind.RULING)
        self._articles = {article.ruling.key: article for article in articles}
        self._ids_by_title = {article.title_key: key for key, article in self._articles.items()}
        self._used_titles = set(game.articles.published().values_list("title_key", flat=True))
        self._used_ids = set(game.rulings.values_list("key", flat=True))
        self._used_ids.update(row.cells.get("id", "").lower() for row in sheet.rows)
        self._first_rows: dict[str, int] = {}

    def has_ruling(self, ruling_id: str) -> bool:
        return ruling_id.lower() in self._articles

    def match(self, sheet_row: SheetRow, written: dict[str, str]) -> Row:
        made = ruling_cells(written)
        row = Row(sheet_row.number, made.cells)
        if self._names_a_ruling(written):
            row.cells["title"] = written["title"]
        ruling_id = row.cells["id"] = self._id_for(row.cells, made.made_title_for)
        if ruling_id in self._articles:
            row.base = self._articles[ruling_id].current
        if made.made_title_for:
            row.cells["title"] = self._free_title(row)
        title = title_key(row.cells.get("title", ""))
        self._ids_by_title[title] = ruling_id
        self._used_titles.add(title)
        self._used_ids.add(ruling_id)

        row.errors += _faults(sheet_row)
        if not row.errors:
            first_number = self._first_rows.setdefault(ruling_id, row.number)
            if first_number != row.number:
                row.errors.append(f"It is the same ruling as row {first_number}.")
        return row

    def _names_a_ruling(self, written: dict[str, str]) -> bool:
        """Whether the title, as it was written, is that of a ruling on this card or on none."""
        ruling_id = self._ids_by_title.get(title_key(written.get("title", "")), "")
        article = self._articles.get(ruling_id)
        if article is None or article.current is None:
            return False
        return article.current.details.get("about") in (None, written.get("about"))

    def name_successor(self, row: Row) -> None:
        """A successor may be named by id or by title, and may be further down the sheet."""
        successor = row.cells.get("superseded_by")
        if not successor:
            return
        if successor.lower() in self._used_ids:
            row.cells["superseded_by"] = successor.lower()
        else:
            row.cells["superseded_by"] = self._ids_by_title.get(title_key(successor), successor)

    def _id_for(self, cells: dict[str, str], made_title_for: str) -> str:
        if cells.get("id"):
            return cells["id"].lower()
        title = title_key(made_title_for or cells.get("title", ""))
        slug = slugify(title.replace("_", " "))[:_MAX_NEW_ID_LENGTH].strip("-") or "ruling"
        if made_title_for:
            return f"{slug}-{digest(title)[:_DIGEST_LENGTH]}"
        return self._ids_by_title.get(title) or unused_name(slug, self._used_ids.__contains__)

    def _free_title(self, row: Row) -> str:
        """Someone may have improved a made title, and two long questions may start alike."""
        if row.base:
            return row.base.title
        return unused_name(row.cells["title"], lambda title: title_key(title) in self._used_titles)


def _faults(row: SheetRow) -> list[str]:
    if row.has_extra_cells:
        return ["It has more cells than headings. A cell with a comma needs quotes."]
    answer = row.cells.get("answer")
    if answer == "" and row.cells.get("question") and not row.cells.get("body"):
        return ["The question has no answer."]
    for column in ("question", "answer"):
        cell = row.cells.get(column, "")
        if _WHOLLY_STRUCK.fullmatch(cell):
            return [f"Its {column} is struck through, so it may have been withdrawn."]
        if _FORMULA_ERROR.fullmatch(cell):
            return [f"Its {column} is {cell}, which is a formula’s error."]
    return []
