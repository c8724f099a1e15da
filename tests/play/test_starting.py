"""A new campaign in a city of one's own, or in the world of another campaign."""

from io import BytesIO

import pytest
from django.core.management import CommandError, call_command
from PIL import Image

from campaign.campaigns import create_campaign, find_campaign
from campaign.ledger import record
from campaign.models import Campaign
from campaign.projections.verify import verify
from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from campaign.viewer import Viewer
from tests.archive.stories import seen
from tracker.games.catacombs.maps import pictures
from tracker.games.catacombs.maps.models import Picture


@pytest.fixture
def host(gm):
    gm.member.user.may_host = True
    gm.member.user.save()
    return gm


def view(name, actor=COMMAND_LINE):
    return Viewer.of(find_campaign(name), actor)


def start(host, game="catacombs", **answers):
    answers = {f"catacombs-{name}": value for name, value in answers.items()}
    return host.open("/new/").press("Start the campaign", name="Ours", game=game, **answers)


def test_isarn_is_the_default_and_records_nothing(host):
    assert "Isarn, or a city of your own?" in host.open("/new/").text()
    start(host, city="Typed, and then thought better of")
    assert find_campaign("Ours").head == 0


def test_a_city_of_ones_own_needs_only_a_name(host):
    assert "Give the city a name" in start(host, whose="My own", unit="Kilometres").text()
    host.press("Start the campaign", **{"catacombs-city": "Port Ombre", "catacombs-preset": "Fifth edition"})
    house = view("Ours").state.house
    assert (house.city, house.river, house.unit, house.advantage) == ("Port Ombre", "", "km", True)


def test_a_name_that_the_rules_refuse_leaves_no_campaign_and_other_games_are_not_asked(host):
    assert start(host, whose="My own", city="a\u202eb").status == 422
    assert Campaign.objects.count() == 1
    start(host, "sewers", whose="My own")
    assert find_campaign("Ours").game == "sewers"


@pytest.fixture
def world(isarn, tmp_path):
    do = isarn.do
    do("house_rules", city="Port Ombre", encounters=[{"route": "public", "chance": 0, "list": ["Zanzibar rats"]}])
    do("rulings", trips_to_wear=20)
    do("clock", at="3 Thaw 12 18:00", calendar={"months": [{"name": "Thaw", "days": 40}]})
    do("place", name="Zanzibar [den]", entrance="secret")
    do("place", name="Zanzibar lair", gm_only=True, note="Zanzibar sleeps here")
    do("place", name="Quarry Gate", entrance="obscure", gm_only=True)
    do("entrance", place="Haven", name="The drain", kind="unusual")
    do("entrance", place="Haven", name="Zanzibar hatch", kind="secret")
    do("discover", who="Amiel", place="Zanzibar [den]")
    do("scale", length=200, miles=1)
    do("pin", place="Haven", x=1, y=2, bank="left")
    do("pin", place="Haven", x=30, y=40, gm_only=True)
    do("note", text=f"[[Amiel]] says that [[Haven]] leads to [[{isarn.id('Zanzibar [den]')}]].", thread=True)
    do("note", text="Zanzibar owns it.", about="Haven", gm_only=True)
    do("note", text="Amiel is brave.", about="Amiel")
    do("retract", entry=do("note", text="A slip.", about="Haven").id)
    do("rename", name="Haven", to="The Haven")
    isarn.trip()
    do("wait", minutes=9000, gm_only=True)
    Image.new("RGB", (30, 20)).save(picture := BytesIO(), "PNG")
    (tmp_path / "map").write_bytes(picture.getvalue())
    pictures.install(isarn.campaign, tmp_path / "map", shared=False)
    return isarn


def city(viewer):
    state = viewer.state
    entrances = {state.name(each): (state.name(named.place), named.kind) for each, named in state.entrances.items()}
    places = {state.name(each): place for each, place in state.places.items()}
    return state.house, state.rulings, state.calendar, state.miles_per_unit, places, entrances


def test_a_new_campaign_has_the_world_with_its_secrets_and_none_of_the_play(world):
    call_command("new", "Sequel", source="Isarn")
    for actor in (COMMAND_LINE, ONLOOKER):
        assert city(view("Sequel", actor)) == city(view("Isarn", actor))
    gm, table = view("Sequel"), view("Sequel", ONLOOKER)
    assert (gm.state.characters, gm.state.habits, gm.state.threads, gm.state.session) == ({}, {}, [], 0)
    assert gm.state.now == view("Isarn", ONLOOKER).state.now
    assert [item.text for item in gm.journal.all() if item.action == "note"] == [
        "Zanzibar sleeps here",
        "Amiel says that The Haven leads to Zanzibar [den].",
        "Zanzibar owns it.",
    ]
    assert "leads to a secret place" in str(seen(table))
    assert "Zanzibar" not in str(seen(table))
    copy = Picture.objects.get(campaign=gm.campaign)
    assert (copy.width, copy.shared, verify(gm.campaign)) == (30, False, [])


def test_a_players_namesake_of_a_hidden_place_gives_nothing_away(isarn):
    isarn.do("place", name="Lair", gm_only=True)
    isarn.do("place", name="Lair", by=isarn.seat("Amiel"))
    call_command("new", "Sequel", source="Isarn")
    assert "Lair (2)" in view("Sequel").state.names.values()
    assert [name for name in view("Sequel", ONLOOKER).state.names.values() if "Lair" in name] == ["Lair"]


def test_the_button_starts_it_only_from_a_campaign_that_one_is_the_gm_of(world, host, pat):
    host.open("settings/").follow("Start another campaign in this world").press("Start the campaign", name="Sequel")
    assert "none of its play" in host.text("body")
    assert find_campaign("Sequel").members.get().user == host.member.user

    pat.member.user.may_host = True
    pat.member.user.save()
    assert pat.send("/new/from/", {"source": world.campaign.slug, "name": "Stolen"}).status == 422


def test_a_failure_half_way_leaves_no_campaign(world):
    for file in Picture.objects.get().folder.iterdir():
        file.unlink()
    with pytest.raises(CommandError, match="picture is missing"):
        call_command("new", "Sequel", source="Isarn")
    assert Campaign.with_arriving.count() == 1


def test_another_game_brings_its_rulings(db):
    record(create_campaign("Drains", "sewers"), COMMAND_LINE, {"action": "rulings", "loot_when_forced": True})
    with pytest.raises(CommandError, match="not catacombs"):
        call_command("new", "Again", source="Drains", game="catacombs")
    with pytest.raises(CommandError, match="--game"):
        call_command("new", "Again")
    call_command("new", "Again", source="Drains")
    assert view("Again").state.rulings.loot_when_forced
