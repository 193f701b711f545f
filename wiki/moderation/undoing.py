"""Undoes what a person did, and keeps what everyone else did."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from wiki.accounts.models import User
from wiki.articles import graph, naming, operations
from wiki.articles.changes import Action, record_change
from wiki.articles.edits import edit_of
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Game, Revision
from wiki.articles.search.indexing import index_articles
from wiki.articles.titles import MAX_TITLE, title_key
from wiki.caching.stamps import invalidate_games
from wiki.locking import write_lock
from wiki.moderation.hiding import set_title_hidden
from wiki.moderation.operations import delete
from wiki.moderation.proposals import reject
from wiki.moderation.replaying import ReplayedTitles, replay_text, replay_titles
from wiki.rulebooks.models import Draft

_BLOCKED_NOTE = "Its author was blocked."


@dataclass(frozen=True)
class UndoResult:
    """What was undone, and what is left to mend by hand."""

    reverted_count: int  # Articles that were put back, with nothing left to mend.
    deleted_count: int
    hidden_comment_count: int
    removed_image_count: int
    skipped: dict[Article, str]  # Each with the reason.
    published_drafts: list[Draft]  # A rulebook is rolled back by a draft, which needs review.


@write_lock()
def undo_work(user: User, since: datetime, actor: User) -> UndoResult:
    """Undoes a person's work since a moment, in the games that the actor moderates."""
    games = actor.moderated_games
    in_scope = {"article__game__in": games, "created_at__gte": since}
    revisions = Revision.objects.filter(author=user, **in_scope)
    for proposal in revisions.filter(state=Revision.State.PENDING):
        reject(proposal, _BLOCKED_NOTE, actor)
    hidden_comment_count = user.comments.filter(is_hidden=False, **in_scope).update(is_hidden=True)

    drafts = user.drafts.filter(game__in=games, changed_at__gte=since)
    drafts.filter(state=Draft.State.PROPOSED).update(
        state=Draft.State.CLOSED,
        note=_BLOCKED_NOTE,
        version=F("version") + 1,
        changed_at=timezone.now(),
    )
    published_drafts = list(drafts.filter(state=Draft.State.PUBLISHED).select_related("game"))

    uploads = list(user.uploads.filter(game__in=games, created_at__gte=since, is_removed=False))
    for upload in uploads:
        user.uploads.filter(pk=upload.pk).update(is_removed=True)
        record_change(Action.HIDE, actor, upload.game, subject=f"the image {upload.file}")

    # An approved proposal is among these, since it is published under its author's name.
    published = revisions.filter(state=Revision.State.PUBLISHED)
    changed_ids = []
    skipped = {}
    for game in Game.objects.filter(pk__in=published.values("article__game")):
        unwanted_ids = set(published.filter(article__game=game).values_list("pk", flat=True))
        edited = game.articles.filter(pk__in=published.values("article"))
        undoing = _GameUndoing(game, unwanted_ids, f"Undid edits by {user.username}", actor)
        undoing.run(list(edited.select_related("game", "current").order_by("pk")))
        changed_ids += [article.pk for article in undoing.changed - undoing.problems.keys()]
        for article, problems in undoing.problems.items():
            skipped[operations.reload_article(article)] = " ".join(problems)
    deleted_count = Article.objects.filter(pk__in=changed_ids, is_deleted=True).count()
    return UndoResult(
        reverted_count=len(changed_ids) - deleted_count,
        deleted_count=deleted_count,
        hidden_comment_count=hidden_comment_count,
        removed_image_count=len(uploads),
        skipped=skipped,
        published_drafts=published_drafts,
    )


