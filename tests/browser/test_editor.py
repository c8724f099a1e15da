"""Writing a description."""

import pytest
from playwright.sync_api import expect

from tests.history.stories import catacombs_story
from tests.support.pages import PHONE, assert_sound


@pytest.fixture
def story(live_url):
    story = catacombs_story()
    story.do("character", name="Sarkin", gm_only=True)
    story.do("note", text="We met [[Madame Sel]] and [[Otho]].")
    return story


def test_what_is_typed_outlasts_a_reload_another_gms_edit_and_a_dropped_connection(story, live_url, open_page):
    page = open_page(live_url, user=story.gm.user, viewport=PHONE)
    page.goto(story.url("page") + "?name=madame+sel")
    assert_sound(page)
    page.get_by_role("link", name="Describe", exact=True).click()
    box = page.get_by_role("textbox", name="Description")
    box.press_sequentially("**Spies** for Sarkin with [[ot")
    page.locator("#mentions").get_by_role("option", name="Otho").click()
    expect(page.locator("[data-reading]")).to_contain_text("Spies for someone with Otho")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("[data-preview] strong")).to_have_text("Spies")
    assert_sound(page)

    story.do("page", name="Madame Sel", text="Theirs.")
    page.reload()
    expect(box).to_have_value("**Spies** for Sarkin with [[Otho]]")
    page.get_by_role("button", name="Record", exact=True).click()
    expect(page.get_by_text("Theirs.")).to_be_visible()
    page.context.set_offline(True)
    page.get_by_role("button", name="Record it as things stand").click()
    expect(page.locator("#outbox")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("#description")).to_contain_text("Spies for Sarkin with Otho")

    story.do("page", name="Madame Sel", text="Later.")
    page.goto(story.url("act", "page") + "?name=Madame+Sel")
    expect(box).to_have_value("Later.")


def test_a_box_is_ticked_where_it_stands(story, live_url, open_page):
    story.do("page", name="Otho", text="- [ ] Pay him\n- [ ] Warn him")
    page = open_page(live_url, user=story.gm.user, viewport=PHONE)
    page.goto(story.url("page") + "?name=Otho")
    boxes = page.locator("#description").get_by_role("checkbox")
    boxes.last.click()
    expect(boxes.last).to_be_checked()
    expect(boxes.first).not_to_be_checked()
    assert_sound(page)


def test_a_note_on_a_page_is_written_on_from_its_link(story, live_url, open_page):
    page = open_page(live_url, user=story.gm.user, viewport=PHONE)
    page.goto(story.url("page") + "?name=Otho")
    page.get_by_role("link", name="Add a note").click()
    expect(box := page.locator("[data-editor] textarea")).to_be_focused()
    page.wait_for_load_state()
    page.keyboard.type("owes us.")
    expect(box).to_have_value("[[Otho]] owes us.")
