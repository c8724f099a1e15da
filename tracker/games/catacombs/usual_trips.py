"""Going again. Every button that repeats or continues a trip is filled in by `offer`, and by nothing else."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from msgspec import structs

from campaign.rules.catacombs import discovery
from campaign.rules.catacombs.discovery import WayOut
from campaign.rules.catacombs.entrances import End
from campaign.rules.catacombs.navigation import Course, plot
from campaign.rules.catacombs.planner import Odds
from campaign.rules.catacombs.state import Catacombs, Path, path_between
from campaign.rules.catacombs.tables import AN_EXIT, LOST, label
from campaign.rules.prose import a_or_an, listed
from campaign.viewer import Viewer
from tracker.games.catacombs.whereabouts import Group, LostGroup, best_at_rolling, deciding_state
from tracker.play.tags import act_address

USUAL_PATHS = 4
MOST_NAMED = 3
REPEATED = ("route", "entrance", "exit", "close_entrance", "close")
"""A hustle is not among them: it has a price, so it is chosen each time."""


class Offer(NamedTuple):
    """A button that opens the trip form, filled in."""

    label: str
    address: str
    origin: str
    party: str
    ready: bool
    """Its travellers are at its start."""
    blocked: bool = False


def offer(viewer: Viewer, words: str, who: Sequence[str], origin: str, to: str | None, **more: Any) -> Offer:
    """The form itself adds the miles, the river and the navigator, which it must follow if the path is changed."""
    state = viewer.state_as(Catacombs)
    fields: dict[str, Any] = {"who": who, "from": origin, "to": to}
    if origin == LOST:
        lost = state.characters[who[0]].lost
        fields["route"] = lost.route if lost and to in (lost.origin, lost.goal) else None
    elif to and (habit := _known_to_all(viewer, who).habits.get(path_between(origin, to))):
        fields |= {name: getattr(habit.towards(to), name) for name in REPEATED}
    players = {each for each, traveller in state.characters.items() if not (traveller.retired or traveller.npc)}
    everyone = len(who) > MOST_NAMED and {*who} == players
    return Offer(
        words,
        act_address(viewer.campaign.slug, "trip", fields | more),
        LOST if origin == LOST else state.name(origin),
        "Everyone" if everyone else listed(map(state.name, who)),
        all(state.characters[each].at == origin for each in who),
        to is not None and path_between(origin, to) in state.blocked,
    )


def _known_to_all(viewer: Viewer, who: Sequence[str]) -> Catacombs:
    """A public trip does not copy the ways of a GM-only one."""
    table = deciding_state(viewer)
    return table if any(map(table.has, who)) else viewer.state_as(Catacombs)


def usual_trips(viewer: Viewer, groups: Sequence[Group]) -> list[Offer]:
    """Recent paths, each both ways. Those that start where someone stands come first."""
    groups = [group for group in _led_by(viewer, groups) if group.together]
    # What went on behind the GM's screen is not what the table usually does.
    state = deciding_state(viewer)
    groups = [group for group in groups if any(map(state.has, group.who))]
    stands, cast = {group.place for group in groups}, {who for each in groups for who in each.who if state.has(who)}
    recent = [
        path
        for path, habit in reversed(state.habits.items())
        if any(who in habit.who or path in state.characters[who].trips for who in cast)
    ]
    recent.sort(key=stands.isdisjoint)
    offers = (each for path in recent[:USUAL_PATHS] for each in both_ways(viewer, groups, path, state))
    return sorted(offers, key=lambda each: not each.ready)


def both_ways(viewer: Viewer, groups: Sequence[Group], path: Path, state: Catacombs) -> list[Offer]:
    """For those who stand together at each end. Where nobody does, for the group that last went that way."""
    if not (groups := _led_by(viewer, groups)):
        return []
    last = habit.who if (habit := state.habits.get(path)) else ()
    offers = []
    for origin, to in (path, path[::-1]):
        group = max(groups, key=lambda each: (each.place == origin, each.place == to, len({*each.who} & {*last})))
        offers.append(offer(viewer, viewer.name(to), _party(group, last), origin, to))
    return sorted(offers, key=lambda each: not each.ready)


def _led_by(viewer: Viewer, groups: Iterable[Group]) -> list[Group]:
    return [group for group in groups if viewer.is_gm or not viewer.actor.characters.isdisjoint(group.who)]


def _party(group: Group, last: Collection[str]) -> list[str]:
    """Someone whom the players have not met goes again alone, if that is how they went."""
    unmet = [token.id for token in group.tokens if token.unrevealed and token.id in last]
    return unmet if unmet and len(unmet) == len(last) else group.party


def ways_out(viewer: Viewer, group: LostGroup, **more: Any) -> list[Offer]:
    """To the places that they know of: their own trip's ends, and the nearest that their bearings point to."""
    state = viewer.state_as(Catacombs)
    lost = group.lost
    ends = {lost.goal: "On to", lost.origin: "Back to"}
    ends.setdefault(lost.heading, "Try again for")
    near = _found_nearby(deciding_state(viewer, gm_only=bool(more.get("gm_only"))), group)
    nearest = {way.end.place for way in near if way.very_nearest and way.end.own}
    offers = [
        offer(
            viewer, f"{verb} {state.name(place)}{', the nearest' * (place in nearest)}", group.who, LOST, place, **more
        )
        for place, verb in ends.items()
        if place in state.places and (place in (lost.goal, lost.origin) or all(way.end.place != place for way in near))
    ]
    for way in near:
        if not (way.end.own and way.end.place in (lost.goal, lost.origin)):
            offers.append(
                offer(viewer, _in_words(state, way), group.who, LOST, way.end.place, exit=way.end.named, **more)
            )
    return offers


