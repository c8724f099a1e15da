"""Making a trip: its event, its rule and its sentence. What comes before the roll is in `navigation`."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from msgspec import structs

from campaign.rules.catacombs import entrances, rolls, tables
from campaign.rules.catacombs.chases import Departure, start_of, tell_leaving
from campaign.rules.catacombs.clock import list_encounter
from campaign.rules.catacombs.navigation import Course, Trip, broken_rules, plot
from campaign.rules.catacombs.paths import PathChanged, tell_milestones
from campaign.rules.catacombs.places import EntranceSet, PlaceNamed
from campaign.rules.catacombs.state import Catacombs, Habit, Lost, Path, Traveller, path_between
from campaign.rules.catacombs.tables import (
    AN_EXIT,
    LOST,
    Closeness,
    EntranceKind,
    House,
    Pace,
    RouteName,
    label,
    value_of,
    with_article,
)
from campaign.rules.catacombs.units import length, read_distance, short_length, unit_of
from campaign.rules.events import Event
from campaign.rules.game import Result, Rule
from campaign.rules.names import is_id
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import counted, duration, sentences
from campaign.rules.refusals import Invalid


class Travelled(Event, frozen=True, tag="travelled.1"):
    """A trip as it came out. Most of a replay is spent applying these."""

    who: tuple[str, ...]
    navigator: str
    origin: str | None
    """None from Lost."""
    to: str | None
    """None for an exit that is no place."""
    minutes: int
    miles: float | None = None
    river: bool | None = None
    route: RouteName = "public"
    pace: Pace = "walk"
    arrived: bool = True
    own_entrance: bool = True
    own_exit: bool = True
    measured: bool = False
    """The miles came from the map, which goes on answering for this path."""
    entrance: EntranceKind | None = None
    """A kind or a named entrance's id, where it is not the place's own. So is `exit`."""
    exit: EntranceKind | None = None
    close_entrance: Closeness | None = None
    close: Closeness | None = None
    turned_back: bool = False
    encounter: str | None = None
    """The id of its own entry, where that tells of something that happened on the way."""
    walk_minutes: int = 0
    """From the exit, after the `minutes` underground."""
    departure: Departure | None = None

    def apply(self, state: Catacombs) -> None:
        trip = self._as_merged(state) if state.merged else self
        origin, to, path = trip.origin, trip.to, None
        if origin and to and origin != to:
            path = path_between(origin, to)
            trip._remember(state, path, to)
        leaves = trip.departure.time(state, trip.who) if trip.departure else None
        state.go(trip.who, trip.minutes + trip.walk_minutes, trip.minutes, leaves, trip=True)
        trip._take_travellers(state, path)
        if state.entrances and not trip.turned_back:
            trip._teach(state)

    def _as_merged(self, state: Catacombs) -> "Travelled":
        origin, to = self.origin and state.canonical(self.origin), self.to and state.canonical(self.to)
        navigator = state.canonical(self.navigator)
        return structs.replace(self, who=state.party(self.who), navigator=navigator, origin=origin, to=to)

    def _remember(self, state: Catacombs, path: Path, to: str) -> None:
        route = state.route_or_usual(self.route)
        entrance, exit = self.entrance and _way(state, self.entrance), self.exit and _way(state, self.exit)
        state.habits.pop(path, None)
        state.habits[path] = Habit(
            to, self.who, self.navigator, route, self.pace, entrance, exit, self.close_entrance, self.close
        )
        if self.miles is not None and not self.measured:
            state.miles[path] = self.miles
        if self.river is not None:
            state.rivers[path] = self.river
        if self.encounter:
            list_encounter(state, path, self.encounter)

    def _take_travellers(self, state: Catacombs, path: Path | None) -> None:
        origin, arrived_at = self.origin, self.to if self.arrived else None
        characters, for_all = state.characters, state.rulings.credit == "travellers"
        for who in self.who:
            if (traveller := characters.get(who)) is None:
                continue
            traveller.minutes += self.minutes
            traveller.last_path = path
            if self.turned_back:
                continue
            if origin:
                (traveller.knows if self.own_entrance else traveller.visited).add(origin)
            if arrived_at:
                traveller.at, traveller.arrived = arrived_at, traveller.time
                if traveller.lost or traveller.came_up_by:
                    traveller.lost = traveller.came_up_by = None
                (traveller.knows if self.own_exit else traveller.visited).add(arrived_at)
                if path and (for_all or who == self.navigator):
                    traveller.trips[path] = traveller.trips.get(path, 0) + 1
                    if path in traveller.owed:
                        traveller.relearn(path, 1)
            elif self.arrived:
                traveller.at, traveller.lost, traveller.came_up_by = None, None, state.kind_or_usual(self.exit or "")
            else:
                self._lose(state, traveller)

    def _lose(self, state: Catacombs, traveller: Traveller) -> None:
        if not self.origin and (was := traveller.lost):
            heading = self.to or was.heading
            first = was.goal if was.goal != heading else None
            traveller.lost = structs.replace(
                was, heading=heading, first_heading=first, party=self.who, exits=None, tries=was.tries + 1
            )
        elif bound_for := self.to or traveller.at:
            route = state.route_or_usual(self.route)
            traveller.lost = Lost(bound_for, self.origin or traveller.at, self.miles, route, self.who)
            traveller.at, traveller.came_up_by, traveller.lost_for = None, None, 0

    def _teach(self, state: Catacombs) -> None:
        for end in (self.entrance, self.exit if self.arrived else None):
            if end and end in state.entrances:
                for traveller in state.present(self.who):
                    traveller.learn(end)

    def credited(self, state: Catacombs) -> Iterable[str]:
        if not (self.arrived and self.origin):
            return ()
        return self.who if state.rulings.credit == "travellers" else (self.navigator,)


def _way(state: Catacombs, end: str) -> str | None:
    """None where a correction has taken that entrance or kind away."""
    return end if end in state.entrances or end in state.house.entrance_table else None


def travel(scene: Scene[Catacombs], trip: Trip) -> Decision:
    leader = scene.state.characters[trip.navigator or trip.who[0]]
    entrances.use_entrance(scene, trip.origin or leader.at or "", trip.entrance, "entrance")
    entrances.use_entrance(scene, trip.to, trip.exit, "exit")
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
        trip = rolls.make_roll(scene, trip, course.navigator)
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
    if scene.judging:  # A correction judges every later trip, and its time and detail are most of the work.
        return Decision(trip, result={"dc": dc, "total": total, "outcome": outcome, "path_changed": changed})

    start = start_of(scene, trip.who, trip.leaves)
    feet = _feet(scene, course) if arrived else None
    walked = course.minutes(margin if arrived else 0, arrived=not lost) if trip.minutes is None else trip.minutes
    walk, least = 0, 0
    if trip.minutes is None and not start.is_old:
        walk, least = course.walk_minutes(feet or 0), course.least_if_lost * lost
    minutes = max(walked, least) + (trip.encounter_minutes or 0)
    travelled = _travelled(scene, course, minutes, walk, start.departure, arrived=arrived)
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
        "walk_minutes": walk,
        "exit_dice": course.distance and str(course.distance),
        "feet": feet,
        "path_changed": changed,
        "reminders": reminders(house, trip.pace, walked),
    }
    filled = structs.replace(
        trip,
        navigator=course.navigator,
        origin=course.origin or LOST,
        miles=course.miles,
        river=course.river,
        feet=trip.feet if feet is None else feet,
        leaves=start.leaves,
    )
    met = _encounter(scene, trip.route)
    detail = _detail(course, travelled, roll) | start.detail | met | ({"least": least} if least > walked else {})
    return Decision(filled, events, result, detail, met if scene.actor.is_gm else {})


def _encounter(scene: Scene[Catacombs], route: str) -> dict[str, str]:
    """What the GM's list for the route turns up. A correction keeps what came up at the time."""
    if scene.replaces and isinstance(scene.replaces.action, Trip):
        return {key: text for key, text in scene.replaces.detail.items() if key == "encounter"}
    lists = (scene.unredacted if isinstance(scene.unredacted, Catacombs) else scene.state).house.encounters
    for row in lists if scene.has_dice and not scene.present else ():
        if value_of(row.route) == route and scene.roll(100) <= row.chance:
            return {"encounter": row.list[scene.roll(len(row.list)) - 1]}
    return {}


