"""The `import-mediawiki` command."""

import re
import time
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from wiki.articles.models import Game
from wiki.config.management.base import SiteCommand, migrate, path
from wiki.jobs.unfinished_games import UnfinishedGameError, require_finished_if_exists
from wiki.mediawiki.dump.read import DumpError, read_dump
from wiki.mediawiki.dump.store import Dump
from wiki.mediawiki.images import index_image_folder
from wiki.mediawiki.importing import Importer
from wiki.mediawiki.report import report_lines
from wiki.mediawiki.saving import ImportCounts

_SLUG = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_MAX_SLUG_LENGTH = 80
_MAX_NAME_LENGTH = 200
_SECONDS_BETWEEN_PROGRESS_LINES = 2


class Command(SiteCommand):
    help = "Imports a MediaWiki XML export, with its history. Run it again to resume or to update."
    refusals = (DumpError, UnfinishedGameError)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=path, help="XML, plain or as .gz, .bz2, .xz or .zst")
        parser.add_argument("--game", required=True, metavar="SLUG", help="created if it is new")
        parser.add_argument("--images", type=path, metavar="DIR", help="the wiki’s image files")
        parser.add_argument(
            "--ruling-template",
            action="append",
            default=[],
            metavar="NAME",
            help="draft a ruling for each citation made with it; may be repeated",
        )
        parser.add_argument("--dry-run", action="store_true", help="report, and save nothing")

    def handle(
        self, *args: Any, file: Path, game: str, images: Path | None, dry_run: bool, **options: Any
    ) -> None:
        if not _SLUG.fullmatch(game) or len(game) > _MAX_SLUG_LENGTH:
            raise CommandError("--game takes lower-case letters, digits and hyphens.")
        if images and not images.is_dir():
            raise CommandError(f"{images} is not a folder.")

        with closing(Dump()) as dump:
            read_dump(file, dump, settings.IMPORT_LIMITS, self._progress("Checked {} pages"))
            if images:
                index_image_folder(dump, images)
            migrate()
            require_finished_if_exists(game)
            counts = self._import(dump, game, options["ruling_template"], is_dry_run=dry_run)
            for line in report_lines(dump, lists_all=options["verbosity"] > 1):
                self.stdout.write(line)

        self.stdout.write("A dry run, so nothing was saved." if dry_run else "The import is done.")
        self._write_counts(counts)

    def _import(
        self, dump: Dump, slug: str, ruling_templates: list[str], *, is_dry_run: bool
    ) -> ImportCounts:
        game = Game.objects.filter(slug=slug).first()
        if game is None:
            name = dump.site_name or slug
            game = Game(slug=slug, name=name[:_MAX_NAME_LENGTH])
        importer = Importer(dump, game, ruling_templates, is_dry_run=is_dry_run)
        total = dump.page_count()
        self.stdout.write(f"The export is sound, and has {total} pages.")
        try:
            return importer.run(self._progress(f"Converted {{}} of {total} pages"))
        except KeyboardInterrupt:
            raise CommandError("Stopped. Run the same command again to resume.") from None

    def _write_counts(self, counts: ImportCounts) -> None:
        self.stdout.write(f"    New pages: {counts.new_pages}")
        self.stdout.write(f"    Updated pages: {counts.updated_pages}")
        self.stdout.write(f"    Unchanged pages: {counts.unchanged_pages}")
        self.stdout.write(f"    Revisions: {counts.revisions}")
        self.stdout.write(f"    Redirects: {counts.redirects}")
        self.stdout.write(f"    Images: {counts.images}")
        self.stdout.write(f"    Draft rulings, in the review queue: {counts.rulings}")

    def _progress(self, message: str) -> Callable[[int], None]:
        """Makes a callback that prints the message, with a page count, every few seconds."""
        last_printed = time.monotonic()

        def print_progress(page_count: int) -> None:
            nonlocal last_printed
            if time.monotonic() - last_printed > _SECONDS_BETWEEN_PROGRESS_LINES:
                last_printed = time.monotonic()
                self.stdout.write(message.format(page_count))
                self.stdout.flush()

        return print_progress
