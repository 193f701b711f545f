from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from wiki.accounts.models import User
from wiki.articles.models import Game
from wiki.config.management.base import SiteCommand, database_name, migrate, path
from wiki.config.sqlite.damage import damage_message, is_damaged
from wiki.transfer.backups.archive import BackupError, back_up
from wiki.transfer.backups.images import BadImage


class Command(SiteCommand):
    help = "Saves the whole site in one file, while it runs."
    refusals = (BackupError,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        # A damaged database may give wrong rows and no error. They are still worth a new file.
        is_database_damaged = is_damaged()
        if is_database_damaged and file.exists():
            raise CommandError(f"{file} was left as it is. {damage_message()}")
        migrate()
        # A mistyped CHARGEWIKI_DATA must not put an empty backup in the place of a good one.
        if not (Game.objects.exists() or User.objects.exists()):
            raise CommandError(f"There is no site to back up in {database_name()}.")
        bad_images = back_up(file)
        self.stdout.write(f"Backed up to {file}, from {database_name()}.")
        for image in bad_images:
            self.stderr.write(_describe(image))
        if is_database_damaged:
            raise CommandError(f"The backup may be incomplete. {damage_message()}")
        if any(not image.is_missing for image in bad_images):
            raise CommandError("The backup can be restored. Upload each damaged image again.")


def _describe(image: BadImage) -> str:
    fault = "missing from" if image.is_missing else "damaged on"
    if image.is_from_last_backup:
        return f"The image {image.name} is {fault} the site. The last backup’s copy was kept."
    return f"The image {image.name} is {fault} the site, and so is not in the backup."
