"""A full table of Talisman on one screen."""

import re

import pytest
from playwright.sync_api import expect

from tests.sewers.game import Game
from tests.support.pages import LAPTOP, PHONE, assert_sound

CLIPPED_NAMES = """[...document.querySelectorAll(".strip .name")].filter((name) => {
  const [own, strip] = [name, name.closest(".strip")].map((each) => each.getBoundingClientRect());
  return own.left < strip.left || own.right > strip.right;
}).map((name) => name.textContent)"""


@pytest.fixture
def game(live_url):
    return Game.crowded(6)


def open_cards(page):
    return page.locator("#cards article:not([data-unchosen]) h2")


def test_six_characters_the_board_and_the_pile_fit_a_laptop(game, live_url, open_page):
    page = open_page(live_url, game.gm.user, LAPTOP)
    page.goto(game.url)
    expect(page.locator("#cards article")).to_have_count(6)
    for part in page.locator("#turn, #cards article, #cross-section, #pile").all():
        expect(part).to_be_in_viewport(ratio=1)
    assert_sound(page)


def test_no_space_has_its_name_clipped_at_any_width(game, live_url, open_page):
    page = open_page(live_url, game.gm.user)
    page.goto(game.url)
    for width in (360, 420, 640, 700, 960, 1100, 1280, 1920):
        page.set_viewport_size({"width": width, "height": 800})
        assert (width, page.evaluate(CLIPPED_NAMES)) == (width, [])


def test_a_phone_opens_one_card_and_gives_the_others_a_line_with_their_stench(game, live_url, open_page):
    page = open_page(live_url, game.gm.user, PHONE)
    page.goto(game.url)
    stench = page.locator("#cards article:not([data-unchosen])").get_by_role("button", name="+1 stench")
    expect(stench).to_be_in_viewport(ratio=1)
    expect(open_cards(page)).to_have_text(["Dwarf"])
    assert page.get_by_role("article", name="Monk").bounding_box()["height"] < 60
    assert_sound(page)
    page.get_by_role("article", name="Thief").get_by_role("button", name="+1 stench").click()
    expect(page.locator("#outcome")).to_contain_text("Thief gained 1 stench marker")
    expect(open_cards(page)).to_have_text(["Dwarf"])
    page.reload()
    page.get_by_role("link", name="Choose Monk").click()
    expect(stench).to_be_in_viewport(ratio=1)
    stench.click()
    expect(page.locator("#outcome")).to_contain_text("Monk gained 1 stench marker")


def test_turns_end_by_one_key_with_no_connection_and_the_next_is_chosen(game, live_url, open_page):
    page = open_page(live_url, game.gm.user)
    page.goto(game.url)
    before = [each["stench"] for each in game.report["characters"]]
    page.context.set_offline(True)
    page.keyboard.type(".+.++")
    expect(page.locator("#outbox li strong")).to_have_text(
        ["End turn.", "Thief: +1 stench.", "End turn.", "Monk: +1 stench.", "Monk: +1 stench."]
    )
    page.context.set_offline(False)
    expect(page.get_by_role("article", name="Monk")).to_contain_text(f"Stench {before[2] + 2}")
    expect(page.locator("#turn")).to_contain_text("Monk’s turn")
    assert game.character("Thief")["stench"] == before[1] + 1
    page.keyboard.press("1")
    game.do("turn")
    expect(open_cards(page)).to_have_text(["Troll"])


def test_a_players_phone_says_when_the_turn_is_theirs_and_asks_which_follower_goes(game, live_url, open_page):
    game.do("wash", who="Thief")
    game.do("followers", who="Thief", names=["Maiden", "Gnome", "Guide"])
    page = open_page(live_url, game.player("Thief").user, PHONE, color_scheme="dark")
    page.goto(game.url)
    game.do("turn")
    expect(page).to_have_title(re.compile("^Your turn"))
    page.get_by_role("button", name="+1 stench").click()
    page.get_by_role("checkbox", name="Gnome").check()
    assert_sound(page, ["422"])
    page.get_by_role("button", name="Record").click()
    expect(page.locator("#outcome")).to_contain_text("Discard Gnome.")
    page.get_by_role("button", name="End turn").click()
    expect(page).not_to_have_title(re.compile("^Your turn"))


def test_picking_a_card_on_the_space_fills_in_its_kind(game, live_url, open_page):
    page = open_page(live_url, game.gm.user, PHONE)
    page.goto(f"{game.url}act/enemy/?who=Thief")
    page.get_by_role("radio", name="Ogre").check()
    expect(page.get_by_role("radio", name="Monster")).to_be_checked()
    assert_sound(page)


def test_with_no_turns_the_board_starts_level_with_the_cards(live_url, open_page):
    game = Game()
    page = open_page(live_url, game.gm.user, LAPTOP)
    page.goto(game.url)
    assert page.locator("#cross-section").bounding_box()["y"] == page.locator("#cards").bounding_box()["y"]


def test_the_result_leaves_the_pile_in_sight_on_a_laptop(game, live_url, open_page):
    page = open_page(live_url, game.gm.user, LAPTOP)
    page.goto(game.url)
    page.get_by_role("button", name="+1 stench").first.click()
    sheet, pile = page.locator("#outcome .sheet").bounding_box(), page.locator("#pile").bounding_box()
    assert pile["y"] + pile["height"] <= sheet["y"]


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_answering_in_the_sheet_does_not_scroll_the_table(live_url, open_page, screen):
    game = Game()
    game.do("followers", who="Dwarf", names=["Guide", "Maiden", "Prince"])
    page = open_page(live_url, game.gm.user, screen)
    page.goto(game.url)
    page.get_by_role("button", name="+1 stench").first.click()
    name = page.locator("#outcome").get_by_text("Prince").bounding_box()
    top = page.evaluate("scrollY")
    page.mouse.click(name["x"] + name["width"] / 2, name["y"] + name["height"] / 2)
    expect(page.get_by_label("Prince")).to_be_checked()
    page.keyboard.press("Tab")
    page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))")
    assert page.evaluate("scrollY") == top


def test_changing_who_drops_clears_the_others_objects_and_keeps_what_was_typed(game, live_url, open_page):
    game.do("gain", who="Dwarf", objects=["Wand"])
    page = open_page(live_url, game.gm.user)
    page.goto(f"{game.url}act/drop/?who=Dwarf")
    page.get_by_text("Wand", exact=True).click()
    page.locator("[name=objects_typed]").fill("Rope")
    page.get_by_text("Thief", exact=True).click()
    expect(page.get_by_text("Wand", exact=True)).to_have_count(0)
    page.get_by_role("button", name="Record", exact=True).click()
    expect(page.locator("#outcome")).to_contain_text("Thief dropped Rope at")
