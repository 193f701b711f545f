"""Carries the address that a reader was at through signing in, as `?next=`.

Its query string may be a whole situation, which is far longer than Django's own views accept.
"""

from urllib.parse import quote

from django.http import HttpRequest
from django.utils.encoding import iri_to_uri
from django.utils.http import url_has_allowed_host_and_scheme

from wiki.templating.urls import url_of

# The HTTP server refuses an address of 64 KB. static/js/widget.js has the same number.
MAX_LINK_LENGTH = 65_000
# Django refuses to redirect to a longer address.
MAX_REDIRECT_LENGTH = 16_384


def url_with_next(route: str, address: str, max_length: int = MAX_LINK_LENGTH) -> str:
    """A route's URL with `?next=`. An address that is too long for it loses its query string."""
    if not address:
        return url_of(route)
    path, _, _ = address.partition("?")
    for candidate in (address, path):
        url = f"{url_of(route)}?next={quote(candidate, safe='/=,:')}"
        if len(url) <= max_length:
            return url
    return url_of(route)


def next_address(request: HttpRequest) -> str:
    """The address that `next` names, or blank if there is none or it leads to another site."""
    address = request.POST.get("next", request.GET.get("next", "")).strip()
    # Django's check refuses any long address, and a query string cannot change the host.
    before_query, _, _ = address.partition("?")
    if url_has_allowed_host_and_scheme(before_query, request.get_host(), request.is_secure()):
        return iri_to_uri(address)
    return ""
