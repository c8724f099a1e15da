"""What sets the clock or moves it. None holds a time that was worked out, so a correction shifts all that follows."""

from collections.abc import Hashable, Iterable

from campaign.rules import limits
from campaign.rules.catacombs.clock.calendars import DAY, Calendar
from campaign.rules.catacombs.clock.dates import When
from campaign.rules.catacombs.clock.presets import calendar_of
from campaign.rules.catacombs.state import Catacombs, Deadline, Path
from campaign.rules.catacombs.travelled import list_encounter
from campaign.rules.events import Event
from campaign.rules.names import fold_name


class ClockSet(Event, frozen=True, tag="clock_set.1"):
    calendar: str | Calendar
    at: When
    weekday: str | None = None

    def apply(self, state: Catacombs) -> None:
        calendar, was = calendar_of(self.calendar), state.now
        now = self.at.time(calendar, 0) or 0
        if calendar != state.calendar:
            # No date of one calendar is a date of another, so each deadline stays as far off as it was.
            shift = now - (was or 0)
            state.deadlines = {key: Deadline(name, max(0, at + shift)) for key, (name, at) in state.deadlines.items()}
            state.calendar, state.week_shift, was = calendar, 0, now
        if self.weekday and (weekday := calendar.weekday_called(self.weekday)) is not None:
            state.week_shift = weekday - calendar.weekday_of(now // DAY)
        state.now, state.began, state.crossed = now, now, state.deadlines_between(was or 0, now)
        for traveller in state.characters.values():
            traveller.time = now


class Waited(Event, frozen=True, tag="waited.1"):
    who: tuple[str, ...]
    minutes: int = 0
    until: When | None = None
    everyone: bool = False
    """Those whom the table did not know of keep up too, but are not waited for."""

    def apply(self, state: Catacombs) -> None:
        if state.calendar is None or (start := state.time_of(self.who)) is None:
            return
        end = (self.until.time(state.calendar, start) or start) if self.until else start + self.minutes
        if self.everyone or any(map(state.has, self.who)):
            state.spend(self.who, max(0, end - start))
        for traveller in state.characters.values() if self.everyone else ():
            if not traveller.retired:
                traveller.time = max(traveller.time or 0, end)


class Encountered(Event, frozen=True, tag="encountered.1"):
    who: tuple[str, ...]
    entry: str
    minutes: int = 0

    def apply(self, state: Catacombs) -> None:
        state.spend(self.who, self.minutes)
        if path := latest_path(state, self.who):
            list_encounter(state, path, self.entry)


def latest_path(state: Catacombs, who: Iterable[str]) -> Path | None:
    """That of the latest trip that any of them made."""
    theirs = {traveller.last_path for traveller in state.present(who)}
    return next((path for path in reversed(state.habits) if path in theirs), None)


class DeadlineSet(Event, frozen=True, tag="deadline_set.1"):
    name: str
    at: When
    among: tuple[str, ...] = ()
    """Whose time a bare hour comes after. Someone who is secretly far ahead must not put it off by a day."""

    def apply(self, state: Catacombs) -> None:
        if state.calendar and (at := self.at.time(state.calendar, state.time_of(self.among) or 0)) is not None:
            key = fold_name(self.name)
            state.deadlines[key] = Deadline(state.deadlines[key].name if key in state.deadlines else self.name, at)

    def opens(self) -> Hashable:
        return "deadline", fold_name(self.name)


class DeadlineDone(Event, frozen=True, tag="deadline_done.1"):
    name: str

    def apply(self, state: Catacombs) -> None:
        if deadline := state.deadlines.pop(fold_name(self.name), None):
            state.met.pop(deadline.name, None)
            state.met[deadline.name] = (state.now or 0) <= deadline.at
            if len(state.met) > limits.DEADLINES:
                del state.met[next(iter(state.met))]

    def ends(self) -> Hashable:
        return "deadline", fold_name(self.name)


EVENTS = (ClockSet, Waited, Encountered, DeadlineSet, DeadlineDone)
