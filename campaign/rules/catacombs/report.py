"""The state by names, how two states differ, when each line happened, and what a reply says of that."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from campaign.rules.catacombs.calendars import key_of
from campaign.rules.catacombs.chases import race
from campaign.rules.catacombs.clock import Clock, Encounter, Wait
from campaign.rules.catacombs.entrances import way_into
from campaign.rules.catacombs.house import differences
from campaign.rules.catacombs.navigation import Trip
from campaign.rules.catacombs.state import OWN, Catacombs, Path, Traveller
from campaign.rules.catacombs.supplies import counter_changes
from campaign.rules.catacombs.tables import ISARN, label, skill_label
from campaign.rules.catacombs.trips import Travelled
from campaign.rules.catacombs.walks import Move, Moved
from campaign.rules.decider import cast_of, evolve
from campaign.rules.events import Event
from campaign.rules.game import Listing
from campaign.rules.names import fold_name
from campaign.rules.play import Play, Scene
from campaign.rules.prose import a_or_an, counted, duration, listed, said_of
from campaign.rules.timing import Timing


def report(state: Catacombs) -> dict[str, Any]:
    return {
        "characters": [_character(state, who, traveller) for who, traveller in state.characters.items()],
        "places": _places(state),
        "blocked": [{"between": ends} for ends in sorted(_names(state, path) for path in state.blocked)],
        "calendar": state.calendar and (key_of(state.calendar) or state.calendar.name),
        "now": _reported_time(state, state.now),
        "deadlines": [
            {"name": name, "at": _reported_time(state, at), "minutes_left": at - (state.now or 0)}
            for name, at in state.open_deadlines()
        ],
        "house_rules": None if state.house == ISARN else state.house.as_fields(),
    }


def _places(state: Catacombs) -> list[dict[str, Any]]:
    places: dict[str, dict[str, Any]] = {
        each: {"name": state.name(each), "entrance": place.entrance} for each, place in state.places.items()
    }
    for each, named in state.entrances.items():
        places.get(named.place, {}).setdefault("entrances", []).append({"name": state.name(each), "kind": named.kind})
    for at, way in sorted(state.blocked_entrances):
        if place := places.get(at):
            place.setdefault("blocked", []).append(place["entrance"] if way == OWN else state.names.get(way, way))
    return list(places.values())


def _character(state: Catacombs, who: str, traveller: Traveller) -> dict[str, Any]:
    paths = [{"between": _names(state, path), **state.wear(who, path)._asdict()} for path in traveller.trips]
    return {
        "name": state.name(who),
        "at": traveller.at and state.name(traveller.at),
        "lost": traveller.lost is not None,
        "heading": traveller.lost and state.name(traveller.lost.heading),
        "minutes": traveller.minutes,
        "time": _reported_time(state, traveller.time),
        "counters": dict(traveller.counters),
        "burning": {name: supply.left for name, supply in traveller.supplies.items()},
        "retired": traveller.retired,
        "died": traveller.died,
        "npc": traveller.npc,
        "speed": traveller.speed,
        "survival": traveller.survival,
        "engineering": traveller.engineering,
        "bonuses": [
            {"skill": skill, "bonus": traveller.bonuses[skill]}
            for skill in state.house.skill_values
            if skill in traveller.bonuses
        ],
        "trained": list(traveller.trained),
        "dweller": traveller.dweller,
        "knows": _names(state, traveller.knows),
        "associate_of": _names(state, traveller.associate_of),
        "entrances": [
            {"place": state.name(state.entrances[each].place), "name": state.name(each), "associate": associate}
            for each, associate in traveller.entrances.items()
        ],
        "paths": sorted(paths, key=lambda path: path["between"]),
    }


def _names(state: Catacombs, places: Path | set[str]) -> list[str]:
    return sorted(map(state.name, places), key=lambda name: (fold_name(name), name))


def whereabouts(state: Catacombs, who: str) -> str:
    traveller = state.characters[who]
    if traveller.lost:
        return f"Lost on the way to {state.name(traveller.lost.goal)}"
    if kind := traveller.came_up_by:
        return f"at an unnamed {label(kind)} exit"
    return f"at {state.name(traveller.at)}" if traveller.at else "nowhere yet"


def changes(before: Catacombs, after: Catacombs) -> Iterator[str]:
    yield from _clock_changes(before, after)
    yield from differences(before.house, after.house)
    yield from _way_changes(before, after)
    for each, place in after.places.items():
        if (old := before.places.get(each)) and old.entrance != place.entrance:
            yield f"The entrance of {after.name(each)} is {label(place.entrance)}, not {label(old.entrance)}."
        if old and (old.pin, old.bank) != (place.pin, place.bank):
            yield f"{after.name(each)} has another position on the map."
    if before.miles_per_unit != after.miles_per_unit:
        yield "The map has another scale."
    # A party mostly changes alike, so each change is said once, of all whom it touches.
    touched = defaultdict(list)
    for who in after.characters:
        if who in before.characters:
            for change in (*_path_changes(before, after, who), *_character_changes(before, after, who)):
                touched[change].append(after.name(who))
    yield from (said_of(names, change) for change, names in touched.items())


def _way_changes(before: Catacombs, after: Catacombs) -> Iterator[str]:
    for each, named in after.entrances.items():
        if before.entrances.get(each, named) != named:
            yield f"{after.name(each)} is {a_or_an(label(named.kind))} entrance of {after.name(named.place)}."
    for state, other, now in ((after, before, "blocked"), (before, after, "open")):
        for path in sorted(state.blocked - other.blocked):
            yield f"The path between {listed(_names(state, path))} is {now}."
        for place, way in sorted(state.blocked_entrances - other.blocked_entrances):
            yield f"{way_into(place, way, state.name, 'The')} is {now}."


def _path_changes(before: Catacombs, after: Catacombs, who: str) -> Iterator[str]:
    for path in after.characters[who].trips | before.characters[who].trips:
        old, new = before.wear(who, path), after.wear(who, path)
        ends = " and ".join(sorted((after if after.has(end) else before).name(end) for end in path))
        status = f" It is {new.status}, not {old.status}." if new.status != old.status else ""
        if old.trips != new.trips:
            yield f"has {counted(new.trips, 'trip')}, not {old.trips}, between {ends}.{status}"
        elif old != new:
            yield f"has {new.to_go} to go, not {old.to_go}, between {ends}.{status}"


def _character_changes(before: Catacombs, after: Catacombs, who: str) -> Iterator[str]:
    old, new = before.characters[who], after.characters[who]
    if (old.at, old.lost and old.lost.heading) != (new.at, new.lost and new.lost.heading):
        yield f"is {whereabouts(after, who)}, not {whereabouts(before, who)}."
    elif old.lost and new.lost and old.lost.exits != new.lost.exits:
        yield f"has {'taken no' if new.lost.exits is None else 'other'} bearings."
    if (behind := after.behind([who])) != before.behind([who]) and not new.retired:
        yield f"is {duration(behind)} behind the clock." if behind else "is no longer behind the clock."
    yield from (f"has {now}, where it was {was}." for was, now in counter_changes(old, new))
    if old.minutes != new.minutes:
        yield f"has spent {duration(new.minutes)} underground, not {duration(old.minutes)}."
    for detail, name in (("speed", "speed"), ("survival", "Survival"), ("engineering", "engineering")):
        if getattr(old, detail) != getattr(new, detail):
            yield f"has {name} {getattr(new, detail)}, not {getattr(old, detail)}."
    for skill in old.bonuses | new.bonuses:
        if old.bonus(skill) != new.bonus(skill):
            yield f"has {skill_label(skill)} {new.bonus(skill)}, not {old.bonus(skill)}."
    for each in old.entrances | new.entrances:
        if each not in new.entrances:
            yield f"no longer knows {before.name(each)}."
        elif old.entrances.get(each) != new.entrances[each]:
            yield f"knows {after.name(each)}{', as an associate' * new.entrances[each]}."
    if (set(old.trained), old.dweller) != (set(new.trained), new.dweller):
        yield "has other training or traits."
    yield from (f"knows the way into {place}." for place in _names(after, new.knows - old.knows))
    yield from (f"no longer knows the way into {place}." for place in _names(before, old.knows - new.knows))
    for place in _names(after, (old.associate_of ^ new.associate_of) & new.knows & old.knows):
        yield f"has another standing at {place}."


def _reported_time(state: Catacombs, time: int | None) -> dict[str, Any] | None:
    return moment.report() if (moment := state.moment(time)) else None


def _clock_changes(before: Catacombs, after: Catacombs) -> Iterator[str]:
    old, new = before.moment(before.now), after.moment(after.now)
    if not (old and new):
        if old or new:
            yield f"The clock reads {new}." if new else "There is no clock."
        return
    if before.calendar != after.calendar:
        yield f"The calendar is another, and the clock reads {new}, not {old}."
    elif moved := (after.now or 0) - (before.now or 0):
        way = "later" if moved > 0 else "earlier"
        yield f"The clock reads {new}, not {old.seen_from(new)}: {duration(abs(moved))} {way}."
    elif old.weekday != new.weekday:
        yield f"It is {new.weekday}, not {old.weekday}."
    yield from _deadline_changes(before, after)


def _deadline_changes(before: Catacombs, after: Catacombs) -> Iterator[str]:
    for key, (name, _) in (before.deadlines | after.deadlines).items():
        old, new = before.deadlines.get(key), after.deadlines.get(key)
        if new is None:
            yield f"“{name}” is no longer a deadline."
        elif old is None or (old.name, before.moment(old.at)) != (name, after.moment(new.at)):
            yield f"“{name}” falls at {after.moment(new.at)}."
        if old and new and (passed := new.at < (after.now or 0)) != (old.at < (before.now or 0)):
            yield f"“{name}” is now missed." if passed else f"“{name}” can still be beaten."
    for name, met in after.met.items():
        if before.met.get(name, met) != met:
            yield f"“{name}” is now {'beaten' if met else 'missed'}."


TAKE_TIME = (Trip, Move, Wait, Encounter)


def timing(state: Catacombs, play: Play[Any]) -> Timing | None:
    if state.calendar is None or state.now is None:
        return None
    who = cast_of(play.action)
    if state.merged:
        who = state.party(who)
    if not who and isinstance(play.action, Wait):
        who = state.in_play()
    ended = state.time_of(who) or 0
    moment = state.calendar.moment(ended, state.week_shift)
    if type(play.action) in (*TAKE_TIME, Clock):
        apart = isinstance(play.action, Wait) and play.action.each and play.action.minutes
        earlier = tuple(ended - (state.time_of([each]) or 0) for each in who) if apart else ()
        return Timing(moment, state.began, ended, who, state.crossed, state.ran_out, state.astray, earlier)
    return Timing(moment, ended, ended)


def consequences(scene: Scene[Catacombs], events: Sequence[Event]) -> dict[str, Any]:
    """The deadlines that pass, the supplies that run out, and who got there first.

    Only the reply says these, since the GM's is told of secrets. A player hears only of their own supplies.
    """
    # For an action put into the past the secrets are today's, and the preview says what it does to those.
    state = scene.secrets if isinstance(scene.secrets, Catacombs) and not scene.present else scene.state
    at_stake = state.deadlines or any(each.supplies or each.npc for each in state.characters.values())
    if state.now is None or not (events and at_stake):
        return {}
    state = state.copy()
    state.begin(state.began)
    evolve(state, events)
    actor = scene.actor
    heard = [(who, name) for who, name in state.ran_out if actor.is_gm or who in actor.characters]
    said: dict[str, Any] = {
        "deadlines_passed": [*filter(None, map(scene.written, state.crossed))],
        "ran_out": [{"who": state.name(who), "name": name} for who, name in heard],
    }
    for event in events:
        if (isinstance(event, Travelled) and event.arrived) or (isinstance(event, Moved) and event.minutes):
            said["race"] = event.to and race(state, event.who, event.to, state.time_of(event.who) or 0)
    return {key: value for key, value in said.items() if value}


def path_counts(state: Catacombs) -> Listing:
    """For a spreadsheet. The first four columns are those of a tally, so they can be imported."""
    rows = [
        (character["name"], *path["between"], path["trips"], path["status"], path["to_go"])
        for character in report(state)["characters"]
        for path in character["paths"]
    ]
    return Listing("Path counts", {"Who": 24, "From": 32, "To": 32, "Trips": 8, "Status": 14, "To go": 8}, rows)
