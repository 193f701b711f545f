from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from wiki.config.management.base import SiteCommand, migrate, path
from wiki.rulebooks.compiled import find_rulebook
from wiki.text.yaml_read import FileError
from wiki.transfer.games.check import find_broken_parts
from wiki.transfer.games.load import import_game
from wiki.transfer.games.read import read_folder


class Command(SiteCommand):
    """Checks a folder by importing it into the scratch site that `cli.py` makes for it."""

    help = "Validates a game's folder and runs its examples. It touches no site."
    refusals = (FileError,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=path, metavar="DIR")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        game_folder = read_folder(folder)
        migrate()
        game = import_game(game_folder, "Checked").game
        if problems := list(find_broken_parts(game_folder, game)):
            raise FileError(problems)
        newest = find_rulebook(game)
        example_count = len(newest.rulebook.examples) if newest else 0
        self.stdout.write(
            f"{game.name} is sound. Articles: {len(game_folder.articles)}. "
            f"Rulings: {len(game_folder.rulings)}. Profiles: {len(game_folder.profiles)}. "
            f"Examples that hold: {example_count}."
        )
