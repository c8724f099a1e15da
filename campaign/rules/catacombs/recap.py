"""A session in the catacombs, summed up: who got Lost, the paths, the deadlines, the secrets and the trips."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from campaign.rules.catacombs.clock import Clock, Deadline, Encounter, encounter_in_words, tell_encounter
from campaign.rules.catacombs.discovery import Discover, tell_discover
from campaign.rules.catacombs.navigation import Trip
from campaign.rules.catacombs.paths import Collapse, Tally
from campaign.rules.catacombs.report import TAKE_TIME
from campaign.rules.catacombs.state import Catacombs, Path, Traveller, Wear
from campaign.rules.catacombs.supplies import counter_changes, held
from campaign.rules.catacombs.tables import AN_EXIT, LOST, SECRET
from campaign.rules.catacombs.trips import destination
from campaign.rules.play import Namer, Play
from campaign.rules.prose import duration, listed, times
from campaign.rules.recaps import Evening, Figure, Highlight, Plays, Recapping, Section, plays_of
from campaign.rules.timing import Timing


def figures(plays: Plays, timings: Sequence[Timing]) -> Iterator[Figure]:
    if trips := plays_of(plays, Trip):
        yield Figure("Trips", f"{len(trips):,}")
    if minutes := sum(trip.result["minutes"] for trip in trips) + sum(timing.astray for timing in timings):
        yield Figure("Underground", duration(minutes))
    if lost := sum(map(_got_lost, trips)):
        yield Figure("Times Lost", f"{lost:,}")


def moments(evening: Evening[Catacombs]) -> Iterator[Highlight]:
    yield from _lost(evening)
    yield from _learnt(evening)
    yield from _deadlines(evening)
    yield from _secrets(evening)
    yield from _changed(evening)


def sections(evening: Evening[Catacombs]) -> Iterator[Section]:
    yield Section("Where they went", [*_ways_taken(evening), *_turned_back(evening)])
    yield Section("On the way", list(_encounters(evening)))
    yield Section("Counters", list(_counters(evening)))
    yield Section("In the game", list(_days(evening)))


def counts(before: Catacombs, after: Catacombs, who: str) -> Iterator[str]:
    now, was = after.characters[who], before.characters.get(who, Traveller())
    for path in sorted(now.trips, key=lambda path: was.trips.get(path, 0) - now.trips[path]):
        if (old := _count(was.wear(path, before.rulings), before)) != (new := _count(after.wear(who, path), after)):
            yield f"The path {_between(path, Namer(after.name))}: {new}, from {old}."
    yield from (f"Has {new}, from {old}." for old, new in counter_changes(was, now))


def _count(wear: Wear, state: Catacombs) -> str:
    if wear.status == "learning":
        return f"{wear.trips} of {state.rulings.trips_to_wear}" if wear.trips else "none"
    return f"relearning, {wear.to_go} to go" if wear.status == "relearning" else "well-worn"


def is_milestone(play: Play[Any]) -> bool:
    if isinstance(play.action, Trip) and (play.action.origin == LOST or _got_lost(play)):
        return True
    return isinstance(play.action, Collapse) or bool(play.detail.keys() & {"worn_in", "relearnt"})


def _arrived(trip: Play[Trip]) -> bool:
    return bool(trip.result["outcome"] == "arrived")


def _got_lost(trip: Play[Trip]) -> bool:
    return bool(trip.result["outcome"] == "lost")


def _party(trip: Play[Trip], namer: Namer) -> str:
    return listed(sorted(map(namer.name, trip.action.who)))


def _ways_taken(evening: Evening[Catacombs]) -> Iterator[str]:
    name = evening.namer.name
    legs = defaultdict(list)
    for trip in filter(_arrived, plays_of(evening.plays, Trip)):
        if trip.action.origin == LOST:
            continue
        origin, to = name(str(trip.action.origin)), destination(trip.action, name, trip.introduced)
        # Secret places all go by one name, so a trip from one is no sign of a way back.
        unnamed = evening.namer.withholds(*{str(trip.action.origin), trip.action.to} - {LOST, AN_EXIT})
        legs[_party(trip, evening.namer), (origin, to) if unnamed else frozenset([origin, to])].append((origin, to))
    for (party, _), made in legs.items():
        origin, to = made[0]
        if origin == to and len(made) > 1:
            yield f"{party} made {len(made)} trips, each from {origin} to another."
        elif made == [(origin, to), (to, origin)]:
            yield f"{party} went from {origin} to {to} and back."
        elif len(set(made)) == 1:
            yield f"{party} went from {origin} to {to}{times(len(made))}."
        else:
            yield f"{party} travelled between {origin} and {to}{times(len(made))}."


def _turned_back(evening: Evening[Catacombs]) -> Iterator[str]:
    for trip in plays_of(evening.plays, Trip):
        if trip.result["outcome"] == "turned_back":
            to = destination(trip.action, evening.namer.name)
            yield f"{_party(trip, evening.namer)} turned back on the way to {to}."


def _lost(evening: Evening[Catacombs]) -> Iterator[Highlight]:
    namer, tries, ways_out = evening.namer, defaultdict(list), defaultdict(list)
    for at, trip in evening.each(Trip):
        if _got_lost(trip):
            to = "" if trip.action.origin == LOST else destination(trip.action, namer.name)
            tries[_party(trip, namer), to].append(at)
        elif _arrived(trip) and trip.action.origin == LOST:
            ways_out[_party(trip, namer), destination(trip.action, namer.name, trip.introduced)].append(at)
    for (party, to), ats in tries.items():
        how = f"got Lost{times(len(ats))} on the way to {to}" if to else f"failed{times(len(ats))} to find a way out"
        yield Highlight("lost", f"{party} {how}.", ats[0])
    for (party, to), ats in ways_out.items():
        yield Highlight("found", f"{party} found the way out to {to}{times(len(ats))}.", ats[-1])
    if still := [who for who, each in evening.after.characters.items() if each.lost and not each.retired]:
        yield Highlight("lost", f"The session leaves {namer.names(still)} Lost.", len(evening.plays))


def _secrets(evening: Evening[Catacombs]) -> Iterator[Highlight]:
    after = evening.after
    for at, play in evening.each(Discover):
        named, place = after.entrances.get(play.action.entrance or ""), after.canonical(play.action.place)
        kind = named.kind if named else after.places[place].entrance if place in after.places else SECRET
        if kind == SECRET or evening.namer.withholds(*play.names):
            yield Highlight("secret", tell_discover(play, evening.namer), at)


def _between(path: tuple[str, ...], namer: Namer) -> str:
    return f"between {listed(sorted(map(namer.name, path)))}"


def _arrivals(evening: Evening[Catacombs]) -> dict[Path, dict[str, list[int]]]:
    """On each path, the plays in which each character came through. The counts themselves are the state's to say."""
    made = [(at, trip.action, 1) for at, trip in evening.each(Trip) if _arrived(trip)]
    tallied = [(at, tally.action, tally.action.trips) for at, tally in evening.each(Tally)]
    arrivals: dict[Path, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for group in (made, tallied):
        for at, action, number in group:
            if action.origin != LOST and (path := evening.after.path(str(action.origin), action.to)):
                for who in filter(evening.after.characters.__contains__, action.who):
                    arrivals[path][who] += [at] * number
    return arrivals


def _learnt(evening: Evening[Catacombs]) -> Iterator[Highlight]:
    before, after, namer = evening.before, evening.after, evening.namer
    # Someone who lost a path and learnt it again in one evening ends as they began, so only the trip can say.
    changed = {after.path(*ends) for _, ends in _changes(evening)}
    said = {
        (who, after.path(str(trip.action.origin), trip.action.to))
        for trip in plays_of(evening.plays, Trip)
        for who in trip.detail.get("relearnt", ())
    }
    for path, arrivals in _arrivals(evening).items():
        worn_in, relearnt = [], []
        for who, ats in arrivals.items():
            was, now = before.characters.get(who, Traveller()).wear(path, before.rulings), after.wear(who, path)
            if was.status == "learning" and 0 <= now.trips - after.rulings.trips_to_wear < len(ats):
                worn_in.append(who)
            if now.status == "well-worn" and (was.status == "relearning" or (path in changed and (who, path) in said)):
                relearnt.append(who)
        for deed, done in (("wore in", worn_in), ("relearnt", relearnt)):
            if done:
                text = f"{namer.names(done)} {deed} the path {_between(path, namer)}."
                yield Highlight("worn", text, max(arrivals[done[0]]))


def _changes(evening: Evening[Catacombs]) -> list[tuple[int, tuple[str, str]]]:
    return [
        (at, (play.action.origin, play.action.to))
        for at, play in enumerate(evening.plays)
        if isinstance(play.action, Collapse) or play.result.get("path_changed")
    ]


def _changed(evening: Evening[Catacombs]) -> Iterator[Highlight]:
    changed = defaultdict(list)
    for at, ends in _changes(evening):
        changed[_between(ends, evening.namer)].append(at)
    for between, ats in changed.items():
        yield Highlight("change", f"The tunnels {between} changed{times(len(ats))}.", ats[0])


def _days(evening: Evening[Catacombs]) -> Iterator[str]:
    if not (end := evening.after.moment(evening.after.now)):
        return
    start = str(evening.before.moment(evening.before.now) or "")
    # A clock that is set before anything takes time skips what lay between the sessions.
    for play in evening.plays:
        if isinstance(play.action, Clock):
            start = play.action.at
        elif start and isinstance(play.action, TAKE_TIME):
            break
    same_day = start.startswith(f"{end.date},")
    yield f"It was {end}." if start in ("", str(end)) else f"From {start} to {end.time if same_day else end}."


def _deadlines(evening: Evening[Catacombs]) -> Iterator[Highlight]:
    for name, at in evening.after.open_deadlines():
        if (at if evening.before.now is None else evening.before.now) <= at < (evening.after.now or 0):
            yield Highlight("deadline", f"“{name}” passed.", len(evening.plays) - 1)
    for at, play in evening.each(Deadline):
        met = evening.after.met.get(play.action.name) if play.action.met is None else play.action.met
        if play.action.done and met is not None:
            yield Highlight("deadline", f"“{play.action.name}” was {'beaten' if met else 'missed'}.", at)


def _counters(evening: Evening[Catacombs]) -> Iterator[str]:
    """Those that the session changed, as it leaves them."""
    for who, traveller in evening.after.characters.items():
        was = evening.before.characters[who].counters if who in evening.before.characters else {}
        if changed := [held(traveller, name) for name, now in traveller.counters.items() if was.get(name) != now]:
            yield f"{evening.namer.name(who)} has {listed(changed)}."


def _encounters(evening: Evening[Catacombs]) -> Iterator[str]:
    for play in evening.plays:
        if isinstance(play.action, Encounter):
            yield tell_encounter(play, evening.namer)
        elif isinstance(play.action, Trip) and play.action.encounter_minutes is not None:
            yield encounter_in_words(evening.namer.names(play.action.who), play.action.encounter_minutes, play.note)


RECAP = Recapping(figures, sections, is_milestone, moments=moments, counts=counts)
