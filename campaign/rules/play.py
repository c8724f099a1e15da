"""Playing one action: the scene that its rule is given, the decision that it answers with, and what is stored."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
from msgspec import structs

from campaign.rules import limits
from campaign.rules.actions import Action, as_plain
from campaign.rules.actor import Actor
from campaign.rules.events import Event
from campaign.rules.fields import fields_of
from campaign.rules.links import Linker
from campaign.rules.names import Kind, fold_name, kind_of, mint
from campaign.rules.prose import listed
from campaign.rules.refusals import Forbidden, Hidden, Invalid, did_you_mean
from campaign.rules.state import SECRET_ENTRANCE, SECRET_PLACE, State
from campaign.rules.text import Reader

A = TypeVar("A", bound=Action)
S = TypeVar("S", bound=State)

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

    def __init__(
        self,
        name: Callable[[str], str],
        thread: Callable[[str], str] = lambda entry: "",
        page: Callable[[str], str] = str,
    ) -> None:
        self.name = name
        self.page = page
        """Gives today's name for one that a page had."""
        self.thread = thread
        """Quotes a thread, by its id. No other entry stores its words, which may yet be corrected or hidden."""

    def names(self, subjects: Iterable[str]) -> str:
        return listed(map(self.name, subjects))

    def withholds(self, *subjects: str) -> bool:
        """Ask this before repeating a name as it was written."""
        return any(self.name(subject) in (SECRET_PLACE, SECRET_ENTRANCE, *UNNAMED.values()) for subject in subjects)


Dice = Callable[[int], int]
"""Rolls one die of that many sides."""


def no_dice(sides: int) -> int:
    """The dice of an import, which tells what happened long ago, and of a forecast, which rolls none."""
    raise Invalid("An import rolls no dice for the past. Write what was rolled.")


