"""Calendars as data, the ready-made ones, and dates as people type them. Day 0 is the first day of year 1."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct, structs

from campaign.rules import limits
from campaign.rules.fields import Name, about
from campaign.rules.names import fold, fold_name
from campaign.rules.prose import duration
from campaign.rules.quantities import TIME_UNIT, Unreadable, read_minutes
from campaign.rules.refusals import Invalid, did_you_mean, quoted
from campaign.rules.timing import Moment

DAY = 24 * 60
_TIMES_OF_DAY = [f"{minute // 60:02}:{minute % 60:02}" for minute in range(DAY)]
Years = Annotated[int, Meta(ge=1, le=10_000)]
Weekless = Annotated[bool, about("It stands outside the week")]
Date = tuple[int | None, str | None, int | None, str | None]
"""A moment's year, month, day and weekday."""


class Month(Struct, frozen=True):
    name: Name
    days: Annotated[int, Meta(ge=1, le=1000)]


class Festival(Struct, frozen=True, omit_defaults=True):
    """A day that belongs to no month."""

    name: Name
    after: Annotated[Name | None, about("After", "A month, or an earlier festival. With none it begins the year.")] = (
        None
    )
    weekless: Weekless = False


class Leap(Struct, frozen=True, omit_defaults=True):
    every: Annotated[Years, about("Years between leap days")]
    after: Annotated[Name, about("After", "The month that gains a day, or what a named leap day follows.")]
    name: Annotated[Name | None, about("Name", "With a name it is a festival.")] = None
    skip: Annotated[Years | None, about("But not every")] = None
    keep: Annotated[Years | None, about("Unless it is also every")] = None
    since: Annotated[Annotated[int, Meta(ge=0, le=limits.YEAR)], about("Counted from the year")] = 0
    weekless: Weekless = False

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
    weekless: bool = False


