import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.rules.catacombs.calendars import CALENDARS, DAY, Calendar, Festival, Leap, Month, read_date
from campaign.rules.refusals import Invalid

GOLARION, SECOND, HARPTOS, GREGORIAN, DAYS = CALENDARS.values()


def moment(text, calendar):
    return calendar.moment(read_date(text, calendar).time(calendar, 0))


@pytest.mark.parametrize(("key", "days"), [("golarion", 146_050), ("golarion-2e", 146_097), ("harptos", 146_100)])
def test_every_day_of_400_years_makes_the_round_trip(key, days):
    calendar = CALENDARS[key]
    calendar.check()
    first = calendar.first_day(4500)
    assert calendar.first_day(4900) - first == days
    for day in range(first, first + days):
        found = calendar.moment(day * DAY)
        assert calendar.day_of(found.year, found.month, found.day) == day


def test_the_gregorian_calendar_is_pythons_for_400_years():
    first = datetime.date(1800, 1, 1).toordinal()
    for ordinal in range(first, first + 146_097):
        date, found = datetime.date.fromordinal(ordinal), GREGORIAN.moment((ordinal - 1) * DAY)
        month, weekday = GREGORIAN.months[date.month - 1].name, GREGORIAN.weekdays[date.weekday()]
        assert (found.year, found.month, found.day, found.weekday) == (date.year, month, date.day, weekday)
        assert GREGORIAN.day_of(date.year, month, date.day) == ordinal - 1


@given(st.dates())
def test_the_second_edition_is_the_gregorian_year_2700_less(date):
    found = moment(f"{date.year + 2700}-{date.month}-{date.day}", SECOND)
    assert (found.day, found.weekday) == (date.day, SECOND.weekdays[date.weekday()])


@st.composite
def calendars(draw):
    months = tuple(
        Month(f"Moon {n}", days) for n, days in enumerate(draw(st.lists(st.integers(1, 40), min_size=1, max_size=14)))
    )
    after = st.sampled_from([month.name for month in months])
    festivals = tuple(
        Festival(f"Feast {'I' * (n + 1)}", name) for n, name in enumerate(draw(st.lists(after, max_size=4)))
    )
    every = draw(st.integers(1, 9))
    skip, keep = draw(st.sampled_from([(None, None), (every * 5, None), (every * 5, every * 15)]))
    leap = Leap(every, draw(after), draw(st.sampled_from([None, "Leap Day"])), skip, keep, draw(st.integers(0, 50)))
    return Calendar(
        months=months, festivals=festivals, weekdays=("Sun", "Star"), leap=draw(st.sampled_from([leap, None]))
    )


@given(calendars() | st.sampled_from(list(CALENDARS.values())), st.integers(0, 90_000 * DAY))
def test_in_any_calendar_a_moment_is_read_as_it_is_written(calendar, time):
    calendar.check()
    found = calendar.moment(time)
    assert read_date(f"{found.weekday or ''} {found}", calendar).time(calendar, 0) == time


@pytest.mark.parametrize(
    "text",
    [
        "21 Arodus 4723 18:00",
        "Arodus 21, 4723 6pm",
        "21st of arodus 4723 AR, 6:00 pm",
        "4723-08-21 18:00",
        "4723-08-21T18:00",
        "Moonday, the 21st of Aro. 4723 at 6 p.m.",
        "18h00 21 ARODUS 4723AR",
    ],
)
def test_a_date_is_read_as_people_type_it(text):
    assert moment(text, GOLARION).report() == {
        "year": 4723,
        "month": "Arodus",
        "day": 21,
        "weekday": "Moonday",
        "time": "18:00",
    }


@pytest.mark.parametrize(
    ("text", "calendar", "written"),
    [
        ("1 Abadius 1", GOLARION, "1 Abadius 1, 00:00"),
        ("29 Calistril 4720 12am", GOLARION, "29 Calistril 4720, 00:00"),
        ("Shieldmeet 1492 DR noon", HARPTOS, "Shieldmeet 1492, 12:00"),
        ("the Feast of the Moon, 1490, 12:30pm", HARPTOS, "Feast of the Moon 1490, 12:30"),
        ("1490-02-01", HARPTOS, "1 Alturiak 1490, 00:00"),
        ("Day 3 14:00", DAYS, "Day 3, 14:00"),
    ],
)
def test_festivals_leap_days_and_counted_days(text, calendar, written):
    assert str(moment(text, calendar)) == written


@pytest.mark.parametrize(
    ("text", "calendar", "cause"),
    [
        ("29 Calistril 4724", GOLARION, "has days 1 to 28"),
        ("0 Rova 4724", GOLARION, "has days 1 to 30"),
        ("-1 Rova 5", GOLARION, "has days 1 to 30"),
        ("21-Arodus-4723", GOLARION, "cannot be read"),
        ("tomorrow", GOLARION, "cannot be read"),
        ("in -3 days", GOLARION, "from 0 to"),
        ("Day -2", DAYS, "counted from 1"),
        ("21 Arodas 4723", GOLARION, "Did you mean “Arodus”?"),
        ("21 Arodus 4723 25:00", GOLARION, "A day has no 25:00"),
        ("21 Arodus 4723 13pm", GOLARION, "A day has no 13pm"),
        ("21 Arodus Rova 4723", GOLARION, "cannot be read"),
        ("4723-13-01", GOLARION, "cannot be read"),
        ("1 Rova " + "9" * 90, GOLARION, "stop at"),
        ("the", GOLARION, "cannot be read"),
        ("Shieldmeet 1491", HARPTOS, "no leap year"),
        ("Day 0", DAYS, "counted from 1"),
        ("21 Arodus 4723", DAYS, "cannot be read"),
    ],
)
def test_a_bad_date_is_refused_with_an_example_that_can_be_read(text, calendar, cause):
    with pytest.raises(Invalid) as refused:
        read_date(text, calendar)
    assert cause in refused.value.message
    assert read_date(refused.value.message.rpartition("“")[2].removesuffix("”."), calendar).has_date


@given(st.text(max_size=100), st.sampled_from(list(CALENDARS.values())))
def test_any_text_is_a_time_or_is_refused(text, calendar):
    try:
        assert read_date(text, calendar).time(calendar, 0) is not None
    except Invalid as refusal:
        assert refusal.field == "at"  # noqa: PT017
