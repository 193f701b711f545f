"""The `import-rulings` command."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.urls import reverse

from wiki.articles.models import Game
from wiki.articles.titles import slug_of, unused_name
from wiki.config.management.base import SiteCommand, find_game, migrate
from wiki.config.management.base import path as path_argument
from wiki.jobs.unfinished_games import UnfinishedGameError, require_finished
from wiki.locking import write_lock
from wiki.text.yaml_read import FileError
from wiki.transfer.games.load import load_starter_content
from wiki.transfer.spreadsheets.csv_file import MAX_BYTES, SheetError, encode_csv
from wiki.transfer.spreadsheets.dates import DAY_FIRST, MONTH_FIRST
from wiki.transfer.spreadsheets.guessing import guess_columns
from wiki.transfer.spreadsheets.matching import match_rows
from wiki.transfer.spreadsheets.rows import check_row, preview_rows, save_row, successors_first
from wiki.transfer.spreadsheets.ruling_files import write_refused
from wiki.transfer.spreadsheets.source import RulingSource
from wiki.transfer.spreadsheets.workbook import read_tabs


class Command(SiteCommand):
    help = "Imports rulings from a workbook or a CSV file. Bad rows are handed back in a new file."
    refusals = (FileError, SheetError, UnfinishedGameError)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=path_argument, metavar="FILE", help=".xlsx or CSV")
        parser.add_argument("--game", required=True, metavar="SLUG")
        parser.add_argument("--dry-run", action="store_true", help="report, and save nothing")
        parser.add_argument(
            "--date-order",
            choices=[DAY_FIRST, MONTH_FIRST],
            default="",
            help="which comes first in a date such as 03/04/2021",
        )

    def handle(self, *args: Any, file: Path, game: str, dry_run: bool, **options: Any) -> None:
        with file.open("rb") as stream:
            tabs = read_tabs(stream.read(MAX_BYTES + 1))
        migrate()
        # A new site has no game to import into until it has the starter games.
        load_starter_content(settings.STARTER_DIR)
        found = find_game(game)
        require_finished(found)

        refused_count = 0
        self.seen_ids: set[str] = set()
        for tab, source in self._plain_tabs(found, tabs, options["date_order"]).items():
            if len(tabs) > 1:
                self.stdout.write(f"The tab “{tab}”:")
            name = f"{file.stem}-{slug_of(tab, 'tab')}" if len(tabs) > 1 else file.stem
            refused_count += self._import(found, source, file.with_name(name), dry_run=dry_run)
        if dry_run:
            self.stdout.write("A dry run, so nothing was saved.")
        if refused_count:
            raise CommandError(f"Rows to mend: {refused_count}.")

    def _plain_tabs(self, game: Game, tabs: dict[str, str], order: str) -> dict[str, RulingSource]:
        """Reads every tab before any is saved. Nobody is here to check a guess, so none is used."""
        advice = f"Choose its columns on the page {reverse('import-rulings', args=[game.slug])}"
        sources = {}
        for tab, text in tabs.items():
            guess = guess_columns(text)
            source = RulingSource(text, guess.columns, order)
            try:
                if not text.strip():
                    raise SheetError("It is empty.")
                if not guess.is_plain:
                    raise SheetError(f"The headings do not say what each column is. {advice}")
                source.read()
            except SheetError as error:
                if len(tabs) == 1:
                    raise
                self.stdout.write(f"Not read: the tab “{tab}”. {error}")
            else:
                sources[tab] = source
        if not sources:
            raise SheetError("No tab could be read.")
        return sources

    def _import(self, game: Game, source: RulingSource, stem: Path, *, dry_run: bool) -> int:
        """Returns how many rows were refused."""
        sheet = source.read()
        rows = match_rows(game, sheet)
        for row in rows:
            if row.cells["id"] in self.seen_ids:
                row.errors.append("It is the same ruling as a row of an earlier tab.")
            check_row(game, row, source.date_order, None)
        self.seen_ids.update(row.cells["id"] for row in rows)
        preview = preview_rows(game, rows)

        if source.warning:
            self.stdout.write(source.warning)
        if sheet.passed_over:
            self.stdout.write(f"Not read: {'; '.join(sheet.passed_over)}.")
        for row in preview.refused:
            self.stdout.write(f"Row {row.number}: {' '.join(row.errors)}")
        if not dry_run:
            for row in successors_first(preview.changed):
                with write_lock():
                    save_row(game, row)
        new_count = sum(row.base is None for row in preview.changed)
        self.stdout.write(f"New rulings: {new_count}")
        self.stdout.write(f"Changed rulings: {len(preview.changed) - new_count}")
        self.stdout.write(f"Unchanged rulings: {preview.unchanged_count}")

        if preview.refused and not dry_run:
            name = unused_name(f"{stem}-to-mend", lambda name: Path(f"{name}.csv").exists())
            text = write_refused(sheet, source.columns, preview.refused)
            Path(f"{name}.csv").write_bytes(encode_csv(text))
            self.stdout.write(f"The rows to mend are in {name}.csv")
        return len(preview.refused)
