"""What every game keeps track of: the session, the cast and the names."""

from collections.abc import Collection, Iterable
from copy import copy
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from msgspec import Struct, structs

from campaign.rules import links
from campaign.rules.names import Kind, fold_name, kind_of
from campaign.rules.prose import shortened

T = TypeVar("T", bound=Struct)

SECRET_PLACE = "a secret place"
SECRET_ENTRANCE = "a secret entrance"
GIST = 80
_CONTAINERS = (dict, list, set)


class Thread(NamedTuple):
    text: str
    """As stored, with ids for its links."""
    about: tuple[str, ...]


class Character(Struct, kw_only=True):
    retired: bool = False
    died: bool = False
    npc: bool = False

    def absorb(self, duplicate: Self) -> None:
        """Take over what was recorded under another spelling of their name."""

    def copy(self) -> Self:
        return _copy_with_containers(self)


class State(Struct, kw_only=True):
    """The present, or some moment of the story. Events change it in place, so whoever keeps one folds a copy.

    A game's subclass narrows `characters` and `rulings`. Whatever its dicts, lists and sets hold is immutable.
    """

    RESERVED_NAMES: ClassVar[tuple[str, ...]] = ()

    session: int = 0
    session_title: str = ""
    rulings: Any = None
    characters: dict[str, Any] = {}
    names: dict[str, str] = {}
    index: dict[str, tuple[str, ...]] = {}
    """Ids by folded name. There are several only where a player has named a place that was hidden from them."""
    merged: dict[str, str] = {}
    threads: dict[str, Thread] = {}
    """The open ones, by the id of their note, oldest first."""
    closed: dict[str, Thread] = {}
    """How the latest to be closed began."""

    def copy(self) -> Self:
        twin = _copy_with_containers(self)
        twin.characters = {who: character.copy() for who, character in self.characters.items()}
        return twin

    def kept_beside(self, other: Self) -> Self:
        """A copy that must never be changed, and nor must `other`: it borrows whatever the two have alike."""
        twin = _copy_with_containers(self)
        twin.characters = {
            who: _borrowing(character.copy(), other.characters.get(who)) for who, character in self.characters.items()
        }
        return twin

    def packed(self) -> tuple[Self, bytes]:
        """For a snapshot: this state less whatever the game can pack better by itself, and that packed."""
        return self, b""

    def unpack(self, packed: bytes) -> None:
        """Put that back."""

    def canonical(self, subject: str) -> str:
        return self.merged.get(subject, subject)

    def character(self, who: str) -> Any:
        """Under any id that they have had. None if a correction has taken them out of the story."""
        return self.characters.get(self.merged.get(who, who))

    def gist(self, entry: str) -> str:
        """The first words of a thread, open or closed. Blank for one that this state knows nothing of."""
        text, about = self.threads.get(entry) or self.closed.get(entry) or ("", ())
        return shortened(" ".join(links.written(text, about, self.name).split()), GIST)

    def has(self, subject: str) -> bool:
        return self.canonical(subject) in self.names

    def name(self, subject: str) -> str:
        name = self.names.get(self.canonical(subject))
        return name or (SECRET_ENTRANCE if kind_of(subject) == "entrance" else SECRET_PLACE)

    def named(self, name: str) -> tuple[str, ...]:
        return self.index.get(fold_name(name), ())

    def every(self, kind: Kind) -> list[str]:
        return [subject for subject in self.names if kind_of(subject) == kind]

    def subjects(self) -> list[str]:
        """Whatever its name alone can find. An entrance's name means something only at its place."""
        return [subject for subject in self.names if kind_of(subject) != "entrance"]

    def call(self, subject: str, name: str) -> None:
        self._unindex(subject)
        self.names[subject] = name
        self.index[fold_name(name)] = (*self.named(name), subject)

    def forget(self, subject: str) -> None:
        self._unindex(subject)
        self.names.pop(subject, None)

    def _unindex(self, subject: str) -> None:
        if subject in self.names and kind_of(subject) != "entrance":
            key = fold_name(self.names[subject])
            if namesakes := tuple(other for other in self.index.pop(key) if other != subject):
                self.index[key] = namesakes

    def merge(self, duplicate: str, into: str) -> None:
        self.forget(duplicate)
        if duplicate in self.characters:
            self.characters[into].absorb(self.characters.pop(duplicate))
        self.merged = {old: into if new == duplicate else new for old, new in self.merged.items()} | {duplicate: into}

    def bring_back(self, who: str) -> None:
        self.characters[who].retired = self.characters[who].died = False

    def hidden_from(self, characters: Collection[str]) -> set[str]:
        """The places that may not be named to whoever plays these characters."""
        return set()

    def hidden_from_any(self, seats: Iterable[Collection[str]]) -> set[str]:
        """The same for several players, each of whom plays some."""
        return set().union(*map(self.hidden_from, seats))

    def without(self, hidden: Collection[str]) -> Self:
        """This state with no trace of those places, except that someone may be in one."""
        redacted = self.copy()
        for subject in hidden:
            redacted.forget(subject)
        for entry, (text, about) in self.threads.items():
            if secret := [each for each in about if self.canonical(each) in hidden]:
                shown = tuple(each for each in about if each not in secret)
                redacted.threads[entry] = Thread(links.written(text, secret, redacted.name), shown)
        return redacted

    def shown_without(self, hidden: Collection[str]) -> Self:
        """The same, only to be read, so that it may borrow from this one."""
        return self.without(hidden)


def _copy_with_containers(original: T) -> T:
    twin = copy(original)
    for name in _holding_containers(type(original), *map(type, structs.astuple(original))):
        setattr(twin, name, getattr(original, name).copy())
    return twin


@lru_cache(maxsize=1024)
def _holding_containers(struct: type[Struct], *held: type) -> list[str]:
    """Every action copies the whole state, and most of its fields hold none."""
    return [name for name, kind in zip(struct.__struct_fields__, held, strict=True) if issubclass(kind, _CONTAINERS)]


def _borrowing(character: T, like: T | None) -> T:
    for name in character.__struct_fields__ if like else ():
        own, theirs = getattr(character, name), getattr(like, name)
        # Two dicts are equal whatever their order.
        if isinstance(own, _CONTAINERS) and own == theirs and (isinstance(own, set) or [*own] == [*theirs]):
            setattr(character, name, theirs)
    return character
