"""Text as release 1.1 itself stored it, with most links left as they were typed."""

from dataclasses import replace
from pathlib import Path

import pytest

from campaign.ledger import record
from campaign.projections.verify import verify
from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from campaign.search import Filters
from campaign.viewer import Viewer
from tests.archive.files import restored


@pytest.fixture
def campaign(db):
    """Viper Den and Vault are Secret places, of which Brune knows Vault. Lord Traitor is GM-only."""
    return restored((Path(__file__).parents[1] / "logs/text/1.1.wellworn").read_bytes())


def words(viewer):
    return {item.id: item.note or item.text for item in viewer.journal.all()}


def test_the_gms_secrets_are_kept(campaign):
    amiel = Viewer.as_player(campaign, "Amiel")
    expected = {
        "den": "A secret place was noted.",
        "trip": "Thugs from a secret place follow",
        "fight": "Amiel had an encounter: Thugs from a secret place attack",
        "sent": "Sent by someone",
        "cellar": "A key to a secret place, found at the old mill",
        "passage": "The miller smiles.",
        "dice": "2d6*10 gp and 3d6*10 sp\n\n[Ana]: 17",
        "second": "Session 2 began: The road to a secret place",
    }
    assert words(amiel).items() >= expected.items()
    assert amiel.journal.get("late").report()["deadlines_passed"] == ["Raid on a secret place"]
    assert [item.id for item in amiel.journal.all(Filters(search="viper"))] == ["guess"]
    assert words(Viewer.as_player(campaign, "Brune"))["cellar"] == "A key to a cellar, found at the old mill"
    assert verify(campaign) == []


def test_a_correction_of_the_past_keeps_a_secret_that_the_story_came_to_later(campaign):
    table = Viewer.of(campaign, ONLOOKER)
    assert words(table)["inserted"] == "Watched by someone from a secret place"
    assert table.journal.get("inserted").reason == "For someone"
    assert words(table)["early"] == "A quiet start, thanks to someone."
    assert words(Viewer.of(campaign, COMMAND_LINE))["inserted"] == "Watched by Lord Traitor from a window"


def test_a_players_guess_is_not_betrayed_by_a_mask_and_what_they_knew_is_masked(campaign):
    table = Viewer.of(campaign, ONLOOKER)
    guess = "Is Viper Den real? Is Lord Traitor? Is Toad Hole?"
    assert words(table)["guess"] == table.report()["threads"][-1]["text"] == guess
    assert words(table)["guess-on-a-trip"] == "No sign of Vault at Dock"
    assert words(table)["knowing"] == "I will keep a secret place to myself"


def test_it_reads_the_same_after_a_correction_and_once_a_player_has_become_a_gm(campaign):
    before = words(Viewer.of(campaign, ONLOOKER))
    promoted = replace(COMMAND_LINE, id=campaign.entries.get(uid="guess").author)
    record(campaign, promoted, {"action": "insert", "before": "mill", "with": {"action": "place", "name": "Well"}})
    assert words(Viewer.of(campaign, ONLOOKER)).items() >= before.items()
    assert verify(campaign) == []


def test_a_players_link_in_other_words_to_a_place_that_they_knew_is_masked(db):
    campaign = restored((Path(__file__).parents[1] / "logs/text/1.1-players.wellworn").read_bytes())
    amiel, brune = (Viewer.as_player(campaign, name) for name in ("Amiel", "Brune"))
    assert words(amiel)["knowing"] == "I hid it in a secret place, not at the den."
    assert words(brune)["knowing"] == "I hid it in a cellar, not at the den."
    assert words(amiel)["guess"] == "Is there a Vault?"
    assert [item.id for item in amiel.journal.all(Filters(search="vault"))] == ["guess"]
    assert verify(campaign) == []
