import pytest

from tests.accounts.seats import client_for
from tests.sewers.game import Game


@pytest.fixture
def game(db):
    return Game()


@pytest.fixture
def gm(game):
    return client_for(game.gm)
