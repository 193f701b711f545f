"""The template context of a draft's review: what publishing the draft now would do."""

from typing import NamedTuple

from resolver.authoring.plain_english import rule_text
from resolver.rulebook import Rulebook, Ruling
from wiki.articles.models import Game
from wiki.drafts.checking import CheckedDraft, check_draft
from wiki.drafts.citing import citing_items, newly_lapsing_items
from wiki.drafts.documents import compare_documents
from wiki.drafts.impact import Impact
from wiki.drafts.merging import ItemClash, is_mergeable, merge_draft
from wiki.drafts.operations import changes_nothing, rulings_digest
from wiki.drafts.presenting.links import link_problems
from wiki.drafts.superseding import newly_lapsing_rules
from wiki.rulebooks.compiled import find_rulebook
from wiki.rulebooks.models import Draft
from wiki.rulebooks.operations import editable_document
from wiki.rulebooks.ruling_copies import edited_since


class EditedRuling(NamedTuple):
    """A ruling that has changed since the newest rulebook, and all that cites it."""

    ruling: Ruling
    cited_by: list[str]


class LapsingRuleRow(NamedTuple):
    """A rule, ability or kind of effect that would lapse, with its old and new rulings."""

    # What its checkbox sends.
    choice: str
    text: str
    ruling: Ruling
    successor: Ruling


def review_context(draft: Draft) -> dict[str, object]:
    """Compares a draft with the newest rulebook, after merging in whatever the draft lacks."""
    game = draft.game
    # Read first, so that a ruling which changes while this page is built stops the publishing.
    seen_rulings = rulings_digest(game)
    newest = game.rulebooks.first()
    newest_dated = find_rulebook(game)
    published = newest_dated.rulebook if newest_dated else None
    is_behind = newest != draft.base

    document = draft.data
    clashes: list[ItemClash] = []
    if is_behind and not draft.is_unreadable and is_mergeable(document):
        document, clashes = merge_draft(draft, newest, {})
    # Until every clash is settled there is no merged rulebook to check.
    rulebook, problems = CheckedDraft(None, ()) if clashes else check_draft(draft, document)

    impact = None
    edited_rulings = []
    lapsing_rows = []
    if rulebook is not None:
        edited_rulings = _edited_rulings(game, rulebook, published)
        lapsing_rows = _lapsing_rows(rulebook, published)
        if draft.is_open:
            impact = Impact(draft, published, rulebook)

    newest_document = editable_document(newest.data) if newest else {}
    return {
        "game": game,
        "draft": draft,
        "seen": newest.number if newest else 0,
        "rulings": seen_rulings,
        "is_behind": is_behind,
        "clashes": clashes,
        "problems": link_problems(draft, document, problems),
        "parts": compare_documents(newest_document, document),
        "impact": impact,
        "changes_nothing": impact is not None and changes_nothing(draft, document),
        "edited": edited_rulings,
        "lapsing": lapsing_rows,
    }


def _edited_rulings(
    game: Game, rulebook: Rulebook, published: Rulebook | None
) -> list[EditedRuling]:
    if published is None:
        return []
    edited_ids = edited_since(game, published)
    edited = []
    for ruling_id, ruling in rulebook.rulings.items():
        if ruling_id in edited_ids:
            rule_ids = [rule.id for rule in rulebook.rules.values() if ruling in rule.cites]
            labels = [item.label for item in citing_items(rulebook, [ruling_id])]
            edited.append(EditedRuling(ruling, rule_ids + labels))
    return edited


def _lapsing_rows(rulebook: Rulebook, published: Rulebook | None) -> list[LapsingRuleRow]:
    rows = []
    for rule, ruling, successor in newly_lapsing_rules(rulebook, published):
        choice = f"{rule.id} {successor.id}"
        rows.append(LapsingRuleRow(choice, rule_text(rule, rulebook), ruling, successor))
    for lapse in newly_lapsing_items(rulebook, published):
        rows.append(LapsingRuleRow(lapse.choice, lapse.text, lapse.ruling, lapse.successor))
    return rows
