"""The life of a draft: start, save, propose, close and publish. Each is one transaction.

A `version` argument is the version of the draft that the user's page showed. The operation is
refused if the draft has changed since, so that one browser tab cannot overwrite another.
"""

import json
from collections.abc import Mapping

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from resolver.loading.schema import LANGUAGE
from wiki.accounts.models import User
from wiki.accounts.throttle import throttle
from wiki.articles.limits import ArticleError
from wiki.articles.models import Game
from wiki.drafts.checking import TEXT_FILE_NAME, check_draft
from wiki.drafts.documents import RulebookDocument
from wiki.drafts.inherited_rulings import apply_ruling_updates
from wiki.drafts.merging import is_mergeable, merge_draft
from wiki.drafts.renaming import alias_later_names
from wiki.locking import write_lock
from wiki.rulebooks import operations as rulebook_operations
from wiki.rulebooks.compiled import find_rulebook
from wiki.rulebooks.models import Draft, Parentage, PublishedRulebook
from wiki.rulebooks.operations import editable_document
from wiki.rulebooks.ruling_copies import edited_since, ruling_copies
from wiki.text.yaml_read import FileError, parse_yaml
from wiki.transfer.games.read import digest

_EDITABLE_STATES = [Draft.State.OPEN, Draft.State.PROPOSED]


class DraftError(Exception):
    """A change to a draft was refused. The message is written for the user."""


@transaction.atomic
def start_draft(game: Game, author: User, roll_back_to: PublishedRulebook | None = None) -> Draft:
    """Starts a draft of the newest rulebook's rules, or of an older rulebook's to roll back."""
    throttle("proposals", author)
    newest = game.rulebooks.first()
    note = ""
    document: RulebookDocument
    if newest is None:
        document = {"language": str(LANGUAGE)}
    elif roll_back_to is None:
        document = editable_document(newest.data)
    else:
        document = alias_later_names(editable_document(roll_back_to.data), newest.data)
        note = f"Rolled back to rulebook {roll_back_to.number}."
    return game.drafts.create(author=author, base=newest, document=json.dumps(document), note=note)


def _working_draft(game: Game, author: User) -> Draft | None:
    # An open draft with a note is a roll-back, which should not collect unrelated changes.
    return game.drafts.filter(author=author, state=Draft.State.OPEN, note="").first()


@transaction.atomic
def up_to_date_draft(game: Game, author: User) -> Draft:
    """The author's working draft with the newest rulebook merged in, or else a new draft."""
    draft = _working_draft(game, author)
    newest = game.rulebooks.first()
    if draft is None or not _merges_cleanly(draft, newest):
        return start_draft(game, author)
    rebase_draft(draft, draft.version, newest, {})
    return draft


def up_to_date_document(game: Game, author: User) -> RulebookDocument:
    """The document that `up_to_date_draft` would have. It changes nothing."""
    draft = _working_draft(game, author)
    newest = game.rulebooks.first()
    if draft is not None and _merges_cleanly(draft, newest):
        return merge_draft(draft, newest, {}).document
    if newest is None:
        return {"language": str(LANGUAGE)}
    return editable_document(newest.data)


def _merges_cleanly(draft: Draft, newest: PublishedRulebook | None) -> bool:
    if draft.is_unreadable:
        return False
    if newest == draft.base:
        return True
    return is_mergeable(draft.data) and not merge_draft(draft, newest, {}).clashes


def save_document(draft: Draft, version: int, document: RulebookDocument) -> None:
    """Replaces a draft's document, and drops the typed text, which no longer matches it."""
    if draft.is_unreadable:
        raise DraftError(
            "The draft’s text cannot be read. Mend that first, so that none of it is lost."
        )
    _update(draft, version, document=json.dumps(document), text="")


def save_text(draft: Draft, version: int, text: str) -> None:
    """Saves a draft as typed. If the YAML cannot be parsed, the last good document stays too."""
    try:
        document = editable_document(parse_yaml(text, TEXT_FILE_NAME).data)
    except FileError:
        _update(draft, version, text=text, is_unreadable=True)
    else:
        _update(draft, version, text=text, is_unreadable=False, document=json.dumps(document))


def propose_draft(draft: Draft, note: str) -> None:
    """Puts a draft in the moderators' review queue."""
    _update(draft, draft.version, state=Draft.State.PROPOSED, note=note)


