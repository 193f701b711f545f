import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from wiki.config.management.base import SiteCommand, migrate, path
from wiki.config.management.import_report import print_report
from wiki.jobs.unfinished_games import UnfinishedGameError, require_finished_if_exists
from wiki.starter.operations import take_starter_game
from wiki.text.yaml_read import FileError
from wiki.transfer.games.load import import_game
from wiki.transfer.games.read import read_folder


class Command(SiteCommand):
    help = "Adds a game from a folder, or brings it up to date. Local edits are kept."
    refusals = (FileError, UnfinishedGameError)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=path, metavar="DIR", help="or a starter game’s slug")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        # Unlike `Path.exists`, this does not fail in a folder that the user may not read.
        is_here = os.path.exists(folder)  # noqa: PTH110
        if not is_here and (settings.STARTER_DIR / folder).is_dir():
            folder = settings.STARTER_DIR / folder
        if folder.resolve().parent == settings.STARTER_DIR:
            migrate()
            report = take_starter_game(folder)
        else:
            game_folder = read_folder(folder)
            migrate()
            require_finished_if_exists(game_folder.game.slug)
            report = import_game(game_folder, "Imported from a folder")
        print_report(self, report)
