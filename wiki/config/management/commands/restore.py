from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from wiki.config.management.base import SiteCommand, migrate, path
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
        migrate()
        restore(file, overwrite=overwrite)
        self.stdout.write(f"Restored {file}. Everyone must sign in again.")