def keep_rulings(draft: Draft, version: int, ruling_ids: list[str]) -> None:
    """Sets the rulings that stay as they are when a draft of a parent's changes is published."""
    _update(draft, version, kept_rulings=ruling_ids)


def close_draft(draft: Draft, note: str) -> None:
    """Closes a draft without publishing it. The reason goes after any note that the draft has."""
    if note and draft.note:
        note = f"{draft.note} (Closed: {note})"
    _update(draft, draft.version, state=Draft.State.CLOSED, note=note or draft.note)


@transaction.atomic
def rebase_draft(
    draft: Draft, version: int, new_base: PublishedRulebook | None, chosen_sides: Mapping[str, str]
) -> None:
    """Merges a newer rulebook into a draft, and makes that rulebook the draft's base."""
    if new_base == draft.base:
        return
    merged = merge_draft(draft, new_base, chosen_sides)
    if draft.is_unreadable or not is_mergeable(draft.data):
        raise DraftError("Mend the draft’s text first: its items must each have their own name.")
    if merged.clashes:
        raise DraftError("Choose a side for every clash.")
    _update(draft, version, document=json.dumps(merged.document), text="", base=new_base)


@write_lock()
def publish_draft(
    draft: Draft, version: int, *, seen_number: int, seen_rulings: str, note: str, actor: User
) -> PublishedRulebook:
    """Publishes a draft as the game's next rulebook, if nothing has changed since its review.

    `seen_number` is the newest rulebook's number and `seen_rulings` is the `rulings_digest`, both
    as they were when the review was shown.
    """
    newest = draft.game.rulebooks.first()
    newest_number = newest.number if newest else 0
    if seen_number != newest_number:
        raise DraftError(
            "Another rulebook was published meanwhile. Review the two together, below."
        )
    if seen_rulings != rulings_digest(draft.game):
        raise DraftError("A ruling was changed meanwhile. Review the draft again, below.")
    merged = merge_draft(draft, newest, {})
    if merged.clashes or check_draft(draft).rulebook is None:
        raise DraftError("A draft with errors or clashes cannot be published.")
    if changes_nothing(draft, merged.document):
        raise DraftError("This draft changes nothing, so there is nothing to publish.")

    if draft.author and draft.author != actor:
        note = f"{note} (Proposed by {draft.author.username}.)"
    if draft.parent_rulebook is not None:
        _record_taking(draft, actor)
    published = rulebook_operations.publish(draft.game, merged.document, note, actor)
    _update(draft, version, state=Draft.State.PUBLISHED, note=note)
    return published


def _record_taking(draft: Draft, actor: User) -> None:
    """Brings the edition's rulings up to the parent's rulebook, and marks that as taken."""
    try:
        apply_ruling_updates(draft, actor)
    except ArticleError as error:
        raise DraftError(str(error)) from None
    Parentage.objects.filter(game=draft.game).update(taken=draft.parent_rulebook)


def changes_nothing(draft: Draft, merged: RulebookDocument) -> bool:
    """Whether the rulebook in use has these rules already, and today's copy of each ruling."""
    newest = draft.game.rulebooks.first()
    dated = find_rulebook(draft.game)
    # Publishing the starter's or a parent's newer rules also records that they have been taken.
    if newest is None or dated is None or draft.starter_rules or draft.parent_rulebook_id:
        return False
    is_same = json.dumps(merged) == json.dumps(editable_document(newest.data))
    return is_same and not edited_since(draft.game, dated.rulebook)


def rulings_digest(game: Game) -> str:
    """A hash of everything that a rulebook published now would copy from the game's rulings."""
    return digest(ruling_copies(game.rulings.live()))


@transaction.atomic
def _update(draft: Draft, version: int, **changes: object) -> None:
    """Changes a draft that is still editable and at `version`. Reloads `draft` even if refused."""
    unchanged = Draft.objects.filter(pk=draft.pk, version=version, state__in=_EDITABLE_STATES)
    was_updated = unchanged.update(version=F("version") + 1, changed_at=timezone.now(), **changes)
    draft.refresh_from_db()
    if was_updated:
        return
    if not draft.is_open:
        raise DraftError(f"This draft has been {draft.state}, and can no longer be changed.")
    raise DraftError("This draft was changed elsewhere meanwhile. Check it, and then save again.")
