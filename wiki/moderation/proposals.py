"""An edit is published at once, or proposed and then reviewed."""

from dataclasses import replace

from wiki.accounts.models import Rank, User
from wiki.accounts.throttle import throttle
from wiki.articles import graph, operations
from wiki.articles.changes import Action, record_change
from wiki.articles.edits import ConflictError, Edit, edit_of, rebase
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Game, Kind, Revision
from wiki.locking import write_lock

State = Revision.State


def why_reviewed(user: User, article: Article) -> str:
    """Why this person's change to it would wait for a moderator. Blank if it would not."""
    standing = user.rank(article.game)
    if standing >= Rank.MODERATOR:
        return ""
    if standing < Rank.TRUSTED:
        return "A moderator will review your change before it appears."
    if article.kind == Kind.RULING:
        return "This game’s moderators review every change to a ruling."
    if article.is_protected:
        return "This page is protected, so a moderator will review your change."
    titles = graph.titles_of([article]) if article.pk else {article.title_key}
    if host := graph.protector(article.game, titles):
        return f"“{host.title}” is protected and includes this page, so your change is reviewed."
    return ""


@write_lock()
def submit_new(game: Game, title: str, kind: Kind, edit: Edit) -> Revision:
    return _submit(
        operations.reload_article(operations.create_empty_article(game, title, kind)),
        edit,
        Action.CREATE,
    )


@write_lock()
def submit(article: Article, base: Revision, edit: Edit, action: Action = Action.EDIT) -> Revision:
    """Returns the revision: published, pending, or the current one if nothing changed."""
    article = operations.reload_article(article)
    current = operations.live_revision(article)
    edit = rebase(edit, base, current)
    return current if edit.says_the_same(current) else _submit(article, edit, action)


def _submit(article: Article, edit: Edit, action: Action) -> Revision:
    if not why_reviewed(edit.author, article):
        return operations.publish(article, edit, action)
    throttle("proposals", edit.author)
    return operations.save_revision(article, edit, state=State.PENDING)


def up_to_date(proposal: Revision) -> Edit:
    """What approving it would publish. Raises `ConflictError` if later edits clash with it."""
    edit, article = edit_of(proposal, proposal.summary, proposal.author), proposal.article
    return rebase(edit, proposal.base, operations.live_revision(article)) if proposal.base else edit


@write_lock()
def approve(
    proposal: Revision, note: str, reviewer: User, settled: tuple[Revision, str] | None
) -> Article:
    """`settled` is the reviewer's own text for a conflict, and the revision that they saw."""
    proposal = _decide(proposal, State.APPROVED, note, reviewer)
    article = proposal.article
    try:
        edit = up_to_date(proposal)
    except ConflictError as conflict:
        if settled is None or settled[0] != conflict.current:
            raise
        edit = replace(conflict.edit, body=settled[1])
    if article.current is None or not edit.says_the_same(article.current):
        published = operations.publish(article, edit)
        article.revisions.filter(pk=published.pk).update(reviewer_name=reviewer.username)
    record_change(
        Action.APPROVE,
        reviewer,
        article,
        subject=f"a proposal by {proposal.author_name or 'an import'} for",
        reason=note,
    )
    return article


@write_lock()
def reject(proposal: Revision, note: str, reviewer: User) -> None:
    """The log is public, so it names neither a title that was never published nor the reason."""
    article = _decide(proposal, State.REJECTED, note, reviewer).article
    subject = f"a proposal by {proposal.author_name or 'an import'}" + " for" * article.is_live
    record_change(
        Action.REJECT, reviewer, article if article.is_live else article.game, subject=subject
    )


def _decide(proposal: Revision, state: State, note: str, reviewer: User) -> Revision:
    article = operations.reload_article(proposal.article)
    pending = article.revisions.filter(pk=proposal.pk, state=State.PENDING)
    if not pending.update(state=state, reviewer_name=reviewer.username, review_note=note):
        raise ArticleError("This proposal has already been reviewed.")
    return article.revisions.get(pk=proposal.pk)
