"""Pages that follow the game by themselves."""

import re

import pytest
from playwright.sync_api import expect

from campaign.campaigns import create_campaign
from campaign.ledger import record, record_together
from campaign.rules.actor import COMMAND_LINE
from tests.accounts.seats import make_gm, make_player
from tests.support.pages import PHONE, assert_sound
from tests.support.processes import wait_until
from tracker.live.streams import poller

TABLE = "/c/undercroft/"
START = [
    {"action": "session"},
    {"action": "place", "name": "Quarry Gate"},
    {"action": "place", "name": "Old Baths"},
    *({"action": "character", "name": name, "at": "Quarry Gate"} for name in ("Amiel", "Brune", "Colette")),
]


@pytest.fixture
def campaign(live_url):
    campaign = create_campaign("Undercroft", "catacombs")
    record_together(campaign, COMMAND_LINE, START)
    return campaign


@pytest.fixture
def visit(live_url, open_page):
    def visit(member, path=TABLE, **options):
        page = open_page(live_url, user=member.user, **options)
        with page.expect_response("**/live/"):
            page.goto(path)
        return page

    return visit


def test_the_banner_of_an_occasion_moves_nothing_and_withdraws(campaign, visit):
    page = visit(make_gm(campaign), viewport=PHONE)
    where = page.get_by_role("heading", name="Who is where")
    before = where.bounding_box()
    record(campaign, COMMAND_LINE, {"action": "retire", "who": "Amiel", "how": "died"})
    expect(page.locator(".occasion")).to_be_in_viewport()
    assert where.bounding_box() == before
    page.locator(".occasion").evaluate("banner => banner.getAnimations().forEach((each) => each.finish())")
    expect(page.locator(".occasion")).to_be_hidden()
    record(campaign, COMMAND_LINE, {"action": "retire", "who": "Brune", "how": "died"})
    expect(page.locator(".occasion", has_text="Brune died.")).to_be_visible()
    page.reload()
    assert (
        page.locator(".occasion", has_text="Brune died.").evaluate("it => getComputedStyle(it).visibility") == "hidden"
    )


def note(campaign, text, **fields):
    return record(campaign, COMMAND_LINE, {"action": "note", "text": text, **fields})


def get_lost(campaign, who):
    record(campaign, COMMAND_LINE, {"action": "trip", "who": who, "to": "Old Baths", "outcome": "lost"})


def test_an_update_leaves_a_half_filled_form_the_focus_and_the_scroll_alone(campaign, visit):
    get_lost(campaign, "Brune")
    record(campaign, COMMAND_LINE, {"action": "bearings", "who": "Brune", "total": 30})
    page = visit(make_gm(campaign), viewport={"width": 360, "height": 500})
    page.get_by_text("Take bearings again").click()
    total = page.locator("section.lost", has_text="Brune").get_by_label("Their total")
    total.fill("1")
    total.evaluate("field => field.scrollIntoView({block: 'center'})")
    top = total.bounding_box()["y"]

    get_lost(campaign, "Amiel")

    expect(page.locator("section.lost").first).to_contain_text("Lost: Amiel")
    page.keyboard.type("7")
    expect(total).to_have_value("17")
    expect(page.locator("section.lost", has_text="Amiel").get_by_label("Their total")).to_have_value("")
    assert total.bounding_box()["y"] == pytest.approx(top, abs=1)
    page.keyboard.press("Enter")
    expect(page.locator("#outcome")).to_contain_text("Brune")
    assert_sound(page)


def wait_to_be_current(page, campaign):
    expect(page.locator("meta[name=live]")).to_have_attribute("content", re.compile(rf"g{campaign.head}\."))


def test_a_page_that_marks_no_regions_is_live(campaign, visit):
    page = visit(make_gm(campaign), f"{TABLE}act/move/")
    for number in range(1, 6):
        record(campaign, COMMAND_LINE, {"action": "character", "name": f"Porter {number}"})
    expect(page.get_by_text("Porter 5")).to_be_visible()


def test_forms_that_an_update_brought_record_with_scripts_or_without(campaign, visit):
    page = visit(make_gm(campaign))
    for text in ("The ferryman lies.", "The bridge is out."):
        note(campaign, text, thread=True)
    close = page.locator("#threads form button")
    expect(close).to_have_count(2)

    close.first.click()
    expect(close).to_have_count(1)
    with page.expect_navigation():
        close.evaluate("button => button.form.submit()")
    expect(page.locator("#outcome")).to_contain_text("A thread was closed")
    expect(close).to_have_count(0)


