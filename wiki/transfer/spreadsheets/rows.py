"""Checks a spreadsheet's rows as the editor would, and then saves them."""

from dataclasses import dataclass, field, replace

from django.utils.text import slugify

from resolver.errors import no_such_message
from resolver.rulebook import Authority
from wiki.accounts.models import User
from wiki.articles import operations
from wiki.articles.edits import ConflictError, Edit, compare_revisions
from wiki.articles.forms import EditorForm
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Game, Kind, Revision
from wiki.articles.ruling_details import check_succession
from wiki.articles.titles import TitleError, clean_title, title_key, unused_name
from wiki.transfer.games.read import digest
from wiki.transfer.spreadsheets.columns import HEADINGS
from wiki.transfer.spreadsheets.csv_file import Sheet, SheetError
from wiki.transfer.spreadsheets.dates import DateError, parse_sheet_date

_SUMMARY = "From a spreadsheet"
_MAX_NEW_ID_LENGTH = 60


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


@dataclass(frozen=True)
class Preview:
    """What importing a spreadsheet would do."""

    changed: list[Row]
    refused: list[Row]
    unchanged_count: int

    @property
    def digest(self) -> str:
        """A digest of the changes and of the revisions that they would replace."""
        changes = []
        for row in self.changed:
            base_number = row.base.number if row.base else None
            changes.append([row.cells, base_number])
        return digest(changes)


def match_rows(game: Game, sheet: Sheet) -> list[Row]:
    """The sheet's rows, each with the ruling that it changes, ready for `check_row`."""
    rows = []
    for sheet_row in sheet.rows:
        row = Row(sheet_row.number, sheet_row.cells)
        if sheet_row.has_extra_cells:
            row.errors.append("It has more cells than headings. A cell with a comma needs quotes.")
        rows.append(row)
    _match_rulings(game, rows)
    return rows


def check_row(game: Game, row: Row, date_order: str, user: User | None) -> None:
    """Sets the row's title and edit, or adds to its errors. An unchanged row gets no edit."""
    try:
        _prepare_edit(game, row, date_order, user)
    except (ArticleError, TitleError) as error:
        row.errors.append(str(error))


def preview_rows(game: Game, rows: list[Row]) -> Preview:
    """Checks the rows against each other, once each has been through `check_row`."""
    successors = _successors_after_import(game, rows)
    title_owners: dict[str, object] = dict(game.articles.published().values_list("title_key", "pk"))
    for row in rows:
        if row.edit is None:
            continue
        try:
            _claim_title(row, title_owners)
            check_succession(row.edit.details, successors)
        except (ArticleError, TitleError) as error:
            row.errors.append(str(error))

    changed = [row for row in rows if row.edit and not row.errors]
    refused = [row for row in rows if row.errors]
    return Preview(changed, refused, unchanged_count=len(rows) - len(changed) - len(refused))


def _match_rulings(game: Game, rows: list[Row]) -> None:
    """Gives every row an id and its ruling, if it has one. A row with no id is matched by title."""
    articles = game.articles.with_text().filter(kind=Kind.RULING)
    articles_by_id = {article.ruling.key: article for article in articles}
    ids_by_title = {article.title_key: key for key, article in articles_by_id.items()}
    used_ids: set[str | None] = set(game.rulings.values_list("key", flat=True))
    used_ids.update(row.cells.get("id") for row in rows)

    first_row_numbers: dict[str, int] = {}
    for row in rows:
        title = title_key(row.cells.get("title", ""))
        ruling_id = row.cells.get("id", "").lower() or ids_by_title.get(title)
        if not ruling_id:
            ruling_id = _new_id(title, used_ids)
        row.cells["id"] = ruling_id
        if ruling_id in articles_by_id:
            row.base = articles_by_id[ruling_id].current
        ids_by_title[title] = ruling_id
        used_ids.add(ruling_id)
        first_number = first_row_numbers.setdefault(ruling_id, row.number)
        if first_number != row.number:
            row.errors.append(f"It is the same ruling as row {first_number}.")

    # A successor may be named by id or by title, and may be further down the sheet.
    for row in rows:
        successor = row.cells.get("superseded_by")
        if not successor:
            continue
        if successor.lower() in used_ids:
            row.cells["superseded_by"] = successor.lower()
        else:
            row.cells["superseded_by"] = ids_by_title.get(title_key(successor), successor)


def _new_id(title: str, used_ids: set[str | None]) -> str:
    slug = slugify(title)[:_MAX_NEW_ID_LENGTH].replace("_", "-").strip("-")
    return unused_name(slug or "ruling", lambda name: name in used_ids)


