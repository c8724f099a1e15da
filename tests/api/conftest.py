import pytest
from django.test import Client

from tests.accounts.seats import make_gm, make_player
from tests.archive.stories import catacombs
from tracker.api.tokens import make_token


class Caller:
    """Calls one campaign's API with a token of one member's."""

    def __init__(self, member):
        self.member, self.token = member, make_token(member, "Test")
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.token}"})
        self.root = f"/api/campaigns/{member.campaign.slug}"

    def get(self, what, **query):
        return self.client.get(f"{self.root}/{what}", query)

    def post(self, body):
        return self.client.post(f"{self.root}/actions", body, content_type="application/json")


@pytest.fixture
def campaign(db):
    return catacombs()


@pytest.fixture
def gm(campaign):
    return Caller(make_gm(campaign))


@pytest.fixture
def player(campaign):
    return Caller(make_player(campaign, "Amiel"))
