from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from resolver.errors import no_such_message
from wiki.config.management.base import SiteCommand, migrate
from wiki.config.management.import_report import print_report
from wiki.jobs.unfinished_games import UnfinishedGameError
from wiki.starter.offers import starter_offers
from wiki.starter.operations import take_starter_game
from wiki.text.yaml_read import FileError


class Command(SiteCommand):
    help = "Takes this release’s starter content. The site’s edits are kept."
    refusals = (FileError, UnfinishedGameError)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slugs", nargs="*", metavar="SLUG", help="default: every starter game")

    def handle(self, *args: Any, slugs: list[str], **options: Any) -> None:
        migrate()
        offers = {offer.slug: offer for offer in starter_offers()}
        if not offers:
            raise CommandError("This site has no starter game. “import-game SLUG” adds one.")
        for slug in slugs:
            if slug not in offers:
                raise CommandError(no_such_message("starter game", slug, offers))
        for slug in slugs or offers:
            print_report(self, take_starter_game(offers[slug].folder))
