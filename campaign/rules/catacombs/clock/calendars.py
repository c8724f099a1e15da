"""A calendar as data, and its arithmetic. Days are counted from 0, which is the first day of year 1."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from campaign.rules import limits
from campaign.rules.fields import Name, about
from campaign.rules.names import fold_name
from campaign.rules.refusals import Invalid
from campaign.rules.timing import Moment

DAY = 24 * 60
_TIMES_OF_DAY = [f"{minute // 60:02}:{minute % 60:02}" for minute in range(DAY)]
Years = Annotated[int, Meta(ge=1, le=10_000)]
Date = tuple[int | None, str | None, int | None, str | None]
"""A moment's year, month, day and weekday."""


class Month(Struct, frozen=True):
    name: Name
    days: Annotated[int, Meta(ge=1, le=1000)]


class Festival(Struct, frozen=True):
    """A day that belongs to no month."""

    name: Name
    after: Annotated[Name, about("After", "A month, or a festival listed before this one.")]


class Leap(Struct, frozen=True, omit_defaults=True):
    every: Annotated[Years, about("Years between leap days")]
    after: Annotated[Name, about("After", "The month that gains a day, or what a named leap day follows.")]
    name: Annotated[Name | None, about("Name", "With a name it is a festival.")] = None
    skip: Annotated[Years | None, about("But not every")] = None
    keep: Annotated[Years | None, about("Unless it is also every")] = None
    since: Annotated[Annotated[int, Meta(ge=0, le=limits.YEAR)], about("Counted from the year")] = 0

    def falls_in(self, year: int) -> bool:
        return self.through(year) > self.through(year - 1)

    def through(self, year: int) -> int:
        """Rises by one at each leap year."""
        year -= self.since
        return year // self.every - (year // self.skip if self.skip else 0) + (year // self.keep if self.keep else 0)


class Span(NamedTuple):
    """A month or a festival of one year."""

    name: str
    days: int
    festival: bool = False


class Calendar(Struct, frozen=True, omit_defaults=True, dict=True):
    """With no months it only counts days."""

    name: Name = "Our own"
    months: Annotated[tuple[Month, ...], Meta(max_length=limits.ROWS)] = ()
    festivals: Annotated[tuple[Festival, ...], Meta(max_length=limits.ROWS)] = ()
    weekdays: Annotated[tuple[Name, ...], Meta(max_length=limits.ROWS)] = ()
    first_weekday: Annotated[Name | None, about("Weekday on which year 1 begins")] = None
    leap: Leap | None = None
    era: Annotated[Name | None, about("Era", "What may follow the year, such as AR.")] = None

    def spans(self, year: int) -> list[Span]:
        return self._leap_year if self.leap and self.leap.falls_in(year) else self._common_year

    def first_day(self, year: int) -> int:
        leap_days = self.leap.through(year - 1) - self.leap.through(0) if self.leap else 0
        return (year - 1) * self._common_length + leap_days

    def day_of(self, year: int | None, month: str | None, day: int | None) -> int | None:
        """None for a date that this calendar lacks."""
        if not self.months:
            return day - 1 if day and year is None and month is None else None
        if not year:
            return None
        first = self.first_day(year)
        for span in self.spans(year):
            if span.name == month:
                fits = day in (None, 1) if span.festival else day is not None and 1 <= day <= span.days
                return first + (day or 1) - 1 if fits else None
            first += span.days
        return None

    def year_of(self, day: int) -> int:
        year = day // (self._common_length + 1) + 1
        # No year is longer than the divisor, so each step falls short or lands.
        while day >= self.first_day(year + 1):
            year += max(1, (day - self.first_day(year)) // (self._common_length + 1))
        return year

    def moment(self, time: int, week_shift: int = 0) -> Moment:
        day, minute = divmod(time, DAY)
        return Moment(*self._date(day, week_shift), _TIMES_OF_DAY[minute])

    @cached_property
    def _date(self) -> Callable[[int, int], Date]:
        """A replay asks for each day many times running."""
        return lru_cache(maxsize=8)(self._reckon)

    def _reckon(self, day: int, week_shift: int) -> Date:
        weekday = self.weekdays[(self.weekday_of(day) + week_shift) % len(self.weekdays)] if self.weekdays else None
        if not self.months:
            return None, None, day + 1, weekday
        year = self.year_of(day)
        left = day - self.first_day(year)
        for span in self.spans(year):
            if left < span.days:
                break
            left -= span.days
        return year, span.name, None if span.festival else left + 1, weekday

    def weekday_of(self, day: int) -> int:
        """Its place in the week, which runs on through festivals."""
        return (day + (self.weekday_called(self.first_weekday or "") or 0)) % len(self.weekdays)

    def weekday_called(self, name: str) -> int | None:
        return next((n for n, weekday in enumerate(self.weekdays) if fold_name(weekday) == fold_name(name)), None)

    @cached_property
    def span_names(self) -> list[str]:
        return [span.name for span in self._leap_year]

    @cached_property
    def _common_length(self) -> int:
        return sum(span.days for span in self._common_year)

    @cached_property
    def _common_year(self) -> list[Span]:
        spans = [Span(month.name, month.days) for month in self.months]
        for festival in self.festivals:
            place = _place_of(festival.after, spans) + 1
            while place < len(spans) and spans[place].festival:
                place += 1
            spans.insert(place, Span(festival.name, 1, festival=True))
        return spans

    @cached_property
    def _leap_year(self) -> list[Span]:
        spans = self._common_year.copy()
        if leap := self.leap:
            place = _place_of(leap.after, spans)
            if leap.name:
                spans.insert(place + 1, Span(leap.name, 1, festival=True))
            elif spans[place].festival:
                raise _fault("A leap day that follows a festival needs a name of its own.")
            else:
                spans[place] = spans[place]._replace(days=spans[place].days + 1)
        return spans

    def check(self) -> None:
        """Refuse a calendar whose parts do not fit together."""
        for names in (self.span_names, self.weekdays):
            folded = [fold_name(name) for name in names]
            for name, key in zip(names, folded, strict=True):
                if folded.count(key) > 1:
                    raise _fault(f"The calendar has two called “{name}”.")
                if not any(map(str.isalpha, name)):
                    raise _fault(f"“{name}” needs a letter in it, or it could not be told from a number in a date.")
        if self.first_weekday and self.weekday_called(self.first_weekday) is None:
            raise _fault(f"“{self.first_weekday}” is not one of the calendar's weekdays.")
        if leap := self.leap:
            if leap.skip and leap.skip % leap.every:
                raise _fault(f"Only leap years can be skipped, and {leap.skip} is no multiple of {leap.every}.")
            if leap.keep and (not leap.skip or leap.keep % leap.skip):
                raise _fault(f"Only skipped years can be kept, so {leap.keep} must be a multiple of those.")


def _place_of(name: str, spans: list[Span]) -> int:
    for place, span in enumerate(spans):
        if fold_name(span.name) == fold_name(name):
            return place
    raise _fault(f"Nothing can come after “{name}”: the calendar has no month or festival of that name.")


def _fault(message: str) -> Invalid:
    return Invalid(message, "calendar")
