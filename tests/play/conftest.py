import pytest

from tests.play.isarn import Isarn
from tests.play.visitor import Visitor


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
