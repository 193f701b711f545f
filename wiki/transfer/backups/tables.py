"""Reads and writes the site's rows as plain values, whichever database holds them."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connections
from django.db.models import Model

# The rest is worked out again, or is not worth keeping: the search index, sessions, rate limits.
_APPS = {
    "accounts",
    "articles",
    "catalogues",
    "community",
    "jobs",
    "mediawiki",
    "profiles",
    "rulebooks",
    "uploads",
    "widgets",
}
_SKIPPED_TABLES = {
    "accounts.attempt",
    "accounts.setuptoken",
    "articles.stamp",  # Format 1 had this table, and left it out of its backups.
    "uploads.storedfile",
}
_BATCH_SIZE = 100

Table = type[Model]


def backed_up_tables(apps: Apps) -> dict[str, Table]:
    """Returns the models that a backup holds, by label and in the order of their labels."""
    tables = {}
    for model in apps.get_models(include_auto_created=True):
        label = model._meta.label_lower
        if model._meta.app_label in _APPS and label not in _SKIPPED_TABLES:
            tables[label] = model
    return dict(sorted(tables.items()))


def read_rows(table: Table, database: str) -> Iterator[dict[str, Any]]:
    """Yields a table's rows. Batches by key keep memory flat, with no cursor held open."""
    rows = table._base_manager.using(database).order_by("pk").values()
    key_column = table._meta.pk.attname
    batch = list(rows[:_BATCH_SIZE])
    while batch:
        yield from batch
        last_key = batch[-1][key_column]
        batch = list(rows.filter(pk__gt=last_key)[:_BATCH_SIZE])


def delete_rows(tables: Iterable[Table], database: str) -> None:
    connection = connections[database]
    with connection.cursor() as cursor:
        for table in tables:
            table_name = connection.ops.quote_name(table._meta.db_table)
            cursor.execute(f"DELETE FROM {table_name}")


def insert_rows(table: Table, rows: Iterator[dict[str, Any]], database: str) -> int:
    """Inserts rows with the keys that they have, and returns how many there were.

    Call it in a transaction, so that foreign keys are not checked until every table is filled.
    """
    count = 0
    while batch := list(islice(rows, _BATCH_SIZE)):
        table._base_manager.using(database).bulk_create(table(**row) for row in batch)
        count += len(batch)
    _reset_key_sequence(table, database)
    return count


def _reset_key_sequence(table: Table, database: str) -> None:
    connection = connections[database]
    with connection.cursor() as cursor:
        for sql in connection.ops.sequence_reset_sql(no_style(), [table]):
            cursor.execute(sql)
