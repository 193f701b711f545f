"""Blocks someone, and undoes what they did."""

from dataclasses import dataclass, field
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


@dataclass
class Undone:
    """`left` need a person: someone else has since built on what is to be undone."""

    reverted: list[Article] = field(default_factory=list)
    left: list[Article] = field(default_factory=list)


@write_lock()
def set_blocked(user: User, reason: str, actor: User, *, is_blocked: bool) -> None:
    rank = Rank[user.role.upper()]
    if user == actor or (rank >= Rank.MODERATOR and actor.rank() < Rank.ADMIN):
        raise AccountError("Only an administrator can block a moderator, and nobody themselves.")
    if user.is_blocked != is_blocked:
        User.objects.filter(pk=user.pk).update(
            is_blocked=is_blocked, block_reason=reason * is_blocked
        )
        record_change(
            Action.BLOCK if is_blocked else Action.UNBLOCK,
            actor,
            subject=user.username,
            reason=reason,
        )


@write_lock()
def undo_all(user: User, since: datetime, actor: User) -> Undone:
    """Their edits, proposals and comments, in the games that the actor moderates."""
    scope = {"article__game__in": actor.moderated, "created_at__gte": since}
    theirs = Revision.objects.filter(author=user, **scope)
    for proposal in theirs.filter(state=Revision.State.PENDING):
        reject(proposal, "Its author was blocked.", actor)
    user.comments.filter(**scope).update(is_hidden=True)
    published, undone = theirs.filter(state=Revision.State.PUBLISHED), Undone()
    # Newest first, since a page of theirs may hold the title that an older one has to get back.
    for article in (
        Article.objects.published().filter(pk__in=published.values("article")).order_by("-pk")
    ):
        try:
            with transaction.atomic():
                _undo(
                    operations.reload_article(article),
                    list(published.filter(article=article)),
                    user,
                    actor,
                )
            undone.reverted.append(article)
        except (ArticleError, TitleError):
            undone.left.append(article)
    return undone


def _undo(article: Article, revisions: list[Revision], user: User, actor: User) -> None:
    """Each run of their edits as one merge, newest first, so that others' later edits stay."""
    current, why = operations.live_revision(article), f"Undid edits by {user.username}"
    if len(revisions) == current.number:
        delete(article, why, actor)
        return
    edit, title = edit_of(current, why, actor), article.title
    bases = {each.base_id for each in revisions}
    for revision in (each for each in revisions if each.pk not in bases):
        before = revision.base
        while before is not None and before in revisions:
            before = before.base
        if before is None or before.is_hidden:
            raise ArticleError("There is no earlier text to go back to.")
        edit, clashes = merge_edits(revision, edit_of(before, why, actor), edit)
        if clashes:
            raise ArticleError("A later edit changed the same lines.")
        title = before.title if revision.title == title else title
    operations.edit_article(article, current, edit, Action.REVERT)
    operations.rename(article, title, why, actor)
