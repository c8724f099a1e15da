"""Tells trouble with the database or the disk from a bug, and puts it in words."""

import errno
import sqlite3

from django.db import Error, InterfaceError, OperationalError

FULL = "There is no room left to save anything. Try again once space has been freed on the server's disk."
UNREACHABLE = "The database is not answering just now. Try again in a moment."
BUSY = "The database is busy. Try again in a moment."
UNWRITABLE = "The database cannot be read or written. Check that its disk has room and is writable, then try again."
DAMAGED = "The database is damaged. Go back to a backup with `wellworn backup --restore FILE`."

SQLITE_TROUBLES = {
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_LOCKED: BUSY,
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: UNWRITABLE,
    sqlite3.SQLITE_READONLY: UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: UNWRITABLE,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
}
POSTGRESQL_TROUBLES = {"53100": FULL, "40001": BUSY, "40P01": BUSY, "25006": UNWRITABLE, "XX001": DAMAGED}


class StorageError(Exception):
    """The database or a backup is not fit for what was asked. The message says what to do."""


def describe_outage(error: BaseException | None) -> str | None:
    """What to tell the person who met this error, or None if it is not the storage's doing."""
    if isinstance(error, OSError):
        return FULL if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else None
    if not isinstance(error, Error):
        return None
    cause = error.__cause__
    if isinstance(cause, sqlite3.Error):
        # The low byte of an extended code is its family.
        return SQLITE_TROUBLES.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)
    otherwise = UNREACHABLE if isinstance(error, OperationalError | InterfaceError) else None
    return POSTGRESQL_TROUBLES.get(getattr(cause, "sqlstate", ""), otherwise)
