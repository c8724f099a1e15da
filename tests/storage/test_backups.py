import json
import os
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import httpx
import pytest
from django.core.management import CommandError, call_command

from campaign.campaigns import create_campaign
from campaign.jobs.models import Job
from campaign.jobs.queue import enqueue, intervals
from campaign.jobs.worker import Poller
from campaign.storage.backups import KEPT, MANIFEST, backups_folder, take_backup
from campaign.storage.releases import shipped_migrations
from tests.maps.pictures import stand_in_picture
from tests.support.jobs import run_due
from tests.support.writers import command_line_writer
from tracker.accounts.links import gm_link
from tracker.games.catacombs.maps import pictures


def test_a_backup_taken_during_play_brings_the_whole_site_back_on_a_new_machine(shared_site, new_site):
    site = shared_site
    gm_link(create_campaign("Isarn", "catacombs"))
    (site.data_dir / "media/maps").mkdir(parents=True)
    (site.data_dir / "media/maps/isarn.webp").write_bytes(b"a map")
    (site.data_dir / "archives").mkdir()
    (site.data_dir / "archives/deleted.wellworn").write_bytes(b"a deleted campaign")
    upload = enqueue("chore", delay=3600).folder / "file"
    upload.write_bytes(b"an upload that is waiting")
    with command_line_writer(site, "Isarn") as recorder:
        recorder.wait_for_more()
        before = list(recorder.acknowledged)
        backup = take_backup("manual")

    new_site.run("backup", "--restore", backup)

    restored = [uid for (uid,) in new_site.sql("SELECT uid FROM campaign_entry ORDER BY position")]
    assert restored[: len(before)] == before
    assert restored == recorder.acknowledged[: len(restored)]
    links = "SELECT * FROM accounts_link"
    assert new_site.sql(links) == site.sql(links) != []
    for name in ("media/maps/isarn.webp", "archives/deleted.wellworn", upload.relative_to(site.data_dir), "secret-key"):
        assert (new_site.data_dir / name).read_bytes() == (site.data_dir / name).read_bytes()
    new_site.record("Isarn", {"action": "note", "text": "Play goes on."})
    new_site.run("verify")
    with pytest.raises(Exception, match=r"(?i)entr"):
        new_site.sql("DELETE FROM campaign_entry")


def test_a_backup_is_taken_before_a_migration_and_can_be_gone_back_to(site, new_site):
    site.sql("DROP TABLE django_session")
    site.sql("DELETE FROM django_migrations WHERE app = 'sessions'")
    assert "Upgrading the database" in site.run("verify").stderr
    assert site.sql("SELECT * FROM django_session") == []

    [backup] = site.data_dir.glob("backups/*-upgrade.zip")
    new_site.run("backup", "--restore", backup)
    applied = set(new_site.sql("SELECT app, name FROM django_migrations"))
    assert shipped_migrations() - applied == {("sessions", "0001_initial")}


@pytest.mark.once
def test_going_back_replaces_a_damaged_database_and_sets_it_aside(site):
    backup = site.run("backup").stdout.strip()
    (site.data_dir / "wellworn.sqlite3").write_bytes(b"not a database" * 100)
    assert "backup --restore" in site.run("verify", status=1).stderr
    site.run("backup", "--restore", backup)
    assert site.sql("SELECT * FROM campaign_campaign") == []
    [replaced] = site.data_dir.glob("backups/*-replaced/wellworn.sqlite3")
    assert replaced.read_bytes().startswith(b"not a database")


def test_the_database_of_a_running_site_is_not_overwritten(live_url):
    backup = take_backup("manual")
    assert httpx.get(f"{live_url}/health").status_code == 200
    with pytest.raises(CommandError, match=r"Stop it first|only into an empty database"):
        call_command("backup", "--restore", backup)


def cut_off(backup):
    backup.write_bytes(backup.read_bytes()[:-100])


