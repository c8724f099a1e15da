"""The game's clock: setting it, waiting, encounters and deadlines. No event holds a time that was worked out."""

from collections.abc import Hashable, Iterable
from typing import Annotated, Any

from msgspec import structs

from campaign.rules import limits
from campaign.rules.actions import Action
from campaign.rules.catacombs import calendars
from campaign.rules.catacombs.calendars import CALENDARS, DAY, GOLARION, Calendar, When, calendar_of, key_of
from campaign.rules.catacombs.state import Catacombs, OpenDeadline, Path
from campaign.rules.catacombs.tables import Minutes, Party
from campaign.rules.events import Event
from campaign.rules.fields import Name, Text, about
from campaign.rules.game import Rule
from campaign.rules.names import did_you_mean, fold_name
from campaign.rules.play import Decision, Namer, Play
from campaign.rules.prose import duration, listed
from campaign.rules.refusals import Invalid
from campaign.rules.scene import Scene


class Clock(Action, frozen=True, tag="clock"):
    """Say what time it is in the game, for everyone. From then on the clock moves by itself."""

    at: Annotated[Name, about("Date and time")]
    calendar: Name | Calendar | None = None
    weekday: Annotated[Name | None, about("Day of the week", "Only if your table counts otherwise.")] = None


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
            state.deadlines = {
                key: OpenDeadline(name, max(0, at + shift)) for key, (name, at) in state.deadlines.items()
            }
            state.calendar, state.week_shift, was = calendar, 0, now
        if self.weekday and (weekday := calendar.weekday_called(self.weekday)) is not None:
            state.week_shift = weekday - calendar.weekday_of(now // DAY)
        state.now = state.epoch = state.began = now
        state.crossed = state.deadlines_between(was or 0, now)
        for traveller in state.characters.values():
            traveller.time = now


def set_clock(scene: Scene[Catacombs], action: Clock) -> Decision:
    state = scene.state
    given = _calendar(action.calendar or state.calendar or GOLARION)
    calendar = calendar_of(given)
    today = state.moment(state.now) if calendar == state.calendar else None
    at = calendars.read_date(action.at, calendar, year=today.year if today else None)
    if not at.has_date:
        if today is None:
            raise Invalid(f"The date is needed too. Write it like {calendars.example_date(calendar)}.", "at")
        at = calendars.When(at.minute, today.year, today.month, today.day)
    weekday = action.weekday and _weekday(calendar, action.weekday)
    crossed = _deadlines_passed_until(scene, at, calendar) if today else {}
    return Decision(Clock(str(at), given, weekday), [ClockSet(given, at, weekday)], aside=crossed)


def _calendar(given: str | Calendar) -> str | Calendar:
    if isinstance(given, Calendar):
        given.check()
        return key_of(given) or given
    if (key := fold_name(given).replace(" ", "-").replace("_", "-")) not in CALENDARS:
        offer = f"There is no calendar “{given}”. Choose {listed(CALENDARS, 'or')}, or describe your own."
        raise Invalid(offer, "calendar")
    return key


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
    until: Annotated[Name | None, about("Or until", "A time of day such as 07:00, or a later date.")] = None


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
            state.spend(self.who, max(0, end - start), busy=not self.everyone)
        for traveller in state.characters.values() if self.everyone else ():
            if not traveller.retired:
                traveller.time = max(traveller.time or 0, end)


def wait(scene: Scene[Catacombs], action: Wait) -> Decision:
    state, calendar = scene.state, _running(scene.state)
    if action.who == ():
        raise Invalid("“who” needs at least one, or leave it out for everyone.", "who")
    if (action.minutes is None) == (action.until is None):
        raise Invalid("Say either how many minutes pass, or until when.", "minutes")
    who = action.who or tuple(each for each, traveller in state.characters.items() if not traveller.retired)
    if action.until is None:
        waited = Waited(who, action.minutes or 0, everyone=not action.who)
        return Decision(action, [waited], aside=deadlines_passed(scene, who, waited.minutes))
    start = state.time_of(who) or 0
    until = calendars.read_date(action.until, calendar, "until", year=calendar.moment(start).year)
    if (until.time(calendar, start) or 0) <= start:
        raise Invalid(f"It is already {state.moment(start)}, so they cannot wait until {until}.", "until")
    waited = Waited(who, until=until, everyone=not action.who)
    return Decision(
        structs.replace(action, until=str(until)), [waited], aside=_deadlines_passed_until(scene, until, calendar, who)
    )


def tell_wait(play: Play[Wait], namer: Namer) -> str:
    action = play.action
    who = namer.names(action.who) if action.who else "Everyone"
    if action.until:
        return f"{who} waited until {action.until}."
    return f"{who} waited {duration(action.minutes) if action.minutes else 'for whoever was last'}."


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
        state.spend(self.who, self.minutes, underground=self.minutes)
        if path := latest_path(state, self.who):
            list_encounter(state, path, self.entry)


def latest_path(state: Catacombs, who: Iterable[str]) -> Path | None:
    """That of the latest trip that any of them made."""
    theirs = {traveller.last_path for traveller in state.present(who)}
    return next((path for path in reversed(state.habits) if path in theirs), None)


def list_encounter(state: Catacombs, path: Path, entry: str) -> None:
    state.encounters[path] = (*state.encounters.get(path, ()), entry)[-limits.ENCOUNTERS_LISTED :]


def encounter(scene: Scene[Catacombs], action: Encounter) -> Decision:
    happened = Encountered(action.who, scene.line_id, action.minutes)
    return Decision(action, [happened], aside=deadlines_passed(scene, action.who, action.minutes))


def tell_encounter(play: Play[Encounter], namer: Namer) -> str:
    return encounter_in_words(namer.names(play.action.who), play.action.minutes, play.action.text)


def encounter_in_words(who: str, minutes: int, text: str) -> str:
    took = f" ({duration(minutes)})" if minutes else ""
    return f"{who} had an encounter{took}{f': {text}' if text else '.'}"


class Deadline(Action, frozen=True, tag="deadline"):
    """Something that will happen at a set time, and counts down until then. The same name again moves it."""

    name: Annotated[Name, about("What will happen")]
    at: Annotated[Name | None, about("When", "A time of day such as 06:00, or a date.")] = None
    done: Annotated[bool, about("It is done with")] = False


class DeadlineSet(Event, frozen=True, tag="deadline_set.1"):
    name: str
    at: When
    among: tuple[str, ...] = ()
    """Whose time a bare hour comes after. Someone who is secretly far ahead must not put it off by a day."""

    def apply(self, state: Catacombs) -> None:
        if state.calendar and (at := self.at.time(state.calendar, state.time_of(self.among) or 0)) is not None:
            key = fold_name(self.name)
            state.deadlines[key] = OpenDeadline(state.deadlines[key].name if key in state.deadlines else self.name, at)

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


def set_deadline(scene: Scene[Catacombs], action: Deadline) -> Decision:
    state, calendar = scene.state, _running(scene.state)
    known = state.deadlines.get(fold_name(action.name))
    if action.done == (action.at is not None):
        raise Invalid("Say either when it falls, or that it is done.", "at")
    name = known.name if known else action.name
    if action.at is None:
        if not known:
            raise Invalid(_no_deadline(scene, name), "name")
        return Decision(structs.replace(action, name=name), [DeadlineDone(name)])
    if not known and len(state.deadlines) >= limits.DEADLINES:
        raise Invalid(f"At most {limits.DEADLINES} deadlines can be open. Mark one as done first.", "name")
    at = calendars.read_date(action.at, calendar, year=calendar.moment(state.now or 0).year)
    event = DeadlineSet(name, at, () if at.has_date else tuple(state.characters))
    return Decision(Deadline(name, str(at)), [event], detail={"moved": True} if known else {})


def ends_deadline(state: Catacombs, action: Deadline) -> bool:
    return action.done and fold_name(action.name) in state.deadlines


def _no_deadline(scene: Scene[Catacombs], name: str) -> str:
    known = (deadline.name for deadline in scene.state.deadlines.values())
    return f"There is no open deadline called “{name}”.{did_you_mean(name, known)}"


def tell_deadline(play: Play[Deadline], namer: Namer) -> str:
    if play.action.done:
        return f"The deadline “{play.action.name}” is done with."
    return f"The deadline “{play.action.name}” was {'moved to' if play.detail else 'set for'} {play.action.at}."


def _running(state: Catacombs) -> Calendar:
    if state.calendar is None:
        raise Invalid("The clock has not been set. Say what the date is in the game first.")
    return state.calendar


def deadlines_passed(
    scene: Scene[Catacombs], who: tuple[str, ...], minutes: int, leaves: int | None = None
) -> dict[str, Any]:
    """What the reply says of the deadlines that pass while these spend that long."""
    if not (state := as_the_actor_knows(scene)).deadlines:
        return {}
    start = (state.time_of(who) or 0) if leaves is None else leaves
    return _reply(state.deadlines_between(min(start, state.now or 0), start + minutes))


def _deadlines_passed_until(
    scene: Scene[Catacombs], until: calendars.When, calendar: Calendar, who: tuple[str, ...] = ()
) -> dict[str, Any]:
    state = as_the_actor_knows(scene)
    start = state.time_of(who) or 0
    return _reply(state.deadlines_between(start, until.time(calendar, start) or 0))


def as_the_actor_knows(scene: Scene[Catacombs]) -> Catacombs:
    # For an action put into the past the secrets are today's, and the preview says what it does to those.
    return scene.secrets if isinstance(scene.secrets, Catacombs) and not scene.present else scene.state


def _reply(crossed: tuple[str, ...]) -> dict[str, Any]:
    return {"deadlines_passed": list(crossed)} if crossed else {}


RULES = (
    Rule(Wait, "Time passes", wait, tell_wait, open_to="own"),
    Rule(Encounter, "Something happens", encounter, tell_encounter),
    Rule(Deadline, "Deadline", set_deadline, tell_deadline, concerns=ends_deadline),
    Rule(Clock, "Set the clock", set_clock, tell_clock, may_be_secret=False, sets_clock=True),
)
EVENTS = (ClockSet, Waited, Encountered, DeadlineSet, DeadlineDone)
