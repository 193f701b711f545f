"""Django's SQLite backend, made to go on reading when the disk is full.

The first connection to a database in WAL mode creates a 32 KB file of shared memory, even to
read. Where there is no room for that, SQLite can still read with an index in its own memory.
"""

import errno
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from threading import Lock
from typing import Any
from weakref import WeakSet

from django.db import OperationalError
from django.db.backends.sqlite3 import base

from wiki.uploads.full_disk import is_disk_full

# A process's connections share one view of the shared memory. So while any is read-only, a new
# one must be too, or it would be unable to write for as long as it lived.
_read_only_connections: "WeakSet[DatabaseWrapper]" = WeakSet()
_connecting = Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    """A connection that is read-only, for one request, if there is no room to open it fully."""

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if self.is_in_memory_db():
            return super().get_new_connection(conn_params)
        with _connecting:
            if not _read_only_connections and _has_room_to_open(conn_params):
                return super().get_new_connection(conn_params)
            return self._connect_read_only(conn_params)

    def _connect_read_only(self, conn_params: dict[str, Any]) -> Any:
        file = Path(conn_params["database"])
        address = f"{file.as_uri()}?mode=ro&readonly_shm=1"
        connection = super().get_new_connection({**conn_params, "database": address})
        _read_only_connections.add(self)
        self.execute_wrappers.append(_blame_the_disk)
        self.close_at = time.monotonic()  # The next request sees whether there is room again.
        return connection

    def _close(self) -> None:
        super()._close()  # type: ignore[misc]
        if self in _read_only_connections:
            _read_only_connections.remove(self)
            self.execute_wrappers.remove(_blame_the_disk)


def _has_room_to_open(conn_params: dict[str, Any]) -> bool:
    with closing(sqlite3.connect(**conn_params)) as trial:
        try:
            trial.execute("PRAGMA schema_version")
        except sqlite3.OperationalError as error:
            if not is_disk_full(error):
                raise
            return False
    return True


def _blame_the_disk(execute: Any, *arguments: Any) -> Any:
    """Runs a query on a read-only connection, and gives the true cause if it tries to write."""
    try:
        return execute(*arguments)
    except OperationalError as error:
        if "readonly" not in str(error):
            raise
        cause = OSError(errno.ENOSPC, "No space left on device")
        raise OperationalError("database or disk is full") from cause
