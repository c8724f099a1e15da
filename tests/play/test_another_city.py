"""The pages of a campaign with tables of its own."""

import re
from io import BytesIO
from urllib.parse import urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup

from campaign.exchange.exports.export import Export
from tests.play.isarn import PARTY
from tests.play.ombre import Ombre
from tests.play.visitor import words

pytestmark = pytest.mark.once

OF_ISARN = re.compile(
    r"isarn|kantele|\briver\b|\bmiles?\b|\bfeet to\b|illicit|discreet|logical|obscure|\bpublic (?:route|exit|entrance)"
    r"|engineering|tak(?:e|ing) 10 is|(?-i:Storm Drain|Street Grate|'S <|Take 10)",
    re.IGNORECASE,
)
BY_NAME = re.compile("isarn|kantele", re.IGNORECASE)
# These set the tables beside the author's, or show a sample.
COMPARING = ("/rules/", "/house_rules/", "/import/")


@pytest.fixture
def isarn(db):
    return Ombre()


@pytest.fixture
def played(isarn):
    isarn.do("clock", at="1 Rova 4723 18:00")
    isarn.do("deadline", name="The bell", at="23:00")
    isarn.do("scale", length=100, km=2)
    for place, x in (("Haven", 0), ("Sanctum", 200), ("Quarry Gate", 90)):
        isarn.do("pin", place=place, x=x, y=0)
    isarn.do("entrance", place="Sanctum", name="The chute")
    isarn.do("tally", who="Amiel", from_="Haven", to="Sanctum", trips=10)
    isarn.do("trip", who=PARTY, to="Sanctum", total=30, modifiers="High tide", route="Thieves' <way>")
    isarn.do("trip", who="Brune", to="Haven", total=1)
    isarn.do("bearings", who="Brune", total=12)
    return isarn


def every_page(visitor, start):
    """One of each kind that links lead to."""
    waiting, seen = [visitor.home, *start], set()
    while waiting:
        address = urlsplit(urljoin(visitor.home, waiting.pop()))
        path = address.path.removeprefix(visitor.home)
        kind = re.sub(r"[cpe]?[0-9a-f]{12,}", "", path), frozenset(re.findall(r"(\w+)=", address.query)) - {"next"}
        if kind in seen or not address.path.startswith(visitor.home):
            continue
        seen.add(kind)
        response = visitor.client.get(address.geturl(), follow=True)
        assert response.status_code < 500
        if not response.streaming and response["Content-Type"].startswith("text/html"):
            yield address.geturl(), (page := BeautifulSoup(response.content, "html.parser"))
            waiting += [urljoin(address.geturl(), link["href"]) for link in page.select("a[href]")]


@pytest.mark.parametrize("who", ["gm", "pat"])
@pytest.mark.long
def test_no_page_of_another_city_speaks_of_isarn_or_its_tables(played, request, who):
    visitor, found, pages = request.getfixturevalue(who), {}, 0
    planned = f"planner/?from={played.id('Sanctum')}&to={played.id('Haven')}"
    for address, page in every_page(visitor, [planned, "map/", "act/trip/?to=Haven"]):
        assert not page.select("way, hatch"), address
        pages += 1
        # The entry that changed the rules names what it changed.
        text = re.sub(r"The GM changed the house rules.*?(?:…|\(\+3\)\.)", "", words(page))
        if said := (BY_NAME if any(part in address for part in COMPARING) else OF_ISARN).findall(text):
            found[address] = sorted(set(said))
    assert (found, pages > 30) == ({}, True)


@pytest.mark.parametrize("kind", ["csv", "markdown"])
def test_nor_does_an_export(played, kind):
    out = BytesIO()
    Export(played.viewer, kind).write(out)
    assert "Sanctum" in (text := out.getvalue().decode())
    assert not re.findall("isarn|kantele|miles| ft", text, re.IGNORECASE)


