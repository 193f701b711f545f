from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from resolver.errors import no_such
from wiki.articles.models import Game
from wiki.config.management.base import SiteCommand, migrate, path
from wiki.rulebooks.compiled import find_rulebook
from wiki.rulebooks.ruling_copies import edited_since
from wiki.text.yaml_read import FolderError
from wiki.transfer.games.export import export_game


class Command(SiteCommand):
    help = "Writes a game's articles, rulings, rules, examples and images as plain files."
    refusals = (FolderError,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("folder", type=path, metavar="DIR")
        parser.add_argument("--overwrite", action="store_true", help="replace an earlier export")

    def handle(self, *args: Any, slug: str, folder: Path, overwrite: bool, **options: Any) -> None:
        migrate()
        games = {game.slug: game for game in Game.objects.all()}
        if not games:
            raise CommandError("This site has no games. Start it once with serve, or import one.")
        if slug not in games:
            raise CommandError(no_such("game", slug, games))
        export_game(games[slug], folder, overwrite=overwrite)
        self.stdout.write(f"Exported {games[slug].name} to {folder}.")
        dated = find_rulebook(games[slug])
        if dated and any(edited_since(games[slug], dated.rulebook).values()):
            self.stderr.write("Rulings have changed since its rulebook, so its examples may fail.")
