"""Hides what must not stay public, from everyone but moderators."""

from wiki.accounts.models import User
from wiki.articles import operations
from wiki.articles.changes import Action, record_change
from wiki.articles.indexing import reindex
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Revision
from wiki.articles.titles import slug_of, title_key
from wiki.caching.stamps import invalidate_games
from wiki.locking import write_lock


@write_lock()
def set_hidden(revision: Revision, reason: str, actor: User, *, is_hidden: bool) -> None:
    """Hides an old revision from all but the game's moderators, or shows it again."""
    article = operations.reload_article(revision.article)
    if article.current_id == revision.pk:
        raise ArticleError("The current text cannot be hidden. Revert or edit the article first.")
    article.revisions.filter(pk=revision.pk).update(is_hidden=is_hidden)
    _forget_title_if_hidden(article, revision.title)
    action = Action.HIDE if is_hidden else Action.SHOW
    record_change(action, actor, article, subject=f"revision {revision.number} of", reason=reason)


def _forget_title_if_hidden(article: Article, title: str) -> None:
    """Stops links, addresses and searches from finding a title that only hidden revisions have."""
    public_revisions = article.revisions.filter(number__gt=0, is_hidden=False)
    public_titles = set(public_revisions.values_list("title", flat=True))
    if title in public_titles:
        return
    # Different titles can share a key or a slug, which must then go on working.
    public_aliases: set[str] = set()
    for public_title in public_titles:
        public_aliases |= _alias_values(public_title)
    hidden_aliases = _alias_values(title)
    article.aliases.filter(value__in=hidden_aliases - public_aliases).delete()
    reindex(article, hidden_aliases)
    invalidate_games(article.game.slug)


def _alias_values(title: str) -> set[str]:
    """The key and the slug that an old title leaves behind as aliases."""
    return {title_key(title), slug_of(title, "article")}
