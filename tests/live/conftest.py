import pytest

from campaign.campaigns import create_campaign
from campaign.ledger import record
from campaign.rules.actor import COMMAND_LINE
from tests.accounts.seats import make_gm, make_player


@pytest.fixture
def campaign(transactional_db):
    campaign = create_campaign("Undercroft", "catacombs")
    for name in ("Amiel", "Brune"):
        record(campaign, COMMAND_LINE, {"action": "character", "name": name})
    return campaign


@pytest.fixture
def gm(campaign):
    return make_gm(campaign)


@pytest.fixture
def pat(campaign):
    return make_player(campaign, "Amiel")
