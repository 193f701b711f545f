"""Exports a game's rulings as a spreadsheet, and imports them from one."""

from django.http import HttpRequest, HttpResponse

from wiki.accounts.models import Rank
from wiki.articles.models import Game, Kind
from wiki.jobs.operations import start_import
from wiki.transfer.spreadsheets.csv_file import write_csv
from wiki.views.access import FORM_METHODS, checked_view, signed_in_user
from wiki.views.jobs import start_and_follow
from wiki.views.responses import posted_data
from wiki.views.transfer.sheet_pages import SheetForm, render_form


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
    if not form.is_valid():
        return render_form(request, game, form)
    job = start_import(
        game,
        signed_in_user(request),
        form.cleaned_data["text"],
        form.cleaned_data["order"],
        confirmed=request.POST.get("save"),
    )
    return start_and_follow(request, job)
