from campaign.campaigns import create_campaign
from tests.accounts.seats import make_gm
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
