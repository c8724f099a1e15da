"""Seeded campaigns of any length, with one cast and one set of places, played through the ledger."""

import random
from contextlib import suppress
from typing import Any, NamedTuple

from django.db import connection

from campaign import ledger
from campaign.campaigns import create_campaign
from campaign.models import Campaign
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.refusals import Refusal
from tests.accounts.seats import make_gm
from tracker.accounts.models import Member

CAST = ["Amiel", "Brune", "Colette", "Désirée", "Étienne", "Fleur"]
PLACES = [
    f"{kind} {spot}"
    for kind in ("Old", "Low", "Salt", "Quarry", "Chapel")
    for spot in ["Gate", "Well", "Stair", "Drain", "Cellar", "Arch"]
]
WORDS = [
    "rats",
    "smugglers",
    "torch",
    "flooded",
    "bones",
    "whispers",
    "patrol",
    "ladder",
    "rope",
    "bargain",
    "chalk",
    "echo",
    "cultist",
    "bribe",
    "fog",
]
SESSION = 40
CORRECT_EVERY = 100


class Campaigns(NamedTuple):
    """Each by its GM."""

    short: Member
    middling: Member
    long: Member

    @classmethod
    def played(cls, entries: int) -> "Campaigns":
        campaigns = cls(
            *(play(name, entries // share) for name, share in (("Short", 100), ("Middling", 10), ("Long", 1)))
        )
        if connection.vendor == "postgresql":  # As autovacuum would have, had this taken years and not a minute.
            with connection.cursor() as cursor:
                cursor.execute("VACUUM ANALYZE")
        return campaigns


def play(name: str, entries: int) -> Member:
    campaign, dice = create_campaign(name, "catacombs"), random.Random(7)
    kinds = ["public", "public", "logical", "unusual", "obscure"]
    opening = [{"action": "place", "name": place, "entrance": dice.choice(kinds)} for place in PLACES]
    opening += [{"action": "character", "name": who, "survival": 12, "at": PLACES[0]} for who in CAST]
    ledger.record_together(campaign, COMMAND_LINE, [*opening, {"action": "session"}])
    while campaign.head < entries:
        draft = ledger.Draft(campaign, COMMAND_LINE)
        numbers = range(campaign.head, min(campaign.head + CORRECT_EVERY - 1, entries))
        receipts = [draft.add(next_action(draft.state, dice, number)) for number in numbers]
        draft.commit()
        if campaign.head < entries:
            _correct(campaign, dice, dice.choice(receipts[-SESSION:]))
    return make_gm(campaign)


def next_action(state: Any, dice: random.Random, number: int) -> dict[str, Any]:
    """Mostly trips between neighbours; 13% notes, a sixth of them secret; and bearings, recalls and sessions."""
    chance, leader = dice.random(), next(iter(state.characters.values()))
    if number % SESSION == 0:
        return {"action": "session", "title": " ".join(dice.sample(WORDS, 2)).capitalize()}
    if chance < 0.13:
        return {"action": "note", "text": " ".join(dice.choices(WORDS, k=12)), "gm_only": chance < 0.02}
    if chance < 0.18:
        return {
            "action": "recall",
            "who": dice.choice(CAST),
            "place": dice.choice(PLACES),
            "d20": dice.randint(1, 20),
            "overrule": "A rumour",
        }
    if leader.lost and leader.lost.exits is None:
        return {"action": "bearings", "who": CAST[0], "d20": dice.randint(1, 20)}
    here = PLACES.index(state.name(leader.at or leader.lost.heading))
    trip = {"action": "trip", "who": CAST, "to": PLACES[(here + dice.choice([-2, -1, 1, 2])) % len(PLACES)]}
    return trip | {
        "route": dice.choice(["public", "illicit"]),
        "miles": dice.randint(1, 8) / 2,
        "d20": dice.randint(1, 20),
        "aid": 4,
    }


def _correct(campaign: Campaign, dice: random.Random, receipt: ledger.Receipt) -> None:
    assert receipt.play
    again = receipt.play.as_request() | {"note": "Put right"}
    correction = dice.choice(
        [
            {"action": "amend", "entry": receipt.id, "with": again},
            {"action": "insert", "before": receipt.id, "with": {"action": "note", "text": "Forgotten"}},
            {"action": "retract", "entry": receipt.id},
        ]
    )
    with suppress(Refusal):
        ledger.record(campaign, COMMAND_LINE, correction)
