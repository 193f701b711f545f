"""Exports profiles as a spreadsheet, and imports them from one, with a preview."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from wiki.accounts.models import Rank
from wiki.articles.models import Game, Kind
from wiki.rulebooks.current import CurrentRulebook
from wiki.transfer.spreadsheets.csv_file import SheetError
from wiki.transfer.spreadsheets.profile_columns import profile_headings, profile_layout
from wiki.transfer.spreadsheets.profile_rows import (
    ProfilePreview,
    SheetOptions,
    preview_profiles,
    save_profiles,
    write_profiles,
)
from wiki.transfer.spreadsheets.sheet import Layout, Sheet, find_headings, read_by_headings
from wiki.views.access import FORM_METHODS, checked_view, signed_in_user
from wiki.views.responses import csv_download, posted_data
from wiki.views.transfer.sheet_forms import SheetForm

_MOST_SHOWN = 200


class _ProfileSheetForm(SheetForm):
    source = forms.CharField(
        max_length=2000,
        required=False,
        help_text="Where the numbers were read, for rows that do not say.",
    )

    def __init__(self, layout: Layout, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.layout = layout

    def first_choice(self, tabs: dict[str, str]) -> str:
        with_headings = (name for name, text in tabs.items() if find_headings(text, self.layout))
        return next(with_headings, next(iter(tabs)))

    def read(self) -> None:
        self.sheet: Sheet = read_by_headings(self.text, self.layout)


@checked_view(Rank.MODERATOR)
def export_profiles(request: HttpRequest, game: Game) -> HttpResponse:
    """The game's profiles as CSV, or one faction's. A large game is too much for one import."""
    profiles = game.articles.with_text().filter(kind=Kind.PROFILE)
    if faction := request.GET.get("faction"):
        profiles = profiles.filter(current__details__faction=faction)
    content = write_profiles(profiles, CurrentRulebook(game).catalogue.rulebook)
    return csv_download(content, f"{game.slug}-profiles.csv")


@checked_view(Rank.MODERATOR, FORM_METHODS)
def import_profiles(request: HttpRequest, game: Game) -> HttpResponse:
    """Previews a spreadsheet, and saves it when the moderator confirms that same preview."""
    rulebook = CurrentRulebook(game).catalogue.rulebook
    form = _ProfileSheetForm(profile_layout(rulebook), posted_data(request), request.FILES or None)
    columns = list(profile_headings(rulebook).values())
    context: dict[str, object] = {"game": game, "form": form, "columns": columns}
    if form.is_valid():
        options = SheetOptions(
            signed_in_user(request), form.cleaned_data["source"], form.cleaned_data["order"]
        )
        preview = preview_profiles(game, rulebook, form.sheet, options)
        if "save" in request.POST and _save(request, game, preview):
            return redirect("profiles", game.slug)
        context |= {
            "text": form.text,
            "tabs": list(form.tabs.items()),
            "tab": form.tab,
            "sheet": form.sheet,
            "seen": preview.digest,
            "changed": preview.changed,
            "page": preview.changed[:_MOST_SHOWN],
            "not_shown": len(preview.changed[_MOST_SHOWN:]),
            "refused": preview.refused,
            "same": preview.unchanged_count,
        }
    return render(request, "profiles/sheet.html", context)


def _save(request: HttpRequest, game: Game, preview: ProfilePreview) -> bool:
    """Saves the rows if they are what was previewed, and returns whether it did."""
    if preview.refused or request.POST["save"] != preview.digest:
        messages.warning(request, "Something has changed since the preview. Check it again.")
        return False
    try:
        save_profiles(game, preview.changed)
    except SheetError as error:
        messages.warning(request, str(error))
        return False
    count = len(preview.changed)
    messages.success(request, f"Saved {count} profile{pluralize(count)}.")
    return True
