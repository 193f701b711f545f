"""A consistent view of the database, for backups and exports."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def snapshot() -> Iterator[None]:
    """Makes every read in the block see the same moment, while no writer has to wait.

    `atomic` will not do: on SQLite it takes the write lock.
    """
    if connection.in_atomic_block:
        yield
        return
    if connection.vendor == "sqlite":
        begin = "BEGIN DEFERRED"
    else:
        begin = "BEGIN ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
