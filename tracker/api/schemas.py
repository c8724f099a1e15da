"""What the API takes and answers with. An action's schema is made from the descriptions that the parser reads."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from campaign.rules import fields as rules_fields
from campaign.rules import limits
from campaign.rules.actions import CORRECTIONS, Action
from campaign.rules.fields import FieldKind, fields_of
from campaign.rules.game import all_games
from campaign.rules.parsing import Envelope


class CampaignOut(BaseModel):
    slug: str
    name: str
    game: str
    role: Literal["gm", "player"]


class StateOut(BaseModel):
    """The object that `wellworn state --json` prints. Each game adds its own fields."""

    model_config = ConfigDict(extra="allow")

    game: str
    session: int
    characters: list[dict[str, Any]]


class MomentOut(BaseModel):
    """A festival is a month with no day, and a plain count of days has no year, month or weekday."""

    year: int | None
    month: str | None
    day: int | None
    weekday: str | None
    time: str = Field(examples=["18:00"])


class LineOut(BaseModel):
    """A line that `wellworn journal --json` prints."""

    model_config = ConfigDict(extra="allow")

    id: str
    session: int
    action: str
    text: str
    retracted: bool
    author: str
    recorded_at: datetime
    about: list[str] = Field([], description="The subjects of a note that has any.")
    thread: Literal["open", "closed"] | None = Field(None, description="Left out unless it is a thread.")
    summary: bool | None = Field(None, description="Left out unless it is a session's summary.")
    preparation: bool | None = Field(None, description="Left out unless it is the GM's preparation.")
    for_session: int | None = Field(None, description="The session that either of those is filed under.")
    time: MomentOut | None = Field(None, description="When it ended in the game. Left out if there was no clock.")
    deadlines_passed: list[str] = Field([], description="Those that passed meanwhile. Left out along with `time`.")


class JournalOut(BaseModel):
    entries: list[LineOut]
    next: str | None = Field(description="The cursor of the next page, or null after the last.")


class Recorded(BaseModel):
    ok: Literal[True]
    id: str
    result: dict[str, Any]


class Refused(BaseModel):
    model_config = ConfigDict(extra="allow")

    ok: Literal[False]
    kind: Literal["invalid", "objection"]
    message: str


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


def _object(fields: tuple[rules_fields.Field, ...]) -> JsonSchema:
    return {
        "type": "object",
        "properties": {field.name: _field(field) for field in fields},
        "required": [field.name for field in fields if field.required],
        "additionalProperties": False,
    }


def _field(field: rules_fields.Field) -> JsonSchema:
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
