"""Merges newer starter rules with a site's, item by item, and publishes them if that is safe.

Each taking is a draft, which keeps the starter's rules as they came. Once the draft is published,
by this module or by a moderator, those rules are the base of the next release's merge.
"""

import json
from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from resolver.errors import RulebookError
from wiki.articles.models import Game, Origin
from wiki.drafts.documents import RulebookDocument
from wiki.drafts.merging import ItemClash, merge_draft
from wiki.drafts.operations import close_draft
from wiki.rulebooks.models import Draft, PublishedRulebook
from wiki.rulebooks.operations import editable_document, publish
from wiki.transfer.games.import_run import ImportReport
from wiki.transfer.games.load import STARTER_SUMMARY
from wiki.transfer.games.load_rulebook import has_unpublished_ruling_edits
from wiki.transfer.games.read import digest

_RULING_EDITS_WAIT = "A ruling’s dates or authority were changed here, and are not yet published."


class _UnsafeError(Exception):
    """The rules need a moderator's review. The message says why."""


def take_rules(report: ImportReport, data: Mapping[str, Any], *, had_ruling_edits: bool) -> None:
    """Takes a starter folder's rulebook into the report's game, once the folder's pages are in.

    `had_ruling_edits` says that before those came, a change to a ruling was waiting for a moderator
    to publish it. This must not publish that change for them.
    """
    game = report.game
    newest = game.rulebooks.all()[0]
    starter = editable_document(data)
    base = _last_taken_rules(game)
    if digest(starter) in (digest(base), digest(editable_document(newest.data))):
        if not had_ruling_edits and has_unpublished_ruling_edits(game):
            _publish_changed_rulings(report, newest)
        return

    starter_text = json.dumps(starter)
    waiting = waiting_drafts().filter(game=game)
    if draft := waiting.filter(starter_rules=starter_text).first():
        report.conflicts.append(f"rulebook: The newer rules still wait for review, as {draft}.")
        return
    for outdated in waiting.filter(version=1):  # Nobody has worked on these.
        close_draft(outdated, "Newer starter content has taken its place.")

    draft = game.drafts.create(
        document=starter_text,
        starter_rules=starter_text,
        began_from=json.dumps(base),
        state=Draft.State.PROPOSED,
        note=STARTER_SUMMARY,
    )
    _merge_and_publish(report, draft, newest, had_ruling_edits=had_ruling_edits)


def waiting_drafts() -> QuerySet[Draft]:
    """The drafts that hold starter rules which a site has not put to use yet."""
    return Draft.objects.filter(state=Draft.State.PROPOSED).exclude(starter_rules="")


def _last_taken_rules(game: Game) -> RulebookDocument:
    """The starter's rules as the game last took them, without the site's changes."""
    taken = game.drafts.filter(state=Draft.State.PUBLISHED).exclude(starter_rules="")
    if draft := taken.order_by("pk").last():
        return dict(json.loads(draft.starter_rules))
    if rulebook := game.rulebooks.filter(origin=Origin.STARTER).first():
        return editable_document(rulebook.data)
    return {}


def _merge_and_publish(
    report: ImportReport, draft: Draft, newest: PublishedRulebook, *, had_ruling_edits: bool
) -> None:
    """Publishes the merge, with the site's side of each clash, or leaves the draft for review."""
    with_starters_sides, clashes = merge_draft(draft, newest, {})
    sites_sides = {clash.label: "theirs" for clash in clashes}
    merged = merge_draft(draft, newest, sites_sides).document
    for clash in clashes:
        report.conflicts.append(f"rulebook: The {clash.label} was changed here too, and is kept.")

    try:
        if had_ruling_edits:
            raise _UnsafeError(_RULING_EDITS_WAIT)
        _require_none_removed(clashes)
        published = _publish(draft.game, merged)
    except _UnsafeError as error:
        report.conflicts.append(
            f"rulebook: The newer rules are not in use yet. {error}"
            f" They are in the review queue, as {draft}."
        )
        return

    draft.base = newest
    draft.document = json.dumps(merged)
    draft.state = Draft.State.PUBLISHED
    draft.save()
    if merged == json.loads(draft.starter_rules):
        draft.game.rulebooks.filter(pk=published.pk).update(origin=Origin.STARTER)
        report.updated.append("rulebook")
    else:
        report.merged.append("rulebook")
    if clashes:
        _propose_other_sides(report, published, with_starters_sides)


def _require_none_removed(clashes: list[ItemClash]) -> None:
    """What the starter removed is often done another way now, so keeping it may count it twice."""
    for clash in clashes:
        if not clash.mine:
            raise _UnsafeError(f"They do without the {clash.label}.")


def _publish(game: Game, document: RulebookDocument) -> PublishedRulebook:
    try:
        return publish(game, document, STARTER_SUMMARY)
    except RulebookError as error:
        first_line, _, _ = str(error).partition("\n")
        raise _UnsafeError(f"With this site’s changes they fail a check: {first_line}") from None


def _propose_other_sides(
    report: ImportReport, published: PublishedRulebook, document: RulebookDocument
) -> None:
    """Offers the starter's version of the items that clashed. Closing it keeps the site's."""
    draft = report.game.drafts.create(
        base=published,
        document=json.dumps(document),
        state=Draft.State.PROPOSED,
        note=f"{STARTER_SUMMARY}: its version of what was changed here too",
    )
    report.conflicts.append(
        f"rulebook: The rest is published. The starter’s side of each clash is in the review queue,"
        f" as {draft}."
    )


def _publish_changed_rulings(report: ImportReport, newest: PublishedRulebook) -> None:
    """Publishes the same rules again, since a rulebook has its own copy of a ruling's dates."""
    try:
        _publish(report.game, editable_document(newest.data))
    except _UnsafeError as error:
        report.conflicts.append(f"rulebook: The newer rulings are not in use yet. {error}")
    else:
        report.updated.append("rulebook")
