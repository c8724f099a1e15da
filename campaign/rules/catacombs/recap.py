"""A session in the catacombs, summed up: the trips, who got Lost, the paths, and the time underground."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from campaign.rules.catacombs.clock import Clock, Deadline, Encounter, encounter_in_words, tell_encounter
from campaign.rules.catacombs.navigation import Trip
from campaign.rules.catacombs.paths import Collapse, Tally
from campaign.rules.catacombs.report import TAKE_TIME
from campaign.rules.catacombs.state import Catacombs, Path
from campaign.rules.catacombs.supplies import held
from campaign.rules.catacombs.tables import AN_EXIT, LOST
from campaign.rules.catacombs.trips import destination
from campaign.rules.play import Namer, Play
from campaign.rules.prose import duration, listed
from campaign.rules.recaps import Evening, Figure, Plays, Recapping, Section, plays_of, times
from campaign.rules.timing import Timing


def figures(plays: Plays, timings: Sequence[Timing]) -> Iterator[Figure]:
    if trips := plays_of(plays, Trip):
        yield Figure("Trips", f"{len(trips):,}")
    if minutes := sum(trip.result["minutes"] for trip in trips) + sum(timing.astray for timing in timings):
        yield Figure("Underground", duration(minutes))
    if lost := sum(map(_got_lost, trips)):
        yield Figure("Times Lost", f"{lost:,}")


def sections(evening: Evening[Catacombs]) -> Iterator[Section]:
    yield Section("In the game", list(_days(evening)))
    yield Section("Trips", [*_ways_taken(evening), *_turned_back(evening)])
    yield Section("On the way", list(_encounters(evening)))
    yield Section("Lost", list(_lost(evening)))
    yield Section("Paths", [*_worn_in(evening), *_changed(evening), *_relearnt(evening)])
    yield Section("Counters", list(_counters(evening)))
    yield Section("Time underground", list(_time(evening)))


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
        origin = None if trip.action.origin == LOST else name(str(trip.action.origin))
        to = destination(trip.action, name, trip.introduced)
        # Secret places all go by one name, so a trip from one is no sign of a way back.
        unnamed = evening.namer.withholds(*{str(trip.action.origin), trip.action.to} - {LOST, AN_EXIT})
        legs[_party(trip, evening.namer), (origin, to) if unnamed else frozenset([origin, to])].append((origin, to))
    for (party, _), made in legs.items():
        origin, to = made[0]
        if origin is None:
            yield f"{party} found the way out to {to}{times(len(made))}."
        elif origin == to and len(made) > 1:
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


def _lost(evening: Evening[Catacombs]) -> Iterator[str]:
    namer = evening.namer
    failed = filter(_got_lost, plays_of(evening.plays, Trip))
    tries = Counter((_party(trip, namer), destination(trip.action, namer.name)) for trip in failed)
    for (party, to), number in tries.items():
        yield f"{party} got Lost{times(number)} on the way to {to}."
    if still := [who for who, each in evening.after.characters.items() if each.lost and not each.retired]:
        yield f"The session leaves {namer.names(still)} Lost."


def _between(path: tuple[str, ...], namer: Namer) -> str:
    return f"between {listed(sorted(map(namer.name, path)))}"


def _arrivals(evening: Evening[Catacombs]) -> dict[Path, Counter[str]]:
    """On each path, how often each character came through. The counts themselves are the state's to say."""
    made = [(trip.action, 1) for trip in plays_of(evening.plays, Trip) if _arrived(trip)]
    tallied = [(tally.action, tally.action.trips) for tally in plays_of(evening.plays, Tally)]
    arrivals: dict[Path, Counter[str]] = defaultdict(Counter)
    for group in (made, tallied):
        for action, number in group:
            if action.origin != LOST and (path := evening.after.path(str(action.origin), action.to)):
                arrivals[path].update({who: number for who in action.who if who in evening.after.characters})
    return arrivals


