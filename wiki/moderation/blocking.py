"""Blocks a person, and undoes what they did."""

from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from wiki.accounts.models import Rank, User
from wiki.accounts.operations import AccountError
from wiki.articles import operations
from wiki.articles.changes import Action, record_change
from wiki.articles.edits import edit_of, merge_edits
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Revision
from wiki.articles.titles import TitleError
from wiki.locking import write_lock
from wiki.moderation.operations import delete
from wiki.moderation.proposals import reject


@dataclass(frozen=True)
class UndoResult:
    """What became of the articles that a person had edited."""

    reverted: list[Article]
    skipped: list[Article]  # Someone else has built on the edits, so they need mending by hand.


@write_lock()
def set_blocked(
    user: User, reason: str, actor: User, *, is_blocked: bool, undo_since: datetime | None = None
) -> UndoResult | None:
    """Blocks or unblocks a person, and undoes their work since `undo_since` if that is given."""
    # By role, since the rank of a moderator who is already blocked is the lowest.
    is_moderator = user.role_rank >= Rank.MODERATOR
    if user == actor or (is_moderator and actor.rank() < Rank.ADMIN):
        raise AccountError("Only an administrator can block a moderator, and nobody themselves.")
    if user.is_blocked != is_blocked:
        _save_block(user, reason, actor, is_blocked=is_blocked)
    if undo_since is None:
        return None
    return _undo_work(user, undo_since, actor)


def _save_block(user: User, reason: str, actor: User, *, is_blocked: bool) -> None:
    account = User.objects.filter(pk=user.pk)
    if is_blocked:
        account.update(is_blocked=True, block_reason=reason)
        record_change(Action.BLOCK, actor, subject=user.username, reason=reason)
    else:
        account.update(is_blocked=False, block_reason="")
        record_change(Action.UNBLOCK, actor, subject=user.username, reason=reason)


def _undo_work(user: User, since: datetime, actor: User) -> UndoResult:
    """Undoes a person's proposals, comments and edits in the games that the actor moderates."""
    in_scope = {"article__game__in": actor.moderated_games, "created_at__gte": since}
    revisions = Revision.objects.filter(author=user, **in_scope)
    for proposal in revisions.filter(state=Revision.State.PENDING):
        reject(proposal, "Its author was blocked.", actor)
    user.comments.filter(**in_scope).update(is_hidden=True)

    published = revisions.filter(state=Revision.State.PUBLISHED)
    edited = Article.objects.published().filter(pk__in=published.values("article"))
    summary = f"Undid edits by {user.username}"
    reverted = []
    skipped = []
    # Newest first, since a page of theirs may hold the title that an older one has to get back.
    for article in edited.order_by("-pk"):
        try:
            _undo_revisions(article, list(published.filter(article=article)), summary, actor)
        except (ArticleError, TitleError):
            skipped.append(article)
        else:
            reverted.append(article)
    return UndoResult(reverted, skipped)


@transaction.atomic  # A savepoint, so that an article that fails is left whole.
def _undo_revisions(article: Article, unwanted: list[Revision], summary: str, actor: User) -> None:
    """Takes some revisions' changes out of an article, and keeps everyone else's.

    `unwanted` is newest first. Each unbroken run of them is reversed by one three-way merge. An
    article that has no other revisions is deleted.
    """
    article = operations.reload_article(article)
    current = operations.live_revision(article)
    if len(unwanted) == current.number:
        delete(article, summary, actor)
        return

    edit = edit_of(current, summary, actor)
    title = article.title
    for last_of_run in _last_of_each_run(unwanted):
        before_run = _revision_before_run(last_of_run, unwanted)
        edit, clashes = merge_edits(last_of_run, edit_of(before_run, summary, actor), edit)
        if clashes:
            raise ArticleError("A later edit changed the same lines.")
        if last_of_run.title == title:  # Otherwise someone has renamed the article since.
            title = before_run.title
    operations.edit_article(article, current, edit, Action.REVERT)
    operations.rename(article, title, summary, actor)


def _last_of_each_run(revisions: list[Revision]) -> list[Revision]:
    """The revisions on which no other in the list is based."""
    base_ids = {revision.base_id for revision in revisions}
    return [revision for revision in revisions if revision.pk not in base_ids]


def _revision_before_run(last_of_run: Revision, unwanted: list[Revision]) -> Revision:
    """The revision that a run of unwanted ones began from, which must not be hidden."""
    earlier = last_of_run.base
    while earlier is not None and earlier in unwanted:
        earlier = earlier.base
    if earlier is None or earlier.is_hidden:
        raise ArticleError("There is no earlier text to go back to.")
    return earlier
