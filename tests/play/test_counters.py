"""Counters on the Table, and wherever else the story is read."""

import pytest

from tests.play.visitor import Visitor

pytestmark = pytest.mark.once


@pytest.fixture
def lit(isarn):
    isarn.do("clock", at="21 Arodus 4723 20:00")
    isarn.do("counter", who="Amiel", name="Lamp oil", change=2, lasts=60)


def test_a_table_that_uses_none_sees_none(gm, pat):
    assert (gm.open().text("#counters"), "Counters" in pat.open("pocket/").text()) == ("", False)


def test_a_player_adds_their_own_and_taps_it_up_and_down(isarn, pat):
    isarn.do("clock", at="21 Arodus 4723 20:00")
    pat.open("act/counter/").press("Record", name="Rations", change="1", lasts="1 day")
    pat.open().press("+")
    assert "Rations 2 2 days left" in pat.open().text("#counters")
    assert "Amiel’s Rations 2 · 2 days left" in pat.open("pocket/").text()
    for _ in range(2):
        pat.open().press("−")
    entries = isarn.entries
    assert "Amiel has no Rations." in pat.open().press("−").response.text
    assert isarn.entries == entries


def test_only_its_owner_can_tap_it_on_the_pocket_page(isarn, gm, pat):
    isarn.do("counter", who="Amiel", name="Rations")
    readers = (pat, gm, Visitor(isarn.seat("Brune")))
    assert ['data-counter="Rations"' in each.open("pocket/").response.text for each in readers] == [True, False, False]


def test_running_out_is_told_to_the_owner_and_the_gm(isarn, lit, gm, pat):
    trip = isarn.trip(minutes=150)
    for reader in (gm, pat):
        assert "Amiel’s Lamp oil ran out." in reader.open(did=trip.id).text("#outcome")
    assert "ran out" not in Visitor(isarn.seat("Brune")).open("journal/").text()
    assert "Amiel has no Lamp oil." in pat.open(f"sessions/{isarn.viewer.state.session}/").text()
    assert "gained 2 Lamp oil" in pat.open("journal/", q="lamp").text()


def test_a_secret_counter_stays_secret_when_it_is_tapped(isarn, gm, pat):
    isarn.do("counter", who="Amiel", name="Curse", gm_only=True)
    gm.open().press("+")
    assert isarn.character("Amiel")["counters"] == {"Curse": 2}
    assert all("Curse" not in pat.open(page).response.text for page in ("", "journal/", "pocket/"))


def test_a_secret_burns_nothing_that_a_player_sees(isarn, lit, gm, pat):
    isarn.do("encounter", who="Amiel", text="A dream", minutes=100, gm_only=True)
    trip = isarn.trip(minutes=30)
    assert "Lamp oil ran out (GM-only)." in gm.open(did=trip.id).text("#outcome")
    assert "ran out" not in pat.open(did=trip.id).text()
    assert "1 h 30 min left" in pat.text("#counters")


def test_running_out_is_still_told_to_the_owner_after_a_merge(isarn, pat):
    isarn.do("clock", at="21 Arodus 4723 20:00")
    isarn.do("character", name="Amile")
    isarn.do("counter", who="Amile", name="Bread", lasts=60, burns="always")
    isarn.do("wait", minutes=90)
    isarn.do("merge", name="Amile", into="Amiel")
    assert "Amiel’s Bread ran out." in pat.open("journal/").text()
