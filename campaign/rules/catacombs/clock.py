"""The game's clock: setting it, waiting, encounters and deadlines. A time that was typed stays as it was meant."""

from collections.abc import Callable, Hashable
from typing import Annotated, Any

from msgspec import Struct, structs

from campaign.rules import limits
from campaign.rules.actions import Action
from campaign.rules.catacombs import calendars
from campaign.rules.catacombs.calendars import CALENDARS, DAY, GOLARION, Calendar, When, calendar_of, key_of
from campaign.rules.catacombs.state import Catacombs, OpenDeadline, Path, Traveller
from campaign.rules.catacombs.tables import Minutes, Party
from campaign.rules.events import Event
from campaign.rules.fields import Name, Text, Title, about
from campaign.rules.game import Rule
from campaign.rules.names import fold_name
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import duration, listed
from campaign.rules.refusals import Invalid, did_you_mean
from campaign.rules.text import Reader
from campaign.rules.timing import Moment


class Fixed(Struct, frozen=True, array_like=True):
    """Where a time with no date fell when it was recorded, counted from the clock's setting so as to follow that."""

    set_by: str
    minutes: int
    """A length of time counts from the minute that was set. An hour counts from that day, and so stays that hour."""


def counted_from(state: Catacombs, when: When) -> int:
    return state.epoch - (state.epoch % DAY if when.in_minutes is None else 0)


def time_meant(state: Catacombs, when: When, fixed: Fixed | None, after: int) -> int | None:
    """If a correction has put another setting of the clock before it, it is read afresh."""
    if fixed and fixed.set_by == state.set_by:
        return counted_from(state, when) + fixed.minutes
    return when.time(state.calendar, after) if state.calendar else None


def _read_time(scene: Scene[Catacombs], text: str, field: str, after: int) -> tuple[When, Fixed | None, int]:
    state, calendar = scene.state, _running(scene.state)
    when, fixed = calendars.read_date(text, calendar, field, now=after), None
    if not when.has_date:
        fixed = Fixed(state.set_by, (when.time(calendar, after) or 0) - counted_from(state, when))
        # To amend a deadline's name, say, must not move it to another night.
        if (was := scene.replaces) and getattr(was.action, field, None) == str(when):
            fixed = max(fixed_in(was) or fixed, fixed, key=lambda each: each.set_by == state.set_by)
    time = time_meant(state, when, fixed, after) or 0
    check_weekday(scene, text, calendar, calendar.moment(time, state.week_shift))
    return when, fixed, time


def check_weekday(scene: Scene[Catacombs], text: str, calendar: Calendar, moment: Moment, advice: str = "") -> None:
    if (typed := calendars.weekday_in(text, calendar)) and typed != moment.weekday:
        scene.object(f"{moment.date} is {moment.weekday or 'outside the week'}, not {typed}.{advice}")


def detail_of(fixed: Fixed | None) -> dict[str, Any]:
    """What a play keeps of it, for an amendment to read."""
    return {"fixed": [fixed.set_by, fixed.minutes]} if fixed else {}


def fixed_in(play: Play[Any]) -> Fixed | None:
    return Fixed(*play.detail["fixed"]) if "fixed" in play.detail else None


class Clock(Action, frozen=True, tag="clock"):
    """Say what time it is in the game, for everyone. From then on the clock moves by itself."""

    at: Annotated[Name, about("Date and time")]
    calendar: Name | Calendar | None = None
    weekday: Annotated[Name | None, about("Day of the week", "Only if your table counts otherwise.")] = None


