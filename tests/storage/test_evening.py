"""What is in the latest backup, however the evening ends."""

import io
import signal
import socket
from zipfile import ZipFile

import httpx
import pytest
from django.conf import settings

from campaign.campaigns import create_campaign
from campaign.storage.backups import backups_folder
from tests.accounts.seats import client_for, make_gm, make_user
from tests.support.jobs import run_due
from tests.support.writers import Phone
from tracker import tasks


@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_evening_of_each_game_is_in_the_latest_backup_however_soon_the_server_stops(shared_site, new_site, ending):
    gms = [make_gm(create_campaign("Isarn", "catacombs")), make_gm(create_campaign("Drains", "sewers"), "Sam")]
    server = shared_site.serve(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
    for gm in gms:
        with Phone(server.url, gm) as phone:
            assert all(phone.send_note(f"evening-{number}") for number in range(5))
    for _ in range(2):  # As uv passes it on, or an impatient person repeats it.
        server.process.send_signal(getattr(signal, ending))
    assert server.wait() == 0
    assert "Traceback" not in server.output

    new_site.run("backup", "--restore", max(backups_folder().glob("*.zip")))
    log = "SELECT * FROM campaign_entry ORDER BY id"
    assert new_site.sql(log) == shared_site.sql(log)
    assert new_site.run("verify").stdout.count("5 entries, all in order") == 2


def test_stopping_takes_no_new_backup_unless_something_has_changed(site):
    def backups_after_a_start():
        site.serve().stop()
        return len(list(site.data_dir.glob("backups/*-shutdown.zip")))

    site.run("new", "Isarn", "--game", "catacombs")
    owner = site.serve()
    with httpx.Client(follow_redirects=True) as browser:
        link = owner.wait_for(r"http\S+/join/\S+")[0]
        browser.get(link)
        [csrf] = browser.cookies.values()
        browser.post(link, data={"name": "Gwen", "csrfmiddlewaretoken": csrf}).raise_for_status()
    owner.stop()
    assert backups_after_a_start() == 1
    site.record("Isarn", {"action": "note", "text": "One more thing."})
    assert backups_after_a_start() == 2


@pytest.mark.once
def test_a_stalled_phone_does_not_spoil_the_stop(site):
    server = site.serve()
    address = ("127.0.0.1", httpx.URL(server.url).port)
    with socket.create_connection(address) as sender, socket.create_connection(address) as reader:
        sender.sendall(b"POST /sign-in/ HTTP/1.1\r\nHost: here\r\nContent-Length: 100\r\n\r\nhalf")
        reader.sendall(b"GET /static/css/play.css HTTP/1.1\r\nHost: here\r\n\r\n" * 1000)
        assert httpx.get(f"{server.url}/health").status_code == 200
        server.process.send_signal(signal.SIGINT)
        assert server.wait() == 0
    assert "ERROR" not in server.output


@pytest.fixture
def quiet_backups_after(transactional_db, monkeypatch):
    """Lets one spell pass, with or without a change in it, and counts the backups."""
    spells, clock = tasks.QuietSpells(), [tasks.time.monotonic()]
    monkeypatch.setattr(tasks, "time", type("Clock", (), {"monotonic": lambda: clock[0]}))

    def after(change):
        if change:
            make_user(f"Guest {clock[0]}")
        clock[0] += tasks.QUIET_SECONDS + 1
        spells.look()
        run_due()
        return len(list(backups_folder().glob("*-quiet.zip")))

    return after


def test_a_backup_follows_each_quiet_spell_that_follows_a_change(quiet_backups_after):
    changes = [True, True, False, False, True, False]
    assert [*map(quiet_backups_after, changes)] == [0, 0, 1, 1, 1, 2]


def test_play_that_never_pauses_is_backed_up_too(quiet_backups_after):
    spells = tasks.LONGEST_UNSAVED_SECONDS // tasks.QUIET_SECONDS + 1
    assert [quiet_backups_after(change=True) for _ in range(spells)][-2:] == [0, 1]


def test_only_the_owner_downloads_a_backup_and_is_told_when_that_was_last_done(transactional_db):
    owner, host = client_for(make_user("Olive", is_owner=True)), client_for(make_user("Cole", may_host=True))
    create_campaign("Isarn", "catacombs")
    assert host.post("/backup/").status_code == 403
    assert "Download a backup" not in host.get("/").text
    assert "Never downloaded" in owner.get("/").text

    reply = owner.post("/backup/")
    assert reply["Content-Disposition"].startswith("attachment")
    assert ZipFile(io.BytesIO(reply.getvalue())).read("secret-key").decode() == settings.SECRET_KEY
    assert "Last downloaded" in owner.get("/").text
