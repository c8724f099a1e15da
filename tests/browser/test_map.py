import re

import pytest
from playwright.sync_api import expect

from campaign.campaigns import create_campaign
from campaign.rules.actor import COMMAND_LINE
from campaign.viewer import Viewer
from tests.accounts.seats import make_gm, make_player
from tests.maps.city import do, found_the_city, id_of, state_of
from tests.maps.pictures import plain, stand_in_picture
from tests.support.jobs import run_due
from tests.support.pages import PHONE, assert_sound

MAP = "/c/isarn/map/"


def spot(page, across, down):
    """A point of the picture, in thousandths of its width."""
    box = page.locator("#map img").bounding_box()
    return box["x"] + box["width"] * across / 1000, box["y"] + box["width"] * down / 1000


def pin(page, name):
    return page.locator("#map").get_by_role("button", name=name)


def drag(page, mark, across, down):
    mark.hover()
    page.mouse.down()
    page.mouse.move(*spot(page, across, down), steps=4)
    page.mouse.up()


def told(page, words):
    expect(page.locator("#outcome")).to_contain_text(words)
    page.get_by_role("button", name="Dismiss").click()


def place(campaign, name):
    return state_of(campaign).places[id_of(campaign, name)]


def test_a_gm_uploads_scales_and_pins_a_map_and_logs_a_trip_whose_miles_and_river_nobody_typed(live_url, open_page):
    campaign = create_campaign("Isarn", "catacombs")
    for name in ("Gate", "<i>Wharf</i>"):
        do(campaign, "place", name=name)
    do(campaign, "character", name="Amiel", at="Gate")
    page = open_page(live_url, make_gm(campaign).user)
    page.goto(MAP)
    page.get_by_role("link", name="Upload a picture").click()
    file = {"name": "isarn.png", "mimeType": "image/png", "buffer": plain((2000, 1200))}
    page.get_by_label("Picture of the map").set_input_files(file)
    page.get_by_role("button", name="Upload it").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_due()

    expect(page.get_by_text("Tap both ends of a distance")).to_be_visible()
    page.mouse.click(*spot(page, 100, 550))
    page.mouse.click(*spot(page, 900, 550))
    page.keyboard.type("4\n")
    told(page, "from a distance of 4 miles")

    page.get_by_role("radio", name="Pins").check()
    for name, bank, point in (("Gate", "Left", (100, 100)), ("<i>Wharf</i>", "Right", (400, 500))):
        page.locator("#unpinned").get_by_text(name).click()
        page.get_by_role("radio", name=bank).check()
        page.mouse.click(*spot(page, *point))
        told(page, f"{name} was pinned on the {bank.lower()} bank")
        expect(pin(page, name)).to_contain_text(name)
    assert_sound(page)

    page.get_by_role("radio", name="Travel").check()
    pin(page, "Gate").click()
    pin(page, "Wharf").click()
    expect(page.get_by_text("Measured on the map.")).to_be_visible()
    page.get_by_label("Total").fill("17")
    page.keyboard.press("Enter")
    expect(pin(page, "Wharf")).to_have_accessible_name(re.compile("here: Amiel"))
    campaign.refresh_from_db()
    trip = Viewer.of(campaign, COMMAND_LINE).journal.page(size=1).lines[0].play
    assert (trip.action.miles, trip.action.river, trip.result["dc"]) == (pytest.approx(2.5, abs=0.03), True, 17)


