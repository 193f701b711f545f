"""The page that imports a spreadsheet: its form, and the preview above that."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from wiki.articles.models import Game
from wiki.jobs.models import Job
from wiki.jobs.sheet_import import preview_of
from wiki.transfer.spreadsheets.columns import HEADINGS
from wiki.transfer.spreadsheets.csv_file import (
    MAX_BYTES,
    RULINGS,
    SheetError,
    decode_csv,
    read_sheet,
)
from wiki.transfer.spreadsheets.dates import DAY_FIRST, MONTH_FIRST
from wiki.views.responses import paginate

_ROWS_A_PAGE = 100


class SheetForm(forms.Form):
    """The upload form. Once it is valid, `cleaned_data` also has the file's `text`."""

    layout = RULINGS

    file = forms.FileField(
        label="CSV file", required=False, widget=forms.FileInput({"accept": ".csv,.tsv,.txt"})
    )
    order = forms.ChoiceField(
        label="A date such as 03/04/2021 means",
        required=False,
        choices=[("", "Ask me"), (DAY_FIRST, "3 April"), (MONTH_FIRST, "March 4")],
    )

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        try:
            text = decode_csv(self._content())
            read_sheet(text, self.layout)
            self.cleaned_data["text"] = text
        except SheetError as error:
            self.add_error("file", str(error))
        return self.cleaned_data

    def _content(self) -> bytes:
        if file := self.cleaned_data["file"]:
            return bytes(file.read(MAX_BYTES + 1))
        # A page cannot refill a file input, so the preview carries the text in a hidden one.
        if previewed_text := self.data.get("sheet"):
            return str(previewed_text).encode()
        raise SheetError("Choose a file.")


def render_form(request: HttpRequest, game: Game, form: SheetForm) -> HttpResponse:
    context = {
        "game": game,
        "form": form,
        "columns": list(HEADINGS.values()),
        "jobs": game.jobs.unfinished().defer("options"),
    }
    return render(request, "transfer/sheet.html", context)


def render_preview(request: HttpRequest, job: Job) -> HttpResponse:
    if job.options["confirmed"] is not None:
        messages.warning(request, "Something has changed since the preview. Check it again.")
    preview = preview_of(job)
    context = {
        "game": job.game,
        "job": job,
        "form": SheetForm(initial={"order": job.options["order"]}),
        "text": job.options["text"],
        "sheet": read_sheet(job.options["text"]),
        "seen": preview.digest,
        "changed": preview.changed,
        "page": paginate(request, preview.changed, _ROWS_A_PAGE),
        "refused": preview.refused,
        "same": preview.unchanged_count,
    }
    return render(request, "transfer/sheet.html", context)
