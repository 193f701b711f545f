"""Merges a page's newer starter text with the edits that were made to it on the site.

The starter's own text is stored as a proposal with the starter's origin, even when it merges
cleanly. That is the base of the next release's merge.
"""

from dataclasses import replace

from wiki.articles import operations
from wiki.articles.edits import Edit, merge_edits
from wiki.articles.models import Article, Origin, Revision
from wiki.transfer.games.import_run import QUEUED_NOTE, ImportRun

_State = Revision.State


def last_starter_text(article: Article) -> Revision | None:
    """The newest starter text that the site has taken or refused."""
    settled = article.revisions.exclude(state__in=[_State.PENDING, _State.WITHDRAWN])
    return settled.filter(origin=Origin.STARTER).order_by("pk").last()


def merge_starter_page(
    run: ImportRun, article: Article, name: str, base: Revision, edit: Edit
) -> None:
    """Publishes both sides' changes, or else proposes the starter's. `name` is the file's."""
    current = operations.live_revision(article)
    merged, clashes = merge_edits(base, edit, current)
    is_already_waiting = False
    for proposal in article.revisions.filter(origin=Origin.STARTER, state=_State.PENDING):
        if clashes and edit.says_the_same(proposal):
            is_already_waiting = True
        else:
            proposal.state = _State.WITHDRAWN
            proposal.save(update_fields=["state"])

    if edit.says_the_same(base):
        run.report.kept.append(f"{name}: It was edited here.")
    elif clashes:
        if not is_already_waiting:
            _store_starter_text(article, name, base, edit, _State.PENDING)
        parts = ", ".join(dict.fromkeys(clash.label for clash in clashes))
        run.report.conflicts.append(f"{name}: It was edited here too ({parts}). {QUEUED_NOTE}")
    else:
        _store_starter_text(article, name, base, edit, _State.APPROVED)
        if not merged.says_the_same(current):
            summary = f"{run.summary}, merged with this site’s edits"
            operations.publish(article, replace(merged, summary=summary))
        run.report.merged.append(name)


def _store_starter_text(
    article: Article, name: str, base: Revision, edit: Edit, state: Revision.State
) -> None:
    proposal = replace(edit, summary=f"{edit.summary}: {name}")
    revision = operations.save_revision(article, proposal, state=state, origin=Origin.STARTER)
    # It began from the older starter text, so approving it merges the two sides.
    revision.base = base
    revision.save(update_fields=["base"])
