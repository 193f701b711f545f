"""Checks a spreadsheet's rows as the editor would, and then saves them."""

import time
from dataclasses import dataclass, field, replace

from django.utils.text import slugify

from resolver.errors import no_such
from resolver.rulebook import Authority
from wiki.accounts.models import User
from wiki.articles import operations
from wiki.articles.edits import ConflictError, Edit, compare_revisions
from wiki.articles.forms import EditorForm
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Game, Kind, Revision
from wiki.articles.ruling_details import check_succession
from wiki.articles.titles import TitleError, clean_title, title_key, unused_name
from wiki.locking import write_lock
from wiki.transfer.spreadsheets.csv_file import COLUMNS, Sheet, SheetError
from wiki.transfer.spreadsheets.dates import DateError, read_day

_SUMMARY = "From a spreadsheet"
_BATCH = 25
_PAUSE_SECONDS = 0.12  # SQLite's waiting writers look for the lock ten times a second.


@dataclass
class Row:
    """`edit` is what saving it would publish, if that is anything new."""

    number: int
    cells: dict[str, str]
    article: Article | None = None
    title: str = ""
    edit: Edit | None = None
    errors: list[str] = field(default_factory=list)

    @property
    def base(self) -> Revision | None:
        return self.article.current if self.article else None

    @property
    def parts(self) -> object:
        assert self.edit is not None
        text = {"body": self.edit.body, "lead": self.edit.lead, "details": self.edit.details}
        return compare_revisions(self.base, Revision(title=self.title, **text))


def checked_rows(game: Game, sheet: Sheet, order: str, user: User) -> list[Row]:
    """It writes nothing."""
    rows = [Row(number, cells) for number, cells in sheet.rows]
    _identify(game, rows)
    chain: dict[str, str | None] = dict(
        game.rulings.live().values_list("key", "superseded_by__key")
    )
    for row in rows:
        chain[row.cells["id"]] = row.cells.get("superseded_by", chain.get(row.cells["id"]))
    titles: dict[str, object] = dict(game.articles.published().values_list("title_key", "pk"))
    for row in rows:
        if row.number in sheet.overfull:
            row.errors.append("It has more cells than headings. A cell with a comma needs quotes.")
        try:
            _check(game, row, order, user)
            own = row.article.pk if row.article else row
            if row.edit and titles.setdefault(title_key(row.title), own) != own:
                raise TitleError(f"This game already has an article called “{row.title}”.")
            if row.edit:
                check_succession(row.edit.details, chain)
        except (ArticleError, TitleError) as error:
            row.errors.append(str(error))
    return rows


def save_rows(game: Game, rows: list[Row], user: User) -> None:
    """In batches, so that editors are not locked out. Successors come first."""
    ordered, waiting = list[Row](), rows
    while waiting:
        ids = {row.cells["id"] for row in waiting}
        ordered += [row for row in waiting if _successor(row) not in ids]
        waiting = [row for row in waiting if _successor(row) in ids]
    for start in range(0, len(ordered), _BATCH):
        time.sleep(_PAUSE_SECONDS if start else 0)
        with write_lock():
            for row in ordered[start : start + _BATCH]:
                try:
                    _save(game, row, user)
                except (ArticleError, TitleError, ConflictError):
                    raise SheetError(
                        f"Row {row.number} clashes with a change made just now, so saving stopped "
                        f"after {start} rulings. Preview the file again for the rest."
                    ) from None


def _successor(row: Row) -> str:
    return row.edit.details.get("superseded_by", "") if row.edit else ""


def _save(game: Game, row: Row, user: User) -> None:
    assert row.edit is not None
    if row.article and row.base:
        operations.rename(row.article, row.title, _SUMMARY, user)
        operations.edit_article(row.article, row.base, row.edit)
    else:
        operations.create_article(game, row.title, Kind.RULING, row.edit)


def _identify(game: Game, rows: list[Row]) -> None:
    """A row is the ruling with its id; with no id, the one with its title."""
    rulings = {a.ruling.key: a for a in game.articles.with_text().filter(kind=Kind.RULING)}
    ids = {article.title_key: key for key, article in rulings.items()}
    used = {*game.rulings.values_list("key", flat=True), *(r.cells.get("id") for r in rows)}
    first: dict[str, int] = {}
    for row in rows:
        title = title_key(row.cells.get("title", ""))
        stem = slugify(title)[:60].replace("_", "-").strip("-") or "ruling"
        key = (
            row.cells.get("id", "").lower()
            or ids.get(title)
            or unused_name(stem, used.__contains__)
        )
        row.cells["id"], row.article, ids[title] = key, rulings.get(key), key
        used.add(key)
        if first.setdefault(key, row.number) != row.number:
            row.errors.append(f"It is the same ruling as row {first[key]}.")
    for row in rows:
        if successor := row.cells.get("superseded_by"):
            named = (
                successor.lower() if successor.lower() in used else ids.get(title_key(successor))
            )
            row.cells["superseded_by"] = named or successor


def _check(game: Game, row: Row, order: str, user: User) -> None:
    """A column that the file lacks stays as it is, and so does a required one that is blank."""
    article, base, cells = row.article, row.base, row.cells
    own = (
        {"title": base.title, "body": base.body, "lead": base.lead, **base.details} if base else {}
    )
    if base and all(own.get(name, "").strip() == cell for name, cell in cells.items()):
        return
    _respell(game, row, order)
    title = cells.get("title") or own.get("title", "")
    required = {
        "authority": "unconfirmed",
        "source": "Not recorded.",
        "body": title,
        "title": title,
    }
    given = own | cells | {n: cells.get(n) or own.get(n, first) for n, first in required.items()}
    named = [(given.get("superseded_by", ""), "")]
    form = EditorForm(
        game, article, Kind.RULING, given | {"base": 1, "summary": _SUMMARY}, {}, named
    )
    row.errors += [
        f"{COLUMNS[n][0]}: {' '.join(map(str, e))}"
        for n, e in form.errors.items()
        if not row.errors
    ]
    if not row.errors:
        edit, row.title = form.edit_by(user), clean_title(title)
        if not (base and edit.says_the_same(base) and row.title == base.title):
            alone = {name: text for name, text in edit.details.items() if name != "superseded_by"}
            new = Article(game=game, kind=Kind.RULING, title=row.title)
            operations.check_edit(article or new, replace(edit, details=alone))
            row.edit = edit


def _respell(game: Game, row: Row, order: str) -> None:
    cells = row.cells
    for name in ("from", "until"):
        try:
            cells |= {name: read_day(cells[name], order).isoformat()} if cells.get(name) else {}
        except DateError as error:
            row.errors.append(f"{COLUMNS[name][0]}: {error}")
    known = {
        title_key(n): each.value for each in Authority for n in (each, game.authority_label(each))
    }
    if authority := title_key(cells.get("authority", "")):
        cells["authority"] = known.get(authority, authority)
        row.errors += [] if authority in known else [no_such("authority", authority, known)]
