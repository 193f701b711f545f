"""What the review of a draft says about the parent's rulings that come with it."""

import json
from typing import NamedTuple

from wiki.articles.edits import compare_revisions
from wiki.articles.models import Revision, Ruling
from wiki.drafts.documents import ItemKey, flatten, listed_under, named_items
from wiki.drafts.inherited_rulings import RulingUpdate, ruling_updates
from wiki.drafts.merging import is_mergeable, merge_draft
from wiki.editions.citations import citations, cited_ids
from wiki.rulebooks.models import Draft, PublishedRulebook
from wiki.text.diff import DiffSpan


class UpdateRow(NamedTuple):
    """A ruling that the parent has changed. If that ends it, `own_items` rest on it."""

    ruling: Ruling
    parts: list[tuple[str, list[list[DiffSpan]]]]
    clashes: list[str]
    own_items: list[str]
    is_kept: bool


class Taking(NamedTuple):
    """The parent's rulebook that a draft takes, and what becomes of the rulings."""

    rulebook: PublishedRulebook
    is_outdated: bool
    brought: list[Ruling]
    missing_ids: list[str]
    updates: list[UpdateRow]


def describe_taking(draft: Draft) -> Taking | None:
    """Returns None unless the draft is open, and takes a parent's changes."""
    rulebook = draft.parent_rulebook
    if rulebook is None or not draft.is_open:
        return None
    own_work = _rulings_under_own_work(draft)
    rows = []
    for update in ruling_updates(draft):
        if update.changes_it or update.clashes:
            rows.append(_update_row(draft, update, own_work))
    return Taking(
        rulebook=rulebook,
        is_outdated=rulebook.game.rulebooks.filter(number__gt=rulebook.number).exists(),
        brought=list(draft.game.rulings.live().filter(key__in=draft.brought_rulings)),
        missing_ids=_missing_ids(draft),
        updates=rows,
    )


def _missing_ids(draft: Draft) -> list[str]:
    document = draft.data
    if is_mergeable(document):
        document = merge_draft(draft, draft.game.rulebooks.first(), {}).document
    live_ids = draft.game.rulings.live().values_list("key", flat=True)
    return sorted(cited_ids(document).difference(live_ids))


def _rulings_under_own_work(draft: Draft) -> dict[ItemKey, set[str]]:
    """For each item that the edition has added or changed, the rulings that it rests on.

    An exception also rests on those of the rules that it overrides, whose copies it would not beat.
    """
    newest = draft.game.rulebooks.first()
    if newest is None:
        return {}
    document = newest.data
    items = flatten(document)
    parents_items = flatten(json.loads(draft.began_from))
    cited = citations(document)

    rulings = {}
    for key, ids in cited.items():
        if items[key] == parents_items.get(key):
            continue
        rulings[key] = set(ids)
        overridden = listed_under(items[key], "overrides")
        for id, rule in named_items(document, "rules"):
            if id in overridden or rule.get("group") in overridden:
                rulings[key].update(cited.get(ItemKey("rules", id), ()))
    return rulings


def _update_row(draft: Draft, update: RulingUpdate, own_work: dict[ItemKey, set[str]]) -> UpdateRow:
    current = update.current
    merged = update.merged
    after = Revision(
        title=current.title, lead=merged.lead, body=merged.body, details=merged.details
    )

    own_items = []
    if _has_new_end(current, after):
        own_items = [key.label for key, ids in own_work.items() if update.ruling.key in ids]
    return UpdateRow(
        ruling=update.ruling,
        parts=compare_revisions(current, after),
        clashes=update.clashes,
        own_items=own_items,
        is_kept=update.ruling.key in draft.kept_rulings,
    )


def _has_new_end(before: Revision, after: Revision) -> bool:
    """Whether a ruling gains a successor or a last day, or has either changed."""
    for name in ("until", "superseded_by"):
        if name in after.details and after.details[name] != before.details.get(name):
            return True
    return False
