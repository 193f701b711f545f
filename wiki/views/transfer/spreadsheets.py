"""Exports a game's rulings as a spreadsheet, and imports them from one."""

from django.http import HttpRequest, HttpResponse

from wiki.accounts.models import Rank
from wiki.articles.models import Game, Kind
from wiki.jobs.operations import start_import
from wiki.transfer.spreadsheets.ruling_files import write_rulings
from wiki.views.access import FORM_METHODS, checked_view, signed_in_user
from wiki.views.jobs import start_and_follow
from wiki.views.responses import csv_download, posted_data
from wiki.views.transfer.sheet_forms import RulingSheetForm
from wiki.views.transfer.sheet_pages import render_form


@checked_view()
def export_rulings(request: HttpRequest, game: Game) -> HttpResponse:
    rulings = game.articles.with_text().filter(kind=Kind.RULING)
    return csv_download(write_rulings(rulings), f"{game.slug}-rulings.csv")


@checked_view(Rank.MODERATOR, FORM_METHODS)
def import_rulings(request: HttpRequest, game: Game) -> HttpResponse:
    """Previews a spreadsheet, and saves it when the moderator confirms that same preview."""
    form = RulingSheetForm(posted_data(request), request.FILES or None)
    if not form.is_valid():
        return render_form(request, game, form)
    assert form.source is not None
    job = start_import(
        game,
        signed_in_user(request),
        form.source,
        confirmed=request.POST.get("save", request.POST.get("save_good")),
        skips_refused="save_good" in request.POST,
        tabs=list(form.tabs.items()),  # PostgreSQL would not keep a mapping's order.
        tab=form.tab,
    )
    return start_and_follow(request, job)
