"""Caches whole pages for readers who are not signed in, and says what a CDN may keep."""

from collections.abc import Callable
from functools import lru_cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, ResolverMatch, resolve
from django.utils.cache import get_conditional_response, patch_vary_headers

from wiki.caching.per_worker import CacheSlot
from wiki.caching.stamps import ALL_GAMES, SITE, game_scope
from wiki.views.caching.page_parameters import read_query

# The routes whose pages are made from one game's public content and nothing else.
# A cached page gets only the query parameters that `page_parameters.py` lists for it.
GAME_ROUTES = {
    "game",
    "articles",
    "article",
    "rulings",
    "ruling",
    "export-rulings",
    "profiles",
    "abilities",
    "ability",
    "resolver",
    "rules",
    "rule",
    "embedded-widget",
    "embedded-ruling",
}
SCOPES_OF_SITE_ROUTES = {"home": ALL_GAMES, "sitemap": ALL_GAMES, "help": SITE}
# The feed is the same for everyone too. It is not cached, because every comment changes it.
_PUBLIC_ROUTES = {*GAME_ROUTES, *SCOPES_OF_SITE_ROUTES, "feed"}
_PERSONAL_COOKIES = (settings.SESSION_COOKIE_NAME, "messages")


class PageCacheMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        slot = None
        route = _cached_route(request.path_info) if _asks_for_page(request) else None
        if route:
            # This is for signed-in readers too, since an article's body is cached by its query.
            query, is_worth_caching = read_query(route, request.META["QUERY_STRING"])
            request.META["QUERY_STRING"] = query
            if is_worth_caching:
                slot = _cache_slot(request, route)

        if slot and (page := slot.get()):
            content, headers = page
            response = HttpResponse(content, headers=headers)
            not_modified = get_conditional_response(request, response["ETag"], response=response)
            return not_modified or response

        response = self.get_response(request)
        is_public = _is_public(request, response)
        # A CDN may keep a public page too, and must ask with its ETag before each use.
        audience = "public" if is_public else "private"
        response.setdefault("Cache-Control", f"{audience}, no-cache")
        patch_vary_headers(response, ["Accept-Encoding"])
        if slot and is_public and response.status_code == 200 and response.has_header("ETag"):
            slot.put((response.content, dict(response.headers)), len(response.content))
        return response


def _asks_for_page(request: HttpRequest) -> bool:
    """Whether it reads a whole page, and not a fragment."""
    return request.method in ("GET", "HEAD") and "HTTP_HX_REQUEST" not in request.META


def _is_anonymous_read(request: HttpRequest) -> bool:
    """Whether it asks for a whole page, and has no cookie that could make the page personal."""
    is_personal = any(name in request.COOKIES for name in _PERSONAL_COOKIES)
    return _asks_for_page(request) and not is_personal


def _is_public(request: HttpRequest, response: HttpResponse) -> bool:
    match = request.resolver_match
    if match is None or match.url_name not in _PUBLIC_ROUTES:
        return False
    return _is_anonymous_read(request) and not response.cookies


def _cache_slot(request: HttpRequest, route: ResolverMatch) -> CacheSlot | None:
    if not settings.CACHES_PAGES or not _is_anonymous_read(request):
        return None
    meta = request.META
    url = (request.scheme, meta.get("HTTP_HOST"), request.path, meta["QUERY_STRING"])
    return CacheSlot(_scope_of(route), ("page", url, meta.get("HTTP_ACCEPT_ENCODING")))


@lru_cache(maxsize=256)
def _cached_route(path: str) -> ResolverMatch | None:
    """The route of the page at this path, or None if that page is never cached."""
    try:
        route = resolve(path)
    except Resolver404:
        return None
    if route.url_name in GAME_ROUTES or route.url_name in SCOPES_OF_SITE_ROUTES:
        return route
    return None


def _scope_of(route: ResolverMatch) -> str:
    if route.url_name in GAME_ROUTES:
        return game_scope(route.kwargs["game"])
    return SCOPES_OF_SITE_ROUTES[route.view_name]
