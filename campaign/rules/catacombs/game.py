"""The catacombs as a game: the rules and events of each subject, collected."""

from campaign.rules.catacombs import (
    characters,
    clock,
    discovery,
    entrances,
    house,
    paths,
    places,
    recap,
    report,
    supplies,
    trips,
    walks,
    world,
)
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.catacombs.tables import Rulings
from campaign.rules.events import SHARED_EVENTS
from campaign.rules.game import Game
from campaign.rules.shared import SHARED_RULES, rulings_rule

SUBJECTS = (trips, discovery, paths, walks, characters, places, clock, supplies, entrances, house)
RULES = [rule for subject in SUBJECTS for rule in subject.RULES]
LISTED_FIRST = ("trip", "bearings", "recall", "move")
"""Pages list the actions in the order of the rules, and these are the ones that players record most."""

GAME = Game(
    key="catacombs",
    title="Catacombs",
    blurb="Find the way beneath a city, and wear a path in by walking it.",
    credit="“Les Catacombes” is a fan's house rule for Pathfinder 1e. It is unofficial, and belongs to its author.",
    state=Catacombs,
    events=(*SHARED_EVENTS, *(event for subject in SUBJECTS for event in subject.EVENTS)),
    rules=(
        *sorted(RULES, key=lambda rule: rule.action.name_of() not in LISTED_FIRST),
        *SHARED_RULES,
        rulings_rule(Rulings),
    ),
    report=report.report,
    changes=report.changes,
    recap=recap.RECAP,
    listings={"paths": report.path_counts},
    timing=report.timing,
    aside=report.consequences,
    clock_setting=world.clock_setting,
    adopt_calendar=world.adopt_calendar,
    own_rules=world.own_rules,
    world=world.world,
    fit=house.fit,
)
