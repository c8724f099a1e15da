import pytest

from campaign import ledger
from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from tests.support.stories import request

TRIP = {"who": "Ada", "from_": "Gate", "to": "Well", "miles": 3, "feet": 0}


@pytest.fixture
def evening(story):
    story.do("clock", id="clock", at="21 Arodus 4723 20:00")
    return story


def now(story, by=COMMAND_LINE):
    return "{day} {month} {time}".format(**story.viewer(by).report()["now"])


def changes(story, action, **fields):
    return ledger.preview(story.campaign, COMMAND_LINE, request(action, **fields)).changes


def test_a_correction_shifts_what_follows_up_to_the_next_until(evening):
    evening.do("trip", id="out", total=18, **TRIP)
    evening.do("encounter", id="ghouls", who="Ada", text="Ghouls", minutes=30)
    assert evening.do("amend", entry="out", with_=request("trip", total=23, **TRIP)).result["disputed"] == []
    assert now(evening) == "21 Arodus 21:50"
    evening.do("wait", until="07:00")
    evening.do("retract", entry="ghouls")
    assert now(evening) == "22 Arodus 07:00"


def test_correcting_the_date_or_the_calendar_carries_waits_and_deadlines_along(evening):
    evening.do("deadline", name="Dawn", at="06:00")
    evening.do("deadline", name="Trial", at="3 Rova 4723")
    evening.do("wait", until="23:00")
    evening.do("amend", entry="clock", with_=request("clock", calendar="golarion-2e", at="1 Rova 4723 20:00"))
    assert [each["minutes_left"] // 60 for each in evening.viewer().report()["deadlines"]] == [7, 25]


def test_a_preview_says_how_the_clock_moves_and_which_deadlines_are_missed(evening):
    for name in ("The tide", "The bell"):
        evening.do("deadline", name=name, at="21:30")
    evening.do("trip", id="out", total=23, **TRIP)
    evening.do("deadline", name="The bell", done=True)
    assert set(changes(evening, "amend", entry="out", with_=request("trip", total=18, **TRIP))) >= {
        "The clock reads 21 Arodus 4723, 22:00, not 21:20: 40 min later.",
        "“The tide” is now missed.",
        "“The bell” is now missed.",
        "Bo is 2 h behind the clock.",
    }


def test_a_preview_leaves_the_dead_out_of_who_is_behind(evening):
    evening.do("trip", id="out", total=23, **TRIP)
    evening.do("retire", who="Bo", how="died")
    told = changes(evening, "amend", entry="out", with_=request("trip", total=18, **TRIP))
    assert ("40 min later" in " ".join(told), "Bo" in " ".join(told)) == (True, False)


def test_striking_out_the_clock_disputes_what_needed_it(evening):
    evening.do("wait", id="rest", minutes=10)
    assert evening.do("retract", entry="clock").result["disputed"] == ["rest"]
    assert evening.viewer().report()["now"] is None


def test_a_clock_put_into_the_past_times_the_trips_since(story):
    story.do("trip", id="out", total=18, **TRIP)
    assert story.do("insert", before="out", with_=request("clock", at="1 Rova 4723")).result["disputed"] == []
    assert now(story) == "1 Rova 02:00"


def test_a_secret_moves_no_clock_that_a_player_sees(evening):
    evening.do("character", name="Spy", at="Gate", gm_only=True)
    evening.do("wait", who="Spy", until="08:00", gm_only=True)
    evening.do("trip", total=18, gm_only=True, **TRIP)
    assert (now(evening), now(evening, ONLOOKER)) == ("22 Arodus 08:00", "21 Arodus 20:00")
    evening.do("deadline", name="Dawn", at="06:00")
    evening.do("wait", minutes=10)
    assert evening.viewer().report()["deadlines"][0]["at"] == evening.viewer(ONLOOKER).report()["deadlines"][0]["at"]
    assert evening.character("Bo")["time"]["time"] == "22:10"


def test_only_the_gm_hears_that_a_secret_deadline_has_passed(evening):
    evening.do("deadline", name="The tide", at="20:30")
    evening.do("deadline", name="The ambush", at="21:00", gm_only=True)
    bo = evening.player("Bo")
    for _ in range(2):
        assert evening.do("trip", id="out", total=18, **TRIP).result["deadlines_passed"] == ["The tide", "The ambush"]
    assert evening.do("wait", by=bo, who="Bo", minutes=90).result == {"deadlines_passed": ["The tide"]}
    viewer = evening.viewer(bo)
    assert "ambush" not in str([viewer.report(), *(item.report() for item in viewer.journal.all())])
    assert evening.told(evening.do("deadline", name="The ambush", done=True).id).gm_only


def test_an_encounter_follows_a_corrected_trip_and_keeps_its_id_when_amended(evening):
    evening.do("place", name="Mill")
    evening.do("trip", id="out", total=18, **TRIP)
    evening.do("encounter", id="ghouls", who="Ada", text="Ghouls")
    evening.do("amend", entry="ghouls", with_=request("encounter", who="Ada", text="Ghasts"))
    evening.do("amend", entry="out", with_=request("trip", total=18, **TRIP | {"to": "Mill"}))
    state = evening.viewer().state
    assert state.encounters == {state.path(evening.id("Gate"), evening.id("Mill")): ("ghouls",)}


def test_time_passing_for_everyone_never_takes_back_a_hidden_character_who_is_ahead(evening):
    for name in ("Spy", "Sleeper"):
        evening.do("character", name=name, at="Gate", gm_only=True)
    evening.do("wait", who="Spy", until="23:00", gm_only=True)
    evening.do("wait", minutes=10)
    assert [evening.character(name)["time"]["time"] for name in ("Ada", "Sleeper", "Spy")] == [
        "20:10",
        "20:10",
        "23:00",
    ]


def deadlines(story):
    return ["{day} {time}".format(**each["at"]) for each in story.viewer().report()["deadlines"]]


def ending(minutes):
    return request("trip", outcome="arrived", minutes=minutes, **TRIP)


def test_correcting_a_trip_moves_no_deadline_to_another_night(evening):
    evening.do(**ending(160), id="out")
    evening.do("deadline", id="hanging", name="The hanging", at="midnight")
    evening.do("wait", who="Ada", until="23:00")
    assert evening.do("amend", entry="out", with_=ending(260)).result["disputed"] == []
    assert (now(evening), deadlines(evening)) == ("22 Arodus 00:20", ["22 00:00"])
    evening.do("amend", entry="hanging", with_=request("deadline", name="The drop", at="00:00"))
    assert deadlines(evening) == ["22 00:00"]
    evening.do("deadline", name="The drop", done=True)
    assert evening.viewer().state.met == {"The drop": False}


def test_a_corrected_clock_carries_an_hour_by_days_and_a_length_by_minutes(evening):
    evening.do("deadline", name="The hanging", at="midnight")
    evening.do("deadline", name="The tide", at="in 6 hours")
    evening.do("amend", entry="clock", with_=request("clock", at="25 Arodus 4723 21:00"))
    assert deadlines(evening) == ["26 00:00", "26 03:00"]


def test_a_clock_put_in_before_a_deadline_has_it_read_afresh(evening):
    evening.do("wait", minutes="5 days")
    evening.do("deadline", id="dawn", name="Dawn", at="06:00")
    evening.do("insert", before="dawn", with_=request("clock", at="1 Rova 4723 20:00"))
    assert deadlines(evening) == ["2 06:00"]


def test_a_preview_says_what_a_correction_leaves_in_the_lamp(evening):
    evening.do("counter", who="Ada", name="Oil", change=2, lasts=60)
    evening.do(**ending(30), id="out")
    told = changes(evening, "amend", entry="out", with_=ending(200))
    assert "Ada has no Oil, where it was 2 Oil (1 h 30 min)." in told


@pytest.mark.parametrize("known", [True, False])
def test_a_newcomer_does_not_drag_the_party_to_a_secret_journeys_hour(evening, known):
    evening.do("character", name="Spy", at="Gate", npc=True, gm_only=not known)
    evening.do("wait", who="Spy", until="23:00", gm_only=True)
    evening.do("character", name="Ferryman", at="Gate", npc=True)
    evening.do("move", who=["Ada", "Ferryman"], to="Well", minutes=10)
    assert evening.character("Ada")["time"]["time"] == "20:10"


def test_a_pursuer_who_leaves_now_does_not_wait_for_anothers_secret_journey(evening):
    for name in ("Captain", "Guard"):
        evening.do("character", name=name, at="Gate", npc=True)
    evening.do("wait", who="Captain", until="23:00", gm_only=True)
    evening.do("move", who="Guard", to="Well", minutes=20)
    assert evening.character("Guard")["time"]["time"] == "20:20"


@pytest.mark.parametrize("wait", [{"minutes": 0}, {"minutes": 30}, {"until": "20:30"}])
def test_everyone_does_not_wait_for_a_known_characters_secret_journey(evening, wait):
    evening.do("character", name="Spy", at="Gate", npc=True)
    evening.do("wait", who="Spy", until="23:00", gm_only=True)
    evening.do("wait", **wait)
    assert evening.character("Ada")["time"]["time"] == ("20:00" if wait == {"minutes": 0} else "20:30")
    assert evening.character("Spy")["time"]["time"] == "23:00"


def test_someone_who_returns_does_so_at_the_hour_that_the_table_knows(evening):
    evening.do("character", name="Spy", at="Gate", npc=True)
    evening.do("retire", who="Ada")
    evening.do("wait", who="Spy", until="23:00", gm_only=True)
    evening.do("return", who="Ada")
    assert evening.character("Ada")["time"]["time"] == "20:00"
