"""JSON Schema for every action, made from the same descriptions that the parser and the forms read."""

from typing import Any

from campaign.rules import limits
from campaign.rules.actions import Action
from campaign.rules.corrections import CORRECTIONS
from campaign.rules.fields import Field, FieldKind, fields_of
from campaign.rules.games import all_games
from campaign.rules.parsing import Envelope

JsonSchema = dict[str, Any]

_NAME = {"type": "string", "maxLength": limits.NAME}
_KINDS: dict[FieldKind, JsonSchema] = {
    "text": {"type": "string", "maxLength": limits.TEXT},
    "entry": {"type": "string", "maxLength": limits.ENTRY_ID},
    "integer": {"type": "integer"},
    "number": {"type": "number"},
    "flag": {"type": "boolean"},
    "date": {"type": "string", "format": "date"},
    "action": {"type": "object", "required": ["action"]},
}


def any_action() -> JsonSchema:
    # By class, so that an action which the games share is listed once.
    offered: dict[type[Action], list[str]] = {}
    for game in all_games():
        for action in (*game.actions.values(), *CORRECTIONS.values()):
            offered.setdefault(action, []).append(game.title)
    return {"anyOf": [_action(action, games) for action, games in offered.items()]}


def _action(action: type[Action], games: list[str]) -> JsonSchema:
    schema = _object((*fields_of(action), *fields_of(Envelope)))
    schema["properties"] = {"action": {"const": action.name_of()}} | schema["properties"]
    schema["required"].insert(0, "action")
    return {"title": f"{action.name_of()} ({', '.join(games)})", "description": action.__doc__ or ""} | schema


def _object(fields: tuple[Field, ...]) -> JsonSchema:
    return {
        "type": "object",
        "properties": {field.name: _field(field) for field in fields},
        "required": [field.name for field in fields if field.required],
        "additionalProperties": False,
    }


def _field(field: Field) -> JsonSchema:
    one: JsonSchema = {"enum": list(field.choices)} if field.choices else _KINDS.get(field.kind, _NAME)
    if field.is_open:
        one = _NAME | {"examples": list(field.choices)}
    one = one | {key: bound for key, bound in (("minimum", field.low), ("maximum", field.high)) if bound is not None}
    if field.record:
        record = _object(fields_of(field.record))
        one = {"anyOf": [_NAME, record]} if field.or_name else record
    forms = [one]
    if field.word:
        forms.append({"const": field.word})
    if field.many:
        forms.append({"type": "array", "items": one, "maxItems": field.most})
    words = {"title": field.label} | ({"description": field.help} if field.help else {})
    return words | ({"anyOf": forms} if len(forms) > 1 else one)
