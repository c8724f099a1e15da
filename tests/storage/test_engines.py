"""SQLite's checkpoints, and PostgreSQL behind a pooler."""

import sqlite3
import subprocess
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from django.db import connection, transaction

from campaign.storage.sqlite.base import LARGEST_WAL
from tests.accounts.seats import make_user
from tests.support.processes import free_port, is_listening, program, wait_until
from tests.support.sites import Process


def in_the_file_itself(text):
    """Read by another process, because closing the file in this one would drop SQLite's locks on it."""
    return subprocess.run([program("grep"), "--quiet", text, connection.settings_dict["NAME"]]).returncode == 0


@pytest.mark.once
def test_sqlite_makes_no_checkpoint_while_anyone_else_is_writing(transactional_db):
    make_user("Zephyrine")
    assert connection.cursor().execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as writer:
        writer.execute("BEGIN IMMEDIATE")
        connection.checkpoint()
        assert not in_the_file_itself("Zephyrine")
    connection.checkpoint()
    assert in_the_file_itself("Zephyrine")


@pytest.mark.once
def test_sqlites_write_ahead_log_stays_small(transactional_db):
    user = make_user()
    for letter in "abcdefghijklmnopqrst":
        with transaction.atomic():
            user.name = letter * 2**20
            user.save()
        assert connection.wal.stat().st_size < 2 * LARGEST_WAL


@pytest.fixture
def pooled_site(new_site, postgresql):
    port, direct = free_port(), new_site.env["WELLWORN_DATABASE_URL"]
    config = postgresql.folder / "pgbouncer.ini"
    config.write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgresql.port} user=wellworn\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        "pool_mode = transaction\nserver_round_robin = 1\n"
    )
    pooler = Process([program("pgbouncer"), config], new_site.folder / "pgbouncer.log", user=postgresql.user)
    new_site.processes.append(pooler)
    wait_until(lambda: is_listening(port), "PgBouncer")
    new_site.env["WELLWORN_DATABASE_URL"] = f"postgresql://wellworn@127.0.0.1:{port}{urlsplit(direct).path}"
    return new_site


@pytest.mark.postgresql_only
def test_a_site_starts_plays_and_backs_up_through_pgbouncer_in_transaction_mode(pooled_site):
    site = pooled_site
    assert [process.wait() for process in [site.start("verify") for _ in range(3)]] == [0, 0, 0]
    site.run("new", "Isarn", "--game", "catacombs")
    for _ in range(2):
        site.record("Isarn", *[{"action": "note", "text": "Again."}] * 10)
    site.run("backup")
    assert "20 entries, all in order" in site.run("verify").stdout
    assert site.sql("SELECT * FROM pg_locks WHERE locktype = 'advisory'") == []
