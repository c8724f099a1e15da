"""The sheet of actions, exported from one campaign and imported into another."""

import io

import pytest
from openpyxl import load_workbook

from campaign.campaigns import create_campaign
from campaign.exchange.exports.export import Export
from campaign.ledger import write
from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from campaign.rules.refusals import Forbidden, Invalid
from campaign.viewer import Viewer
from tests.accounts.seats import make_gm
from tests.play.visitor import Visitor
from tests.sheets.builders import actions, bring_in, do, gm_view, look_at
from tests.sheets.test_own_exports import exported
from tracker.games.seam import pages_for

OWN_CALENDAR = {"name": "Ours", "months": [{"name": "Thaw", "days": 40}], "weekdays": ["Ash", "Elm"]}


def told(campaign, actor):
    campaign.refresh_from_db()
    viewer = Viewer.of(campaign, actor)
    state = viewer.report()
    threads = [thread | {"id": None} for thread in state["threads"]]
    story = [(item.session, item.text, item.note) for item in viewer.journal.all() if not item.retracted]
    return state | {"threads": threads}, story


def assert_comes_back(campaign, kind):
    copy = create_campaign("Copy", campaign.game)
    done = bring_in(copy, exported(campaign, kind, "actions"))
    assert (done.refusal, done.question, done.problems.rows, done.objections.rows) == ("", None, [], [])
    assert done.left_out == []
    for actor in (COMMAND_LINE, ONLOOKER):
        assert told(copy, actor) == told(campaign, actor)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_time_and_the_world_survive_the_way_out_and_back(campaign, kind):
    stair, inn, party = "=Stair", "Cup, Saucer & Spoon", ["Amiel", "Brune, the Younger"]
    do(campaign, "session", title="One", date="2026-03-04")
    for name in (stair, inn):
        do(campaign, "place", name=name)
    for name in (*party, "Amile"):
        do(campaign, "character", name=name, at=stair, survival=-1)
    do(campaign, "character", name="Gaspard", npc=True, trained=[])
    do(campaign, "clock", at="3 Thaw 12 18:00", calendar=OWN_CALENDAR, weekday="Elm")
    do(campaign, "deadline", name="The tide", at="06:00")
    do(campaign, "deadline", name="The raid", at="9 Thaw 12", gm_only=True)
    do(campaign, "trip", who=party, to=inn, miles=2.5, d20="roll", bonus=30, note="- Wet\n\n- and cold")
    do(campaign, "encounter", who=party, text="Ghouls, **three**", minutes=20)
    do(campaign, "trip", who="Amiel", to=stair, outcome="turned_back")
    do(campaign, "move", who="Amiel", to=stair, minutes=15)
    do(campaign, "move", who="Amiel", to=stair, miles=1.5, pace="hustle", leaves="in 20 minutes")
    do(campaign, "move", who="Amiel", to=stair, miles=1.5, minutes=0)
    do(campaign, "wait", until="07:00")
    do(campaign, "wait", who="Amiel", minutes=0)
    do(campaign, "deadline", name="The tide", done=True)
    key = do(campaign, "note", text=f"Find the key to [[{inn}]].", about=party, thread=True).id
    do(campaign, "note", text="Find the key to everything", thread=True)
    do(campaign, "note", text="[[Gaspard]] is a spy", thread=True, gm_only=True)
    do(campaign, "page", name="Guild", text=f"At [[{inn}]], with [[Otho]].", kind="faction", aliases=["Firm", "A, B"])
    do(campaign, "page", name="Guild", text="", aliases=[])
    do(campaign, "page", name=inn, text="Warm.")
    do(campaign, "page", name="Cult", text="Hush.", gm_only=True)
    do(campaign, "rename", name="Cult", to="Coven")
    do(campaign, "merge", name="Otho", into="Guild")
    do(campaign, "note", text="All in all.", summary=True)
    do(campaign, "note", text="Looking back.", summary=True, for_session=0)
    do(campaign, "note", text="- [ ] An ambush", preparation=True)
    do(campaign, "rename", name=inn, to="The Inn")
    do(campaign, "retract", entry=do(campaign, "note", text="A slip").id)
    do(campaign, "session")
    do(campaign, "close", entry=key)
    do(campaign, "merge", name="Amile", into="Amiel")
    do(campaign, "retire", who=party[1], how="died")
    assert_comes_back(campaign, kind)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_entrances_blocks_and_house_rules_survive_it(campaign, kind):
    routes, tide = [{"name": "Storm drain", "dc": 8}], [{"name": "High tide", "dc": 3}]
    do(campaign, "house_rules", preset="5e", city="Ombre", river="", unit="km", routes=routes, modifiers=tide)
    for name in ("Stair", "Prison"):
        do(campaign, "place", name=name)
    do(campaign, "character", name="Amiel", at="Stair", bonuses={"skill": "Investigation", "bonus": 5})
    do(campaign, "entrance", place="Prison", name="The drain", kind="secret")
    do(campaign, "entrance", place="Prison", name="The chute", kind="logical")
    do(campaign, "discover", who="Amiel", place="Prison", entrance="The drain", associate=True)
    do(campaign, "recall", who="Amiel", place="Prison", entrance="The chute", total=30)
    flooded = ["High tide", {"name": "Flooded", "dc": 5}]
    do(campaign, "trip", who="Amiel", to="Prison", exit="The drain", km=4, total=40, modifiers=flooded)
    do(campaign, "block", place="Prison", entrance="The chute")
    do(campaign, "block", **{"from": "Stair", "to": "Prison"})
    do(campaign, "unblock", **{"from": "Stair", "to": "Prison"})
    do(campaign, "trip", who="Amiel", to="Stair", d20="roll", advantage=True, bonus=40, skill="Investigation")
    assert_comes_back(campaign, kind)


