"""Lists, counts and durations as a sentence has them."""

from collections.abc import Iterable


def listed(items: Iterable[str], last: str = "and") -> str:
    *most, final = list(items) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{number:,.10g} {noun if number == 1 else plural or noun + 's'}"


def duration(minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    if not hours:
        return f"{rest} min"
    return f"{hours:,} h {rest} min" if rest else f"{hours:,} h"


def sentences(*parts: str | None) -> str:
    return " ".join(part for part in parts if part)