def reminders(house: House, pace: Pace, minutes: int) -> list[str]:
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


def _travelled(
    scene: Scene[Catacombs], course: Course, minutes: int, walk: int, departure: Departure | None, *, arrived: bool
) -> Travelled:
    state, trip, own, named_exit = course.state, course.trip, course.own_ends, scene.introduced
    own_exit = "exit" in own or named_exit is not None
    river_answered = trip.river is not None or course.path in state.rivers
    return Travelled(
        who=trip.who,
        navigator=course.navigator,
        origin=course.origin,
        to=named_exit if trip.to == AN_EXIT else trip.to,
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
        walk_minutes=walk,
        departure=departure,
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
        "walk": state.now is not None and travelled.walk_minutes,
        "worn_in": [who for who, status in finishing.items() if status == "learning"],
        "relearnt": [who for who, status in finishing.items() if status == "relearning"],
    }
    return {key: value for key, value in detail.items() if value}


SPEED_NAMES = {"1/8": "one-eighth speed", "1/4": "quarter speed", "1/2": "half speed", "3/4": "three-quarter speed"}


def tell_trip(play: Play[Trip], namer: Namer) -> str:
    result, walk = play.result, play.detail.get("walk")
    on_foot = f", {duration(walk)} on foot" if walk else ""
    return sentences(
        _journey(play, namer),
        tell_leaving(play.action.leaves),
        _roll_and_time(play, namer) if result["outcome"] != "turned_back" else None,
        f"They came up {short_length(result['feet'], unit_of(play))} away{on_foot}." if result["feet"] else None,
        "The tunnels have changed: the path must be relearnt." if result["path_changed"] else None,
        *tell_milestones(play, namer),
    )


