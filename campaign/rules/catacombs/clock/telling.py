"""The clock in words: its actions' sentences, its part of the state, a recap and a preview, and each line's time."""

from collections.abc import Iterator
from typing import Any

from campaign.rules.catacombs.actions import Clock, Deadline, Encounter, Move, Trip, Wait
from campaign.rules.catacombs.clock.presets import calendar_of, key_of
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.play import Namer, Play
from campaign.rules.prose import duration
from campaign.rules.recaps import Evening, plays_of
from campaign.rules.timing import Timing

TAKE_TIME = (Trip, Move, Wait, Encounter)
_MOVE_THE_CLOCK = frozenset([*TAKE_TIME, Clock])


def clock(play: Play[Clock], namer: Namer) -> str:
    action = play.action
    weekday = f"{action.weekday}, " if action.weekday else ""
    return f"The clock was set to {weekday}{action.at} ({calendar_of(action.calendar or '').name})."


def wait(play: Play[Wait], namer: Namer) -> str:
    action = play.action
    who = namer.names(action.who) if action.who else "Everyone"
    if action.until:
        return f"{who} waited until {action.until}."
    return f"{who} waited {duration(action.minutes) if action.minutes else 'for whoever was last'}."


def encounter(play: Play[Encounter], namer: Namer) -> str:
    return _encounter(namer.names(play.action.who), play.action.minutes, play.action.text)


def _encounter(who: str, minutes: int, text: str) -> str:
    took = f" ({duration(minutes)})" if minutes else ""
    return f"{who} had an encounter{took}{f': {text}' if text else '.'}"


def deadline(play: Play[Deadline], namer: Namer) -> str:
    if play.action.done:
        return f"The deadline “{play.action.name}” is done with."
    return f"The deadline “{play.action.name}” was {'moved to' if play.detail else 'set for'} {play.action.at}."


def timing(state: Catacombs, play: Play[Any]) -> Timing | None:
    if state.calendar is None or state.now is None:
        return None
    given = getattr(play.action, "who", None) or ()
    who = (given,) if isinstance(given, str) else given
    if state.merged:
        who = state.party(who)
    if not who and isinstance(play.action, Wait):
        who = tuple(each for each, traveller in state.characters.items() if not traveller.retired)
    ended = state.time_of(who) or 0
    moment = state.calendar.moment(ended, state.week_shift)
    if type(play.action) in _MOVE_THE_CLOCK:
        return Timing(moment, state.began, ended, who, state.crossed)
    return Timing(moment, ended, ended)


def reported(state: Catacombs, time: int | None) -> dict[str, Any] | None:
    return moment.report() if (moment := state.moment(time)) else None


def report(state: Catacombs) -> dict[str, Any]:
    deadlines = [
        {"name": name, "at": reported(state, at), "minutes_left": at - (state.now or 0)}
        for name, at in state.open_deadlines()
    ]
    calendar = state.calendar and (key_of(state.calendar) or state.calendar.name)
    return {"calendar": calendar, "now": reported(state, state.now), "deadlines": deadlines}


def changes(before: Catacombs, after: Catacombs) -> Iterator[str]:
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
            yield f"“{name}” is now missed." if passed else f"“{name}” can still be met."
    for name, met in after.met.items():
        if before.met.get(name, met) != met:
            yield f"“{name}” is now {'met' if met else 'missed'}."


def time_changes(before: Catacombs, after: Catacombs, who: str) -> Iterator[str]:
    """Only for someone who has not simply moved with the clock."""
    old, new = before.behind([who]), after.behind([who])
    if old != new and not after.characters[who].retired:
        yield f"is {duration(new)} behind the clock." if new else "is no longer behind the clock."


def days(evening: Evening[Catacombs]) -> Iterator[str]:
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
        if (evening.before.now or 0) <= at < (evening.after.now or 0):
            yield f"“{name}” passed."
    for play in plays_of(evening.plays, Deadline):
        if play.action.done and (met := evening.after.met.get(play.action.name)) is not None:
            yield f"“{play.action.name}” was {'met' if met else 'missed'}."


def _date_in(written: str) -> str:
    return written.removesuffix(written.rpartition(" ")[2])


def encounters(evening: Evening[Catacombs]) -> Iterator[str]:
    for play in evening.plays:
        if isinstance(play.action, Encounter):
            yield encounter(play, evening.namer)
        elif isinstance(play.action, Trip) and play.action.encounter_minutes is not None:
            yield _encounter(evening.namer.names(play.action.who), play.action.encounter_minutes, play.note)