class _GameUndoing:
    """Takes some revisions out of a game's articles, and notes what changed and what could not."""

    def __init__(self, game: Game, unwanted_ids: set[int], summary: str, actor: User) -> None:
        self.game = game
        self.unwanted_ids = unwanted_ids
        self.summary = summary
        self.actor = actor
        self.changed: set[Article] = set()
        self.problems: dict[Article, list[str]] = {}

    def run(self, edited: list[Article]) -> None:
        """Deletes new pages to free their titles, and puts back titles before texts use them."""
        titles = {article: replay_titles(article, self.unwanted_ids) for article in edited}
        live = [article for article in edited if article.is_live]
        created = [article for article in live if self._has_only_unwanted_revisions(article)]
        kept = [article for article in live if article not in created]
        undeleted = list(_apply_to_each(self._delete, created))

        new_titles = self._choose_titles({article: titles[article] for article in kept + undeleted})
        naming.exchange_titles(new_titles)
        self._forget_titles(titles)

        refusals = _apply_to_each(self._put_back_text, kept)
        # A ruling cannot be deleted while the text of another says that it is superseded by it.
        refusals |= _apply_to_each(self._delete, undeleted)
        for article, refusal in refusals.items():
            self._note(article, refusal)
        for article in new_titles:
            self._record_title(article)
        for article, replayed in titles.items():
            self._hide_former_titles(article, replayed.unwanted - replayed.wanted)

    def _has_only_unwanted_revisions(self, article: Article) -> bool:
        published = article.revisions.filter(number__gt=0)
        return self.unwanted_ids.issuperset(published.values_list("pk", flat=True))

    def _delete(self, article: Article) -> None:
        delete(article, self.summary, self.actor)
        self.changed.add(article)

    def _choose_titles(self, titles: Mapping[Article, ReplayedTitles]) -> dict[Article, str]:
        """The titles to change. An article whose title is now another's gets it with a number."""
        staying = self.game.articles.published().values_list("title_key", flat=True)
        taken_keys = set(staying)
        movable = []
        for article, replayed in titles.items():
            if replayed.title != article.title or not replayed.wanted:
                taken_keys.remove(article.title_key)
                movable.append(article)
        # A page that only this person has named chooses last, since it may have taken its title.
        movable.sort(key=lambda article: not titles[article].wanted)

        new_titles = {}
        for article in movable:
            wanted = titles[article].title
            title = _unused_title(wanted, taken_keys)
            taken_keys.add(title_key(title))
            if title != wanted:
                self._note(article, f"Another article has the title “{wanted}”.")
            if title != article.title:
                new_titles[article] = title
        return new_titles

    def _forget_titles(self, titles: Mapping[Article, ReplayedTitles]) -> None:
        """Drops the unwanted titles, and gives each back to any article whose old title it was."""
        keys_by_article = {}
        is_any_forgotten = False
        for article, replayed in titles.items():
            keys_by_article[article] = set(map(title_key, replayed.unwanted))
            is_any_forgotten |= naming.forget_titles(article, replayed.unwanted, replayed.wanted)

        keys: set[str] = set().union(*keys_by_article.values())
        for key, article in naming.find_former_holders(self.game, keys):
            replayed_titles = titles.get(article)
            if replayed_titles is None or key in map(title_key, replayed_titles.wanted):
                operations.add_old_title(article, key)

        index_articles(graph.find_hosts(self.game, keys))
        if is_any_forgotten:
            invalidate_games(self.game.slug)

    def _put_back_text(self, article: Article) -> None:
        article = operations.reload_article(article)
        replayed = replay_text(article, self.unwanted_ids)
        if not replayed.edit.says_the_same(operations.live_revision(article)):
            edit = replace(replayed.edit, summary=self.summary, author=self.actor)
            try:
                operations.publish(article, edit, Action.REVERT)
            except ArticleError as error:
                raise ArticleError(f"Its earlier text cannot be saved. {error}") from error
            self.changed.add(article)
        if replayed.problem:
            self._note(article, replayed.problem)

    def _record_title(self, article: Article) -> None:
        """Makes a revision for a new title, unless putting back the text has made one."""
        article = operations.reload_article(article)
        if article.is_deleted:
            return
        current = operations.live_revision(article)
        if current.title != article.title:
            operations.publish(article, edit_of(current, self.summary, self.actor), Action.RENAME)
            self.changed.add(article)

    def _hide_former_titles(self, article: Article, titles: set[str]) -> None:
        """Hides those of the titles that the article has lost, which the log would still quote."""
        article = operations.reload_article(article)
        for title in sorted(titles - {article.title}):
            revision = article.revisions.filter(title=title).earliest("pk")
            set_title_hidden(revision, self.summary, self.actor, is_hidden=True)

    def _note(self, article: Article, problem: str) -> None:
        self.problems.setdefault(article, []).append(problem)


def _apply_to_each(step: Callable[[Article], None], articles: list[Article]) -> dict[Article, str]:
    """Applies a step to each article, and returns the reason for each that refuses.

    Refusals are retried for as long as others succeed, since one article can stand in another's
    way: by including it, or by superseding it.
    """
    while True:
        refusals = {}
        for article in articles:
            try:
                with transaction.atomic():  # A savepoint, so that a refusal changes nothing.
                    step(article)
            except ArticleError as error:
                refusals[article] = str(error)
        if len(refusals) == len(articles):
            return refusals
        articles = list(refusals)


def _unused_title(title: str, taken_keys: Collection[str]) -> str:
    """The first of "Title", "Title (2)", "Title (3)"… that is not taken."""
    candidate = title
    number = 1
    while title_key(candidate) in taken_keys:
        number += 1
        ending = f" ({number})"
        candidate = title[: MAX_TITLE - len(ending)].rstrip() + ending
    return candidate