def _successors_after_import(game: Game, rows: list[Row]) -> dict[str, str | None]:
    """Maps each ruling's id to its successor's, as they will be once the rows are saved."""
    live_rulings = game.rulings.live()
    successors: dict[str, str | None] = dict(live_rulings.values_list("key", "superseded_by__key"))
    for row in rows:
        ruling_id = row.cells["id"]
        successors[ruling_id] = row.cells.get("superseded_by", successors.get(ruling_id))
    return successors


def _claim_title(row: Row, title_owners: dict[str, object]) -> None:
    """Reserves the row's title. A title's owner is an article's pk, or the row that adds it."""
    claimant = row.base.article_id if row.base else row
    owner = title_owners.setdefault(title_key(row.title), claimant)
    if owner != claimant:
        raise TitleError(f"This game already has an article called “{row.title}”.")


def _prepare_edit(game: Game, row: Row, date_order: str, user: User | None) -> None:
    base = row.base
    stored = _stored_cells(base)
    if base and all(stored.get(column, "").strip() == cell for column, cell in row.cells.items()):
        return
    _normalise_dates(row, date_order)
    _normalise_authority(game, row)

    values = _form_values(row.cells, stored)
    successor_choices = [(values.get("superseded_by", ""), "")]
    form_data = {**values, "base": 1, "summary": _SUMMARY}
    form = EditorForm(game, row.article, Kind.RULING, form_data, {}, successor_choices)
    # The form would only repeat, less clearly, an error that the row already has.
    if not row.errors:
        for column, messages in form.errors.items():
            message = " ".join(str(message) for message in messages)
            row.errors.append(f"{HEADINGS[column]}: {message}")
    if row.errors:
        return

    edit = form.to_edit(user)
    row.title = clean_title(values["title"])
    if base and edit.says_the_same(base) and row.title == base.title:
        return
    _check_edit(game, row, edit)
    row.edit = edit


def _stored_cells(revision: Revision | None) -> dict[str, str]:
    if revision is None:
        return {}
    cells = {"title": revision.title, "body": revision.body, "lead": revision.lead}
    cells.update(revision.details)
    return cells


def _form_values(cells: dict[str, str], stored: dict[str, str]) -> dict[str, str]:
    """Lays a row's cells over the stored ruling.

    A column that the file lacks stays as it is, and so does a required one that is blank.
    """
    title = cells.get("title") or stored.get("title", "")
    required_defaults = {
        "authority": "unconfirmed",
        "source": "Not recorded.",
        "body": title,
        "title": title,
    }
    values = stored | cells
    for column, default in required_defaults.items():
        if not cells.get(column):
            values[column] = stored.get(column, default)
    return values


def _normalise_dates(row: Row, date_order: str) -> None:
    for column in ("from", "until"):
        if not row.cells.get(column):
            continue
        try:
            row.cells[column] = parse_sheet_date(row.cells[column], date_order).isoformat()
        except DateError as error:
            row.errors.append(f"{HEADINGS[column]}: {error}")


def _normalise_authority(game: Game, row: Row) -> None:
    """Turns an authority's name, or the game's label for it, into the stored value."""
    spelling = title_key(row.cells.get("authority", ""))
    if not spelling:
        return
    authorities = {}
    for authority in Authority:
        authorities[title_key(authority)] = authority.value
        authorities[title_key(game.authority_label(authority))] = authority.value
    row.cells["authority"] = authorities.get(spelling, spelling)
    if spelling not in authorities:
        row.errors.append(no_such_message("authority", spelling, authorities))


def _check_edit(game: Game, row: Row, edit: Edit) -> None:
    # The successor may be a row that is not saved yet, so `preview_rows` checks it separately.
    details = dict(edit.details)
    details.pop("superseded_by", None)
    article = row.article or Article(game=game, kind=Kind.RULING, title=row.title)
    operations.check_edit(article, replace(edit, details=details))


def successors_first(rows: list[Row]) -> list[Row]:
    """Orders the rows so that a ruling exists before another names it as its successor."""
    ordered: list[Row] = []
    waiting = rows
    while waiting:
        waiting_ids = {row.cells["id"] for row in waiting}
        ordered.extend(row for row in waiting if row.successor not in waiting_ids)
        waiting = [row for row in waiting if row.successor in waiting_ids]
    return ordered


def save_row(game: Game, row: Row) -> None:
    """Saves a checked row. The caller holds the write lock, and rolls back on `SheetError`."""
    assert row.edit is not None
    try:
        if row.base is None:
            operations.create_article(game, row.title, Kind.RULING, row.edit)
            return
        # A row that keeps the title must not undo a rename that was made meanwhile.
        if row.title != row.base.title:
            operations.rename(row.base.article, row.title, _SUMMARY, row.edit.author)
        operations.edit_article(row.base.article, row.base, row.edit)
    except (ArticleError, TitleError, ConflictError):
        raise SheetError(f"Row {row.number} clashes with a change made just now.") from None
