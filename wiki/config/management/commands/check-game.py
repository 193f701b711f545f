from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from wiki.config.management.base import SiteCommand, migrate, path
from wiki.rulebooks.compiled import find_rulebook
from wiki.text.yaml_read import FolderError
from wiki.transfer.games.check import broken_parts
from wiki.transfer.games.load import import_game
from wiki.transfer.games.read import read_folder


class Command(SiteCommand):
    """`cli.py` gives it a scratch site of its own."""

    help = "Validates a game's folder and runs its examples. It touches no site."
    refusals = (FolderError,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=path, metavar="DIR")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        read = read_folder(folder)
        migrate()
        game = import_game(read, "Checked").game
        if broken := list(broken_parts(read, game)):
            raise FolderError(broken)
        examples = len(dated.rulebook.examples) if (dated := find_rulebook(game)) else 0
        self.stdout.write(
            f"{game.name} is sound. Articles: {len(read.articles)}. "
            f"Rulings: {len(read.rulings)}. Examples that hold: {examples}."
        )
