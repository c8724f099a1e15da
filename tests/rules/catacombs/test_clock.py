from fractions import Fraction

import pytest

from campaign.rules.catacombs.navigation import Trip
from campaign.rules.catacombs.planner import Chain, best_odds
from campaign.rules.catacombs.recap import moments, sections
from campaign.rules.play import Namer
from campaign.rules.recaps import Evening

OWN = {
    "name": "Tides",
    "months": [{"name": "Ebb", "days": 2}, {"name": "Flood", "days": 3}],
    "festivals": {"name": "Slack", "after": "ebb"},
    "weekdays": ["Odd", "Even"],
    "leap": {"every": 2, "after": "Flood"},
}


@pytest.fixture
def evening(table):
    table.do("clock", at="21 Arodus 4723 20:00")
    return table


def times(table):
    return [each["time"]["time"] for each in table.report["characters"]]


def test_until_the_clock_is_set_there_is_no_time(table, trip):
    trip()
    table.do("encounter", who="Ada", text="Rats", minutes=5)
    assert (table.report["now"], table.character("Ada")["time"]) == (None, None)
    assert table.game.timing(table.state, table.last) is None
    assert "has not been set" in table.invalid("wait", minutes=10)
    assert "has not been set" in table.invalid("deadline", name="Dawn", at="06:00")
    assert "The date is needed" in table.invalid("clock", at="06:00")


def test_each_has_their_own_time_and_a_party_sets_out_when_the_last_is_ready(evening, trip):
    trip(feet=0)
    evening.do("move", who="Bo", to="Public", minutes=15)
    assert (times(evening), evening.told) == (["20:40", "20:15", "20:00"], "Bo walked to Public in 15 min.")
    evening.do("encounter", who=["Bo", "Ada"], text="Ghouls", minutes=50)
    assert (times(evening), evening.told) == (
        ["21:30", "21:30", "20:00"],
        "Bo and Ada had an encounter (50 min): Ghouls",
    )
    timing = evening.game.timing(evening.state, evening.last)
    assert (str(timing.moment), timing.ended - timing.began, timing.moment.is_day) == (
        "21 Arodus 4723, 21:30",
        50,
        False,
    )
    assert evening.character("Ada")["minutes"] == 40
    evening.do("wait", minutes=0)
    assert times(evening) == ["21:30"] * 3


def test_whoever_joins_or_returns_does_so_now(evening):
    evening.do("retire", who="Bo")
    evening.do("wait", until="7am")
    assert (times(evening), evening.told) == (["07:00", "20:00", "07:00"], "Everyone waited until 07:00.")
    evening.do("return", who="Bo")
    evening.do("character", name="Di")
    assert times(evening) == ["07:00"] * 4


def test_waiting_until(evening):
    evening.do("wait", until="20:00")
    assert evening.report["now"]["day"] == 22
    evening.do("wait", who="Ada", until="1 Rova noon")
    assert evening.told == "Ada waited until 1 Rova 4723, 12:00."
    assert "It is already" in evening.invalid("wait", until="30 Arodus 4723")
    assert "either" in evening.invalid("wait", until="noon", minutes=5)
    assert "either" in evening.invalid("wait")


def test_a_player_passes_only_their_own_time(evening):
    ada = evening.player("Ada")
    evening.do("wait", by=ada, who="Ada", minutes=5)
    assert "your own character" in evening.invalid("wait", by=ada, minutes=5)
    assert "Only the GM" in evening.invalid("clock", by=ada, at="noon")
    assert "Only the GM" in evening.invalid("deadline", by=ada, name="Dawn", at="6am")
    assert "cannot be GM-only" in evening.invalid("clock", at="noon", gm_only=True)


def test_the_clock_goes_back_and_keeps_its_calendar_and_weekday(table):
    table.do("clock", calendar="Golarion 2e", at="14 Rova 4724 20:00", weekday="moonday")
    assert table.told == "The clock was set to Moonday, 14 Rova 4724, 20:00 (Golarion, second edition)."
    table.do("clock", at="13 Rova")
    table.do("clock", at="9:30")
    assert table.report["now"] == {"year": 4724, "month": "Rova", "day": 13, "weekday": "Sunday", "time": "09:30"}
    assert "It has no week" in table.invalid("clock", calendar="harptos", at="1 Ches 1490", weekday="Moonday")
    assert "Choose golarion" in table.invalid("clock", calendar="mayan", at="1 Ches 1490")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("midnight", "15 Rova 4724, 00:00"), ("00:00", "14 Rova 4724, 00:00"), ("at 1h30", "14 Rova 4724, 01:30")],
)
def test_the_clock_is_set_to_todays_hour_and_midnight_is_its_end(table, typed, meant):
    table.do("clock", at="14 Rova 4724 21:00")
    table.do("clock", at=typed)
    assert str(table.state.moment(table.state.now)) == meant


