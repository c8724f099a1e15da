"""An action once it has been decided."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
from msgspec import structs

from campaign.rules.actions import Action
from campaign.rules.events import Event
from campaign.rules.fields import fields_of
from campaign.rules.names import Kind
from campaign.rules.prose import listed
from campaign.rules.state import SECRET_ENTRANCE, SECRET_PLACE
from campaign.rules.values import as_plain

A = TypeVar("A", bound=Action)

UNNAMED: dict[Kind, str] = {"character": "someone", "place": "somewhere", "entrance": "an entrance"}
"""What a player is told of whoever or wherever has left the story, since it may have been a secret."""


class Decision(NamedTuple):
    """What a rule answers."""

    action: Action
    """With its defaults filled in and its dice rolled."""
    events: Sequence[Event] = ()
    result: dict[str, Any] = {}
    detail: dict[str, Any] = {}
    aside: dict[str, Any] = {}


class Play(msgspec.Struct, Generic[A], frozen=True, omit_defaults=True):
    """What an entry stores beside its events, for the journal to tell and for a correction to decide again."""

    action: A
    result: dict[str, Any] = {}
    """The reply to whoever recorded it. It names no character or place."""
    detail: dict[str, Any] = {}
    """Whatever else the telling needs. It may hold ids."""
    note: str = ""
    overrule: str = ""
    names: dict[str, str] = {}
    """Every character and place that it uses, with the name that each then had."""
    introduced: str | None = None
    aside: dict[str, Any] = {}
    """The rest of the reply, which no one but its author is ever sent."""
    private: bool = False
    """A player wrote it to the GM alone. It is GM-only, and its author reads it too."""
    links: dict[str, str] | None = None
    """What its texts link to, with the name that each then had. Releases 1.0 and 1.1 left this out, and most links."""

    def texts(self) -> dict[str, str]:
        """As stored, by field."""
        own = {name: getattr(self.action, name) for name in text_fields(type(self.action))}
        return {name: text for name, text in (own | {"note": self.note, "overrule": self.overrule}).items() if text}

    def reworded(self, change: Callable[[str], str]) -> "Play[A]":
        note, overrule = self.note and change(self.note), self.overrule and change(self.overrule)
        return structs.replace(self, action=reworded(self.action, change), note=note, overrule=overrule)

    def as_request(self) -> dict[str, Any]:
        """A request that would play it again with the same dice."""
        request: dict[str, Any] = as_plain(self.action)
        return request | {key: value for key, value in (("note", self.note), ("overrule", self.overrule)) if value}


@cache
def text_fields(action: type[Action]) -> tuple[str, ...]:
    return tuple(field.attribute for field in fields_of(action) if field.is_text)


def reworded(action: A, change: Callable[[str], str]) -> A:
    texts = {name: change(text) for name in text_fields(type(action)) if (text := getattr(action, name))}
    return structs.replace(action, **texts) if texts else action


class Namer:
    """Names characters and places as one reader may hear of them."""

    def __init__(self, name: Callable[[str], str], thread: Callable[[str], str] = lambda entry: "") -> None:
        self.name = name
        self.thread = thread
        """Quotes a thread, by its id. No other entry stores its words, which may yet be corrected or hidden."""

    def names(self, subjects: Iterable[str]) -> str:
        return listed(map(self.name, subjects))

    def withholds(self, *subjects: str) -> bool:
        """Ask this before repeating a name as it was written."""
        return any(self.name(subject) in (SECRET_PLACE, SECRET_ENTRANCE, *UNNAMED.values()) for subject in subjects)
