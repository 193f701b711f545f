"""Decides whether an edit is published at once or proposed, and reviews the proposals.

A proposal is a revision that has no number. Approving it publishes a copy. Amending it closes it
and makes another, so a reviewer can approve only the text that they were shown.
"""

from dataclasses import dataclass, replace

from django.db.models import Q

from wiki.accounts.models import Rank, User
from wiki.accounts.throttle import throttle
from wiki.articles import graph, operations
from wiki.articles.changes import Action, record_change
from wiki.articles.edits import ConflictError, Edit, edit_of, rebase
from wiki.articles.limits import ArticleError
from wiki.articles.models import SUPERSEDED_SUMMARY, Article, Game, Kind, Revision
from wiki.articles.titles import clean_title
from wiki.locking import write_lock
from wiki.profiles.naming import follow_name

_WHY_CLOSED = {
    Revision.State.APPROVED: "This proposal has already been reviewed, and was approved.",
    Revision.State.REJECTED: "This proposal has already been reviewed, and was rejected.",
    Revision.State.WITHDRAWN: "This proposal has been withdrawn by its author.",
    Revision.State.AMENDED: "This proposal has been amended, and a newer one has taken its place.",
}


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
    seen = operations.live_revision(older)
    older = operations.reload_article(older)
    current = operations.live_revision(older)
    if current.details.get("superseded_by") != seen.details.get("superseded_by"):
        raise ArticleError(f"Someone else has just changed what supersedes “{older.title}”.")
    # The summary does not name the successor, whose title may have to be hidden later.
    edit = edit_of(current, SUPERSEDED_SUMMARY, successor.author)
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


@write_lock()
def amend_new_article(proposal: Revision, title: str, kind: Kind, edit: Edit) -> Revision:
    """Submits a new article in place of its author's pending proposal of one."""
    _close(proposal, Revision.State.AMENDED)
    amendment = submit_new_article(proposal.article.game, title, kind, edit)
    _link_amendment(proposal, amendment)
    return amendment


@write_lock()
def amend_edit(proposal: Revision, base: Revision, edit: Edit) -> Revision:
    """Submits an edit in place of its author's pending proposal."""
    _close(proposal, Revision.State.AMENDED)
    amendment = submit_edit(proposal.article, base, edit)
    _link_amendment(proposal, amendment)
    return amendment


def _link_amendment(proposal: Revision, amendment: Revision) -> None:
    """Points a proposal, and those that it took the place of, straight at the newest version."""
    Revision.objects.filter(Q(pk=proposal.pk) | Q(amendment=proposal)).update(amendment=amendment)


@write_lock()
def withdraw(proposal: Revision) -> None:
    """Takes a proposal out of the queue, for its author. It was never public, so is not logged."""
    _close(proposal, Revision.State.WITHDRAWN)


def rebase_proposal(proposal: Revision) -> Edit:
    """The edit that approval would publish. Raises `ConflictError` if later edits clash with it."""
    edit = edit_of(proposal, proposal.summary, proposal.author)
    if proposal.base is None:  # It proposes a new article.
        return edit
    return rebase(edit, proposal.base, operations.live_revision(proposal.article))


@write_lock()
def approve(
    proposal: Revision, note: str, reviewer: User, settled: SettledText | None, title: str = ""
) -> Article:
    """Publishes a proposal under its author's name, merged with any later edits.

    Raises `ConflictError` if they clash, unless `settled` was written against the current revision.
    `title` replaces the one proposed for a new article. The note is only for the author.
    """
    proposal = _close(proposal, Revision.State.APPROVED, note, reviewer.username)
    if proposal.is_hidden:
        raise ArticleError(
            "This proposal is hidden, and approving it would make it public. Unhide it first."
        )
    article = proposal.article
    if title and article.current is None:
        article.title = clean_title(title)
    try:
        edit = rebase_proposal(proposal)
    except ConflictError as conflict:
        if settled is None or settled.base_number != conflict.current.number:
            raise
        edit = replace(conflict.edit, body=settled.body)

    if article.current is None or not edit.says_the_same(article.current):
        before = article.current
        published = operations.publish(article, edit)
        article.revisions.filter(pk=published.pk).update(reviewer_name=reviewer.username)
        if before and article.kind == Kind.PROFILE:
            article = follow_name(published.article, before.details, reviewer)
    record_proposal_change(Action.APPROVE, reviewer, proposal)
    return article


@write_lock()
def reject(proposal: Revision, note: str, reviewer: User) -> None:
    """Rejects a proposal, with a note that is only for its author."""
    proposal = _close(proposal, Revision.State.REJECTED, note, reviewer.username)
    record_proposal_change(Action.REJECT, reviewer, proposal)


def record_proposal_change(action: Action, actor: User, proposal: Revision) -> None:
    """Logs an action on a proposal. The log is public, so it names no unpublished article."""
    author = proposal.author_name or "an import"
    subject = f"a proposal by {author}"
    article = proposal.article
    if article.is_live:
        record_change(action, actor, article, subject=f"{subject} for")
    else:
        record_change(action, actor, article.game, subject=subject)


def _close(
    proposal: Revision, state: Revision.State, note: str = "", reviewer_name: str = ""
) -> Revision:
    """Records what became of a pending proposal, and returns it reloaded with its article."""
    article = operations.reload_article(proposal.article)
    proposal = article.revisions.get(pk=proposal.pk)
    if proposal.state != Revision.State.PENDING:
        raise ArticleError(_WHY_CLOSED[Revision.State(proposal.state)])
    proposal.state = state
    proposal.reviewer_name = reviewer_name
    proposal.review_note = note
    proposal.save(update_fields=["state", "reviewer_name", "review_note"])
    return proposal
