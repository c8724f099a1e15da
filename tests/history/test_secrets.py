import re

from tests.history.stories import PARTY

RANDOM = re.compile(r'name="(csrfmiddlewaretoken|entry_id)" value="\w+"')


def everything_a_player_can_read(story, *entries):
    pages = [
        story.page(route, by=story.as_player) for route in ("journal", "sessions", "charts", "print-campaign", "past")
    ]
    for route in ("session", "print-session", "past-session"):
        pages += [story.page(route, number, by=story.as_player) for number in (0, 2, story.viewer().state.session)]
    for route in ("entry", "past-entry"):
        pages += [story.page(route, entry, by=story.as_player) for entry in entries]
    for query in [{"q": "canary"}, {"disputed": 1}, {"character": "Canary"}, *({"after": entry} for entry in entries)]:
        pages.append(story.page("journal", by=story.as_player, **query))
    return [(page.status, RANDOM.sub("", page.html)) for page in pages]


def test_nothing_done_in_secret_changes_a_byte_of_a_players_history(story):
    entries = ("tenth", "worn", "five", "plot")
    before = everything_a_player_can_read(story, *entries)
    story.do("character", name="Canary", gm_only=True)
    story.do("place", name="Canary Cage", gm_only=True)
    story.trip("Haven", "Canary Cage", who=["Amiel", "Canary"], gm_only=True)
    story.do("note", id="plot", text="Canary", gm_only=True)
    story.do("amend", entry="plot", note="Canary", with_={"action": "note", "text": "Canary again"})
    story.do("insert", before="three", with_={"action": "collapse", "from": "Haven", "to": "Sanctum", "gm_only": True})
    story.do("keep", entry="worn", note="Canary")
    assert everything_a_player_can_read(story, *entries) == before


def test_nor_does_it_in_the_sewers(sewers):
    before = everything_a_player_can_read(sewers, "reek")
    sewers.do("insert", before="reek", with_={"action": "stench", "who": "Troll", "gm_only": True})
    sewers.do("flush", objects=["Canary"], gm_only=True)
    assert everything_a_player_can_read(sewers, "reek") == before


def test_a_secret_place_is_named_nowhere_until_the_players_character_knows_it(story):
    story.do("place", id="vault", name="Vault", entrance="secret")
    story.do("move", who="Brune", to="Haven", overrule="Found")
    story.do("tally", who="Brune", from_="Haven", to="Vault", trips=9)
    story.trip("Haven", "Vault", 60, id="sneak", who=["Brune"])
    story.do("amend", entry="sneak", with_=story.told("sneak").play.as_request() | {"total": 61})
    story.do("collapse", from_="Haven", to="Vault")
    charts = story.page("charts", by=story.as_player, character=story.id("Brune")).html
    pages = [charts, *(html for _, html in everything_a_player_can_read(story, "vault", "sneak"))]
    assert not [html for html in pages if "Vault" in html]
    assert story.page("journal", by=story.as_player, q="vault").entries == []
    assert story.page("journal", by=story.as_player, place=story.id("Vault")).status == 400
    story.do("discover", who=PARTY, place="Vault")
    assert "Brune went from Haven to Vault" in story.page("session", 5, by=story.as_player).text


def test_revealing_a_trip_asks_for_each_secret_that_it_names_and_then_reveals_them_together(story):
    story.do("place", id="den", name="Den", gm_only=True)
    story.do("character", id="spy", name="Spy", at="Den", gm_only=True)
    story.trip("Den", "Haven", 40, id="prowl", who=["Spy"], gm_only=True)
    page = story.page("act", "reveal", entry="prowl").send("/reveal/")
    for _ in range(2):
        assert [story.told(entry).gm_only for entry in ("den", "spy", "prowl")] == [True] * 3
        (offered,) = re.findall(r'<button name="reveal" value="(\w+)"', page.html)
        page = page.send("/reveal/", reveal=[*page.form("/reveal/")["values"].get("reveal", []), offered])
    assert "Spy went from Den to Haven" in story.page("journal", by=story.as_player).text
