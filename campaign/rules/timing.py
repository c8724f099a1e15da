"""When something happened in the game's own time, for a game that keeps a clock."""

from typing import Any

from msgspec import Struct, structs

DAWN, DUSK = "06:00", "18:00"


class Moment(Struct, frozen=True, array_like=True):
    """A time as a calendar names it. A festival is a month with no day, and a count of days has only the day."""

    year: int | None
    month: str | None
    day: int | None
    weekday: str | None
    time: str

    def __str__(self) -> str:
        return f"{self.date}, {self.time}"

    @property
    def date(self) -> str:
        if self.month is None:
            return f"Day {self.day}"
        return f"{self.day} {self.month} {self.year}" if self.day else f"{self.month} {self.year}"

    @property
    def is_day(self) -> bool:
        return DAWN <= self.time < DUSK

    def seen_from(self, other: "Moment") -> str:
        """The hour alone on the same day as the other."""
        return self.time if self.date == other.date else str(self)

    def days_until(self, last: "Moment") -> str:
        """Such as “21 to 22 Arodus 4723”: a month or a year that both share is said once."""
        if self.date == last.date:
            return self.date
        if self.month and self.day and last.day and (self.month, self.year) == (last.month, last.year):
            return f"{self.day} to {last.date}"
        return f"{self.date.removesuffix(f' {last.year}') if self.month else self.date} to {last.date}"

    def report(self) -> dict[str, Any]:
        return structs.asdict(self)


class Timing(Struct, frozen=True, array_like=True):
    """Where one line of the story falls. It needs no calendar to be told."""

    moment: Moment
    """When it ended."""
    began: int
    ended: int
    """These two are minutes from the calendar's first day. They are equal for what takes no time."""
    who: tuple[str, ...] = ()
    """Those whose time it took."""
    crossed: tuple[str, ...] = ()
    """The names of the deadlines that passed meanwhile."""
    ran_out: tuple[tuple[str, str], ...] = ()
    """Each counter that was used up meanwhile, after its owner's id."""
    astray: int = 0
    """The minutes that it added to someone's time Lost, apart from those of a trip."""
    earlier: tuple[int, ...] = ()
    """How many minutes earlier it fell for each of `who`, where time passed for each from their own."""
