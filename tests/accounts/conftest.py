import pytest

from campaign.campaigns import create_campaign
from campaign.ledger import record
from tests.accounts.seats import character_ids, make_gm


@pytest.fixture
def campaign(db):
    return create_campaign("Isarn", "catacombs")


@pytest.fixture
def gm(campaign):
    return make_gm(campaign)


@pytest.fixture
def cast(campaign, gm):
    """Ids by name of two characters whom the table knows. The campaign also has a villain whom it does not."""
    for name in ("Amiel", "Brune"):
        record(campaign, gm.actor, {"action": "character", "name": name})
    record(campaign, gm.actor, {"action": "character", "name": "Vesper", "gm_only": True})
    return dict(zip(("Amiel", "Brune"), character_ids(campaign, "Amiel", "Brune"), strict=True))
