"""Exports a game's rulings as a spreadsheet, and imports them from one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from wiki.accounts.models import Rank
from wiki.articles.models import Game, Kind
from wiki.transfer.spreadsheets.columns import HEADINGS
from wiki.transfer.spreadsheets.csv_file import (
    MAX_BYTES,
    SheetError,
    decode_csv,
    read_sheet,
    write_csv,
)
from wiki.transfer.spreadsheets.dates import DAY_FIRST, MONTH_FIRST
from wiki.transfer.spreadsheets.rows import Preview, preview_sheet, save_rows
from wiki.views.access import FORM_METHODS, checked_view, signed_in_user
from wiki.views.responses import posted_data


class SheetForm(forms.Form):
    """The upload form. Once it is valid, `cleaned_data` also has the file's `text` and `sheet`."""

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
            self.cleaned_data["text"] = text
            self.cleaned_data["sheet"] = read_sheet(text)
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


@checked_view()
def export_rulings(request: HttpRequest, game: Game) -> HttpResponse:
    rulings = game.articles.with_text().filter(kind=Kind.RULING)
    return HttpResponse(
        write_csv(rulings),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{game.slug}-rulings.csv"'},
    )


@checked_view(Rank.MODERATOR, FORM_METHODS)
def import_rulings(request: HttpRequest, game: Game) -> HttpResponse:
    """Previews a spreadsheet, and saves it when the moderator confirms that same preview."""
    form = SheetForm(posted_data(request), request.FILES or None)
    context = {"game": game, "form": form, "columns": list(HEADINGS.values())}
    if not form.is_valid():
        return render(request, "transfer/sheet.html", context)

    sheet = form.cleaned_data["sheet"]
    preview = preview_sheet(game, sheet, form.cleaned_data["order"], signed_in_user(request))
    digest = preview.digest
    if request.POST.get("save") == digest and not preview.refused:
        return _save(request, game, preview)
    if "save" in request.POST:
        messages.warning(request, "Something has changed since the preview. Check it again.")
    context |= {
        "text": form.cleaned_data["text"],
        "sheet": sheet,
        "seen": digest,
        "changed": preview.changed,
        "refused": preview.refused,
        "same": preview.unchanged_count,
    }
    return render(request, "transfer/sheet.html", context)


def _save(request: HttpRequest, game: Game, preview: Preview) -> HttpResponse:
    try:
        save_rows(game, preview.changed, signed_in_user(request))
    except SheetError as error:
        messages.warning(request, str(error))
    else:
        messages.success(request, f"Rulings saved: {len(preview.changed)}.")
    return redirect("rulings", game.slug)
