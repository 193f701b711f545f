"""Checks that a game can take catalogues, and that they are that game's."""

from resolver.catalogue import CatalogueMapping
from resolver.names import name_key
from resolver.rulebook import Rulebook
from wiki.articles.models import Game
from wiki.catalogues.battlescribe.meaning import find_foreign_characteristic, type_of
from wiki.catalogues.reading import Harvest
from wiki.catalogues.units.finding import every_profile
from wiki.catalogues.units.library import Library
from wiki.rulebooks.compiled import find_rulebook


class CatalogueImportError(Exception):
    """The catalogues cannot go into this game. The message says why."""


def find_mapping(game: Game) -> tuple[Rulebook, CatalogueMapping]:
    """The game's rulebook and its `catalogue` section. Raises `CatalogueImportError`."""
    newest = find_rulebook(game)
    if newest is None or newest.rulebook.catalogue is None:
        raise CatalogueImportError(
            f"The rules of {game.name} have no “catalogue” section, which says how to read its"
            " catalogues. Take the newer starter content if there is any, or add one to a draft."
        )
    return newest.rulebook, newest.rulebook.catalogue


def refuse_another_edition(library: Library, mapping: CatalogueMapping, game: Game) -> None:
    """Refuses another edition's stat lines, or a game system that its rules claim.

    An unknown game system is believed.
    """
    if foreign := find_foreign_characteristic(every_profile(library), mapping):
        raise CatalogueImportError(
            f"These files are for another edition: their models have “{foreign}”, which"
            f" {game.name} does not use."
        )
    systems = {name_key(each.root.get("gameSystemId")) for each in library.documents}
    systems |= {name_key(each.root.get("id")) for each in library.game_systems}
    if not game.family or not systems.isdisjoint(mapping.systems):
        return
    for other in Game.objects.filter(family=game.family):
        newest = find_rulebook(other)
        other_mapping = newest.rulebook.catalogue if newest else None
        if other_mapping and not systems.isdisjoint(other_mapping.systems):
            raise CatalogueImportError(
                f"These files are for {other.name}. Use --game {other.slug}, or else list their"
                f" game system under “systems” in the rules of {game.name}."
            )


def refuse_another_game(
    library: Library, harvest: Harvest, mapping: CatalogueMapping, game: Game
) -> None:
    """Games share the names of their types of profile, so a wrong game can still find units."""
    wanted: set[tuple[str, str]] = set()
    for source in mapping.stats.values():
        wanted.update((each, source.characteristic) for each in mapping.types_with(source))
    if harvest.profiles and not wanted:
        return  # The game reads no characteristic.
    for profile in every_profile(library):
        for characteristic in profile.children("characteristics"):
            if (type_of(profile), name_key(characteristic.name)) in wanted:
                return
    # A faction's own file may only link to the units of a library. The report says what is missing.
    if not harvest.profiles and (library.missing_imports or library.dangling_links):
        return
    raise CatalogueImportError(
        f"No unit in these files has the characteristics that the rules of {game.name} read."
        " Are they another game’s, or is the faction’s catalogue missing?"
    )
