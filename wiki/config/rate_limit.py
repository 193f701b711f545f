"""Limits how often one address may call the API, and how much costly work it may cause.

Each worker counts in its own memory, so that reading the site never writes to a disk.
"""

import hashlib
import math
import time
from collections.abc import Callable

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse

from wiki.accounts.models import Rank
from wiki.accounts.throttle import client_address
from wiki.config.requests import request_size, route_name
from wiki.views.access import rank_of
from wiki.views.errors import error_response

GetResponse = Callable[[HttpRequest], HttpResponse]

# Processor time. An ordinary verdict takes about 0.005 seconds, and a table of 60 models 0.03.
_COSTLY_SECONDS = 0.05
# Costly work is paid for in time on the clock: at 12 seconds a minute, each second of it runs up a
# debt of 5. A request is refused while the debt for its kind is more than this.
_MOST_DEBT_SECONDS = 20
# Hashing a password is costly on purpose, and a whole hall may sign in at once.
# Only an edit makes a pack be built again, however often it is asked for.
_UNCOUNTED_ROUTES = {"sign-in", "sign-up", "pack"}


def api_request_limit(get_response: GetResponse) -> GetResponse:
    """Counts each address's requests to the API, a minute at a time."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path.startswith("/api/"):
            return get_response(request)
        limit = settings.COMMUNITY_LIMITS.api_requests_a_minute
        minute, second = divmod(int(time.time()), 60)
        key = f"requests:{minute}:{client_address(request)}"
        cache.add(key, 0, timeout=120)
        if cache.incr(key) <= limit:
            return get_response(request)
        message = f"The limit is {limit} requests a minute from one address."
        return _too_many(request, message, 60 - second)

    return middleware


def cost_limit(get_response: GetResponse) -> GetResponse:
    """Makes an address wait before it repeats a kind of request that has proved costly.

    A hall of players shares one address. So a cheap request is never counted, and a costly one
    holds up only its own kind: the same path, with a situation of about the same size.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        key = _kind_key(request)
        limit = settings.COMMUNITY_LIMITS.costly_seconds_a_minute
        debt = _debt_seconds(key)
        if debt > _MOST_DEBT_SECONDS and not _is_trusted(request):
            wait = math.ceil(debt - _MOST_DEBT_SECONDS)
            message = (
                f"This takes a lot of work, and the limit is {limit} seconds of it a minute "
                f"from one IP address. Try again in {wait} seconds."
            )
            return _too_many(request, message, wait)

        started = time.thread_time()
        response = get_response(request)
        cost = time.thread_time() - started
        # After a failure, the database may not be there to say who is asking.
        if cost > _COSTLY_SECONDS and response.status_code < 500 and _is_counted(request):
            _add_debt(key, cost * 60 / limit)
        return response

    return middleware


def _is_trusted(request: HttpRequest) -> bool:
    """Whether it is from an editor, whose reviews of a draft are costly and are wanted."""
    return rank_of(request) >= Rank.TRUSTED


def _is_counted(request: HttpRequest) -> bool:
    return route_name(request.META) not in _UNCOUNTED_ROUTES and not _is_trusted(request)


def _kind_key(request: HttpRequest) -> str:
    size = request_size(request.META)
    size_class = (size // 1024).bit_length()  # Under 1 KB, under 2, under 4, and so on.
    path_digest = hashlib.sha256(request.path.encode()).hexdigest()
    return f"cost:{client_address(request)}:{size_class}:{path_digest}"


def _debt_seconds(key: str) -> float:
    """How long it will be until the work that was done has been paid for."""
    paid_off_at: float = cache.get(key, 0)
    return max(paid_off_at - time.time(), 0)


def _add_debt(key: str, seconds: float) -> None:
    debt = _debt_seconds(key)
    if debt == 0:
        # One costly request never holds up the next: it may only have filled a cache.
        seconds = min(seconds, _MOST_DEBT_SECONDS)
    debt += seconds
    cache.set(key, time.time() + debt, timeout=math.ceil(debt))


def _too_many(request: HttpRequest, message: str, retry_seconds: int) -> HttpResponse:
    response = error_response(request, 429, message)
    response["Retry-After"] = str(retry_seconds)
    return response
