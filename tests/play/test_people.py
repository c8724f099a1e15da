"""Hired guides, deaths, and a new character who takes over from another."""

import pytest

from campaign.campaigns import create_campaign
from campaign.ledger import record_together
from tests.accounts.seats import make_gm, make_player
from tests.play.isarn import PARTY
from tests.play.visitor import Visitor


@pytest.fixture
def guide(isarn, gm):
    gm.open("act/character/").press("Record", name="Gaspard", survival="20", at="Haven", npc=True)
    return isarn.id("Gaspard")


def test_a_guide_is_listed_apart_and_is_not_assumed_to_go_along(isarn, gm, guide):
    gm.open()
    assert "Played by the GM: Gaspard (Haven)" in gm.text("#whereabouts")
    assert "Gaspard" not in gm.text("#whereabouts .group") + gm.text("#paths")
    assert guide not in gm.follow("New trip").value("who")
    assert "Gaspard (NPC)" in gm.text()


def test_a_guide_who_led_the_last_trip_goes_on_with_them_until_left_behind(isarn, gm, guide):
    isarn.trip(who=[*PARTY, "Gaspard"], navigator="Gaspard")
    assert "Gaspard" in gm.open().text("#whereabouts .group")
    assert gm.follow("Sanctum to Haven").value("navigator") == [guide]
    isarn.trip(to="Haven")
    assert "Sanctum" not in gm.open().text("#whereabouts .group")
    isarn.trip()
    assert guide not in gm.open().follow("Sanctum to Haven").value("who")


def test_a_guide_is_offered_to_no_player_until_the_gm_gives_them_up(isarn, gm, guide):
    newcomer = Visitor(isarn.seat())
    assert "Gaspard" not in newcomer.open("your-character/").text() + " ".join(gm.open("members/").choices("guest"))
    gm.open("act/character/", name=guide).press("Record", npc=[])
    assert "Gaspard" in newcomer.open("your-character/").text()


def test_a_player_still_edits_their_own_character(isarn, pat):
    pat.open("act/character/").press("Record", speed="40")
    assert isarn.viewer.state.characters[isarn.id("Amiel")].speed == 40


def test_a_death_reads_as_a_death(isarn, gm, pat):
    gm.open(f"characters/{isarn.id('Amiel')}/").follow("Dead or gone").press("Record", how="Died")
    assert (isarn.last.text, gm.text("#character-head .eyebrow")) == ("Amiel died.", "Dead")
    isarn.do("retire", who="Brune")
    assert "Retired: Brune Dead: Amiel" in pat.open().text("#paths")


@pytest.fixture
def form(isarn, gm, pat):
    isarn.do("character", name="Colette", at="Haven")
    for place, knowers in {"Den": [*PARTY, "Colette"], "Bolt-hole": ["Amiel"], "Vault": []}.items():
        isarn.do("place", name=place, entrance="secret")
        isarn.do_all({"action": "discover", "who": who, "place": place, "associate": True} for who in knowers)
    isarn.do("entrance", place="Haven", name="Hatch", kind="secret")
    isarn.do("discover", who=["Brune", "Colette"], place="Haven", entrance="Hatch")
    isarn.do("discover", who=["Brune", "Colette"], place="Vault", gm_only=True)
    return gm.open(f"characters/{isarn.id('Amiel')}/").follow("Someone takes over")


def test_one_form_gives_a_new_character_the_seat_and_the_secrets_that_the_party_shares(isarn, pat, form):
    assert "Bolt-hole (known to Amiel)" in form.text()
    assert "Vault" not in form.text("fieldset")
    sent = form.filled("Take over", name="Zoé", survival="6")
    assert "Zoé takes over from Amiel, played by Pat." in form.send(*sent).text("body")

    zoe = isarn.viewer.state.characters[isarn.id("Zoé")]
    assert (zoe.at, zoe.survival, zoe.associate_of) == (isarn.id("Haven"), 6, {isarn.id("Den")})
    assert ([*map(isarn.viewer.name, zoe.entrances)], isarn.character("Amiel")["died"]) == (["Hatch"], True)
    assert "Zoé’s paths" in pat.open().text()
    assert ("Den" in pat.open("places/").text(), "Bolt-hole" in pat.text()) == (True, False)

    entries = isarn.entries
    assert (form.send(*sent).status, isarn.entries) == (200, entries)


@pytest.mark.parametrize("name", ["brune", "Haven", "Lost", ""])
def test_a_refused_newcomer_changes_nothing(isarn, pat, form, name):
    entries = isarn.entries
    assert (form.press("Take over", name=name, survival="6").status, form.value("survival")) == (422, ["6"])
    pat.member.refresh_from_db()
    assert (isarn.entries, pat.member.characters) == (entries, [isarn.id("Amiel")])


def test_someone_who_died_while_the_form_was_open_does_not_die_again(isarn, form):
    isarn.do("retire", who="Amiel", how="left")
    assert form.press("Take over", name="Zoé").status == 200
    assert not isarn.character("Amiel")["died"]


def test_a_seat_is_taken_over_in_the_sewers_too(db):
    campaign = create_campaign("Drains", "sewers")
    gm = Visitor(make_gm(campaign))
    record_together(campaign, gm.member.actor, [{"action": "character", "name": name} for name in ("Troll", "Elf")])
    player = make_player(campaign, "Troll")
    address = f"characters/{player.characters[0]}/successor/"
    assert Visitor(player).open(address).status == 403
    assert gm.open(address).press("Take over", name="Elf").status == 422
    gm.press("Take over", name="Thief")
    player.refresh_from_db()
    assert gm.open(f"characters/{player.characters[0]}/").text("h1") == "Thief"
    record_together(campaign, gm.member.actor, [{"action": "setup", "dice": [1, 2, 3]}])
    assert "Dead: Troll" in gm.open().text()


def test_a_new_character_starts_with_a_party_that_stands_together(isarn, gm):
    isarn.do("character", name="Spy", at="Quarry Gate", npc=True)
    isarn.trip(gm_only=True)
    gm.open("act/character/").press("Record", name="Cosme")
    Visitor(isarn.seat()).open().follow("Pick a free one").press("Make this character", name="Dorian")
    assert [isarn.character(name)["at"] for name in ("Cosme", "Dorian")] == ["Haven", "Haven"]
    isarn.trip(who="Cosme")
    assert gm.open("act/character/").value("at") == [""]


def test_a_new_character_joins_a_party_that_is_lost_together(isarn, gm):
    isarn.trip(total=1)
    gm.open("act/character/").press("Record", name="Cosme")
    assert isarn.character("Cosme")["lost"]


def test_a_newcomer_learns_nothing_of_a_hideout_where_the_party_stands(isarn):
    isarn.do("place", name="Viper Den", entrance="secret")
    isarn.do("move", who=["Amiel", "Brune"], to="Viper Den")
    newcomer = Visitor(isarn.seat())
    newcomer.open().follow("Pick a free one").press("Make this character", name="Dorian")
    assert isarn.character("Dorian")["at"] is None
    assert "Viper Den" not in newcomer.open().text()