@pytest.mark.parametrize("minutes", [10, 75, 400, 2000])
@pytest.mark.parametrize(
    "timed",
    [
        {"action": "wait", "until": "21:00"},
        {"action": "wait", "until": "21:00", "who": ["Amiel", "Brune"]},
        {"action": "wait", "until": "3 Thaw 12 21:00"},
        {"action": "deadline", "name": "The tide", "at": "in 6 hours"},
        {"action": "deadline", "name": "The tide", "at": "midnight", "gm_only": True},
        {"action": "move", "who": "Amiel", "to": "Stair", "minutes": 5, "leaves": "21:00"},
        {"action": "move", "who": "Amiel", "to": "Stair", "minutes": 5, "leaves": "in 20 minutes"},
    ],
)
def test_a_time_stays_as_it_was_meant_after_the_walk_before_it_is_corrected(campaign, timed, minutes):
    for name in ("Stair", "Gate"):
        do(campaign, "place", name=name)
    for name in ("Amiel", "Brune", "Colette"):
        do(campaign, "character", name=name, at="Stair")
    do(campaign, "clock", at="3 Thaw 12 18:00", calendar=OWN_CALENDAR)
    walk = {"action": "move", "who": ["Amiel", "Brune"], "to": "Gate", "minutes": 60}
    entry = do(campaign, **walk).id
    do(campaign, "wait", who="Brune", minutes=10)
    do(campaign, **timed)
    do(campaign, "amend", entry=entry, **{"with": walk | {"minutes": minutes}})
    copy = create_campaign("Copy", campaign.game)
    assert bring_in(copy, exported(campaign, "csv", "actions")).batch
    for actor in (COMMAND_LINE, ONLOOKER):
        assert told(copy, actor)[0] == told(campaign, actor)[0]


@pytest.mark.parametrize("game", ["catacombs", "sewers"])
def test_a_whole_demo_survives_it(db, game):
    campaign = create_campaign("Demo", game)
    write(campaign, COMMAND_LINE, pages_for(game).demo.script)
    assert_comes_back(campaign, "csv")


def test_only_a_gm_may_have_it(campaign):
    with pytest.raises(Forbidden):
        Export(Viewer.of(campaign, ONLOOKER), "csv", "actions")


def test_a_tables_own_words_for_guides_deaths_and_threads():
    assert actions("Event,Who,About,Notes\nGuide,Gaspard,,\nDied,Amiel,,\nThread,,Gaspard,Pay\n,,Amiel,Brave") == [
        {"action": "character", "npc": True, "name": "Gaspard"},
        {"action": "retire", "how": "died", "who": "Amiel"},
        {"action": "note", "thread": True, "about": "Gaspard", "text": "Pay"},
        {"action": "note", "about": "Amiel", "text": "Brave"},
    ]


def test_a_row_closes_the_one_thread_that_begins_with_its_words(campaign):
    threads = "Event,Notes\nThread,Find the key\nThread,Find the door\n"
    assert "More than one" in look_at(campaign, threads + "Closed,find the").problems.rows[0][1]
    assert "No open thread" in look_at(campaign, threads + "Closed,Lose").problems.rows[0][1]
    bring_in(campaign, threads + "Closed,find the k")
    assert [thread["text"] for thread in gm_view(campaign).report()["threads"]] == ["Find the door"]


@pytest.mark.parametrize("cell", ['["Amiel", 5]', '["Amiel"', '["\\ud800"]'])
def test_a_list_that_is_not_of_names_is_refused(campaign, cell):
    assert "JSON list" in look_at(campaign, f"Who;To;Result\n{cell};Gate;lost").problems.rows[0][1]


def test_the_export_page_offers_it(campaign):
    gm = Visitor(make_gm(campaign))
    link = gm.open("export/").page.find("a", href=lambda href: "sheet=actions" in href)
    assert gm.client.get(link["href"]).getvalue().startswith("\ufeffAction".encode())


def test_a_text_too_long_for_a_workbooks_cell_is_never_cut_unnoticed(campaign):
    do(campaign, "note", text="＝ " + "Word " * 19_000 + "end.")
    assert_comes_back(campaign, "csv")
    with pytest.raises(Invalid, match="Use CSV"):
        Export(gm_view(campaign), "xlsx", "actions").write(io.BytesIO())
    Export(gm_view(campaign), "xlsx").write(book := io.BytesIO())
    assert load_workbook(book)["Journal"]["C2"].value.endswith("The CSV has all of it.)")
