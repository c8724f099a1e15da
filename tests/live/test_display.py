from io import BytesIO

from PIL import Image

from campaign.ledger import record_together
from tests.accounts.seats import client_for


def test_the_display_shows_what_every_player_may_see_whoever_signed_it_in(campaign, gm, pat):
    actions = [
        {"action": "place", "name": "Quarry Gate"},
        {"action": "place", "name": "Smugglers Door", "entrance": "secret"},
        {"action": "tally", "who": "Amiel", "from": "Quarry Gate", "to": "Smugglers Door", "trips": 3},
        {"action": "note", "text": "The ferryman lies.", "gm_only": True, "id": "held"},
    ]
    record_together(campaign, gm.actor, actions)
    assert "Smugglers" in client_for(pat).get("/c/undercroft/").text
    for member in (gm, pat):
        page = client_for(member).get("/c/undercroft/display/?did=held").text
        assert "Quarry Gate" in page
        assert "Smugglers" not in page
        assert "ferryman" not in page
        assert "<form" not in page


def test_the_manifest_needs_no_sign_in_and_its_icons_are_as_large_as_it_says(client):
    icons = client.get("/manifest.webmanifest").json()["icons"]
    assert {icon["sizes"] for icon in icons} == {"192x192", "512x512"}
    for icon in icons:
        picture = Image.open(BytesIO(client.get(icon["src"]).getvalue()))
        assert f"{picture.width}x{picture.height}" == icon["sizes"]