def test_a_calendar_of_ones_own(table):
    table.do("clock", calendar=OWN, at="2 Ebb 2")
    seen = []
    for _ in range(6):
        table.do("wait", minutes=24 * 60)
        seen.append(table.state.moment(table.state.now).date)
    assert seen == ["Slack 2", "1 Flood 2", "2 Flood 2", "3 Flood 2", "4 Flood 2", "1 Ebb 3"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"months": [{"name": "Ebb", "days": 0}]}, "In “calendar”: In “months”, row 1: “days” must be from 1"),
        ({"months": [{"name": "Ebb", "dais": 2}]}, "Did you mean “days”?"),
        ({"months": ["Ebb"]}, "must be a JSON object"),
        ({"months": [{"name": "Ebb", "days": 1}] * 61}, "takes at most 60"),
        ({"weekdays": ["Odd", "odd"]}, "two called"),
        ({"weekdays": ["1"]}, "needs a letter"),
        ({"festivals": {"name": "Slack", "after": "Neap"}}, "Nothing can come after “Neap”"),
        ({"leap": {"every": 2, "after": "Slack"}}, "a name of its own"),
        ({"leap": {"every": 4, "after": "Ebb", "skip": 6}}, "no multiple of 4"),
        ({"first_weekday": "Moonday"}, "not one of"),
    ],
)
def test_a_calendar_that_does_not_fit_together_is_refused(table, change, cause):
    assert cause in table.invalid("clock", calendar=OWN | change, at="1 Ebb 1")


def test_a_deadline_counts_down_moves_and_is_done(evening, trip):
    evening.do("deadline", name="The tide", at="20:40")
    trip(feet=0)
    assert (evening.last.aside, evening.report["deadlines"][0]["minutes_left"]) == ({}, 0)
    evening.do("wait", who="Ada", minutes=5)
    assert evening.last.aside == {"deadlines_passed": ["The tide"]}
    assert evening.game.timing(evening.state, evening.last).crossed == ("The tide",)
    evening.do("deadline", name="the TIDE", at="20:40")
    assert evening.told == "The deadline “The tide” was moved to 20:40."
    assert evening.report["deadlines"][0]["minutes_left"] == 24 * 60 - 5
    evening.do("clock", calendar="days", at="Day 1")
    assert evening.report["deadlines"][0]["at"]["time"] == "23:55"
    assert "Did you mean “The tide”?" in evening.invalid("deadline", name="The tyde", done=True)
    evening.do("deadline", name="The tide", done=True)
    assert evening.report["deadlines"] == []


def test_open_deadlines_are_limited(evening):
    for number in range(100):
        evening.do("deadline", name=f"Bell {number}", at="noon")
    assert "At most 100" in evening.invalid("deadline", name="One more", at="noon")
    evening.do("deadline", name="Bell 0", at="1pm")


def test_turning_back_takes_the_time_and_nothing_else(evening, trip):
    result = trip(total=30, outcome="turned_back")
    assert (result["outcome"], result["minutes"], result["feet"]) == ("turned_back", 40, None)
    assert evening.told == "Ada set out from Gate for Public by a Public route, and turned back after 40 min."
    ada = evening.character("Ada")
    assert (ada["at"], ada["knows"], ada["paths"], ada["minutes"], ada["time"]["time"]) == ("Gate", [], [], 40, "20:40")


def test_an_encounter_is_on_the_path_of_their_latest_trip(table, trip):
    trip()
    trip(who="Bo", to="Logical", total=1)
    table.do("encounter", who=["Ada", "Bo"], text="Rats")
    assert [*table.state.encounters] == [table.state.path(table.id("Gate"), table.id("Logical"))]


def test_a_merge_gives_the_later_time_even_from_the_calendars_first_minute(table, trip):
    table.do("clock", at="Day 1 00:00", calendar="days")
    trip(minutes=90)
    table.do("merge", name="Ada", into="Bo")
    assert table.character("Bo")["time"]["time"] == "01:30"


