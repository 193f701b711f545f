"""Checks a sheet of profiles, a row each, and saves it as one moderator's edits."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from resolver.errors import quoted
from resolver.names import name_key
from resolver.rulebook import Rulebook
from wiki.articles import graph
from wiki.articles.bulk_import import add_histories
from wiki.articles.edits import Edit, compare_revisions
from wiki.articles.models import Article, Game, Kind, Revision
from wiki.articles.profile_details import STAT_PREFIX, profile_of
from wiki.articles.titles import title_key
from wiki.locking import write_lock
from wiki.profiles.forms import ProfileForm, typed_values
from wiki.profiles.naming import follow_name, id_from, new_id, new_title, taken_ids
from wiki.profiles.stats import declared_stats
from wiki.profiles.typed_lists import find_stat
from wiki.text.diff import DiffSpan
from wiki.transfer.spreadsheets.csv_file import Layout, Sheet, SheetError, SheetRow

# Each column but the stats, with its heading and then its other headings.
_HEADINGS = {
    "name": ["Name", "Model", "Unit", "Profile", "Title"],
    "id": ["Id"],
    "faction": ["Faction", "Army"],
    "abilities": ["Abilities", "Ability", "Special rules", "Abilities that bear on a charge"],
    "irrelevant": ["Abilities with no bearing on a charge"],
    "stat_lines": ["Stat lines", "Stat line"],
    "weapons": ["Weapons", "Weapon"],
    "source": ["Source"],
    "source_url": ["Link to the source", "Link", "URL"],
    "source_date": ["Source’s date", "Date"],
    "authority": ["Authority"],
}
_COLUMNS_BY_KEY = {
    name_key(heading): column
    for column, headings in _HEADINGS.items()
    for heading in (column, *headings)
}
_LONGEST_HEADING = 100
# A comma within brackets is part of a name, as in "Hatred [Elves, Dwarfs]".
_COMMA_BETWEEN_NAMES = re.compile(r",(?![^()\[\]]{0,200}[)\]])")
_SUMMARY = "From a spreadsheet"


def profile_layout(rulebook: Rulebook | None) -> Layout:
    return Layout(partial(_column_for, rulebook), "name", "profiles")


def profile_headings(rulebook: Rulebook | None) -> list[str]:
    stats = [stat.label for stat in declared_stats(rulebook).values()]
    return [headings[0] for headings in _HEADINGS.values()] + stats


def _column_for(rulebook: Rulebook | None, heading: str) -> str:
    heading = heading[:_LONGEST_HEADING]
    if stat := find_stat(rulebook, heading):
        return STAT_PREFIX + stat
    return _COLUMNS_BY_KEY.get(name_key(heading), "")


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


def preview_profiles(
    game: Game, rulebook: Rulebook | None, sheet: Sheet, source: str, author: Any
) -> ProfilePreview:
    """What saving the sheet would do. `source` is for new profiles whose rows give none."""
    finder = _Finder(game)
    preview = ProfilePreview()
    for sheet_row in sheet.rows:
        row = ProfileRow(sheet_row.number, sheet_row.cells.get("name", ""))
        try:
            row.base = finder.claim(sheet_row)
        except SheetError as error:
            row.errors.append(str(error))
        else:
            _check_row(game, rulebook, row, sheet_row.cells, source, author)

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
        self.row_numbers: dict[object, int] = {}
        for article in game.articles.with_text().filter(kind=Kind.PROFILE):
            revision = article.current
            assert revision is not None
            revision.article = article
            self.by_id[revision.details["id"]] = revision
            self.by_name.setdefault(name_key(revision.details.get("name", "")), []).append(revision)
        self.deleted_ids = taken_ids(game) - self.by_id.keys()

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


def _check_row(
    game: Game,
    rulebook: Rulebook | None,
    row: ProfileRow,
    cells: dict[str, str],
    source: str,
    author: Any,
) -> None:
    """Gives the row its edit, or its errors. A blank cell leaves its value as it is."""
    before = row.base or Edit("", details={"id": cells.get("id", "")})
    typed = {column: cell for column, cell in cells.items() if cell}
    if row.base and not cells.get("id"):
        # These found the profile, however they were spelt, and so do not rename it.
        typed.pop("name", None)
        typed.pop("faction", None)
    for column in typed.keys() & {"abilities", "irrelevant"}:
        typed[column] = _one_name_a_line(typed[column])
    if "authority" in typed:
        typed["authority"] = typed["authority"].casefold()

    data = {"source": source, **typed_values(before, rulebook), **typed, "summary": _SUMMARY}
    form = ProfileForm(game, rulebook, before, data)
    row.title = data.get("name", "")
    if form.is_valid():
        row.edit = form.to_edit(author)
    for name, errors in form.errors.items():
        row.errors += [f"{form[name].label}: {error}" for error in errors]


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
