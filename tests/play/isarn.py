"""A small campaign of the catacombs."""

from campaign.campaigns import create_campaign
from campaign.ledger import record, record_together
from campaign.viewer import Viewer
from tests.accounts.seats import make_gm, make_player

PARTY = ["Amiel", "Brune"]
OPENING = [
    {"action": "place", "name": "Haven"},
    {"action": "place", "name": "Sanctum", "entrance": "logical"},
    {"action": "place", "name": "Quarry Gate"},
    {"action": "character", "name": "Amiel", "survival": 8, "trained": ["survival"], "at": "Haven"},
    {"action": "character", "name": "Brune", "speed": 20, "at": "Haven"},
    {"action": "session"},
]


class Isarn:
    def __init__(self, opening=OPENING):
        self.campaign = create_campaign("Isarn", "catacombs")
        self.gm = make_gm(self.campaign)
        self.do_all(opening)

    def seat(self, *characters):
        return make_player(self.campaign, *characters)

    def do(self, action, by=None, **fields):
        request = {"action": action} | {name.rstrip("_"): value for name, value in fields.items()}
        return record(self.campaign, (by or self.gm).actor, request)

    def do_all(self, requests):
        if requests := list(requests):
            record_together(self.campaign, self.gm.actor, requests)

    def trip(self, to="Sanctum", **fields):
        return self.do("trip", **{"who": PARTY, "to": to, "miles": 2, "total": 30} | fields)

    @property
    def viewer(self):
        self.campaign.refresh_from_db()
        return Viewer.of(self.campaign, self.gm.actor)

    @property
    def entries(self):
        return self.campaign.entries.count()

    @property
    def last(self):
        return self.viewer.journal.page(size=1).lines[0]

    def id(self, name):
        return self.viewer.state.named(name)[0]

    def character(self, name):
        return next(each for each in self.viewer.report()["characters"] if each["name"] == name)
