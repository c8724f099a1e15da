"""Copies a SQLite database into a backup, and back."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

from django.db import connection

from campaign.storage.failures import StorageError

MEMBER = "wellworn.sqlite3"


def dump(backup: ZipFile, workspace: Path) -> None:
    copy = workspace / MEMBER
    copy.unlink(missing_ok=True)
    with connection.cursor() as cursor:
        # This reads one snapshot of the database, and keeps no writer waiting.
        cursor.execute("VACUUM INTO %s", [str(copy)])
    backup.write(copy, MEMBER)


def load(unpacked: Path, aside: Path) -> None:
    database = Path(connection.settings_dict["NAME"])
    connection.close()
    if database.exists() and is_in_use(database):
        raise StorageError("The site is running. Stop it first, then restore the backup.")
    aside.mkdir()
    for path in database.parent.glob(f"{database.name}*"):
        shutil.move(path, aside)  # The backups may be kept on another disk.
    (unpacked / MEMBER).replace(database)


def is_in_use(database: Path) -> bool:
    with closing(sqlite3.connect(database, timeout=0)) as probe:
        try:
            # SQLite grants this only while no other connection has the file open.
            probe.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.DatabaseError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False
