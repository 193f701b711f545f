"""Finds what a sheet would lose unseen: later changes, and characters that became “?”."""

import re
from collections.abc import Mapping
from itertools import pairwise

from wiki.accounts.models import User
from wiki.articles.models import Revision
from wiki.transfer.spreadsheets.columns import HEADINGS

SUMMARY = "From a spreadsheet"
SAVE_IN_UNICODE = "Save the original again as an .xlsx workbook, or as “CSV UTF-8”."

# As in “3? away” and “?1 to hit”.
_STAND_IN = re.compile(r"\d\?(?:[,.]| [a-z])|(?<![\w/])\?\d")


def stored_cells(revision: Revision | None) -> dict[str, str]:
    """A revision as a row of a sheet."""
    if revision is None:
        return {}
    cells = {"title": revision.title, "body": revision.body, "lead": revision.lead}
    return {**cells, **revision.details}


def find_conflict(
    current: Revision, changes: Mapping[str, str], revision_cell: str, user: User | None
) -> str:
    """Says why a row's changes would undo a later edit, or is blank if they would not.

    An export says which revision each row was. Any other sheet is known to be older than an edit
    only if it has the very value that the edit replaced.
    """
    if revision_cell:
        is_older = revision_cell != str(current.number)
    else:
        is_older = _undoes_an_edit(current, changes, user)
    if not is_older:
        return ""
    columns = ", ".join(HEADINGS[column] for column in changes)
    return (
        f"Conflict: the ruling has changed since this row was written, and the row would replace "
        f"its {columns}. Export the rulings again, and make your change there. Or, to replace "
        f"what is there now, give the row {current.number} in a column headed Revision."
    )


def _undoes_an_edit(current: Revision, changes: Mapping[str, str], user: User | None) -> bool:
    history = current.article.revisions.filter(number__gt=0).order_by("number")
    for before, after in pairwise(history):
        if after.summary == SUMMARY and after.author_id == (user.pk if user else None):
            continue  # People may take back what they imported.
        old, new = stored_cells(before), stored_cells(after)
        for column, value in changes.items():
            replaced = old.get(column, "").strip()
            if replaced == value.strip() and replaced != new.get(column, "").strip():
                return True
    return False


def find_lost_characters(stored: Mapping[str, str], changes: Mapping[str, str]) -> str:
    """Says which of a ruling's characters a row has turned into “?”, or is blank."""
    lost: set[str] = set()
    for column, value in changes.items():
        old_value = stored.get(column, "")
        if value.count("?") > old_value.count("?") and not _beyond_windows_1252(value):
            lost |= _beyond_windows_1252(old_value)
    if not lost:
        return ""
    return (
        f"It has “?” in place of {' '.join(sorted(lost))}, which a file in Windows-1252 cannot "
        f"hold. {SAVE_IN_UNICODE}"
    )


def may_have_lost_characters(text: str) -> bool:
    """Whether a sheet has “?” where an inch mark or a minus sign would stand."""
    return bool(_STAND_IN.search(text)) and not _beyond_windows_1252(text)


def _beyond_windows_1252(text: str) -> set[str]:
    return {letter for letter in set(text) if not letter.encode("cp1252", errors="ignore")}
