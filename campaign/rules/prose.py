"""Lists, counts and durations as a sentence has them."""

import re
from collections.abc import Iterable, Sequence

_PLURALS = {"is": "are", "has": "have", "knows": "know"}


def listed(items: Iterable[str], last: str = "and") -> str:
    *most, final = list(items) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def said_of(names: Sequence[str], predicate: str) -> str:
    """A sentence about one name or several, from a predicate written for one."""
    if len(names) > 1:
        predicate = re.sub(r"\b(is|has|knows)\b", lambda verb: _PLURALS[verb[0]], predicate, count=1)
    return f"{listed(names)} {predicate}"


def a_or_an(noun: str, article: str = "a") -> str:
    return f"{article}{'n' * (noun[0].lower() in 'aeiou')} {noun}"


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{number:,.10g} {noun if number == 1 else plural or noun + 's'}"


def duration(minutes: int) -> str:
    """In days once it is two or more."""
    hours, rest = divmod(minutes, 60)
    if not hours:
        return f"{rest} min"
    days, hours = divmod(hours, 24) if hours >= 48 else (0, hours)
    return sentences(f"{days:,} days" if days else "", f"{hours} h" if hours else "", f"{rest} min" if rest else "")


def sentences(*parts: str | None) -> str:
    return " ".join(part for part in parts if part)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most].rstrip().rstrip('.,;')}…"


def in_words(choice: str) -> str:
    """A stored name, such as "turned_back", as a label."""
    return choice.replace("_", " ").capitalize()


def yes_or_no(value: bool) -> str:
    return "yes" if value else "no"


def times(number: int) -> str:
    """To end a sentence with: nothing for once."""
    return "" if number == 1 else " twice" if number == 2 else f" {number:,} times"
