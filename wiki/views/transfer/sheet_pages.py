"""The page that imports a sheet of rulings: its preview, its columns, and its form."""

from itertools import islice, zip_longest
from typing import NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from wiki.articles.models import Game
from wiki.jobs.models import Job
from wiki.jobs.sheet_import import preview_of
from wiki.transfer.spreadsheets.columns import HEADINGS
from wiki.transfer.spreadsheets.csv_file import read_records
from wiki.transfer.spreadsheets.guessing import guess_columns, sample_columns
from wiki.transfer.spreadsheets.sheet import column_letters
from wiki.transfer.spreadsheets.source import RulingSource
from wiki.views.responses import paginate
from wiki.views.transfer.sheet_forms import RulingSheetForm

_ROWS_A_PAGE = 100
_CELLS_SHOWN = 3
_HEADING_ROWS_OFFERED = 10
# The columns of a judges' sheet come first, and then an export's others.
_USUAL_COLUMNS = ["about", "question", "answer", "from", "source", "source_url"]
_COLUMN_CHOICES = [
    ("", "Not read"),
    *((name, HEADINGS[name]) for name in dict.fromkeys([*_USUAL_COLUMNS, *HEADINGS])),
]


class _ShownColumn(NamedTuple):
    letters: str
    heading: str
    cells: list[str]
    name: str


def render_form(request: HttpRequest, game: Game, form: RulingSheetForm) -> HttpResponse:
    """The empty form, or a refused one. A sheet that is text still has its columns offered."""
    context = {
        "game": game,
        "form": form,
        "jobs": game.jobs.unfinished().defer("options"),
    }
    if form.source:
        context |= _chooser_context(form.source, form.tabs, form.tab)
    return render(request, "transfer/sheet.html", context)


def render_preview(request: HttpRequest, job: Job) -> HttpResponse:
    if job.options["confirmed"] is not None:
        messages.warning(request, "Something has changed since the preview. Check it again.")
    preview = preview_of(job)
    source = RulingSource.from_options(job.options)
    tab = job.options.get("tab", "")
    context = _chooser_context(source, dict(job.options.get("tabs", [(tab, source.text)])), tab) | {
        "game": job.game,
        "job": job,
        "form": RulingSheetForm(initial={"order": source.order}),
        "sheet": source.read(),
        "warning": source.warning,
        "seen": preview.digest,
        "changed": preview.changed,
        "page": paginate(request, preview.changed, _ROWS_A_PAGE),
        "refused": preview.refused,
        "same": preview.unchanged_count,
    }
    return render(request, "transfer/sheet.html", context)


def _chooser_context(source: RulingSource, tabs: dict[str, str], tab: str) -> dict[str, object]:
    columns = source.columns
    headings, cells = sample_columns(source.text, columns)
    shown = []
    for position, (heading, column, name) in enumerate(zip_longest(headings, cells, columns.names)):
        first_cells = [cell for cell in column or [] if cell][:_CELLS_SHOWN]
        shown.append(_ShownColumn(column_letters(position), heading, first_cells, name or ""))
    records = read_records(source.text, columns.separator, strict=False)
    first_rows = dict(islice(records, _HEADING_ROWS_OFFERED))
    if columns.heading_row:
        first_rows.setdefault(columns.heading_row, headings)
    guess = guess_columns(source.text)
    return {
        "text": source.text,
        "tabs": list(tabs.items()),
        "tab": tab,
        "shown_columns": shown,
        "column_choices": _COLUMN_CHOICES,
        "first_rows": list(first_rows.items()),
        "heading_row": columns.heading_row,
        "is_guessed": guess.columns == columns and not guess.is_plain,
    }
