"""What every game keeps track of: the session, the cast and the names."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any, ClassVar, Self, TypeVar

from msgspec import Struct, structs

from campaign.rules.names import Kind, fold_name, kind_of

T = TypeVar("T", bound=Struct)

SECRET_PLACE = "a secret place"
SECRET_ENTRANCE = "a secret entrance"


class Character(Struct, kw_only=True):
    retired: bool = False
    died: bool = False
    npc: bool = False
    counters: dict[str, int] = {}
    """Only those that the table keeps."""

    def counter_called(self, name: str) -> str:
        """As it was first spelt, if they have it."""
        if name in self.counters:
            return name
        return next((known for known in self.counters if fold_name(known) == fold_name(name)), name)

    def count(self, name: str, change: int) -> None:
        self.counters[name] = max(0, self.counters.get(name, 0) + change)

    def absorb(self, duplicate: Self) -> None:
        """Take over what was recorded under another spelling of their name."""

    def copy(self) -> Self:
        return _copy_with_containers(self)


class Described(Struct, frozen=True):
    """What has been said of a page, but for its prose."""

    name: str
    """As it is spelt, or the id of a character or place."""
    kind: str = ""
    aliases: tuple[str, ...] = ()
    entries: tuple[str, ...] = ()
    """The ids of those that gave it a text, oldest first. Which of them are GM-only can change, so all are kept."""

    def over(self, other: "Described") -> "Described":
        """Two that prove to be one page. This one has the last word."""
        aliases = tuple(dict.fromkeys(self.aliases + other.aliases))
        return Described(self.name, self.kind or other.kind, aliases, other.entries + self.entries)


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
    threads: list[str] = []
    """The ids of the notes that are open threads, oldest first. Their words stay in the log."""
    closed: list[str] = []
    """Those of the latest to be closed."""
    pages: dict[str, Described] = {}
    """By folded name, or by id. One whose name a place has since taken stays, for whoever may not know the place."""
    displaced: list[tuple[str, ...]] = []
    """The `entries` of each page whose description gave way to another's in a merge."""
    aliases: dict[str, str] = {}
    """The name or id that each alias and each former name leads to, by its folded spelling."""
    former_names: dict[str, str] = {}
    """The id that each was a name of, as it was spelt. Unlike a page's old name, it is as secret as its owner."""

    def copy(self) -> Self:
        twin = _copy_with_containers(self)
        twin.characters = {who: character.copy() for who, character in self.characters.items()}
        return twin

    def canonical(self, subject: str) -> str:
        return self.merged.get(subject, subject)

    def character(self, who: str) -> Any:
        """Under any id that they have had. None if a correction has taken them out of the story."""
        return self.characters.get(self.merged.get(who, who))

    def in_play(self) -> tuple[str, ...]:
        """The characters who have not retired."""
        return tuple(who for who, character in self.characters.items() if not character.retired)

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

    def page_called(self, name: str) -> str:
        """Where a link to that name leads: the id of a character or place, or else a page's own name."""
        passed = set()
        while not (self.has(name) and kind_of(name) != "entrance"):
            key = fold_name(name)
            if key in self.index:
                return self.index[key][0]
            if key in passed or key not in self.aliases:
                return self.pages[key].name if key in self.pages else name
            passed.add(key)
            name = self.aliases[key]
        return self.canonical(name)

    def has_page(self, name: str) -> bool:
        """Whether an action has made that name lead somewhere. Which names are only linked to, the journal knows."""
        key = fold_name(name)
        return key in self.pages or key in self.aliases or key in map(fold_name, self.aliases.values())

    def is_alias(self, name: str) -> bool:
        """One that a page was given, and not merely a name that it once had."""
        page = self.pages.get(fold_name(self.aliases.get(fold_name(name), "")))
        return page is not None and not self.named(name) and fold_name(name) in map(fold_name, page.aliases)

    def name_today(self, name: str) -> str:
        """What a link that was typed as that name now reads."""
        is_former = fold_name(name) in self.aliases and not (self.named(name) or self.is_alias(name))
        return self.title(self.page_called(name)) if is_former else name

    def title(self, page: str) -> str:
        return self.names.get(page, page)

    def described(self, names: "State | None" = None) -> dict[str, Described]:
        """By what `page_called` gives, here or in a later state. So a place holds whatever it has taken over."""
        found: dict[str, Described] = {}
        for each in self.pages.values():
            page = (names or self).page_called(each.name)
            other = found.get(page)
            found[page] = each if not other else each.over(other) if each.name == page else other.over(each)
        return found

    @contextmanager
    def joining_pages(self, duplicate: str, into: str) -> Iterator[None]:
        """Around a merge, to note whose description gives way."""
        before = self._descriptions_of(duplicate), self._descriptions_of(into)
        yield
        if all(before):
            standing = self._descriptions_of(into)[-1:]
            self.displaced += [entries for entries in before if entries[-1:] != standing]

    def _descriptions_of(self, name: str) -> tuple[str, ...]:
        key = fold_name(self.page_called(name))
        return next((each.entries for page, each in self.described().items() if fold_name(page) == key), ())

    def remember_name(self, subject: str) -> None:
        """Before it is given up, so that links which were typed before it was anyone's still follow."""
        if kind_of(subject) != "entrance":
            self.aliases.setdefault(fold_name(self.names[subject]), subject)
            self.former_names[self.names[subject]] = subject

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

    def timekeepers(self) -> tuple[str, ...]:
        """Whose time is the present, in a game with a clock."""
        return ()

    def bring_back(self, who: str, among: Iterable[str] = ()) -> None:
        self.characters[who].retired = self.characters[who].died = False

    def hidden_from(self, characters: Collection[str]) -> set[str]:
        """The places that may not be named to whoever plays these characters."""
        return set()

    def hidden_from_any(self, seats: Iterable[Collection[str]]) -> set[str]:
        """The same for several players, each of whom plays some."""
        return set().union(*map(self.hidden_from, seats))

    def texts(self) -> list[str]:
        """The lines of text that it holds, as they are stored."""
        return [self.session_title]

    def reworded(self, change: Callable[[str], str]) -> Self:
        """With those as one reader may have them."""
        twin = copy(self)
        twin.session_title = change(self.session_title)
        return twin

    def without(self, hidden: Collection[str]) -> Self:
        """This state with no trace of those places, except that someone may be in one."""
        redacted = self.copy()
        for subject in hidden:
            redacted.forget(subject)
        if self.pages or self.aliases:
            gone = {*hidden, *(old for old, new in self.merged.items() if new in hidden)}
            redacted.aliases = {alias: meant for alias, meant in self.aliases.items() if meant not in gone}
            redacted.former_names = {name: whose for name, whose in self.former_names.items() if whose not in gone}
            for subject in gone:
                redacted.pages.pop(subject, None)
        return redacted


def _copy_with_containers(original: T) -> T:
    twin = copy(original)
    for name, value in structs.asdict(original).items():
        if isinstance(value, dict | list | set):
            setattr(twin, name, value.copy())
    return twin
