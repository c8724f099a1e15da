import pytest
from playwright.sync_api import expect

from campaign.ledger import record_together
from tests.history.stories import catacombs_story
from tests.support.pages import PHONE, assert_sound
from tracker.play import patience


@pytest.fixture
def story(live_url, monkeypatch):
    """So long that a correction near its start takes two requests."""
    monkeypatch.setattr(patience, "PATIENCE", 0)
    story = catacombs_story()
    record_together(story.campaign, story.gm.actor, [{"action": "note", "text": "On"}] * 1200)
    return story


def held_at_the_bar(page, button):
    """Taps it, and gives the request that would finish the work."""
    held = []
    page.wait_for_load_state()  # Without its scripts the form would be posted plainly, and waited for.
    page.route("**/*?round=1", lambda route: held.append(route), times=1)
    with page.expect_request("**/*?round=1"):
        page.get_by_role("button", name=button).click()
    expect(page.get_by_role("progressbar", name="Checking later entries")).to_have_attribute("value", "1000")
    return held[0]


def test_a_long_correction_shows_its_progress_whether_it_is_previewed_or_one_tap(story, live_url, open_page):
    page, shown = open_page(live_url, user=story.gm.user, viewport=PHONE), []
    page.expose_function("show", lambda done: shown.append(done))
    page.add_init_script("addEventListener('load', () => show(document.querySelector('#progress')?.value))")
    page.goto(story.url("retract", "tenth"))
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#outcome")).to_contain_text("Struck out")
    assert shown[0] == 1000

    rest = held_at_the_bar(page, "Decide it again")
    assert_sound(page)
    assert story.told("worn").dispute
    rest.continue_()
    expect(page.locator("#outcome")).to_contain_text("Corrected")
    assert not story.told("worn").dispute

    held_at_the_bar(page, "Undo").continue_()
    expect(page.locator("#outbox")).to_be_hidden()
    assert story.told("worn").dispute
