"""Imports a folder's rulebook: publishes it where that is safe, and otherwise proposes it."""

import json
from typing import Any

from resolver.errors import RulebookError
from wiki.articles.models import Game
from wiki.rulebooks.compiled import find_rulebook
from wiki.rulebooks.models import Draft, PublishedRulebook
from wiki.rulebooks.operations import editable_document, publish
from wiki.rulebooks.ruling_copies import edited_since
from wiki.transfer.games.import_run import QUEUED_NOTE, ImportRun
from wiki.transfer.games.read import digest


def has_unpublished_ruling_edits(game: Game) -> bool:
    """Says whether any ruling has changed since the game's newest rulebook was published."""
    newest = find_rulebook(game)
    if newest is None:
        return False
    return any(edited_since(game, newest.rulebook).values())


def import_rulebook(run: ImportRun, *, had_ruling_edits: bool) -> None:
    """Imports the rulebook, once the folder's pages are in.

    `had_ruling_edits` says that before the import, a change to a ruling was waiting for a
    moderator to publish it. The import must not publish that change for them.
    """
    rulebooks = run.game.rulebooks
    newest = rulebooks.first()
    folder_digest = _rules_digest(run.folder.rulebook.data)
    site_digest = _rules_digest(newest.data) if newest else None
    import_changed_rulings = not had_ruling_edits and has_unpublished_ruling_edits(run.game)
    if folder_digest == site_digest and not import_changed_rulings:
        return

    last_imported = rulebooks.filter(origin__in=run.replaceable_origins).first()
    exported_digest = run.folder.exported.rulebook
    is_untouched = newest == last_imported or site_digest in (folder_digest, exported_digest)
    if is_untouched and not had_ruling_edits and _try_to_publish(run):
        if newest:
            run.report.updated.append("rulebook")
        else:
            run.report.added.append("rulebook")
        return

    by_digest = {_rules_digest(rulebook.data): rulebook for rulebook in rulebooks.reverse()}
    if folder_digest in by_digest and not is_untouched:
        run.report.kept.append("rulebook: It was changed here.")
        return
    base = by_digest.get(exported_digest) or last_imported or newest
    _propose(run, base, folder_digest)


def _rules_digest(data: dict[str, Any]) -> str:
    return digest(editable_document(data))


def _try_to_publish(run: ImportRun) -> bool:
    """Publishes the folder's rulebook. Returns False if it fails against the site's rulings."""
    try:
        rulebook = publish(run.game, run.folder.rulebook.data, run.summary)
    except RulebookError as error:
        # A new game has nothing to conflict with, so the fault is the folder's.
        if run.is_new_game:
            raise run.folder.rulebook.error(error.problems) from None
        return False
    run.game.rulebooks.filter(pk=rulebook.pk).update(origin=run.origin)
    return True


def _propose(run: ImportRun, base: PublishedRulebook | None, folder_digest: str) -> None:
    """Puts the folder's rulebook in the review queue, unless an earlier import already did."""
    draft, is_created = run.game.drafts.get_or_create(
        author=None,
        note=f"{run.summary} ({folder_digest})",
        defaults={
            "base": base,
            "document": json.dumps(editable_document(run.folder.rulebook.data)),
            "state": Draft.State.PROPOSED,
        },
    )
    line = "rulebook: The rules or their rulings were changed here."
    if is_created or draft.is_open:
        run.report.conflicts.append(f"{line} {QUEUED_NOTE}")
    else:
        run.report.kept.append(line)
