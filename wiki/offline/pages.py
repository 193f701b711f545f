"""Renders the pages that a phone keeps. Each is made by its own view, for a reader with no account.

So a pack can hold nothing that the public cannot see.
"""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from django.contrib.auth.models import AnonymousUser
from django.http import Http404, HttpRequest, QueryDict
from django.template.loader import render_to_string
from django.urls import resolve

from wiki.articles.models import Article, Game
from wiki.articles.search.indexing import indexed_ability, indexed_article
from wiki.community.forms import ReportForm
from wiki.offline.withdrawn import article_source
from wiki.profiles.catalogue import ability_page_id
from wiki.rulebooks.current import cached_catalogue
from wiki.rulebooks.summaries import newest_summary
from wiki.search.index import IndexedArticle
from wiki.templating.urls import url_of

Record = dict[str, Any]

_LISTS = ["articles", "rulings", "profiles", "abilities"]
# Pages that a phone fills in by itself. Their addresses are their names.
_SHELLS = ["not-kept", "report", "search", "share"]
_LINK_TO_AN_ARTICLE = re.compile(r'href="(/games/[\w-]+/(?:articles|rulings)/[^/"?#]+)')
_LINK_TO_NEXT_PAGE = re.compile(r'href="(\?(?:authority=\w+&amp;)?page=\d+)">Next page<')
_IMAGE = re.compile(r'src="/uploads/([0-9a-f]{32}\.\w+)"')


class _PublicRequest(HttpRequest):
    """A stranger's request for a page. Its host shows only in the tags for link previews."""

    is_for_keeping = True

    def __init__(self, address: str) -> None:
        super().__init__()
        path, _, query = address.partition("?")
        self.method = "GET"
        self.path = self.path_info = path
        self.META["QUERY_STRING"] = query
        self.GET = QueryDict(query)
        self.user = AnonymousUser()

    def get_host(self) -> str:
        return "localhost"


class GamePages:
    """A game's pages as they now are. Addresses are unquoted, as a view is given them."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._articles: dict[str, int] = {}
        self._linked: dict[str, int] = {}
        for article in game.articles.published():
            self._articles[unquote(article.get_absolute_url())] = article.pk
            self._linked[unquote(article.url("article"))] = article.pk
        self._linked |= self._articles
        abilities = game.listed_abilities.select_related("game")
        self._abilities = {unquote(each.get_absolute_url()): each for each in abilities}

    def addresses(self) -> list[str]:
        slug = self._game.slug
        urls = [url_of("home"), url_of("help", "offline")]
        urls += [url_of(name, slug) for name in ("game", "keep", *_LISTS)]
        authorities = self._game.rulings.live().values_list("authority", flat=True)
        urls += [f"{url_of('rulings', slug)}?authority={name}" for name in set(authorities)]
        urls += [url_of("resolver", slug, each.id) for each in newest_summary(slug).questions]
        ability_ids = map(ability_page_id, cached_catalogue(self._game).list_abilities(""))
        urls += [url_of("ability", slug, id) for id in ability_ids if id]
        return sorted({*map(unquote, urls), *self._articles, *_SHELLS})

    def render(self, address: str) -> Iterator[Record]:
        """The page and, if it is a list, its later pages. There is none if it has just gone."""
        html = self._html(address)
        if html:
            links = map(unquote, _LINK_TO_AN_ARTICLE.findall(html))
            pks = {self._linked[link] for link in (address, *links) if link in self._linked}
            sources = [article_source(pk) for pk in sorted(pks)]
            yield {"address": address, "html": html, "sources": sources}
            if next_page := _LINK_TO_NEXT_PAGE.search(html):
                query = next_page[1].replace("&amp;", "&")
                yield from self.render(address.partition("?")[0] + query)

    def _html(self, address: str) -> str:
        request = _PublicRequest(address)
        if address in _SHELLS:
            questions = newest_summary(self._game.slug).questions
            # Search serves every kept game, and must not make this one the game last used.
            game = None if address == "search" else self._game
            context = {"game": game, "form": ReportForm(), "questions": questions}
            return render_to_string(f"offline/{address.replace('-', '_')}.html", context, request)
        match = request.resolver_match = resolve(request.path)
        try:
            response = match.func(request, **match.kwargs)
        except Http404:
            return ""
        return str(response.text) if response.status_code == 200 else ""

    def words(self, page: Record) -> Record | None:
        """What a search finds a page by, if it is an article's or an ability's."""
        address = page["address"]
        if address in self._abilities:
            return _words(indexed_ability(self._abilities[address]), "", page)
        if address not in self._articles:
            return None
        article = Article.objects.with_text().filter(pk=self._articles[address]).first()
        if article is None:
            return None
        indexed = indexed_article(article)
        return _words(indexed, self._game.authority_label(indexed.entry.authority), page)


def _words(indexed: IndexedArticle, authority_label: str, page: Record) -> Record:
    entry = indexed.entry
    return {
        "url": entry.url,
        "title": entry.title,
        "label": authority_label or entry.kind.capitalize(),
        "authority": entry.authority,
        "isSuperseded": entry.is_superseded,
        "names": indexed.names,
        "own": indexed.own,
        "included": indexed.included,
        "sections": entry.sections,
        "sources": page["sources"],
    }


def images_in(page: Record) -> set[str]:
    return set(_IMAGE.findall(page["html"]))
