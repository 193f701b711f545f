"""Makes every form safe to send twice: the second copy gets the response of the first.

Django masks the CSRF token afresh on each page that it renders. So two requests with the same
token, address and fields are one form sent twice, and no template or view has to do anything.
"""

import hashlib
import json
import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from wiki.submissions.operations import claim, find, finish, replay
from wiki.views.errors import error_response

_log = logging.getLogger(__name__)
_WAIT_SECONDS = 30
_POLL_SECONDS = 0.1


class DoubleSubmitMiddleware:
    """It comes before sessions and the CSRF check, which the first copy may have changed."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not _is_from_a_form(request):
            return self.get_response(request)
        key = _submission_key(request)
        browser = _keyed_hash(request.COOKIES[settings.CSRF_COOKIE_NAME])

        deadline = time.monotonic() + _WAIT_SECONDS
        while True:
            earlier = find(key)
            if earlier is None:
                if claim(key, browser):
                    return self._act_on(request, key)
            elif browser not in (earlier.browser, earlier.browser_afterwards):
                return self.get_response(request)  # The CSRF check will judge it.
            elif earlier.status is not None:
                return replay(earlier)
            elif time.monotonic() > deadline:
                message = "You have sent this already, and it is still being worked on."
                return error_response(request, 409, message)
            time.sleep(_POLL_SECONDS)

    def _act_on(self, request: HttpRequest, key: str) -> HttpResponse:
        response = self.get_response(request)
        new_cookie = response.cookies.get(settings.CSRF_COOKIE_NAME)
        try:
            finish(key, response, _keyed_hash(new_cookie.value) if new_cookie else "")
        except (DatabaseError, InterfaceError) as error:
            # The form's own work is done or refused by now, and its sender must hear which.
            _log.warning("A form's response could not be stored: %s", error)
        return response


def _is_from_a_form(request: HttpRequest) -> bool:
    """Whether it is a page's form. The editor's previews and uploads are safe to repeat."""
    if request.method != "POST" or request.path.startswith("/api/"):
        return False
    if request.headers.get("X-Requested-With") == "XMLHttpRequest":
        return False
    return settings.CSRF_COOKIE_NAME in request.COOKIES and "csrfmiddlewaretoken" in request.POST


def _submission_key(request: HttpRequest) -> str:
    file_digests = []
    for _, files in request.FILES.lists():
        for file in files:
            digest = hashlib.sha256()
            for chunk in file.chunks():
                digest.update(chunk)
            file.seek(0)
            file_digests.append(digest.hexdigest())
    fields = list(request.POST.lists())
    return _keyed_hash(json.dumps([request.get_full_path(), fields, file_digests]))


def _keyed_hash(text: str) -> str:
    return salted_hmac(__name__, text, algorithm="sha256").hexdigest()
