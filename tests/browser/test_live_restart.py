"""A page outlives the server that it came from."""

from playwright.sync_api import expect

from campaign.campaigns import create_campaign
from tests.accounts.seats import make_gm
from tests.support.processes import free_port


def test_a_page_says_while_the_server_is_down_and_catches_up_after_a_restart(shared_site, open_page):
    gm, port = make_gm(create_campaign("Undercroft", "catacombs")), free_port()
    shared_site.record(
        "Undercroft",
        {"action": "session"},
        *({"action": "place", "name": name} for name in ("Quarry Gate", "Old Baths")),
        {"action": "character", "name": "Amiel", "at": "Quarry Gate"},
    )
    server = shared_site.serve(port=port)
    page = open_page(server.url, gm.user)
    with page.expect_response("**/live/"):
        page.goto("/c/undercroft/")

    server.kill()
    expect(page.get_by_text("this page may be behind")).to_be_visible()
    shared_site.record("Undercroft", {"action": "note", "text": "The lamp gutters."})
    shared_site.serve(port=port)

    expect(page.locator("#latest")).to_contain_text("The lamp gutters.")
    expect(page.locator("#behind p:visible")).to_have_count(0)
