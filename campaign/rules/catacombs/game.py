"""The catacombs as a game: every action with its rule and its telling."""

from campaign.rules.catacombs import (
    actions,
    cast,
    counts,
    entrances,
    lore,
    map,
    narration,
    paths,
    recap,
    report,
    trips,
    world,
)
from campaign.rules.catacombs.clock import events as clock_events
from campaign.rules.catacombs.clock import rules as clock
from campaign.rules.catacombs.clock import telling
from campaign.rules.catacombs.events import EVENTS
from campaign.rules.catacombs.house import fitting
from campaign.rules.catacombs.house import rules as house
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.catacombs.tables import Rulings
from campaign.rules.events import SHARED_EVENTS
from campaign.rules.game import Game, Rule
from campaign.rules.shared import SHARED_RULES, rulings_rule

GAME = Game(
    key="catacombs",
    title="Catacombs",
    blurb="Find the way beneath a city, and wear a path in by walking it.",
    credit="“Les Catacombes” is a fan's house rule for Pathfinder 1e. It is unofficial, and belongs to its author.",
    state=Catacombs,
    events=(*SHARED_EVENTS, *EVENTS, *clock_events.EVENTS, house.HouseRulesChanged),
    rules=(
        Rule(
            actions.Trip,
            "Trip",
            trips.travel,
            narration.trip,
            open_to="party",
            arithmetic=narration.trip_arithmetic,
            result_as_told=narration.trip_result,
            decisive=("outcome", "path_changed"),
            dispute=narration.trip_dispute,
        ),
        Rule(
            actions.Bearings,
            "Take bearings",
            lore.take_bearings,
            narration.bearings,
            open_to="own",
            arithmetic=narration.roll_arithmetic,
        ),
        Rule(
            actions.Recall,
            "Recall an entrance",
            lore.recall,
            narration.recall,
            open_to="own",
            arithmetic=narration.roll_arithmetic,
            decisive=("recalled",),
            dispute=narration.roll_dispute,
        ),
        Rule(actions.Move, "Move with no roll", cast.move, narration.move, open_to="own"),
        Rule(actions.Discover, "Discover an entrance", lore.discover, narration.discover),
        Rule(actions.Tally, "Tally past trips", paths.tally, narration.tally),
        Rule(actions.Collapse, "Collapse a path", paths.collapse, narration.collapse),
        Rule(actions.Character, "Character", cast.describe_character, narration.character, open_to="anyone"),
        Rule(actions.Place, "Place", cast.describe_place, narration.place, open_to="anyone"),
        Rule(actions.Pin, "Pin a place", map.pin, narration.pin),
        Rule(actions.Scale, "Scale the map", map.scale, narration.scale),
        Rule(actions.Wait, "Time passes", clock.wait, telling.wait, open_to="own"),
        Rule(actions.Encounter, "Something happens", clock.encounter, telling.encounter),
        Rule(actions.Deadline, "Deadline", clock.set_deadline, telling.deadline, concerns=clock.ends_deadline),
        Rule(actions.Clock, "Set the clock", clock.set_clock, telling.clock, may_be_secret=False),
        Rule(actions.NewEntrance, "Add an entrance", entrances.add, narration.entrance),
        Rule(actions.Block, "Block a way", entrances.block, narration.block),
        Rule(actions.Unblock, "Unblock a way", entrances.block, narration.block, concerns=entrances.is_blocked),
        Rule(actions.HouseRules, "House rules", house.change, house.tell, may_be_secret=False),
        *SHARED_RULES,
        rulings_rule(Rulings),
    ),
    report=report.report,
    changes=report.changes,
    recap=recap.RECAP,
    listings={"paths": counts.path_counts},
    timing=telling.timing,
    own_rules=world.own_rules,
    world=world.world,
    fit=fitting.fit,
)
