"""What the commands share: one-line errors, migrating, and path arguments."""

import getpass
import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from resolver.errors import no_such_message
from wiki.articles.models import Game
from wiki.config.sqlite.damage import damage_message, is_damage, is_damaged
from wiki.uploads.full_disk import is_disk_full

_log = logging.getLogger(__name__)


class SiteCommand(BaseCommand):
    """A command that reports the user's mistakes in one message, with no traceback.

    `refusals` lists the exceptions that are such mistakes. An `OSError` always is.
    """

    refusals: tuple[type[Exception], ...] = ()
    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except self.refusals as error:
            raise CommandError(str(error)) from None
        except OSError as error:
            raise CommandError(_describe(error)) from None
        except (DatabaseError, UnicodeDecodeError) as error:
            # Damage can also show as a missing table, or as text that is not UTF-8.
            if is_damage(error) or is_damaged():
                raise CommandError(damage_message()) from None
            raise


def _describe(error: OSError) -> str:
    message = f"{error.strerror or error}."
    if error.filename:
        message = f"{error.filename}: {message}"
    if isinstance(error, PermissionError):
        message += f" This command runs as {getpass.getuser()}: use a folder open to that user."
    return message


@contextmanager
def skipped_on_a_full_disk(step: str) -> Iterator[None]:
    """Lets a step fail for lack of room, where the site can be read without it."""
    try:
        yield
    except (OSError, DatabaseError) as error:
        if not is_disk_full(error):
            raise
        _log.warning("The disk is full, so this was skipped: %s.", step)


def database_name() -> str:
    """Which database the site uses, in words and with no password."""
    config = connection.settings_dict
    if connection.vendor == "sqlite":
        return f"the SQLite database {config['NAME']}"
    name = f"the PostgreSQL database {config['NAME']}"
    if host := config["HOST"] or config["OPTIONS"].get("host"):
        return f"{name} on {host}"
    return name


def migrate() -> None:
    """Brings the database up to date, and refuses one that a later release has used."""
    if not _needs_migrating():
        return
    with _migration_lock():
        call_command("migrate", verbosity=0)


def _needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    unknown_migrations = loader.applied_migrations.keys() - loader.disk_migrations.keys()
    if unknown_migrations:
        raise CommandError("This database has been used by a later release. Upgrade Chargewiki.")
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))


@contextmanager
def _migration_lock() -> Iterator[None]:
    """Makes servers that start together on one PostgreSQL take turns at migrating.

    Migrating takes many transactions, so a second connection holds the lock in one of its own.
    A session's lock would be left behind on whichever server connection PgBouncer had lent.
    """
    if connection.vendor != "postgresql":
        yield
        return
    with closing(connection.copy()) as holder, holder.cursor() as cursor:
        cursor.execute("BEGIN")
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('migrate'))")
        yield
        cursor.execute("COMMIT")


def find_game(slug: str) -> Game:
    game = Game.objects.filter(slug=slug).first()
    if game is None:
        raise CommandError(
            no_such_message("game", slug, Game.objects.values_list("slug", flat=True))
        )
    return game


def path(text: str) -> Path:
    """The type of a command's file or folder argument."""
    return Path(text).expanduser()