@dataclass(slots=True)
class Scene(Generic[S]):
    state: S
    """As the actor may see it, so that a hidden name is exactly like an unknown one."""
    actor: Actor
    roll: Dice
    entry_id: str = ""
    secrets: State | None = None
    """The GM's present state, when the GM acts in public."""
    present: State | None = None
    """When the action is put into the past, where today's names still work."""
    replaces: Play[Any] | None = None
    """The entry being amended or decided again, so that whoever it brought in stays the same one."""

    objections: list[str] = field(default_factory=list)
    used: dict[str, str] = field(default_factory=dict)
    introduced: str | None = None

    amends: str = field(default="", kw_only=True)
    """The id of the entry that it `replaces`."""
    unredacted: State | None = field(default=None, kw_only=True)
    """For what is rolled behind the GM's screen. Nothing read here may reach the reply or a refusal."""
    judging: bool = field(default=False, kw_only=True)
    """Only its refusal, and what its rule's `decisive` and `dispute` read, will be used. A rule may skip the rest."""

    is_linked: Callable[[str], bool] = field(default=lambda name: False, kw_only=True)
    """Whether a text that the entry's audience may read links to that name."""
    relinked: Callable[[str], str] = field(default=lambda stored: stored, kw_only=True)
    """Gives a line of the state's text the links that an earlier release did not store."""
    private_threads: int = field(default=0, kw_only=True)
    """How many a player has open with the GM alone, which `state` does not hold."""

    @property
    def has_dice(self) -> bool:
        """Without them, a rule leaves out whatever it would roll unasked."""
        return self.roll is not no_dice

    @property
    def line_id(self) -> str:
        """The id by which the story will know this action."""
        return self.amends or self.entry_id

    def object(self, rule: str) -> None:
        """Note a broken rule and go on, since the action may yet prove invalid, or be overruled."""
        if rule not in self.objections:
            self.objections.append(rule)

    def name(self, subject: str) -> str:
        return self.state.name(subject)

    def written(self, stored: str) -> str:
        """A line of the state's text, as the actor may read it."""
        return Reader(self.secrets or self.state, self.actor.is_gm).written(self.relinked(stored))

    def linker(self) -> Linker:
        others = [state for state in (self.present, self.secrets) if state]
        return Linker(self.unredacted or self.state, self.state, *others)

    def use(self, subject: str) -> str:
        """Note that the entry depends on this character or place."""
        self.used[subject] = self.name(subject)
        return subject

    def resolve(self, name: str, kind: Kind | None, field: str) -> str:
        found = self._find(name)
        if found and (match := next((each for each in found if kind in (None, kind_of(each))), None)):
            return self.use(match)
        self.refuse_if_hidden(name, field)
        if found:
            raise Invalid(f"{self.name(found[0])} is a {kind_of(found[0])}, not a {kind}.", field)
        if self.present and (later := _lookup(self.present, name)):
            raise Invalid(f"{self.present.name(later[0])} was not yet in the story at that point.", field)
        known = [self.name(subject) for subject in (self.state.every(kind) if kind else self.state.subjects())]
        raise Invalid(f"There is no {kind or 'character or place'} called “{name}”.{did_you_mean(name, known)}", field)

    def resolve_page(self, name: str, field: str) -> str:
        """The id of a character or place, or else a page's own name."""
        page = self.state.page_called(name)
        is_page = not (self._find(name) or self.state.has(page))
        if is_page and (self.judging or self.state.has_page(name) or self.is_linked(name)):
            return page
        return self.resolve(name, None, field)

    def find(self, name: str) -> str | None:
        """Like `resolve`, where not knowing the name is no fault, and an alias will do."""
        found = self._find(name) or _lookup(self.state, self.state.page_called(name))
        return self.use(found[0]) if found else None

    def find_or_introduce(self, name: str, kind: Kind) -> tuple[str, bool]:
        """The id of the character or place of that name, and whether it is new."""
        if self._find(name):
            subject = self.resolve(name, kind, "name")
            if not self.actor.is_gm and subject not in self.actor.characters:
                raise Forbidden(f"There is already a {kind} called {self.name(subject)}.", "name")
            return subject, False
        if kind == "character" and not (self.actor.is_gm or self.actor.joining):
            raise Forbidden("Only the GM can add a character.", "name")
        if len(self.state.every(kind)) >= (most := limits.CHARACTERS if kind == "character" else limits.PLACES):
            raise Invalid(f"A campaign holds at most {most:,} {kind}s.", "name")
        self.introduced = self._new_id(name, kind)
        self.used[self.introduced] = name
        return self.introduced, True

    def claim(self, name: str, subject: str, field: str) -> None:
        """Refuse a name that belongs to anyone or anywhere else."""
        if fold_name(name) in self.state.RESERVED_NAMES:
            raise Invalid(f"“{name}” has a meaning in this game, so it cannot be a name.", field)
        for state in (self.state, self.present):
            if state and (others := [other for other in state.named(name) if other != state.canonical(subject)]):
                raise Invalid(f"There is already a {kind_of(others[0])} called {state.name(others[0])}.", field)
        self.refuse_if_hidden(name, field, besides=subject)

    def refuse_if_hidden(self, name: str, field: str, besides: str | None = None) -> None:
        for subject in _lookup(self.secrets, name) if self.secrets else ():
            if self.secrets and subject != besides and not (self.present or self.state).has(subject):
                raise Hidden(self.secrets.name(subject), subject, field)

    def _new_id(self, name: str, kind: Kind) -> str:
        # Later entries go on meaning the same one: when its first entry is amended, and when older play is added.
        earlier_claims = [
            self.replaces and self.replaces.introduced,
            *(self.present.named(name) if self.present else ()),
        ]
        fitting = (each for each in earlier_claims if each and kind_of(each) == kind and not self.state.has(each))
        subject = next(fitting, None) or mint(kind, self.entry_id)
        # An amendment may keep its name even if that has since been given up and has gone to another.
        if not (self.replaces and fold_name(self.replaces.names.get(subject, "")) == fold_name(name)):
            self.claim(name, subject, "name")
        return subject

    def _find(self, name: str) -> tuple[str, ...]:
        if found := _lookup(self.state, name):
            return found
        today = self.present.named(name) if self.present else ()
        return tuple(self.state.canonical(subject) for subject in today if self.state.has(subject))


def _lookup(state: State, name_or_id: str) -> tuple[str, ...]:
    is_id = state.has(name_or_id) and kind_of(name_or_id) != "entrance"
    return (state.canonical(name_or_id),) if is_id else state.named(name_or_id)
