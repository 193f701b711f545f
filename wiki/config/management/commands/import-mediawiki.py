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
from wiki.mediawiki.dump.read import ExportError, read_export
from wiki.mediawiki.dump.store import Export
from wiki.mediawiki.images import find_files
from wiki.mediawiki.importing import Import

_COUNTED = {
    "pages": "New pages",
    "updated": "Updated pages",
    "unchanged": "Unchanged pages",
    "revisions": "Revisions",
    "redirects": "Redirects",
    "images": "Images",
    "rulings": "Draft rulings, in the review queue",
}


class Command(SiteCommand):
    help = "Imports a MediaWiki XML export, with its history. Run it again to resume or to update."
    refusals = (ExportError,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=path, help="XML, plain or as .gz, .bz2 or .xz")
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
        if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", game) or len(game) > 80:
            raise CommandError("--game takes lower-case letters, digits and hyphens.")
        if images and not images.is_dir():
            raise CommandError(f"{images} is not a folder.")
        with closing(Export()) as export:
            read_export(file, export, settings.IMPORT_LIMITS, self._progress("Checked {} pages"))
            if images:
                find_files(export, images)
            migrate()
            found = Game.objects.filter(slug=game).first()
            new = Game(slug=game, name=(export.name or game)[:200])
            job = Import(export, found or new, options["ruling_template"], is_dry_run=dry_run)
            total = export.run("SELECT count(*) FROM page").fetchone()[0]
            self.stdout.write(f"The export is sound, and has {total} pages.")
            try:
                job.run(self._progress(f"Converted {{}} of {total} pages"))
            except KeyboardInterrupt:
                raise CommandError("Stopped. Run the same command again to resume.") from None
            for line in export.report():
                self.stdout.write(line)
        self.stdout.write("A dry run, so nothing was saved." if dry_run else "The import is done.")
        for name, label in _COUNTED.items():
            self.stdout.write(f"    {label}: {job.counts[name]}")

    def _progress(self, message: str) -> Callable[[int], None]:
        last = time.monotonic()

        def show(done: int) -> None:
            nonlocal last
            if time.monotonic() - last > 2:
                last = time.monotonic()
                self.stdout.write(message.format(done))
                self.stdout.flush()

        return show
