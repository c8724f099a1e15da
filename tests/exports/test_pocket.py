import pytest
from bs4 import BeautifulSoup

from campaign.campaigns import create_campaign
from campaign.rules.game import games_by_key
from tests.accounts.seats import client_for, make_gm, make_player
from tests.archive.stories import CANARY, bring_in, catacombs, do, sewers
from tests.third_game.game import GAME as CANDLES


def pocket(member, **options):
    return client_for(member).get(f"/c/{member.campaign.slug}/pocket/", **options)


def panels(page):
    return {
        panel.h2.text: [row.get_text(" | ", strip=True) for row in panel.select("p, li")]
        for panel in BeautifulSoup(page.text, "html.parser").select(".panel")
    }


def test_it_is_kept_for_two_months_whatever_becomes_of_the_cookies(db):
    page = pocket(make_player(sewers()), headers={"Accept-Encoding": "gzip"})
    assert (page["Cache-Control"], page["Vary"]) == ("private, max-age=5184000, must-revalidate", "Accept-Encoding")


def test_a_player_has_their_counts_first_and_then_the_rest_of_their_view(db):
    campaign = catacombs()
    do(campaign, "clock", at="21 Arodus 4723 18:00")
    do(campaign, "wait", who="Amiel", minutes=90)
    do(campaign, "deadline", name="High tide", at="23:00")
    do(campaign, "note", text="Who locked [[Hidden Vault]]?", thread=True)
    do(campaign, "entrance", place="Café Noël", name="Coal chute", kind="secret")
    do(campaign, "discover", who="Brune", place="Café Noël", entrance="Coal chute")
    do(campaign, "block", place="Café Noël", entrance="Coal chute")
    do(campaign, "block", from_="Café Noël", to="Jeggare’s Haven")
    brune, amiel = pocket(make_player(campaign, "Brune")), pocket(make_player(campaign, "Amiel"))
    shown = panels(brune)
    assert next(iter(shown.items())) == ("Brune’s paths", ["Café Noël – Jeggare’s Haven | 2 of 10 · blocked"])
    assert "21 Arodus 4723, 19:30" in brune.text
    assert shown["Who is where"] == [
        "Brune | Lost on the way to Hidden Vault, 1 h 30 min behind",
        "Amiel | Jeggare’s Haven",
    ]
    assert shown["Deadlines"] == ["High tide | 21 Arodus 4723, 23:00: 3 h 30 min left"]
    assert shown["Entrances known"] == [
        "Café Noël | Logical entrance",
        "Café Noël: Coal chute | Secret entrance, blocked",
        "Hidden Vault | Secret entrance",
    ]
    assert shown["Open threads"] == ["Who locked Hidden Vault?"]
    assert panels(amiel)["Open threads"] == ["Who locked a secret place?"]
    assert "Hidden Vault" not in amiel.text
    assert "Coal chute" not in amiel.text


def test_it_has_the_last_three_sessions_in_which_anything_happened(db):
    campaign = sewers()
    for title in ("Third", "Fourth"):
        do(campaign, "session", title=title)
        do(campaign, "note", text=f"*{title}* night")
    do(campaign, "session", title="Only just begun")
    page = BeautifulSoup(pocket(make_player(campaign)).text, "html.parser")
    assert [each.text for each in page.select(".session h2")] == ["Session 4: Fourth", "Session 3: Third", "Session 2"]
    assert [each.text for each in page.select(".session em")] == ["Fourth", "Third"]


def test_in_the_sewers_it_has_the_cards_the_turn_and_the_board(db):
    campaign = sewers()
    do(campaign, "character", name="Elf", at="Flask Street")
    do(campaign, "followers", who="Elf", change=1, names="Guide")
    do(campaign, "counter", who="Elf", name="gold", change=3)
    do(campaign, "turn", who="Elf")
    page = pocket(make_player(campaign, "Elf"))
    card = ["At Flask Street in the City", "Stench | 0 markers.", "Gold 3", "Followers | 1 (Guide)"]
    assert next(iter(panels(page).items())) == ("Elf", card)
    assert panels(page)["The pile"] == ["2 face-down cards", "Axe", "Shield"]
    assert "Elf’s turn" in page.text
    assert "Sewage Exhaust" in BeautifulSoup(page.text, "html.parser").select_one(".picture").text


