"""The game's time on entries, recaps, exports and the timeline. Each trip here takes two hours."""

import csv
from io import StringIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign.exchange.recaps import recap_of
from campaign.projections.verify import verify
from campaign.rules.timing import Moment
from tests.history.test_notes import part
from tests.history.test_secrets import everything_a_player_can_read
from tracker.api.tokens import make_token
from tracker.discord.messages import next_message
from tracker.discord.models import Posts
from tracker.history.timeline import timelines
from tracker.web.access import all_the_players


@pytest.fixture
def timed(blank):
    for name in ("Haven", "Sanctum", "Quarry"):
        blank.do("place", name=name)
    for name in ("Amiel", "Colette", "Brune"):
        blank.do("character", name=name, at="Haven")
    blank.do("session", id="one")
    blank.do("clock", at="21 Arodus 4723 19:00")
    blank.do("deadline", name="The gate shuts", at="00:00")
    blank.trip("Haven", "Sanctum", id="together", who=["Amiel", "Brune", "Colette"], minutes=120)
    blank.trip("Sanctum", "Quarry", id="pair", minutes=120)
    blank.do("wait", id="alone", who="Colette", minutes=30)
    blank.trip("Quarry", "Sanctum", id="back", minutes=120)
    blank.do("session", id="two")
    return blank


def hours(story, member=None):
    journal = story.viewer(member).journal
    return [journal.get(entry).timing.moment.time for entry in ("together", "pair", "alone", "back")]


def test_each_entry_has_the_time_of_those_who_were_in_it(timed):
    assert hours(timed) == ["21:00", "23:00", "21:30", "01:00"]
    assert timed.told("one").timing is None
    assert part(timed.page("journal"), "#entry-back .byline") == "22 Arodus 4723, 01:00"
    assert "“The gate shuts” passed." in timed.page("entry", "back").text


def test_a_preview_tells_of_a_shift_that_a_later_setting_of_the_clock_hides(timed):
    timed.do("clock", at="30 Arodus 4723 09:00")
    previewed = timed.page("amend", "together").send(minutes=30).text
    assert "It ends at 21 Arodus 4723, 19:30, not 21:00." in previewed
    assert "4 other entries fall 1 h 30 min earlier in the game's time." in previewed


def test_a_preview_says_that_striking_out_a_start_joins_two_sessions(timed):
    timed.do("wait", minutes=5)
    timed.do("session")
    assert "Session 2 is joined to session 1, which gains 1 entry." in timed.page("retract", "two").text


def test_a_correction_says_how_the_clock_moves_and_then_moves_every_later_entry(timed):
    previewed = timed.page("amend", "together").send(minutes=30)
    assert "The clock reads 21 Arodus 4723, 23:30, not 22 Arodus 4723, 01:00: 1 h 30 min earlier." in previewed.text
    assert "“The gate shuts” can still be beaten." in previewed.text
    previewed.confirm()
    assert (hours(timed), timed.told("back").passed) == (["19:30", "21:30", "20:00", "23:30"], "")
    assert verify(timed.campaign) == []


def test_what_is_struck_out_has_no_time(timed):
    timed.do("retract", entry="alone")
    assert timed.told("alone").timing is None


def test_no_secret_moves_a_players_times(timed):
    entries = ("together", "pair", "back")
    before = everything_a_player_can_read(timed, *entries), timed.page("session", 1, by=timed.as_player).text
    for secret in [
        {"action": "wait", "who": "Brune", "minutes": 600},
        {"action": "deadline", "name": "Canary", "at": "07:30"},
    ]:
        timed.do("insert", before="pair", with_=secret | {"gm_only": True})
    assert hours(timed) == ["21:00", "09:00", "21:30", "11:00"]
    assert timed.told("pair").passed == "“Canary” (GM-only) passed."
    assert (everything_a_player_can_read(timed, *entries), timed.page("session", 1, by=timed.as_player).text) == before


def test_revealing_a_secret_moves_them(timed):
    timed.do(
        "insert", id="nap", before="pair", with_={"action": "wait", "who": "Brune", "minutes": 60, "gm_only": True}
    )
    timed.do("reveal", entry="nap")
    assert hours(timed, timed.player) == ["21:00", "00:00", "21:30", "02:00"]


@pytest.mark.parametrize(
    ("first", "last", "days"),
    [
        ((4723, "Arodus", 31), (4723, "Rova", 1), "31 Arodus to 1 Rova 4723"),
        ((4723, "Kuthona", 31), (4724, "Kuthona", 1), "31 Kuthona 4723 to 1 Kuthona 4724"),
        ((1492, "Midwinter", None), (1492, "Alturiak", 2), "Midwinter to 2 Alturiak 1492"),
        ((None, None, 3), (None, None, 5), "Day 3 to Day 5"),
    ],
)
def test_a_span_of_days_says_what_they_share_once(first, last, days):
    assert Moment(*first, None, "12:00").days_until(Moment(*last, None, "12:00")) == days


def test_a_session_says_which_days_it_spanned(timed):
    assert [recap_of(timed.viewer(), number).days for number in (0, 1, 2)] == [
        "",
        "21 to 22 Arodus 4723",
        "22 Arodus 4723",
    ]
    assert "21 to 22 Arodus 4723" in timed.page("sessions").text


def test_time_travel_shows_the_time_then(timed):
    assert "21 Arodus 4723, 21:00 · night" in timed.page("past-entry", "together").text


