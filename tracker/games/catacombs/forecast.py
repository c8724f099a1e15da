"""What a trip would take, worked out before the roll by the same code that will decide it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import structs

from campaign.rules.actor import COMMAND_LINE
from campaign.rules.catacombs import tables
from campaign.rules.catacombs.calendars import DAY
from campaign.rules.catacombs.navigation import Course, Trip, blocks_on, plot
from campaign.rules.catacombs.planner import Odds, best_odds
from campaign.rules.catacombs.rolls import usual_skill
from campaign.rules.catacombs.state import Catacombs, OpenDeadline
from campaign.rules.catacombs.tables import skill_label
from campaign.rules.catacombs.trips import destination, variations
from campaign.rules.decider import resolve
from campaign.rules.parsing import parse
from campaign.rules.prose import duration, listed
from campaign.rules.scene import Scene, no_dice
from campaign.viewer import Viewer
from tracker.games.catacombs.entrances import remark

AFTER_THE_FORECAST = {"total", "d20", "take10", "outcome", "feet", "metres", "note", "overrule"}
AFTER_THE_FORECAST |= {"minutes", "encounter_minutes"}
MOST_DEADLINES = 3


class InTime(NamedTuple):
    name: str
    at: str
    chance: int


def course_of(state: Catacombs, request: dict[str, Any]) -> Course:
    """Raises Invalid until the request says enough."""
    plans = {name: value for name, value in request.items() if name not in AFTER_THE_FORECAST}
    trip = parse(plans, {"trip": Trip}).action
    return plot(state, resolve(Scene(state, COMMAND_LINE, no_dice), trip))


def secret_blocks(viewer: Viewer, course: Course) -> list[str]:
    """What only the GM knows to be in the way of a public trip. It is no objection, which would give it away."""
    known = blocks_on(course, course.state)
    return [block for block in blocks_on(course, viewer.state_as(Catacombs)) if viewer.is_gm and block not in known]


@dataclass(frozen=True)
class Forecast:
    course: Course
    dc: int

    @property
    def journey(self) -> str:
        name, trip = self.course.state.name, self.course.trip
        origin = name(self.course.origin) if self.course.origin else tables.LOST
        to = trip.exit_name or destination(trip, name)
        return ", ".join(
            [
                listed(map(name, trip.who)),
                f"from {origin} to {to}",
                *variations(self._settled, self.course.own_ends, name),
            ]
        )

    @property
    def remarks(self) -> list[str]:
        return [remark(self.course, end) for end in self.course.unlearnt]

    @cached_property
    def better(self) -> "Forecast | None":
        """The same trip with the navigator who gives it the best chance, if that is someone else."""
        best = best_odds(self.course.state, structs.replace(self._settled, skill=None))
        if best and best.course.navigator != self.course.navigator and best.arriving > self.odds.arriving:
            return Forecast(best.course, best.dc)
        return None

    @property
    def _settled(self) -> Trip:
        return structs.replace(self.course.trip, origin=self.course.origin or tables.LOST)

    @property
    def navigator(self) -> str:
        return self.course.state.name(self.course.navigator)

    @property
    def skill(self) -> str:
        state = self.course.state
        return skill_label(self.course.trip.skill or usual_skill(state.characters[self.course.navigator], state.house))

    @cached_property
    def odds(self) -> Odds:
        return Odds(self.course, self.dc)

    @property
    def chance(self) -> int:
        """In percent."""
        return int(100 * self.odds.arriving)

    @property
    def time(self) -> str:
        return "" if self.course.miles is None else duration(self.course.minutes())

    @property
    def faster_by(self) -> int:
        return self.course.state.house.faster_by

    @property
    def faster(self) -> tuple[int, str] | None:
        """The total that gains a step of speed, and the time then."""
        minutes = self.course.minutes(self.faster_by)
        return (self.dc + self.faster_by, duration(minutes)) if minutes < self.course.minutes() else None

    @property
    def arrives(self) -> str:
        """Such as “Arrives 23:40, or 22:50 on 25 or more”. It is empty with no clock."""
        if self.course.state.now is None or self.course.miles is None:
            return ""
        least: dict[int, int] = {}
        for margin in range(0, len(tables.SPEEDS) * self.faster_by, self.faster_by):
            least.setdefault(self.course.minutes(margin), self.dc + margin)
        usual, *faster = least
        sooner = "".join(f", or {self.after(minutes)} on {least[minutes]} or more" for minutes in faster)
        return f"Arrives {self.after(usual)}{sooner}"

    def after(self, minutes: int) -> str:
        """The hour, that long after they set out, with its day where that is another."""
        state, start = self.course.state, self.odds.sets_out
        if not (moment := state.moment(start + minutes)):
            return ""
        days = (start + minutes) // DAY - start // DAY
        return f"{moment.time} next day" if days == 1 else str(moment) if days else moment.time

    def in_time(self, deadlines: Iterable[OpenDeadline]) -> list[InTime]:
        """For the first few that are still ahead of these travellers."""
        start = self.odds.sets_out
        ahead = [each for each in deadlines if each.at >= start] if self.arrives else []
        return [
            InTime(name, self.after(at - start), int(100 * self.odds.arriving_by(at)))
            for name, at in ahead[:MOST_DEADLINES]
        ]
