"""Every change to a draft, each in one transaction."""

import json
from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from resolver.errors import Problem, RulebookError
from resolver.loading.schema import LANGUAGE
from resolver.rulebook import Rulebook
from wiki.accounts.models import User
from wiki.accounts.throttle import throttle
from wiki.articles.models import Game
from wiki.drafts.documents import Clash, Document, is_mergeable, merge_documents
from wiki.drafts.renaming import following_renames, with_later_names
from wiki.locking import write_lock
from wiki.rulebooks import operations
from wiki.rulebooks.compiled import compile_text
from wiki.rulebooks.models import Draft, PublishedRulebook
from wiki.rulebooks.operations import editable
from wiki.rulebooks.ruling_copies import ruling_copies
from wiki.text.yaml_read import FolderError, parse_yaml
from wiki.transfer.games.read import digest

TEXT = "Line"


class DraftError(Exception):
    pass


@transaction.atomic
def start(game: Game, author: User, going_back_to: PublishedRulebook | None = None) -> Draft:
    throttle("proposals", author)
    newest = game.rulebooks.first()
    source = going_back_to or newest
    document = editable(source.data) if source else {"language": str(LANGUAGE)}
    if going_back_to and newest:
        document = with_later_names(document, newest.data)
    note = f"Rolled back to rulebook {going_back_to.number}." if going_back_to else ""
    return game.drafts.create(author=author, base=newest, document=json.dumps(document), note=note)


def working_draft(game: Game, author: User) -> Draft:
    """The one that they were last at work on, or else a new one. A roll-back has a note already."""
    own = game.drafts.filter(author=author, state=Draft.State.OPEN, note="")
    return own.first() or start(game, author)


def _update(draft: Draft, version: int, **changes: object) -> None:
    still = Draft.objects.filter(pk=draft.pk, version=version, state__in=["open", "proposed"])
    if not still.update(version=F("version") + 1, changed_at=timezone.now(), **changes):
        draft.refresh_from_db()
        if not draft.is_open:
            raise DraftError(f"This draft has been {draft.state}, and can no longer be changed.")
        raise DraftError(
            "This draft was changed elsewhere meanwhile. Check it, and then save again."
        )
    draft.refresh_from_db()


def save(draft: Draft, version: int, document: Document) -> None:
    if draft.is_unreadable:
        raise DraftError(
            "The draft’s text cannot be read. Mend that first, so that none of it is lost."
        )
    _update(draft, version, document=json.dumps(document), text="")


def save_text(draft: Draft, version: int, text: str) -> None:
    try:
        document = json.dumps(editable(parse_yaml(text, TEXT).data))
    except FolderError:
        _update(draft, version, text=text, is_unreadable=True)
    else:
        _update(draft, version, text=text, is_unreadable=False, document=document)


def set_state(draft: Draft, state: Draft.State, note: str) -> None:
    _update(draft, draft.version, state=state, note=note)


def checked(
    draft: Draft, document: Mapping[str, Any] | None = None
) -> tuple[Rulebook | None, tuple[Problem, ...]]:
    if draft.is_unreadable:
        return None, (Problem((), "The draft’s text cannot be read. Open it to see where."),)
    try:
        return compile_text(operations.document_to_publish(draft.game, document or draft.data)), ()
    except RulebookError as error:
        return None, error.problems


def up_to_date(
    draft: Draft, newest: PublishedRulebook | None, keep: Mapping[str, str]
) -> tuple[Document, list[Clash]]:
    """With whatever was published since it was started."""
    if newest is None or newest == draft.base:
        return draft.data, []
    base, theirs = editable(draft.base.data) if draft.base else {}, editable(newest.data)
    base, mine = (following_renames(each, base, theirs) for each in (base, draft.data))
    return merge_documents(base, mine, theirs, keep)


@transaction.atomic
def catch_up(
    draft: Draft, version: int, newest: PublishedRulebook | None, keep: Mapping[str, str]
) -> None:
    if newest != draft.base:
        document, clashes = up_to_date(draft, newest, keep)
        if draft.is_unreadable or not is_mergeable(draft.data):
            raise DraftError(
                "Mend the draft’s text first: its items must each have their own name."
            )
        if clashes:
            raise DraftError("Choose a side for every clash.")
        _update(draft, version, document=json.dumps(document), text="", base=newest)


@write_lock()
def publish(
    draft: Draft, version: int, seen: int, rulings: str, note: str, actor: User
) -> PublishedRulebook:
    """Only what was reviewed: against the rulebook numbered `seen`, under those `rulings`."""
    newest = draft.game.rulebooks.first()
    if seen != (newest.number if newest else 0):
        raise DraftError(
            "Another rulebook was published meanwhile. Review the two together, below."
        )
    if rulings != rulings_digest(draft.game):
        raise DraftError("A ruling was changed meanwhile. Review the draft again, below.")
    document, clashes = up_to_date(draft, newest, {})
    if clashes or checked(draft)[0] is None:
        raise DraftError("A draft with errors or clashes cannot be published.")
    if draft.author and draft.author != actor:
        note = f"{note} (Proposed by {draft.author.username}.)"
    book = operations.publish(draft.game, document, note, actor)
    _update(draft, version, state=Draft.State.PUBLISHED, note=note)
    return book


def rulings_digest(game: Game) -> str:
    return digest(ruling_copies(game.rulings.live()))
