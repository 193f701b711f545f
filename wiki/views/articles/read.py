"""The pages that most readers see: the home page, a game's page, and an article."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from django.conf import settings
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from wiki.accounts.models import Rank, Site
from wiki.articles import graph
from wiki.articles.markup.html import site_html
from wiki.articles.markup.includes import expand_article
from wiki.articles.markup.syntax import parse
from wiki.articles.models import Article, Game, Kind, Link, Revision
from wiki.articles.search.indexing import opening_words
from wiki.articles.titles import title_key
from wiki.caching.per_worker import cached
from wiki.caching.stamps import game_scope
from wiki.rulebooks.current import CurrentRulebook, cached_current_rulebook
from wiki.rulebooks.summaries import newest_digest, newest_summary, summarise
from wiki.rulebooks.widget_context import widget_context
from wiki.templating.tags import site_environment
from wiki.views.access import checked_view, rank_of
from wiki.views.caching.page_parameters import read_query
from wiki.views.profiles.profile_page import profile_context, profile_preset
from wiki.views.rulebooks.parent_changes import offer_for
from wiki.views.site.starter import newer_starter_names
from wiki.views.widgets.in_articles import fill_embeds, html_with_widgets
from wiki.views.widgets.question import query_pairs
from wiki.widgets.context import WidgetContext
from wiki.widgets.page import Preset
from wiki.widgets.render import render_form
from wiki.widgets.widget import Widget

_MOST_LISTED = 60
# Curly quotes and inch marks make Python hold a whole page in two bytes a character.
_BYTES_PER_CHARACTER = 2


class AuthorityCount(NamedTuple):
    """How many of a game's rulings have an authority."""

    authority: str
    label: str
    rulings: int


@dataclass(frozen=True)
class RenderedBody:
    """An article's text as template context, which is the same for every reader."""

    context: dict[str, object]
    widgets: list[Widget]


@checked_view()
def home(request: HttpRequest) -> HttpResponse:
    live_rulings = Count("rulings", filter=Q(rulings__article__is_deleted=False))
    games = Game.objects.annotate(ruling_count=live_rulings, digest=newest_digest())
    games = games.order_by("-ruling_count", "name")
    listed = [(game, summarise(game.digest).questions) for game in games]
    context = {
        "welcome": site_html(parse(Site.get().home_text, settings.ARTICLE_LIMITS)),
        "games": listed,
        "sections": [
            ("Played today", [(game, asks) for game, asks in listed if not game.replaced_by]),
            ("Older editions", [(game, asks) for game, asks in listed if game.replaced_by]),
        ],
        "newer_starter": newer_starter_names(request),
    }
    return render(request, "site/home.html", context)


@checked_view()
def game_page(request: HttpRequest, game: Game) -> HttpResponse:
    articles = game.articles.published()
    context = {
        "game": game,
        "questions": newest_summary(game.slug).questions,
        "sections": [
            ("Guides", articles.filter(kind=Kind.GUIDE)[:_MOST_LISTED]),
            ("Clarifications", articles.filter(kind=Kind.CLARIFICATION)[:_MOST_LISTED]),
        ],
        "newer_starter": newer_starter_names(request, game.slug),
        "parent_offer": offer_for(request, game),
        "authorities": _count_by_authority(game),
        "moderates": rank_of(request, game) >= Rank.MODERATOR,
    }
    return render(request, "site/game.html", context)


def _count_by_authority(game: Game) -> list[AuthorityCount]:
    rows = game.rulings.live().values_list("authority").annotate(count=Count("pk"))
    counts = []
    for authority, count in rows.order_by("-count"):
        counts.append(AuthorityCount(authority, game.authority_label(authority), count))
    return counts


@checked_view()
def article_page(request: HttpRequest, article: Article) -> HttpResponse:
    """An article. Signed-in readers get the cached body, and the rest is rendered each time."""
    if article.kind == Kind.RULING:
        return redirect(article)
    assert request.resolver_match is not None
    query, is_worth_caching = read_query(request.resolver_match, request.META["QUERY_STRING"])
    if is_worth_caching:
        body = cached(
            scope=game_scope(article.game.slug),
            key=("body", article.pk, query),
            compute=partial(_render_current_body, request, article),
            size=_estimate_bytes,
        )
    else:
        body = _render_current_body(request, article)
    template = "profiles/profile.html" if article.kind == Kind.PROFILE else "articles/article.html"
    return render(request, template, tools_context(request, article) | body)


