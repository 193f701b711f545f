from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import DatabaseError

from wiki.config.management.base import SiteCommand, migrate, path
from wiki.config.sqlite.damage import damage_message, is_damage, is_damaged, replacing_database
from wiki.transfer.backups.archive import BackupError, restore


class Command(SiteCommand):
    help = "Makes this site what a backup holds."
    refusals = (BackupError,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=path)
        parser.add_argument(
            "--overwrite", "--force", action="store_true", help="replace the site that is here"
        )

    def handle(self, *args: Any, file: Path, overwrite: bool, **options: Any) -> None:
        if is_damaged():
            lost_images = self._replace_damaged_database(file, overwrite)
        else:
            lost_images = self._restore_in_place(file, overwrite)
        for name in lost_images:
            self.stderr.write(f"The image {name} is damaged or missing, and was not restored.")
        self.stdout.write(f"Restored {file}. Everyone must sign in again.")

    def _restore_in_place(self, file: Path, overwrite: bool) -> list[str]:
        try:
            migrate()
            return restore(file, overwrite=overwrite)
        except DatabaseError as error:
            # SQLite's own check does not look inside the search index.
            if not is_damage(error):
                raise
        return self._replace_damaged_database(file, overwrite)

    def _replace_damaged_database(self, file: Path, overwrite: bool) -> list[str]:
        if not overwrite:
            raise CommandError(damage_message())
        with replacing_database() as kept:
            migrate()
            lost_images = restore(file, overwrite=True)
        self.stdout.write(f"The database was damaged. It is kept as {kept}.")
        return lost_images
