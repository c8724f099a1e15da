import pytest

from tests.play.isarn import Isarn
from tests.play.visitor import Visitor


@pytest.fixture(autouse=True)
def _keep_no_contexts(monkeypatch):
    """These tests read pages, and the client's copy of every widget's context is much of their time."""
    monkeypatch.setattr("django.test.client.store_rendered_templates", lambda *args, **kwargs: None)


@pytest.fixture
def isarn(db):
    return Isarn()


@pytest.fixture
def gm(isarn):
    return Visitor(isarn.gm)


@pytest.fixture
def pat(isarn):
    """Plays Amiel."""
    return Visitor(isarn.seat("Amiel"))
