import pytest

from campaign.campaigns import create_campaign


@pytest.fixture
def campaign(db):
    return create_campaign("Isarn", "catacombs")


@pytest.fixture
def sewers(db):
    return create_campaign("Down the drain", "sewers")
