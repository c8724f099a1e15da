from playwright.sync_api import expect

from campaign.models import Campaign
from tests.accounts.seats import make_gm
from tests.archive.stories import seen_by_gm, sewers
from tests.support.jobs import run_due
from tests.support.pages import INSECURE_HOST, PHONE, assert_sound


def test_a_gm_on_a_phone_tries_the_api_with_a_new_token_then_exports_and_restores(live_url, open_page):
    campaign = sewers()
    page = open_page(live_url.replace("127.0.0.1", INSECURE_HOST), make_gm(campaign).user, PHONE)
    page.goto("/c/under-the-city/connections/")
    page.get_by_label("What is it for?").fill("W" * 60)
    page.get_by_role("button", name="Make a token").click()
    token = page.get_by_label("The token").input_value()
    assert_sound(page)

    page.get_by_role("link", name="Try the API").click()
    page.get_by_label("Your token").fill(token)
    page.keyboard.press("Tab")
    recording = page.get_by_role("form", name="Record an action")
    expect(recording.get_by_label("slug")).to_have_value("under-the-city")
    recording.get_by_role("button", name="Send").click()
    expect(recording.locator("pre")).to_contain_text('"ok": true')
    assert_sound(page)

    page.goto("/c/under-the-city/export/")
    assert_sound(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the archive").click()
    page.goto("/restore/")
    page.get_by_label("Archive").set_input_files(download.value.path())
    page.get_by_label("Name").fill("Again")
    page.get_by_role("button", name="Restore it").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_due()
    page.wait_for_url("**/c/again/")
    assert seen_by_gm(Campaign.objects.get(slug="again"))["journal"][-1]["text"] == "Hello from the API."
