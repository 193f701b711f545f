"""Finds out whether the site's SQLite file is damaged, and puts a new one in its place."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

_DAMAGE_CODES = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_IOERR_READ", "SQLITE_IOERR_SHORT_READ")
# SQLite would apply an old log to a new file, so these go wherever the file goes.
_COMPANION_SUFFIXES = ("-wal", "-shm", "-journal")


def database_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def damage_message() -> str:
    return (
        f"The database {database_file()} is damaged. Stop the server, and bring back a backup "
        "with: chargewiki restore FILE --overwrite"
    )


def is_damage(error: BaseException) -> bool:
    """Whether an error, or the driver's error that Django wrapped in it, is from a damaged file."""
    code = getattr(error.__cause__ or error, "sqlite_errorname", "")
    return code.startswith(_DAMAGE_CODES)


def is_damaged() -> bool:
    """Whether the site has an SQLite file that is not sound. Checking changes nothing."""
    if connection.vendor != "sqlite" or not database_file().is_file():
        return False
    file = database_file()
    log = Path(f"{file}-wal")
    has_log = log.exists() and log.stat().st_size > 0
    if has_log and file.stat().st_size == 0:
        return True  # Opening it would delete the log, which is all that is left.
    # A writer would merge the log into the file as it closed. A reader would leave an empty log.
    mode = "ro" if has_log else "rw"
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode={mode}", uri=True)) as database:
            (finding,) = database.execute("PRAGMA integrity_check(1)").fetchone()
            names = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    except sqlite3.DatabaseError as error:
        is_unknown_format = error.sqlite_errorname == "SQLITE_ERROR"
        return is_damage(error) or is_unknown_format
    except UnicodeDecodeError:  # SQLite's message quoted the damaged bytes.
        return True
    # Under another database's log, the file looks like a sound copy of that one.
    is_another_database = bool(names) and "django_migrations" not in names
    return finding != "ok" or is_another_database


@contextmanager
def replacing_database() -> Iterator[Path]:
    """Gives the block an empty database, which becomes the site's only if the block succeeds.

    It yields the name under which the old file is then kept.
    """
    file = database_file()
    kept = Path(f"{file}.damaged-{timezone.now():%Y%m%d-%H%M%S}")
    connection.close()
    _require_unused(file)
    with TemporaryDirectory(prefix=".restore-", dir=file.parent) as scratch:
        new_file = Path(scratch, file.name)
        connection.settings_dict["NAME"] = new_file
        try:
            yield kept
            with connection.cursor() as cursor:
                # Closing does this too, but would say nothing if the disk filled.
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            connection.close()
            connection.settings_dict["NAME"] = file
        _require_unused(file)
        file.replace(kept)
        for suffix in _COMPANION_SUFFIXES:
            companion = Path(f"{file}{suffix}")
            if companion.exists():
                companion.replace(f"{kept}{suffix}")
        new_file.replace(file)


def _require_unused(file: Path) -> None:
    """Refuses a file that a server has open, since that would go on saving edits to the old one."""
    if sys.platform == "win32":
        return  # Windows itself refuses to move an open file.
    import fcntl

    with file.open("r+b") as stream:
        try:
            # In WAL mode, every connection holds a shared lock on the file until it closes.
            fcntl.lockf(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise CommandError(
                f"The database {file} is damaged, and cannot be replaced while it is in use. "
                "Stop the server, and restore again."
            ) from None
