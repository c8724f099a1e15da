import pytest

from campaign.campaigns import create_campaign
from campaign.ledger import record
from campaign.rules.game import get_game
from tests.accounts.seats import make_gm
from tests.play.visitor import Visitor


@pytest.mark.parametrize("game", ["catacombs", "sewers"])
def test_every_form_opens_with_no_warning(db, game):
    gm = make_gm(create_campaign("Undercroft", game))
    record(gm.campaign, gm.actor, {"action": "character", "name": "Amiel"})
    visitor = Visitor(gm)
    for action in get_game(game).actions:
        visitor.open(f"act/{action}/")
        assert (action, visitor.status, visitor.text("main :is([role=alert], .error)")) == (action, 200, "")
