"""The forms that take a spreadsheet, and that say how a sheet of rulings is read."""

from dataclasses import replace
from typing import Any

from django import forms

from wiki.transfer.spreadsheets.columns import HEADINGS
from wiki.transfer.spreadsheets.csv_file import MAX_BYTES, SheetError
from wiki.transfer.spreadsheets.dates import DAY_FIRST, MONTH_FIRST
from wiki.transfer.spreadsheets.guessing import best_tab, guess_columns
from wiki.transfer.spreadsheets.sheet import Columns
from wiki.transfer.spreadsheets.source import RulingSource
from wiki.transfer.spreadsheets.workbook import read_tabs


class SheetForm(forms.Form):
    """The upload form. Once it has been validated, `tabs` has the text of each of the file's tabs.

    A page cannot refill a file input, so a preview carries the texts in hidden inputs: a `sheet`
    for each, with its `tab_name`. The one that was previewed is the `shown_tab`.
    """

    file = forms.FileField(
        label="Workbook (.xlsx) or CSV file",
        required=False,
        widget=forms.FileInput({"accept": ".xlsx,.csv,.tsv,.txt"}),
    )
    order = forms.ChoiceField(
        label="A date such as 03/04/2021 means",
        required=False,
        choices=[("", "Ask me"), (DAY_FIRST, "3 April"), (MONTH_FIRST, "March 4")],
    )

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.tabs: dict[str, str] = {}
        self.tab = ""

    @property
    def text(self) -> str:
        return self.tabs[self.tab]

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        try:
            self._read_tabs()
            self.read()
        except SheetError as error:
            self.add_error("file", str(error))
        return self.cleaned_data

    def read(self) -> None:
        """Reads the chosen tab, or raises `SheetError`."""
        raise NotImplementedError

    def first_choice(self, tabs: dict[str, str]) -> str:
        """The tab to read until another is chosen."""
        raise NotImplementedError

    def _read_tabs(self) -> None:
        if file := self.cleaned_data["file"]:
            self.tabs = read_tabs(file.read(MAX_BYTES + 1))
            self.tab = self.first_choice(self.tabs)
            return
        names = self._posted("tab_name") or [""]
        for name, text in zip(names, self._posted("sheet"), strict=False):
            [self.tabs[name]] = read_tabs(text.encode()).values()
        if not any(self.tabs.values()):
            self.tabs = {}
            raise SheetError("Choose a file.")
        chosen = self.data.get("tab", "")
        self.tab = chosen if chosen in self.tabs else next(iter(self.tabs))

    def _posted(self, name: str) -> list[str]:
        values = forms.SelectMultiple().value_from_datadict(self.data, self.files, name)
        return list(values or [])


class RulingSheetForm(SheetForm):
    """It also has a `column` for each of the sheet's, and the `heading_row`."""

    source: RulingSource | None = None

    def first_choice(self, tabs: dict[str, str]) -> str:
        return best_tab(tabs)

    def read(self) -> None:
        columns = guess_columns(self.text).columns
        is_same_sheet = not self.cleaned_data["file"] and self.data.get("shown_tab", "") == self.tab
        if is_same_sheet and "column" in self.data:
            columns = self._chosen_columns(columns)
        self.source = RulingSource(self.text, columns, self.cleaned_data["order"])
        self.source.read()

    def _chosen_columns(self, guessed: Columns) -> Columns:
        names = [name if name in HEADINGS else "" for name in self._posted("column")]
        row = self.data.get("heading_row", "")
        heading_row = int(row) if row.isascii() and row.isdecimal() and len(row) < 10 else 0
        return replace(guessed, heading_row=heading_row, names=names)
