"""What a draft of a parent's changes does to the rulings that the edition has from that parent.

Nothing is written until the draft is published. A ruling that was superseded sooner would lapse
with whichever rulebook came next, without the rules that take its place.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.db.models import QuerySet

from wiki.accounts.models import User
from wiki.articles.edits import Edit, edit_of, merge_edits
from wiki.articles.limits import ArticleError
from wiki.articles.models import Game, Revision, Ruling
from wiki.articles.operations import edit_article, live_revision
from wiki.rulebooks.models import Draft, InheritedRuling, PublishedRulebook
from wiki.rulebooks.ruling_copies import PlannedDetails
from wiki.text.merge import has_conflict_markers

# The details of a ruling that can change a verdict.
_DECIDING_DETAILS = ("authority", "from", "until", "superseded_by")
_NO_SUCH_ID = "(none)"
_PARENTS_ID = "taken__article__ruling__key"


@dataclass(frozen=True)
class RulingUpdate:
    """An edition's ruling whose original has changed, and the merge of the two.

    `clashes` labels the parts that both games changed, where `merged` has the edition's side.
    """

    ruling: Ruling
    original: Revision
    merged: Edit
    clashes: list[str]

    @property
    def current(self) -> Revision:
        return live_revision(self.ruling.article)

    @property
    def changes_it(self) -> bool:
        return not self.merged.says_the_same(self.current)


class Original(NamedTuple):
    """A parent's ruling, as one of the parent's rulebooks copied it."""

    revision: Revision
    copy: Mapping[str, str]

    @property
    def public_text(self) -> Revision:
        """The revision or, if that has been hidden since, the ruling's current one."""
        if self.revision.is_hidden:
            return live_revision(self.revision.article)
        return self.revision

    def with_text(self, text: Revision) -> Edit:
        """Its authority, dates and successor, with everything else from another revision."""
        details = {name: text.details[name] for name in text.details.keys() - _DECIDING_DETAILS}
        for name in _DECIDING_DETAILS:
            if name in self.revision.details:
                details[name] = self.revision.details[name]
        return Edit(text.body, text.lead, details=details)

    def without_lost_successor(self, edit: Edit, game: Game) -> Edit:
        """Swaps a successor that the game lacks for the day on which the original lapses."""
        details = dict(edit.details)
        successor = details.pop("superseded_by", None)
        if successor is None or game.rulings.live().filter(key=successor).exists():
            return edit
        if "until" in self.copy:
            details.setdefault("until", self.copy["until"])
        return replace(edit, details=details)


def in_own_ids(parents: Edit, own_ids: Mapping[str, str]) -> Edit:
    """A parent's ruling with the edition's ids, which `own_ids` has by the parent's."""
    details = dict(parents.details)
    for name in ("id", "superseded_by"):
        if name in details:
            details[name] = own_ids.get(details[name], _NO_SUCH_ID)
    return replace(parents, details=details)


def find_original(parent: Game, parents_id: str, copy: Mapping[str, str]) -> Original | None:
    """The ruling behind a rulebook's copy, or None if the parent has no such revision."""
    revision = Revision.objects.filter(
        article__ruling__game=parent, article__ruling__key=parents_id, number=copy["revision"]
    ).first()
    if revision is None:
        return None
    return Original(revision, copy)


def inherited_from(parent: Game, game: Game) -> QuerySet[InheritedRuling]:
    return InheritedRuling.objects.filter(ruling__game=game, taken__article__game=parent)


def own_ids_of(inherited: QuerySet[InheritedRuling]) -> dict[str, str]:
    """The edition's id for each ruling, by the parent's id."""
    return dict(inherited.values_list(_PARENTS_ID, "ruling__key"))


def changed_originals(game: Game, rulebook: PublishedRulebook) -> list[str]:
    """The parent's ids of the edition's live rulings, where `rulebook` has a newer revision."""
    copies = rulebook.data["rulings"]
    live = inherited_from(rulebook.game, game).filter(ruling__article__is_deleted=False)
    changed = []
    for parents_id, taken_number in live.values_list(_PARENTS_ID, "taken__number"):
        if parents_id in copies and copies[parents_id]["revision"] > taken_number:
            changed.append(parents_id)
    return sorted(changed)


def ruling_updates(draft: Draft) -> list[RulingUpdate]:
    """The updates that an open draft brings from a parent, with any that it is to leave out."""
    rulebook = draft.parent_rulebook
    if rulebook is None or not draft.is_open:
        return []
    copies = rulebook.data["rulings"]
    all_inherited = inherited_from(rulebook.game, draft.game)
    own_ids = own_ids_of(all_inherited)

    updates = []
    for parents_id in changed_originals(draft.game, rulebook):
        original = find_original(rulebook.game, parents_id, copies[parents_id])
        if original is not None:
            inherited = all_inherited.get(ruling__key=own_ids[parents_id])
            updates.append(_merge(inherited, original, own_ids))
    return updates


def _merge(
    inherited: InheritedRuling, original: Original, own_ids: Mapping[str, str]
) -> RulingUpdate:
    # A deleted ruling's newer words may be why it went.
    text = inherited.taken if original.revision.article.is_deleted else original.public_text
    base = in_own_ids(edit_of(inherited.taken, "", None), own_ids)
    parents = in_own_ids(original.with_text(text), own_ids)
    own = edit_of(live_revision(inherited.ruling.article), "", None)

    merged, clashes = merge_edits(base, own, parents)
    merged = original.without_lost_successor(merged, inherited.ruling.game)
    if has_conflict_markers(merged.body):
        merged = replace(merged, body=own.body)
    labels = list(dict.fromkeys(clash.label for clash in clashes))
    return RulingUpdate(inherited.ruling, original.revision, merged, labels)


def planned_details(draft: Draft) -> PlannedDetails:
    """The details that publishing a draft would give to rulings. Most drafts change none."""
    planned = {}
    for update in ruling_updates(draft):
        if update.ruling.key not in draft.kept_rulings:
            planned[update.ruling.key] = update.merged.details
    return planned


def apply_ruling_updates(draft: Draft, actor: User) -> None:
    """Edits the rulings, as a step of publishing. Raises `ArticleError`.

    An update that is left out counts as taken too, so that it is not offered again.
    """
    assert draft.parent_rulebook is not None
    summary = f"Took the changes of {draft.parent_rulebook.game}"
    # Successors are removed before any is added, or a reversed pair would make a circle midway.
    updates = sorted(ruling_updates(draft), key=lambda each: "superseded_by" in each.merged.details)
    for update in updates:
        InheritedRuling.objects.filter(ruling=update.ruling).update(taken=update.original)
        if update.ruling.key in draft.kept_rulings:
            continue
        article = update.ruling.article
        try:
            edit_article(
                article, update.current, replace(update.merged, summary=summary, author=actor)
            )
        except ArticleError as error:
            raise ArticleError(
                f"“{article.title}” cannot take the parent’s change. {error}"
            ) from None
