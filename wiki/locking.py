"""The write lock, at which everything that changes articles, rules or accounts takes turns.

There is one lock for the whole site, because titles, includes and roles span many rows. Readers
never wait for it, and taking it invalidates no cache.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction


@contextmanager
def write_lock() -> Iterator[None]:
    """A transaction that holds the write lock until it ends. It may be nested.

    Enter it before writing any row, so that two writers cannot deadlock.
    """
    with transaction.atomic():
        # SQLite needs nothing more: its transactions are IMMEDIATE, so each locks the database.
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(hashtext('write'))")
        yield
