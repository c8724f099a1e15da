import re
from io import BytesIO

import pytest
from bs4 import BeautifulSoup
from django.core.management import call_command

from campaign.campaigns import create_campaign
from campaign.exchange.exports.export import Export
from campaign.viewer import Viewer
from tests.accounts.seats import client_for, make_gm
from tests.archive.stories import CANARY, GWEN, bring_in, catacombs, do, sewers


def chronicle(campaign, **options):
    out = BytesIO()
    Export(Viewer.of(campaign, GWEN), "html", **options).write(out)
    return out.getvalue()


def read(file):
    return BeautifulSoup(file, "html.parser")


@pytest.mark.parametrize("story", [catacombs, sewers])
def test_it_has_every_standing_entry_in_order_and_the_picture_and_no_link_to_the_site(db, story):
    campaign = story()
    page = read(chronicle(campaign))
    told = [each for each in Viewer.of(campaign, GWEN).journal.all() if not each.retracted and each.action != "session"]
    for entry, item in zip(told, page.select(".entries > li"), strict=True):
        assert entry.text.replace("*", "") in item.text
        assert entry.note in item.text
    assert page.select(".picture svg")
    assert page.select(".panel progress")
    assert {link["href"] for link in page.select("a[href]")} == {"#session-1", "#session-2"}


def test_the_command_gives_the_players_copy_unless_asked_for_another_and_says_which(db, tmp_path):
    def exported(*arguments):
        call_command("export", "Beneath Isarn", "--format", "html", "-o", tmp_path / "story.html", *arguments)
        text = (tmp_path / "story.html").read_text("utf-8")
        return CANARY in text, "Hidden Vault" in text, read(text).select_one(".title .eyebrow").text

    catacombs()
    assert exported() == (False, False, "A chronicle · The players’ copy")
    assert exported("--with-secrets") == (True, True, "A chronicle · The GM’s copy, with secrets")
    assert exported("--as-player", "Brune") == (False, True, "A chronicle · The copy of Brune’s player")
    assert exported("--as-player", "Amiel")[:2] == (False, False)


@pytest.mark.parametrize(("query", "ending"), [("", "for-players"), ("?secrets=1", "with-secrets")])
def test_the_button_makes_the_players_version_unless_the_gm_asks_otherwise(db, query, ending):
    gm = client_for(make_gm(catacombs()))
    button = read(gm.get(f"/c/beneath-isarn/export/{query}").text).select_one("a[href*='format=html']")
    reply = gm.get(button["href"])
    assert reply["Content-Disposition"] == f'attachment; filename="beneath-isarn-chronicle-{ending}.html"'
    assert (CANARY.encode() in reply.getvalue()) == bool(query)


def test_one_session_has_the_counts_as_they_stood_at_its_end(db):
    page = read(chronicle(catacombs(), session=1))
    assert [heading.text for heading in page.select(".session h2")] == ["Session 1: Down the well"]
    assert "Lost" not in page.select_one(".panels").text


def test_a_notes_links_are_names_that_lead_nowhere(db):
    campaign = catacombs()
    do(campaign, "place", name="*Star* Well")
    do(campaign, "note", text="Meet at [[*Star* Well]].", about="Amiel", thread=True)
    note = read(chronicle(campaign)).select(".entries > li")[-1]
    assert " ".join(note.text.split()) == "Gwen wrote Open thread Meet at *Star* Well. About Amiel"
    assert not note.select("[href]")


def test_users_text_stays_text(db):
    nasty = "</style></script><script>x</script><img src=x><!-- sessions -->"
    campaign = create_campaign(nasty, "sewers")
    do(campaign, "session", title=nasty, note=nasty)
    do(campaign, "character", name=nasty, at=nasty, board="sewer", note=f"![]({nasty})")
    do(campaign, "note", text=nasty, thread=True)
    page = read(chronicle(campaign))
    assert (len(page.select("script")), page.select("img"), page.h1.text) == (1, [], nasty)


@pytest.mark.once
@pytest.mark.long
def test_ten_thousand_entries_make_less_than_five_megabytes_and_their_drawings_less_than_one(db):
    campaign = create_campaign("Long", "catacombs")
    cast, places = ["Amiel", "Brune", "Colette", "Dorian"], [f"The Cistern of Saint {n}" for n in range(120)]
    requests = [{"action": "clock", "at": "21 Arodus 4723 18:00"}]
    requests += [{"action": "place", "name": name} for name in places]
    requests += [{"action": "character", "name": name, "at": places[0]} for name in cast]
    for n in range(len(requests), 10_000):
        trip = {"action": "trip", "who": cast, "to": places[n * 7 % 120], "miles": 1, "total": 40, "feet": 500}
        note = {"action": "note", "text": "The *lamp* gutters, and something splashes up ahead. " * 5}
        requests.append({"action": "session"} if n % 40 == 0 else note if n % 5 == 0 else trip | {"overrule": "Luck"})
    bring_in(campaign, *requests)
    file = chronicle(campaign)
    assert file.count(b"<li>") > 9_700
    words = re.sub(rb'<figure class="sketch">.*?</figure>', b"", file, flags=re.DOTALL)
    assert len(words) < 5_000_000
    assert 0 < len(file) - len(words) < 1_000_000
