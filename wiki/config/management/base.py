"""What the commands share."""

from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


class SiteCommand(BaseCommand):
    """Each error in `refusals` is a message for the user, and not a fault."""

    refusals: tuple[type[Exception], ...] = ()
    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except self.refusals as error:
            raise CommandError(str(error)) from None
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise CommandError(f"{place}{error.strerror or error}.") from None


def migrate() -> None:
    if connection.vendor != "postgresql":
        return _migrate()
    with connection.cursor() as cursor:  # Servers that start together take turns.
        cursor.execute("SELECT pg_advisory_lock(hashtext('migrate'))")
        _migrate()
        cursor.execute("SELECT pg_advisory_unlock(hashtext('migrate'))")
    return None


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    if executor.loader.applied_migrations.keys() - executor.loader.disk_migrations.keys():
        raise CommandError("This database has been used by a later release. Upgrade Chargewiki.")
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0)


def path(text: str) -> Path:
    return Path(text).expanduser()
