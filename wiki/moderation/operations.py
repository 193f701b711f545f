"""Renames, reverts, deletes and protects, under the rules of review and of rulings.

The plain changes, which check nothing about people or rulebooks, are in `wiki.articles.operations`.
"""

from wiki.accounts.models import User
from wiki.articles import operations
from wiki.articles.changes import Action, record_change
from wiki.articles.edits import edit_of
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Kind, Revision
from wiki.articles.titles import title_key
from wiki.caching.stamps import invalidate_games
from wiki.locking import write_lock
from wiki.moderation.proposals import review_reason, submit_edit
from wiki.rulebooks.compiled import is_cited


@write_lock()
def rename(article: Article, title: str, reason: str, actor: User) -> Article:
    """Renames an article, if the actor could edit it unreviewed under both titles.

    A rename cannot be proposed. The new title is checked so that a page cannot be slipped into a
    protected one that includes that title.
    """
    article = operations.reload_article(article)
    under_new_title = Article(game=article.game, kind=article.kind, title_key=title_key(title))
    if review_reason(actor, article) or review_reason(actor, under_new_title):
        raise ArticleError("Only a moderator can rename a ruling, or to or from a protected title.")
    return operations.rename(article, title, reason, actor)


@write_lock()
def revert(article: Article, base: Revision, old: Revision, reason: str, actor: User) -> Revision:
    """Puts back an old revision's text and title, or proposes its text if the actor needs review.

    `base` is the revision that the actor compared it with. Returns the proposal, or the article's
    new current revision.
    """
    article = operations.reload_article(article)
    before = operations.live_revision(article)
    may_rename = not review_reason(actor, article)
    summary = f"Reverted to revision {old.number}"
    if reason:
        summary += f": {reason}"

    result = submit_edit(article, base, edit_of(old, summary, actor), Action.REVERT)
    if may_rename and old.title != article.title:
        renamed = rename(article, old.title, summary, actor)
        result = operations.live_revision(renamed)
    if result == before:
        raise ArticleError("That would change nothing that you may change.")
    return result


@write_lock()
def delete(article: Article, reason: str, actor: User) -> None:
    """Deletes an article, unless it is a ruling that a rulebook or another ruling depends on."""
    article = operations.reload_article(article)
    if article.kind == Kind.RULING:
        _check_ruling_is_unused(article)
    operations.delete(article, reason, actor)


def _check_ruling_is_unused(article: Article) -> None:
    if is_cited(article.game, article.ruling.key):
        raise ArticleError("A published rulebook cites this ruling, so it can only be superseded.")
    older = article.ruling.supersedes.live().first()
    if older is not None:
        raise ArticleError(f"This ruling supersedes “{older.article.title}”. Change that first.")


@write_lock()
def set_protected(article: Article, reason: str, actor: User, *, is_protected: bool) -> None:
    needs_changing = Article.objects.filter(pk=article.pk).exclude(is_protected=is_protected)
    changed_rows = needs_changing.update(is_protected=is_protected)
    if changed_rows:
        invalidate_games(article.game.slug)
    action = Action.PROTECT if is_protected else Action.UNPROTECT
    record_change(action, actor, article, reason=reason)
