"""Each quick way gives what the long way would."""

import string

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from campaign.projections.snapshots import States, pack, unpack
from campaign.projections.words import spellings
from campaign.rules.catacombs.game import GAME
from campaign.rules.catacombs.house.presets import ISARN
from campaign.rules.names import fold

pytestmark = pytest.mark.once
SOFT_HYPHEN = "\u00ad"


@given(st.text(string.printable + "\x1c\x7f"))
def test_ascii_folds_as_other_text_does(text):
    assert fold(text) == fold(text + SOFT_HYPHEN)


@pytest.mark.parametrize("text", ["Rats and 12  bats", "a" * 40, "a" * 41, "b " + "a" * 81])
def test_plain_words_are_spelt_as_they_are_in_a_sentence(text):
    assert spellings(text) == spellings(f"{text}.")


def test_states_from_snapshots_share_their_house_and_its_tables():
    def house_from_a_snapshot(house):
        return unpack(GAME, pack(States(GAME.state(house=house)))).gm.house

    own = structs.replace(ISARN, city="Ours")
    assert house_from_a_snapshot(ISARN) is ISARN
    assert house_from_a_snapshot(own) is house_from_a_snapshot(own) == own
