import pytest
from django.utils import timezone

from campaign.jobs.models import Job
from tests.discord.stand_in import StandIn
from tests.support.jobs import run_due
from tracker.discord import client
from tracker.discord.models import Webhook
from tracker.discord.tasks import look_for_news


@pytest.fixture(autouse=True)
def discord(monkeypatch):
    """Every test here has it, so that none can call the real host."""
    with StandIn() as stand_in:
        monkeypatch.setattr(client, "API", stand_in.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield stand_in


@pytest.fixture
def deliver(discord):
    """Does what the poller and a worker would, without the wait, and gives the messages that arrived."""

    def deliver():
        already = len(discord.messages)
        look_for_news()
        Job.objects.update(run_at=timezone.now())
        Webhook.objects.update(paused_until=None)
        run_due()
        look_for_news()  # Delivering the news may have outdated some that went earlier.
        run_due()
        assert not Job.objects.filter(mishaps__gt=0).exists()
        return discord.messages[already:]

    return deliver