def test_a_page_whose_address_a_script_has_changed_is_kept_as_that_address_has_it(campaign, visit):
    page = visit(make_gm(campaign), f"{TABLE}journal/")
    page.evaluate("history.replaceState(null, '', '?q=lamp')")
    note(campaign, "The ferryman lies.")
    note(campaign, "The lamp gutters.")
    expect(page.locator("main")).to_contain_text("The lamp gutters.")
    expect(page.locator("main")).not_to_contain_text("ferryman")


def test_a_page_says_while_it_is_cut_off_and_then_catches_up(campaign, visit):
    page = visit(make_player(campaign, "Amiel"), viewport=PHONE)
    page.context.set_offline(True)
    expect(page.get_by_text("this page may be behind")).to_be_visible()
    assert_sound(page, ["ERR_INTERNET_DISCONNECTED"])
    note(campaign, "The lamp gutters.")
    page.context.set_offline(False)
    expect(page.locator("#latest")).to_contain_text("The lamp gutters.")
    expect(page.locator("#behind p:visible")).to_have_count(0)


def test_a_hidden_tab_lets_go_of_its_stream_and_catches_up_when_it_is_shown(campaign, visit):
    page = visit(make_gm(campaign))
    show = """hidden => {
        Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.evaluate(show, True)
    wait_until(lambda: not poller.listeners, "the stream to close")
    note(campaign, "The lamp gutters.")
    page.evaluate(show, False)
    expect(page.locator("#latest")).to_contain_text("The lamp gutters.")


def test_many_windows_of_one_browser_all_open_and_follow_the_game(campaign, visit):
    first = visit(make_gm(campaign))
    others = [first.context.new_page() for _ in range(7)]
    for page in others:
        with page.expect_response("**/live/"):
            page.goto(first.url)
    note(campaign, "The lamp gutters.")
    for page in (first, *others):
        expect(page.locator("#latest")).to_contain_text("The lamp gutters.")
        expect(page.locator("#behind p:visible")).to_have_count(0)


def test_a_removed_player_stops_seeing_the_table(campaign, visit):
    pat = make_player(campaign, "Amiel")
    page = visit(pat)
    pat.delete()
    expect(page.get_by_role("heading", name="A dead end")).to_be_visible()


def test_the_display_follows_the_game_and_leads_nowhere(campaign, visit):
    page = visit(make_gm(campaign), f"{TABLE}display/")
    note(campaign, "The ferryman lies.", gm_only=True)
    note(campaign, "The lamp gutters.")
    expect(page.locator("main")).to_contain_text("The lamp gutters.")
    expect(page.locator("main")).not_to_contain_text("ferryman")
    expect(page.locator("main [href], main button")).to_have_count(0)
    assert_sound(page)


def test_the_gms_keys_are_listed_and_work_except_while_typing(campaign, visit):
    page = visit(make_gm(campaign))
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Write a GM-only note")
    assert_sound(page)
    page.keyboard.press("g")
    expect(page.get_by_label("GM-only")).to_be_checked()
    page.locator("[name=text]").press_sequentially("tends?")
    page.get_by_role("button", name="Record").click()
    expect(page.locator("#outcome")).to_contain_text("tends?")
    page.wait_for_load_state()
    page.keyboard.press("u")
    expect(page.locator("#outcome")).to_contain_text("Taken back")


def test_a_form_that_has_gone_out_of_date_asks_before_it_records(campaign, visit):
    page = visit(make_gm(campaign), f"{TABLE}act/trip/?who=Amiel&to=Old+Baths&miles=2")
    page.locator("[name=total]").fill("30")
    record(campaign, COMMAND_LINE, {"action": "place", "name": "Old Baths", "entrance": "obscure"})
    wait_to_be_current(page, campaign)
    page.get_by_role("button", name="Record", exact=True).click()
    expect(page.get_by_text("Things have changed")).to_be_visible()
    assert campaign.entries.count() == len(START) + 1

    note(campaign, "The lamp gutters.")
    wait_to_be_current(page, campaign)
    page.get_by_role("button", name="Record it as things stand").click()
    expect(page.locator("#outcome")).to_contain_text("Amiel")
    assert campaign.entries.count() == len(START) + 3


def test_the_journal_keeps_its_open_filters_open_and_drops_what_is_hidden(campaign, visit):
    slip = note(campaign, "The ferryman lies.")
    page = visit(make_player(campaign, "Amiel"), f"{TABLE}journal/")
    page.get_by_text("Filters").click()

    note(campaign, "The lamp gutters.")
    record(campaign, COMMAND_LINE, {"action": "hide", "entry": slip.id})

    expect(page.locator("main")).not_to_contain_text("ferryman")
    expect(page.locator("main")).to_contain_text("The lamp gutters.")
    expect(page.locator("details[open] > summary")).to_be_focused()