def altered(backup):
    data = bytearray(backup.read_bytes())
    data[data.index(b"secret-key") + 20] ^= 0xFF
    backup.write_bytes(data)


def with_manifest(**changes):
    def rewrite(backup):
        with ZipFile(backup) as old:
            files = {name: old.read(name) for name in old.namelist()}
        files[MANIFEST] = json.dumps(json.loads(files[MANIFEST]) | changes)
        with ZipFile(backup, "w") as new:
            for name, data in files.items():
                new.writestr(name, data)

    return rewrite


@pytest.mark.once
@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (cut_off, "is damaged"),
        (altered, "is damaged"),
        (Path.unlink, "No such file"),
        (lambda backup: ZipFile(backup, "w").close(), "is not a backup"),
        (with_manifest(migrations=[["campaign", "9999_later"]]), "newer release"),
        (with_manifest(vendor="postgresql"), "backup of PostgreSQL, and this site uses SQLite"),
    ],
)
def test_a_backup_that_cannot_be_restored_says_why_and_touches_nothing(transactional_db, spoil, reason):
    backup = take_backup("manual")
    spoil(backup)
    with pytest.raises(CommandError, match=reason):
        call_command("backup", "--restore", backup)
    assert not list(backups_folder().glob("*-replaced"))


def test_a_backup_is_taken_daily_and_the_last_few_of_each_kind_are_kept(transactional_db):
    old = [backups_folder() / f"2020-01-{day:02}-120000.000-daily.zip" for day in range(1, KEPT + 3)]
    upgrade = backups_folder() / "2019-01-01-120000.000-upgrade.zip"
    for path in [*old, upgrade]:
        path.touch()

    job = enqueue("backup", {})
    run_due()

    job.refresh_from_db()
    newest = backups_folder() / job.result
    assert intervals["backup"] == timedelta(days=1)
    assert sorted(backups_folder().iterdir()) == [upgrade, *old[3:], newest]
    assert os.name != "posix" or newest.stat().st_mode & 0o077 == 0


def test_no_backup_that_was_taken_by_hand_is_ever_deleted(transactional_db):
    taken = {take_backup("manual") for _ in range(KEPT + 2)}
    assert len(taken) == KEPT + 2
    assert set(backups_folder().iterdir()) == taken


@pytest.mark.once
def test_a_map_that_was_let_go_is_kept_and_backed_up(transactional_db):
    campaign = create_campaign("Isarn", "catacombs")
    picture = stand_in_picture(campaign)
    drawn = {path.read_bytes() for path in picture.folder.iterdir()}
    pictures.remove(campaign)
    with ZipFile(take_backup("manual")) as backup:
        assert {backup.read(name) for name in backup.namelist() if name.startswith("media/old-maps/")} == drawn


def test_the_daily_backup_is_taken_on_a_day_that_has_had_a_quiet_one(db):
    enqueue("backup", {"occasion": "quiet"}, key="quiet")
    Poller(lambda job_id: None).look()
    assert Job.objects.filter(task="backup", arguments={}).exists()


def test_going_back_works_when_the_backups_are_kept_on_another_disk(shared_site, new_site):
    if not Path("/dev/shm").is_dir():
        pytest.skip("There is no second file system here.")
    for site, picture in ((shared_site, "restored"), (new_site, "replaced")):
        (site.data_dir / "media").mkdir(parents=True)
        (site.data_dir / "media/map").write_text(picture)
    with TemporaryDirectory(dir="/dev/shm") as disk:
        (new_site.data_dir / "backups").symlink_to(disk)
        new_site.run("backup", "--restore", take_backup("manual"))
        [replaced] = new_site.data_dir.glob("backups/*-replaced/media/map")
        assert (replaced.read_text(), (new_site.data_dir / "media/map").read_text()) == ("replaced", "restored")
    assert new_site.sql("SELECT * FROM campaign_campaign") == []
