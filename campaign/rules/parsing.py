"""From what someone sent to a typed action. Every carrier (form, API, sheet, command) comes through here."""

import datetime
import json
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from campaign.rules import limits
from campaign.rules.actions import Action
from campaign.rules.fields import EntryId, Field, Text, Unsaid, fields_of
from campaign.rules.names import fold, fold_name
from campaign.rules.prose import listed
from campaign.rules.quantities import MINUTE, UNITS, Unreadable, read_minutes
from campaign.rules.refusals import CONTROL, UNSTORABLE, Invalid, did_you_mean, quoted

S = TypeVar("S", bound=Struct)

_UNBOUNDED = 1_000_000


class Envelope(Struct, frozen=True):
    """The fields that every action takes."""

    id: EntryId | None = None
    note: Text = ""
    gm_only: bool | None = None
    overrule: Text = ""


class Request(NamedTuple):
    action: Action
    envelope: Envelope


def parse(sent: object, actions: Mapping[str, type[Action]]) -> Request:
    if not isinstance(sent, Mapping):
        cause = " This is a list: send each of its actions by itself." * isinstance(sent, list)
        raise Invalid('An action is one JSON object, such as {"action": "note", "text": "…"}.' + cause)
    action_type = _action_type(sent.get("action"), actions)
    known = [field.name for struct in (action_type, Envelope) for field in fields_of(struct)]
    refuse_strays({key: sent[key] for key in sent if key != "action"}, known, f"“{action_type.name_of()}”")
    return Request(build(action_type, sent), build(Envelope, sent))


def _action_type(name: object, actions: Mapping[str, type[Action]]) -> type[Action]:
    if isinstance(name, str) and (found := actions.get(name.strip().lower())):
        return found
    offer = f" This game has: {', '.join(actions)}."
    if name is None:
        raise Invalid(f"“action” is missing.{offer}", "action")
    raise Invalid(f"There is no action {quoted(name)}.{did_you_mean(name, actions) or offer}", "action")


def read_json(raw: bytes) -> Any:
    """One request as JSON, within the limits on size and depth."""
    if len(raw) > limits.REQUEST_BYTES:
        raise Invalid(f"An action may be at most {limits.REQUEST_BYTES:,} bytes long.")
    if _depth(raw) > limits.JSON_DEPTH:
        raise Invalid(f"An action may be nested at most {limits.JSON_DEPTH} deep.")
    try:
        return json.loads(raw.decode("utf-8-sig"), object_pairs_hook=refusing_repeats("The field {} is given twice."))
    except UnicodeDecodeError:
        raise Invalid("This is not UTF-8 text.") from None
    except json.JSONDecodeError as error:
        raise Invalid(f"This is not JSON: {error.msg.removesuffix(' at')} at column {error.colno}.") from None
    except ValueError:
        raise Invalid("A number here has too many digits.") from None


_STRING_OR_BRACKET = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)


def _depth(raw: bytes) -> int:
    depth = deepest = 0
    for token in _STRING_OR_BRACKET.findall(raw):
        depth += (token in (b"[", b"{")) - (token in (b"]", b"}"))
        deepest = max(depth, deepest)
    return deepest


