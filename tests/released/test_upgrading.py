"""A whole site that a release left behind is started by today's code, on whichever database the tests run on."""

import json
from zipfile import ZipFile

import httpx
import pytest
from django.db import connection

from campaign.storage.releases import shipped_migrations
from tests.archive.test_frozen import cut_down
from tests.released.facts import facts_from_api
from tests.support.processes import wait_until


@pytest.fixture
def old_site(release, new_site):
    with ZipFile(release / f"{connection.vendor}.zip") as package:
        package.extractall(new_site.data_dir)
    if connection.vendor == "postgresql":
        new_site.sql((new_site.data_dir / "database.sql").read_text("utf-8"))
    return new_site


def test_its_campaigns_people_tokens_map_and_waiting_job_are_all_there(old_site):
    expected = json.loads((old_site.data_dir / "expected.json").read_bytes())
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
