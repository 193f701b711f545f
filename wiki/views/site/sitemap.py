"""What search engines read: `robots.txt` and the sitemap.

The sitemap uses the classes and templates of `django.contrib.sitemaps`, but not its views. Those
need one address for the index and another for its parts, and ignore CHARGEWIKI_URL.
"""

from datetime import datetime
from typing import Any

from django.contrib.sitemaps import Sitemap
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from wiki.articles.models import Article
from wiki.jobs.unfinished_games import finished_games
from wiki.rulebooks.summaries import newest_digest, summarise
from wiki.views.access import checked_view
from wiki.views.responses import int_parameter, site_origin


class _SitemapAtOrigin(Sitemap):  # type: ignore[type-arg]
    """A sitemap that is told its scheme and host, and so needs no `contrib.sites`."""

    def __init__(self, origin: str) -> None:
        self.protocol, _, self.domain = origin.partition("://")

    def get_domain(self, site: Any = None) -> str:
        return self.domain


class FrontPageSitemap(_SitemapAtOrigin):
    """The home page, and each game's own page, list of rulings and questions."""

    def items(self) -> list[str]:
        paths = [reverse("home")]
        for game in finished_games().annotate(digest=newest_digest()):
            paths.append(game.get_absolute_url())
            paths.append(reverse("rulings", args=[game.slug]))
            for question in summarise(game.digest).questions:
                paths.append(reverse("resolver", args=[game.slug, question.id]))
        return paths

    def location(self, path: str) -> str:
        return path


class ArticleSitemap(_SitemapAtOrigin):
    """Every published article and ruling."""

    limit = 2000

    def items(self) -> QuerySet[Article]:
        articles = Article.objects.with_text().filter(game__in=finished_games())
        return articles.defer("current__body").order_by("pk")

    def lastmod(self, article: Article) -> datetime:
        assert article.current is not None
        return article.current.created_at


@checked_view()
def robots(request: HttpRequest) -> HttpResponse:
    return render(request, "site/robots.txt", content_type="text/plain")


@checked_view()
def sitemap(request: HttpRequest) -> HttpResponse:
    """The sitemap. With too many articles for one, it is an index of parts, each at `?page=N`."""
    origin = site_origin(request)
    articles = ArticleSitemap(origin)
    part_numbers = articles.paginator.page_range
    number = int_parameter(request, "page")
    if number is None:
        if len(part_numbers) > 1:
            return _sitemap_index(request, part_numbers)
        number = 1
    if number not in part_numbers:
        raise Http404

    urls = articles.get_urls(number)
    if number == 1:
        urls = FrontPageSitemap(origin).get_urls() + urls
    return render(request, "sitemap.xml", {"urlset": urls}, content_type="application/xml")


def _sitemap_index(request: HttpRequest, part_numbers: range) -> HttpResponse:
    url = site_origin(request) + reverse("sitemap")
    parts = [{"location": f"{url}?page={number}"} for number in part_numbers]
    return render(request, "sitemap_index.xml", {"sitemaps": parts}, content_type="application/xml")
