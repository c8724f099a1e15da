"""Numbers, distances and lengths of time as people type them, in a form or a sheet. Nothing is guessed."""

import re
import unicodedata
from collections.abc import Mapping
from fractions import Fraction

# Each unit's size in the field's own unit.
MILE = {"mi": 1.0, "mile": 1.0, "miles": 1.0, "km": 1 / 1.609344, "ft": 1 / 5280, "feet": 1 / 5280}
FOOT = {"ft": 1.0, "feet": 1.0, "foot": 1.0, "'": 1.0, "’": 1.0}
KM = {unit: size * 1.609344 for unit, size in MILE.items()} | dict.fromkeys(("km", "kilometres", "kilometers"), 1.0)
METRE = dict.fromkeys(FOOT, 0.3048) | dict.fromkeys(("m", "metres", "meters"), 1.0)
MINUTE = {
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 1),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 60),
    **dict.fromkeys(("d", "day", "days"), 24 * 60),
    **dict.fromkeys(("w", "week", "weeks"), 7 * 24 * 60),
}
UNITS: dict[str, Mapping[str, float]] = {  # by the name of the field
    "miles": MILE,
    "km": KM,
    "feet": FOOT,
    "metres": METRE,
    "speed": FOOT,
    **dict.fromkeys(("minutes", "encounter_minutes", "lasts"), MINUTE),
    "trips": {"x": 1.0, "×": 1.0, "trips": 1.0},
}

LONGEST = 40
DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?")
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([, ]\d{3})+")
THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
FRACTION = re.compile(r"(?:(\d+) )?(\d+)[/⁄]([1-9]\d*)")
WITH_UNIT = re.compile(r"(.*\d) ?([^\d .]+)\.?")
STOPWATCH = re.compile(r"(?<![\d:.,-])(\d+) ?: ?([0-5]\d)(?::00)?(?: ?(?:h|hrs?|hours?))?$")
TIME_UNIT = re.compile(rf" ?({'|'.join(MINUTE)})(?![a-z])\.?,? ?(?:and )?")


class Unreadable(ValueError):
    """Its message follows the text that was typed: “Nat20” ... is not a number."""


def read_number(
    typed: str, *, whole: bool, units: Mapping[str, float] | None = None, usual_unit: str = ""
) -> int | float:
    """A number in its field's own unit. `usual_unit` is what it is in if it names none, as a heading may say."""
    if units is MINUTE:
        return read_minutes(typed, usual_unit)
    text, unit, units = plain(typed), usual_unit, units or {}
    if (measure := WITH_UNIT.fullmatch(text)) and measure[2] in units:
        text, unit = measure[1], measure[2]
    size = _size(unit, units)
    # Feet and metres come in thousands, whatever the field is in: "2,640 ft" is half a mile.
    number = _amount(text, whole=unit in METRE or (whole and size == 1))
    if number is None:
        raise Unreadable(f"is not a number. Write it in figures, such as {12 if whole else 2.5}")
    if size != 1:
        return round(number * size) if whole else round(number * size, 2)
    if number.denominator == 1:
        return int(number)
    if whole:
        raise Unreadable("must be a whole number, such as 12")
    return float(number)


def read_minutes(typed: str, usual_unit: str = "") -> int:
    """A length of time, to the nearest minute: "45", "1:30", "1 h 30", "1½ hours", "2 days, 6 hours"."""
    *measures, rest = TIME_UNIT.split(STOPWATCH.sub(r"\1 h \2", plain(typed)))
    parts = [(amount, MINUTE[unit]) for amount, unit in zip(measures[::2], measures[1::2], strict=True)]
    if not parts:
        parts.append((rest, int(_size(usual_unit, MINUTE))))
    elif rest:  # Only after hours is a bare number surely minutes: "2 days 6" is not.
        parts.append((rest if parts[-1][1] == MINUTE["h"] else "", 1))
    minutes = Fraction()
    for amount, size in parts:
        if size > 1 and THOUSANDS.fullmatch(amount):
            raise Unreadable("could be thousands or a decimal. Write it with no comma, such as 1500 or 1.5")
        number = _amount(amount, whole=size == 1)
        if number is None or (size == 1 and number % 1) or (len(parts) > 1 and amount.startswith("-")):
            raise Unreadable("is not a length of time. Write it in figures, such as 45, 1 h 30 or 3 days")
        minutes += number * size
    return round(minutes)


def plain(typed: str) -> str:
    """In ordinary figures and signs. What is too long to be a quantity becomes nothing."""
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", typed) if len(typed) <= LONGEST else ""  # or 2½ would become 21/2
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace("–", "-").split())


def _size(unit: str, units: Mapping[str, float]) -> float:
    if unit and unit not in units:
        raise Unreadable(f"is in “{unit}”, which cannot be converted")
    return units.get(unit, 1)


def _amount(text: str, *, whole: bool) -> Fraction | None:
    if whole and THOUSANDS.fullmatch(text):
        return Fraction(re.sub("[, ]", "", text))
    if whole and THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise Unreadable(
            f"could be thousands or a decimal. Write it without the point, such as {text.replace('.', '')}"
        )
    if DECIMAL.fullmatch(text):
        return Fraction(text.replace(",", "."))
    if not whole and (fraction := FRACTION.fullmatch(text)):
        return int(fraction[1] or 0) + Fraction(int(fraction[2]), int(fraction[3]))
    if re.match(r"nat(ural)?\.? ?\d", text):
        raise Unreadable("is the face of a die, and does not say what it came to: write the number")
    return None
