"""Numbers, and yes or no, as people type them. Each reader raises Unreadable rather than guess."""

import re
import unicodedata

import msgspec

from campaign.rules.quantities import DECIMAL, Unreadable, plain, read_number

YES = {"yes", "y", "x", "true", "t", "1", "1.0", "✓", "✔", "✅", "☑", "☒", "oui", "ja", "si", "sí"}
NO = {"no", "n", "false", "f", "0", "0.0", "☐", "none", "non", "nein"}
NOTHING = {"n/a", "n.a.", "na", "null"}
FORGOTTEN = {"", "unknown", "unk", "forgot", "forgotten", "not recorded", "no roll"}  # with any question marks

FACE = r"(?:nat(?:ural)?\.?|rolled|d20:?) ?"
SUM = rf"(?:{FACE})?\d+(?: ?[+-] ?\d+)+"
WORKED_TOTALS = (
    re.compile(rf"=? ?(?P<sum>{SUM})(?: ?= ?(?P<total>-?\d+))?"),
    re.compile(rf"(?P<total>-?\d+) ?[(\[](?:(?P<sum>{SUM})|{FACE}\d+!?)[)\]]"),
)


def read_yes_or_no(cell: str) -> bool:
    word = unicodedata.normalize("NFKC", cell).casefold().strip(" .!\ufe0f")
    if word not in YES | NO:
        raise Unreadable("is neither yes nor no")
    return word in YES


def read_record(cell: str, *, many: bool, or_name: bool) -> object:
    """A value with parts of its own, such as a calendar: by name where it has one, and otherwise as JSON."""
    if or_name and not (cell.startswith(("{", "[")) or DECIMAL.fullmatch(cell)):
        return [name.strip() for name in re.split(r"[,;\n]", cell) if name.strip()] if many else cell
    try:
        return msgspec.json.decode(cell, type=dict[str, object] | list[object])
    except (msgspec.DecodeError, RecursionError):
        raise Unreadable(f"is not {'a name or ' * or_name}JSON") from None


def read_exact_names(cell: str) -> list[str]:
    try:
        return msgspec.json.decode(cell, type=list[str])
    except msgspec.DecodeError:
        raise Unreadable("is not a JSON list of names") from None


def is_forgotten(cell: str) -> bool:
    return cell.casefold().strip("?？. ") in FORGOTTEN


def read_total(cell: str) -> int | float:
    """A roll, which may show its working: "14+6", or "21 (nat 17)"."""
    text = plain(cell)
    if not (match := next(filter(None, (pattern.fullmatch(text) for pattern in WORKED_TOTALS)), None)):
        return read_number(cell, whole=True)
    if not match["sum"]:
        return int(match["total"])
    total = sum(map(int, re.findall(r"[+-]?\d+", re.sub(rf"{FACE}| ", "", match["sum"]))))
    if match["total"] and int(match["total"]) != total:
        raise Unreadable(f"does not add up: its parts come to {total}")
    return total