def unnamed_ways_out(viewer: Viewer, group: LostGroup, **more: Any) -> list[Offer]:
    exits = [
        offer(viewer, f"{a_or_an(label(kind), 'A')} exit", group.who, LOST, AN_EXIT, exit=kind, **more)
        for kind in group.exits or ()
    ]
    return [*exits, offer(viewer, "Somewhere else", group.who, LOST, None, **more)]


def _found_nearby(state: Catacombs, group: LostGroup) -> list[WayOut]:
    """By all the bearings that the group has taken, the very nearest first."""
    found = [way for who in group.who if who in state.characters for way in discovery.ways_out(state, who)]
    best: dict[End, WayOut] = {}
    for way in sorted(found, key=lambda way: (not way.very_nearest, way.miles or 0)):
        best.setdefault(way.end, way)
    return list(best.values())[: discovery.OFFERED]


def _in_words(state: Catacombs, way: WayOut) -> str:
    end = way.end
    place = f"{state.name(end.place)} by {state.name(end.named)}" if end.named else state.name(end.place)
    facts = [
        f"{label(end.kind)} exit",
        "" if way.miles is None else state.house.length(way.miles),
        "the nearest" * way.very_nearest,
    ]
    return f"{place} ({', '.join(filter(None, facts))})"


def last_leader(state: Catacombs, party: Sequence[str], path: Path | None = None) -> str:
    if path and (habit := state.habits.get(path)) and habit.navigator in party:
        return habit.navigator
    before = (habit.navigator for habit in reversed(state.habits.values()) if {*habit.who} == {*party})
    return next(before, None) or best_at_rolling(state, party)


def usual_navigator(course: Course) -> str:
    """Whoever led last, unless the way is open or easier to another: well-worn, or by a door of their own."""
    state, trip = course.state, course.trip_from_its_start
    courses = {who: plot(state, structs.replace(trip, navigator=who, miles=course.miles or 0)) for who in trip.who}
    odds = {who: Odds(each, each.dc or 0) for who, each in courses.items()}
    last = odds[last_leader(state, trip.who, course.path)]
    easier = [each for each in odds.values() if each.dc < last.dc and each.arriving >= last.arriving]
    lawful = [each for each in odds.values() if len(each.objections) < len(last.objections)]
    return min(lawful or easier or [last], key=lambda each: each.dc - each.bonus).course.navigator
