"""Redirects from MediaWiki's addresses, so that a community can point its domain here."""

from urllib.parse import quote, urlencode

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from wiki.articles.markup.outline import sections_of
from wiki.articles.models import Article, Link
from wiki.articles.titles import title_key
from wiki.mediawiki.models import ImportedPage
from wiki.views.access import checked_view
from wiki.views.responses import int_parameter

_ACTION_ROUTES = {"edit": "edit", "history": "history"}
_SPECIAL_PAGE_ROUTES = {
    "": "home",
    "main page": "home",
    "special:log": "log",
    "special:recentchanges": "changes",
    "special:search": "search",
    "special:userlogin": "sign-in",
}
_CATEGORY_SUFFIX = " (category)"
_MAX_TITLE_LENGTH = 300


@checked_view()
def redirect_mediawiki_url(request: HttpRequest, title: str = "") -> HttpResponse:
    """Redirects `/wiki/Title` or `/index.php?title=Title` to the page that replaced it.

    The redirect is not permanent, since the article may be renamed or deleted.
    """
    if words := request.GET.get("search"):
        return redirect(f"{reverse('search')}?{urlencode({'q': words})}")

    title = request.GET.get("title", title).replace("_", " ").strip()[:_MAX_TITLE_LENGTH]
    page_id = int_parameter(request, "curid")
    for page in _matching_pages(title, page_id):
        if article := page.target_article():
            return _redirect_to_article(article, page.section, request.GET.get("action"))

    key = title_key(title)
    if key in _SPECIAL_PAGE_ROUTES and not page_id and "oldid" not in request.GET:
        return redirect(_SPECIAL_PAGE_ROUTES[key])
    if link := _find_category_link(key):
        return _redirect_to_category(link.article.game.slug, link.label)
    raise Http404


def _matching_pages(title: str, page_id: int | None) -> list[ImportedPage]:
    """The imported pages that have the id, or else the title, with the best match first."""
    key = title_key(title)
    pages = ImportedPage.objects.defer("wikitext").order_by("pk")
    pages = pages.filter(page_id=page_id) if page_id else pages.filter(title_key=key)
    if key.startswith("talk:") and not pages:  # The English prefixes work in every language.
        subjects = ImportedPage.objects.filter(title_key=key.removeprefix("talk:"))
        pages = ImportedPage.objects.filter(title__in=subjects.values("talk_title"))
    # Two MediaWiki titles may differ in case alone, except in their first letter.
    return sorted(pages, key=lambda page: page.title[1:] != title[1:])


def _find_category_link(key: str) -> Link | None:
    """A link to the category that a title names, for a category that has no page of its own.

    Any prefix is accepted, since each language has its own word for "Category".
    """
    _, colon, name = key.partition(":")
    if not colon:
        return None
    return Link.objects.filter(kind=Link.Kind.CATEGORY, target=name.strip()).first()


def _redirect_to_article(article: Article, section: str, action: str | None) -> HttpResponse:
    game_slug = article.game.slug
    if action is None and article.title.endswith(_CATEGORY_SUFFIX):
        return _redirect_to_category(game_slug, article.title.removesuffix(_CATEGORY_SUFFIX))
    if action in _ACTION_ROUTES:
        return redirect(_ACTION_ROUTES[action], game_slug, article.slug)
    url = reverse("article", args=[game_slug, article.slug])
    if section:
        url += "#" + quote(sections_of(article.body, settings.ARTICLE_LIMITS).anchor(section))
    return redirect(url)


def _redirect_to_category(game_slug: str, name: str) -> HttpResponse:
    return redirect(f"{reverse('categories', args=[game_slug])}?{urlencode({'name': name})}")
