"""Lists that are made from a game's articles and their links."""

from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from wiki.articles import graph
from wiki.articles.models import Alias, Article, Game, Kind, Link
from wiki.articles.titles import title_key
from wiki.views.access import checked_view
from wiki.views.articles.read import companion, tools_context
from wiki.views.responses import paginate

Links = Link.Kind


@checked_view()
def all_articles(request: HttpRequest, game: Game) -> HttpResponse:
    articles = game.articles.published().exclude(kind=Kind.RULING)
    context = {"game": game, "title": "All articles", "page": paginate(request, articles, 200)}
    return render(request, "articles/articles.html", context)


@checked_view()
def links_here(request: HttpRequest, article: Article) -> HttpResponse:
    articles, titles = article.game.articles, graph.titles_of([article])
    keys = [article.ruling.key] if article.kind == Kind.RULING else []
    sections = [
        ("Linked from", articles.linking_to(Links.LINK, titles)),
        ("Included in", articles.linking_to(Links.INCLUDE, titles)),
        ("Cited in", articles.linking_to(Links.CITE, keys)),
    ]
    context = {"sections": [each for each in sections if each[1]]}
    return render(request, "articles/links_here.html", tools_context(request, article) | context)


@checked_view()
def wanted(request: HttpRequest, game: Game) -> HttpResponse:
    live = game.articles.published()
    renamed = game.aliases.filter(kind=Alias.Kind.TITLE, article__is_deleted=False)
    links = Link.objects.filter(article__in=live, kind__in=[Links.LINK, Links.INCLUDE])
    missing = links.exclude(target__in=live.values("title_key")).exclude(
        target__in=renamed.values("value")
    )
    counted = missing.values("target").annotate(
        pages=Count("article", distinct=True), title=Min("label")
    )
    shown = paginate(request, counted.order_by("-pages", "target"))
    return render(request, "articles/wanted.html", {"game": game, "page": shown})


@checked_view()
def categories(request: HttpRequest, game: Game) -> HttpResponse:
    if name := request.GET.get("name", "").replace("\0", "")[:300]:
        articles = game.articles.linking_to(Links.CATEGORY, [title_key(name)])
        context = {
            "game": game,
            "title": f"Category: {name}",
            "page": paginate(request, articles, 200),
            **companion(game, f"{name} (category)"),
        }
        return render(request, "articles/articles.html", context)
    links = Link.objects.filter(article__in=game.articles.published(), kind=Links.CATEGORY)
    counted = (
        links.values("target")
        .annotate(pages=Count("article"), title=Min("label"))
        .order_by("target")
    )
    return render(
        request, "articles/categories.html", {"game": game, "page": paginate(request, counted, 200)}
    )


@checked_view()
def superseded(request: HttpRequest, game: Game) -> HttpResponse:
    rulings = game.rulings.live().filter(superseded_by__isnull=False).order_by("article__title_key")
    cited = Link.objects.filter(article__in=game.articles.published(), kind=Links.CITE)
    shown = paginate(request, rulings.filter(key__in=cited.values("target")))
    citing = [(ruling, game.articles.linking_to(Links.CITE, [ruling.key])) for ruling in shown]
    return render(
        request, "articles/superseded.html", {"game": game, "page": shown, "citing": citing}
    )
