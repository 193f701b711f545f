"""The operations that change an article, each in one transaction.

None checks who is asking: `wiki.moderation` does that, and then calls these.
"""

from typing import Any

from django.conf import settings

from wiki.articles import graph
from wiki.articles.changes import Action, record_change
from wiki.articles.edits import Edit, edit_of, rebase
from wiki.articles.limits import ArticleError
from wiki.articles.markup.includes import expand_article
from wiki.articles.markup.outline import check_typed_size
from wiki.articles.models import Alias, Article, Game, Kind, Link, Revision
from wiki.articles.naming import keep_old_names, require_free, take_title
from wiki.articles.ruling_details import apply_details, check_details
from wiki.articles.search.indexing import parse_or_empty, reindex
from wiki.articles.titles import clean_title, title_key
from wiki.caching.stamps import invalidate_games
from wiki.locking import write_lock
from wiki.text.merge import has_conflict_markers

_LONGEST_SUMMARY = 500
_LONGEST_TARGET = 600  # PostgreSQL cannot index much more.


def reload_article(article: Article) -> Article:
    """The article as it is now. The caller holds the write lock, so it will stay so."""
    return Article.objects.select_related("game", "current").get(pk=article.pk)


def create_empty_article(game: Game, title: str, kind: Kind) -> Article:
    """Creates an article with no text. Nobody can see it yet, and its title stays free."""
    title = clean_title(title)
    article = Article(game=game, kind=kind, title=title, title_key=title_key(title))
    require_free(article, title)
    article.save()
    return article


@write_lock()
def create_article(game: Game, title: str, kind: Kind, edit: Edit) -> Article:
    article = create_empty_article(game, title, kind)
    publish(article, edit)
    return article


@write_lock()
def edit_article(
    article: Article, base: Revision, edit: Edit, action: Action = Action.EDIT
) -> Revision:
    """Publishes an edit that began from `base`, and returns the revision that is now current.

    An edit that changes nothing makes no revision.
    """
    article = reload_article(article)
    current = live_revision(article)
    edit = rebase(edit, base, current)
    if edit.says_the_same(current):
        return current
    return publish(article, edit, action)


def live_revision(article: Article) -> Revision:
    """The current revision. Raises `ArticleError` if the article has been deleted."""
    if article.current is None or article.is_deleted:
        raise ArticleError("This article has been deleted.")
    return article.current


@write_lock()
def rename(article: Article, title: str, reason: str, actor: Any) -> Article:
    """Changes the title. The old title and the old address go on leading to the article."""
    article = reload_article(article)
    title = clean_title(title)
    live_revision(article)  # Refuses one that is deleted.
    if title == article.title:
        return article
    keep_old_names(article)
    take_title(article, title)
    # The summary names neither title, since either may have to be hidden later.
    summary = f"Renamed: {reason}" if reason else "Renamed"
    _publish_title(article, summary[:_LONGEST_SUMMARY], actor)
    return article


@write_lock()
def delete(article: Article, reason: str, actor: Any) -> None:
    """Takes the article out of sight. Its history is kept."""
    article = reload_article(article)
    live_revision(article)  # Refuses one that is deleted already.
    article.is_deleted = True
    article.save()
    _refresh(article)
    record_change(Action.DELETE, actor, article, reason=reason)


@write_lock()
def restore(article: Article, title: str, actor: Any) -> Article:
    """Brings back a deleted article, under its own title or another.

    Its old title and address go on leading to it, unless another article has taken them.
    """
    article = reload_article(article)
    title = clean_title(title)
    if not article.is_deleted or article.current is None:
        return article
    keep_old_names(article)
    take_title(article, title)
    article.is_deleted = False
    article.save()
    if title != article.current.title:
        _publish_title(article, "Restored under a new title", actor)
    _refresh(article)
    record_change(Action.RESTORE, actor, article)
    return article


@write_lock()
def add_old_title(article: Article, key: str) -> None:
    """Makes links to a title key lead to the article, unless it is another’s old title."""
    _, is_new = article.game.aliases.get_or_create(
        kind=Alias.Kind.TITLE, value=key, defaults={"article": article}
    )
    if is_new:
        invalidate_games(article.game.slug)


def check_text(article: Article, body: str) -> None:
    """Raises `ArticleError` if this cannot be the article's text."""
    if has_conflict_markers(body):
        raise ArticleError(
            "The text still has a conflict’s markers. Keep what is right, and take them out."
        )
    if problems := expand_article(article.game, article.title, body, own=article).problems:
        raise ArticleError(" ".join(problems))


def check_edit(article: Article, edit: Edit) -> None:
    """Raises `ArticleError` if this cannot be the article's content."""
    if not edit.may_be_long:
        check_typed_size(edit.body, article.body, settings.ARTICLE_LIMITS)
    check_text(article, edit.body)
    if article.kind == Kind.RULING:
        check_details(article, edit.details)
    if article.kind == Kind.PROFILE and article.current is None:
        profiles = article.game.articles.filter(kind=Kind.PROFILE)
        if profiles.filter(current__details__id=edit.details["id"]).exists():
            raise ArticleError("Another profile has this one’s id, so it may be the same profile.")


def save_revision(article: Article, edit: Edit, **more: object) -> Revision:
    """Checks an edit and stores it, without making it current. `more` sets other fields."""
    # Content that is public already must not stop an unwanted title from being undone.
    if article.current is None or not edit.says_the_same(article.current):
        check_edit(article, edit)
    return article.revisions.create(
        base=article.current,
        title=article.title,
        lead=edit.lead,
        body=edit.body,
        details=dict(edit.details),
        summary=edit.summary,
        author=edit.author,
        author_name=edit.author.get_username() if edit.author else "",
        **more,
    )


def publish(article: Article, edit: Edit, action: Action = Action.EDIT) -> Revision:
    """Makes an edit the current revision.

    The caller holds the write lock, and has merged the edit with the current text.
    """
    if article.current is None:
        action = Action.CREATE
        take_title(article, article.title)
    revision = save_revision(article, edit, number=article.next_revision_number)
    article.current = revision
    article.lead = edit.lead
    article.save()
    if article.kind == Kind.RULING:
        apply_details(article, edit.details)
    relink([article])
    _refresh(article)
    record_change(action, edit.author, article, revision=revision)
    return revision


def relink(articles: list[Article]) -> None:
    """Replaces the stored links of these articles with those of their current texts."""
    links = []
    for article in articles:
        for (kind, target), label in parse_or_empty(article.body).targets.items():
            links.append(
                Link(article=article, kind=kind, target=target[:_LONGEST_TARGET], label=label)
            )
    Link.objects.filter(article__in=articles).delete()
    Link.objects.bulk_create(links)


def _publish_title(article: Article, summary: str, actor: Any) -> None:
    """Makes the revision for a title that the article has just taken."""
    edit = edit_of(live_revision(article), summary, actor)
    check_edit(article, edit)  # The text may include the new title, which would make a loop.
    publish(article, edit, Action.RENAME)


def _refresh(article: Article) -> None:
    """Brings the search index and the cache into step with an article that has changed."""
    reindex(article, graph.titles_of([article]))
    invalidate_games(article.game.slug)
