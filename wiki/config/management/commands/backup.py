from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from wiki.accounts.models import User
from wiki.articles.models import Game
from wiki.config.management.base import SiteCommand, migrate, path
from wiki.transfer.backups.archive import BackupError, back_up


class Command(SiteCommand):
    help = "Saves the whole site in one file, while it runs."
    refusals = (BackupError,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        migrate()
        # A mistyped CHARGEWIKI_DATA must not put an empty backup in the place of a good one.
        if not (Game.objects.exists() or User.objects.exists()):
            raise CommandError(f"There is no site to back up in {settings.DATABASE_LABEL}.")
        for name in back_up(file):
            self.stderr.write(f"The image {name} is missing from the site, and so from the backup.")
        self.stdout.write(f"Backed up to {file}.")
