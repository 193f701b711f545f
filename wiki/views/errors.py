"""Error pages. All but the 404 must work with no database, and so show nobody as signed in."""

import logging
import sys
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from wiki.articles.limits import size_text
from wiki.articles.markup.html import problem_html
from wiki.uploads.full_disk import is_disk_full
from wiki.views.posting.handing_back import read_posted_form
from wiki.views.responses import hand_back

_RETRY_AFTER_SECONDS = 5

_log = logging.getLogger(__name__)


def error_response(
    request: HttpRequest, status: int, cause: str, *, hands_back: bool = True
) -> HttpResponse:
    """An error response that gives its cause: JSON for the API, and otherwise a plain page.

    The page shows any posted form for copying. Turn `hands_back` off when the request's body
    should not be read.
    """
    if _is_for_api(request):
        return JsonResponse({"errors": [{"field": "request", "message": cause}]}, status=status)
    if request.headers.get("X-Requested-With") == "XMLHttpRequest":
        # The editor shows whatever comes back as its preview.
        return HttpResponse(problem_html(cause), status=status)
    context: dict[str, object] = {"title": HTTPStatus(status).phrase.capitalize(), "cause": cause}
    if hands_back:
        is_sites_fault = status >= HTTPStatus.INTERNAL_SERVER_ERROR
        may_work_later = is_sites_fault or status == HTTPStatus.TOO_MANY_REQUESTS
        context["posted"] = read_posted_form(request, may_resend=may_work_later)
    page = render_to_string("refused.html", context)
    return HttpResponse(page, status=status, headers={"Cache-Control": "no-store"})


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        limit = size_text(settings.ARTICLE_LIMITS.article_bytes)
        cause = f"This is too much text. An article may be at most {limit}. Go back to shorten it."
    elif isinstance(exception, DisallowedHost):
        cause = "This site does not answer to that host name. See CHARGEWIKI_HOSTS."
    else:
        cause = "This request cannot be read."
    return error_response(request, 400, cause, hands_back=False)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _is_for_api(request):
        return error_response(request, 404, "There is no such route. See /api/v1/docs.")
    if read_posted_form(request).typed:
        return hand_back(request, "What this form belongs to is no longer here.", 404)
    return defaults.page_not_found(request, exception)


def database_unavailable(request: HttpRequest, error: BaseException) -> HttpResponse:
    """Logs a database that is locked or out of reach, and asks the client to try again."""
    one_line = " ".join(str(error).split())
    if is_disk_full(error):
        _log.error("The disk is full: %s", one_line)
        cause = "The site’s disk is full, so nothing was saved. Please try again later."
        return error_response(request, 503, cause)
    _log.error("The database is busy or cannot be reached: %s", one_line)
    response = error_response(
        request, 503, "The site is busy, or cannot reach its database just now."
    )
    response["Retry-After"] = str(_RETRY_AFTER_SECONDS)
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    # A view's database errors are caught earlier. Those raised in middleware arrive here.
    if isinstance(error, OperationalError | InterfaceError):
        return database_unavailable(request, error)
    if error and is_disk_full(error):  # Django puts a large upload in a temporary file.
        return database_unavailable(request, error)
    return error_response(request, 500, "The fault is the site’s, and it has been logged.")


def _is_for_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")
