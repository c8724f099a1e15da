"""A whole site that a release left behind is started by today's code, on whichever database the tests run on."""

import json
import signal
import subprocess
import sys
from zipfile import ZipFile

import httpx
import pytest
from django.db import connection

from campaign.storage.releases import shipped_migrations
from tests.archive.test_frozen import cut_down
from tests.released import RELEASES
from tests.released.facts import facts_from_api, less_the_leak
from tests.support.processes import wait_until


@pytest.fixture
def old_site(release, new_site):
    with ZipFile(release / f"{connection.vendor}.zip") as package:
        package.extractall(new_site.data_dir)
    if connection.vendor == "postgresql":
        new_site.sql((new_site.data_dir / "database.sql").read_text("utf-8"))
    return new_site


def test_its_campaigns_people_tokens_map_and_waiting_job_are_all_there(old_site):
    expected = less_the_leak(json.loads((old_site.data_dir / "expected.json").read_bytes()))
    url = old_site.serve("--host", "127.0.0.1").url
    assert set(old_site.sql("SELECT app, name FROM django_migrations")) == shipped_migrations()

    with httpx.Client(base_url=url, timeout=60) as script:
        for token, facts in expected["tokens"].items():
            assert cut_down(facts_from_api(script.get, token, facts["slug"]), facts) == facts
        assert script.get(expected["map"]).status_code == 302
        if "invitation" in expected:
            assert "Beneath Isarn" in script.get(expected["invitation"]).raise_for_status().text

    with httpx.Client(base_url=url, cookies=expected["cookies"], timeout=60) as player:
        assert player.get(expected["map"]).headers["Content-Type"] == "image/jpeg"

    with httpx.Client(base_url=url, timeout=60) as gm:
        [csrf] = gm.get("/sign-in/").cookies.values()
        assert gm.post("/sign-in/", data=expected["password"] | {"csrfmiddlewaretoken": csrf}).status_code == 302
        restored = wait_until(lambda: gm.get(expected["job"]).headers.get("Location"), "the waiting restore")
        assert "Second life" in gm.get(restored).text

    old_site.record("Beneath Isarn", {"action": "note", "text": "Play goes on."})
    assert old_site.run("verify").stdout.count("all in order") == 3
    with pytest.raises(Exception, match=r"(?i)entr"):
        old_site.sql("DELETE FROM campaign_entry")


def contents(site):
    """Every table's rows."""
    if connection.vendor == "sqlite":
        tables = site.sql("SELECT name FROM sqlite_master WHERE type = 'table'")
    else:
        tables = site.sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema")
    return {name: sorted(map(repr, site.sql(f"SELECT * FROM {name}"))) for (name,) in tables}


def test_verify_finds_it_in_order_straight_after_the_upgrade(old_site):
    assert old_site.run("verify").stdout.count("all in order") == len(old_site.sql("SELECT * FROM campaign_campaign"))


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="It forks")
def test_an_upgrade_happens_whole_or_not_at_all_whenever_it_is_killed(old_site):
    before, statuses = contents(old_site), []
    command = [sys.executable, "-m", "tests.released.killed_upgrades"]
    with subprocess.Popen(command, env=old_site.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as tries:
        for line in tries.stdout:
            statuses.append(int(line))
            if statuses[-1] != -signal.SIGKILL or contents(old_site) != before:
                break
            tries.stdin.write(b"\n")
        tries.kill()

    assert set(statuses) == {-signal.SIGKILL}
    assert len(statuses) > 5
    assert set(old_site.sql("SELECT app, name FROM django_migrations")) == shipped_migrations()
    assert contents(old_site)["campaign_entry"] == before["campaign_entry"]
    assert len(list(old_site.data_dir.glob("backups/*.zip"))) == 1
    old_site.run("verify")


@pytest.mark.parametrize("release", RELEASES[1:2])
def test_a_site_whose_upgrade_to_1_1_was_cut_off_is_mended_and_loses_no_backup(old_site):
    old_site.sql("DELETE FROM django_migrations WHERE name = '0005_blocks'")
    (old_site.data_dir / "backups").mkdir(exist_ok=True)
    retries = [old_site.data_dir / f"backups/2020-01-01-12000{second}.000-upgrade.zip" for second in range(8)]
    for path in retries:
        path.touch()
    assert "all in order" in old_site.run("verify").stdout
    assert all(path.exists() for path in retries)
