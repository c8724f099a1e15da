"""Django's SQLite engine, with checkpoints that cannot meet a commit.

Before SQLite 3.51.3, a checkpoint that meets another connection's commit can damage the database (see "The WAL-Reset
Bug" at sqlite.org/wal.html). So SQLite's own checkpoints are off, and these are made while writers are shut out.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

LARGEST_WAL = 4 * 2**20


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        opened: sqlite3.Connection = super().get_new_connection(conn_params)
        opened.executescript(f"PRAGMA wal_autocheckpoint=0; PRAGMA journal_size_limit={LARGEST_WAL}")
        self.wal = Path(f"{Path(self.settings_dict['NAME']).resolve()}-wal")
        return opened

    def commit(self) -> None:
        super().commit()
        with suppress(OSError):
            if self.wal.stat().st_size > LARGEST_WAL:
                self.checkpoint()

    def checkpoint(self) -> None:
        """Moves the write-ahead log into the database's file, unless someone is writing. A later commit tries again."""
        self.ensure_connection()
        # SQLite's stricter modes would not do: one that cannot get the write lock goes ahead without it.
        with suppress(sqlite3.Error), closing(sqlite3.connect(self.settings_dict["NAME"], timeout=0)) as gate:
            gate.execute("BEGIN IMMEDIATE")
            self.connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
