from playwright.sync_api import expect

from tests.play.isarn import Isarn
from tests.support.pages import PHONE, assert_sound

FIREFOX_ON_ANDROID = "Mozilla/5.0 (Android 14; Mobile; rv:130.0) Gecko/130.0 Firefox/130.0"


def test_a_total_below_zero_can_be_typed_on_a_number_pad(live_url, open_page):
    isarn = Isarn()
    page = open_page(live_url, isarn.gm.user, PHONE, is_mobile=True, has_touch=True)
    page.goto(f"/c/{isarn.campaign.slug}/act/trip/?to=Sanctum&miles=1")
    total = page.get_by_label("Total")
    total.tap()
    total.fill("2")
    page.get_by_role("button", name="Change the sign").first.tap()
    expect(total).to_have_value("-2")
    expect(total).to_have_attribute("inputmode", "numeric")
    assert_sound(page)


def test_a_browser_that_shows_no_lists_is_offered_the_names_as_buttons(live_url, open_page):
    isarn = Isarn()
    isarn.do_all({"action": "place", "name": f"Café {number}"} for number in range(60))
    page = open_page(live_url, isarn.gm.user, PHONE, user_agent=FIREFOX_ON_ANDROID)
    page.goto(f"/c/{isarn.campaign.slug}/act/move/")
    page.get_by_label("To", exact=True).fill("cafe 59")
    assert_sound(page)
    page.get_by_role("button", name="Café 59").click()
    expect(page.get_by_label("To", exact=True)).to_have_value("Café 59")


def test_the_planner_fits_a_phone_with_text_twice_the_size(live_url, open_page):
    isarn = Isarn()
    isarn.trip()
    isarn.do("house_rules", advantage=True, routes=[{"name": "Public"}, {"name": "Undercityaqueducts", "dc": 9}])
    page = open_page(live_url, isarn.gm.user, PHONE | {"width": 320})
    page.goto(f"/c/{isarn.campaign.slug}/planner/?to=Haven")
    page.get_by_text("with no chance").click()
    for size in (100, 115, 130, 150, 200):
        page.evaluate(f"document.documentElement.style.fontSize = '{size}%'")
        assert_sound(page)
