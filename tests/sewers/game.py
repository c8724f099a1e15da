"""A game in progress, for tests of its pages."""

from campaign.campaigns import create_campaign
from campaign.ledger import record, record_together
from campaign.viewer import Viewer
from tests.accounts.seats import make_gm, make_player

OPENING = [
    {"action": "session", "title": "Down we go"},
    {"action": "setup", "dice": [3, 1, 1], "objects": ["Helmet", "Raft", "Raft"]},
    {"action": "character", "name": "Dwarf", "at": "Flask Street"},
    {"action": "character", "name": "Thief", "at": "Cesspool"},
]


class Game:
    """Manholes at South Side Alley (to the upper drain), Flask Street and Guilds' Street."""

    def __init__(self, opening=OPENING):
        self.campaign = create_campaign("Drains", "sewers")
        self.gm = make_gm(self.campaign)
        self.url = f"/c/{self.campaign.slug}/"
        if opening:
            record_together(self.campaign, self.gm.actor, opening)

    @classmethod
    def crowded(cls, number):
        """In the first turn, with that many characters, and every counter kept."""
        game = cls()
        names = ["Dwarf", "Thief", "Monk", "Troll", "Prophetess", "Sorceress", "Minotaur", "Assassin"][:number]
        spaces = ["Flask Street", "Cesspool", "Catacombs", "Catacombs", "Chapel", "The Pentagram", "Tunnel", "Wharf"]
        for markers, (name, space) in enumerate(zip(names, spaces, strict=False)):
            game.do("character", name=name, at=space)
            if markers:
                game.do("stench", who=name, change=markers)
            game.do("gain", who=name, objects=["Sword", "Water Bottle"])
            for counter in ("life", "strength", "craft", "gold", "fate"):
                game.do("counter", who=name, name=counter, change=4)
        game.do("enemy", who="Thief", name="Ogre", kind="monster", outcome="lost")
        game.do("turn")
        return game

    def do(self, action, **fields):
        return record(self.campaign, self.gm.actor, {"action": action} | fields)

    def player(self, *names):
        return make_player(self.campaign, *names)

    @property
    def viewer(self):
        self.campaign.refresh_from_db()
        return Viewer.of(self.campaign, self.gm.actor)

    @property
    def report(self):
        return self.viewer.report()

    def id(self, name):
        return self.viewer.state.named(name)[0]

    def character(self, name):
        return next(each for each in self.report["characters"] if each["name"] == name)
