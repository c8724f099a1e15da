"""An evening of the Sewers in Chromium, with every tap counted."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.sewers.game import Game
from tests.support.pages import INSECURE_HOST, LAPTOP, PHONE, assert_sound


class Thumb:
    def __init__(self, page):
        self.page, self.taps = page, 0

    def tap(self, role, name, within="body"):
        self.taps += 1
        scope = self.page.locator(within) if isinstance(within, str) else within
        scope.get_by_role(role, name=name).first.click()

    def press(self, key):
        self.taps += 1
        self.page.keyboard.press(key)

    def card(self, name):
        return self.page.get_by_role("article", name=name)

    @contextmanager
    def moment(self, taps, says):
        """Ticking and typing the objects, or a reason, are counted apart."""
        self.taps = 0
        yield
        expect(self.page.locator("#outcome")).to_contain_text(says)
        expect(self.page.locator("#latest li").first).to_contain_text(says)
        assert self.taps == taps


def test_a_gm_runs_an_evening_on_a_laptop(live_url, open_page):
    game = Game(opening=None)
    page = open_page(live_url, user=game.gm.user, viewport=LAPTOP)
    gm = Thumb(page)
    page.goto(game.url)
    for name in ("Troll", "Elf"):
        with gm.moment(1, f"{name} joined the game."):
            page.get_by_role("textbox", name="Character").fill(name)
            gm.tap("button", "Add")
    assert_sound(page)

    gm.tap("link", "Enter our dice")
    for manhole, face in (("Manhole 1", "5"), ("Manhole 2", "4"), ("Manhole 3", "6")):
        page.get_by_role("group", name=manhole, exact=True).get_by_role("radio", name=face).check()
    assert_sound(page)
    gm.tap("button", "Record")
    with gm.moment(1, "Session 1 began"):
        gm.tap("button", "Start session 1")

    with gm.moment(2, "Encounter Staircase."):
        gm.tap("link", "Troll", "#cross-section")
        gm.tap("button", "Manhole 2")
    with gm.moment(1, "Troll moved to Cesspool."):
        gm.tap("button", "Move to Cesspool")
    with gm.moment(1, "Troll gained 1 follower"):
        gm.tap("button", "+1 follower", gm.card("Troll"))
    for says in ("At most 2", "At most 1", "Discard 1 follower. Combat -1, not psychic.", "-2", "Animals evade"):
        with gm.moment(1, says):
            gm.tap("button", "+1 stench", gm.card("Troll"))

    gm.tap("button", "+1 follower", gm.card("Troll"))
    expect(page.locator("#outcome")).to_contain_text("can have no followers")
    assert_sound(page, expected_errors=["422"])
    with gm.moment(1, "Troll gained 1 follower"):
        page.get_by_label("Your reason for overruling").fill("A skeleton has no nose")
        gm.tap("button", "Record it anyway")

    with gm.moment(3, "Elf was forced from Speakers' Corner to Left Sewer Canal."):
        game.do("move", who="Elf", to="Speakers' Corner")
        gm.tap("link", "Forced", gm.card("Elf"))
        gm.tap("radio", "Left Sewer Canal")
        gm.tap("button", "Record")
    with gm.moment(2, "Axe and Sword were flushed to the pile."):
        gm.tap("link", "Flush objects")
        page.locator("[name=objects_typed]").fill("Axe, Sword")
        gm.tap("button", "Record")
    with gm.moment(1, "Troll washed and shed 5 stench markers."):
        gm.tap("button", "Wash", gm.card("Troll"))
    with gm.moment(2, "Encounter Speakers' Corner."):
        gm.press("2")
        gm.press("c")
    assert_sound(page, expected_errors=["422"])

    with gm.moment(2, "A new game began"):
        gm.tap("link", "New game")
        gm.tap("button", "Roll for us")
    assert (game.report["pile"], game.character("Troll")["at"]) == ([], None)


def test_a_player_plays_with_one_thumb(live_url, open_page):
    game = Game()
    game.do("gain", who="Dwarf", objects=["Axe", "Wand"])
    origin = live_url.replace("127.0.0.1", INSECURE_HOST)
    page = open_page(origin, user=game.player("Dwarf").user, viewport=PHONE, color_scheme="dark")
    player = Thumb(page)
    page.goto(game.url)
    assert_sound(page)
    expect(player.card("Thief").get_by_role("button")).to_have_count(0)

    with player.moment(2, "It was flushed to the pile."):
        player.tap("link", "Drop")
        page.get_by_role("checkbox", name="Wand").check()
        assert_sound(page)
        player.tap("button", "Record")
    with player.moment(1, "Encounter Upper Rainwater Drain."):
        player.tap("button", "Manhole 1")
    with player.moment(1, "Dwarf gained 1 stench marker"):
        player.tap("button", "+1 stench")
    with player.moment(2, "Dwarf moved to Sewage Exhaust and took Helmet and Wand from the pile."):
        player.tap("link", "Take")
        page.get_by_role("checkbox", name="Helmet").check()
        page.get_by_role("checkbox", name="Wand").check()
        player.tap("button", "Record")
    assert game.character("Dwarf")["objects"] == ["Axe", "Helmet", "Wand"]

    player.tap("button", "Move to Wharf")
    expect(page.locator("#outcome")).to_contain_text("cannot take Dwarf out of the Sewer")
    expect(page.get_by_role("button", name="Record it anyway")).to_have_count(0)
    assert_sound(page, expected_errors=["422"])


def test_the_board_works_by_keyboard_with_javascript_off(live_url, open_page):
    game = Game()
    page = open_page(live_url, user=game.gm.user, viewport=PHONE, java_script_enabled=False)
    page.goto(game.url)
    page.locator("#cross-section").get_by_role("link", name="Thief", exact=True).press("Enter")
    for button, says in (("Move to Tunnel", "Thief moved to Tunnel."), ("Manhole 3", "Encounter Guilds' Street.")):
        page.get_by_role("button", name=button).press("Enter")
        expect(page.locator("#outcome")).to_contain_text(says)
