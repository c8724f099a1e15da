from campaign.campaigns import create_campaign
from tests.accounts.seats import client_for, make_gm
from tests.sheets.builders import bring_in, do, gm_view


def test_an_import_is_restored_by_its_batch_alone(db):
    campaign = create_campaign("Isarn", "catacombs")
    do(campaign, "character", name="Amiel")
    for place in ("Stair", "Gate"):
        do(campaign, "place", name=place)
    batch = bring_in(campaign, "Who,From,To,Result\nAmiel,Stair,Gate,arrived", "trips.csv").batch
    do(campaign, "retract", batch=batch)

    reply = client_for(make_gm(campaign)).post("/c/isarn/act/restore/", {"batch": batch}, follow=True)

    assert "<strong>Restored.</strong>" in reply.text
    assert not gm_view(campaign).journal.latest(1)[0].retracted