def _worn_in(evening: Evening[Catacombs]) -> Iterator[str]:
    before, after = evening.before, evening.after
    for path, arrivals in _arrivals(evening).items():
        finished = [
            who
            for who, number in arrivals.items()
            if 0 <= after.wear(who, path).trips - after.rulings.trips_to_wear < number
            and (who not in before.characters or before.wear(who, path).status == "learning")
        ]
        if finished:
            yield f"{evening.namer.names(finished)} wore in the path {_between(path, evening.namer)}."


def _changes(evening: Evening[Catacombs]) -> list[tuple[str, str]]:
    changing = (play for play in evening.plays if isinstance(play.action, Collapse) or play.result.get("path_changed"))
    return [(play.action.origin, play.action.to) for play in changing]


def _changed(evening: Evening[Catacombs]) -> Iterator[str]:
    for between, number in Counter(_between(ends, evening.namer) for ends in _changes(evening)).items():
        yield f"The tunnels {between} changed{times(number)}."


def _relearnt(evening: Evening[Catacombs]) -> Iterator[str]:
    before, after = evening.before, evening.after
    # Someone who lost a path and learnt it again in one evening ends as they began, so only the trip can say.
    said = {
        (who, after.path(str(trip.action.origin), trip.action.to))
        for trip in plays_of(evening.plays, Trip)
        for who in trip.detail.get("relearnt", ())
    }
    changed = {after.path(*ends) for ends in _changes(evening)}
    for path, arrivals in _arrivals(evening).items():
        owed = [who for who in arrivals if who in before.characters and before.wear(who, path).status == "relearning"]
        owed += [who for who in arrivals if who not in owed and path in changed and (who, path) in said]
        if done := [who for who in owed if after.wear(who, path).status == "well-worn"]:
            yield f"{evening.namer.names(done)} relearnt the path {_between(path, evening.namer)}."


def _time(evening: Evening[Catacombs]) -> Iterator[str]:
    minutes: Counter[str] = Counter()
    for trip in plays_of(evening.plays, Trip):
        minutes.update(dict.fromkeys(trip.action.who, trip.result["minutes"]))
    for who, traveller in evening.after.characters.items():
        before = (each.astray for was, each in evening.before.characters.items() if evening.after.canonical(was) == who)
        minutes[who] += traveller.astray and traveller.astray - sum(before)
    for spent in sorted(set(minutes.values()) - {0}, reverse=True):
        yield f"{evening.namer.names(who for who in minutes if minutes[who] == spent)}: {duration(spent)}."


RECAP = Recapping(figures, sections, is_milestone)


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
    yield f"It was {end}." if start in ("", str(end)) else f"From {start} to {str(end).removeprefix(_date_in(start))}."
    for name, at in evening.after.open_deadlines():
        if (at if evening.before.now is None else evening.before.now) <= at < (evening.after.now or 0):
            yield f"“{name}” passed."
    for play in plays_of(evening.plays, Deadline):
        if play.action.done and (met := _met(evening, play.action)) is not None:
            yield f"“{play.action.name}” was {'beaten' if met else 'missed'}."


def _met(evening: Evening[Catacombs], closing: Deadline) -> bool | None:
    return evening.after.met.get(closing.name) if closing.met is None else closing.met


def _counters(evening: Evening[Catacombs]) -> Iterator[str]:
    """Those that the session changed, as it leaves them."""
    for who, traveller in evening.after.characters.items():
        was = evening.before.characters[who].counters if who in evening.before.characters else {}
        if changed := [held(traveller, name) for name, now in traveller.counters.items() if was.get(name) != now]:
            yield f"{evening.namer.name(who)} has {listed(changed)}."


def _date_in(written: str) -> str:
    return written.removesuffix(written.rpartition(" ")[2])


def _encounters(evening: Evening[Catacombs]) -> Iterator[str]:
    for play in evening.plays:
        if isinstance(play.action, Encounter):
            yield tell_encounter(play, evening.namer)
        elif isinstance(play.action, Trip) and play.action.encounter_minutes is not None:
            yield encounter_in_words(evening.namer.names(play.action.who), play.action.encounter_minutes, play.note)
