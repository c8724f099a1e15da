"""From what someone sent to a typed action. Every carrier (form, API, sheet, command) comes through here."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import msgspec

from campaign.rules import limits
from campaign.rules.actions import Action
from campaign.rules.fields import EntryId, Text, fields_of
from campaign.rules.names import did_you_mean
from campaign.rules.refusals import Invalid
from campaign.rules.values import build, quoted, refuse_strays, searchable


class Envelope(msgspec.Struct, frozen=True):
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
    raise Invalid(f"There is no action {quoted(name)}.{did_you_mean(searchable(name), actions) or offer}", "action")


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
