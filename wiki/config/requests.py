"""What both the server and the middleware need to know about a request, from its WSGI environ."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.urls import Resolver404, resolve

Environ = Mapping[str, Any]


def is_form_post(environ: Environ) -> bool:
    """Whether it is a POST to a page. A POST to the API only reads."""
    return bool(
        environ["REQUEST_METHOD"] == "POST" and not environ["PATH_INFO"].startswith("/api/")
    )


def is_army_post(environ: Environ) -> bool:
    """Whether it carries a player's army, which is only read, and must never reach a disk."""
    return is_form_post(environ) and route_name(environ) == "army"


def route_name(environ: Environ) -> str:
    """The name of the route that the request is for, or blank."""
    try:
        return resolve(environ["PATH_INFO"]).url_name or ""
    except Resolver404:
        return ""


def body_length(environ: Environ) -> int:
    """The stated length of the body. As in Django, one that is not a number counts as 0."""
    text = environ.get("CONTENT_LENGTH") or ""
    if not text.isdecimal():
        return 0
    return int(text[:18])  # Python refuses to convert thousands of digits.


def request_size(environ: Environ) -> int:
    """The bytes of the query string and the body, which is where a situation is."""
    return len(environ.get("QUERY_STRING", "")) + body_length(environ)


def largest_body() -> int:
    """The most bytes that are read. An upload a little too large must come back in its form."""
    upload_bytes: int = settings.COMMUNITY_LIMITS.upload_bytes
    return 2 * upload_bytes + settings.DATA_UPLOAD_MAX_MEMORY_SIZE
