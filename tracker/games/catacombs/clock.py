"""What time it is, for the table and for each group, and offering the clock to a campaign that has none."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaign.models import Campaign
from campaign.rules.catacombs import calendars
from campaign.rules.catacombs.calendars import CALENDARS, DAY
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.names import fold_name
from campaign.rules.prose import duration, listed
from campaign.rules.refusals import Invalid
from campaign.rules.timing import DAWN, Moment
from campaign.search import Filters
from campaign.viewer import Viewer
from tracker.games.catacombs.whereabouts import Group, Token, deciding_state
from tracker.games.seam import only_in
from tracker.web.access import CampaignRequest, gm_view

MOST_DEADLINES = 4
SESSIONS_SEARCHED = 12


def rough_duration(minutes: int) -> str:
    """From two days on, the odd minutes no longer matter."""
    return duration(minutes if minutes < 2 * DAY else minutes - minutes % 60)


class Countdown(NamedTuple):
    name: str
    at: str
    minutes_left: int
    secret: bool
    """The players do not know of it, or not that it falls then."""
    unheard_of: bool

    @property
    def left(self) -> str:
        if self.minutes_left < 0:
            return f"passed {rough_duration(-self.minutes_left)} ago"
        return f"in {rough_duration(self.minutes_left)}" if self.minutes_left else "now"


class ClockFace(NamedTuple):
    now: Moment
    deadlines: list[Countdown]
    later: list[Countdown]
    players_see: str
    """Their time, where the GM's secrets have run ahead of it."""
    morning: str = DAWN


class GroupTime(NamedTuple):
    time: str
    behind: str
    waiters: list[str]
    """Those of them for whom this viewer can make time pass."""
    held: bool | None
    catching_up: dict[str, object] | None
    """The fields of the wait that ends when the others' time is reached."""
    still_ahead: str = ""
    """A deadline that has passed for the others, but not for them."""


def face_of(viewer: Viewer) -> ClockFace | None:
    state = viewer.state_as(Catacombs)
    table = deciding_state(viewer)
    if state.now is None or not (now := state.moment(state.now)):
        return None
    deadlines = []
    for name, at in state.open_deadlines():
        known = table.deadlines.get(fold_name(name))
        deadlines.append(Countdown(name, seen_now(state, at), at - state.now, not known or known.at != at, not known))
    players_see = seen_now(state, table.now) if table.now not in (None, state.now) else ""
    return ClockFace(now, deadlines[:MOST_DEADLINES], deadlines[MOST_DEADLINES:], players_see)


def seen_now(state: Catacombs, time: int | None) -> str:
    """The hour, with its day unless that is today."""
    if not (moment := state.moment(time)):
        return ""
    near = {-1: " yesterday", 0: "", 1: " tomorrow"}.get((time or 0) // DAY - (state.now or 0) // DAY)
    return str(moment) if near is None else f"{moment.time}{near}"


def by_time(state: Catacombs, group: Group) -> list[Group]:
    """Those who are at one place at different times are not yet together."""
    hours: dict[int | None, list[Token]] = {}
    for token in group.together:
        hours.setdefault(state.characters[token.id].time, []).append(token)
    return [Group(group.place, group.name, tokens) for tokens in hours.values()] if len(hours) > 1 else [group]


def time_of_group(viewer: Viewer, who: Sequence[str]) -> GroupTime | None:
    state = viewer.state_as(Catacombs)
    if state.now is None:
        return None
    waiters = [each for each in who if viewer.is_gm or each in viewer.actor.characters]
    held = True if not any(map(viewer.deciding().has, who)) else None
    deciding = deciding_state(viewer, gm_only=bool(held))
    waiters = [each for each in waiters if deciding.has(each)]
    behind = state.behind(who)
    catching_up = _catching_up(viewer, deciding, waiters) if waiters and deciding.behind(waiters) else None
    return GroupTime(
        seen_now(state, state.time_of(who)),
        rough_duration(behind) if behind else "",
        waiters,
        held,
        catching_up,
        _still_ahead(viewer, who),
    )


class Passing(NamedTuple):
    """For whom this viewer can make time pass."""

    everyone: list[str] | None
    """A player's own characters."""
    groups: list[tuple[str, GroupTime]] = []
    """Each with its names, where there is more than one."""
    catching_up: dict[str, object] | None = None
    uneven: bool = False


def passing(viewer: Viewer, mine: list[str], times: Iterable[GroupTime | None]) -> Passing:
    state, theirs = viewer.state_as(Catacombs), [time for time in times if time and time.waiters]
    groups = [(listed(map(state.name, time.waiters)), time) for time in theirs] if len(theirs) > 1 else []
    if viewer.is_gm:
        table = deciding_state(viewer)
        return Passing(None, groups, uneven=any(time.catching_up and table.behind(time.waiters) for time in theirs))
    return Passing(mine, groups, theirs[0].catching_up if len(theirs) == 1 else None)


def deadline_in_words(viewer: Viewer, name: str) -> str:
    """One that the players have not heard of is marked, in case it is read aloud."""
    return f"“{name}”" + " (GM-only)" * (fold_name(name) not in deciding_state(viewer).deadlines)


def _still_ahead(viewer: Viewer, who: Sequence[str]) -> str:
    state = viewer.state_as(Catacombs)
    start = state.time_of(who) or 0
    for name, at in state.open_deadlines():
        if start <= at < (state.now or 0):
            return f"They still have {rough_duration(at - start)} before {deadline_in_words(viewer, name)}."
    return ""


def _catching_up(viewer: Viewer, state: Catacombs, waiters: list[str]) -> dict[str, object]:
    ahead = [who for who, each in state.characters.items() if each.time == state.now and not each.retired]
    # Waiting for the others themselves follows a correction of their trip, but a player may not name them.
    if viewer.is_gm and ahead:
        return {"who": [*waiters, *ahead], "minutes": 0, "until": None}
    return {"who": waiters, "minutes": None, "until": str(state.moment(state.now))}


def standing(viewer: Viewer) -> list[str]:
    if not (face := face_of(viewer)):
        return []
    weekday = f"{face.now.weekday}, " if face.now.weekday else ""
    return [
        f"It is {weekday}{face.now}.",
        *(f"{each.name}: {each.left}{' (GM-only)' * each.secret}." for each in face.deadlines),
    ]


def suggested_clock(viewer: Viewer) -> dict[str, str]:
    """The fields of `clock` for the latest date in the game that a session was given, if any calendar can read it."""
    sessions = viewer.journal.latest(SESSIONS_SEARCHED, Filters(kind="session"))
    if written := next(filter(None, (each.play.action.game_date for each in sessions if not each.retracted)), None):
        for key, calendar in CALENDARS.items():
            with suppress(Invalid):
                if (when := calendars.read_date(written, calendar)).has_date:
                    return {"at": str(when), "calendar": key}
    return {"at": "", "calendar": "golarion"}


@gm_view
@only_in("catacombs")
@require_POST
def decline_clock(request: CampaignRequest) -> HttpResponse:
    Campaign.objects.filter(pk=request.campaign.pk).update(clock_offered=True)
    messages.info(request, "If you want a clock later, it is under Record… > Set the clock.")
    return redirect("dashboard", request.campaign.slug)
