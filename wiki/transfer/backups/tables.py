"""The site's rows as plain values, whichever database holds them."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connections
from django.db.models import Model

# The rest is worked out again, or is not worth keeping: the search index, sessions, rate limits.
_APPS = {"accounts", "articles", "community", "mediawiki", "rulebooks", "uploads", "widgets"}
# Format 1 had the table articles.stamp, and left it out of its backups.
_PASSING = {"accounts.attempt", "accounts.setuptoken", "articles.stamp", "uploads.storedfile"}
_ROWS = 100

Table = type[Model]


def kept_tables(apps: Apps) -> dict[str, Table]:
    every = {each._meta.label_lower: each for each in apps.get_models(include_auto_created=True)}
    return {
        name: every[name]
        for name in sorted(every)
        if name.partition(".")[0] in _APPS and name not in _PASSING
    }


def rows(table: Table, database: str) -> Iterator[dict[str, Any]]:
    """A few at a time, by key, so that memory stays flat with no cursor held open."""
    ordered, key = table._base_manager.using(database).order_by("pk").values(), table._meta.pk
    chunk = list(ordered[:_ROWS])
    while chunk:
        yield from chunk
        chunk = list(ordered.filter(pk__gt=chunk[-1][key.attname])[:_ROWS])


def empty(tables: Iterable[Table], database: str) -> None:
    connection = connections[database]
    with connection.cursor() as cursor:
        for table in tables:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table._meta.db_table)}")


def fill(table: Table, given: Iterator[dict[str, Any]], database: str) -> int:
    """Within a transaction, at whose end the references are checked."""
    count, connection = 0, connections[database]
    while chunk := [table(**row) for row in islice(given, _ROWS)]:
        count += len(table._base_manager.using(database).bulk_create(chunk))
    with connection.cursor() as cursor:
        for sql in connection.ops.sequence_reset_sql(no_style(), [table]):
            cursor.execute(sql)
    return count
