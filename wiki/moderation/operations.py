"""What moderators do to pages."""

from wiki.accounts.models import User
from wiki.articles import operations
from wiki.articles.changes import Action, record_change
from wiki.articles.indexing import reindex
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Kind, Revision
from wiki.articles.titles import slug_of, title_key
from wiki.caching.stamps import invalidate_games
from wiki.locking import write_lock
from wiki.moderation.proposals import why_reviewed
from wiki.rulebooks.compiled import is_cited


@write_lock()
def rename(article: Article, title: str, reason: str, actor: User) -> Article:
    """A rename cannot be proposed, and must not slip a page into one that is protected."""
    article = operations.reload_article(article)
    renamed = Article(game=article.game, kind=article.kind, title_key=title_key(title))
    if why_reviewed(actor, article) or why_reviewed(actor, renamed):
        raise ArticleError("Only a moderator can rename a ruling, or to or from a protected title.")
    return operations.rename(article, title, reason, actor)


@write_lock()
def delete(article: Article, reason: str, actor: User) -> None:
    article = operations.reload_article(article)
    if article.kind == Kind.RULING and is_cited(article.game, article.ruling.key):
        raise ArticleError("A published rulebook cites this ruling, so it can only be superseded.")
    if article.kind == Kind.RULING and (older := article.ruling.supersedes.live().first()):
        raise ArticleError(f"This ruling supersedes “{older.article.title}”. Change that first.")
    operations.delete(article, reason, actor)


@write_lock()
def protect(article: Article, reason: str, actor: User, *, is_protected: bool) -> None:
    other_way = Article.objects.filter(pk=article.pk).exclude(is_protected=is_protected)
    if other_way.update(is_protected=is_protected):
        invalidate_games(article.game.slug)
    record_change(
        Action.PROTECT if is_protected else Action.UNPROTECT, actor, article, reason=reason
    )


@write_lock()
def hide(revision: Revision, reason: str, actor: User, *, is_hidden: bool) -> None:
    article = operations.reload_article(revision.article)
    if article.current_id == revision.pk:
        raise ArticleError("The current text cannot be hidden. Revert or edit the article first.")
    article.revisions.filter(pk=revision.pk).update(is_hidden=is_hidden)
    if not article.revisions.filter(title=revision.title, number__gt=0, is_hidden=False).exists():
        forgotten = {title_key(revision.title), slug_of(revision.title, "article")}
        shown = article.revisions.filter(number__gt=0, is_hidden=False).values_list(
            "title", flat=True
        )
        kept = {
            form for title in set(shown) for form in (title_key(title), slug_of(title, "article"))
        }
        article.aliases.filter(value__in=forgotten - kept).delete()
        reindex(article, forgotten)
        invalidate_games(article.game.slug)
    subject = f"revision {revision.number} of"
    record_change(
        Action.HIDE if is_hidden else Action.SHOW, actor, article, subject=subject, reason=reason
    )
