"""Recognises a full disk, whether a file or the database met it."""

import errno
import sqlite3

# The last two are a user's quota, and a process's limit on the size of a file.
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# SQLite reports a quota, and having no room for its shared memory, as I/O errors.
_NO_ROOM_IN_SQLITE = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR_WRITE,
    sqlite3.SQLITE_IOERR_SHMOPEN,
    sqlite3.SQLITE_IOERR_SHMSIZE,
)
_NO_ROOM_IN_POSTGRESQL = "53100"


def is_disk_full(error: BaseException | None) -> bool:
    """Whether an error, or the driver's error that Django wrapped in it, is for lack of room."""
    if error is None:
        return False
    if isinstance(error, OSError):
        return error.errno in _NO_ROOM
    if getattr(error, "sqlite_errorcode", None) in _NO_ROOM_IN_SQLITE:
        return True
    if getattr(error, "sqlstate", None) == _NO_ROOM_IN_POSTGRESQL:
        return True
    return is_disk_full(error.__cause__)
