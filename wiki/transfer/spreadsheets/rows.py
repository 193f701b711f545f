"""Checks a spreadsheet's rows as the editor would, and then saves them."""

from dataclasses import dataclass, replace

from resolver.errors import no_such_message
from resolver.rulebook import Authority
from wiki.accounts.models import User
from wiki.articles import operations
from wiki.articles.edits import ConflictError, Edit
from wiki.articles.forms import EditorForm
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Game, Kind, Revision
from wiki.articles.ruling_details import check_succession
from wiki.articles.titles import TitleError, clean_title, title_key
from wiki.transfer.games.read import digest
from wiki.transfer.spreadsheets.columns import HEADINGS
from wiki.transfer.spreadsheets.csv_file import SheetError
from wiki.transfer.spreadsheets.dates import DateError, parse_sheet_date
from wiki.transfer.spreadsheets.losses import (
    SUMMARY,
    find_conflict,
    find_lost_characters,
    stored_cells,
)
from wiki.transfer.spreadsheets.matching import Row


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


def check_row(game: Game, row: Row, date_order: str, user: User | None) -> None:
    """Sets the row's title and edit, or adds to its errors. An unchanged row gets no edit."""
    try:
        _prepare_edit(game, row, date_order, user)
    except (ArticleError, TitleError) as error:
        row.errors.append(str(error))


def preview_rows(game: Game, rows: list[Row]) -> Preview:
    """Checks the rows against each other, once each has been through `check_row`."""
    title_owners: dict[str, object] = dict(game.articles.published().values_list("title_key", "pk"))
    for row in rows:
        if row.edit:
            _claim_title(row, title_owners)
    # The good rows may be saved alone, so none may depend on a row that is refused.
    while _refuse_bad_successors(game, [row for row in rows if row.edit and not row.errors]):
        pass

    changed = [row for row in rows if row.edit and not row.errors]
    refused = [row for row in rows if row.errors]
    return Preview(changed, refused, unchanged_count=len(rows) - len(changed) - len(refused))


def _refuse_bad_successors(game: Game, rows: list[Row]) -> bool:
    """Checks each successor as it will be once the rows are saved. Returns whether any is bad."""
    live_rulings = game.rulings.live()
    successors: dict[str, str | None] = dict(live_rulings.values_list("key", "superseded_by__key"))
    successors |= {row.cells["id"]: row.successor for row in rows}
    for row in rows:
        try:
            check_succession({"id": row.cells["id"], "superseded_by": row.successor}, successors)
        except ArticleError as error:
            row.errors.append(str(error))
    return any(row.errors for row in rows)


def _claim_title(row: Row, title_owners: dict[str, object]) -> None:
    """Reserves the row's title. A title's owner is an article's pk, or the row that adds it."""
    claimant = row.base.article_id if row.base else row
    owner = title_owners.setdefault(title_key(row.title), claimant)
    if owner != claimant:
        row.errors.append(f"This game already has an article called “{row.title}”.")


def _prepare_edit(game: Game, row: Row, date_order: str, user: User | None) -> None:
    base = row.base
    stored = stored_cells(base)
    revision_cell = row.cells.pop("revision", "")
    if base and not _changes(row.cells, stored):
        return
    _normalise_dates(row, date_order)
    _normalise_authority(game, row)

    values = _form_values(row.cells, stored)
    successor_choices = [(values.get("superseded_by", ""), "")]
    form_data = {**values, "base": 1, "summary": SUMMARY}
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
    if base:
        edited = Revision(title=row.title, body=edit.body, lead=edit.lead, details=edit.details)
        changes = _changes(dict.fromkeys(stored, "") | stored_cells(edited), stored)
        loss = find_lost_characters(stored, changes)
        if message := loss or find_conflict(base, changes, revision_cell, user):
            raise ArticleError(message)
    _check_edit(game, row, edit)
    row.edit = edit


def _changes(cells: dict[str, str], stored: dict[str, str]) -> dict[str, str]:
    return {
        column: cell
        for column, cell in cells.items()
        if cell.strip() != stored.get(column, "").strip()
    }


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
            operations.rename(row.base.article, row.title, SUMMARY, row.edit.author)
        operations.edit_article(row.base.article, row.base, row.edit)
    except (ArticleError, TitleError, ConflictError):
        raise SheetError(f"Row {row.number} clashes with a change made just now.") from None