class Calendar(Struct, frozen=True, omit_defaults=True, dict=True):
    """The months, weeks and leap years of a setting. With no months it only counts days."""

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
            return day - 1 if day and day > 0 and year is None and month is None else None
        if year is None:
            return None
        first = self.first_day(year)
        for span in self.spans(year):
            if span.name == month:
                fits = day in (None, 1) if span.festival else day is not None and 1 <= day <= span.days
                return first + (day or 1) - 1 if fits else None
            first += span.days
        return None

    def year_of(self, day: int) -> int:
        # The divisor is the longest year going forward and the shortest going back, so each step falls short or lands.
        year = day // (self._common_length + (day >= 0)) + 1
        while day >= self.first_day(year + 1):
            year += max(1, (day - self.first_day(year)) // (self._common_length + 1))
        return year

    def moment(self, time: int, week_shift: int = 0) -> Moment:
        day, minute = divmod(time, DAY)
        return Moment(*self._date(day, week_shift), _TIMES_OF_DAY[minute])

    @cached_property
    def _date(self) -> Callable[[int, int], Date]:
        """A correction asks for each day many times running, and would take a tenth longer without this."""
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
        return year, span.name, None if span.festival else left + 1, None if span.weekless else weekday

    def weekday_of(self, day: int) -> int:
        """Its place in the week, which runs on through any festival that is not weekless."""
        first = self.weekday_called(self.first_weekday or "") or 0
        return (day - self._weekless_before(day) + first) % len(self.weekdays)

    def _weekless_before(self, day: int) -> int:
        if not (self.months and any(span.weekless for span in self._leap_year)):
            return 0
        year = self.year_of(day)
        passed, start = (year - 1) * sum(span.weekless for span in self._common_year), self.first_day(year)
        if self.leap and self.leap.weekless:
            passed += start - (year - 1) * self._common_length
        for span in self.spans(year):
            passed += span.weekless and start < day
            start += span.days
        return passed

    def has_dates_of(self, other: "Calendar") -> bool:
        """Whether they differ only in their weeks, their eras or what they are called."""

        def dates(calendar: Calendar) -> object:
            leap = calendar.leap and structs.replace(calendar.leap, weekless=False)
            return leap, [(span.name, span.days, span.festival) for span in calendar._leap_year]

        return dates(self) == dates(other)

    def has_week_of(self, other: "Calendar") -> bool:
        return (self.weekdays, self.first_weekday) == (other.weekdays, other.first_weekday)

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
            place = _place_of(festival.after, spans) + 1 if festival.after else 0
            while place < len(spans) and spans[place].festival:
                place += 1
            spans.insert(place, Span(festival.name, 1, festival=True, weekless=festival.weekless))
        return spans

    @cached_property
    def _leap_year(self) -> list[Span]:
        spans = self._common_year.copy()
        if leap := self.leap:
            place = _place_of(leap.after, spans)
            if leap.name:
                spans.insert(place + 1, Span(leap.name, 1, festival=True, weekless=leap.weekless))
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
            if leap.weekless and not leap.name:
                raise _fault("A leap day that stands outside the week needs a name of its own.")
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


def _months(
    names: str, lengths: tuple[int, ...] = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
) -> tuple[Month, ...]:
    return tuple(Month(name, days) for name, days in zip(names.split(), lengths, strict=True))


GOLARION = Calendar(
    name="Golarion, first edition",
    months=_months("Abadius Calistril Pharast Gozran Desnus Sarenith Erastus Arodus Rova Lamashan Neth Kuthona"),
    weekdays=("Moonday", "Toilday", "Wealday", "Oathday", "Fireday", "Starday", "Sunday"),
    leap=Leap(8, "Calistril"),
    era="AR",
)

CALENDARS = {
    "golarion": GOLARION,
    "golarion-2e": structs.replace(
        GOLARION,
        name="Golarion, second edition",
        first_weekday="Starday",
        leap=Leap(4, "Calistril", skip=100, keep=400, since=2700),
    ),
    "harptos": Calendar(
        name="Harptos",
        months=_months(
            "Hammer Alturiak Ches Tarsakh Mirtul Kythorn Flamerule Eleasis Eleint Marpenoth Uktar Nightal", (30,) * 12
        ),
        festivals=(
            Festival("Midwinter", "Hammer"),
            Festival("Greengrass", "Tarsakh"),
            Festival("Midsummer", "Flamerule"),
            Festival("Highharvestide", "Eleint"),
            Festival("Feast of the Moon", "Uktar"),
        ),
        leap=Leap(4, "Midsummer", name="Shieldmeet"),
        era="DR",
    ),
    "gregorian": Calendar(
        name="Gregorian",
        months=_months("January February March April May June July August September October November December"),
        weekdays=("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
        leap=Leap(4, "February", skip=100, keep=400),
        era="AD",
    ),
    "days": Calendar(name="Numbered days"),
}
"""Entries store only these keys, so none of the calendars may ever change."""


def calendar_of(given: str | Calendar) -> Calendar:
    return CALENDARS.get(given, GOLARION) if isinstance(given, str) else given


def key_of(calendar: Calendar) -> str | None:
    """None for a GM's own."""
    return next((key for key, preset in CALENDARS.items() if preset == calendar), None)


_HOUR = re.compile(
    r"(?<![\d:])(\d{1,2})(?:[:.](\d\d))? ?([ap])\.?m\b\.?|(?<![\d:])(\d{1,2})[:h](\d\d)(?::00)?(?![\d:])", re.ASCII
)
_NAMED_HOURS = {"midnight": DAY, "noon": 12 * 60, "midday": 12 * 60}
_NAMED_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_OTHER_SPELLINGS = {"Eleasis": "eleasias"}
# A minus is told from a dash by what is before it, and keeps a sign of its own while the rest is taken apart.
_MINUS = re.compile(r"(?<![\w-])[-−–](?=\d)")
_IN_FIGURES = re.compile(r"[^\w−-]*(−?\d+)-(\d{1,2})-(\d{1,2})(?!\d)(?:t\b)?", re.ASCII)
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
_FILLERS = {"the", "of", "at", "on", "in", "day", "year"}
SHORTEST_ABBREVIATION = 3
FURTHEST_OFF = 10_000 * DAY
YEARS_SEARCHED = 100
"""For the next coming of a leap day."""


class When(Struct, frozen=True, omit_defaults=True):
    """A time as it was typed. A date keeps its month's name, so that it outlasts a corrected calendar."""

    minute: int = 0
    year: int | None = None
    month: str | None = None
    day: int | None = None
    in_days: int | None = None
    """For “tomorrow” and the like, whose `minute` may be the day's end."""
    in_minutes: int | None = None
    """For a length of time, which is then all that it has."""

    @classmethod
    def of(cls, time: int, calendar: Calendar) -> "When":
        moment = calendar.moment(time)
        return cls(time % DAY, moment.year, moment.month, moment.day)

    @property
    def has_date(self) -> bool:
        return self.month is not None or self.day is not None

    @property
    def is_an_hour(self) -> bool:
        """Whether it is a time of day alone, with no date and no length of time."""
        return self == When(self.minute)

    def __str__(self) -> str:
        if self.in_minutes is not None:
            return f"in {duration(self.in_minutes)}"
        hour = "midnight" if self.minute == DAY else _TIMES_OF_DAY[self.minute]
        if self.in_days is not None:
            return f"{next(word for word, days in _NAMED_DAYS.items() if days == self.in_days)} {hour}"
        return str(Moment(self.year, self.month, self.day, None, hour)) if self.has_date else hour

    def time(self, calendar: Calendar, after: int) -> int | None:
        """An hour alone is its next coming. None for a date that the calendar lacks."""
        if self.in_minutes is not None:
            return after + self.in_minutes
        if self.in_days is not None:
            return (after // DAY + self.in_days) * DAY + self.minute
        if not self.has_date:
            return after + (self.minute - after - 1) % DAY + 1
        day = calendar.day_of(self.year, self.month, self.day)
        return None if day is None else day * DAY + self.minute


def read_date(text: str, calendar: Calendar, field: str = "at", *, now: int | None = None, ahead: bool = True) -> When:
    """A date that the calendar has, an hour, or a length of time.

    A date with no year needs `now`. It is then its next coming, or without `ahead` it is in that same year.
    """
    year = None if now is None else calendar.moment(now).year
    try:
        when = _length(fold(text)) or _read(fold(text), calendar)
        if when.month and when.year is None and year is None:
            raise _Unreadable
    except _Unreadable as unreadable:
        others = "" if now is None else ", “tomorrow 06:00” or “in 6 hours”"
        example = f"Write it like {example_date(calendar)}{others}."
        raise Invalid(f"{quoted(text)} cannot be read as a date.{unreadable} {example}", field) from None
    if when.month and when.year is None and year is not None:
        years = range(year, year + (YEARS_SEARCHED if ahead else 1))
        days = ((each, calendar.day_of(each, when.month, when.day)) for each in years)
        coming = (each for each, day in days if day is not None and day >= (now or 0) // DAY)
        when = structs.replace(when, year=next(coming, year))
    if (time := when.time(calendar, 0)) is None:
        raise Invalid(f"{_why_no_such_date(when, calendar)} Write a date like {example_date(calendar)}.", field)
    return When.of(time, calendar) if when.has_date else when


def weekday_in(text: str, calendar: Calendar) -> str | None:
    """The day of the week that a typed date names, if it does."""
    named = _names_in(calendar).findall(fold(text)) if calendar.weekdays else ()
    weekdays = {fold_name(name): name for name in calendar.weekdays if name not in calendar.span_names}
    return next((weekdays[name] for name in named if name in weekdays), None)


def example_date(calendar: Calendar) -> str:
    if not calendar.months:
        return "“Day 3 14:00”"
    month, year = calendar.months[len(calendar.months) // 2], {"AR": 4723, "DR": 1492}.get(calendar.era or "", 1789)
    return f"“{min(21, month.days)} {month.name} {year} 18:00”"


class _Unreadable(Exception):
    pass


def _length(text: str) -> When | None:
    """“1h30” and “1:30” are an hour of the day, and after “in” a length."""
    length = text.removeprefix("in ")
    if not (length != text if _HOUR.fullmatch(length) else TIME_UNIT.search(length)):
        return None
    try:
        minutes = read_minutes(length)
    except Unreadable:
        return None
    if not 0 <= minutes <= FURTHEST_OFF:
        raise _Unreadable(f" A length of time is from 0 to {duration(FURTHEST_OFF)}.")
    return When(in_minutes=minutes)


def _read(text: str, calendar: Calendar) -> When:
    """Its year is None where none is written."""
    text, month = _without_names(_MINUS.sub("−", text), calendar)
    text, minute = _without_hour(text)
    if month is None and (figures := _IN_FIGURES.match(text)):
        number, day = int(figures[2]), figures[3]
        if not 1 <= number <= len(calendar.months):
            raise _Unreadable
        text, month = f"{day} {figures[1]} {text[figures.end() :]}", calendar.months[number - 1].name
    if re.search(r"(?:^| )-\d", text):
        raise _Unreadable
    numbers, in_days = [], None
    for word in re.findall(r"−?[0-9]+|[^\W0-9]+", _ORDINAL.sub("", text)):
        if word[-1] in "0123456789":
            numbers.append(int(word.replace("−", "-")))
        elif word in _NAMED_HOURS and minute is None:
            minute = _NAMED_HOURS[word]
        elif word in _NAMED_DAYS and in_days is None:
            in_days = _NAMED_DAYS[word]
        elif word not in _FILLERS:
            month = _abbreviated(word, calendar, month)
    if max(map(abs, numbers), default=0) > limits.YEAR:
        raise _Unreadable(f" Years and days stop at {limits.YEAR:,}.")
    if month is None and not numbers and minute is not None:
        return When(minute % DAY) if in_days is None else When(minute, in_days=in_days)
    if in_days is not None:
        raise _Unreadable
    if not calendar.months and len(numbers) == 1:
        return When(minute or 0, day=numbers[0])
    return _dated(minute or 0, month, numbers, calendar)


def _dated(minute: int, month: str | None, numbers: list[int], calendar: Calendar) -> When:
    is_month = any(each.name == month for each in calendar.months)
    if month is None or len(numbers) - is_month not in (0, 1):
        raise _Unreadable
    return When(minute, numbers[-1] if len(numbers) > is_month else None, month, numbers[0] if is_month else None)


def _spellings(calendar: Calendar) -> dict[str, str]:
    others = {_OTHER_SPELLINGS[name]: name for name in calendar.span_names if name in _OTHER_SPELLINGS}
    return others | {fold_name(name): name for name in calendar.span_names}


def _names_in(calendar: Calendar) -> re.Pattern[str]:
    """The longest first, since a GM's own may hold figures, or one another."""
    names = {*_spellings(calendar), *(fold_name(name) for name in (*calendar.weekdays, calendar.era) if name)}
    any_of = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![^\W\d])(?:{any_of})(?![^\W\d])(?!(?<=\d)\d)")


def _without_names(text: str, calendar: Calendar) -> tuple[str, str | None]:
    spans, pattern = _spellings(calendar), _names_in(calendar)
    found = [name for name in pattern.findall(text) if name in spans]
    if len(found) > 1:
        others = {fold_name(name) for name in (*calendar.weekdays, calendar.era) if name}
        found = [name for name in found if name not in others] or found[-1:]
    if len(found) > 1:
        raise _Unreadable
    return pattern.sub(" ", text), spans[found[0]] if found else None


def _without_hour(text: str) -> tuple[str, int | None]:
    if not (match := _HOUR.search(text)):
        return text, None
    half = match[3]
    hour, minute = int(match[1] or match[4]), int(match[2] or match[5] or 0)
    if minute > 59 or not (1 <= hour <= 12 if half else hour <= 23):
        raise _Unreadable(f" A day has no {match[0]}.")
    if half:
        hour = hour % 12 + 12 * (half == "p")
    return f"{text[: match.start()].rstrip()} {text[match.end() :]}", hour * 60 + minute


def _abbreviated(word: str, calendar: Calendar, month: str | None) -> str:
    meant = [name for name in calendar.span_names if fold_name(name).startswith(word)]
    if month or len(meant) != 1 or len(word) < SHORTEST_ABBREVIATION:
        raise _Unreadable("" if month else did_you_mean(word, calendar.span_names))
    return meant[0]


def _why_no_such_date(when: When, calendar: Calendar) -> str:
    if when.year is None:
        return "Days are counted from 1."
    for span in calendar.spans(when.year):
        if span.name == when.month:
            return f"{span.name} {when.year} has days 1 to {span.days}."
    return f"{when.year} is no leap year, so it has no {when.month}."
