"""Players learn nothing of notes that came in private, but that their sessions were played."""

import re

import pytest

from campaign.campaigns import create_campaign
from tests.accounts.seats import make_gm
from tests.secrecy.asking import Asker, undone
from tests.secrecy.questions import answers
from tests.secrecy.stories import CANARY, HERO, STORIES, play
from tests.secrecy.test_secrets import TABLE, _still_clock, differences, player_of  # noqa: F401
from tests.vault.samples import bring

PLAYED = "---\ndate: 2026-03-14\n---\n"
NOTES = {
    f"Sessions/Session 1 - {CANARY}.md": f"[[Amiel]] met [[{CANARY} Gang]] and [[Otho]].",
    f"Sessions/Session 3 - {CANARY}.md": f"{PLAYED}[[Guild]] and {CANARY}.",
    "People/Amiel.md": f"---\naliases: [{CANARY} Minor]\n---\n{CANARY}",
    "People/Otho.md": f"---\ntype: {CANARY}\n---\n{CANARY}",
    f"{CANARY}/Guild.md": CANARY,
    f"{CANARY}/{CANARY} Gang.md": "[[Brune]]",
}


@pytest.mark.once
@pytest.mark.parametrize("game", ["catacombs", "sewers"])
@pytest.mark.long
def test_a_player_gets_the_same_bytes_whatever_notes_came_in_private(db, game):
    campaign = create_campaign("Undercroft", game)
    gm, pat = Asker(make_gm(campaign)), Asker(player_of(campaign, HERO))
    play(campaign, STORIES[game], secrets=False)

    def given():
        campaign.refresh_from_db()
        return {question: re.sub(r"ms[0-9a-f]{16}", "", words) for question, words in answers(pat, campaign).items()}

    with undone():
        assert bring(campaign, {"Session 3.md": PLAYED}).batch
        without = given()
    campaign.refresh_from_db()
    assert bring(campaign, NOTES, name=f"{CANARY}.zip").batch
    assert bring(campaign, {name: f"{text} Again." for name, text in NOTES.items()}).updated == len(NOTES)

    leaks = differences(without, given())

    assert not leaks, leaks
    assert CANARY in gm.ask("get", f"{TABLE}sessions/").words
