"""When a trip or a walk sets out, and who gets there first when the GM plays one side."""

from collections.abc import Collection
from typing import Annotated, Any, NamedTuple

from msgspec import Struct

from campaign.rules.catacombs import calendars
from campaign.rules.catacombs.calendars import DAY, When
from campaign.rules.catacombs.clock import Fixed, check_weekday, counted_from, detail_of, fixed_in, time_meant
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.fields import Name, about
from campaign.rules.names import fold_name
from campaign.rules.play import Scene
from campaign.rules.prose import duration, listed
from campaign.rules.refusals import Invalid

Leaves = Annotated[Name | None, about("Leaves at", "An hour such as 22:10, a date, or “now”.", table="clock")]
NOW = "now"


class Departure(Struct, frozen=True, omit_defaults=True):
    """When they set out, where that is later than their own time."""

    at: When | None = None
    fixed: Fixed | None = None
    """A time that was typed, which stays meant as a deadline's does."""
    after: tuple[str, ...] = ()
    """Or else now: the latest time of these, so that it follows a correction of what they did."""

    def time(self, state: Catacombs, who: Collection[str]) -> int | None:
        if self.at is None:
            return state.time_of(self.after)
        # Read afresh, their very own minute is not a day away.
        return time_meant(state, self.at, self.fixed, (state.time_of(who) or 0) - self.at.is_an_hour)


def departure_of(state: Catacombs, who: Collection[str], leaves: str | None) -> Departure | None:
    """None where they simply set out when the last of them is free."""
    if leaves is None:
        idle = (each.npc and each.busy_in != state.session for each in state.present(who))
        return Departure(after=state.timekeepers()) if state.now is not None and all(idle) else None
    if state.calendar is None or state.now is None or (own := state.time_of(who)) is None:
        raise Invalid("The clock has not been set, so there is no hour to leave at.", "leaves")
    if fold_name(leaves) == NOW:
        return Departure(after=state.timekeepers())
    usual = sets_out(state, who, departure_of(state, who, None))
    when = calendars.read_date(leaves, state.calendar, "leaves", now=usual)
    if not when.is_an_hour:
        times = [when.time(state.calendar, usual) or 0]
    else:
        # Their own day and the clock's can differ. A bare "midnight" is a day's end.
        times = [day - day % DAY + minute for day in (own, state.now) for minute in (when.minute or DAY, when.minute)]
    if not (possible := [time for time in times if time >= own]):
        raise Invalid(f"For them it is already {state.moment(own)}, so they cannot leave at {when}.", "leaves")
    time = min(possible, key=lambda time: abs(time - usual))
    return Departure(when, None if when.has_date else Fixed(state.set_by, time - counted_from(state, when)))


def sets_out(state: Catacombs, who: Collection[str], departure: Departure | None) -> int:
    own = state.time_of(who) or 0
    return own if departure is None or (time := departure.time(state, who)) is None else max(own, time)


class Start(NamedTuple):
    """How one trip or walk is timed."""

    departure: Departure | None
    leaves: str | None
    """As the entry stores it."""
    is_old: bool
    """It corrects an entry from before the exit's walk, the streets and being Lost took time, and gains none."""

    @property
    def detail(self) -> dict[str, Any]:
        fixed = self.departure.fixed if self.departure else None
        return detail_of(fixed) | ({"old": True} if self.is_old else {})


def start_of(scene: Scene[Catacombs], who: Collection[str], leaves: str | None) -> Start:
    state, played = scene.state, scene.replaces
    # An action that had neither of these in its result was recorded before they were worked out.
    marks = {"trip": "walk_minutes", "move": "minutes"}
    mark = marks.get(played.action.name_of()) if played else None
    is_old = bool(played and mark and (mark not in played.result or played.detail.get("old")))
    if played and state.calendar and leaves and leaves != NOW and leaves == getattr(played.action, "leaves", None):
        # To amend something else must not move it to another night, nor be refused because it has been overrun.
        return Start(Departure(calendars.read_date(leaves, state.calendar, "leaves"), fixed_in(played)), leaves, is_old)
    departure = None if is_old and leaves is None else departure_of(state, who, leaves)
    if departure and leaves and state.calendar:
        moment = state.calendar.moment(sets_out(state, who, departure), state.week_shift)
        check_weekday(scene, leaves, state.calendar, moment)
        leaves = str(departure.at or NOW)
    return Start(departure, leaves, is_old)


def tell_leaving(leaves: str | None) -> str | None:
    if not leaves or leaves == NOW:
        return None
    return f"They left {leaves}." if leaves.startswith(("in ", "tomorrow")) else f"They left at {leaves}."


def race(state: Catacombs, who: Collection[str], to: str, arrives: int) -> str:
    """Between these and the first of the other side to have got there in this session. Blank if none has."""
    chasing = all(each.npc for each in state.present(who))
    rivals = {
        rival: each.arrived
        for rival, each in state.characters.items()
        if each.npc != chasing and each.at == to and each.arrived is not None and each.busy_in == state.session
        if rival not in who and not each.retired
    }
    if not chasing:  # A guide who came with others of the party is no rival.
        party = {
            each.arrived for one, each in state.characters.items() if not each.npc and each.at == to and one not in who
        }
        rivals = {rival: arrived for rival, arrived in rivals.items() if arrived not in party}
    if not rivals:
        return ""
    first = min(rivals.values())
    ours, theirs = (listed(map(state.name, side)) for side in (who, (each for each in rivals if rivals[each] == first)))
    if arrives == first:
        return f"{ours} got there at the same moment as {theirs}."
    ahead, behind = (ours, theirs) if arrives < first else (theirs, ours)
    return f"{ahead} got there first, {duration(abs(arrives - first))} before {behind}."
