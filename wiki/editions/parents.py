"""Names the parent of a game that has none on record, or parts a game from its parent."""

from typing import NamedTuple

from wiki.articles.models import Game
from wiki.drafts.inherited_rulings import find_original, inherited_from, own_ids_of
from wiki.editions.taking import open_parent_draft
from wiki.locking import write_lock
from wiki.rulebooks.models import InheritedRuling, Parentage, PublishedRulebook
from wiki.rulebooks.operations import editable_document
from wiki.transfer.games.read import digest


class ParentError(Exception):
    """A game cannot have that parent. The message is written for the user."""


class SharedRules(NamedTuple):
    """A rulebook of the parent's, and a later one of the edition's with the same rules."""

    parents: PublishedRulebook
    own: PublishedRulebook


def parent_of(game: Game) -> Game | None:
    parentage = Parentage.objects.filter(game=game).first()
    return parentage.parent if parentage else None


def check_parent(game: Game, parent: Game | None) -> None:
    """Raises `ParentError` if `set_parent` would."""
    if parent == parent_of(game):
        return
    if draft := open_parent_draft(game):
        raise ParentError(f"{draft} has the present parent’s changes. Publish or close it first.")
    if parent is None:
        return

    ancestor: Game | None = parent
    while ancestor is not None:
        if ancestor == game:
            raise ParentError(f"{parent} itself comes from this game.")
        ancestor = parent_of(ancestor)
    _find_shared_rules(game, parent)


@write_lock()
def set_parent(game: Game, parent: Game | None) -> None:
    """Sets or clears a game's parent. Raises `ParentError`."""
    if parent == parent_of(game):
        return
    check_parent(game, parent)
    Parentage.objects.filter(game=game).delete()
    if parent is not None:
        shared = _find_shared_rules(game, parent)
        Parentage.objects.create(game=game, parent=parent, taken=shared.parents)
        _tie_rulings(game, shared)


def _find_shared_rules(game: Game, parent: Game) -> SharedRules:
    """The parent's newest rules that the game went on to publish too.

    Without such a base, a merge could not tell the parent's changes from the game's own.
    """
    own_pks = {}
    for own in game.rulebooks.reverse().iterator():
        own_pks[digest(editable_document(own.data))] = own.pk
    for parents in parent.rulebooks.iterator():
        own_pk = own_pks.get(digest(editable_document(parents.data)))
        if own_pk is None:
            continue
        later = game.rulebooks.filter(pk=own_pk, published_at__gte=parents.published_at).first()
        if later is not None:
            return SharedRules(parents, later)
    raise ParentError(
        f"None of this game’s rulebooks is a copy of one of {parent}’s,"
        " so its changes could not be told from this game’s own."
    )


def _tie_rulings(game: Game, shared: SharedRules) -> None:
    """Takes the rulings that both rulebooks have under one id to be the same rulings."""
    parent = shared.parents.game
    InheritedRuling.objects.filter(ruling__game=game).exclude(taken__article__game=parent).delete()
    tied = own_ids_of(inherited_from(parent, game))
    copies = shared.parents.data["rulings"]
    shared_ids = copies.keys() & shared.own.data["rulings"].keys()
    untied_ids = shared_ids - tied.keys() - set(tied.values())
    for ruling in game.rulings.all():
        if ruling.key not in untied_ids:
            continue
        if original := find_original(parent, ruling.key, copies[ruling.key]):
            InheritedRuling.objects.create(ruling=ruling, taken=original.revision)
