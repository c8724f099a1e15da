"""Random taps on a network that comes and goes end as the same taps do on a sound one."""

import random
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from tests.sewers.game import Game

TAPS = 30
NAMES = ("Dwarf", "Thief")
ON_THE_BOARD = (
    "Move to Flask Street",
    "Move to Town Square",
    "Move to Walkway",
    "Move to Tunnel",
    "Manhole 1",
    "Manhole 2",
)
ON_THE_CARD = ("+1 stench", "+1 stench", "−1 stench", "Wash", "+1 follower", "−1 follower", "+1 gold", "−1 gold")
SLIPS = ("+1 stench", "+1 gold")
WEATHERS = ("sound", "offline", "offline", "requests lost", "answers lost")
# Whether anything is still waiting, once the outbox is empty or has stopped at a refusal.
IS_HELD_UP = """async () => {
  const waits = () => Object.keys(localStorage).some((key) => key.startsWith("outbox:"));
  const isRefused = () => document.getElementById("outbox").textContent.includes(". Not recorded:");
  while (waits() && !isRefused()) await new Promise((resolve) => setTimeout(resolve, 10));
  return waits();
}"""
# Found and pressed in one step, since an answer may replace the sheet at any moment.
PRESS_UNDO = """() => {
  const undo = document.querySelector("#outcome [data-undoes]");
  undo?.click();
  return !!undo;
}"""


class Slip(NamedTuple):
    """A wrong button, and then Undo."""

    button: str


class Evening:
    def __init__(self, live_url, open_page, takes_turns):
        self.game, self.weather = Game(), "sound"
        self.game.do("counter", who="Dwarf", name="gold")
        if takes_turns:
            self.game.do("turn")
        self.page = open_page(live_url, user=self.game.gm.user)
        self.page.goto(self.game.url)
        self.chosen, self.turns = NAMES[0], 0

    def carry(self, route):
        if self.weather == "sound":
            return route.fallback()
        if self.weather == "answers lost":
            route.fetch()
        return route.abort()

    def change_to(self, weather):
        self.weather = weather
        self.page.context.set_offline(weather == "offline")

    def tap(self, name):
        """By key, since the tray may be over any button."""
        if isinstance(name, Slip):
            self.slip(name.button)
        elif name == "End turn":
            self.page.get_by_role("button", name=name).press("Enter")
            self.turns += 1
            self.chosen = NAMES[self.turns % len(NAMES)]
        elif name in NAMES:
            self.chosen = name
            self.page.locator(".chip[data-chooses]", has_text=name).press("Enter")
        else:
            card = self.page.get_by_role("article", name=self.chosen)
            (card if name in ON_THE_CARD else self.page).get_by_role("button", name=name).press("Enter")

    def slip(self, name):
        self.tap(name)
        self.page.wait_for_function(PRESS_UNDO)

    def settle(self):
        """What the rules refuse is given up, as it is when the refusal comes at once."""
        refused = self.page.locator("#outbox li", has_text=". Not recorded:")
        while self.page.evaluate(IS_HELD_UP):
            expect(refused).not_to_contain_text("Things have changed")
            refused.locator("[value=discard]").dispatch_event("click")

    @property
    def ending(self):
        viewer = self.game.viewer
        return viewer.report(), [told.text for told in viewer.journal.page(size=2 * TAPS).lines if not told.retracted]


@pytest.mark.parametrize(("seed", "takes_turns"), [(0, False), (2, True)])
@pytest.mark.long
def test_cuts_change_nothing_of_what_was_tapped(live_url, open_page, seed, takes_turns):
    dice = random.Random(seed)
    taps = dice.choices(NAMES + ON_THE_BOARD + ON_THE_CARD + ("End turn",) * 3 * takes_turns, k=TAPS)
    for _ in range(TAPS // 5):
        taps.insert(dice.randrange(len(taps)), Slip(dice.choice(SLIPS)))
    sound, cut = (Evening(live_url, open_page, takes_turns) for _ in range(2))
    for name in taps:
        sound.tap(name)
        sound.settle()
    cut.page.route("**/act/**", cut.carry)
    spells = dice.sample(WEATHERS * 2, k=len(WEATHERS) * 2)
    for number, name in enumerate(taps):
        cut.change_to(spells[number * len(spells) // len(taps)])
        cut.tap(name)
    cut.change_to("sound")
    cut.page.evaluate("dispatchEvent(new Event('online'))")
    cut.settle()

    assert len(sound.ending[1]) > TAPS / 3
    assert cut.ending == sound.ending
