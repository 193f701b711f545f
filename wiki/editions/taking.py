"""Offers an edition its parent's newer rules, and opens the draft that takes them.

The draft holds the parent's rules, and begins from those that were last taken. Merging it with the
edition's rulebook is then an ordinary rebase, as it is for newer starter rules.
"""

import json
from typing import NamedTuple

from wiki.accounts.models import User
from wiki.articles.models import Game
from wiki.drafts.merging import merge_draft
from wiki.drafts.operations import DraftError, rebase_draft
from wiki.editions.bringing import RulingBringer
from wiki.editions.citations import with_own_ids
from wiki.locking import write_lock
from wiki.rulebooks.models import Draft, Parentage
from wiki.rulebooks.operations import editable_document


class ParentOffer(NamedTuple):
    """A parent's newest rulebook, which is not yet taken, and any draft that is taking changes."""

    parent: Game
    number: int
    draft: Draft | None


def find_offer(game: Game) -> ParentOffer | None:
    """What the game's parent has published since it was last taken from, if anything."""
    row = Parentage.objects.filter(game=game).values_list("parent", "taken__number").first()
    if row is None:
        return None
    parent_pk, taken_number = row
    parent = Game.objects.get(pk=parent_pk)
    number = parent.rulebooks.values_list("number", flat=True).first()
    if number is None or number == taken_number:
        return None
    return ParentOffer(parent, number, open_parent_draft(game))


def open_parent_draft(game: Game) -> Draft | None:
    """The draft that is taking the parent's changes. A game has at most one."""
    taking = game.drafts.filter(parent_rulebook__isnull=False).defer(*Draft.LONG_FIELDS)
    return taking.filter(state__in=[Draft.State.OPEN, Draft.State.PROPOSED]).first()


@write_lock()
def take_parent_changes(game: Game, moderator: User) -> Draft:
    """Opens a draft of the parent's changes, or returns the one that is open. Raises `DraftError`.

    The rulings that it needs are copied at once. They change no verdict until a rule cites them.
    """
    offer = find_offer(game)
    if offer is None:
        raise DraftError("There are no changes to take.")
    if offer.draft is not None:
        return offer.draft

    newer = offer.parent.rulebooks.get(number=offer.number)
    bringer = RulingBringer(game, newer, f"Copied from {offer.parent} by {moderator}")
    bringer.bring_all()
    taken = Parentage.objects.get(game=game).taken
    older_rules = editable_document(taken.data) if taken else {}
    draft = game.drafts.create(
        author=moderator,
        document=json.dumps(with_own_ids(editable_document(newer.data), bringer.own_ids)),
        began_from=json.dumps(with_own_ids(older_rules, bringer.own_ids)),
        parent_rulebook=newer,
        brought_rulings=bringer.brought,
        note=f"Took the changes of {offer.parent}, up to its rulebook {newer.number}.",
    )
    newest = game.rulebooks.first()
    if not merge_draft(draft, newest, {}).clashes:
        rebase_draft(draft, draft.version, newest, {})
    return draft
