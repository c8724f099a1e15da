import pytest

from campaign.models import Campaign
from tests.accounts.seats import make_gm


@pytest.fixture(autouse=True)
def _quick_hashing(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def campaign(db):
    return Campaign.objects.create(name="Under Isarn", slug="isarn", game="catacombs")


@pytest.fixture
def gm(campaign):
    return make_gm(campaign)
