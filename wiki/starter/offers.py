"""Which starter games this release has for a site, and whether each is newer than the site's."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

from wiki.accounts.models import Role, User
from wiki.articles.models import Game, Origin
from wiki.text.yaml_read import read_yaml
from wiki.transfer.games.starter_files import files_digest, starter_folders, taken_digest


class Offer(NamedTuple):
    """A starter game's folder. `game` is None if the site does not have that game yet."""

    slug: str
    name: str
    folder: Path
    game: Game | None
    is_newer: bool


def starter_offers() -> list[Offer]:
    """The site's starter games, and those that it lacks.

    A game that only shares a starter game's slug is the site's own, and is left out. A site that
    has no starter game is offered none.
    """
    folders = starter_folders(settings.STARTER_DIR)
    games = Game.objects.in_bulk(folders, field_name="slug")
    if not any(Origin.STARTER in game.from_folder for game in games.values()):
        return []

    offers = []
    for slug, folder in folders.items():
        game = games.get(slug)
        if game is None:
            offers.append(Offer(slug, _shipped_name(folder), folder, None, is_newer=True))
        elif Origin.STARTER in game.from_folder:
            is_newer = taken_digest(game) != _shipped_digest(folder)
            offers.append(Offer(slug, game.name, folder, game, is_newer))
    return offers


def offers_for(user: User) -> list[Offer]:
    """The offers that a user may take: for their own games, and new games for an administrator."""
    if user.is_blocked or user.role not in (Role.MODERATOR, Role.ADMIN):
        return []
    offers = starter_offers()
    if user.role == Role.ADMIN:
        return offers
    slugs = set(user.moderated_games.values_list("slug", flat=True))
    return [offer for offer in offers if offer.slug in slugs]


# A release's files do not change while it runs, so each is read once.
@cache
def _shipped_digest(folder: Path) -> str:
    return files_digest(folder)


@cache
def _shipped_name(folder: Path) -> str:
    return str(read_yaml(folder / "game.yaml").data["name"])
