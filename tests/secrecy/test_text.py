"""No secret slips out in a sentence: from any text of any action, by any way out, whichever release stored it."""

import datetime

import pytest
from django.utils import timezone
from msgspec import structs

from campaign.campaigns import create_campaign
from campaign.ledger import corrections, draft, record, revision
from campaign.projections.rebuild import rebuild
from campaign.rules.actions import CORRECTIONS
from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from campaign.rules.fields import fields_of
from campaign.rules.game import get_game
from campaign.rules.links import Linker
from campaign.rules.parsing import Envelope
from campaign.viewer import Viewer
from tests.accounts.seats import make_gm
from tests.api.test_every_action import AFTERTHOUGHTS, OF_EVERY_GAME, OWN
from tests.discord.conftest import deliver, discord  # noqa: F401
from tests.discord.stand_in import ADDRESS
from tests.secrecy.asking import Asker, undone
from tests.secrecy.questions import answers
from tests.secrecy.stories import CANARY, HERO, VILLAIN, step
from tests.secrecy.test_kept_copies import KEPT
from tests.secrecy.test_secrets import TABLE, naming, player_of
from tracker.discord.messages import standing_message
from tracker.discord.webhooks import connect, read_address

# Each is typed by a GM with secrets, and then as the players are to read it.
LINE = (f"Hm %%{CANARY}%% [[{VILLAIN}|{CANARY}]]", "Hm someone")
TEXT = (
    f"Seen <!-- {CANARY} [[Amiel]] --> by [[{VILLAIN}]], [[Madame Sel]]."
    f"\n\n> [!secret]\n> [[{CANARY} Gang]]\n\n- %%{CANARY}",
    "Seen by someone, [[Madame Sel]].",
)
BARE = (f"{VILLAIN.lower()}’s dog. ", "someone’s dog. ")


def with_text(game, request, twin, *, bare):
    """With every field that its action declares as text filled in."""
    filled = dict(request)
    for field in (*fields_of((game.actions | CORRECTIONS)[request["action"]]), *fields_of(Envelope)):
        if field.is_text:
            filled[field.name] = LINE[twin] if field.kind == "name" else BARE[twin] * bare + TEXT[twin]
        elif field.kind == "action":
            filled[field.name] = with_text(game, request[field.name], twin, bare=bare)
    return filled


def evening(game, twin, *, bare):
    every_action = [*OF_EVERY_GAME, *OWN[game.key], step("gone", "retire", who="Bo"), *AFTERTHOUGHTS[:-2]]
    assert {each["action"] for each in every_action} >= {*game.actions}
    yield step("hero", "character", name="Amiel")
    yield step("villain", "character", name=VILLAIN, gm_only=True)
    for number, request in enumerate(every_action):
        yield {"id": f"entry-{number}"} | with_text(game, request, twin, bare=bare)
    yield step("played", "note", text=TEXT[twin], thread=True)
    yield step("second", "session", title=LINE[twin])
    if "deadline" in game.actions:
        yield step("soon", "deadline", name=LINE[twin], at="07:30")
        yield step("passed", "wait", minutes=3000)
    if twin == 0:
        yield step("hushed", "note", text=f"%%{CANARY}%%", thread=True)
        yield step("hidden", "note", text=f"> [!secret] {CANARY}", thread=True)
        yield step("shut", "close", entry="hidden")
        again = {"action": "note", "text": f"{TEXT[0]} again", "thread": True}
        yield step("more", "amend", entry="played", with_=again)


def as_release_1_1(monkeypatch):
    """It stored these texts as they were typed, and made no entry GM-only for their sake."""
    decide, correction = revision.decide, corrections.Correction

    def unlinked(*arguments):
        play, events = decide(*arguments)
        return structs.replace(play, links=None), events

    monkeypatch.setattr(Linker, "stored", lambda self, typed: typed)
    monkeypatch.setattr(revision, "decide", unlinked)
    monkeypatch.setattr(revision, "_is_all_secret", lambda *arguments: False)
    monkeypatch.setattr(corrections, "Correction", lambda *a, **k: correction(*a, **k | {"linked": False}))


def parting(one, other):
    at = next((at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), 0)
    return one != other and [each[max(0, at - 50) : at + 90] for each in (one, other)]


@pytest.mark.once
@pytest.mark.parametrize(("game", "is_old"), [("catacombs", False), ("sewers", False), ("catacombs", True)])
@pytest.mark.long
def test_a_player_gets_the_same_bytes_whatever_is_secret_in_a_text(db, monkeypatch, deliver, game, is_old):  # noqa: F811
    monkeypatch.setattr(timezone, "now", lambda moment=datetime.datetime.now(datetime.UTC): moment)  # noqa: B008
    monkeypatch.setattr(draft, "FAIR_DICE", lambda sides: 1)
    campaign = create_campaign("Undercroft", game)
    gm, pat = Asker(make_gm(campaign)), Asker(player_of(campaign, HERO))
    connect(campaign, read_address(ADDRESS), "entries")

    def ways_out(twin):
        with undone():
            campaign.refresh_from_db()
            with monkeypatch.context() as patch:
                if is_old:
                    as_release_1_1(patch)
                for request in evening(get_game(game), twin, bare=not is_old):
                    record(campaign, COMMAND_LINE, request)
            if is_old:
                rebuild(campaign)
                campaign.table_version = 1  # That release had already counted them.
                campaign.save()
            given = answers(pat, campaign) | {address: gm.ask("get", address).words for address in KEPT}
            given["chat"] = "\n".join([*deliver(), standing_message(Viewer.of(campaign, ONLOOKER))])
            for address in ("journal/?q=someone", "journal/?q=gang", "journal/?q=amiel", "journal/rats/"):
                given[address] = pat.ask("get", TABLE + address).words
            return given, gm.ask("get", f"{TABLE}journal/?q=gang").words

    (given, gms), (without, _) = ways_out(0), ways_out(1)

    leaks = {question: parting(without[question], given[question]) for question in given}
    assert not any(leaks.values()), "\n".join(f"{leak} {question}" for question, leak in leaks.items() if leak)
    assert naming(CANARY, given) == {}
    assert len(naming("Seen by someone", given)) > 10
    assert "Seen by someone" in given["chat"]
    assert f"{CANARY} Gang" in gms
    assert not [question for question, answer in given.items() if answer.startswith("5")]
