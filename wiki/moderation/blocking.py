"""Blocks and unblocks people."""

from datetime import datetime

from wiki.accounts.models import Rank, User
from wiki.accounts.operations import AccountError
from wiki.articles.changes import Action, record_change
from wiki.articles.models import Revision
from wiki.locking import write_lock
from wiki.moderation.hiding import set_summary_hidden
from wiki.moderation.undoing import UndoResult, undo_work


@write_lock()
def set_blocked(
    user: User,
    reason: str,
    actor: User,
    *,
    is_blocked: bool,
    undo_since: datetime | None = None,
    hides_summaries: bool = False,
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
    if hides_summaries:
        _hide_summaries(user, undo_since, reason, actor)
    return undo_work(user, undo_since, actor)


def _hide_summaries(user: User, since: datetime, reason: str, actor: User) -> None:
    revisions = Revision.objects.filter(
        author=user, number__gt=0, created_at__gte=since, article__game__in=actor.moderated_games
    )
    for revision in revisions.exclude(summary="").select_related("article__game"):
        set_summary_hidden(revision, reason, actor, is_hidden=True)


def _save_block(user: User, reason: str, actor: User, *, is_blocked: bool) -> None:
    account = User.objects.filter(pk=user.pk)
    if is_blocked:
        account.update(is_blocked=True, block_reason=reason)
        record_change(Action.BLOCK, actor, subject=user.username, reason=reason)
    else:
        account.update(is_blocked=False, block_reason="")
        record_change(Action.UNBLOCK, actor, subject=user.username, reason=reason)
