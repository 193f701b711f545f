"""Decides whether an edit is published at once or proposed, and reviews the proposals.

A proposal is a revision that has no number. Approving it publishes a copy.
"""

from dataclasses import dataclass, replace

from wiki.accounts.models import Rank, User
from wiki.accounts.throttle import throttle
from wiki.articles import graph, operations
from wiki.articles.changes import Action, record_change
from wiki.articles.edits import ConflictError, Edit, edit_of, rebase
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Game, Kind, Revision
from wiki.locking import write_lock


@dataclass(frozen=True)
class SettledText:
    """The text with which a reviewer settled a conflict between a proposal and later edits."""

    base_number: int  # The article's current revision when the reviewer saw the conflict.
    body: str


def review_reason(user: User, article: Article) -> str:
    """Why the user's change to the article would wait for a moderator, or "" if it would not.

    The article may be unsaved, to ask about a title that nobody has written yet.
    """
    rank = user.rank(article.game)
    if rank >= Rank.MODERATOR:
        return ""
    if rank < Rank.TRUSTED:
        return "A moderator will review your change before it appears."
    if article.kind == Kind.RULING:
        return "This game’s moderators review every change to a ruling."
    if article.is_protected:
        return "This page is protected, so a moderator will review your change."
    titles = graph.titles_of([article]) if article.pk else {article.title_key}
    host = graph.find_protected_host(article.game, titles)
    if host:
        return f"“{host.title}” is protected and includes this page, so your change is reviewed."
    return ""


@write_lock()
def submit_new_article(
    game: Game, title: str, kind: Kind, edit: Edit, supersedes: Article | None = None
) -> Revision:
    """Publishes or proposes a new article, and returns its first revision.

    `supersedes` is a ruling that the new one replaces. It is left alone if the new ruling is only
    proposed.
    """
    article = operations.create_empty_article(game, title, kind)
    revision = _publish_or_propose(operations.reload_article(article), edit, Action.CREATE)
    if supersedes is not None and revision.number is not None:
        _mark_superseded(supersedes, revision)
    return revision


def _mark_superseded(older: Article, successor: Revision) -> None:
    current = operations.live_revision(older)
    edit = edit_of(current, f"Superseded by “{successor.title}”", successor.author)
    details = {**current.details, "superseded_by": successor.details["id"]}
    submit_edit(older, current, replace(edit, details=details))


@write_lock()
def submit_edit(
    article: Article, base: Revision, edit: Edit, action: Action = Action.EDIT
) -> Revision:
    """Merges an edit with those saved since `base`, and then publishes or proposes it.

    Returns the new revision, or the current one if the edit changes nothing. Raises
    `ConflictError` if the edits clash.
    """
    article = operations.reload_article(article)
    current = operations.live_revision(article)
    edit = rebase(edit, base, current)
    if edit.says_the_same(current):
        return current
    return _publish_or_propose(article, edit, action)


def _publish_or_propose(article: Article, edit: Edit, action: Action) -> Revision:
    if review_reason(edit.author, article):
        throttle("proposals", edit.author)
        return operations.save_revision(article, edit, state=Revision.State.PENDING)
    return operations.publish(article, edit, action)


def rebase_proposal(proposal: Revision) -> Edit:
    """The edit that approval would publish. Raises `ConflictError` if later edits clash with it."""
    edit = edit_of(proposal, proposal.summary, proposal.author)
    if proposal.base is None:  # It proposes a new article.
        return edit
    return rebase(edit, proposal.base, operations.live_revision(proposal.article))


@write_lock()
def approve(proposal: Revision, note: str, reviewer: User, settled: SettledText | None) -> Article:
    """Publishes a proposal under its author's name, merged with any later edits.

    Raises `ConflictError` if they clash, unless `settled` was written against the current revision.
    """
    proposal = _close(proposal, Revision.State.APPROVED, note, reviewer)
    article = proposal.article
    try:
        edit = rebase_proposal(proposal)
    except ConflictError as conflict:
        if settled is None or settled.base_number != conflict.current.number:
            raise
        edit = replace(conflict.edit, body=settled.body)

    if article.current is None or not edit.says_the_same(article.current):
        published = operations.publish(article, edit)
        article.revisions.filter(pk=published.pk).update(reviewer_name=reviewer.username)
    subject = f"{_describe(proposal)} for"
    record_change(Action.APPROVE, reviewer, article, subject=subject, reason=note)
    return article


@write_lock()
def reject(proposal: Revision, note: str, reviewer: User) -> None:
    """Rejects a proposal, with a note for its author.

    The log is public, so it gets neither the note nor the title of an unpublished article.
    """
    proposal = _close(proposal, Revision.State.REJECTED, note, reviewer)
    article = proposal.article
    if article.is_live:
        record_change(Action.REJECT, reviewer, article, subject=f"{_describe(proposal)} for")
    else:
        record_change(Action.REJECT, reviewer, article.game, subject=_describe(proposal))


def _close(proposal: Revision, state: Revision.State, note: str, reviewer: User) -> Revision:
    """Records the review of a pending proposal, and returns it reloaded with its article."""
    article = operations.reload_article(proposal.article)
    pending = article.revisions.filter(pk=proposal.pk, state=Revision.State.PENDING)
    changed_rows = pending.update(state=state, reviewer_name=reviewer.username, review_note=note)
    if not changed_rows:
        raise ArticleError("This proposal has already been reviewed.")
    return article.revisions.get(pk=proposal.pk)


def _describe(proposal: Revision) -> str:
    """The proposal in words for the log."""
    author = proposal.author_name or "an import"
    return f"a proposal by {author}"
