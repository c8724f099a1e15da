"""Deciding a trip."""

from typing import Any

from msgspec import structs

from campaign.rules.catacombs import entrances, rolls, tables
from campaign.rules.catacombs.actions import Trip
from campaign.rules.catacombs.clock.rules import passing
from campaign.rules.catacombs.events import EntranceSet, PathChanged, PlaceNamed
from campaign.rules.catacombs.house.rows import SECRET, value_of
from campaign.rules.catacombs.house.tables import House
from campaign.rules.catacombs.narration import way_into
from campaign.rules.catacombs.navigation import Course, plot
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.catacombs.travelled import Travelled
from campaign.rules.events import Event
from campaign.rules.play import Decision
from campaign.rules.prose import counted, listed, said_of
from campaign.rules.refusals import Invalid
from campaign.rules.scene import Scene


def travel(scene: Scene[Catacombs], trip: Trip) -> Decision:
    leader = scene.state.characters[trip.navigator or trip.who[0]]
    entrances.named_for(scene, trip.origin or leader.at or "", trip.entrance, "entrance")
    entrances.named_for(scene, trip.to, trip.exit, "exit")
    course, house = plot(scene.state, trip), scene.state.house
    trip = course.trip
    if course.origin:
        scene.use(course.origin)
    navigator, dc = scene.state.characters[course.navigator], course.dc
    total, margin, roll = None, None, list[rolls.Part]()
    if rolls.has_roll(trip):
        if course.miles is None or dc is None:
            why = "none is known for this path yet" if course.origin else "from Lost there is no usual figure"
            raise Invalid(f"The {'kilometres' if house.unit == 'km' else 'miles'} are needed: {why}.", house.unit)
        trip = rolls.cast(scene, trip, course.navigator)
        total, roll = rolls.summed(trip, navigator, house)
        margin = total - dc
    elif trip.outcome is None:
        raise Invalid(f"Give a total or a d20, {'take 10, ' * house.take10}or say what the outcome was.", "total")

    for rule in broken_rules(course, trip.skill):
        scene.object(rule)
    by_the_dice = None if margin is None else "arrived" if margin >= 0 else "lost"
    if by_the_dice and trip.outcome not in (None, by_the_dice, "turned_back"):
        scene.object(f"A total of {total} against DC {dc} {'arrives' if by_the_dice == 'arrived' else 'is Lost'}.")
    outcome = trip.outcome or by_the_dice
    arrived, lost = outcome == "arrived", outcome == "lost"
    changed = lost and margin is not None and course.changes_path(margin)
    events = _name_the_exit(scene, course, trip.exit_name) if arrived and trip.exit_name else []
    if scene.judging:  # A correction judges every later trip, and the time and the telling are most of the work.
        return Decision(trip, result={"dc": dc, "total": total, "outcome": outcome, "path_changed": changed})

    walked = course.minutes(margin if arrived else 0, arrived=not lost) if trip.minutes is None else trip.minutes
    minutes = walked + (trip.encounter_minutes or 0)
    feet = _feet(scene, course) if arrived else None
    travelled = _travelled(scene, course, minutes, arrived=arrived)
    events += [travelled, PathChanged(course.path, trip.who)] if changed and course.path else [travelled]
    result = {
        "dc": dc,
        "parts": [part._asdict() for part in course.parts],
        "well_worn": course.well_worn,
        "total": total,
        "margin": margin,
        "outcome": outcome,
        "speed": str(course.speed(margin if arrived else 0)),
        "minutes": minutes,
        "exit_dice": course.distance and str(course.distance),
        "feet": feet,
        "path_changed": changed,
        "reminders": reminders(house, trip.pace, walked),
    }
    filled = structs.replace(
        trip,
        navigator=course.navigator,
        origin=course.origin or tables.LOST,
        miles=course.miles,
        river=course.river,
        feet=trip.feet if feet is None else feet,
    )
    met = _encounter(scene, trip.route)
    aside = passing(scene, trip.who, minutes) | (met if scene.actor.is_gm else {})
    return Decision(filled, events, result, _detail(course, travelled, roll) | met, aside)


def broken_rules(course: Course, skill: tables.Skill | None) -> list[str]:
    """The objections to a course that do not wait on the dice."""
    state, trip = course.state, course.trip
    navigator, name = state.characters[course.navigator], state.name(course.navigator)
    lost = {who: each for who in trip.who if (each := state.characters[who].lost)}
    if course.origin:
        astray, rule = list(lost), "is Lost, and can only set out from Lost."
    else:
        astray, rule = [who for who in trip.who if who not in lost], "is not Lost, so cannot set out from Lost."
    broken = [said_of([*map(state.name, astray)], rule)] if astray else []
    if not course.origin and all(each.exits is None for each in lost.values()):
        broken.append("Those who are Lost must take bearings before they set out again.")
    for end in course.ends.values():
        if end.kind == SECRET and not end.is_known_to(state, course.navigator):
            which = state.name(end.named) if end.named else "the one"
            which += f" at {state.name(end.place)}"
            broken.append(f"A Secret entrance must be discovered first, and {name} has not found {which}.")
    broken += blocks_on(course, state) if trip.outcome != "turned_back" else []
    if state.house.in_unit(course.miles or 0) > state.house.widest:
        broken.append(f"The catacombs are only {state.house.width} across.")
    untrained = skill == "engineering" and skill not in navigator.trained
    if untrained and (course.dc or 0) > tables.UNTRAINED_ENGINEERING_DC:
        broken.append(f"Above DC {tables.UNTRAINED_ENGINEERING_DC}, engineering needs training, and {name} has none.")
    return broken