def destination(trip: Trip, name: Callable[[str], str], named_exit: str | None = None) -> str:
    """`named_exit` is the place that the trip brought into the story, if it did."""
    if trip.to == AN_EXIT and not named_exit:
        return f"{with_article(trip.exit or 'public')} exit"
    return name(named_exit or trip.to)


def variations(trip: Trip, own_ends: Collection[str], name: Callable[[str], str]) -> list[str]:
    """Whatever differs from a walk between two places' own entrances."""
    ends = [("in", "entrance", trip.entrance, trip.close_entrance)] if trip.origin != LOST else []
    ends += [("out", "exit", trip.exit, trip.close)] if trip.to != AN_EXIT else []
    found = []
    for way, end, kind, close in ends:
        other = kind if end not in own_ends else None
        if other and is_id(other, "entrance"):
            found.append(f"{way} by {name(other)}" + (f" ({close.replace('_', ' ')})" if close else ""))
        elif close:
            found.append(sentences(f"{way} by a {close.replace('_', ' ')}", other and label(other), end))
        elif other:
            found.append(f"{way} by {with_article(other)} {end}")
    found += ["at a hustle"] * (trip.pace == "hustle")
    found += {1: ["with advantage"], 0: [], -1: ["with disadvantage"]}[trip.advantage - trip.disadvantage]
    return found + [each if isinstance(each, str) else f"{each.name} {each.dc:+}" for each in trip.modifiers]


