"""Seeded campaigns, played through the ledger: ones like a real table's, and one at the documented limits."""

import random
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any

from campaign import ledger
from campaign.campaigns import create_campaign
from campaign.models import Campaign
from campaign.rules import limits
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.refusals import Refusal
from campaign.viewer import Viewer
from tests.accounts.seats import make_gm
from tracker.accounts.models import Member

Request = dict[str, Any]

CAST = ["Amiel", "Brune", "Colette", "Désirée", "Étienne", "Fleur"]
PLACES = [
    f"{kind} {spot}"
    for kind in ("Old", "Low", "Salt", "Quarry", "Chapel")
    for spot in ("Gate", "Well", "Stair", "Drain", "Cellar", "Arch", "Crypt", "Wharf", "Mill")
]
SECRET_PLACES = ["Viper Den", "Mint Vault", "Ossuary Door", "Heron Loft", "Ninth Cistern"]
PEOPLE = [f"{title} {name}" for title in ("Madame", "Brother", "Captain") for name in ("Sel", "Orme", "Vasse", "Tull")]
COMMON_WORDS = ["rats", "smugglers", "torch", "flooded", "bones", "patrol", "rope", "echo", "fog", "the", "and", "of"]
SYLLABLES = [start + end for start in "bdfglmnprstv" for end in ("a", "en", "il", "or", "ut")]
WORDS = [*COMMON_WORDS, *(one + other for one in SYLLABLES for other in SYLLABLES)]
FREQUENCIES = [1 / rank for rank in range(10, len(WORDS) + 10)]
"""As in real prose, a few words are everywhere and most are rare."""

SESSION = 40
LINKS_IN_A_NOTE = 40
TRIP = {"action": "trip", "who": CAST, "miles": 2, "total": 60, "feet": 500, "overrule": "Measuring"}
THERE_AND_BACK = [TRIP | {"from": one, "to": other} for one, other in (PLACES[:2], PLACES[1::-1])]


def usual() -> Member:
    return _shared("Usual", 2_000)


def long() -> Member:
    return _shared("Long", 20_000)


def _shared(name: str, entries: int) -> Member:
    gm = _played_once(name, entries)
    gm.campaign.refresh_from_db()
    return gm


def play(name: str, entries: int) -> Member:
    """Gives its GM. One entry in a hundred is a correction."""
    campaign, dice = create_campaign(name, "catacombs"), random.Random(7)
    ledger.record_together(campaign, COMMAND_LINE, _opening(dice))
    actions = _actions(dice)
    while campaign.head < entries:
        receipts = ledger.record_together(campaign, COMMAND_LINE, islice(actions, min(99, entries - campaign.head)))
        if campaign.head < entries:
            _correct(campaign, dice, dice.choice(receipts[-SESSION:]))
    return make_gm(campaign)


_played_once = cache(play)


def _opening(dice: random.Random) -> Iterator[Request]:
    kinds = ["public", "public", "logical", "unusual", "obscure"]
    yield from ({"action": "place", "name": place, "entrance": dice.choice(kinds)} for place in PLACES)
    yield from ({"action": "place", "name": place, "entrance": "secret"} for place in SECRET_PLACES)
    yield from ({"action": "character", "name": who, "survival": 12, "at": PLACES[0]} for who in CAST)
    yield {"action": "discover", "who": CAST[0], "place": SECRET_PLACES[0]}
    yield {"action": "clock", "at": "21 Arodus 4723 18:00"}


