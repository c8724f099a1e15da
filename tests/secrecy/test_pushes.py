"""What is pushed to a screen, though it was drawn just after the GM's and with what could be shared from that."""

import pytest

from campaign.campaigns import create_campaign
from tests.accounts.seats import make_gm
from tests.live.screens import Device, live_parts, pushed
from tests.secrecy.asking import undone
from tests.secrecy.questions import questions
from tests.secrecy.stories import CANARY, FRIEND, HERO, LAIR, STORIES, play
from tests.secrecy.test_secrets import SECRET_DOOR, TABLE, _still_clock, differences, naming, player_of  # noqa: F401


def pushes(campaign, *devices):
    """To the last of these, at every address of the campaign that a player might have open."""
    asked = (question[1] for question, _ in questions(campaign) if question[0] == "get")
    return {
        address: pushed([device.screen(address) for device in devices])[-1] or ""
        for address in asked
        if address.startswith(TABLE) and "/download/" not in address
    }


@pytest.mark.parametrize("game", STORIES)
def test_a_player_is_pushed_the_page_that_they_would_fetch_whether_or_not_the_gm_has_secrets(db, game):
    campaign = create_campaign("Undercroft", game)
    gm, pat = Device(make_gm(campaign)), Device(player_of(campaign, HERO))
    with undone():
        play(campaign, STORIES[game], secrets=False)
        without = pushes(campaign, pat)
    campaign.refresh_from_db()
    play(campaign, STORIES[game])

    given = pushes(campaign, gm, pat)

    assert not (leaks := differences(without, given)), leaks
    assert CANARY in pushed([gm.screen(TABLE)])[0]
    assert len(naming("The lamp gutters", given)) > 5
    for address, page in given.items():
        assert not page or live_parts(page) == pat.fetched(address), address


def test_a_secret_entrance_is_not_passed_on_from_a_player_who_knows_it(db):
    campaign = create_campaign("Undercroft", "catacombs")
    play(campaign, SECRET_DOOR)
    knower, pat = Device(player_of(campaign, FRIEND)), Device(player_of(campaign, HERO))

    assert naming(CANARY, pushes(campaign, knower, pat)) == {}
    assert [LAIR in page for page in pushed([pat.screen(TABLE), knower.screen(TABLE)])] == [False, True]
