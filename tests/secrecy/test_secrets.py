import datetime
from difflib import unified_diff

import pytest
from django.utils import timezone

from campaign.campaigns import create_campaign
from tests.accounts.seats import make_gm, make_player
from tests.maps.pictures import stand_in_picture
from tests.secrecy.asking import Asker, undone
from tests.secrecy.questions import PREFIX, answers
from tests.secrecy.stories import BATHS, CANARY, FRIEND, GATE, HERO, HIDDEN_PLACE, LAIR, PLAYER, STORIES, play, step

TABLE = "/c/undercroft/"


@pytest.fixture(autouse=True)
def _still_clock(monkeypatch):
    moment = datetime.datetime.now(datetime.UTC)
    monkeypatch.setattr(timezone, "now", lambda: moment)


def player_of(campaign, character):
    member = make_player(campaign)
    member.characters, member.actor_id = [character], PLAYER.id
    member.save()
    return member


def differences(before, after):
    return "\n".join(
        line
        for question, answer in before.items()
        for line in unified_diff(answer.splitlines(), after[question].splitlines(), question, n=0)
    )


def naming(word, given):
    return {
        question: answer[max(0, at - 80) : at + 80]
        for question, answer in given.items()
        if (at := answer.find(word)) >= 0 and word not in question
    }


@pytest.mark.parametrize("game", ["catacombs", pytest.param("sewers", marks=[pytest.mark.once, pytest.mark.long])])
def test_a_player_gets_the_same_bytes_whether_or_not_the_gm_has_secrets(db, game):
    campaign = create_campaign("Undercroft", game)
    gm, pat = Asker(make_gm(campaign)), Asker(player_of(campaign, HERO))
    with undone():
        play(campaign, STORIES[game], secrets=False)
        without = answers(pat, campaign)
    campaign.refresh_from_db()
    play(campaign, STORIES[game])
    stand_in_picture(campaign, shared=False)

    leaks = differences(without, answers(pat, campaign))

    assert not leaks, leaks
    assert CANARY in gm.ask("get", TABLE).words
    assert len(naming("The lamp gutters", without)) > 10
    assert not [question for question, answer in without.items() if answer.startswith("5")]


SECRET_DOOR = [
    step("first-session", "session"),
    step("gate", "place", name=GATE),
    step("baths", "place", name=BATHS),
    step("lair", "place", name=f"{CANARY} Cellar", entrance="secret"),
    step("hero", "character", name="Amiel", at=BATHS),
    step("friend", "character", name="Brune", at=GATE),
    step("scale", "scale", length=100, miles=1),
    step("pin-gate", "pin", place=GATE, x=10, y=10),
    step("pin-lair", "pin", place=HIDDEN_PLACE, x=300, y=300, bank="left"),
    step("found", "discover", who="Brune", place=HIDDEN_PLACE, associate=True),
    step("mistake", "tally", who="Brune", from_=GATE, to=HIDDEN_PLACE, trips=2),
    step(
        "changed",
        "amend",
        entry="mistake",
        with_=step(None, "tally", who="Brune", from_=GATE, to=HIDDEN_PLACE, trips=9),
    ),
    step("played", "trip", who="Brune", to=HIDDEN_PLACE, total=60),
    step("renamed", "rename", name=HIDDEN_PLACE, to=LAIR),
    step("second-session", "session"),
    step("recalled", "recall", who="Brune", place=HIDDEN_PLACE, total=1, overrule="Asked anyway"),
    step("twin", "place", name=f"{CANARY} Valt", entrance="secret"),
    step("merged", "merge", name=f"{CANARY} Valt", into=LAIR),
    step("rumour", "note", text=f"Gold lies in [[{LAIR}]], past [[{GATE}]].", thread=True),
    step("settled", "note", text=f"[[{LAIR}]] has a dog.", thread=True),
    step("closed", "close", entry="settled"),
    step("drain", "entrance", place=BATHS, name=f"{CANARY} Drain", kind="secret"),
    step("shown", "discover", who="Brune", place=BATHS, entrance=f"{CANARY} Drain"),
    step("crept", "trip", who="Brune", from_=GATE, to=BATHS, exit=f"{CANARY} Drain", miles=1, total=90),
    step("blocked", "block", place=BATHS, entrance=f"{CANARY} Drain"),
    step("fall", "collapse", from_=GATE, to=HIDDEN_PLACE),
    step("third", "character", name="Colette", at=LAIR),
    step("held", "trip", who="Colette", to=BATHS, miles=1, outcome="lost", overrule="Shown the way"),
    step("fourth", "character", name="Dorian", at=GATE),
    step("own", "trip", who="Dorian", to=LAIR, total=1, overrule="Led by a rumour"),
]


@pytest.mark.once
@pytest.mark.long
def test_a_secret_entrance_is_named_nowhere_to_a_player_who_does_not_know_it(db):
    campaign = create_campaign("Undercroft", "catacombs")
    play(campaign, SECRET_DOOR)
    pat = Asker(player_of(campaign, HERO))

    given = answers(pat, campaign)

    assert naming(CANARY, given) == {}
    assert "a secret place" in pat.ask("get", TABLE).words
    for address in ("journal/?q={}", "places/?q={}", "paths/?q={}", "act/trip/refresh/?to={}"):
        hit, miss = (pat.ask("get", TABLE + address.format(word)).words.replace(word, "") for word in (PREFIX, "Qzqzq"))
        assert hit == miss
    assert LAIR in Asker(player_of(campaign, FRIEND)).ask("get", TABLE).words
    play(campaign, [step("told", "discover", who="Amiel", place=LAIR)])
    assert LAIR in pat.ask("get", TABLE).words


SECOND_THOUGHTS = [
    *(each for each in STORIES["catacombs"] if isinstance(each, dict)),
    step("lair", "place", name=LAIR),
    step("slip", "note", text=f"{CANARY} pays the ferryman."),
    step("hidden", "hide", entry="lair", note=CANARY),
    step("hidden-too", "hide", entry="slip"),
    step("held", "note", text=f"{CANARY} is the informer.", gm_only=True),
    step(
        "softened",
        "amend",
        entry="held",
        with_={"action": "note", "text": "Someone talks.", "gm_only": True},
        note=CANARY,
    ),
    step("shown", "reveal", entry="held"),
    step("own", "note", text=f"{CANARY} has a key.", gm_only=True),
    step("doubted", "retract", entry="own", note=CANARY),
    step("believed", "restore", entry="own", note=CANARY),
]


@pytest.mark.once
@pytest.mark.long
def test_neither_hiding_nor_revealing_shows_a_player_what_an_entry_said_in_secret(db):
    campaign = create_campaign("Undercroft", "catacombs")
    play(campaign, SECOND_THOUGHTS)
    given = answers(Asker(player_of(campaign, HERO)), campaign)
    assert naming("Someone talks.", given)
    assert naming(CANARY, given) == {}


@pytest.mark.once
def test_viewing_as_a_player_shows_the_gm_that_players_pages(db):
    campaign = create_campaign("Undercroft", "catacombs")
    play(campaign, STORIES["catacombs"])
    player = player_of(campaign, HERO)
    gm, pat = Asker(make_gm(campaign)), Asker(player)
    gm.client.post(f"{TABLE}members/{player.pk}/view-as/")
    for page in ("", "journal/", "sessions/1/", "charts/", "places/", "act/trip/"):
        seen, meant = (
            each.ask("get", TABLE + page).words.partition("<main")[2].partition("</main>")[0] for each in (gm, pat)
        )
        assert seen == meant != ""
