"""A sheet of rulings, with all that has been settled about how to read it."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

from wiki.transfer.spreadsheets.columns import HEADINGS, RULINGS
from wiki.transfer.spreadsheets.csv_file import SheetError
from wiki.transfer.spreadsheets.dates import proven_order
from wiki.transfer.spreadsheets.guessing import guess_columns
from wiki.transfer.spreadsheets.losses import SAVE_IN_UNICODE, may_have_lost_characters
from wiki.transfer.spreadsheets.sheet import Columns, Sheet, read_sheet

# Several columns may be any of these, and their cells are joined.
_JOINED_COLUMNS = ("answer", "source")


@dataclass(frozen=True)
class RulingSource:
    """`order` is that of a date's day and month, if the moderator has said it."""

    text: str
    columns: Columns
    order: str = ""

    @classmethod
    def from_options(cls, options: dict[str, Any]) -> Self:
        """The inverse of `as_options`. A job that an earlier release began has no columns."""
        if "columns" in options:
            columns = Columns(**options["columns"])
        else:
            columns = guess_columns(options["text"]).columns
        return cls(options["text"], columns, options["order"])

    def as_options(self) -> dict[str, Any]:
        return asdict(self)

    def read(self) -> Sheet:
        """Raises `SheetError` if the columns make no rulings, or the text is not CSV."""
        names = self.columns.names
        for name in filter(None, names):
            if names.count(name) > 1 and name not in _JOINED_COLUMNS:
                raise SheetError(f"Only one column can be “{HEADINGS[name]}”.")
        sheet = read_sheet(self.text, self.columns, RULINGS.plural)
        if set(names).isdisjoint(RULINGS.naming_columns):
            raise SheetError("Say which column has the question, the answer or the title.")
        return sheet

    @cached_property
    def date_order(self) -> str:
        """The order that was chosen, or else the one that the sheet's other dates prove."""
        if self.order:
            return self.order
        rows = self.read().rows
        return proven_order(row.cells.get(name, "") for row in rows for name in ("from", "until"))

    @property
    def warning(self) -> str:
        if not may_have_lost_characters(self.text):
            return ""
        return (
            "Some cells have “?” where ″ or − might stand. Saving as CSV in Windows-1252 turns "
            f"those into “?”. If that happened, do not save these rows. {SAVE_IN_UNICODE}"
        )
