"""The game's time on the table, the trip form and the planner."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign.exchange import rules_file
from campaign.models import Campaign
from tests.accounts.seats import client_for, make_user
from tests.play.isarn import PARTY
from tests.play.visitor import Visitor, words

pytestmark = pytest.mark.once


@pytest.fixture
def evening(isarn):
    isarn.do("rulings", exit_walk=False)
    isarn.do("clock", at="21 Arodus 4723 21:40")


def times(isarn):
    return [isarn.character(name)["time"]["time"] for name in PARTY]


def press_in(visitor, part, text, **typed):
    visitor.page = visitor.open().page.select_one(part)
    return visitor.press(text, **typed)


def test_the_date_stands_by_the_title_with_day_or_night(isarn, evening, pat):
    assert pat.open().text("#table-head .game-time") == "Moonday, 21 Arodus 4723, 21:40 · night"
    isarn.do("wait", until="06:00")
    assert pat.open().text(".game-time") == "Toilday, 22 Arodus 4723, 06:00 · day"


@pytest.mark.parametrize(
    ("button", "typed", "time"),
    [
        ("10 minutes", {}, "21:50"),
        ("An hour", {}, "22:40"),
        ("Until morning", {}, "06:00"),
        ("Wait", {"minutes": "25"}, "22:05"),
        ("Wait", {"minutes": "1 h 30"}, "23:10"),
        ("Wait", {"minutes": "1:30"}, "23:10"),
        ("Wait", {"minutes": "2 days 1.5 hours"}, "23:10"),
    ],
)
def test_time_passes_for_everyone(isarn, evening, gm, button, typed, time):
    press_in(gm, "#time", button, **typed)
    assert times(isarn) == [time, time]


def test_each_group_has_its_own_time_and_can_wait_for_the_others(isarn, evening, gm):
    trip = isarn.trip(who="Amiel", total=17)
    assert gm.open().text(".group-time p") == "23:00 21:40 · 1 h 20 min behind"
    press_in(gm, ".passes[aria-label$=Brune]", "10 minutes")
    assert times(isarn) == ["23:00", "21:50"]
    gm.open().press("Until the others arrive")
    isarn.do("amend", entry=trip.id, with_=trip.play.as_request() | {"minutes": 100})
    assert times(isarn) == ["23:20", "23:20"]


def test_a_player_lets_time_pass_for_their_own_character(isarn, evening, pat):
    isarn.trip(who="Brune", total=17)
    pat.open().press("Until the others arrive")
    assert pat.open().text().count("Time passes") == 1
    pat.press("10 minutes")
    assert times(isarn) == ["23:50", "23:40"]


def test_deadlines_count_down_and_are_closed_with_a_suggested_answer(isarn, evening, gm, pat):
    gm.open().follow("Add a deadline").press("Record", name="The bell", at="midnight")
    isarn.do("deadline", name="The raid", at="23:00", gm_only=True)
    assert pat.open().text(".deadlines") == "The bell in 2 h 20 min 00:00 tomorrow"
    assert "The raid in 1 h 20 min" in gm.open().text(".deadlines")
    assert "The bell in 2 h 20 min" in gm.open("display/").text()
    assert "The raid" not in gm.text()
    isarn.do("wait", minutes=100)
    for name, fate in (("The raid", "missed"), ("The bell", "beaten")):
        gm.open().follow(f"Done : {name}").press("Record")
        assert f"“{name}” was {fate}." in gm.text("#outcome")
    assert "raid" not in pat.open().response.text
    assert isarn.viewer.report()["deadlines"] == []


def test_the_result_names_a_passed_deadline_to_those_who_know_of_it(isarn, evening, gm, pat):
    isarn.do("deadline", name="The bell", at="22:00")
    isarn.do("deadline", name="The raid", at="22:30", gm_only=True)
    press_in(pat, "#time", "An hour")
    assert pat.text(".crossed") == "The deadline “The bell” has passed."
    told = gm.open(did=isarn.last.id).text(".crossed")
    assert "“The raid” (GM-only) has passed" in told
    assert "“The bell” has passed" in told
    assert "“The raid” (GM-only)" in gm.text("#latest")


def test_a_deadline_that_has_passed_for_some_is_still_ahead_of_those_who_are_behind(isarn, evening, pat):
    isarn.do("deadline", name="The bell", at="22:40")
    isarn.trip(who="Brune", total=17)
    assert pat.open().text(".still-ahead") == "They still have 1 h before “The bell”."
    assert "It is 21 Arodus 4723, 21:40." in pat.open("act/wait/").text()


def test_a_secret_wait_moves_no_clock_that_a_player_sees(isarn, evening, gm, pat):
    isarn.do("wait", who="Brune", minutes=60, gm_only=True)
    assert ("21:40" in pat.open().text(".game-time"), "22:40" in pat.response.text) == (True, False)
    assert gm.open().text(".game-time").endswith("22:40 · night For the players it is 21:40")


def test_the_trip_form_gives_the_arrival_and_the_chance_of_being_in_time(isarn, evening, gm, pat):
    isarn.do("deadline", name="The bell", at="23:30")
    isarn.do("deadline", name="The raid", at="00:10", gm_only=True)
    gm.open("act/trip/", to="Sanctum", miles=2)
    assert gm.text(".arrives") == "Arrives 23:40, or 23:00 on 22 or more"
    assert (
        gm.text(".in-time")
        == "35% in time for “The bell” (23:30) If they arrive, in time for “The raid” (GM-only) (00:10 next day)"
    )
    assert "raid" not in pat.open("act/trip/", to="Sanctum", miles=2).response.text


def test_the_planner_ranks_by_the_chance_of_being_in_time(isarn, evening, gm):
    isarn.do("character", name="Amiel", survival=18)
    isarn.do("deadline", name="The bell", at="23:50")
    isarn.do("deadline", name="Dawn", at="06:00")

    def column(**query):
        gm.open("planner/", to="Sanctum", miles=2, **query)
        rows = (
            [words(each) for each in row.select(".chance, .in-time")] for row in gm.page.select(".card > .ways .way")
        )
        return [int((arriving if in_time == "If they arrive" else in_time)[:-1]) for arriving, in_time in rows]

    assert column()[:5] == [100, 100, 85, 60, 60]
    by_route = column(before="Dawn")
    assert column(before="Dawn", ranked="on") == sorted(by_route, reverse=True) != by_route
    assert by_route[4] == 85


def test_showing_times_adds_no_query(isarn, gm):
    def queries():
        with CaptureQueriesContext(connection) as made:
            gm.open()
        return len(made)

    gm.open().press("No clock, thank you")
    isarn.trip(who="Brune")
    without = queries()
    isarn.do("clock", at="Day 1 12:00", calendar="days")
    isarn.do("deadline", name="The bell", at="23:30")
    isarn.trip(who="Amiel")
    assert queries() == without


@pytest.mark.parametrize(
    ("written", "offered"),
    [
        ("3rd of Rova, 4723 AR", ["3 Rova 4723, 00:00", "golarion"]),
        ("Midsummer 1492", ["Midsummer 1492, 00:00", "harptos"]),
        ("Some time in spring", ["", "golarion"]),
    ],
)
def test_an_older_campaign_is_offered_the_clock_with_its_latest_date(isarn, gm, written, offered):
    isarn.do("session", game_date="1 Rova 4723")
    isarn.do("session", game_date=written)
    isarn.do("session")
    assert gm.open().value("at") + gm.value("calendar") == offered


def test_the_offer_is_made_once_and_to_the_gm_alone(gm, pat):
    assert not pat.open().text("#time")
    assert not gm.open().press("No clock, thank you").text("#time")


def test_set_up_asks_for_the_date_and_the_offer_stays_until_it_is_answered(db):
    client_for(make_user(may_host=True)).post("/new/", {"name": "Isarn", "game": "catacombs"})
    gm = Visitor(Campaign.objects.get().members.get()).open()
    assert not gm.page.select("[name=calendar]")
    gm.press("Add the place", name="Haven").press("Add the character", name="Amiel")
    assert "like “21 Erastus 4723 18:00”" in gm.press("Set the clock", at="soon").text()
    gm.open().press("Start session 1")
    assert "Keep the game’s time?" in gm.text("#time")
    assert not gm.press("No clock, thank you").text("#time")


OUR_OWN = {
    "calendar": "Our own…",
    "own_months": "Thaw, 3\nLantern Night\n\nMonth 2: 4 days",
    "own_weekdays": "Sun, Moon",
    "leap_every": "2",
    "leap_after": "Thaw",
    "at": "2 Month 2 2 09:00",
}


def test_a_gm_s_own_calendar_is_previewed_set_and_offered_again_as_it_was_typed(isarn, gm):
    gm.open("act/clock/").press("Show a year of it", **OUR_OWN)
    assert gm.text("#clock-reading") == "It will be Sun, 2 Month 2 2, 09:00 ."
    assert gm.text("#clock-year p") == "Year 2 has 9 days, and is a leap year."
    assert gm.text("#clock-year table > tr") == "Thaw 4 Sun Lantern Night Festival Sun Month 2 4 Moon"
    calendar = gm.press("Record") and isarn.viewer.state.calendar
    assert gm.open("act/clock/").value("own_months") == ["Thaw, 3\nLantern Night\nMonth 2, 4"]
    gm.press("Record", at="10:00")
    assert (isarn.viewer.state.calendar, times(isarn)) == (calendar, ["10:00", "10:00"])


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ({"own_months": "Lantern Night"}, "Name at least one month"),
        ({"own_months": "Thaw, 3\nSowing, 3l"}, "“Sowing, 3l” cannot be read"),
        ({"own_months": "Thaw, 0"}, "must be from 1 to 1,000"),
        ({"own_months": "Thaw, 3\nthaw, 4"}, "two called"),
        ({"leap_after": "Frost"}, "no month or festival of that name"),
        ({"at": "9 Thaw 1"}, "Thaw 1 has days 1 to 3"),
    ],
)
def test_a_calendar_that_does_not_fit_together_is_refused_and_kept(isarn, gm, typed, complaint):
    gm.open("act/clock/").press("Record", **OUR_OWN | typed)
    assert (complaint in gm.text(".error"), gm.value("own_weekdays")) == (True, ["Sun, Moon"])
    assert isarn.viewer.state.now is None


def after_a_trip(gm):
    return (
        gm.open("act/trip/", to="Sanctum", miles=2)
        .press("Record", total="17")
        .open(gm.page.select_one("#outcome a[href*=encounter]")["href"])
    )


def test_something_happens_after_a_trip_and_is_listed_on_its_path(isarn, evening, gm, pat):
    assert "Their trip: Amiel led Brune from Haven to Sanctum" in after_a_trip(gm).text()
    gm.press("Record", text="A ghoul bars the way.", minutes="20")
    isarn.do("encounter", who=PARTY, text="Eyes in the dark.", gm_only=True)
    assert times(isarn) == ["00:00", "00:00"]
    assert "A ghoul bars the way." in pat.open("paths/").follow("Haven – Sanctum").text("#encounters")
    assert "Eyes" not in pat.text()


def test_they_turned_back_is_recorded_once_and_undone_in_one_tap(isarn, evening, gm):
    sent = after_a_trip(gm).filled("They turned back", text="Flooded.", minutes="10")
    before = isarn.entries
    assert "turned back already" in gm.send(*sent).text("#outcome") + Visitor(isarn.gm).send(*sent).text("body")
    assert (isarn.character("Amiel")["at"], times(isarn), isarn.last.note) == ("Haven", ["23:50", "23:50"], "Flooded.")
    assert isarn.entries == before + 1
    gm.press("Undo")
    assert isarn.character("Amiel")["at"] == "Sanctum"


@pytest.mark.parametrize("late", [False, True], ids=["the first arrived", "the first is late"])
@pytest.mark.parametrize("turning", [(True, True), (True, False), (False, True)])
def test_of_a_mended_form_that_may_turn_them_back_only_the_mended_one_counts(isarn, evening, gm, turning, late):
    address, sent = after_a_trip(gm).filled("They turned back", text="Fooded.", minutes="40")
    (entry,) = sent["entry_id"]
    first = sent | {"turned_back": turning[0]}
    mended = sent | {"turned_back": turning[1], "entry_id": f"{entry}m", "replaces": entry}
    mended |= {"text": "Flooded.", "minutes": "10"}
    for data in (mended, first) if late else (first, mended):
        gm.send(address, data)
    told = " ".join(item.text + item.note for item in isarn.viewer.journal.all() if not item.retracted)
    assert (told.count("Flooded."), told.count("Fooded.")) == (1, 0)
    assert isarn.character("Amiel")["at"] == ("Haven" if turning[1] else "Sanctum")
    assert times(isarn) == ["23:50", "23:50"]


def test_a_trip_that_another_has_followed_cannot_be_turned_back(isarn, gm):
    sent = after_a_trip(gm).filled("They turned back")
    isarn.trip(to="Haven")
    assert "no longer their latest trip" in gm.send(*sent).text()


@pytest.fixture
def split(isarn, evening):
    isarn.trip(who="Amiel", to="Sanctum")
    isarn.trip(who="Brune", to="Quarry Gate")


@pytest.mark.parametrize(("who", "ends"), [("Amiel", ["Haven", "Quarry Gate"]), ("Brune", ["Sanctum", "Haven"])])
def test_it_is_the_ticked_group_that_turns_back(isarn, split, gm, who, ends):
    gm.open("act/encounter/").press("They turned back", who=[who])
    assert [isarn.character(name)["at"] for name in PARTY] == ends


def test_two_groups_cannot_turn_back_at_once(isarn, split, gm):
    assert "not all of them were on it" in gm.open("act/encounter/").press("They turned back", who=PARTY).text()
    assert [isarn.character(name)["at"] for name in PARTY] == ["Sanctum", "Quarry Gate"]


def test_a_trip_that_turned_back_after_an_encounter_is_timed_again_when_its_miles_are_corrected(
    isarn, evening, gm, pat
):
    after_a_trip(gm).press("They turned back", text="A ghoul bars the way.", minutes="10")
    gm.open(f"journal/{isarn.last.id}/correct/").press("Preview", miles="1").press("Confirm")
    assert times(isarn) == ["22:50", "22:50"]
    path = "/".join(map(isarn.id, ["Haven", "Sanctum"]))
    assert "A ghoul bars the way." in pat.open(f"paths/{path}/").text("#encounters")
    assert "Amiel and Brune had an encounter (10 min): A ghoul bars the way." in pat.open("sessions/1/").text()


def test_a_move_can_name_a_new_place(isarn, gm):
    gm.open("act/move/").press("Record", who=["Amiel"], new_name="The Well")
    assert isarn.character("Amiel")["at"] == "The Well"


def test_a_length_of_time_in_words_is_refused_with_ways_to_write_it(evening, gm):
    assert "such as 45, 1 h 30 or 3 days" in gm.open("act/wait/").press("Record", minutes="half an hour").text()


def test_a_wait_until_an_hour_says_that_hour_once(evening, gm):
    assert gm.open().press("Until morning").text("#outcome").count("06:00") == 1


def test_deadlines_and_threads_never_come_before_the_usual_trips(isarn, evening, gm):
    isarn.trip()
    isarn.do("deadline", name="The bell", at="23:00")
    isarn.do("note", text="Who has the key?", thread=True)
    parts = gm.open().page.select(".usual, .deadlines, .threads")
    assert [part["class"][-1] for part in parts] == ["usual", "deadlines", "threads"]


def test_time_passes_for_each_group_until_they_are_brought_level(isarn, evening, gm):
    isarn.do("wait", who="Amiel", minutes=60)
    assert (len(gm.open().page.select("#whereabouts .group")), gm.text().count("Time passes")) == (2, 1)
    press_in(gm, ".passes[aria-label$=everyone]", "10 minutes")
    assert times(isarn) == ["22:50", "21:50"]
    gm.open().press("Bring everyone level")
    assert (times(isarn), len(gm.open().page.select("#whereabouts .group"))) == (["22:50", "22:50"], 1)


def test_the_form_asks_before_it_sets_a_deadline_in_the_past(isarn, evening, gm):
    gm.open("act/deadline/").press("Record", name="The bell", at="21 Arodus 18:00")
    assert ("has already passed" in gm.text(".error"), isarn.viewer.report()["deadlines"]) == (True, [])
    gm.press("Record", past="on")
    assert isarn.viewer.report()["deadlines"][0]["minutes_left"] == -220


def test_a_public_deadline_counts_from_the_players_time_while_a_secret_runs_ahead(isarn, evening, gm):
    isarn.do("character", name="Spy", gm_only=True)
    isarn.do("wait", who="Spy", until="23:50", gm_only=True)
    assert "For the players it is 21 Arodus 4723, 21:40" in gm.open("act/deadline/").text()
    gm.press("Record", name="The bell", at="today 23:00")
    assert [each["at"]["time"] for each in isarn.viewer.report()["deadlines"]] == ["23:00"]
    assert "For the players" not in gm.open("act/deadline/", gm_only="true").text()
    assert "has already passed" in gm.press("Record", name="The raid", at="today 23:00").text(".error")


@pytest.mark.parametrize("line", ["Sowing, 31 Days", "Sowing (31)", "Sowing - 31", "Sowing, 31."])
def test_a_month_is_read_as_people_write_it(isarn, gm, line):
    gm.open("act/clock/").press("Record", calendar="Our own…", own_months=f"Yule (weekless)\n{line}", at="Yule 1")
    assert gm.open("act/clock/").value("own_months") == ["Yule (weekless)\nSowing, 31"]


def test_a_rules_file_carries_the_calendar(isarn):
    isarn.do("clock", calendar={"months": [{"name": "Ebb", "days": 9}], "weekdays": ["Odd"]}, at="2 Ebb 7 noon")
    file = rules_file.write(isarn.viewer)
    assert rules_file.read(file, isarn.viewer) == []
    for other, date in [("harptos", "1 Ches 1490"), ({"months": [{"name": "Ebb", "days": 9}]}, "5 Ebb 1")]:
        isarn.do("clock", calendar=other, at=date)
        [setting] = rules_file.read(file, isarn.viewer)
        isarn.do(**setting)
        now = isarn.viewer.report()["now"]
        assert (now["weekday"], now["day"]) == ("Odd", 2 if other == "harptos" else 5)


@pytest.mark.parametrize("secret", [False, True])
def test_a_deadline_that_the_players_do_not_know_is_marked_on_a_group_and_in_the_trip_form(isarn, gm, secret):
    isarn.do("clock", at="21 Arodus 4723 20:00")
    isarn.do("deadline", name="The raid", at="23:00", gm_only=secret)
    isarn.do("wait", who="Brune", minutes=240)
    said = "“The raid”" + " (GM-only)" * secret
    assert f"They still have 3 h before {said}." in gm.open().text()
    assert f"for {said} (" in gm.open("act/trip/", who="Amiel", to="Sanctum", miles=1).text(".in-time")