def test_the_chance_of_arriving_in_time_is_exact(evening):
    evening.do("rulings", exit_walk=False)
    ada, gate, public, now = evening.id("Ada"), evening.id("Gate"), evening.id("Public"), evening.state.now
    odds = best_odds(evening.state, Trip(who=(ada,), origin=gate, to=public, miles=3))
    assert odds.times == {120: Fraction(5, 20), 80: Fraction(9, 20)}
    assert [odds.arriving_by(now + minutes) * 20 for minutes in (79, 80, 119, 120)] == [0, 9, 9, 14]
    both = Chain([odds, odds])
    assert [both.arriving_by(now + minutes) * 400 for minutes in (159, 160, 200, 240)] == [0, 81, 171, 196]


def test_a_recap_says_which_days_it_spanned(evening):
    before, plays = evening.state.copy(), []
    for action, fields in [
        ("clock", {"at": "1 Rova 18:00"}),
        ("deadline", {"name": "Dawn", "at": "6am"}),
        ("wait", {"until": "noon"}),
    ]:
        evening.do(action, **fields)
        plays.append(evening.last)
    session = Evening(plays, before, evening.state, Namer(evening.state.name))
    assert dict(sections(session))["In the game"] == ["From 1 Rova 4723, 18:00 to 2 Rova 4723, 12:00."]
    assert [moment.text for moment in moments(session)] == ["“Dawn” passed."]


@pytest.mark.parametrize(("minutes", "is_met"), [(60, True), (61, False)])
def test_a_deadline_is_met_up_to_its_very_minute(evening, minutes, is_met):
    evening.do("deadline", name="The tide", at="21:00")
    evening.do("wait", minutes=minutes)
    evening.do("deadline", name="The tide", done=True)
    assert evening.state.met == {"The tide": is_met}


@pytest.mark.parametrize(
    ("typed", "falls", "told"),
    [
        ("in 6 hours", "22 Arodus 4723, 02:00", "6 h later"),
        ("3 days", "24 Arodus 4723, 20:00", "3 days later"),
        ("in 1h30", "21 Arodus 4723, 21:30", "1 h 30 min later"),
        ("in 1:30", "21 Arodus 4723, 21:30", "1 h 30 min later"),
        ("1h30", "22 Arodus 4723, 01:30", "01:30"),
        ("Tomorrow at 6am", "22 Arodus 4723, 06:00", "tomorrow 06:00"),
        ("tomorrow midnight", "23 Arodus 4723, 00:00", "tomorrow midnight"),
        ("1 Abadius", "1 Abadius 4724, 00:00", "1 Abadius 4724, 00:00"),
        ("29 Calistril", "29 Calistril 4728, 00:00", "29 Calistril 4728, 00:00"),
        ("31 Arodus midnight", "1 Rova 4723, 00:00", "1 Rova 4723, 00:00"),
    ],
)
def test_a_deadline_is_read_as_it_is_said(evening, typed, falls, told):
    for _ in range(2):
        evening.do("deadline", name="Bell", at=typed)
        assert str(evening.state.moment(evening.state.deadlines["bell"].at)) == falls
        assert evening.told.endswith(f" {told}.")
        typed = evening.last.action.at


def test_those_who_were_there_say_whether_a_deadline_was_met_unless_the_gm_does(evening, trip):
    for name in ("Bell", "Tide"):
        evening.do("deadline", name=name, at="midnight")
    trip(who=["Ada", "Bo"], minutes=215)
    evening.do("wait", who="Cy", until="00:25")
    evening.do("deadline", name="Bell", done=True)
    evening.do("deadline", name="Tide", met=False)
    assert (evening.state.met, evening.told) == ({"Bell": True, "Tide": False}, "The deadline “Tide” was missed.")


def test_time_that_passes_up_to_a_deadlines_very_minute_does_not_pass_it(evening):
    evening.do("deadline", name="Bell", at="20:05")
    evening.do("wait", minutes=5, each=True)
    assert evening.last.aside == {}
    evening.do("wait", minutes=1, each=True)
    assert evening.last.aside == {"deadlines_passed": ["Bell"]}


def test_time_can_pass_for_each_without_bringing_them_level(evening):
    evening.do("deadline", name="Bell", at="20:05")
    evening.do("wait", who="Ada", minutes="1 h")
    evening.do("wait", minutes=10, each=True)
    assert (times(evening), evening.last.aside) == (["21:10", "20:10", "20:10"], {"deadlines_passed": ["Bell"]})
    assert "such as 45" in evening.invalid("wait", minutes="a while")
    evening.do("wait", minutes=118 * 60)
    assert evening.told == "Everyone waited 4 days 22 h."