def test_a_players_map_follows_a_dragged_pin_and_a_shared_picture_but_not_a_secret_move(live_url, open_page):
    campaign = found_the_city(create_campaign("Isarn", "catacombs"))
    stand_in_picture(campaign)
    gm, pat = (
        open_page(live_url, make_gm(campaign).user),
        open_page(live_url, make_player(campaign, "Amiel").user, PHONE),
    )
    gm.goto(f"{MAP}?tool=pins")
    pat.goto(MAP)
    expect(pat.locator("#map img")).to_have_count(0)

    def move(name, across, down):
        drag(gm, pin(gm, name), across, down)
        told(gm, f"{name} was pinned")

    before = {name: pin(pat, name).get_attribute("style") for name in ("Gate", "Baths", "Wharf")}
    secret = gm.locator("#pin").get_by_label("GM-only")
    secret.check()
    move("Gate", 200, 300)
    move("Wharf", 800, 300)
    secret.uncheck()
    move("Baths", 700, 200)
    expect(pin(pat, "Baths")).not_to_have_attribute("style", before.pop("Baths"))
    for gone_secret in before:
        expect(pin(pat, gone_secret)).to_have_count(0)
    assert (place(campaign, "Gate").pin, place(campaign, "Gate").bank) == (pytest.approx((200, 300), abs=5), "left")

    gm.get_by_role("button", name="Share it").click()
    expect(pat.locator("#map img")).to_be_visible()
    assert_sound(pat)


def test_the_picture_is_dragged_into_line_and_a_pin_that_is_refused_goes_back(live_url, open_page):
    campaign = found_the_city(create_campaign("Isarn", "catacombs"))
    picture = stand_in_picture(campaign)
    do(campaign, "place", name="Lair", gm_only=True)
    do(campaign, "pin", place="Lair", x=700, y=300, gm_only=True)
    page = open_page(live_url, make_gm(campaign).user)
    page.goto(f"{MAP}?tool=pins")
    before = pin(page, "Lair").evaluate("pin => getComputedStyle(pin).transform")
    pin(page, "Lair").click()
    expect(page.locator("#pin").get_by_label("GM-only")).to_be_checked()
    page.locator("#pin").get_by_label("GM-only").uncheck()
    drag(page, pin(page, "Lair"), 900, 100)
    expect(page.locator("#outcome")).to_contain_text("Reveal")
    expect(pin(page, "Lair")).to_have_css("transform", before)

    page.goto(f"{MAP}?tool=picture")
    drag(page, page.locator(".handle").last, 800, 400)
    page.get_by_role("button", name="Keep it there").click()
    expect(page.get_by_text("The picture has moved.")).to_be_visible()
    picture.refresh_from_db()
    assert (picture.left, picture.top, picture.span) == (0, 0, pytest.approx(800, abs=3))


def test_a_place_is_pinned_by_keyboard_and_with_javascript_off(live_url, open_page):
    campaign = found_the_city(create_campaign("Isarn", "catacombs"))
    user = make_gm(campaign).user
    page = open_page(live_url, user)
    page.goto(f"{MAP}?tool=pins")
    pin(page, "Gate").press("Enter")
    page.locator("#map").press("Enter")
    told(page, "Gate was pinned")
    assert place(campaign, "Gate").pin == pytest.approx((500, 500), abs=3)

    page = open_page(live_url, user, java_script_enabled=False)
    page.goto(MAP)
    page.get_by_role("radio", name="Pins").check()
    page.get_by_label("Place", exact=True).select_option(label="Baths")
    page.get_by_label("Across").fill("250")
    page.get_by_label("Down").fill("750")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("img", name="The map, with 3 pins")).to_contain_text("Baths (L)")
    assert place(campaign, "Baths").pin == (250, 750)


def test_a_player_on_a_phone_plans_a_trip_and_one_tap_on_a_row_fills_in_its_form(live_url, open_page):
    campaign = found_the_city(create_campaign("Isarn", "catacombs"))
    page = open_page(live_url, make_player(campaign, "Amiel").user, PHONE)
    page.goto("/c/isarn/planner/")
    page.get_by_label("To", exact=True).select_option(label="Wharf")
    row = page.get_by_role("row", name="Logical exit by the public route")
    expect(row).to_contain_text("25%")
    page.get_by_role("radio", name="Illicit route").check()
    expect(page.get_by_text("No chain of trips can get them there")).to_be_visible()
    assert_sound(page)
    row.click()
    expect(page.locator("#forecast")).to_contain_text(re.compile(r"DC\s*22\s*Chance\s*25%"))