def test_a_game_with_no_pages_of_its_own_has_one_too(db, monkeypatch):
    monkeypatch.setitem(games_by_key(), CANDLES.key, CANDLES)
    campaign = create_campaign("Vigil", "candles")
    do(campaign, "character", name="Ada")
    do(campaign, "light", who="Ada", candles=2)
    assert panels(pocket(make_player(campaign))) == {"Ada": ["Lit | 2"]}


@pytest.mark.parametrize("game", ["catacombs", "sewers"])
def test_an_empty_campaign_has_one(db, game):
    assert "Nobody has joined" in pocket(make_gm(create_campaign("New", game))).text


@pytest.mark.parametrize("story", [catacombs, sewers])
def test_it_needs_nothing_else_and_links_only_to_the_table(db, story):
    member = make_player(story())
    page = BeautifulSoup(pocket(member).text, "html.parser")
    assert not page.select("[src], link[rel=stylesheet], form, button")
    assert [link["href"] for link in page.select("a[href]")] == [f"/c/{member.campaign.slug}/"]


@pytest.mark.parametrize(("characters", "letter"), [(6, "x"), (200, "'")])
def test_it_stays_under_100_kb_by_leaving_out_what_matters_least(db, characters, letter):
    campaign = create_campaign("Sprawl", "catacombs")
    cast, places = [f"C{n}{letter * 90}" for n in range(characters)], [f"P{n}{letter * 90}" for n in range(300)]
    notes = [{"action": "note", "text": f"<{letter}" * 2000, "thread": True}] * 10
    bring_in(
        campaign,
        *({"action": "place", "name": name, "entrance": "obscure"} for name in places),
        *({"action": "character", "name": name, "at": places[number]} for number, name in enumerate(cast)),
        *({"action": "tally", "who": cast[-6:], "from": places[0], "to": to, "trips": 1} for to in places[1:]),
        {"action": "tally", "who": cast[-1], "from": places[0], "to": places[150], "trips": 8},
        *[{"action": "session"}, *notes] * 3,
    )
    page = pocket(make_player(campaign, cast[-1]))
    assert len(page.content) < 100_000
    nearest, *_, rest = panels(page)[f"{cast[-1]}’s paths"]
    assert nearest.endswith("9 of 10")
    assert rest.endswith(" more")


def test_viewing_as_a_player_keeps_nothing_on_the_gms_device(db):
    campaign = catacombs()
    gm = client_for(make_gm(campaign))
    gm.post(f"/c/beneath-isarn/members/{make_player(campaign, 'Brune').pk}/view-as/")
    page = gm.get("/c/beneath-isarn/pocket/")
    assert ("Hidden Vault" in page.text, CANARY in page.text) == (True, False)
    assert "no-store" in page["Cache-Control"]
    # So the GM's own kept copy sees that it is not the one wanted, and reloads.
    assert gm.get("/pockets.json").json()["pockets"][page.request["PATH_INFO"]]["version"] == page["Wellworn-Version"]
    assert 'name="pocket"' not in gm.get("/c/beneath-isarn/").text


def test_the_editions_are_ones_own_and_change_with_play(db, client):
    member = make_player(sewers())
    catacombs()

    def editions():
        return client_for(member).get("/pockets.json").json()["pockets"]

    ((address, before),) = editions().items()
    assert client_for(member).get(address)["Wellworn-Version"] == before["version"]
    do(member.campaign, "wash", who="Troll")
    assert editions()[address]["seat"] == before["seat"]
    assert editions()[address]["version"] != before["version"]
    assert client.get("/pockets.json").json() == {"pockets": {}}


@pytest.mark.parametrize(("campaign", "start"), [("isarn", "/c/isarn/pocket/"), ("", None), ("../x", None)])
def test_a_campaigns_icon_opens_its_pocket_page(client, campaign, start):
    assert client.get("/manifest.webmanifest", {"campaign": campaign}).json().get("start_url") == start