class ClockSet(Event, frozen=True, tag="clock_set.1"):
    calendar: str | Calendar
    at: When
    weekday: str | None = None
    entry: str = ""
    """Its own id, which is blank in the settings of older releases, however they are amended."""
    same_dates: bool = False
    """The calendar before it named every day as this one does."""

    def apply(self, state: Catacombs) -> None:
        calendar, was = calendar_of(self.calendar), state.now
        now = self.at.time(calendar, 0) or 0
        other_dates = calendar != state.calendar and not self.same_dates
        if other_dates:
            # No date of one calendar is a date of another, so each deadline stays as far off as it was.
            shift, was = now - (was or 0), now
            for key, (name, at) in state.deadlines.items():
                state.deadlines[key] = OpenDeadline(name, at + shift if calendar.months else max(0, at + shift))
        if calendar != state.calendar:
            state.calendar, state.week_shift = calendar, 0
        if self.weekday and (weekday := calendar.weekday_called(self.weekday)) is not None:
            state.week_shift = weekday - calendar.weekday_of(now // DAY)
        state.begin(now)
        state.now, state.epoch, state.set_by, state.out_last = now, now, self.entry, ()
        state.crossed = state.deadlines_between(was or 0, now)
        for traveller in state.characters.values():
            traveller.time = now
            if traveller.arrived is not None and (other_dates or traveller.arrived > now):
                traveller.arrived = None


def set_clock(scene: Scene[Catacombs], action: Clock) -> Decision:
    state = scene.state
    calendar = calendar_given(action, state)
    given = key_of(calendar) or calendar
    now = state.now if state.calendar and calendar.has_dates_of(state.calendar) else None
    at = calendars.read_date(action.at, calendar, now=now, ahead=False)
    if not at.has_date:
        if now is None:
            raise Invalid(f"The date is needed too. Write it like {calendars.example_date(calendar)}.", "at")
        meant = calendars.read_date(f"today {action.at}", calendar) if at.is_an_hour else at
        at = When.of(meant.time(calendar, now) or 0, calendar)
    if (time := at.time(calendar, 0)) is None:
        raise Invalid("Days are counted from 1.", "at")
    shift = state.week_shift if state.calendar and calendar.has_week_of(state.calendar) else 0
    moment = calendar.moment(time, shift)
    if weekday := action.weekday and _weekday(calendar, action.weekday):
        if moment.weekday is None:
            raise Invalid(f"{moment.date} stands outside the week, so it is no {weekday}.", "weekday")
        moment = structs.replace(moment, weekday=weekday)
    elif shift and calendar != state.calendar:  # An edited calendar would forget how the table counts its week.
        weekday = moment.weekday
    check_weekday(scene, action.at, calendar, moment, " If your table counts otherwise, give the day of the week.")
    amended = scene.replaces if scene.replaces and isinstance(scene.replaces.action, Clock) else None
    entry = amended.detail.get("entry", "") if amended else scene.line_id
    event = ClockSet(given, at, weekday, entry, same_dates=now is not None and calendar != state.calendar)
    return Decision(Clock(str(at), given, weekday), [event], detail={"entry": entry})


def calendar_given(action: Clock, state: Catacombs) -> Calendar:
    given = action.calendar or state.calendar or GOLARION
    if isinstance(given, Calendar):
        given.check()
        return given
    if (key := fold_name(given).replace(" ", "-").replace("_", "-")) not in CALENDARS:
        offer = f"There is no calendar “{given}”. Choose {listed(CALENDARS, 'or')}, or describe your own."
        raise Invalid(offer, "calendar")
    return CALENDARS[key]


def _weekday(calendar: Calendar, name: str) -> str:
    if (weekday := calendar.weekday_called(name)) is None:
        known = f"Its days are {listed(calendar.weekdays)}." if calendar.weekdays else "It has no week."
        raise Invalid(f"This calendar has no “{name}”. {known}", "weekday")
    return calendar.weekdays[weekday]


def tell_clock(play: Play[Clock], namer: Namer) -> str:
    action = play.action
    weekday = f"{action.weekday}, " if action.weekday else ""
    return f"The clock was set to {weekday}{action.at} ({calendar_of(action.calendar or '').name})."


class Wait(Action, frozen=True, tag="wait"):
    """Rest, search, or wait for the others."""

    who: Annotated[Party | None, about("Only for", "Everyone, unless you choose.")] = None
    minutes: Minutes | None = None
    until: Annotated[Name | None, about("Or until", "Such as 07:00, tomorrow noon, or a later date.")] = None
    each: Annotated[bool, about("Add it to each one’s own time", "Otherwise they first wait for the last of them.")] = (
        False
    )


class Waited(Event, frozen=True, tag="waited.1"):
    who: tuple[str, ...]
    minutes: int = 0
    until: When | None = None
    everyone: bool = False
    """All the others in play keep up too, but are not waited for."""
    fixed: Fixed | None = None

    def apply(self, state: Catacombs) -> None:
        travellers, start = state.present(self.who), state.time_of(self.who)
        if start is None or not (travellers or self.everyone):
            return
        end = time_meant(state, self.until, self.fixed, start) if self.until else start + self.minutes
        end = start if end is None else end
        state.begin(start)
        for traveller in travellers:
            # Where a correction has overrun a fixed hour for some of them, the rest do not wait for those.
            state.idle(traveller, end if self.fixed else max(start, end))
            if end > start and not self.everyone:
                traveller.busy_in = state.session
        for traveller in _in_play(state) if self.everyone else ():
            state.idle(traveller, end)
        state.now, state.crossed = max(state.now or 0, end), state.deadlines_between(start, end)


class TimePassed(Event, frozen=True, tag="time_passed.1"):
    """For each from their own time, so that those who are apart stay as far apart."""

    minutes: int
    who: tuple[str, ...] | None = None
    """None for everyone, known to the table or not."""

    def apply(self, state: Catacombs) -> None:
        if state.now is None:
            return
        travellers = _in_play(state) if self.who is None else state.present(self.who)
        starts = {each.time or 0 for each in travellers} or {state.now}
        state.begin(max(starts))
        state.crossed = tuple(
            name for name, at in state.open_deadlines() if any(0 <= at - start < self.minutes for start in starts)
        )
        for traveller in travellers:
            state.idle(traveller, (traveller.time or 0) + self.minutes)
            if self.who is not None:
                traveller.busy_in = state.session
        if travellers or self.who is None:
            state.now = max(state.now, state.began + self.minutes)


def _in_play(state: Catacombs) -> list[Traveller]:
    return [traveller for traveller in state.characters.values() if not traveller.retired]


def wait(scene: Scene[Catacombs], action: Wait) -> Decision:
    state = scene.state
    _running(state)
    if action.who == ():
        raise Invalid("“who” needs at least one, or leave it out for everyone.", "who")
    if (action.minutes is None) == (action.until is None):
        raise Invalid("Say either how many minutes pass, or until when.", "minutes")
    if action.each and action.minutes:
        return Decision(action, [TimePassed(action.minutes, action.who)])
    who = action.who or state.waited_for(state.in_play())
    if action.until is None:
        waited = Waited(who, action.minutes or 0, everyone=not action.who)
        return Decision(Wait(action.who, action.minutes), [waited])
    start = state.time_of(who) or 0
    until, fixed, end = _read_time(scene, action.until, "until", start)
    # One that a correction has overrun takes no time.
    if end <= start and not (scene.replaces and getattr(scene.replaces.action, "until", None) == str(until)):
        raise Invalid(f"It is already {state.moment(start)}, so they cannot wait until {until}.", "until")
    waited = Waited(who, until=until, everyone=not action.who, fixed=fixed)
    return Decision(Wait(action.who, until=str(until)), [waited], detail=detail_of(fixed))


def tell_wait(play: Play[Wait], namer: Namer) -> str:
    action = play.action
    who = namer.names(action.who) if action.who else "Everyone"
    if action.until:
        return f"{who} waited {_timed(action.until, 'until')}."
    return f"{who} waited {duration(action.minutes) if action.minutes else 'for whoever was last'}."


def _timed(when: str, preposition: str) -> str:
    return f"{preposition} {when.removeprefix('in ')} later" if when.startswith("in ") else f"{preposition} {when}"


class Encounter(Action, frozen=True, tag="encounter"):
    """Something happened on the way. It shows on the path of their latest trip."""

    who: Party
    text: Annotated[Text, about("What happened")]
    minutes: Minutes = 0


class Encountered(Event, frozen=True, tag="encountered.1"):
    who: tuple[str, ...]
    entry: str
    minutes: int = 0

    def apply(self, state: Catacombs) -> None:
        state.go(self.who, self.minutes, underground=self.minutes)
        theirs = {traveller.last_path for traveller in state.present(self.who)}
        if latest := next((path for path in reversed(state.habits) if path in theirs), None):
            list_encounter(state, latest, self.entry)


def list_encounter(state: Catacombs, path: Path, entry: str) -> None:
    state.encounters[path] = (*state.encounters.get(path, ()), entry)[-limits.ENCOUNTERS_LISTED :]


def encounter(scene: Scene[Catacombs], action: Encounter) -> Decision:
    return Decision(action, [Encountered(action.who, scene.line_id, action.minutes)])


def tell_encounter(play: Play[Encounter], namer: Namer) -> str:
    return encounter_in_words(namer.names(play.action.who), play.action.minutes, play.action.text)


def encounter_in_words(who: str, minutes: int, text: str) -> str:
    took = f" ({duration(minutes)})" if minutes else ""
    return f"{who} had an encounter{took}{f': {text}' if text else '.'}"


class Deadline(Action, frozen=True, tag="deadline"):
    """Something that will happen at a set time, and counts down until then. The same name again moves it."""

    name: Annotated[Title, about("What will happen")]
    at: Annotated[Name | None, about("When", "Such as 06:00, in 6 hours, or a date.")] = None
    done: Annotated[bool, about("It is done with")] = False
    met: Annotated[bool | None, about("Was it beaten?")] = None


class DeadlineSet(Event, frozen=True, tag="deadline_set.1"):
    name: str
    at: When
    among: tuple[str, ...] = ()
    """Whose time a bare hour comes after. Someone who is secretly far ahead must not put it off by a day."""
    fixed: Fixed | None = None

    def apply(self, state: Catacombs) -> None:
        at = time_meant(state, self.at, self.fixed, state.time_of(self.among) or 0)
        if state.calendar and at is not None:
            key = fold_name(self.name)
            state.deadlines[key] = OpenDeadline(state.deadlines[key].name if key in state.deadlines else self.name, at)

    def opens(self) -> Hashable:
        return "deadline", fold_name(self.name)


class DeadlineDone(Event, frozen=True, tag="deadline_done.1"):
    name: str
    met: bool | None = None
    by: tuple[str, ...] = ()
    """Whose time decides, where the GM has not said. With nobody, the clock's does."""

    def apply(self, state: Catacombs) -> None:
        if deadline := state.deadlines.pop(fold_name(self.name), None):
            state.met.pop(deadline.name, None)
            state.met[deadline.name] = (state.time_of(self.by) or 0) <= deadline.at if self.met is None else self.met
            if len(state.met) > limits.DEADLINES:
                del state.met[next(iter(state.met))]

    def ends(self) -> Hashable:
        return "deadline", fold_name(self.name)


def set_deadline(scene: Scene[Catacombs], action: Deadline) -> Decision:
    state = scene.state
    _running(state)
    known = _deadline_called(state, action.name, scene.written)
    if _closes(action) == (action.at is not None):
        raise Invalid("Say either when it falls, or that it is done.", "at")
    name = known.name if known else action.name
    if action.at is None:
        if not known:
            typed, names = scene.written(name), (scene.written(each.name) for each in state.deadlines.values())
            raise Invalid(f"There is no open deadline called “{typed}”.{did_you_mean(typed, names)}", "name")
        done = DeadlineDone(name, action.met, those_there(state) if action.met is None else ())
        return Decision(Deadline(name, done=True, met=action.met), [done])
    if not known and len(state.deadlines) >= limits.DEADLINES:
        raise Invalid(f"At most {limits.DEADLINES} deadlines can be open. Mark one as done first.", "name")
    at, fixed, _ = _read_time(scene, action.at, "at", state.now or 0)
    event = DeadlineSet(name, at, tuple(state.characters) if fixed else (), fixed)
    return Decision(Deadline(name, str(at)), [event], detail=detail_of(fixed) | ({"moved": True} if known else {}))


def those_there(state: Catacombs) -> tuple[str, ...]:
    """Whose time says whether a deadline was beaten: the latest party to be out, or else the players' characters."""
    playing = [who for who, each in state.characters.items() if not (each.retired or each.npc)]
    return tuple(who for who in state.party(state.out_last) if who in playing) or tuple(playing)


def _closes(action: Deadline) -> bool:
    return action.done or action.met is not None


def ends_deadline(state: Catacombs, action: Deadline) -> bool:
    return _closes(action) and bool(_deadline_called(state, action.name, Reader(state, privy=True).written))


def _deadline_called(state: Catacombs, name: str, written: Callable[[str], str]) -> OpenDeadline | None:
    """By its name as it is stored, or as it reads today."""
    alike = (each for each in state.deadlines.values() if fold_name(written(each.name)) == fold_name(written(name)))
    return state.deadlines.get(fold_name(name)) or next(alike, None)


def tell_deadline(play: Play[Deadline], namer: Namer) -> str:
    if play.action.done:
        how = {None: "is done with", True: "was beaten", False: "was missed"}[play.action.met]
        return f"The deadline “{play.action.name}” {how}."
    how = _timed(str(play.action.at), "moved to" if "moved" in play.detail else "set for")
    return f"The deadline “{play.action.name}” was {how}."


def _running(state: Catacombs) -> Calendar:
    if state.calendar is None:
        raise Invalid("The clock has not been set. Say what the date is in the game first.")
    return state.calendar


RULES = (
    Rule(Wait, "Time passes", wait, tell_wait, open_to="own"),
    Rule(Encounter, "Something happens", encounter, tell_encounter),
    Rule(Deadline, "Deadline", set_deadline, tell_deadline, concerns=ends_deadline),
    Rule(Clock, "Set the clock", set_clock, tell_clock, may_be_secret=False, sets_clock=True),
)
EVENTS = (ClockSet, Waited, TimePassed, Encountered, DeadlineSet, DeadlineDone)
