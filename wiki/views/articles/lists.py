"""Lists that are made from a game's articles and their links."""

from django.db.models import Count, Min, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from wiki.articles import graph
from wiki.articles.models import Alias, Article, Game, Kind, Link
from wiki.articles.titles import title_key
from wiki.views.access import checked_view
from wiki.views.articles.read import companion_context, tools_context
from wiki.views.responses import paginate

_TITLES_PER_PAGE = 200
_MAX_CATEGORY_NAME = 300


@checked_view()
def all_articles(request: HttpRequest, game: Game) -> HttpResponse:
    """Every article but the rulings and the profiles, which have lists of their own."""
    articles = game.articles.published().exclude(kind__in=[Kind.RULING, Kind.PROFILE])
    page = paginate(request, articles, _TITLES_PER_PAGE)
    context = {"game": game, "title": "All articles", "page": page}
    return render(request, "articles/articles.html", context)


@checked_view()
def links_here(request: HttpRequest, article: Article) -> HttpResponse:
    """The articles that link to an article, include it or cite it, under any title it has had."""
    articles = article.game.articles
    titles = graph.titles_of([article])
    sections = [
        ("Linked from", articles.linking_to(Link.Kind.LINK, titles)),
        ("Included in", articles.linking_to(Link.Kind.INCLUDE, titles)),
    ]
    if article.kind == Kind.RULING:
        sections.append(("Cited in", articles.linking_to(Link.Kind.CITE, [article.ruling.key])))
    context = tools_context(request, article)
    context["sections"] = [(heading, sources) for heading, sources in sections if sources]
    return render(request, "articles/links_here.html", context)


@checked_view()
def wanted(request: HttpRequest, game: Game) -> HttpResponse:
    """The titles that are linked to or included but not yet written, the most wanted first."""
    titles = game.articles.published().values("title_key")
    old_titles = game.aliases.filter(kind=Alias.Kind.TITLE, article__is_deleted=False)
    broken_links = (
        _published_links(game, Link.Kind.LINK, Link.Kind.INCLUDE)
        .exclude(target__in=titles)
        .exclude(target__in=old_titles.values("value"))
        .exclude(kind=Link.Kind.LINK, target__in=game.listed_abilities.values("title_key"))
    )
    targets = (
        broken_links.values("target")
        .annotate(pages=Count("article", distinct=True), title=Min("label"))
        .order_by("-pages", "target")
    )
    context = {"game": game, "page": paginate(request, targets)}
    return render(request, "articles/wanted.html", context)


@checked_view()
def categories(request: HttpRequest, game: Game) -> HttpResponse:
    """The game's categories with their sizes, or with `?name=` the articles of one category."""
    name = request.GET.get("name", "")[:_MAX_CATEGORY_NAME]
    if name:
        return _category_page(request, game, name)
    sizes = (
        _published_links(game, Link.Kind.CATEGORY)
        .values("target")
        .annotate(pages=Count("article"), title=Min("label"))
        .order_by("target")
    )
    context = {"game": game, "page": paginate(request, sizes, _TITLES_PER_PAGE)}
    return render(request, "articles/categories.html", context)


def _category_page(request: HttpRequest, game: Game, name: str) -> HttpResponse:
    articles = game.articles.linking_to(Link.Kind.CATEGORY, [title_key(name)])
    context = {
        "game": game,
        "title": f"Category: {name}",
        "page": paginate(request, articles, _TITLES_PER_PAGE),
        **companion_context(game, f"{name} (category)"),
    }
    return render(request, "articles/articles.html", context)


@checked_view()
def superseded(request: HttpRequest, game: Game) -> HttpResponse:
    """The superseded rulings that are still cited, each with the articles that cite it."""
    cited_keys = _published_links(game, Link.Kind.CITE).values("target")
    rulings = game.rulings.live().filter(superseded_by__isnull=False, key__in=cited_keys)
    page = paginate(request, rulings.order_by("article__title_key"))
    citing = [(ruling, game.articles.linking_to(Link.Kind.CITE, [ruling.key])) for ruling in page]
    context = {"game": game, "page": page, "citing": citing}
    return render(request, "articles/superseded.html", context)


def _published_links(game: Game, *kinds: Link.Kind) -> QuerySet[Link]:
    """The links of these kinds in the game's published articles."""
    return Link.objects.filter(article__in=game.articles.published(), kind__in=kinds)
