import re
from io import BytesIO
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.history.stories import catacombs_story
from tests.support.pages import PHONE, assert_sound


@pytest.fixture
def story(live_url):
    return catacombs_story()


def test_a_trip_three_sessions_back_is_corrected_in_six_taps(story, live_url, open_page):
    page = open_page(live_url, user=story.gm.user, viewport=PHONE)
    page.goto(story.url("dashboard"))
    taps = []

    def tap(target):
        target.click()
        page.wait_for_load_state()
        taps.append(target)

    tap(page.get_by_role("navigation", name="Campaign").get_by_role("link", name="Journal"))
    assert_sound(page)
    tap(page.locator("#entry-tenth").get_by_role("link", name="Details"))
    tap(page.get_by_role("link", name="Edit"))
    tap(total := page.locator("[name=total]"))
    total.fill("18")
    tap(page.get_by_role("button", name="Preview"))
    expect(page.locator("#review")).to_be_in_viewport()
    expect(page.locator("#review")).to_contain_text("Amiel has 10 trips, not 11")
    expect(page.locator("#review")).to_contain_text("1 later entry would be disputed")
    assert_sound(page)
    tap(page.get_by_role("button", name="Confirm"))
    expect(page.locator("#outcome")).to_contain_text("Corrected: Amiel and Brune got Lost")
    assert_sound(page)

    assert len(taps) <= 6
    assert story.viewer().state.session - story.told("tenth").session == 3
    assert story.trips("Amiel") == 10

    tap(page.locator("#entry-worn").get_by_role("button", name="Keep as played"))
    expect(page.locator("#entry-worn")).to_have_count(0)


def test_the_slider_and_the_step_buttons_move_the_dashboard_through_time(story, live_url, open_page):
    page = open_page(live_url, user=story.player.user)
    page.goto(story.url("past-session", 2))
    slider, heading = page.get_by_role("slider"), page.get_by_role("heading", level=1)
    slider.press("ArrowLeft")
    expect(heading).to_have_text("After session 1")
    expect(page.locator("#past-board")).to_contain_text("9 of 10")
    expect(page).to_have_url(re.compile("/past/session/1/$"))
    expect(slider).to_be_focused()

    page.get_by_role("link", name="Back an entry").press("Enter")
    expect(heading).to_have_text("During session 1")
    expect(page.get_by_role("link", name="Back an entry")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#past-board")).to_contain_text("8 of 10")
    assert_sound(page)


def test_times_are_in_the_readers_zone_even_on_lines_that_arrive_later(story, live_url, open_page):
    page = open_page(live_url, user=story.player.user, timezone_id="Asia/Kathmandu", locale="en-GB")
    page.goto(story.url("journal"))
    story.do("insert", id="late", before="tenth", with_={"action": "note", "text": "Just in"})
    there = story.told("late").recorded_at.astimezone(ZoneInfo("Asia/Kathmandu"))
    expect(page.locator("#entry-late time")).to_have_text(re.compile(f"{there.hour}:{there:%M}$"))


def test_sessions_charts_and_paper_are_sound_on_a_phone_in_the_dark(story, live_url, open_page):
    page = open_page(live_url, user=story.gm.user, viewport=PHONE, color_scheme="dark")
    for route in (["sessions"], ["session", 1], ["charts"], ["print-session", 1]):
        page.goto(story.url(*route))
        assert_sound(page)
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation")).to_have_count(0)
    expect(page.get_by_role("button")).to_have_count(0)


@pytest.mark.parametrize("scripts", [True, False])
def test_back_after_confirming_is_a_page(story, live_url, open_page, scripts):
    page = open_page(live_url, user=story.gm.user, java_script_enabled=scripts)
    page.goto(story.url("amend", "tally"))
    page.locator("[name=trips]").fill("9")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#outcome")).to_contain_text("Amiel counted 9 trips")
    page.go_back()
    expect(page.locator("#toasts")).to_contain_text("That preview has been confirmed")
    expect(page.locator("[name=trips]")).to_have_value("9")


@pytest.mark.parametrize("route", [["print-session", 5], ["print-campaign"]])
def test_no_word_of_a_note_is_lost_at_a_page_break(story, live_url, open_page, route):
    lines = [[f"Mark{trip}x{line}." for line in range(90 if trip == 3 else 7)] for trip in range(12)]
    for trip, note in enumerate(lines):
        story.trip(*["Sanctum", "Haven"][:: -1 if trip % 2 else 1], 40, who=["Amiel"], note="\n".join(note))
    page = open_page(live_url, user=story.gm.user)
    page.goto(story.url(*route))
    sheets = [sheet.extract_text() for sheet in PdfReader(BytesIO(page.pdf(format="A4"))).pages]
    assert len(sheets) > 3
    assert "PLAYERS’COPY" in "".join(sheets[0].split()).upper()
    assert re.findall(r"Mark\d+x\d+\.", "\n".join(sheets)) == [line for note in lines for line in note]
