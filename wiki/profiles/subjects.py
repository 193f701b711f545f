"""Ties rulings to the profile or the ability that they are about.

A ruling holds only the name, so the two meet whichever is added first.
"""

from collections.abc import Callable
from functools import cache

from wiki.articles.models import Game, Ruling
from wiki.profiles.catalogue import GameCatalogue, ability_page_id
from wiki.templating.urls import url_of
from wiki.widgets.context import KnownAbility


def rulings_on_profile(game: Game, catalogue: GameCatalogue, profile_id: str) -> list[Ruling]:
    return _rulings_about(game, lambda name: profile_id in catalogue.index.find(name))


def rulings_on_ability(game: Game, catalogue: GameCatalogue, ability: KnownAbility) -> list[Ruling]:
    return _rulings_about(game, lambda name: catalogue.find_ability(name) == ability)


def _rulings_about(game: Game, is_named: Callable[[str], bool]) -> list[Ruling]:
    is_named = cache(is_named)
    rulings = game.rulings.live().filter(article__current__details__has_key="about")
    # As a whole, since SQLite gives a key's text "7" back as a number.
    every_details = rulings.values_list("pk", "article__current__details")
    pks = [pk for pk, details in every_details if is_named(details["about"])]
    return list(rulings.filter(pk__in=pks).order_by("article__title_key"))


def subject_links(game: Game, catalogue: GameCatalogue, name: str) -> list[tuple[str, str]]:
    """The label and the address of each profile and ability that has a name."""
    profiles = catalogue.find_profiles(name)
    links = []
    for profile in profiles:
        label = f"{profile.name} ({profile.faction})" if len(profiles) > 1 else profile.name
        links.append((label, profile.url))
    ability = catalogue.find_ability(name)
    if ability and ability_page_id(ability):
        links.append((ability.name, url_of("ability", game.slug, ability_page_id(ability))))
    return links
