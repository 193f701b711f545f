"""The site's stamp: the lock that writers take turns at, and what a cached page is checked by."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction


def renew() -> None:
    """Within a transaction it waits for other writers, and holds them off until the end.

    Outside one, call it after the change. The value is random, so that no rolled-back change and
    no restored backup can bring an old one back.
    """
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO articles_stamp (id, value) VALUES (1, %s)"
            " ON CONFLICT (id) DO UPDATE SET value = excluded.value",
            [secrets.token_hex(16)],
        )


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that takes the lock before any row, so that two cannot deadlock."""
    with transaction.atomic():
        renew()
        yield


def current() -> str:
    with connection.cursor() as cursor:
        cursor.execute("SELECT value FROM articles_stamp")
        return str((cursor.fetchone() or [""])[0])
