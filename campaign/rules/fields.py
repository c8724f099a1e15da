"""The fields that actions are made of, described once for the parser, the forms and the spreadsheets."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Meta, inspect

from campaign.rules import limits
from campaign.rules.prose import in_words

FieldKind = Literal[
    "name",
    "text",
    "integer",
    "number",
    "flag",
    "choice",
    "date",
    "character",
    "place",
    "subject",
    "entry",
    "action",
    "record",
]

Name = Annotated[str, Meta(extra={"kind": "name"})]
Text = Annotated[str, Meta(extra={"kind": "text", "is_text": True})]
Title = Annotated[str, Meta(extra={"kind": "name", "is_text": True})]
"""One line of text."""
EntryId = Annotated[str, Meta(extra={"kind": "entry"})]
# A request gives these by name or id. They hold ids by the time that a rule sees them.
CharacterRef = Annotated[str, Meta(extra={"kind": "character"})]
PlaceRef = Annotated[str, Meta(extra={"kind": "place"})]
SubjectRef = Annotated[str, Meta(extra={"kind": "subject"})]
PageRef = Annotated[str, Meta(extra={"kind": "subject", "or_page": True})]

REFERENCES = ("character", "place", "subject")


def about(
    label: str,
    help: str | None = None,
    *,
    word: str | None = None,
    wording: Mapping[str, str] | None = None,
    table: str = "",
    may_be_blank: bool = False,
) -> Meta:
    """What a form calls a field.

    `word` is one word that it takes beside its usual values, such as "Lost". `wording` is how its choices are put to
    people, where their stored names would not do.
    """
    extra = {"word": word, "wording": tuple((wording or {}).items()), "table": table, "may_be_blank": may_be_blank}
    return Meta(title=label, description=help, extra={key: value for key, value in extra.items() if value} or None)


def row_of(table: str, *usual: str) -> Meta:
    """Marks a choice whose values are a campaign's own. The parser lets any name by, and the rule looks it up."""
    return Meta(extra={"kind": "choice", "choices": usual, "table": table, "is_open": True})


class Unsaid(str):
    """The default of such a choice where the request gave none, which a campaign's own default then replaces."""


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    """As a request spells it; `attribute` differs where that is a Python keyword."""
    attribute: str
    label: str
    required: bool
    default: Any
    help: str = ""
    kind: FieldKind = "name"
    many: bool = False
    most: int = limits.LIST
    choices: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None
    word: str | None = None
    wording: tuple[tuple[str, str], ...] = ()
    record: type[msgspec.Struct] | None = None
    """The fields of a value that is an object, such as one row of a table."""
    or_name: bool = False
    """A name will do in place of that object."""
    or_page: bool = False
    """It also takes the name of a page, which stays a name."""
    is_text: bool = False
    """It may hold links and secret passages. A rule is given it as stored, and its sentence as the reader has it."""
    may_be_blank: bool = False
    table: str = ""
    """Which of a campaign's own rules it depends on. `Game.fit` gives the field as those have it."""
    is_open: bool = False
    """Its `choices` are only the usual ones."""
    unused: bool = False
    """Those rules have no use for it, so nobody is asked for it."""

    def worded(self, value: object) -> object:
        return dict(self.wording).get(str(value), value)


@cache
def fields_of(struct: type[msgspec.Struct]) -> tuple[Field, ...]:
    info = inspect.type_info(struct)
    assert isinstance(info, inspect.StructType)
    hints = get_type_hints(struct)
    return tuple(_describe(_bare(field, hints[field.name]), field.type) for field in info.fields)


def _bare(field: inspect.Field, hint: object) -> Field:
    label = in_words(field.encode_name)
    default = None if field.required else field.default
    return Field(field.encode_name, field.name, label, field.required, default, choices=_literals(hint))


def _literals(hint: object) -> tuple[str, ...]:
    """In the order declared, which msgspec does not keep."""
    if get_origin(hint) is Literal:
        return get_args(hint)
    return tuple(value for inner in get_args(hint) for value in _literals(inner))


def _describe(field: Field, annotation: inspect.Type) -> Field:
    match annotation:
        case inspect.Metadata(type=inner, extra_json_schema=schema, extra=extra):
            words = {"label": (schema or {}).get("title"), "help": (schema or {}).get("description")} | (extra or {})
            return replace(_describe(field, inner), **{key: value for key, value in words.items() if value})
        case inspect.UnionType(types=(first, inspect.LiteralType(values=(str(word),)), *_)):
            return replace(_describe(field, first), word=word, choices=())
        case inspect.UnionType(types=(_, inspect.StructType() as record, *_)):
            return replace(_describe(field, record), or_name=True)
        case inspect.UnionType(types=(first, *_)):
            return _describe(field, first)
        case inspect.VarTupleType(item_type=item, max_length=most):
            return replace(_describe(field, item), many=True, most=most or limits.LIST)
        case inspect.StructType(cls=record_type):
            return replace(field, kind="record", record=record_type)
        case inspect.LiteralType():
            return replace(field, kind="choice")
        case inspect.IntType(ge=low, le=high):
            return replace(field, kind="integer", low=low, high=high)
        case inspect.FloatType(ge=low, le=high):
            return replace(field, kind="number", low=low, high=high)
        case inspect.BoolType():
            return replace(field, kind="flag")
        case inspect.DateType():
            return replace(field, kind="date")
        case inspect.DictType():
            return replace(field, kind="action")
    return field
