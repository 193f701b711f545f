"""The template tag that shows an ability's rule text to those who may see it."""

from typing import Any

from django.template import Library

from wiki.accounts.models import Site
from wiki.articles.models import Game
from wiki.catalogues.texts import stored_wordings, wordings_of
from wiki.rulebooks.compiled import find_rulebook

register = Library()


@register.inclusion_tag("catalogues/ability_text.html")
def catalogue_text(game: Game, name: str | None, moderates: bool) -> dict[str, Any]:
    """The texts of an ability, under any of its spellings."""
    is_public = Site.get().shows_catalogue_text
    if not name or not (moderates or is_public):
        return {}
    names = [name]
    newest = find_rulebook(game)
    if newest and (ability := newest.rulebook.find_ability(name)):
        names += [ability.name, *ability.spellings]
    return {"wordings": wordings_of(names, stored_wordings(game, names)), "is_public": is_public}
