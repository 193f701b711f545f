"""Limits how often one address may call the API.

Each worker counts in its own memory, so that reading the site never writes to a disk.
"""

import time
from collections.abc import Callable

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse

from wiki.accounts.throttle import client_address
from wiki.views.errors import error_response


class RateLimitMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not request.path.startswith("/api/"):
            return self.get_response(request)
        limit = settings.COMMUNITY_LIMITS.api_requests_a_minute
        minute, second = divmod(int(time.time()), 60)
        key = f"requests:{minute}:{client_address(request)}"
        cache.add(key, 0, timeout=120)
        if cache.incr(key) <= limit:
            return self.get_response(request)
        message = f"The limit is {limit} requests a minute from one address."
        response = error_response(request, 429, message)
        response["Retry-After"] = str(60 - second)
        return response
