"""The site's small middlewares. `settings.py` gives their order."""

import logging
import re
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus

from django.conf import settings
from django.db import DataError, InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse

from wiki.articles.limits import size_text
from wiki.caching.stamps import SITE, read_stamp
from wiki.community.mail import mail_watchers
from wiki.config.requests import body_length, is_form_post, largest_body
from wiki.views.errors import database_unavailable, error_response

GetResponse = Callable[[HttpRequest], HttpResponse]

_log = logging.getLogger(__name__)
_SLOW_SECONDS = 1
_LONGEST_LOGGED_PATH = 300
# A broken escape before another escape goes too, or "%0%000" would leave a new one behind.
_NUL = re.compile(r"%00|%0?(?=%)")
_SECRET_PATH = re.compile(r"^(/(?:setup|reports|reset/\d+|account/confirm/\d+)/).+")


def health_check(get_response: GetResponse) -> GetResponse:
    """Answers `/health`. It comes before the host is checked, as a load balancer asks by IP."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path != "/health":
            return get_response(request)
        try:
            read_stamp(SITE)
        except (OperationalError, InterfaceError):
            connection.close()
            return JsonResponse({"status": "no database"}, status=503)
        return JsonResponse({"status": "ok"}, headers={"Cache-Control": "no-store"})

    return middleware


def request_log(get_response: GetResponse) -> GetResponse:
    """Logs changes, refusals and slow requests, with the secret part of any link cut off."""

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.monotonic()
        response = get_response(request)
        seconds = time.monotonic() - started
        if _is_worth_logging(request, response, seconds):
            path = _SECRET_PATH.sub(r"\1…", request.path)[:_LONGEST_LOGGED_PATH]
            _log.info(
                "%s %s %r %d in %.0f ms",
                request.META.get("REMOTE_ADDR"),
                request.method,
                path,
                response.status_code,
                1000 * seconds,
            )
        return response

    return middleware


def _is_worth_logging(request: HttpRequest, response: HttpResponse, seconds: float) -> bool:
    is_change = is_form_post(request.META)
    # A missing page and a mistyped situation are everyday events.
    is_refusal = response.status_code >= 400 and response.status_code not in (404, 422)
    return settings.LOGS_EVERY_REQUEST or is_change or is_refusal or seconds > _SLOW_SECONDS


def strip_nul(get_response: GetResponse) -> GetResponse:
    """Keeps NUL, which PostgreSQL refuses, out of the path, the query string and the cookies.

    Form fields refuse it in posted text.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path:
            return error_response(request, 404, "There is no page here.")
        query = request.META.setdefault("QUERY_STRING", "")
        if "%00" in query:
            request.META["QUERY_STRING"] = _NUL.sub("", query)
        request.COOKIES = {name: text for name, text in request.COOKIES.items() if "\0" not in text}
        return get_response(request)

    return middleware


def body_size_limit(get_response: GetResponse) -> GetResponse:
    """Refuses a huge body unread. Django would write an upload of any size to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if body_length(request.META) > largest_body():
            limit = size_text(settings.COMMUNITY_LIMITS.upload_bytes)
            message = f"An upload may be at most {limit}."
            return error_response(request, 413, message, hands_back=False)
        return get_response(request)

    return middleware


def mail_after_changes(get_response: GetResponse) -> GetResponse:
    """Queues news for watchers after a form has been accepted, so that it goes out at once."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if is_form_post(request.META) and response.status_code == HTTPStatus.FOUND:
            # The change is saved whatever happens here, and the task runner looks again later.
            with suppress(OperationalError, InterfaceError):
                mail_watchers()
        return response

    return middleware


class DatabaseErrorMiddleware:
    """Turns a lost database into a 503, and a value that the database refuses into a 400."""

    def __init__(self, get_response: GetResponse) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError | InterfaceError):
            return database_unavailable(request, error)
        if isinstance(error, DataError):
            _log.warning("The database refused a value: %s", error)
            return error_response(request, 400, "Part of this is too long, or is not text.")
        return None
