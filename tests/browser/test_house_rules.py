from playwright.sync_api import expect

from campaign.exchange import rules_file
from tests.play.isarn import Isarn
from tests.support.pages import LAPTOP, PHONE, assert_sound


def test_a_gm_starts_a_city_of_their_own(live_url, open_page):
    user = Isarn().gm.user
    user.may_host = True
    user.save()
    page = open_page(live_url, user, PHONE)
    page.goto("/new/")
    expect(page.get_by_text("Isarn, or a city of your own?")).to_be_hidden()
    page.get_by_role("radio", name="Catacombs").check()
    expect(page.get_by_label("The city’s name")).to_be_hidden()
    page.get_by_text("My own").click()
    page.get_by_label("The city’s name").fill("Port Ombre")
    page.get_by_label("Name of the campaign").fill("Low Tide")
    assert_sound(page)
    page.get_by_role("button", name="Start the campaign").click()
    page.wait_for_url("**/c/low-tide/")
    page.goto("/c/low-tide/rules/")
    expect(page.locator("#city")).to_contain_text("Port Ombre")


def test_the_dcs_of_the_usual_trips_follow_a_table_as_it_is_typed(live_url, open_page):
    isarn = Isarn()
    isarn.trip()
    page = open_page(live_url, isarn.gm.user)
    page.goto(f"/c/{isarn.campaign.slug}/rules/")
    page.get_by_role("link", name="Change entrances and exits").click()
    page.get_by_role("group", name="Entrances, row 2").get_by_label("DC", exact=True).fill("9")
    expect(page.get_by_role("row", name="led by Amiel 17 21")).to_be_visible()
    for size in (PHONE, LAPTOP):
        page.set_viewport_size(size)
        assert_sound(page)
    page.get_by_role("button", name="Record", exact=True).click()
    expect(page.locator("#entrances")).to_contain_text("The author’s: +5")
    page.set_viewport_size(PHONE)
    assert_sound(page)


def test_a_file_is_used_at_the_first_try_after_a_cut_and_back_is_no_dead_end(live_url, open_page):
    isarn = Isarn()
    rules = rules_file.write(isarn.viewer).replace(b"Isarn", b"Ombre")
    page = open_page(live_url, isarn.gm.user)
    page.goto(f"/c/{isarn.campaign.slug}/rules/load/")
    page.get_by_label("A rules file").set_input_files({"name": "a.json", "mimeType": "text/json", "buffer": rules})
    page.get_by_role("button", name="See what it changes").click()
    expect(page.get_by_text("City: Ombre.")).to_be_visible()
    page.context.set_offline(True)
    page.get_by_role("button", name="Use these rules").click()
    expect(page.locator("#toasts")).to_contain_text("that was not sent")
    page.context.set_offline(False)
    page.get_by_role("button", name="Use these rules").click()
    expect(page.locator("#city")).to_contain_text("Ombre")
    page.go_back()
    expect(page.get_by_role("heading", name="Load house rules")).to_be_visible()