def _actions(dice: random.Random) -> Iterator[Request]:
    """A session is six long notes, one of them GM-only, and then mostly trips between neighbouring places."""
    here = 0
    for session in range(1, limits.SESSION):
        yield {"action": "session", "title": prose(dice, 2)}
        for number in range(6):
            note = {"action": "note", "id": f"note-{session}-{number}", "text": long_note(dice)}
            yield note | {"gm_only": number == 0, "thread": number == 1}
        yield (
            {"action": "close", "entry": f"note-{session - 20}-1"} if session > 20 else {"action": "wait", "minutes": 5}
        )
        yield {"action": "deadline", "name": f"Alarm {session % 5}", "at": "06:00", "gm_only": session % 5 == 0}
        yield {"action": "encounter", "who": CAST, "text": prose(dice, 8), "minutes": 10}
        for _ in range(SESSION - 14):
            origin, here = here, (here + dice.choice([-2, -1, 1, 2])) % len(PLACES)
            trip = {"action": "trip", "who": CAST, "from": PLACES[origin], "to": PLACES[here]}
            yield trip | {"miles": dice.randint(1, 8) / 2, "total": dice.randint(45, 60), "feet": 500}
        yield trip | {"from": PLACES[here], "to": PLACES[origin], "route": "illicit", "miles": 2, "total": 1}
        yield {"action": "bearings", "who": CAST[0], "total": 20}
        yield trip | {"from": "Lost", "miles": 1, "total": 60, "feet": 500}
        yield {"action": "wait", "until": "08:00"}


def prose(dice: random.Random, words: int) -> str:
    return " ".join(dice.choices(WORDS, FREQUENCIES, k=words)).capitalize()


def long_note(dice: random.Random) -> str:
    """About 2,200 characters, in five paragraphs."""
    names = dice.choices([*CAST, *PLACES, *SECRET_PLACES, *PEOPLE], k=LINKS_IN_A_NOTE)
    sentences = [f"{prose(dice, 4)} [[{name}]] {prose(dice, 3).lower()}." for name in names]
    return "\n\n".join(" ".join(sentences[start : start + 8]) for start in range(0, LINKS_IN_A_NOTE, 8))


def _correct(campaign: Campaign, dice: random.Random, receipt: ledger.Receipt) -> None:
    assert receipt.play
    amend = {"action": "amend", "entry": receipt.id, "with": receipt.play.as_request() | {"note": "Put right"}}
    insert = {"action": "insert", "before": receipt.id, "with": {"action": "note", "text": "Forgotten"}}
    with suppress(Refusal):
        ledger.record(campaign, COMMAND_LINE, dice.choice([amend, insert]))


def early_trip(gm: Member) -> str:
    """The id of the first trip of session 1 that still stands."""
    lines = (each.report() for each in Viewer.of(gm.campaign, gm.actor).journal.all())
    return next(line["id"] for line in lines if line["action"] == "trip" and not line["retracted"])


def play_at_the_limits(name: str) -> Member:
    """As many characters and places as a campaign holds. Every place is pinned, and everyone has 750 paths."""
    campaign, dice = create_campaign(name, "catacombs"), random.Random(11)
    cast, spots = [f"Delver {n}" for n in range(limits.CHARACTERS)], [f"Cellar {n}" for n in range(limits.PLACES)]
    ways = [{"from": spots[number - 1], "to": spot} for number, spot in enumerate(spots)]
    actions: list[Request] = [{"action": "scale", "length": 100, "miles": 1}]
    for spot in spots:
        actions.append({"action": "place", "name": spot, "entrance": dice.choice(["public", "logical", "obscure"])})
        actions.append({"action": "pin", "place": spot, **{axis: dice.randrange(10_000) / 10 for axis in "xy"}})
    actions += [{"action": "character", "name": who, "survival": dice.randint(0, 15)} for who in cast]
    actions += [{"action": "tally", "who": dice.sample(cast, 30), **way, "trips": dice.randint(1, 12)} for way in ways]
    actions.append({"action": "note", "text": "A secret.", "gm_only": True})
    for _ in range(SESSION):
        party = dice.sample(cast, len(CAST))
        actions += [{"action": "session"}, *(TRIP | way | {"who": party} for way in dice.choices(ways, k=SESSION))]
    ledger.record_together(campaign, COMMAND_LINE, actions)
    return make_gm(campaign)
