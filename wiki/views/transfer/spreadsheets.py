"""Rulings to and from a spreadsheet."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from wiki.accounts.models import Rank
from wiki.articles.models import Game, Kind
from wiki.transfer.games.read import digest
from wiki.transfer.spreadsheets.csv_file import (
    COLUMNS,
    MOST_BYTES,
    SheetError,
    read_sheet,
    text_of,
    written,
)
from wiki.transfer.spreadsheets.dates import DAY_FIRST, MONTH_FIRST
from wiki.transfer.spreadsheets.rows import checked_rows, save_rows
from wiki.views.access import FORM, checked_view, signed_in_user
from wiki.views.responses import posted_data


class SheetForm(forms.Form):
    file = forms.FileField(
        label="CSV file", required=False, widget=forms.FileInput({"accept": ".csv,.tsv,.txt"})
    )
    order = forms.ChoiceField(
        label="A date such as 03/04/2021 means",
        required=False,
        choices=[("", "Ask me"), (DAY_FIRST, "3 April"), (MONTH_FIRST, "March 4")],
    )


@checked_view()
def export_rulings(request: HttpRequest, game: Game) -> HttpResponse:
    return HttpResponse(
        written(game.articles.with_text().filter(kind=Kind.RULING)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{game.slug}-rulings.csv"'},
    )


@checked_view(Rank.MODERATOR, FORM)
def import_rulings(request: HttpRequest, game: Game) -> HttpResponse:
    form = SheetForm(posted_data(request), request.FILES or None)
    context: dict[str, Any] = {
        "game": game,
        "form": form,
        "columns": [c[0] for c in COLUMNS.values()],
    }
    if form.is_valid():
        file, carried = form.cleaned_data["file"], request.POST.get("sheet", "")
        try:
            if not (file or carried):
                raise SheetError("Choose a file.")
            text = text_of(file.read(MOST_BYTES + 1) if file else carried.encode())
            sheet = read_sheet(text)
        except SheetError as error:
            form.add_error("file", str(error))
            return render(request, "transfer/sheet.html", context)
        rows = checked_rows(game, sheet, form.cleaned_data["order"], signed_in_user(request))
        changed, refused = (
            [r for r in rows if r.edit and not r.errors],
            [r for r in rows if r.errors],
        )
        seen = digest([[r.cells, r.base and r.base.number] for r in changed])
        if not refused and request.POST.get("save") == seen:
            try:
                save_rows(game, changed, signed_in_user(request))
                messages.success(request, f"Rulings saved: {len(changed)}.")
            except SheetError as error:
                messages.warning(request, str(error))
            return redirect("rulings", game.slug)
        if "save" in request.POST:
            messages.warning(request, "Something has changed since the preview. Check it again.")
        context |= {"text": text, "sheet": sheet, "seen": seen, "changed": changed}
        context |= {"refused": refused, "same": len(rows) - len(changed) - len(refused)}
    return render(request, "transfer/sheet.html", context)
