"""What every request meets first: who it is from, its size, the health check and the log."""

import logging
import re
import time
from collections.abc import Callable
from ipaddress import ip_address

from django.conf import settings
from django.db import DataError, InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse

from wiki.articles.limits import size_text
from wiki.caching.stamps import SITE, read_stamp
from wiki.views.errors import refusal, unavailable

_log = logging.getLogger(__name__)
_SLOW_SECONDS = 1
_SECRET = re.compile(r"^(/(?:setup|reports|reset/\d+)/).+")


class Gate:
    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self.respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # Before the host is checked, since a load balancer asks by address.
        if request.path == "/health":
            return _health()
        started = time.monotonic()
        _unwrap(request)
        response = _too_large(request) or self.respond(request)
        taken, status = time.monotonic() - started, response.status_code
        is_change = request.method == "POST" and not request.path.startswith("/api/")
        is_notable = (status >= 400 and status not in (404, 422)) or taken > _SLOW_SECONDS
        if is_change or is_notable or settings.LOGS_EVERY_REQUEST:
            path = _SECRET.sub(r"\1…", request.path)[:300]
            who = request.META.get("REMOTE_ADDR")
            _log.info("%s %s %r %d in %.0f ms", who, request.method, path, status, 1000 * taken)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError | InterfaceError):
            return unavailable(request, error)
        if isinstance(error, DataError):
            _log.warning("The database refused a value: %s", error)
            return refusal(request, 400, "Part of this is too long, or is not text.")
        return None


def _health() -> HttpResponse:
    try:
        read_stamp(SITE)
    except (OperationalError, InterfaceError):
        connection.close()
        return JsonResponse({"status": "no database"}, status=503)
    return JsonResponse({"status": "ok"}, headers={"Cache-Control": "no-store"})


def _unwrap(request: HttpRequest) -> None:
    """The client is the last forwarded address that is not one of our own proxies."""
    meta = request.META
    meta["QUERY_STRING"] = meta.get("QUERY_STRING", "").replace("%00", "")
    if not (settings.PROXIES and _is_proxy(meta.get("REMOTE_ADDR", ""))):
        meta.pop("HTTP_X_FORWARDED_PROTO", None)
        return
    for hop in reversed(meta.get("HTTP_X_FORWARDED_FOR", "").split(",")):
        try:
            meta["REMOTE_ADDR"] = str(ip_address(hop.strip().partition("%")[0]))
        except ValueError:
            return
        if not _is_proxy(meta["REMOTE_ADDR"]):
            return


def _is_proxy(text: str) -> bool:
    try:
        address = ip_address(text.removeprefix("::ffff:"))
    except ValueError:
        return False
    return any(address in network for network in settings.PROXIES)


def _too_large(request: HttpRequest) -> HttpResponse | None:
    """Django would write a body of any size to disk before it asked who had sent it."""
    length, upload = (
        request.META.get("CONTENT_LENGTH") or "",
        settings.COMMUNITY_LIMITS.upload_bytes,
    )
    if "\0" in request.path:
        return refusal(request, 404, "There is no page here.")
    if length.isdecimal() and int(length[:18]) > 2 * upload + settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        message = f"An upload may be at most {size_text(upload)}."
        return refusal(request, 413, message, hands_back=False)
    return None
