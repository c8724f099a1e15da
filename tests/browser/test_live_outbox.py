"""Bad Wi-Fi loses nothing and doubles nothing."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from campaign.campaigns import create_campaign
from campaign.ledger import record, record_together
from campaign.rules.actor import COMMAND_LINE
from campaign.viewer import Viewer
from tests.accounts.seats import make_gm, make_player
from tests.support.pages import INSECURE_HOST, PHONE, assert_sound

TABLE = "/c/undercroft/"
SEND_AGAIN = "async ([url, headers, body]) => (await fetch(url, { method: 'POST', headers, body })).status"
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


def journal(campaign):
    """The first sentence of each standing entry since the start."""
    campaign.refresh_from_db()
    lines = Viewer.of(campaign, COMMAND_LINE).journal.page(newest_first=False).lines[len(START) :]
    return [told.text.split(".")[0] for told in lines if not told.retracted]


def press(page, *buttons):
    for name in buttons:
        page.get_by_role("button", name=name).click()


@contextmanager
def cut_off(page):
    page.context.set_offline(True)
    yield
    page.context.set_offline(False)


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
    phone.unroute_all(behavior="ignoreErrors")

    phone.goto(TABLE)

    expect(phone.locator("#outcome .told")).to_contain_text("Sword")
    expect(phone.locator("#outbox")).to_be_hidden()
    assert recorded(campaign) == 1


def test_a_kept_action_that_is_refused_stays_in_view_and_holds_what_follows(campaign, phone):
    on_each_send(phone, lambda route: route.fulfill(status=200, body="Welcome to the café’s Wi-Fi"))
    take_the_sword(phone)
    phone.goto(TABLE)
    press(phone, "+1 stench")
    record(campaign, COMMAND_LINE, {"action": "take", "who": "Elf", "objects": "Sword"})
    phone.unroute_all(behavior="ignoreErrors")

    phone.reload()

    expect(phone.locator("#outbox li")).to_contain_text(["Troll, Sword. Not recorded", "Troll: +1 stench. It waits"])
    assert_sound(phone, ["422"])
    press(phone, "Look at it")
    expect(phone.locator("#outcome")).to_contain_text("no “Sword” face up")
    assert recorded(campaign) == 1
    phone.locator("#outcome").get_by_text("Sword", exact=True).click()
    phone.locator("#outcome").get_by_text("Axe", exact=True).click()
    press(phone, "Record")
    expect(phone.get_by_text("Stench 1", exact=True)).to_be_visible()
    assert journal(campaign)[1:] == ["Troll took Axe from the pile", "Troll gained 1 stench marker, and has 1"]


def test_ones_own_taps_never_conflict_but_anothers_move_does(campaign, phone):
    with cut_off(phone):
        press(phone, "Move to Tunnel", "Manhole 2", "Manhole 2")
    expect(phone.locator("#latest li").first).to_contain_text("Troll climbed down from Flask Street")
    with cut_off(phone):
        press(phone, "Manhole 2")
        record(campaign, COMMAND_LINE, {"action": "forced", "who": "Troll", "to": "Wharf"})
    expect(phone.locator("#outbox")).to_contain_text("Things have changed")


def test_a_move_that_one_has_just_undone_is_no_conflict(campaign, phone):
    press(phone, "Move to Tunnel")
    expect(phone.get_by_role("article", name="Troll")).to_contain_text("Tunnel")
    with cut_off(phone):
        press(phone, "Undo", "Manhole 2")
    expect(phone.locator("#outcome")).to_contain_text("Troll moved to Walkway and climbed up.")


def test_a_tap_that_waited_while_a_new_game_began_asks_first_and_again_after_another(campaign, phone):
    with cut_off(phone):
        press(phone, "+1 stench")
        record(campaign, COMMAND_LINE, {"action": "setup", "dice": "roll"})
    press(phone, "Look at it")
    expect(phone.locator("#outcome")).to_contain_text("As things stand: Game 2 is under way.")
    assert recorded(campaign) == 1
    phone.get_by_role("button", name="+1 follower").press("Enter")
    expect(phone.locator("#toasts")).to_contain_text("That waits until you mend or discard")
    record(campaign, COMMAND_LINE, {"action": "setup", "dice": "roll"})
    agree = phone.get_by_role("button", name="Record it as things stand")
    agree.press("Enter")
    expect(phone.locator("#outcome")).to_contain_text("As things stand: Game 3 is under way.")
    agree.press("Enter")
    expect(phone.get_by_text("Stench 1", exact=True)).to_be_visible()


@pytest.mark.parametrize("trouble", [lambda route: route.abort(), lose_the_answer], ids=["unsent", "unanswered"])
def test_a_form_that_is_mended_replaces_what_it_left_waiting(campaign, phone, trouble):
    phone.get_by_role("link", name="Gain", exact=True).click()
    # The route is left in place: taking it away would fail a send that `trouble` is in the middle of.
    troubled = True
    on_each_send(phone, lambda route: trouble(route) if troubled else route.fallback())
    for spelling in ("Swrod", "Swodr", "Sword"):
        phone.locator("[name=objects_typed]").fill(spelling)
        press(phone, "Record")
        expect(phone.locator("#outbox li")).to_contain_text([f"Gain objects: Troll, {spelling}."])
    troubled = False
    # By now the next try of its own accord is eight seconds away.
    phone.evaluate("dispatchEvent(new Event('online'))")
    expect(phone.locator("#outcome")).to_contain_text("Troll gained Sword.")
    assert journal(campaign) == ["Troll gained Sword"]


def test_a_link_that_cannot_be_followed_says_so_and_leaves_the_table_open(phone):
    with cut_off(phone):
        phone.get_by_role("link", name="Drop", exact=True).click()
        expect(phone.locator("#toasts")).to_contain_text("No connection, so that page cannot be opened.")
        press(phone, "+1 stench")
    expect(phone.get_by_text("Stench 1", exact=True)).to_be_visible()


def test_taps_still_go_after_signing_in_again_in_another_tab(campaign, phone, settings):
    # Of all that a sign-in changes, this is what an open page has a copy of.
    phone.context.add_cookies(
        [{"name": settings.CSRF_COOKIE_NAME, "value": "n" * 32, "domain": INSECURE_HOST, "path": "/"}]
    )
    press(phone, "+1 stench")
    expect(phone.get_by_text("Stench 1", exact=True)).to_be_visible()


def test_a_browser_without_abortsignal_timeout_sends_and_updates(campaign, phone):
    phone.add_init_script("delete AbortSignal.timeout")
    phone.reload()
    press(phone, "+1 stench")
    expect(phone.get_by_text("Stench 1", exact=True)).to_be_visible()


def test_a_browser_that_stores_nothing_says_so_and_still_sends(campaign, phone):
    phone.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') } }")
    phone.context.set_offline(True)
    phone.get_by_role("button", name="+1 stench").click()
    expect(phone.get_by_text("keep this page open")).to_be_visible()
    phone.context.set_offline(False)
    expect(phone.get_by_text("Stench 1", exact=True)).to_be_visible()
    assert recorded(campaign) == 1


def test_a_first_sending_that_arrives_after_its_mended_one_is_not_recorded(campaign, phone):
    delayed = []
    phone.get_by_role("link", name="Gain", exact=True).click()
    on_each_send(phone, lambda route: (delayed.append(route.request), route.abort()))
    for spelling in ("Swrod", "Swodr", "Sword"):
        with phone.expect_request(lambda request, spelling=spelling: spelling in (request.post_data or "")):
            phone.locator("[name=objects_typed]").fill(spelling)
            press(phone, "Record")
    phone.unroute_all()
    phone.evaluate("dispatchEvent(new Event('online'))")
    expect(phone.locator("#outcome")).to_contain_text("Troll gained Sword.")

    late = [request for request in delayed if "Sword" not in request.post_data]
    replies = {phone.evaluate(SEND_AGAIN, [each.url, each.headers, each.post_data]) for each in late}

    assert replies == {422}
    assert journal(campaign) == ["Troll gained Sword"]


def test_an_end_of_turn_that_was_overtaken_can_only_be_discarded_which_lets_the_rest_go(campaign, phone):
    record(campaign, COMMAND_LINE, {"action": "turn", "who": "Troll"})
    phone.reload()
    with cut_off(phone):
        press(phone, "End turn", "+1 stench")
        record(campaign, COMMAND_LINE, {"action": "turn"})
    press(phone, "Look at it")
    expect(phone.locator("#outcome")).to_contain_text("As things stand: Game 1 is under way. It is turn 2, Elf’s.")
    expect(phone.get_by_role("button", name="Try again")).to_have_count(0)
    press(phone, "Discard it")
    expect(phone.locator("#outcome")).to_contain_text("Troll gained 1 stench marker")
    expect(phone.locator("#outbox")).to_be_hidden()
    assert recorded(campaign) == 3


def test_a_double_tap_discards_one(campaign, phone):
    with cut_off(phone):
        press(phone, "+1 stench", "+1 follower", "+1 follower")
        phone.get_by_text("kept on this device").click()
        tap(phone, phone.get_by_role("button", name="Discard", exact=True).first, [0, 0.1])
        expect(phone.locator("#toasts")).to_contain_text("Taken back: Troll: +1 stench.")
    expect(phone.get_by_text("Followers 2", exact=True)).to_be_visible()
    assert recorded(campaign) == 2


@pytest.mark.parametrize(
    ("trouble", "entries"), [(lambda route: route.abort(), 1), (lose_the_answer, 3)], ids=["unsent", "unanswered"]
)
def test_undo_takes_back_the_waiting_tap_and_not_the_entry_before_it(campaign, phone, trouble, entries):
    press(phone, "+1 follower")
    expect(phone.locator("#outcome")).to_contain_text("Troll gained 1 follower")
    troubled = True
    on_each_send(phone, lambda route: trouble(route) if troubled else route.fallback())
    press(phone, "+1 stench")
    expect(phone.locator("#outcome")).to_contain_text("Waiting to be sent: Troll: +1 stench.")
    assert_sound(phone, ["ERR_FAILED"])
    press(phone, "Undo")
    expect(phone.locator("#toasts")).to_contain_text("Taken back: Troll: +1 stench.")
    troubled = False
    phone.evaluate("dispatchEvent(new Event('online'))")
    expect(phone.locator("#outbox")).to_be_hidden()
    assert (journal(campaign), recorded(campaign)) == (["Troll gained 1 follower, and has 1"], entries)


def test_undoing_an_end_of_turn_that_waits_gives_the_turn_back(campaign, live_url, open_page):
    record(campaign, COMMAND_LINE, {"action": "turn", "who": "Troll"})
    page = open_page(live_url, make_gm(campaign).user)
    page.goto(TABLE)
    with cut_off(page):
        press(page, "End turn", "Undo", "Move to Tunnel")
    expect(page.locator("#outcome")).to_contain_text("Troll moved to Tunnel.")
    assert journal(campaign) == ["Troll’s turn began", "Troll moved to Tunnel"]


def test_a_form_can_be_left_with_no_connection_and_other_things_recorded(campaign, phone):
    with phone.expect_event("requestfinished", lambda request: "wellworn-refresh" in request.headers):
        phone.get_by_role("link", name="Gain", exact=True).click()
    with cut_off(phone):
        phone.locator("[name=objects_typed]").fill("Rope")
        press(phone, "Record")
        phone.get_by_role("link", name="Cancel").click()
        press(phone, "+1 stench")
        expect(phone.locator("#outbox li")).to_have_count(2)
    expect(phone.get_by_text("Stench 1", exact=True)).to_be_visible()
    expect(phone.get_by_role("article", name="Troll")).to_contain_text("Rope")
    assert journal(campaign) == ["Troll gained Rope", "Troll gained 1 stench marker, and has 1"]


def test_discarding_a_tap_whose_answer_was_lost_takes_it_back(campaign, phone):
    troubled = True
    on_each_send(phone, lambda route: lose_the_answer(route) if troubled else route.fallback())
    press(phone, "+1 stench")
    phone.get_by_text("kept on this device").click()
    press(phone, "Discard")
    troubled = False
    phone.evaluate("dispatchEvent(new Event('online'))")
    expect(phone.locator("#outbox")).to_be_hidden()
    assert (journal(campaign), recorded(campaign)) == ([], 2)
