import pytest

from campaign.campaigns import create_campaign
from tests.accounts.seats import make_gm


@pytest.fixture
def campaign(transactional_db):
    return create_campaign("Isarn", "catacombs")


@pytest.fixture
def gm(campaign):
    return make_gm(campaign)
