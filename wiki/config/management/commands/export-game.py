from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from wiki.articles.models import Game
from wiki.config.management.base import SiteCommand, find_game, migrate, path
from wiki.jobs.unfinished_games import UnfinishedGameError, require_finished
from wiki.rulebooks.compiled import find_rulebook
from wiki.rulebooks.ruling_copies import edited_since
from wiki.text.yaml_read import FileError
from wiki.transfer.games.export import export_game


class Command(SiteCommand):
    help = "Writes a game's articles, rulings, rules, examples and images as plain files."
    refusals = (FileError, UnfinishedGameError)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("folder", type=path, metavar="DIR")
        parser.add_argument("--overwrite", action="store_true", help="replace an earlier export")

    def handle(self, *args: Any, slug: str, folder: Path, overwrite: bool, **options: Any) -> None:
        migrate()
        if not Game.objects.exists():
            raise CommandError("This site has no games. Start it once with serve, or import one.")
        game = find_game(slug)
        require_finished(game)
        for name in export_game(game, folder, overwrite=overwrite):
            self.stderr.write(f"The image {name} is missing or damaged, and was left out.")
        self.stdout.write(f"Exported {game.name} to {folder}.")
        newest = find_rulebook(game)
        if newest and any(edited_since(game, newest.rulebook).values()):
            self.stderr.write("Rulings have changed since its rulebook, so its examples may fail.")