@pytest.mark.parametrize("typed", ["-0044-03-15", "−44-3-15", "15 March -44", "March 15, -44"])
def test_a_year_before_1_keeps_its_minus(table, typed):
    table.do("clock", calendar="gregorian", at=typed)
    table.do("wait", who="Ada", until="noon")
    table.do("wait", who=["Ada", "Bo"], minutes=5)
    assert (str(table.state.moment(table.state.now)), times(table)) == (
        "15 March -44, 12:05",
        ["12:05", "12:05", "00:00"],
    )


def test_year_0_lies_between_the_others(table):
    table.do("clock", calendar="gregorian", at="31 December -1")
    table.do("wait", minutes="1 day")
    assert table.state.moment(table.state.now).date == "1 January 0"
    table.do("wait", minutes="366 days")
    assert (table.report["now"]["year"], table.report["now"]["day"], table.report["now"]["weekday"]) == (1, 1, "Monday")


def test_a_festival_may_begin_the_year_and_stand_outside_the_week(table):
    leap = {"every": 2, "after": "Ebb", "name": "Slack", "weekless": True}
    table.do("clock", calendar=OWN | {"festivals": {"name": "Yule", "weekless": True}, "leap": leap}, at="Yule 0")
    seen = []
    for _ in range(10):
        seen.append("{month} {weekday}".format(**table.report["now"]))
        table.do("wait", minutes="1 day")
    assert ", ".join(seen) == (
        "Yule None, Ebb Even, Ebb Odd, Slack None, Flood Even, Flood Odd, Flood Even, Yule None, Ebb Odd, Ebb Even"
    )


def test_a_weekday_that_disagrees_with_its_date_is_asked_about(evening):
    assert "22 Arodus 4723 is Toilday, not Fireday" in evening.objection(
        "deadline", name="Bell", at="Fireday 22 Arodus"
    )
    assert "is Moonday, not Sunday" in evening.objection("clock", at="Sunday, 21 Arodus 4723")
    evening.do("clock", at="Sunday, 21 Arodus 4723", weekday="Sunday")
    evening.do("deadline", name="Bell", at="Moonday 22 Arodus")


def test_eleasias_is_eleasis(table):
    table.do("clock", calendar="harptos", at="3 Eleasias 1492")
    assert table.report["now"]["month"] == "Eleasis"


def test_adding_a_weekday_moves_no_deadline(table):
    table.do("clock", calendar=OWN, at="1 Ebb 1")
    table.do("deadline", name="Bell", at="2 Flood noon")
    table.do("clock", calendar=OWN | {"weekdays": ["Odd", "Even", "Third"]}, at="2 Ebb 18:00")
    assert str(table.state.moment(table.state.deadlines["bell"].at)) == "2 Flood 1, 12:00"


def test_editing_a_calendar_keeps_the_tables_own_count_of_the_week(table):
    for weekday in OWN["weekdays"]:
        table.do("clock", at="1 Flood 3", calendar=OWN, weekday=weekday)
        table.do("clock", at="1 Flood 3", calendar=OWN | {"era": "AT"})
        assert table.report["now"]["weekday"] == weekday


def test_a_calendar_before_year_one_leaves_a_passed_deadline_as_long_ago(evening):
    evening.do("deadline", name="The tide", at="today 18:00")
    evening.do("clock", at="15 March -44", calendar="gregorian")
    assert evening.report["deadlines"][0]["minutes_left"] == -120


@pytest.mark.parametrize(
    ("setting", "race"),
    [
        ({"at": "22:00"}, "Captain got there first, 1 h 10 min before Ada."),
        ({"at": "19:00"}, None),
        ({"at": "1 Hammer 9000", "calendar": "harptos"}, None),
    ],
)
def test_a_race_is_not_told_across_a_clock_put_back_or_another_calendar(evening, setting, race):
    evening.do("character", name="Captain", npc=True, at="Gate")
    evening.do("move", who="Captain", to="Public", minutes=60)
    evening.do("clock", **setting)
    evening.do("move", who="Ada", to="Public", minutes=10)
    assert evening.last.aside.get("race") == race


def test_leaving_on_a_weekday_that_is_not_the_dates_is_asked_about(evening):
    walk = {"who": "Ada", "to": "Public"}
    assert "is Toilday, not Sunday" in evening.objection("move", leaves="Sunday 22 Arodus 01:00", **walk)
    evening.do("move", leaves="Toilday 22 Arodus 01:00", **walk)


def test_those_who_follow_a_dead_party_begin_at_the_present(evening):
    for name in ("Ada", "Bo", "Cy"):
        evening.do("retire", who=name, how="died")
    evening.do("wait", minutes=60)
    evening.do("character", name="Di")
    assert evening.character("Di")["time"]["time"] == "21:00"