def _journey(play: Play[Trip], namer: Namer) -> str:
    action = play.action
    leader, to = namer.name(action.navigator or action.who[0]), destination(action, namer.name, play.introduced)
    others = namer.names(who for who in action.who if who != action.navigator)
    origin = None if action.origin in (None, LOST) else namer.name(str(action.origin))
    unsaid = [*play.detail.get("own_ends", ()), *_secret_ends(play, namer)]
    unusual = "".join(f", {each}" for each in variations(action, unsaid, namer.name))
    route = f"{with_article(action.route)} route{unusual}"
    if play.result["outcome"] == "turned_back":
        after = f" after {duration(play.result['minutes'])}" if play.result["minutes"] else ""
        way = f"from {origin} for {to}" if origin else f"for {to}"
        return f"{namer.names(action.who)} set out {way} by {route}, and turned back{after}."
    if play.result["outcome"] == "lost":
        party = namer.names(action.who)
        if origin:
            return f"{party} got Lost between {origin} and {to}, on {route}."
        return f"{party} tried for {to}{unusual}{',' * bool(unusual)} and got Lost again."
    if origin:
        return f"{leader} {f'led {others}' if others else 'went'} from {origin} to {to} by {route}."
    return f"{leader} {f'led {others}' if others else 'found the way'} out to {to} by {route}."


def _secret_ends(play: Play[Trip], namer: Namer) -> list[str]:
    """Those at an entrance that the reader has not found. To mention one would say which place has it."""
    ends = {"entrance": play.action.entrance, "exit": play.action.exit}
    return [end for end, way in ends.items() if way in play.names and namer.withholds(way)]


def _roll_and_time(play: Play[Trip], namer: Namer) -> str:
    result, slowest = play.result, play.detail.get("slowest")
    margin, time = result["margin"], ""
    if result["minutes"] and result["outcome"] == "lost":
        time = f"{duration(result['minutes'])} in the dark"
    elif result["minutes"]:
        pace = f" at {namer.name(slowest)}'s pace" if slowest else ""
        time = f"{SPEED_NAMES[result['speed']]}, {duration(result['minutes'])}{pace}"
    if margin is None:
        return time and f"{time[0].upper()}{time[1:]}."
    dc = f"DC {result['dc']}"
    roll = f"Beat {dc} by {margin}" if margin > 0 else f"Missed {dc} by {-margin}" if margin else f"Just met {dc}"
    return f"{roll}: {time}." if time else f"{roll}."


def trip_result(play: Play[Trip], namer: Namer) -> Result:
    return play.result | {"parts": []} if _secret_ends(play, namer) else play.result


def trip_arithmetic(play: Play[Trip], namer: Namer) -> list[tuple[str, str]]:
    result = trip_result(play, namer)
    rows = rolls.sum_rows([(part["label"], part["value"]) for part in result["parts"]])
    rows += [("DC", str(result["dc"]))] if rows else []
    rows += rolls.roll_arithmetic(play, namer)
    if play.action.miles is not None:
        how = f"{length(play.action.miles, unit_of(play))} at {SPEED_NAMES[result['speed']]}"
        how += ", hustling" * (play.action.pace == "hustle") + ", Lost on the way" * (result["outcome"] == "lost")
        how = "A failed try from Lost, at the least" if "least" in play.detail else how
        rows.append((how, duration(result["minutes"] - (play.action.encounter_minutes or 0))))
    if play.action.encounter_minutes:
        rows.append(("An encounter", duration(play.action.encounter_minutes)))
    if result["feet"]:
        dice, unit = read_distance(result["exit_dice"] or ""), unit_of(play)
        rows.append((f"Exit ({dice.in_words(unit)})" if dice else "Exit", short_length(result["feet"], unit)))
    if walk := play.detail.get("walk"):
        rows.append(("The walk from the exit", duration(walk)))
    return rows


def trip_dispute(was: Result, now: Result) -> str:
    tunnels = f"The tunnels would {'now' if now['path_changed'] else 'no longer'} have changed."
    return sentences(tunnels if was["outcome"] == now["outcome"] else None, rolls.roll_dispute(was, now))


RULES = (
    Rule(
        Trip,
        "Trip",
        travel,
        tell_trip,
        open_to="party",
        arithmetic=trip_arithmetic,
        result_as_told=trip_result,
        decisive=("outcome", "path_changed"),
        dispute=trip_dispute,
    ),
)
EVENTS = (Travelled,)
