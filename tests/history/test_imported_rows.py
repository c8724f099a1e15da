from io import BytesIO

from campaign.campaigns import create_campaign
from campaign.exchange.exports.export import Export
from campaign.search import Filters
from campaign.viewer import Viewer
from tests.accounts.seats import client_for, make_gm, make_player
from tests.play.visitor import Visitor
from tests.sheets.builders import bring_in, do, gm_view

SHEET = "Who,From,To,Result\nAmiel,Stair,Gate,arrived"


def test_bringing_back_an_import_warns_once_a_sheet_has_come_in_since(db):
    campaign = create_campaign("Isarn", "catacombs")
    gm = Visitor(make_gm(campaign))
    do(campaign, "character", name="Amiel")
    for place in ("Stair", "Gate"):
        do(campaign, "place", name=place)
    first = bring_in(campaign, SHEET, "trips.csv")
    row = gm_view(campaign).journal.page(newest_first=True).lines[0].id
    do(campaign, "retract", batch=first.batch)

    def undoing():
        return gm.open(f"journal/{row}/").follow("Undo").text("#review")

    assert "What this would change" in undoing()
    assert "count twice" not in undoing()
    second = bring_in(campaign, SHEET, "trips, mended.csv")
    assert "This may count twice. It belongs to an import that was taken back, and “trips, mended.csv”" in undoing()
    do(campaign, "retract", batch=second.batch)
    assert "count twice" not in undoing()


def test_players_see_nothing_of_an_import_that_was_taken_back_and_the_gm_sees_one_line(db):
    campaign = create_campaign("Isarn", "catacombs")
    gm, player = make_gm(campaign), make_player(campaign)
    batch = bring_in(campaign, "Notes\nZyx one\nZyx two\nZyx three", "notes.csv").batch
    rows = [item.id for item in gm_view(campaign).journal.all()]
    do(campaign, "retract", entry=rows[0])
    do(campaign, "retract", batch=batch)

    def everything_shown():
        campaign.refresh_from_db()
        viewer, client, out = Viewer.of(campaign, player.actor), client_for(player), BytesIO()
        for kind in ("csv", "markdown", "html"):
            Export(viewer, kind).write(out)
        routes = ["", "journal/", "journal/?q=zy", *(f"journal/{row}/" for row in rows)]
        pages = [client.get(f"/c/isarn/{route}").text for route in routes]
        return str([out.getvalue(), pages, [item.report() for item in viewer.journal.all()]])

    assert "Zyx" not in everything_shown()
    journal = gm_view(campaign).journal
    assert [item.text for item in journal.all()] == ["Zyx one", "An import of 2 entries was taken back."]
    assert [item.text for item in journal.all(Filters(batch=batch))] == ["Zyx one", "Zyx two", "Zyx three"]
    assert "Zyx three" in Visitor(gm).open("journal/").follow("Show them").text("main")
    do(campaign, "restore", batch=batch)
    assert "Zyx three" in everything_shown()
