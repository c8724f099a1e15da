"""A game needs no change outside its own folder."""

import io

import pytest
from django.core.management import call_command
from django.urls import reverse

from campaign.campaigns import find_campaign
from campaign.log.story import replay
from campaign.projections.verify import verify
from campaign.rules.game import games_by_key
from campaign.viewer import Viewer
from tests.accounts.seats import client_for, make_gm, make_player
from tests.support.stories import Story, request
from tests.third_game.game import GAME


@pytest.fixture
def story(db, monkeypatch):
    monkeypatch.setitem(games_by_key(), GAME.key, GAME)
    story = Story("candles", "Vigil")
    story.do("character", name="Ada")
    story.do("session")
    story.do("light", id="first", who="Ada")
    story.do("light", id="second", who="ada", candles=2)
    return story


def test_it_records_objects_replays_and_corrects(story):
    assert story.refused("light", who="Ada").kind == "objection"
    amended = story.do("amend", entry="first", with_=request("light", who="Ada", candles=3))
    assert (amended.result["disputed"], story.character("Ada")["lit"]) == (["second"], 5)
    assert (replay(story.campaign), verify(story.campaign)) == (story.viewer().state, [])


def test_it_is_exported_and_restored(story, tmp_path):
    for kind in ("csv", "markdown", "xlsx", "archive"):
        call_command("export", "Vigil", "--format", kind, "-o", tmp_path / kind, stderr=io.StringIO())
    call_command("restore", tmp_path / "archive", "--name", "Again", stderr=io.StringIO())
    assert "Ada lit 2." in (tmp_path / "csv").read_text("utf-8")
    assert Viewer.of(find_campaign("Again"), story.viewer().actor).report() == story.viewer().report()


@pytest.mark.parametrize("route", ["dashboard", "journal", "sessions", "past", "charts", "rules", "more", "display"])
def test_it_has_pages(story, route):
    page = client_for(make_gm(story.campaign)).get(reverse(route, args=[story.campaign.slug]), follow=True)
    assert page.status_code == 200
    assert route not in ("dashboard", "journal") or "Ada lit 2." in page.text


def test_a_player_records_it_through_a_generated_form(story):
    story.do("retract", entry="second")
    client, form = client_for(make_player(story.campaign, "Ada")), reverse("act", args=[story.campaign.slug, "light"])
    assert "Light some candles." in client.get(form).text
    client.post(form, {"who": story.id("Ada"), "candles": 2, "entry_id": "by-form"})
    assert story.character("Ada")["lit"] == 3
