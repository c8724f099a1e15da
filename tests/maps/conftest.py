import pytest

from campaign.campaigns import create_campaign
from tests.accounts.seats import client_for, make_gm, make_player
from tests.maps.city import found_the_city


@pytest.fixture
def campaign(db):
    return found_the_city(create_campaign("Isarn", "catacombs"))


@pytest.fixture
def gm(campaign):
    return client_for(make_gm(campaign))


@pytest.fixture
def player(campaign):
    return client_for(make_player(campaign, "Amiel"))
