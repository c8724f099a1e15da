"""Bad Wi-Fi loses nothing and doubles nothing."""

import pytest
from playwright.sync_api import expect

from campaign.campaigns import create_campaign
from campaign.ledger import record, record_together
from campaign.rules.actor import COMMAND_LINE
from tests.accounts.seats import make_player
from tests.support.pages import INSECURE_HOST, PHONE, assert_sound

TABLE = "/c/undercroft/"
START = [
    {"action": "session"},
    {"action": "setup", "dice": [1, 2, 3], "objects": ["Sword", "Axe"]},
    *({"action": "character", "name": name} for name in ("Troll", "Elf")),
    *({"action": "move", "who": name, "to": "Sewage Exhaust"} for name in ("Troll", "Elf")),
]


@pytest.fixture
def campaign(live_url):
    campaign = create_campaign("Undercroft", "sewers")
    record_together(campaign, COMMAND_LINE, START)
    return campaign


@pytest.fixture
def phone(campaign, live_url, open_page):
    url = live_url.replace("127.0.0.1", INSECURE_HOST)
    page = open_page(url, make_player(campaign, "Troll").user, PHONE, has_touch=True)
    page.goto(TABLE)
    return page


def recorded(campaign):
    return campaign.entries.count() - len(START)


def on_each_send(page, handle):
    page.route("**/act/**", lambda route: handle(route) if route.request.method == "POST" else route.fallback())


def lose_the_answer(route):
    headers = {name: value for name, value in route.request.all_headers().items() if name != "origin"}
    assert route.fetch(url=route.request.url.replace(INSECURE_HOST, "127.0.0.1"), headers=headers).ok
    route.abort()


def take_the_sword(page):
    page.get_by_role("link", name="Take", exact=True).click()
    page.get_by_text("Sword", exact=True).click()
    page.get_by_role("button", name="Record").click()
    expect(page.get_by_text("kept on this device")).to_be_visible()


def tap(page, button, seconds):
    """Touches the button at each of these moments, by the clock that the page reads from its events."""
    button.scroll_into_view_if_needed()
    box, devtools = button.bounding_box(), page.context.new_cdp_session(page)
    finger, now = (
        {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2},
        page.evaluate("Date.now()") / 1000,
    )
    for moment in seconds:
        for kind, points in (("touchStart", [finger]), ("touchEnd", [])):
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": now + moment})


def test_a_double_tap_records_once_and_deliberate_taps_each_count_before_any_answer(campaign, phone):
    held = []
    on_each_send(phone, held.append)
    tap(phone, phone.get_by_role("button", name="+1 stench"), [0, 0.1, 0.5, 0.9])
    expect(phone.locator("#outbox li")).to_have_count(3)
    phone.unroute_all()
    expect(phone.get_by_text("Stench 3", exact=True)).to_be_visible()
    assert recorded(campaign) == 3


def test_an_action_whose_answer_was_lost_is_recorded_once_however_often_it_is_sent(campaign, phone):
    on_each_send(phone, lose_the_answer)
    take_the_sword(phone)
    phone.get_by_role("button", name="Record").click()
    expect(phone.locator("#outbox li")).to_have_count(1)
    phone.goto("about:blank")
    phone.unroute_all()

    phone.goto(TABLE)

    expect(phone.locator("#outcome .told")).to_contain_text("Sword")
    expect(phone.locator("#outbox")).to_be_hidden()
    assert recorded(campaign) == 1


def test_a_kept_action_that_is_refused_stays_in_view_and_holds_up_no_other(campaign, phone):
    on_each_send(phone, lambda route: route.fulfill(status=200, body="Welcome to the café’s Wi-Fi"))
    take_the_sword(phone)
    phone.goto(TABLE)
    phone.get_by_role("button", name="+1 stench").click()
    record(campaign, COMMAND_LINE, {"action": "take", "who": "Elf", "objects": "Sword"})
    phone.unroute_all()

    phone.reload()

    expect(phone.get_by_text("Stench 1", exact=True)).to_be_visible()
    phone.reload()
    expect(phone.locator("#outbox li")).to_contain_text(["Not recorded"])
    expect(phone.locator("#outbox")).to_contain_text("Sword")
    assert_sound(phone, ["422"])
    phone.get_by_role("button", name="Look at it").click()
    expect(phone.locator("#outcome")).to_contain_text("no “Sword” face up")
    assert recorded(campaign) == 2


def test_a_browser_that_stores_nothing_says_so_and_still_sends(campaign, phone):
    phone.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') } }")
    phone.context.set_offline(True)
    phone.get_by_role("button", name="+1 stench").click()
    expect(phone.get_by_text("keep this page open")).to_be_visible()
    phone.context.set_offline(False)
    expect(phone.get_by_text("Stench 1", exact=True)).to_be_visible()
    assert recorded(campaign) == 1
