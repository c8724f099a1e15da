"""Forms and sheets read a number or a length of time alike."""

import pytest

from campaign.rules.quantities import FOOT, KM, METRE, MILE, Unreadable, read_minutes, read_number


@pytest.mark.parametrize(
    "typed",
    ["2.5", "2,5", "2.50", "2,500", "2.5 mi", "2,5 Miles", "2.5mi.", "2½", "2 1/2", "２．５", "2.5E+00", "4.02 km"],
)
def test_a_distance_is_read_however_it_is_spelt(typed):
    assert read_number(typed, whole=False, units=MILE) == 2.5


@pytest.mark.parametrize(
    ("typed", "number"), [("12.0", 12), ("+4", 4), ("−3", -3), ("1,500 ft", 1500), ("1 500", 1500)]
)
def test_a_whole_number_is_read_in_its_fields_unit(typed, number):
    assert read_number(typed, whole=True, units=FOOT) == number


@pytest.mark.parametrize(
    "typed", ["Nat20", "about 17", "17+4", "12.5", "1.500", "NaN", "inf", "#DIV/0!", "17 mi", "1/2", "9" * 5000]
)
def test_a_number_that_would_take_a_guess_is_unreadable(typed):
    with pytest.raises(Unreadable):
        read_number(typed, whole=True)


def test_thousands_of_feet_are_thousands_in_any_field():
    assert read_number("2,640 ft", whole=False, units=MILE) == 0.5
    assert read_number("2,640", whole=False, units=MILE, usual_unit="feet") == 0.5
    assert read_number("3,281 feet", whole=False, units=KM) == 1
    assert read_number("1,000 ft", whole=True, units=METRE) == 305


def test_a_unit_in_a_heading_is_converted_or_refused_but_never_ignored():
    assert read_number("8", whole=False, units=MILE, usual_unit="km") == 4.97
    assert read_number("8 mi", whole=False, units=MILE, usual_unit="km") == 8
    assert (read_minutes("2", "days"), read_minutes("1:30", "hours")) == (2880, 90)
    with pytest.raises(Unreadable, match="leagues"):
        read_number("8", whole=False, units=MILE, usual_unit="leagues")


@pytest.mark.parametrize(
    ("typed", "minutes"),
    [
        *((each, 90) for each in ("90", "90 min.", "1h30", "1 h 30 min", "1:30", "1:30:00", "1,5 Hours", "1½ h")),
        *((each, 1590) for each in ("1d2h30m", "1 day, 2:30:00", "1 day, 2 hours and 30 minutes", "26:30")),
        ("1,000", 1000),
        ("3 days", 4320),
        ("1 week", 10080),
    ],
)
def test_a_length_of_time_is_read_in_minutes(typed, minutes):
    assert read_minutes(typed) == minutes


@pytest.mark.parametrize(
    "typed", ["1.000", "1,000 days", "1.5", "", "half an hour", "2 days 6", "1:75", "1 h -30", "3 months", "2 mi"]
)
def test_a_length_of_time_that_would_take_a_guess_is_refused_with_an_example(typed):
    with pytest.raises(Unreadable, match="such as"):
        read_minutes(typed)
