import pytest
from playwright.sync_api import expect

from tests.history.stories import catacombs_story
from tests.support.pages import PHONE, assert_sound


@pytest.fixture
def story(live_url):
    story = catacombs_story()
    story.do("character", name="Sarkin the Spy", gm_only=True)
    return story


def test_typing_two_brackets_offers_names_by_key_or_by_tap(story, live_url, open_page):
    page = open_page(live_url, user=story.gm.user, viewport=PHONE)
    page.goto(story.url("act", "note"))
    box, names = page.get_by_role("textbox", name="Note"), page.locator("#mentions").get_by_role("option")
    box.press_sequentially("Meet at [[sa")
    expect(names).to_have_text(["Sanctum"])
    assert_sound(page)
    page.get_by_label("GM-only").check()
    expect(names).to_have_text(["Sanctum", "Sarkin the Spy"])
    box.press("ArrowDown")
    box.press("Enter")
    box.press_sequentially(" and [[VEN")
    names.click()
    expect(box).to_have_value("Meet at [[Sarkin the Spy]] and [[Haven]]")
    expect(box).to_be_focused()
    expect(names).to_have_count(0)
    page.get_by_role("button", name="Record").click()
    page.locator("#latest summary", has_text="GM-only").first.click()
    page.locator("#latest").get_by_role("link", name="Haven", exact=True).click()
    expect(page.locator("#notes li.secret")).to_contain_text("Meet at Sarkin the Spy and Haven")
    assert_sound(page)


def test_the_gms_table_shows_a_latest_secret_only_when_it_is_tapped(story, live_url, open_page):
    story.do("note", text="Nan is the spy.", gm_only=True)
    story.do("note", text="Rain at [[Haven]]. %%Not for long.%%\n\n> [!secret]\n> The dam is mined.")
    page = open_page(live_url, user=story.gm.user, viewport=PHONE)
    page.goto(story.url("dashboard"))
    rain, spy = (page.locator("#latest li").nth(number) for number in (0, 1))
    expect(rain.get_by_role("link", name="Haven")).to_be_visible()
    secrets = [spy.get_by_text("the spy"), rain.get_by_text("Not for long"), rain.get_by_text("The dam")]
    assert [each.is_visible() for each in secrets] == [False] * 3
    assert_sound(page)
    for each in (rain, spy):
        each.locator("summary").click()
    assert [each.is_visible() for each in secrets] == [True] * 3


def test_a_thread_comes_and_goes_on_everyones_table(story, live_url, open_page):
    gm, player = (open_page(live_url, user=seat.user, viewport=PHONE) for seat in (story.gm, story.player))
    for page in (gm, player):
        page.goto(story.url("dashboard"))
    for number in range(5):
        story.do("note", text=f"Riddle {number} of [[Haven]]", thread=True)
    expect(player.locator("#threads")).to_contain_text("All 5 threads")
    assert_sound(player)
    for number in (4, 3):
        gm.get_by_role("button", name=f"Riddle {number}").click()
        expect(player.locator("#threads")).not_to_contain_text(f"Riddle {number}")
    assert_sound(gm)
    gm.goto(story.url("resume"))
    assert_sound(gm)


def test_the_timeline_is_sound_on_a_phone(story, live_url, open_page):
    story.do("clock", at="21 Arodus 4723 18:00")
    story.trip("Sanctum", "Haven", 40, who=["Amiel"])
    story.do("wait", who="Brune", minutes=10)
    page = open_page(live_url, user=story.player.user, viewport=PHONE)
    page.goto(story.url("session", 5))
    expect(page.locator("#timeline .bar")).to_have_count(2)
    assert_sound(page)
