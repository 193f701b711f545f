"""Every change to an article goes through here, each in one transaction. None checks who may."""

from typing import Any

from wiki.articles import graph
from wiki.articles.changes import Action, record_change
from wiki.articles.edits import Edit, edit_of, rebase
from wiki.articles.indexing import parse_or_empty, reindex
from wiki.articles.limits import ArticleError
from wiki.articles.markup.includes import expand
from wiki.articles.models import Alias, Article, Game, Kind, Link, Revision
from wiki.articles.ruling_details import apply_details, check_details
from wiki.articles.titles import TitleError, clean_title, slug_of, title_key, unused_name
from wiki.caching.stamps import invalidate_games
from wiki.locking import write_lock
from wiki.text.diff import has_markers

_LONGEST_TARGET = 600  # PostgreSQL cannot index much more.


def reload_article(article: Article) -> Article:
    """The article as it is now. The caller holds the write lock, so it will stay so."""
    return Article.objects.select_related("game", "current").get(pk=article.pk)


def create_empty_article(game: Game, title: str, kind: Kind) -> Article:
    """An article with no text yet, which nobody can see and which holds no title."""
    title = clean_title(title)
    article = Article(game=game, kind=kind, title=title, title_key=title_key(title))
    _require_free(article, title)
    article.save()
    return article


@write_lock()
def create_article(game: Game, title: str, kind: Kind, edit: Edit) -> Article:
    return publish(reload_article(create_empty_article(game, title, kind)), edit).article


@write_lock()
def edit_article(
    article: Article, base: Revision, edit: Edit, action: Action = Action.EDIT
) -> Revision:
    """`base` is the revision that the editor began from. No change, no revision."""
    article = reload_article(article)
    current = live_revision(article)
    edit = rebase(edit, base, current)
    return current if edit.says_the_same(current) else publish(article, edit, action)


def live_revision(article: Article) -> Revision:
    if article.current is None or article.is_deleted:
        raise ArticleError("This article has been deleted.")
    return article.current


@write_lock()
def rename(article: Article, title: str, reason: str, actor: Any) -> Article:
    article, title = reload_article(article), clean_title(title)
    current, old = live_revision(article), article.title
    if title != old:
        for kind, value in ((Alias.Kind.TITLE, article.title_key), (Alias.Kind.SLUG, article.slug)):
            article.aliases.create(game=article.game, kind=kind, value=value)
        _take_title(article, title)
        summary = f"Renamed: {reason}" if reason else "Renamed"  # Either title may get hidden.
        publish(article, edit_of(current, summary[:500], actor), Action.RENAME)
    return article


@write_lock()
def delete(article: Article, reason: str, actor: Any) -> None:
    article = reload_article(article)
    live_revision(article)
    article.is_deleted = True
    article.save()
    reindex(article, graph.titles_of([article]))
    invalidate_games(article.game.slug)
    record_change(Action.DELETE, actor, article, reason=reason)


@write_lock()
def restore(article: Article, title: str, actor: Any) -> Article:
    """Under another `title` if its own has been taken meanwhile."""
    article, title = reload_article(article), clean_title(title)
    if article.is_deleted and article.current:
        _take_title(article, title)
        article.is_deleted = False
        article.save()
        if title != article.current.title:
            publish(
                article,
                edit_of(article.current, "Restored under a new title", actor),
                Action.RENAME,
            )
        reindex(article, graph.titles_of([article]))
        invalidate_games(article.game.slug)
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


def check_edit(article: Article, edit: Edit) -> None:
    if has_markers(edit.body):
        raise ArticleError(
            "The text still has a conflict’s markers. Keep what is right, and take them out."
        )
    if problems := expand(article.game, article.title, edit.body, own=article).problems:
        raise ArticleError(" ".join(problems))
    if article.kind == Kind.RULING:
        check_details(article, edit.details)


def save_revision(article: Article, edit: Edit, **more: object) -> Revision:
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
    """The caller holds the lock, and has merged the edit with the current text."""
    if article.current is None:
        action = Action.CREATE
        _take_title(article, article.title)
    number = (article.current.number or 0) + 1 if article.current else 1
    revision = article.current = save_revision(article, edit, number=number)
    article.lead = edit.lead
    article.save()
    if article.kind == Kind.RULING:
        apply_details(article, edit.details)
    relink([article])
    reindex(article, graph.titles_of([article]))
    invalidate_games(article.game.slug)
    record_change(action, edit.author, article, revision=revision)
    return revision


def relink(articles: list[Article]) -> None:
    Link.objects.filter(article__in=articles).delete()
    Link.objects.bulk_create(
        Link(article=article, kind=kind, target=target[:_LONGEST_TARGET], label=label)
        for article in articles
        for (kind, target), label in parse_or_empty(article.body).targets.items()
    )


def _require_free(article: Article, title: str) -> None:
    holders = article.game.articles.published().filter(title_key=title_key(title))
    if holders.exclude(pk=article.pk).exists():
        raise TitleError(f"This game already has an article called “{title}”.")


def _take_title(article: Article, title: str) -> None:
    """An old title may be taken over. An old address never is, so that it goes on redirecting."""
    _require_free(article, title)
    game = article.game
    others = game.articles.published().exclude(pk=article.pk)
    old_slugs = game.aliases.filter(kind=Alias.Kind.SLUG)

    def is_taken(slug: str) -> bool:
        redirects = old_slugs.filter(value=slug).exclude(article=article)
        return others.filter(slug=slug).exists() or redirects.exists()

    keeps_its_own = article.slug and title == article.title and not is_taken(article.slug)
    article.slug = (
        article.slug if keeps_its_own else unused_name(slug_of(title, "article"), is_taken)
    )
    article.title, article.title_key = title, title_key(title)
    old_slugs.filter(value=article.slug).delete()
    game.aliases.filter(kind=Alias.Kind.TITLE, value=article.title_key).delete()
