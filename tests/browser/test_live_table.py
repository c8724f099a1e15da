"""A GM and two players at once, on a plain-HTTP address that the browser does not think secure."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from campaign.campaigns import create_campaign
from campaign.ledger import record_together
from campaign.rules.actor import COMMAND_LINE
from tests.accounts.seats import make_gm, make_player
from tests.support.pages import INSECURE_HOST, LAPTOP, PHONE, assert_sound

TABLE = "/c/undercroft/"
CANARY = "Xanthippe"


@pytest.fixture
def seat(live_url, open_page):
    def seat(game, first, second, *actions):
        campaign = create_campaign("Undercroft", game)
        record_together(campaign, COMMAND_LINE, [{"action": "session"}, *actions])
        members = [make_gm(campaign), make_player(campaign, first), make_player(campaign, second, name="Quinn")]
        url = live_url.replace("127.0.0.1", INSECURE_HOST)
        pages = [open_page(url, each.user, LAPTOP if each.is_gm else PHONE) for each in members]
        return campaign, *pages

    return seat


def overhear(page):
    """Everything that the server sends to this page: each reply's headers and body, and each event of its stream."""
    heard = SimpleNamespace(replies=[], events=[])

    page.on("response", lambda reply: "/live/" in reply.url or heard.replies.append(reply))
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.on("Network.eventSourceMessageReceived", lambda event: heard.events.append(event["data"]))
    return heard


def write_note(page, text, *, secretly=False):
    page.get_by_role("link", name="Note", exact=True).click()
    page.locator("[name=text]").fill(text)
    page.get_by_label("GM-only").set_checked(secretly)
    page.get_by_role("button", name="Record").click()
    expect(page.locator("#outcome")).to_contain_text(text)


def test_a_held_roll_and_a_secret_note_reach_no_player_until_the_roll_is_revealed(seat):
    _, gm, pat, quinn = seat(
        "catacombs",
        "Amiel",
        "Brune",
        *({"action": "place", "name": name} for name in ("Quarry Gate", "Old Baths")),
        *({"action": "character", "name": name, "at": "Quarry Gate"} for name in ("Amiel", "Brune")),
    )
    heard = [overhear(pat), overhear(quinn)]
    for page in (pat, quinn, gm):
        with page.expect_response("**/live/"):
            page.goto(TABLE)

    write_note(gm, f"{CANARY} is the informer.", secretly=True)
    gm.goto(f"{TABLE}act/trip/?who=Amiel&who=Brune&to=Old+Baths&miles=2")
    gm.locator("[name=total]").fill("1")
    gm.get_by_label("GM-only").check()
    gm.get_by_role("button", name="Record", exact=True).click()
    expect(gm.locator("section.lost")).to_contain_text("Amiel")
    write_note(gm, "The lamp gutters.")

    for page, overheard in zip((pat, quinn), heard, strict=True):
        expect(page.locator("#latest")).to_contain_text("The lamp gutters.")
        expect(page.locator("section.lost")).to_have_count(0)
        # The page and its version as it was opened, and one more of each for the public note.
        assert [reply.url for reply in overheard.replies].count(page.url) == 2
        assert len(set(overheard.events)) == 2

    gm.locator("#latest li", has_text="Old Baths").first.get_by_role("link", name="Reveal").click()
    gm.get_by_role("button", name="Reveal").click()

    for page, overheard in zip((pat, quinn), heard, strict=True):
        expect(page.locator("section.lost")).to_contain_text("Lost: Amiel and Brune")
        sent = str([(reply.headers, reply.body()) for reply in overheard.replies] + overheard.events)
        assert "The lamp gutters." in sent
        assert CANARY not in sent
    expect(gm.locator("#latest")).to_contain_text(CANARY)
    assert_sound(pat)


def test_one_of_two_players_gets_the_sword_and_an_offline_tap_arrives_once(seat):
    campaign, gm, pat, quinn = seat(
        "sewers",
        "Troll",
        "Elf",
        {"action": "setup", "dice": [1, 2, 3], "objects": ["Sword", "Axe"]},
        *({"action": "character", "name": name} for name in ("Troll", "Elf")),
        *({"action": "move", "who": name, "to": "Sewage Exhaust"} for name in ("Troll", "Elf")),
    )
    gm.goto(TABLE)
    for page in (pat, quinn):
        page.goto(TABLE)
        page.get_by_role("link", name="Take", exact=True).click()
        page.get_by_text("Sword", exact=True).click()
    before = campaign.entries.count()

    for page in (pat, quinn):
        page.get_by_role("button", name="Record").evaluate("button => { setTimeout(() => button.click(), 50) }")

    expect(gm.locator("#pile")).not_to_contain_text("Sword")
    expect(gm.locator(".adventurer p", has_text="Sword")).to_have_count(1)
    troll_won = "Sword" in gm.locator(".adventurer", has_text="Troll").inner_text()
    winner, loser = (pat, quinn) if troll_won else (quinn, pat)
    expect(winner.locator("#outcome")).to_contain_text("Sword")
    expect(loser.locator("#action-form .error")).to_contain_text("Sword")
    assert campaign.entries.count() == before + 1

    assert not winner.evaluate("isSecureContext")
    winner.wait_for_load_state()
    winner.context.set_offline(True)
    winner.get_by_role("button", name="+1 stench").click()
    expect(winner.get_by_text("kept on this device")).to_be_visible()
    assert_sound(winner, ["ERR_INTERNET_DISCONNECTED"])
    winner.context.set_offline(False)

    expect(gm.get_by_text("Stench 1", exact=True)).to_have_count(1)
    expect(winner.locator("#outbox")).to_be_hidden()
    winner.reload()
    assert not [key for key in winner.evaluate("Object.keys(localStorage)") if "outbox" in key]
    assert campaign.entries.count() == before + 2
