from contextlib import contextmanager

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from campaign.storage.backups import backups_folder
from tests.faults.aftermath import assert_nothing_lost
from tests.support.processes import missing
from tests.support.writers import Phone, Writer

resource = pytest.importorskip("resource", reason="Windows cannot limit the size of files")


def reconnect():
    connection.close()
    connection.close_pool()


@pytest.mark.postgresql_only
def test_play_goes_on_by_itself_after_postgresql_crashes_under_load(shared_site, postgresql, campaign, gm):
    server = shared_site.serve()
    with Phone(server.url, gm) as phone, Writer(phone.send_note) as a, Writer(phone.send_note) as b:
        a.wait_for_more()
        b.wait_for_more()
        reconnect()
        postgresql.stop("immediate")
        try:
            health = phone.get("/health")
            a.wait_until(lambda: phone.outages, "a refusal")
        finally:
            postgresql.start()
        a.wait_for_more()
        b.wait_for_more()
        assert phone.get("/health").status_code == 200

    assert (health.status_code, health.json()["database"]) == (503, "down")
    assert all("Try again in a moment" in page.text and page.headers["Retry-After"] for page in phone.outages)
    assert_nothing_lost(campaign, a.acknowledged + b.acknowledged)


@contextmanager
def files_cannot_grow(server, size):
    if not hasattr(resource, "prlimit"):
        missing("Only Linux can limit the files of a running process")
    limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
    yield
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)


@pytest.mark.once
def test_sqlite_on_a_full_disk_refuses_clearly_and_recovers(shared_site, campaign, gm):
    shared_site.sql("PRAGMA wal_checkpoint(TRUNCATE)")
    server = shared_site.serve()
    with Phone(server.url, gm) as phone:
        with files_cannot_grow(server, 2**20), Writer(phone.send_note) as writer:
            writer.wait_until(lambda: phone.outages, "the disk to fill")
        assert "disk has room" in phone.outages[0].text
        assert_nothing_lost(campaign, writer.acknowledged)
        assert campaign.head == len(writer.acknowledged)
        assert phone.send_note("afterwards")
    assert_nothing_lost(campaign, [*writer.acknowledged, "afterwards"])


def test_health_is_down_while_the_disk_is_full(shared_site, gm):
    server = shared_site.serve()
    with Phone(server.url, gm) as phone:
        with files_cannot_grow(server, 2**12):
            full = phone.get("/health")
        assert (full.status_code, full.json()["status"]) == (503, "down")
        assert phone.get("/health").json()["status"] == "ok"


@pytest.mark.postgresql_only
def test_postgresql_on_a_full_disk_refuses_clearly_and_recovers(shared_site, postgresql, campaign, gm):
    # The journal's line is written after the entry, so the disk fills in the middle of the transaction.
    shared_site.sql("TRUNCATE campaign_line")
    [(name,)] = shared_site.sql("SELECT pg_relation_filepath('campaign_line')")
    (postgresql.folder / name).unlink()
    (postgresql.folder / name).symlink_to("/dev/full")
    with Phone(shared_site.serve().url, gm) as phone:
        try:
            refusal = phone.post_note("first")
        finally:
            shared_site.sql("VACUUM FULL campaign_line")
        assert refusal.status_code == 503
        assert "no room left" in refusal.text
        assert not campaign.entries.exists()
        assert phone.send_note("first")
    assert_nothing_lost(campaign, ["first"])


@pytest.mark.once
def test_a_command_says_that_the_database_cannot_grow(campaign, tmp_path):
    actions = tmp_path / "actions.jsonl"
    actions.write_text(f'{{"action": "note", "text": "{"word " * 1000}"}}\n' * 100)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")  # Which SQLite takes to mean its present size.
    try:
        with pytest.raises(CommandError, match="no room left"):
            call_command("record", "Isarn", str(actions))
    finally:
        connection.close()
    call_command("verify")


def test_a_backup_that_runs_out_of_room_leaves_no_file_that_looks_like_one(shared_site):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**16, 2**16))

    (shared_site.data_dir / "media").mkdir()
    (shared_site.data_dir / "media/map.webp").write_bytes(bytes(2**17))
    assert "room" in shared_site.run("backup", status=1, preexec_fn=little_room).stderr
    assert list(backups_folder().iterdir()) == []
