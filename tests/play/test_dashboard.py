import re
from datetime import timedelta
from itertools import combinations

import pytest
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.play.isarn import PARTY, Isarn
from tests.play.visitor import Visitor
from tracker.games.catacombs.drawing import ROOM_X, ROOM_Y, WIDTH
from tracker.play.pages import LATEST, dashboard_context


def spots(visitor):
    stops = visitor.open().page.select(".stop:has(a)")
    return {stop.title.text: (float(stop["x"][:-1]) * WIDTH / 100, float(stop["y"])) for stop in stops}


def test_the_guided_start_leads_to_a_first_session(db):
    isarn = Isarn(opening=[])
    gm = Visitor(isarn.gm).open()
    gm.press("Add the place", name="Haven").press("Add the character", name="Amiel", survival="7")
    assert "Before you go below" in gm.text()
    gm.press("Start session 1")
    assert "Before you go below" not in gm.text()
    assert (gm.text("h1"), gm.text(".group h3")) == ("Session 1", "Haven")


def test_the_lost_come_first_but_after_a_player_s_own_paths(isarn, gm, pat):
    isarn.trip(who="Brune", total=1)
    assert gm.open().text("h2").startswith("Lost: Brune Who is where")
    assert pat.open().text("h2").startswith("Amiel’s paths Lost: Brune")
    assert "Take bearings" not in pat.text("button")


def test_counts_come_nearest_to_done_first_and_link_to_their_trips(isarn, pat):
    isarn.do("tally", who="Amiel", from_="Haven", to="Sanctum", trips=10)
    isarn.do("tally", who="Amiel", from_="Haven", to="Quarry Gate", trips=7)
    isarn.do("tally", who="Amiel", from_="Sanctum", to="Quarry Gate", trips=10)
    isarn.do("collapse", from_="Sanctum", to="Quarry Gate")
    isarn.do("tally", who="Amiel", from_="Sanctum", to="Quarry Gate", trips=1)
    assert (
        pat.open().text("#own-paths small")
        == "Relearning, 1 of 3 7 of 10 Well-worn: DC 0 Public route, 10 Illicit, 20 Discreet"
    )
    seven = pat.page.select("#own-paths .counts a")[1]
    assert (len(seven.select("b")), len(seven.select("i"))) == (7, 3)
    path = ",".join(sorted(map(isarn.id, ["Haven", "Quarry Gate"])))
    assert seven["href"].endswith(f"?character={isarn.id('Amiel')}&path={path}&counted=1")


def test_a_ruling_of_more_than_ten_trips_makes_the_pips_a_bar(isarn, pat):
    isarn.trip()
    isarn.do("rulings", trips_to_wear=20)
    assert pat.open().page.select_one("#own-paths progress")["max"] == "20"


def test_after_twelve_idle_hours_one_tap_starts_the_next_session(isarn, gm, pat, monkeypatch):
    isarn.do("tally", who="Amiel", from_="Haven", to="Sanctum", trips=9)
    isarn.trip(who="Brune", total=1)
    isarn.do("character", name="Ghoul", at="Haven", gm_only=True)  # Where things stand is read aloud.
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(hours=11))
    assert "Start session" not in gm.open().text()
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(hours=12))
    assert "Start session" not in pat.open().text()
    assert gm.open().text(".standing") == (
        "Brune is Lost on the way to Sanctum. Amiel is at Haven. "
        "Amiel is one trip short of wearing in the path between Haven and Sanctum."
    )
    assert gm.press("Start session 2").text("h1") == "Session 2"


@pytest.mark.parametrize("taps", [1, LATEST + 1])
def test_counters_that_come_in_from_a_pocket_page_do_not_begin_the_evening(isarn, gm, pat, monkeypatch, taps):
    def prompts():
        for _ in range(taps):
            isarn.do("counter", who="Amiel", name="Rations")
        return "Start session 2" in gm.open().text(), "Where were we?" in pat.open().text()

    isarn.trip()
    assert prompts() == (False, False)
    next_week = timezone.now() + timedelta(days=7)
    monkeypatch.setattr(timezone, "now", lambda: next_week)
    assert prompts() == (True, True)


def test_the_gm_is_offered_to_merge_a_place_that_a_player_named_again(isarn, gm, pat):
    isarn.do("place", name="Den", entrance="secret")
    pat.open("act/place/").press("Record", name="den")
    assert "Two places" not in pat.text()
    gm.open().press("Merge them")
    assert len(isarn.viewer.state.named("Den")) == 1