def refusing_repeats(complaint: str) -> Callable[[list[tuple[str, Any]]], dict[str, Any]]:
    """A hook for `json.loads`, which would otherwise keep the last of two values and say nothing."""

    def as_dict(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise Invalid(complaint.format(quoted(key)))
            found[key] = value
        return found

    return as_dict


# Checking each value against its field, in words that a GM can act on


def build(struct: type[S], sent: Mapping[str, Any]) -> S:
    values = {}
    for field in fields_of(struct):
        if (value := sent.get(field.name)) is not None:
            values[field.attribute] = clean(field, value)
        elif field.required:
            raise Invalid(f"“{field.name}” is missing.", field.name)
        elif field.is_open and isinstance(field.default, str):
            values[field.attribute] = Unsaid(field.default)
    return struct(**values)


def refuse_strays(sent: Mapping[str, Any], known: Collection[str], owner: str) -> None:
    for key in sent:
        if key not in known:
            hint = did_you_mean(key, known) or f" It takes: {', '.join(known)}."
            raise Invalid(f"{owner} has no field {quoted(key)}.{hint}")


def clean(field: Field, value: object) -> Any:
    if field.word and isinstance(value, str) and value.strip().casefold() == field.word.casefold():
        return field.word
    check = _CHECKS.get(field.kind, _name)
    if not field.many:
        return check(field, value)
    items = value if isinstance(value, list | tuple) else [value]
    if len(items) > field.most:
        raise _fault(field, f"takes at most {field.most}, not {len(items):,}")
    if field.required and not items:
        raise _fault(field, "needs at least one")
    if field.record:
        return tuple(_record(field, item, f", row {row}") for row, item in enumerate(items, 1))
    return tuple(check(field, item) for item in items)


def _fault(field: Field, complaint: str) -> Invalid:
    return Invalid(f"“{field.name}” {complaint}.", field.name)


def _string(field: Field, value: object, longest: int) -> str:
    if not isinstance(value, str):
        raise _fault(field, f"must be text, not {'a list' if isinstance(value, list) else quoted(value)}")
    if len(value) > longest:
        raise _fault(field, f"is {len(value):,} characters long, and the limit is {longest:,}")
    if UNSTORABLE.search(value):
        raise _fault(field, "holds a character that cannot be stored (NUL, or half of a surrogate pair)")
    return value


def _text(field: Field, value: object) -> str:
    text = _string(field, value, limits.TEXT).replace("\r\n", "\n")
    if field.required and not text.strip():
        raise _fault(field, "cannot be blank")
    return text


def _line(field: Field, text: str) -> str:
    if CONTROL.search(text):
        raise _fault(field, "must be one line, with no control characters")
    if not fold_name(text) and not (field.may_be_blank and text == ""):
        raise _fault(field, "cannot be blank")
    return text


def _name(field: Field, value: object) -> str:
    return _line(field, _string(field, value.strip() if isinstance(value, str) else value, limits.NAME))


def _entry(field: Field, value: object) -> str:
    return _line(field, _string(field, str(value) if type(value) is int else value, limits.ENTRY_ID))


def _number(field: Field, value: object) -> float:
    if isinstance(value, str) and re.fullmatch(r"-?\d{1,9}(\.\d{1,9})?", value):
        raise _fault(field, f"must be a number, and is text: write {value} without quotes")
    if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
        raise _fault(field, f"must be a number{f' or “{field.word}”' if field.word else ''}, not {quoted(value)}")
    low = -_UNBOUNDED if field.low is None else field.low
    high = _UNBOUNDED if field.high is None else field.high
    if not low <= value <= high:
        raise _fault(field, f"must be from {low:,} to {high:,}")
    return float(value)


def _integer(field: Field, value: object) -> int:
    if isinstance(value, str) and UNITS.get(field.name) is MINUTE and not value.isdecimal():
        try:
            value = read_minutes(value)
        except Unreadable as why:
            raise _fault(field, f"is {quoted(value)}, which {why}") from None
    number = _number(field, value)
    if not number.is_integer():
        raise _fault(field, f"must be a whole number, not {number}")
    return int(number)


def _flag(field: Field, value: object) -> bool:
    if value in ("true", "false"):
        raise _fault(field, f"must be true or false, and is text: write {value} without quotes")
    if not isinstance(value, bool):
        raise _fault(field, f"must be true or false, not {quoted(value)}")
    return value


def _choice(field: Field, value: object) -> str:
    spelt = fold(_string(field, value, limits.NAME)).replace(" ", "_").replace("-", "_")
    if field.is_open and spelt not in field.choices:
        return _name(field, value)
    if spelt not in field.choices:
        complaint = f"“{field.name}” must be {listed(field.choices, 'or')}, not {quoted(value)}."
        raise Invalid(complaint + did_you_mean(spelt, field.choices), field.name)
    return spelt


def _date(field: Field, value: object) -> datetime.date:
    if type(value) is datetime.date:
        return value
    try:
        return datetime.date.fromisoformat(_name(field, value))
    except ValueError:
        raise _fault(field, f"must be a date such as 2026-03-31, not {quoted(value)}") from None


def _action(field: Field, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _fault(field, "must be a whole action, as a JSON object")
    return value


def _record(field: Field, value: object, row: str = "") -> Struct | str:
    assert field.record
    if field.or_name and isinstance(value, str):
        return _name(field, value)
    known = [each.name for each in fields_of(field.record)]
    if not isinstance(value, Mapping):
        raise _fault(field, f"must be {'a name or ' * field.or_name}a JSON object with {listed(known)}")
    try:
        refuse_strays(value, known, "It")
        return build(field.record, value)
    except Invalid as fault:
        raise Invalid(f"In “{field.name}”{row}: {fault.message}", field.name) from None


_CHECKS: dict[str, Callable[[Field, object], Any]] = {
    "text": _text,
    "entry": _entry,
    "number": _number,
    "integer": _integer,
    "flag": _flag,
    "choice": _choice,
    "date": _date,
    "action": _action,
    "record": _record,
}
