"""Copies into an edition the parent's rulings that the parent's newer rules need."""

from dataclasses import replace

from wiki.articles import graph
from wiki.articles.edits import edit_of
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Game, Kind
from wiki.articles.operations import create_article, live_revision
from wiki.articles.titles import MAX_TITLE, TitleError, title_key, unused_name
from wiki.drafts.inherited_rulings import (
    Original,
    changed_originals,
    find_original,
    in_own_ids,
    inherited_from,
    own_ids_of,
)
from wiki.drafts.operations import DraftError
from wiki.editions.citations import cited_ids
from wiki.rulebooks.models import InheritedRuling, PublishedRulebook

_LONGEST_ID = 80
_ROOM_FOR_A_NUMBER = 5


class RulingBringer:
    """One run of copying. The caller holds the write lock.

    `own_ids` has the edition's id for each of the parent's. `brought` lists the new rulings' ids.
    """

    def __init__(self, game: Game, rulebook: PublishedRulebook, summary: str) -> None:
        self.game = game
        self.rulebook = rulebook
        self.summary = summary
        self.copies = rulebook.data["rulings"]
        self.inherited = inherited_from(rulebook.game, game)
        self.own_ids = own_ids_of(self.inherited)
        self.brought: list[str] = []

    def bring_all(self) -> None:
        """Brings what the rules cite, and the successors of rulings that the edition has."""
        for parents_id in sorted(cited_ids(self.rulebook.data)):
            self._bring(parents_id)
        for parents_id in changed_originals(self.game, self.rulebook):
            self._bring_successor_of(parents_id)

    def _bring_successor_of(self, parents_id: str) -> None:
        if successor := self.copies[parents_id].get("superseded_by"):
            self._bring(successor)

    def _bring(self, parents_id: str) -> None:
        # This also leaves alone a ruling that the edition had, and has deleted.
        if parents_id in self.own_ids:
            return
        original = None
        if parents_id in self.copies:
            original = find_original(self.rulebook.game, parents_id, self.copies[parents_id])
        if original is None or original.revision.article.is_deleted:
            # Whatever cites it must show an error, and not cite another ruling with the same id.
            self.own_ids[parents_id] = self._free_id(parents_id)
            return

        if self._adopt_twin(parents_id, original):
            self._bring_successor_of(parents_id)
            return
        self.own_ids[parents_id] = self._free_id(parents_id)
        # A superseded ruling names its successor, so the successor must be created first.
        self._bring_successor_of(parents_id)
        self._create(original)

    def _adopt_twin(self, parents_id: str, original: Original) -> bool:
        """Ties the original to a ruling that is a copy of it in all but record, if there is one."""
        untied = self.game.rulings.live().exclude(pk__in=self.inherited.values("ruling"))
        twin = untied.filter(key=parents_id).first()
        if twin is None:
            return False
        content = edit_of(live_revision(twin.article), "", None)
        for revision in original.revision.article.revisions.filter(number__gt=0):
            if content.says_the_same(revision):
                InheritedRuling.objects.create(ruling=twin, taken=revision)
                self.own_ids[parents_id] = twin.key
                return True
        return False

    def _create(self, original: Original) -> None:
        edit = in_own_ids(original.with_text(original.public_text), self.own_ids)
        edit = replace(original.without_lost_successor(edit, self.game), summary=self.summary)
        title = original.revision.article.title
        try:
            article = create_article(self.game, self._free_title(title), Kind.RULING, edit)
        except (ArticleError, TitleError) as error:
            raise DraftError(f"“{title}” cannot be copied as it stands. {error}") from None
        InheritedRuling.objects.create(ruling=article.ruling, taken=original.revision)
        self.brought.append(article.ruling.key)

    def _free_id(self, parents_id: str) -> str:
        def is_taken(id: str) -> bool:
            is_another_originals = id != parents_id and id in self.copies
            is_promised = id in self.own_ids.values()
            return is_another_originals or is_promised or self.game.rulings.filter(key=id).exists()

        if not is_taken(parents_id):
            return parents_id
        return unused_name(parents_id[: _LONGEST_ID - _ROOM_FOR_A_NUMBER].rstrip("-"), is_taken)

    def _free_title(self, parents_title: str) -> str:
        def is_taken(title: str) -> bool:
            articles = Article.objects.published()
            return bool(graph.find_by_title(self.game, [title_key(title)], articles))

        if not is_taken(parents_title):
            return parents_title
        return unused_name(parents_title[: MAX_TITLE - _ROOM_FOR_A_NUMBER], is_taken)
