import re

import pytest
from playwright.sync_api import expect

from tests.history.stories import catacombs_story, sewers_story
from tests.support.pages import assert_sound


@pytest.fixture
def story(live_url):
    return catacombs_story()


@pytest.fixture
def travel(live_url, open_page):
    """Opens the past as a player, on a clock that moves only when it is told to."""

    def travel(story, session):
        page = open_page(live_url, user=story.player.user)
        page.clock.install(time=0)
        page.goto(story.url("past-session", session))
        page.clock.pause_at(5)
        return page

    return travel


def expect_session(page, number):
    expect(page.get_by_role("heading", level=1)).to_have_text(
        f"After session {number}" if number else re.compile("Before")
    )
    expect(page.get_by_role("slider")).to_have_value(str(number))
    expect(page).to_have_url(re.compile(f"/past/session/{number}/$"))


def test_play_wears_the_paths_in_from_the_start_and_stops_at_the_end(story, travel):
    story.do("place", name="Lair", gm_only=True)
    page = travel(story, 4)
    page.get_by_role("button", name="Play", exact=True).press("Enter")
    worn = []
    for number in range(6):
        expect_session(page, number)
        worn.append(page.locator(".drawing .well-worn").count())
        assert "Lair" not in page.content()
        page.clock.run_for(1700)
    assert worn == [0, 0, 1, 1, 1, 1]
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_focused()
    expect(page.locator(".drawing")).to_be_in_viewport()
    page.clock.resume()
    assert_sound(page)


def test_it_pauses_goes_on_from_there_and_gives_way_to_the_slider(story, travel):
    page = travel(story, 1)
    button = page.locator("#replay")
    button.click()
    expect_session(page, 2)
    button.press("Space")
    page.clock.run_for(5000)
    expect(button).to_have_text("Play")
    button.press("Space")
    expect_session(page, 3)
    page.get_by_role("slider").press("Home")
    page.clock.run_for(5000)
    expect_session(page, 0)
    expect(button).to_have_text("Play")


def test_the_page_follows_the_slider_while_it_is_still_held(story, travel):
    page = travel(story, 2)
    page.get_by_role("slider").hover(position={"x": 2, "y": 8})
    page.mouse.down()
    page.clock.run_for(200)
    expect_session(page, 0)


@pytest.mark.parametrize(("motion", "duration"), [("no-preference", "0.8s"), ("reduce", "0s")])
def test_paths_grow_only_for_someone_who_wants_motion(story, travel, motion, duration):
    page = travel(story, 2)
    page.emulate_media(reduced_motion=motion)
    expect(page.locator(".drawing .well-worn")).to_have_css("animation-duration", duration)


def test_with_no_connection_it_stops_where_it_is_and_says_so(story, travel):
    page = travel(story, 1)
    page.context.set_offline(True)
    page.locator("#replay").click()
    expect(page.locator("#toasts")).to_contain_text("No connection")
    expect(page.locator("#replay")).to_have_text("Play")
    expect_session(page, 1)


def test_the_sewers_board_replays_too(live_url, travel):
    page = travel(sewers_story(), 0)
    page.locator("#replay").click()
    expect_session(page, 1)
    expect(page.locator("#cards")).to_contain_text("Combat -3")
    page.clock.run_for(1700)
    expect_session(page, 2)
    expect(page.locator("#cards")).not_to_contain_text("Combat -3")


def test_with_javascript_off_the_slider_is_a_form(story, live_url, open_page):
    page = open_page(live_url, user=story.player.user, java_script_enabled=False)
    page.goto(story.url("past-session", 2))
    expect(page.locator("#replay")).to_be_hidden()
    page.get_by_role("slider").press("ArrowLeft")
    page.get_by_role("button", name="Go").click()
    expect_session(page, 1)
