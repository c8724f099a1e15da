"""Three pins in a right-angled triangle of 1.5, 2 and 2.5 miles, with the Wharf across the river."""

from campaign.ledger import record, record_together
from campaign.rules.actor import COMMAND_LINE
from campaign.viewer import Viewer

CITY = [
    {"action": "session"},
    {"action": "place", "name": "Gate"},
    {"action": "place", "name": "Baths", "entrance": "logical"},
    {"action": "place", "name": "Wharf"},
    {"action": "character", "name": "Amiel", "survival": 6, "at": "Gate"},
    {"action": "character", "name": "Brune", "survival": 2, "speed": 20, "at": "Gate"},
    {"action": "scale", "length": 200, "miles": 1},
    {"action": "pin", "place": "Gate", "x": 100, "y": 100, "bank": "left"},
    {"action": "pin", "place": "Baths", "x": 400, "y": 100, "bank": "left"},
    {"action": "pin", "place": "Wharf", "x": 400, "y": 500, "bank": "right"},
]


def found_the_city(campaign):
    record_together(campaign, COMMAND_LINE, CITY)
    return campaign


def do(campaign, action, **fields):
    return record(campaign, COMMAND_LINE, {"action": action} | {key.rstrip("_"): each for key, each in fields.items()})


def state_of(campaign):
    campaign.refresh_from_db()
    return Viewer.of(campaign, COMMAND_LINE).state


def id_of(campaign, name):
    return state_of(campaign).named(name)[0]
