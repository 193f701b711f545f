"""What search engines read."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from wiki.articles.models import Article, Game
from wiki.rulebooks.compiled import find_rulebook
from wiki.views.access import checked_view
from wiki.views.responses import int_parameter

_PER_SITEMAP = 2000


@checked_view()
def robots(request: HttpRequest) -> HttpResponse:
    return render(request, "site/robots.txt", content_type="text/plain")


@checked_view()
def sitemap(request: HttpRequest) -> HttpResponse:
    """A site with too many pages for one sitemap gets an index of several."""
    articles = Article.objects.with_text().defer("current__body").order_by("pk")
    parts, number = Paginator(articles, _PER_SITEMAP), int_parameter(request, "page")
    if number is not None and number not in parts.page_range:
        raise Http404
    context: dict[str, object] = {"parts": parts.page_range}
    if number or parts.num_pages == 1:
        context = {
            "paths": _front_pages() if number in (None, 1) else [],
            "articles": parts.page(number or 1),
        }
    return render(request, "site/sitemap.xml", context, content_type="application/xml")


def _front_pages() -> list[str]:
    paths = ["/"]
    for game in Game.objects.all():
        questions = dated.rulebook.questions if (dated := find_rulebook(game)) else {}
        paths += [game.get_absolute_url(), reverse("rulings", args=[game.slug])]
        paths += [reverse("resolver", args=[game.slug, id]) for id in questions]
    return paths
