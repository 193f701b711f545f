"""Checks a sheet of profiles, a row each, and saves it as one moderator's edits."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils.text import Truncator

from resolver.errors import quoted
from resolver.names import name_key
from resolver.rulebook import Rulebook
from wiki.articles import graph
from wiki.articles.bulk_import import add_histories
from wiki.articles.edits import Edit, compare_revisions
from wiki.articles.models import Article, Game, Kind, Revision
from wiki.articles.profile_details import SOURCE_DETAILS, profile_of
from wiki.articles.titles import title_key
from wiki.locking import write_lock
from wiki.profiles.forms import LONGEST_SOURCE, ProfileForm, typed_values
from wiki.profiles.naming import follow_name, id_from, new_id, new_title, taken_ids
from wiki.text.diff import DiffSpan
from wiki.transfer.spreadsheets.csv_file import SheetError, write_sheet
from wiki.transfer.spreadsheets.dates import DateError, parse_sheet_date
from wiki.transfer.spreadsheets.profile_columns import profile_headings
from wiki.transfer.spreadsheets.sheet import Sheet, SheetRow

# A comma within brackets is part of a name, as in "Hatred [Elves, Dwarfs]".
_COMMA_BETWEEN_NAMES = re.compile(r",(?![^()\[\]]{0,200}[)\]])")
_SUMMARY = "From a spreadsheet"
_CHANGED_SINCE = " · Later changes: "
_LISTS_OF_NAMES = {"abilities", "irrelevant"}
_TOTALS = {"total", "totals", "sum"}
_NOT_CONTENT = {"id", "name", "faction", *SOURCE_DETAILS}


@dataclass(frozen=True)
class SheetOptions:
    """What the moderator said of the whole sheet. `source` is for rows that give none."""

    author: Any
    source: str = ""
    date_order: str = ""


@dataclass
class ProfileRow:
    """One row. `base` is the current revision of the profile that it changes, if any."""

    number: int
    title: str
    base: Revision | None = None
    edit: Edit | None = None
    errors: list[str] = field(default_factory=list)

    @property
    def parts(self) -> list[tuple[str, list[list[DiffSpan]]]]:
        assert self.edit is not None
        title = self.base.title if self.base else ""
        new = Revision(title=title, body=self.edit.body, lead=self.edit.lead)
        new.details = self.edit.details
        return compare_revisions(self.base, new)


@dataclass
class ProfilePreview:
    changed: list[ProfileRow] = field(default_factory=list)
    refused: list[ProfileRow] = field(default_factory=list)
    unchanged_count: int = 0

    @property
    def digest(self) -> str:
        """Differs if any row would now change another revision, or in another way."""
        changes = []
        for row in self.changed:
            assert row.edit is not None
            changes.append((row.base and row.base.pk, sorted(row.edit.details.items())))
        return hashlib.sha256(repr(changes).encode()).hexdigest()


def write_profiles(profiles: Iterable[Article], rulebook: Rulebook | None) -> bytes:
    """A sheet of profiles that changes nothing if it is imported as it is."""
    rows = []
    for article in profiles:
        assert article.current is not None
        cells = typed_values(article.current, rulebook)
        for column in _LISTS_OF_NAMES:
            if "," in cells[column] and "\n" not in cells[column]:
                cells[column] += ";"  # Otherwise a lone name would be split at its comma.
        rows.append(cells)
    return write_sheet(profile_headings(rulebook), rows)


def preview_profiles(
    game: Game, rulebook: Rulebook | None, sheet: Sheet, options: SheetOptions
) -> ProfilePreview:
    """What saving the sheet would do."""
    finder = _Finder(game)
    preview = ProfilePreview()
    for sheet_row in sheet.rows:
        row = ProfileRow(sheet_row.number, sheet_row.cells.get("name", ""))
        try:
            row.base = finder.claim(sheet_row)
            typed = _typed_cells(sheet_row, options.date_order)
        except SheetError as error:
            row.errors.append(str(error))
        except DateError as error:
            row.errors.append(f"Source’s date: {error}")
        else:
            if row.base is None and "faction" in typed:
                typed["faction"] = finder.spell_faction(typed["faction"])
            _check_row(game, rulebook, row, typed, options)

        if row.edit is None:
            preview.refused.append(row)
        elif row.base and row.edit.says_the_same(row.base):
            preview.unchanged_count += 1
        else:
            preview.changed.append(row)
    return preview


class _Finder:
    """Finds the profile that each row means, and lets no two rows mean the same."""

    def __init__(self, game: Game) -> None:
        self.by_id: dict[str, Revision] = {}
        self.by_name: dict[str, list[Revision]] = {}
        self.factions: dict[str, str] = {}
        self.row_numbers: dict[object, int] = {}
        for article in game.articles.with_text().filter(kind=Kind.PROFILE):
            revision = article.current
            assert revision is not None
            revision.article = article
            self.by_id[revision.details["id"]] = revision
            self.by_name.setdefault(name_key(revision.details.get("name", "")), []).append(revision)
            self.spell_faction(revision.details.get("faction", ""))
        self.deleted_ids = taken_ids(game) - self.by_id.keys()

    def spell_faction(self, faction: str) -> str:
        """The faction as it was first spelt, so that another case does not make a second one."""
        return self.factions.setdefault(name_key(faction), faction)

    def claim(self, row: SheetRow) -> Revision | None:
        if row.has_extra_cells:
            raise SheetError("It has more cells than there are headings.")
        given_id = row.cells.get("id", "")
        name = name_key(row.cells.get("name", ""))
        faction = name_key(row.cells.get("faction", ""))
        found = self._find_by_id(given_id) if given_id else self._find_by_name(name, faction)
        first = self.row_numbers.setdefault(found or given_id or (name, faction), row.number)
        if first != row.number:
            raise SheetError(f"Row {first} is for the same profile.")
        return found

    def _find_by_id(self, given_id: str) -> Revision | None:
        if given_id in self.deleted_ids:
            raise SheetError(f"The profile with the id {quoted(given_id)} has been deleted.")
        if given_id not in self.by_id and id_from(given_id) != given_id:
            raise SheetError("An id has only lower-case letters, digits and hyphens.")
        return self.by_id.get(given_id)

    def _find_by_name(self, name: str, faction: str) -> Revision | None:
        found = self.by_name.get(name, [])
        if faction:
            found = [each for each in found if name_key(each.details.get("faction", "")) == faction]
        if len(found) > 1:
            ids = ", ".join(each.details["id"] for each in found)
            raise SheetError(f"Several profiles have this name. Give its faction or its id: {ids}.")
        return found[0] if found else None


def _typed_cells(row: SheetRow, date_order: str) -> dict[str, str]:
    """The cells that are not blank, as they would be typed in the form."""
    typed = {column: cell for column, cell in row.cells.items() if cell}
    for column in typed.keys() & _LISTS_OF_NAMES:
        typed[column] = _one_name_a_line(typed[column])
    if "authority" in typed:
        typed["authority"] = typed["authority"].casefold()
    if "source_date" in typed:
        typed["source_date"] = parse_sheet_date(typed["source_date"], date_order).isoformat()
    return typed


def _check_row(
    game: Game,
    rulebook: Rulebook | None,
    row: ProfileRow,
    typed: dict[str, str],
    options: SheetOptions,
) -> None:
    """Gives the row its edit, or its errors. What is not typed stays as it is."""
    before = row.base or Edit("", details={"id": typed.get("id", "")})
    data = {"source": options.source, **typed_values(before, rulebook), "summary": _SUMMARY}
    if row.base and "id" not in typed:
        # These found the profile, however they were spelt, and so do not rename it.
        typed.pop("name", None)
        typed.pop("faction", None)
    form = ProfileForm(game, rulebook, before, data | typed)
    row.title = " ".join(form.data.get("name", "").split())
    for name, errors in form.errors.items():
        row.errors += [f"{form[name].label}: {error}" for error in errors]
    if row.errors:
        return

    edit = form.to_edit(options.author)
    if row.base is None:
        is_empty = edit.details.keys() <= _NOT_CONTENT
        if is_empty or name_key(row.title) in _TOTALS:
            row.errors.append("This looks like a note or a total. Remove it, or give its stats.")
            return
    elif options.source and "source" not in typed and not edit.says_the_same(row.base):
        edit = _with_source(edit, options.source)
    row.edit = edit


def _with_source(edit: Edit, source: str) -> Edit:
    """Credits the changes to the sheet. The other numbers keep their source, link and date."""
    source = " ".join(source.split())
    sources = dict.fromkeys([*edit.details["source"].split(_CHANGED_SINCE), source])
    credit = Truncator(_CHANGED_SINCE.join(sources)).chars(LONGEST_SOURCE)
    return replace(edit, details={**edit.details, "source": credit})


def _one_name_a_line(cell: str) -> str:
    if "\n" in cell or ";" in cell:
        return cell.replace(";", "\n")
    return _COMMA_BETWEEN_NAMES.sub("\n", cell)


@write_lock()
def save_profiles(game: Game, rows: list[ProfileRow]) -> None:
    """Saves every row or none. Raises `SheetError` if a profile has changed since its check."""
    current = set(game.articles.published().values_list("current", flat=True))
    ids = taken_ids(game)
    titles = set(graph.every_title(game))
    histories = []
    for row in rows:
        assert row.edit is not None
        edit = row.edit
        if row.base is None:
            profile = profile_of(edit.details)
            article = Article(game=game, kind=Kind.PROFILE, title=new_title(profile, titles))
            edit = replace(edit, details={**edit.details, "id": new_id(profile, ids)})
            titles.add(title_key(article.title))
            ids.add(edit.details["id"])
        elif row.base.pk in current:
            article = row.base.article
        else:
            raise SheetError(f"“{row.title}” has just been changed. Check the preview again.")
        histories.append((article, [_revision_of(edit, row.base)]))
    add_histories(game, histories)
    for row in rows:
        if row.base and row.edit:
            follow_name(row.base.article, row.base.details, row.edit.author)


def _revision_of(edit: Edit, base: Revision | None) -> Revision:
    return Revision(
        base=base,
        lead=edit.lead,
        body=edit.body,
        details=dict(edit.details),
        summary=edit.summary,
        author=edit.author,
        author_name=edit.author.get_username(),
    )
