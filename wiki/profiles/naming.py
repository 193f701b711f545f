"""Gives a new profile an id and a title that nothing else in its game has."""

import unicodedata
from collections.abc import Container, Mapping
from typing import Any

from django.utils.text import slugify

from resolver.profiles import Profile
from wiki.articles import graph, operations
from wiki.articles.models import Article, Game, Kind
from wiki.articles.profile_details import profile_of
from wiki.articles.titles import (
    TitleError,
    clean_title,
    title_key,
    unused_name,
    without_link_syntax,
)

# These leave room for a number, or a faction, after them.
_LONGEST_ID = 74
_LONGEST_NAME = 130
_LONGEST_FACTION = 60


def id_from(text: str) -> str:
    """The text in the letters that an id may have, which are safe in a file's name."""
    return slugify(text.replace("_", " "))[:_LONGEST_ID].strip("-")


def taken_ids(game: Game) -> set[str]:
    """The ids of the game's profiles, deleted ones too."""
    articles = game.articles.filter(kind=Kind.PROFILE, current__isnull=False)
    return {details["id"] for details in articles.values_list("current__details", flat=True)}


def new_id(profile: Profile, taken: Container[str]) -> str:
    """The profile's own id if it has one, or else one made from its faction and name."""
    wanted = id_from(profile.id) or id_from(f"{profile.faction} {profile.name}") or "profile"
    return unused_name(wanted, taken.__contains__)


def new_title(profile: Profile, taken_keys: Container[str]) -> str:
    """The profile's name, with its faction after it if the name alone is taken."""
    name = _fit_for_title(profile.name[:_LONGEST_NAME]) or "Unnamed"
    if title_key(name) not in taken_keys:
        return name
    faction = _fit_for_title(profile.faction[:_LONGEST_FACTION]) or "profile"
    return unused_name(f"{name} ({faction})", lambda title: title_key(title) in taken_keys)


def follow_name(article: Article, old_details: Mapping[str, str], actor: Any) -> Article:
    """Gives a profile whose name has changed a title to match, unless someone chose its title."""
    assert article.current is not None
    if article.current.details.get("name") == old_details.get("name"):
        return article
    old_title = new_title(profile_of(old_details), ())
    if article.title != old_title and not article.title.startswith(f"{old_title} ("):
        return article
    taken = set(graph.every_title(article.game)) - graph.titles_of([article])
    return operations.rename(
        article, new_title(profile_of(article.current.details), taken), "", actor
    )


def _fit_for_title(text: str) -> str:
    """The text without what a title cannot hold. It is blank if no title can be made."""
    letters = without_link_syntax(text)
    printable = "".join(letter for letter in letters if unicodedata.category(letter)[0] != "C")
    try:
        return clean_title(printable)
    except TitleError:
        return ""
