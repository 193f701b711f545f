"""Keeps whole pages for readers who are not signed in, and says what a CDN may keep."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response

from wiki.caching.per_worker import shelf

# Pages that a reader who is not signed in sees the same as every other.
_PUBLIC = {"home", "game", "articles", "article", "rulings", "ruling", "resolver", "rules", "rule"}
_PUBLIC |= {"embedded-widget", "embedded-ruling", "sitemap", "help", "feed", "export-rulings"}
_PERSONAL_COOKIES = (f"{settings.SESSION_COOKIE_NAME}=", "messages=")


class PageCache:
    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self.respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        meta, key = request.META, None
        is_personal = any(name in meta.get("HTTP_COOKIE", "") for name in _PERSONAL_COOKIES)
        if request.method in ("GET", "HEAD") and not (is_personal or "HTTP_HX_REQUEST" in meta):
            address = request.scheme, meta.get("HTTP_HOST"), request.path, meta["QUERY_STRING"]
            key, pages = ("page", *address, meta.get("HTTP_ACCEPT_ENCODING")), shelf()
            if kept := pages.get(key):
                response = HttpResponse(kept[0], headers=kept[1])
                fresh = get_conditional_response(request, response["ETag"], response=response)
                return fresh or response
        response, match = self.respond(request), request.resolver_match
        is_public = key and match and match.url_name in _PUBLIC and not response.cookies
        # A CDN may keep a public page too, and must ask with its ETag before each use.
        response.setdefault("Cache-Control", f"{'public' if is_public else 'private'}, no-cache")
        if is_public and response.status_code == 200 and response.has_header("ETag"):
            pages.put(key, (response.content, dict(response.headers)), len(response.content))
        return response
