from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.campaigns import create_campaign
from campaign.ledger import record
from campaign.rules.game import all_games
from campaign.rules.refusals import Refusal
from tests.archive.files import archive_of, assert_alike, restored
from tests.archive.stories import GWEN
from tests.support.random_play import opening, random_action, random_correction


@pytest.mark.django_db
@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.key)
@settings(max_examples=4)
@given(dice=st.randoms(use_true_random=True), texts=st.lists(st.text(), min_size=4, max_size=4))
def test_random_play_with_secrets_and_corrections_comes_back_the_same(game, dice, texts):
    with transaction.atomic(), pytest.MonkeyPatch.context() as patch:
        patch.setattr("campaign.ledger.draft.FAIR_DICE", lambda sides: dice.randint(1, sides))
        campaign = create_campaign("Random", game.key)
        entries = [record(campaign, GWEN, action).id for action in opening(game)]
        notes = [{"action": "note", "text": text} for text in [*texts, 'a\r\n\u2028"\\🐀']]
        for number in range(60):
            request = random_correction(game, dice, entries) if dice.random() < 0.3 else random_action(game, dice)
            with suppress(Refusal):
                request = notes.pop() if number % 12 == 0 else request
                entries.append(record(campaign, GWEN, request | {"id": f"é {number}"}).id)
        assert campaign.head > len(opening(game))
        assert_alike(campaign, restored(archive_of(campaign)))
        transaction.set_rollback(True)
