from functools import partial

from django.conf import settings
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from wiki.accounts.models import Rank, Site
from wiki.articles import graph
from wiki.articles.indexing import opening_words
from wiki.articles.markup.html import site_html
from wiki.articles.markup.includes import expand
from wiki.articles.markup.syntax import parse
from wiki.articles.models import Article, Game, Kind, Link, Revision
from wiki.articles.titles import title_key
from wiki.caching.per_worker import cached
from wiki.caching.stamps import game_scope
from wiki.rulebooks.compiled import find_rulebook
from wiki.search.sql import rows
from wiki.views.access import checked_view, rank_of
from wiki.views.widgets.in_articles import PageWidgets, html_with_widgets
from wiki.widgets.build import Widgets

_MOST_LISTED = 60


@checked_view()
def home(request: HttpRequest) -> HttpResponse:
    live = Count("rulings", filter=Q(rulings__article__is_deleted=False))
    games = Game.objects.annotate(ruling_count=live).order_by("-ruling_count", "name")
    welcome = site_html(parse(Site.get().home_text, settings.ARTICLE_LIMITS))
    listed = [(game, find_rulebook(game)) for game in games]
    return render(request, "site/home.html", {"games": listed, "welcome": welcome})


@checked_view()
def game_page(request: HttpRequest, game: Game) -> HttpResponse:
    counts = (
        game.rulings.live().values_list("authority").annotate(count=Count("pk")).order_by("-count")
    )
    context = {
        "game": game,
        "dated": find_rulebook(game),
        "sections": [
            (heading, game.articles.published().filter(kind=kind)[:_MOST_LISTED])
            for heading, kind in (("Guides", Kind.GUIDE), ("Clarifications", Kind.CLARIFICATION))
        ],
        "authorities": [(name, game.authority_label(name), count) for name, count in counts],
        "moderates": rank_of(request, game) >= Rank.MODERATOR,
    }
    return render(request, "site/game.html", context)


@checked_view()
def article_page(request: HttpRequest, article: Article) -> HttpResponse:
    if article.kind == Kind.RULING:
        return redirect(article)

    def read() -> dict[str, object]:
        # Read again, since the stamp may have moved on since `article` was.
        now = article.game.articles.with_text().filter(pk=article.pk).first() or article
        hosts = now.game.articles.linking_to(Link.Kind.INCLUDE, graph.titles_of([now]))
        body = _body(now, None, PageWidgets(Widgets(now.game), request.GET))
        return body | {"hosts": [(h.title, h.get_absolute_url()) for h in hosts[:_MOST_LISTED]]}

    key = ("body", article.pk, request.META["QUERY_STRING"])
    body = cached(game_scope(article.game.slug), key, read, lambda body: 2 * len(str(body)))
    return render(request, "articles/article.html", tools_context(request, article) | body)


def article_context(
    request: HttpRequest, article: Article, old: Revision | None, widgets: PageWidgets
) -> dict[str, object]:
    return tools_context(request, article) | _body(article, old, widgets)


def revision_context(request: HttpRequest, article: Article, old: Revision) -> dict[str, object]:
    return article_context(request, article, old, PageWidgets(Widgets(article.game), request.GET))


def _body(article: Article, old: Revision | None, widgets: PageWidgets) -> dict[str, object]:
    """It is the same for every reader."""
    body, edit_url = (old.body, "") if old else (article.body, f"{article.home}/edit")
    expanded = expand(article.game, article.title, body, article, edit_url)
    contents = expanded.contents and render_to_string(
        "articles/contents.html", {"contents": expanded.contents}
    )
    shown = {
        "revision": None,
        "details": [],
        "contents": contents,
        "categories": expanded.categories,
    }
    html = widgets.html(expanded.parts)
    asked = (each.summary for each in widgets.built if each.from_url)
    description = next(asked, "") or opening_words(article)
    return shown | {"html": html, "description": description}


def tools_context(request: HttpRequest, article: Article) -> dict[str, object]:
    rank = rank_of(request, article.game)
    return {
        "game": article.game,
        "article": article,
        "is_trusted": rank >= Rank.TRUSTED,
        "moderates": rank >= Rank.MODERATOR,
        "is_watched": partial(_is_watched, request, article),
    }


def _is_watched(request: HttpRequest, article: Article) -> bool:
    sql = "SELECT 1 FROM community_watch WHERE article_id = %s AND user_id = %s"
    return request.user.is_authenticated and bool(rows(sql, [article.pk, request.user.pk]))


def companion(game: Game, title: str) -> dict[str, object]:
    """An article that another page shows if it is there: a category's, or a talk page."""
    article = game.articles.with_text().filter(title_key=title_key(title)).first()
    if article is None:
        return {}
    parts = expand(game, article.title, article.body, article).parts
    return {"companion": article, "html": html_with_widgets(game, parts)}