def test_files_the_api_and_discord_carry_it(timed):
    written = timed.as_gm.get(timed.url("download"), {"format": "csv"}).getvalue().decode("utf-8-sig")
    (row,) = [row for row in csv.DictReader(StringIO(written)) if row["Id"] == "back"]
    assert (row["Time in the game"], row["Deadlines passed"]) == ("22 Arodus 4723, 01:00", "The gate shuts")
    markdown = timed.as_gm.get(timed.url("download"), {"format": "markdown"}).getvalue().decode()
    assert "From 21 Arodus 4723" in markdown

    token = {"Authorization": f"Bearer {make_token(timed.gm, 'Script')}"}
    first, *_, back, _ = timed.as_gm.get(timed.url("api:read_journal"), headers=token).json()["entries"]
    assert "time" not in first
    assert back["time"] == {
        "year": 4723,
        "month": "Arodus",
        "day": 22,
        "weekday": back["time"]["weekday"],
        "time": "01:00",
    }
    assert back["deadlines_passed"] == ["The gate shuts"]

    posted = next_message(all_the_players(timed.viewer().campaign), Posts.MILESTONES, 0, lambda part: False)[0].content
    assert "**22 Arodus 4723, 01:00** · Amiel led Brune from Quarry" in posted
    assert "to Quarry by" not in posted


def test_a_campaign_with_no_clock_shows_none_of_it(story):
    assert not [route for route in (["journal"], ["sessions"], ["session", 1]) if "imeline" in story.page(*route).html]
    assert b"Time in the game" not in story.as_gm.get(story.url("download"), {"format": "csv"}).getvalue()


def test_times_cost_no_query(timed):
    def queries():
        routes, counts = (["journal"], ["entry", "back"], ["session", 1], ["sessions"]), []
        for route in routes:
            with CaptureQueriesContext(connection) as captured:
                timed.page(*route)
            counts.append(len(captured))
        return counts

    timed.page("more")  # The first page also signs in.
    with_a_clock = queries()
    for told in reversed(list(timed.viewer().journal.all())):
        if told.action in ("clock", "deadline", "wait"):
            timed.do("retract", entry=told.id)
    assert (timed.viewer().game_time, queries()) == (None, with_a_clock)


def test_the_timeline_draws_those_who_went_together_as_one_bar(timed):
    (timeline,) = timelines(recap_of(timed.viewer(), 1))
    assert timeline.names == ["Amiel", "Brune", "Colette"]
    bars = [
        (bar.label, round(bar.x), round(bar.width), int(bar.y * 0.03), round(bar.height * 0.03))
        for bar in timeline.bars
    ]
    assert bars == [
        ("Sanctum", 0, 33, 0, 3),
        ("Quarry", 33, 33, 0, 2),
        ("Wait", 33, 8, 2, 1),
        ("Sanctum", 67, 33, 0, 2),
    ]
    assert [tick[1:] for tick in timeline.ticks] == [
        ("19:00", "21 Arodus"),
        ("21:00", ""),
        ("23:00", ""),
        ("01:00", "22 Arodus"),
    ]


def test_a_long_rest_does_not_crowd_out_the_journeys_and_setting_the_clock_begins_anew(timed):
    timed.do("wait", minutes=60 * 24 * 30)
    timed.trip("Sanctum", "Haven", minutes=120)
    timed.do("clock", at="1 Abadius 4700")
    timed.do("wait", minutes=10)
    first, second = timelines(recap_of(timed.viewer(), 2))
    assert [round(bar.width) for bar in first.bars] == [50, 50]
    assert [tick.hour for tick in second.ticks] == ["00:00", "00:10"]


def test_characters_who_were_merged_since_share_one_lane(timed):
    timed.do("character", name="Brun", at="Haven")
    timed.do("wait", who=["Brun"], minutes=60)
    timed.do("session")
    timed.do("merge", name="Brun", into="Brune")
    (timeline,) = timelines(recap_of(timed.viewer(), 2))
    assert (timeline.names, len([*timeline.bars])) == (["Brune", "Amiel", "Colette"], 1)


def test_a_timeline_of_several_days_writes_no_date_over_another(timed):
    timed.do("session")
    for _ in range(4):
        timed.do("wait", minutes=60 * 24)
    [timeline] = timelines(recap_of(timed.viewer(), 3))
    assert [tick.x for tick in timeline.ticks if tick.date] == [0, 100]


def test_a_players_timeline_names_no_secret_place(timed):
    timed.do("place", name="Vault", entrance="secret")
    timed.do("discover", who="Brune", place="Vault")
    timed.trip("Sanctum", "Vault", 90, who=["Brune"], minutes=120)
    page = timed.page("session", 2, by=timed.as_player)
    assert (">a secret place</span>" in page.html, "Vault" in page.html) == (True, False)


def test_time_that_passes_for_each_group_is_drawn_at_each_ones_own_hour(timed):
    timed.do("session", number=3)
    timed.do("clock", at="1 Abadius 4724 12:00")
    timed.do("wait", who=["Amiel"], minutes=60)
    timed.do("wait", minutes=60, each=True)
    (timeline,) = timelines(recap_of(timed.viewer(), 3))
    bars = [(round(bar.x), round(bar.width), round(bar.height * 0.03)) for bar in timeline.bars]
    assert bars == [(0, 50, 1), (0, 50, 2), (50, 50, 1)]
    assert [tick.hour for tick in timeline.ticks] == ["12:00", "13:00", "14:00"]
    assert len(timeline.items) == 2


def test_what_took_no_time_does_not_part_the_lanes_of_those_who_went_together(timed):
    timed.do("session", number=3)
    timed.do("move", who=["Amiel", "Brune"], to="Haven", minutes=0)
    timed.do("wait", who=["Amiel", "Colette"], minutes=60)
    (timeline,) = timelines(recap_of(timed.viewer(), 3))
    assert timeline.names == ["Amiel", "Colette", "Brune"]