def test_nothing_done_in_secret_changes_a_player_s_dashboard(isarn, pat):
    def seen():
        return re.sub(r'(name="(csrfmiddlewaretoken|entry_id)" value=")\w+', "", pat.open().response.text)

    isarn.trip(total=1)
    before = seen()
    isarn.do("place", name="Crypt", gm_only=True)
    isarn.do("character", name="Aldous", at="Haven", gm_only=True)
    isarn.trip(who="Aldous", to="Crypt", gm_only=True)
    isarn.do("bearings", who="Amiel", total=30, gm_only=True)
    isarn.do("pin", place="Haven", x=1, y=1, gm_only=True)
    assert seen() == before


def test_someone_in_a_secret_place_is_shown_without_its_name(isarn, pat):
    isarn.do("place", name="Den", entrance="secret")
    isarn.do("move", who="Brune", to="Den")
    assert pat.open().text(".group h3") == "Haven A secret place"
    assert "Den" not in pat.response.text
    assert pat.open(f"places/{isarn.id('Den')}/").status == 404


def test_the_past_is_drawn_as_it_was_with_nothing_to_record(isarn, gm):
    lost = isarn.trip(total=1)
    isarn.do("character", name="Amiel", at="Sanctum")
    context = dashboard_context(isarn.viewer.after(lost.id))
    board = render_to_string("play/board.html", context, gm.open().response.wsgi_request)
    assert "Lost: Amiel and Brune" in board
    assert "<form" not in board
    assert "/act/" not in board


def test_the_number_of_queries_does_not_grow_with_the_campaign(isarn, gm):
    def queries():
        with CaptureQueriesContext(connection) as made:
            gm.open()
        return len(made)

    isarn.trip()
    gm.open()
    few = queries()
    isarn.do_all({"action": "place", "name": f"Cellar {number}"} for number in range(20))
    isarn.do_all({"action": "trip", "who": PARTY, "to": f"Cellar {n}", "outcome": "arrived"} for n in range(20))
    assert queries() == few


def test_names_stay_text_in_the_page_and_the_drawing(isarn, gm):
    isarn.do("rename", name="Haven", to='<x-y a="b">')
    isarn.do("rename", name="Amiel", to="</text><x-y>")
    isarn.trip(who="Brune")
    assert '<x-y a="b">' in spots(gm)
    assert not gm.page.select("x-y")


def test_a_path_is_drawn_thicker_as_it_wears_in(isarn, gm):
    widths = []
    for _ in range(3):
        isarn.do("tally", who="Amiel", from_="Haven", to="Sanctum", trips=4)
        widths.append(float(gm.open().page.select_one(".drawing [stroke-width]")["stroke-width"]))
    assert widths[0] < widths[1] < widths[2]


def test_trips_and_new_places_move_nothing_in_the_drawing(isarn, gm):
    before = spots(gm)
    isarn.do("place", name="Well")
    isarn.trip(to="Well")
    assert before.items() < spots(gm).items()


def test_pinned_places_lie_as_on_the_map(isarn, gm):
    isarn.do("pin", place="Haven", x=900, y=900)
    isarn.do("pin", place="Sanctum", x=100, y=100)
    drawn = spots(gm)
    assert drawn["Sanctum"][0] < drawn["Haven"][0]
    assert drawn["Sanctum"][1] < drawn["Haven"][1]


@pytest.mark.parametrize("pinned", [False, True])
def test_with_200_places_the_drawing_keeps_those_in_play_and_none_overlap(isarn, gm, pinned):
    names = [f"Cellar {number}" for number in range(197)]
    isarn.do_all({"action": "place", "name": name} for name in names)
    isarn.do_all({"action": "pin", "place": name, "x": 5, "y": 5} for name in names[:20] if pinned)
    isarn.do("move", who="Brune", to="Cellar 196")
    drawn = spots(gm)
    assert "Cellar 196" in drawn
    assert "187 quieter places are left out." in gm.text("#drawing")
    for (x1, y1), (x2, y2) in combinations(drawn.values(), 2):
        assert abs(x1 - x2) >= ROOM_X - 1 or abs(y1 - y2) >= ROOM_Y - 1


def test_no_two_tokens_read_alike(isarn, gm):
    for name in ("Bruno", "Brother Bartholomew"):
        isarn.do("character", name=name, at="Haven")
    marks = [token.text for token in gm.open().page.select("#whereabouts .token")]
    assert len(set(marks)) == len(marks) > 3


def test_long_names_that_begin_alike_are_told_apart_in_the_drawing(isarn, gm):
    for end in ("Mill", "Kiln"):
        isarn.do("place", name=f"The Most Venerable and Flooded {end}")
    assert gm.open().text(".stop text").endswith("The Most …Flooded Mill The Most …Flooded Kiln")
