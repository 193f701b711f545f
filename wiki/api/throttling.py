"""The API's rate limit. A count holds across workers, and no reader writes to SQLite for it."""

import hashlib
import mmap
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse

from wiki.accounts.throttle import client_address

# Addresses share a slot by chance, and not for two minutes running.
_SLOTS = 2**16


def rate_limit(
    respond: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path.startswith("/api/"):
            return respond(request)
        most = settings.COMMUNITY_LIMITS.api_requests_a_minute
        minute, second = divmod(int(time.time()), 60)
        key = f"{settings.SECRET_KEY} {minute} {client_address(request)}".encode()
        slot = int.from_bytes(hashlib.sha256(key).digest()[:4]) % _SLOTS
        count = _in_file if connection.vendor == "sqlite" else _in_database
        if count(slot, minute) <= most:
            return respond(request)
        message = f"The limit is {most} requests a minute from one address."
        errors = {"errors": [{"field": "request", "message": message}]}
        return JsonResponse(errors, status=429, headers={"Retry-After": str(60 - second)})

    return middleware


def _in_file(slot: int, minute: int) -> int:
    """With no lock, so two requests at the same instant may count as one."""
    cells = _cells(settings.DATA_DIR)
    count = cells[2 * slot + 1] + 1 if cells[2 * slot] == minute else 1
    cells[2 * slot], cells[2 * slot + 1] = minute, count
    return count


@cache
def _cells(folder: Path) -> "memoryview[int]":
    """A minute and a count for each slot, in memory that every worker shares."""
    with (folder / "api-counts").open("a+b") as file:
        if file.tell() != 8 * _SLOTS:
            file.truncate(8 * _SLOTS)
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("I")


def _in_database(slot: int, minute: int) -> int:
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO api_counts AS old VALUES (%s, %s, 1) ON CONFLICT (slot) DO UPDATE"
            " SET count = CASE old.minute WHEN excluded.minute THEN old.count + 1 ELSE 1 END,"
            " minute = excluded.minute RETURNING count",
            [slot, minute],
        )
        return int(cursor.fetchone()[0])
