"""The `import-catalogue` command."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.urls import reverse

from wiki.catalogues.battlescribe.tree import UnreadableFileError
from wiki.catalogues.fitting import CatalogueImportError, find_mapping
from wiki.catalogues.importing import CatalogueReport, import_library
from wiki.catalogues.loading import load_library
from wiki.catalogues.units.library import DanglingLink
from wiki.config.management.base import SiteCommand, find_game, migrate
from wiki.config.management.base import path as path_argument
from wiki.jobs.unfinished_games import UnfinishedGameError, require_finished
from wiki.text.yaml_read import FileError
from wiki.transfer.games.load import load_starter_content

_MOST_LINES = 20


class Command(SiteCommand):
    help = "Imports profiles from BattleScribe catalogues. Run it again to resume or to update."
    refusals = (CatalogueImportError, FileError, UnfinishedGameError, UnreadableFileError)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path", type=path_argument, metavar="PATH", help="a folder, a zip, or one file"
        )
        parser.add_argument("--game", required=True, metavar="SLUG")
        parser.add_argument("--dry-run", action="store_true", help="report, and save nothing")

    def handle(self, *args: Any, path: Path, game: str, dry_run: bool, **options: Any) -> None:
        self.lists_all = options["verbosity"] > 1
        migrate()
        # A new site has no game to import into until it has the starter games.
        load_starter_content(settings.STARTER_DIR)
        found = find_game(game)
        require_finished(found)
        find_mapping(found)  # This refusal should not wait for the files to be read.

        try:
            library = load_library(path, settings.IMPORT_LIMITS.catalogue_bytes, self._progress)
            report = import_library(found, library, dry_run=dry_run, on_progress=self._progress)
        except KeyboardInterrupt:
            raise CommandError("Stopped. Run the same command again to resume.") from None

        self._write_lists(report)
        self.stdout.write("A dry run, so nothing was saved." if dry_run else "The import is done.")
        self._write_counts(report)
        if not dry_run and (report.not_counted or report.proposed):
            self.stdout.write(f"Moderators carry on at {reverse('left-out', args=[game])}")

    def _progress(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()

    def _write_lists(self, report: CatalogueReport) -> None:
        self._write_list(
            "Missing files. Import them together with those that need them",
            _describe_links(report.missing_files),
        )
        self._write_list(
            "Dangling links, which point to nothing in these files",
            _describe_links(report.dangling_links),
        )
        self._write_list("Entries that were skipped", report.skipped)
        self._write_list("Catalogues older than those that they replace", report.older_catalogues)
        self._write_list("Profiles that keep their editors’ changes", report.profiles.kept_edits)
        self._write_list("Profiles that were deleted, and stay so", report.profiles.deleted)
        self._write_list("Profiles that the catalogues no longer have, left alone", report.gone)
        self._write_list("Abilities in the rulebook to check against their text", report.to_check)
        self._write_list("These units’ abilities that are not counted", report.not_counted)

    def _write_list(self, heading: str, lines: Sequence[str]) -> None:
        if not lines:
            return
        self.stdout.write(f"{heading}:")
        shown = lines if self.lists_all else lines[:_MOST_LINES]
        for line in shown:
            self.stdout.write(f"    {line}")
        if len(shown) < len(lines):
            self.stdout.write(f"    And {len(lines) - len(shown)} more, which -v 2 lists.")

    def _write_counts(self, report: CatalogueReport) -> None:
        self.stdout.write(f"    New profiles: {len(report.profiles.created)}")
        self.stdout.write(f"    Updated profiles: {len(report.profiles.updated)}")
        self.stdout.write(f"    Unchanged profiles: {len(report.profiles.unchanged)}")
        self.stdout.write(f"    Abilities not counted: {len(report.not_counted)}")
        self.stdout.write(f"    Abilities with proposed effects: {len(report.proposed)}")


def _describe_links(links: Sequence[DanglingLink]) -> list[str]:
    return list(dict.fromkeys(f"{link.file_name} needs {link.name}" for link in links))
