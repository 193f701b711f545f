"""Keeps hidden and deleted titles out of a rulebook's copies of the rulings, as it is read.

A published document never changes, so it goes on holding the titles of the day it was published.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db.models import Exists

from wiki.articles.models import HIDDEN, Game, Revision, RevisionQuerySet
from wiki.rulebooks.models import PublishedRulebook


class TitleMask(NamedTuple):
    """A title of a ruling that is no longer public, and what readers get in its place."""

    key: str
    withheld: str
    shown: str


TitleMasks = frozenset[TitleMask]


def has_title_masks(game: Game) -> Exists:
    """An annotation: whether `read_title_masks` would find any."""
    return Exists(_withheld_revisions(game))


def _withheld_revisions(game: Game) -> RevisionQuerySet:
    return Revision.objects.filter(article__ruling__game=game).under_withheld_titles()


def read_title_masks(game: Game) -> TitleMasks:
    """A mask for each title of the game's rulings that has been hidden or deleted."""
    rows = _withheld_revisions(game).values_list(
        "article__ruling__key", "title", "article__title", "article__is_deleted"
    )
    masks = set()
    for key, title, live_title, is_deleted in rows:
        masks.add(TitleMask(key, title, HIDDEN if is_deleted else live_title))
    return frozenset(masks)


def mask_titles(document: Mapping[str, Any], masks: TitleMasks) -> dict[str, Any]:
    """Returns a copy of a published document, with the masks over its rulings' titles."""
    rulings = dict(document.get("rulings", {}))
    for mask in masks:
        copy = rulings.get(mask.key)
        if copy is not None and copy["title"] == mask.withheld:
            rulings[mask.key] = {**copy, "title": mask.shown}
    return {**document, "rulings": rulings}


def public_document(published: PublishedRulebook) -> dict[str, Any]:
    """A rulebook's document for readers to compare: masked, and without deleted rulings."""
    game = published.game
    document = mask_titles(published.data, read_title_masks(game))
    for key in game.rulings.filter(article__is_deleted=True).values_list("key", flat=True):
        document["rulings"].pop(key, None)
    return document
