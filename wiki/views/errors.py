"""Refusals that must be shown with no database, and so with nobody signed in."""

import logging
import sys
from contextlib import suppress
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.template.loader import render_to_string
from django.views import defaults

from wiki.articles.limits import size_text

_log = logging.getLogger(__name__)


def refusal(
    request: HttpRequest, status: int, cause: str, *, hands_back: bool = True
) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"errors": [{"field": "request", "message": cause}]}, status=status)
    context = {"title": HTTPStatus(status).phrase.capitalize(), "cause": cause}
    with suppress(SuspiciousOperation, MultiPartParserError, OSError):
        context["text"] = request.POST.get("body", "") if hands_back else ""
    page = render_to_string("refused.html", context)
    return HttpResponse(page, status=status, headers={"Cache-Control": "no-store"})


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    cause = "This request cannot be read."
    if isinstance(exception, RequestDataTooBig):
        most = size_text(settings.ARTICLE_LIMITS.article_bytes)
        cause = f"This is too much text. An article may be at most {most}. Go back to shorten it."
    elif isinstance(exception, DisallowedHost):
        cause = "This site does not answer to that host name. See CHARGEWIKI_HOSTS."
    return refusal(request, 400, cause, hands_back=False)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return refusal(request, 404, "There is no such route. See /api/v1/docs.")
    return defaults.page_not_found(request, exception)


def unavailable(request: HttpRequest, error: BaseException) -> HttpResponse:
    _log.error("The database is busy or cannot be reached: %s", " ".join(str(error).split()))
    response = refusal(request, 503, "The site is busy, or cannot reach its database just now.")
    response["Retry-After"] = "5"
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(error := sys.exception(), OperationalError | InterfaceError):  # In middleware.
        return unavailable(request, error)
    return refusal(request, 500, "The fault is the site’s, and it has been logged.")
