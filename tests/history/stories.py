"""Two short campaigns whose every figure can be checked by hand."""

from functools import cached_property

from django.urls import reverse

from campaign.campaigns import create_campaign
from campaign.ledger import record
from campaign.viewer import Viewer
from tests.accounts.seats import client_for, make_gm, make_player
from tests.history.pages import visit

PARTY = ["Amiel", "Brune"]


class Story:
    """`story.do("trip", who=...)` records as the GM. Write `from_` for `from`."""

    def __init__(self, game):
        self.campaign = create_campaign("Under the City", game)
        self.gm = make_gm(self.campaign)

    def do(self, action, by=None, **fields):
        request = {"action": action} | {key.rstrip("_"): value for key, value in fields.items()}
        return record(self.campaign, (by or self.gm).actor, request).id

    def trip(self, origin, to, total=14, who=PARTY, **fields):
        return self.do("trip", who=who, from_=origin, to=to, total=total, **{"miles": 3, "feet": 500} | fields)

    def viewer(self, member=None):
        self.campaign.refresh_from_db()
        return Viewer.of(self.campaign, (member or self.gm).actor)

    def told(self, entry):
        return self.viewer().journal.get(entry)

    def id(self, name):
        return self.viewer().state.named(name)[0]

    def trips(self, name):
        state = self.viewer().state
        return state.wear(self.id(name), state.path(self.id("Haven"), self.id("Sanctum"))).trips

    def url(self, route, *args):
        return reverse(route, args=[self.campaign.slug, *args])

    def page(self, route, *args, by=None, **query):
        return visit(by or self.as_gm, self.url(route, *args), **query)

    @cached_property
    def player(self):
        return make_player(self.campaign, self.viewer().characters()[0].name)

    @cached_property
    def as_gm(self):
        return client_for(self.gm)

    @cached_property
    def as_player(self):
        return client_for(self.player)


def catacombs_story():
    """The path is worn in by `tenth` in session 2, which `worn` then relies on. Its full DC is 27."""
    story = Story("catacombs")
    story.do("place", id="haven", name="Haven", entrance="logical")
    story.do("place", name="Sanctum", entrance="logical")
    story.do("character", id="amiel", name="Amiel", survival=5, at="Haven")
    story.do("character", name="Brune", at="Haven")
    story.do("session", id="one", title="First Steps", date="2026-03-06", game_date="3 Pharast")
    story.do("tally", id="tally", who="Amiel", from_="Haven", to="Sanctum", trips=8)
    story.trip("Haven", "Sanctum", 27, id="ninth", miles=2, river=True)
    story.do("note", id="rumour", text="The **ferryman** knows more than he says.")
    story.do("session", id="two", title="The Way Home")
    story.trip("Sanctum", "Haven", 28, id="tenth", miles=2)
    story.do("session", id="three")
    story.trip("Haven", "Sanctum", 14, id="worn", miles=2, route="illicit")
    story.do("session", id="four")
    story.do("place", name="Quarry")
    story.trip("Sanctum", "Quarry", 5, id="astray", who=["Brune"])
    story.do("session", id="five", title="Still Down There")
    return story


def sewers_story():
    story = Story("sewers")
    story.do("setup", dice=[1, 1, 1], objects=["Axe"])
    story.do("character", name="Troll", at="South Side Alley")
    story.do("session", title="Down the Drain")
    story.do("climb", who="Troll")
    story.do("stench", id="reek", who="Troll", change=5)
    story.do("drop", who="Troll", objects=["Sword", "Shield"])
    story.do("session")
    story.do("wash", who="Troll")
    story.do("take", who="Troll", at="Sewage Exhaust", objects=["Sword"])
    return story