def blocks_on(course: Course, state: Catacombs) -> list[str]:
    """What is in its way in that state, which may know more than the course's own."""
    path = course.path if course.path in state.blocked else None
    found = [f"The path between {listed(sorted(map(state.name, path)))} is blocked."] if path else []
    for end in course.ends.values():
        if end.is_blocked(state):
            found.append(f"{way_into(end.place, end.way, state.name, 'The')} is blocked.")
    return found


def _encounter(scene: Scene[Catacombs], route: str) -> dict[str, str]:
    """What the GM's list for the route turns up. A correction keeps what came up at the time."""
    if scene.replaces and isinstance(scene.replaces.action, Trip):
        return {key: text for key, text in scene.replaces.detail.items() if key == "encounter"}
    lists = (scene.unredacted if isinstance(scene.unredacted, Catacombs) else scene.state).house.encounters
    for row in lists if scene.has_dice and not scene.present else ():
        if value_of(row.route) == route and scene.roll(100) <= row.chance:
            return {"encounter": row.list[scene.roll(len(row.list)) - 1]}
    return {}


def reminders(house: House, pace: tables.Pace, minutes: int) -> list[str]:
    found = []
    if house.edition == "pathfinder" and pace == "hustle" and minutes > tables.HUSTLE_MINUTES:
        found.append("Hustling past one hour deals nonlethal damage: 1 in the second hour, doubling each hour after.")
    if minutes > tables.MARCH_MINUTES:
        found.append(f"Going on past {counted(tables.MARCH_MINUTES // 60, 'hour')} is a forced march.")
    return found


def _feet(scene: Scene[Catacombs], course: Course) -> int | None:
    """None where nobody rolled it at the time, and a correction does not make up for that."""
    if course.trip.feet is not None:
        return course.trip.feet
    if (distance := course.distance) is None:
        return 0
    played = scene.replaces.result if scene.replaces else {}
    if not scene.has_dice or (played.get("outcome") == "arrived" and played["feet"] is None):
        return None
    return distance.feet * sum(scene.roll(distance.sides) for _ in range(distance.dice))


def _name_the_exit(scene: Scene[Catacombs], course: Course, name: str) -> list[Event]:
    place, new = scene.find_or_introduce(name, "place")
    if not new:
        raise Invalid(f"There is already a place called {scene.name(place)}. Make it the destination.", "exit_name")
    return [PlaceNamed(place, name), EntranceSet(place, course.exit)]


def _travelled(scene: Scene[Catacombs], course: Course, minutes: int, *, arrived: bool) -> Travelled:
    state, trip, own, named_exit = course.state, course.trip, course.own_ends, scene.introduced
    own_exit = "exit" in own or named_exit is not None
    river_answered = trip.river is not None or course.path in state.rivers
    return Travelled(
        who=trip.who,
        navigator=course.navigator,
        origin=course.origin,
        to=named_exit if trip.to == tables.AN_EXIT else trip.to,
        minutes=minutes,
        miles=course.miles,
        river=course.river if river_answered else None,
        route=trip.route,
        pace=trip.pace,
        arrived=arrived,
        own_entrance=course.origin is None or "entrance" in own,
        own_exit=own_exit,
        measured=course.measured,
        entrance=None if "entrance" in own else course.origin and course.ends["entrance"].value,
        exit=None if own_exit else trip.exit or course.exit,
        close_entrance=trip.close_entrance,
        close=trip.close,
        turned_back=trip.outcome == "turned_back",
        encounter=None if trip.encounter_minutes is None else scene.line_id,
    )


def _detail(course: Course, travelled: Travelled, roll: list[rolls.Part]) -> dict[str, Any]:
    state = course.state
    wear = {who: state.wear(who, course.path) for who in travelled.credited(state)} if course.path else {}
    finishing = {who: each.status for who, each in wear.items() if each.to_go == 1}
    uneven = len({state.characters[who].speed for who in travelled.who}) > 1
    detail = {
        "roll": roll,
        "own_ends": [end for end in course.own_ends if getattr(course.trip, end)],
        "unit": state.house.unit if state.house.unit != "miles" else None,
        "slowest": course.slowest if uneven else None,
        "worn_in": [who for who, status in finishing.items() if status == "learning"],
        "relearnt": [who for who, status in finishing.items() if status == "relearning"],
    }
    return {key: value for key, value in detail.items() if value}
