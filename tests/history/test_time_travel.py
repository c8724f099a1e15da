import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign.ledger import record_together


def test_the_dashboard_is_shown_as_of_a_session_drawing_included(story):
    page = story.page("past-session", 1)
    assert "After session 1" in page.text
    assert "This is the past." in page.text
    assert "9 of 10" in page.text
    assert "Quarry" not in page.text
    assert 'class="drawing' in page.html


def test_the_dashboard_is_shown_as_of_an_entry(story):
    page = story.page("past-entry", "tally")
    assert "During session 1" in page.text
    assert "8 of 10" in page.text


@pytest.mark.parametrize("game", ["story", "sewers"])
def test_nothing_can_be_recorded_in_the_past(request, game):
    story = request.getfixturevalue(game)
    story.do("note", id="secret", text="Hush", gm_only=True)
    page = story.page("past-entry", "secret")
    assert [form["action"] for form in page.forms] == [story.url("past")]
    board = page.html[page.html.index("<main") : page.html.index("</main>")]
    assert "Hush" in board
    assert "/act/" not in board
    assert "/correct/" not in board


def test_the_past_is_the_corrected_story(story):
    story.do("retract", entry="ninth")
    assert "8 of 10" in story.page("past-session", 1).text


def test_the_buttons_step_by_entry_and_by_session(story):
    page = story.page("past-entry", "ninth")
    assert [page.link(id=step) for step in ("session-back", "entry-back", "entry-on", "session-on")] == [
        story.url("past-session", 0),
        story.url("past-entry", "tally"),
        story.url("past-entry", "rumour"),
        story.url("past-session", 1),
    ]


def test_stepping_on_skips_sessions_that_were_not_played_and_stops_at_the_present(story):
    story.do("session", number=9)
    last = story.page("past-session", 7).link(id="session-on")
    assert last == story.url("past-session", 9)
    assert story.page("past-session", 9).link(id="session-on") is None


def test_the_slider_sends_a_session_and_time_travel_opens_on_the_last_one_finished(story):
    assert "After session 2" in story.page("past", session=2).text
    assert "After session 4" in story.page("past").text


@pytest.mark.parametrize("session", ["6", "-1", "soon", "²", "9" * 5000])
def test_there_is_no_travelling_to_a_session_that_has_not_been(story, session):
    assert story.page("past", session=session).status == 404


def test_an_empty_campaign_has_a_past_too(blank):
    assert "Nothing has happened yet." in blank.page("past").text


def test_a_longer_campaign_costs_no_more_queries(story):
    def queries():
        counts = []
        for route, args, query in [("past-session", [2], {}), ("journal", [], {}), ("journal", [], {"q": "nothing"})]:
            with CaptureQueriesContext(connection) as captured:
                story.page(route, *args, **query)
            counts.append(len(captured))
        return counts

    queries()
    short = queries()
    record_together(story.campaign, story.gm.actor, [{"action": "session"}, {"action": "note", "text": "On"}] * 300)
    assert queries() == short


def test_the_past_calls_a_renamed_place_by_todays_name_throughout(story):
    story.do("insert", before="one", with_={"action": "pin", "place": "Sanctum", "x": 1, "y": 1})
    story.do("rename", name="Sanctum", to="Chapel")
    for page in (story.page("past-session", 2), story.page("amend", "tenth"), story.page("map", session=2)):
        assert ("Chapel" in page.html, "Sanctum" in page.html) == (True, False)


def test_a_place_that_was_merged_later_is_still_itself_in_the_past(story):
    story.do("merge", name="Sanctum", into="Quarry")
    page = story.page("past-session", 2)
    assert ("to Sanctum" in page.text, "Quarry" in page.html) == (True, False)


def spots_on(page):
    stops = BeautifulSoup(page.html, "html.parser").select(".drawing .stop:has(a)")
    return {stop.a["aria-label"]: (stop["x"], stop["y"]) for stop in stops}


@pytest.mark.parametrize("more", [3, 20])
def test_no_place_moves_as_others_are_added_and_pinned(story, more):
    for number in range(more):
        story.do("session")
        story.do("place", name=f"Well {number}")
        story.do("pin", place=f"Well {number}", x=900 - number * 40, y=number * 170 % 500)
    story.do("pin", place="Haven", x=10, y=900)
    steps = [spots_on(story.page("past-session", number)) for number in range(1, story.viewer().state.session + 1)]
    assert len(steps[0]) < len(steps[-1])
    assert all(step.items() <= steps[-1].items() for step in steps)


def test_what_a_player_does_not_know_today_leaves_no_gap_in_their_past(story):
    before = spots_on(story.page("past-session", 1, by=story.as_player))
    for x, (name, fields) in enumerate({"Lair": {"gm_only": True}, "Vault": {"entrance": "secret"}}.items()):
        story.do("place", name=name, **fields)
        story.do("pin", place=name, x=x * 500, y=40, gm_only=True)
    assert spots_on(story.page("past-session", 1, by=story.as_player)) == before != {}


def test_a_place_that_has_since_been_merged_away_is_still_drawn_in_its_day(story):
    story.do("place", id="twin", name="Havn")
    story.do("merge", name="Havn", into="Haven")
    assert len(spots_on(story.page("past-entry", "twin"))) == len(story.viewer().state.places) + 1
