from io import StringIO

import pytest
from django.core.management import call_command

from campaign.campaigns import create_campaign
from campaign.exchange.archive import writer
from campaign.ledger import record
from campaign.models import Campaign, Entry
from tests.accounts.seats import client_for, make_gm, make_player, make_user
from tracker.accounts import campaigns
from tracker.accounts.seats import table_characters


def test_the_list_holds_only_the_campaigns_that_one_sits_at(campaign, gm):
    make_gm(create_campaign("Elsewhere", "catacombs"))
    page = client_for(make_player(campaign)).get("/").text
    assert "Isarn" in page
    assert "2 at the table" in page
    assert "Elsewhere" not in page


def test_a_campaign_from_the_command_line_is_on_the_owners_list_alone(campaign):
    assert "/c/isarn/" not in client_for(make_user(may_host=True)).get("/").text
    assert "/c/isarn/" in client_for(make_user(is_owner=True)).get("/").text


def test_whoever_starts_a_campaign_is_its_gm_and_lands_on_its_dashboard(db):
    user = make_user(may_host=True)
    assert client_for(user).post("/new/", {"name": "Down Below", "game": "catacombs"}).url == "/c/down-below/"
    assert user.seats.get().is_gm


@pytest.mark.parametrize(
    ("name", "game", "cause"),
    [("Down Below", "", "Choose a game"), ("Down Below", "chess", "one of these"), ("x" * 101, "catacombs", "at most")],
)
def test_a_refused_campaign_keeps_what_was_typed(db, name, game, cause):
    page = client_for(make_user(may_host=True)).post("/new/", {"name": name, "game": game}).text
    assert cause in page
    assert f'value="{name}"' in page
    assert not Campaign.objects.exists()


def test_a_player_cannot_start_a_campaign(campaign):
    assert client_for(make_player(campaign)).post("/new/", {"name": "Mine", "game": "catacombs"}).status_code == 403


def test_renaming_a_campaign_keeps_its_address(campaign, gm):
    client_for(gm).post("/c/isarn/settings/", {"name": "Beneath Isarn", "players_may_record": "on"})
    campaign.refresh_from_db()
    assert (campaign.name, campaign.slug, campaign.players_may_record) == ("Beneath Isarn", "isarn", True)


def test_the_gm_can_stop_players_recording(campaign, gm):
    pat = make_player(campaign)
    client_for(gm).post("/c/isarn/settings/", {"name": "Isarn"})
    campaign.refresh_from_db()
    assert (pat.actor.may_record, gm.actor.may_record) == (False, True)


def delete(gm, name="isarn"):
    return client_for(gm).post("/c/isarn/delete/", {"confirmation": name})


def test_deleting_a_campaign_takes_its_name(gm):
    assert "not its name" in delete(gm, "Paris").text
    assert Campaign.objects.exists()


def test_a_deleted_campaign_comes_back_from_the_archive_saved_first(gm, cast, settings):
    assert delete(gm).url == "/"
    assert not Entry.objects.exists()
    (archive,) = (settings.DATA_DIR / "archives").iterdir()
    call_command("restore", str(archive), stdout=StringIO(), stderr=StringIO())
    assert set(table_characters(Campaign.objects.get()).values()) == set(cast)


def test_a_campaign_whose_archive_cannot_be_saved_is_not_deleted(gm, settings):
    (settings.DATA_DIR / "archives").touch()
    assert "nothing was deleted" in delete(gm).text
    assert Campaign.objects.exists()


def test_an_entry_that_the_archive_missed_stops_the_deletion(campaign, gm, monkeypatch):
    keep_archive = writer.keep_archive

    def overtaken(deleting):
        archive = keep_archive(deleting)
        record(campaign, gm.actor, {"action": "note", "text": "One last thing"})
        return archive

    monkeypatch.setattr(campaigns, "keep_archive", overtaken)
    assert "nothing was deleted" in delete(gm).text
    assert Entry.objects.count() == 1
