"""Keeps Django from decoding a request with any codec that its Content-Type names, even `hex`.

It does that while it builds the request, before any middleware could step in.
"""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.utils.http import parse_header_parameters

from wiki.config.requests import is_form_post


def utf8_only(application: WSGIApplication) -> WSGIApplication:
    """Refuses a form that is not in UTF-8, and ignores the charset of any other request."""

    def wrapped(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if _has_other_charset(environ.get("CONTENT_TYPE", "")):
            if is_form_post(environ):
                start("400 Bad Request", [("Content-Type", "text/plain")])
                return [b"A form must be sent as UTF-8."]
            del environ["CONTENT_TYPE"]
        return application(environ, start)

    return wrapped


def _has_other_charset(content_type: str) -> bool:
    try:
        _, parameters = parse_header_parameters(content_type)
    except ValueError:  # A parameter names a codec of its own, which does not exist.
        return True
    return parameters.get("charset", "utf-8").lower() not in ("utf-8", "utf8")