def test_a_trip_is_typed_in_kilometres_and_remembered_in_them(isarn, gm):
    gm.open("act/trip/").press("Record", to="Sanctum", km="4", metres="90", total="16")
    assert "by a Storm drain route" in gm.text("#outcome")
    assert "Just met DC 16" in gm.text("#outcome")
    assert "came up 90 m away" in gm.text("#outcome")
    assert gm.open("act/trip/", to="Haven").value("km") == ["4"]
    assert "4 km +4" in gm.text("#forecast")
    assert "5 km +5" in gm.press("Work out the DC", km="5").text("#forecast")
    assert "from 0 to 160" in gm.press("Record", km="161", total="30").text("#id_km_error")
    assert gm.press("Record", km="far").value("km") == ["far"]


def test_correcting_a_trip_keeps_its_kilometres_and_its_modifiers(isarn, gm):
    modifiers = ["High tide", {"name": "Hunted, badly", "dc": -2}]
    trip = isarn.do("trip", who=PARTY, to="Sanctum", km=3.5, total=30, modifiers=modifiers)
    gm.open(f"journal/{trip.id}/correct/")
    assert [gm.value(name) for name in ("km", "modifiers", "occasion")] == [
        ["3.5"],
        ["High tide"],
        ["Hunted, badly -2"],
    ]


@pytest.mark.parametrize("line", ["Flooded, +5", "Flooded 5", "+5 Flooded", "Flooded (+5)", "Flooded+5;"])
def test_a_modifier_for_the_occasion_is_one_line_and_the_standing_ones_are_ticks(isarn, gm, line):
    gm.open("act/trip/").press("Record", to="Quarry Gate", km="1", total="30", occasion=line, modifiers="High tide +3")
    assert "High tide +3, Flooded +5. Beat DC 17" in gm.text("#outcome")


def test_a_modifier_with_no_figure_is_asked_for_one(isarn, gm):
    gm.open("act/trip/").press("Record", to="Quarry Gate", km="1", total="30", occasion="Flooded")
    assert "what it adds to the DC" in gm.text("#id_occasion_error")


def test_advantage_is_in_the_chance_of_the_form_and_the_planner(isarn, gm):
    gm.open("act/trip/").press("Work out the DC", to="Quarry Gate", km="7", advantage=True)
    assert "DC 15 Chance 75%" in gm.text("#forecast")
    gm.open("planner/", who=isarn.id("Amiel"), to="Quarry Gate", km="7", advantage="on")
    assert "75%" in gm.text("#answer table")
    gm.follow("Street grate")
    assert (gm.value("km"), gm.value("advantage")) == (["7"], ["on"])
    assert "with advantage" in gm.press("Roll for me").text("#outcome")


def test_a_characters_form_and_page_have_the_campaigns_skills(isarn, gm):
    gm.open(f"characters/{isarn.id('Brune')}/").follow("Edit").press("Record", bonus_1="5", trained="Investigation")
    assert "Brune now has Investigation +5 and training in Investigation." in gm.text("#outcome")
    assert "Investigation, trained +5" in gm.open(f"characters/{isarn.id('Brune')}/").text("#traveller")


def test_an_encounter_that_is_rolled_is_shown_to_the_gm_alone_ready_to_record(isarn, gm, pat):
    isarn.do("house_rules", encounters={"route": "Storm drain", "chance": 100, "list": "Two ghouls"})
    pat.open("act/trip/").press("Record", to="Quarry Gate", km="1", total="30")
    assert "ghouls" not in pat.response.text
    gm.open().follow("Record it").press("Record", minutes="10")
    assert isarn.last.text == "Amiel and Brune had an encounter (10 min): Two ghouls"
    gm.open("act/trip/").press("Record", to="Haven", total="30")
    assert "Two ghouls" in gm.text("#outcome")


def test_the_maps_scale_is_set_in_kilometres(isarn, gm):
    gm.open("map/").press("Set the scale", length="50", km="3")
    assert "A length of 100 is 6 km." in gm.text("#scale-now")


def test_the_rulings_in_force_speak_of_the_campaigns_own_unit(isarn, pat):
    assert "Kilometres are rounded" in pat.open("rules/").text()