def _render_current_body(request: HttpRequest, article: Article) -> dict[str, object]:
    # `article` was read before the cache's stamp, so it may be older than the stamp promises.
    articles = article.game.articles
    article = articles.with_text().filter(pk=article.pk).first() or article
    if article.kind == Kind.PROFILE:
        return _render_profile(request, article)

    body = render_body(request, article, widget_context(article.game))
    hosts = articles.linking_to(Link.Kind.INCLUDE, graph.titles_of([article]))
    host_links = [(host.title, host.get_absolute_url()) for host in hosts[:_MOST_LISTED]]
    return body.context | {"hosts": host_links}


def _render_profile(request: HttpRequest, article: Article) -> dict[str, object]:
    current = cached_current_rulebook(article.game.slug) or CurrentRulebook(article.game)
    widgets_context = widget_context(article.game, current)
    preset = profile_preset(article, widgets_context)
    body = render_body(request, article, widgets_context, extra_widget=preset)
    context = body.context | profile_context(article, current.catalogue)
    if preset is not None:
        context["widget_html"] = render_form(site_environment(), body.widgets[0])
    return context


def _estimate_bytes(context: dict[str, object]) -> int:
    return _BYTES_PER_CHARACTER * len(str(context))


def render_body(
    request: HttpRequest,
    article: Article,
    context: WidgetContext,
    *,
    old_revision: Revision | None = None,
    extra_widget: Preset | None = None,
) -> RenderedBody:
    """Renders the current text, or an old revision's, with the widgets as the URL has them.

    `extra_widget` is shown outside the text. It comes first in the result's `widgets`.
    """
    if old_revision is None:
        text = article.body
        edit_url = article.url("edit")
    else:
        text = old_revision.body
        edit_url = ""  # An old revision's sections cannot be edited.
    expanded = expand_article(article.game, article.title, text, article, edit_url)
    filled = fill_embeds(context, expanded.parts, query_pairs(request), extra_widget)

    contents = ""
    if expanded.contents:
        contents = render_to_string("articles/contents.html", {"contents": expanded.contents})
    template_context: dict[str, object] = {
        "html": filled.html,
        "contents": contents,
        "categories": expanded.categories,
        "description": _linked_verdict(filled.widgets) or opening_words(article),
        # Only a revision's own page has these. A name that is missing is slow to look up.
        "revision": None,
        "details": [],
    }
    return RenderedBody(template_context, filled.widgets)


def _linked_verdict(widgets: list[Widget]) -> str:
    """The verdict of the first widget that the URL fills in, for a preview of the link."""
    for widget in widgets:
        if widget.is_from_url:
            return widget.summary
    return ""


def revision_context(request: HttpRequest, article: Article, old: Revision) -> dict[str, object]:
    """The template context that shows an old revision of an article."""
    body = render_body(request, article, widget_context(article.game), old_revision=old)
    return tools_context(request, article) | body.context


def tools_context(request: HttpRequest, article: Article) -> dict[str, object]:
    """The template context for the links and buttons around an article, which vary by reader."""
    rank = rank_of(request, article.game)
    return {
        "game": article.game,
        "article": article,
        "is_trusted": rank >= Rank.TRUSTED,
        "moderates": rank >= Rank.MODERATOR,
        # A callable, so that only a page with the Watch button makes the query.
        "is_watched": partial(_is_watched, request, article),
    }


def _is_watched(request: HttpRequest, article: Article) -> bool:
    if not request.user.is_authenticated:
        return False
    return article.watches.filter(user=request.user).exists()


def companion_context(game: Game, title: str) -> dict[str, object]:
    """The template context for an article that another page shows: a category's, or a talk page.

    It is empty if no article has the title.
    """
    article = game.articles.with_text().filter(title_key=title_key(title)).first()
    if article is None:
        return {}
    parts = expand_article(game, article.title, article.body, article).parts
    return {"companion": article, "html": html_with_widgets(game, parts)}
