"""The events that every game has."""

from collections.abc import Hashable, Iterable
from typing import Any

from msgspec import Struct, structs

from campaign.rules import limits
from campaign.rules.names import fold_name, is_id
from campaign.rules.state import Described, State


class Event(Struct, frozen=True, omit_defaults=True, tag_field="event", gc=False):
    """A change that was decided. Its tag is its stored name: another shape takes another tag, and the old one stays."""

    def apply(self, state: Any) -> None:
        """Make the change. This never refuses, whatever a correction has taken from before it."""
        raise NotImplementedError

    def credited(self, state: Any) -> Iterable[str]:
        """The characters whose count this adds to, so that a count can link to the entries behind it."""
        return ()

    def restarts(self, state: Any, who: str) -> bool:
        """Whether this makes that character's count begin again."""
        return False

    def opens(self) -> Hashable | None:
        """What this leaves open until a later event `ends` it, such as a thread. The two share an audience."""
        return None

    def ends(self) -> Hashable | None:
        return None


class SessionStarted(Event, frozen=True, tag="session_started.1"):
    number: int
    title: str = ""

    def apply(self, state: State) -> None:
        state.session, state.session_title = self.number, self.title


class RulingsChanged(Event, frozen=True, tag="rulings_changed.1"):
    rulings: dict[str, bool | int | str]

    def apply(self, state: State) -> None:
        state.rulings = structs.replace(state.rulings, **self.rulings)


class Renamed(Event, frozen=True, tag="renamed.1"):
    subject: str
    name: str

    def apply(self, state: State) -> None:
        if state.has(self.subject):
            state.remember_name(state.canonical(self.subject))
            state.call(state.canonical(self.subject), self.name)


class Merged(Event, frozen=True, tag="merged.1"):
    duplicate: str
    into: str

    def apply(self, state: State) -> None:
        duplicate, into = state.canonical(self.duplicate), state.canonical(self.into)
        if duplicate != into and state.has(duplicate) and state.has(into):
            with state.joining_pages(duplicate, into):
                state.remember_name(duplicate)
                state.merge(duplicate, into)


class Retired(Event, frozen=True, tag="retired.1"):
    who: str
    died: bool = False

    def apply(self, state: State) -> None:
        if character := state.character(self.who):
            character.retired, character.died = True, self.died


class Returned(Event, frozen=True, tag="returned.1"):
    who: str
    among: tuple[str, ...] = ()
    """Whose time they come back at, in a game with a clock."""

    def apply(self, state: State) -> None:
        if (character := state.character(self.who)) and character.retired:
            state.bring_back(state.canonical(self.who), self.among)


class ThreadOpened(Event, frozen=True, tag="thread_opened.1"):
    entry: str
    text: str
    about: tuple[str, ...] = ()
    """Only releases 1.0 and 1.1 filled these two in. A thread's words are read from its note."""

    def apply(self, state: State) -> None:
        if self.entry not in state.threads:
            state.threads.append(self.entry)

    def opens(self) -> Hashable:
        return "thread", self.entry


class ThreadClosed(Event, frozen=True, tag="thread_closed.1"):
    entry: str

    def apply(self, state: State) -> None:
        if self.entry in state.threads:
            state.threads.remove(self.entry)
            state.closed.append(self.entry)
            del state.closed[: -limits.CLOSED_THREADS_QUOTED]

    def ends(self) -> Hashable:
        return "thread", self.entry


class PageDescribed(Event, frozen=True, tag="page_described.1"):
    page: str
    entry: str = ""
    """Blank if it gave no text."""
    kind: str | None = None
    added: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()

    def apply(self, state: State) -> None:
        if _is_missing(state, self.page):
            return
        key = fold_name(self.page)
        was = state.pages.get(key, Described(self.page))
        aliases = tuple(each for each in dict.fromkeys(was.aliases + self.added) if each not in self.dropped)
        kind = was.kind if self.kind is None else self.kind
        state.pages[key] = Described(was.name, kind, aliases, (*was.entries, self.entry) if self.entry else was.entries)
        for alias in self.dropped:
            state.aliases.pop(fold_name(alias), None)
        state.aliases.update(dict.fromkeys(map(fold_name, self.added), self.page))


class PageMoved(Event, frozen=True, tag="page_moved.1"):
    """A page was renamed, or merged into another, or into a character or place."""

    page: str
    to: str

    def apply(self, state: State) -> None:
        if _is_missing(state, self.to):
            return
        old, new = fold_name(self.page), fold_name(self.to)
        with state.joining_pages(self.page, self.to):
            state.aliases.pop(new, None)
            state.aliases[old] = self.to
            if moved := state.pages.pop(old, None):
                state.pages[new] = state.pages.get(new, Described(self.to)).over(moved)
                state.aliases.update({fold_name(alias): self.to for alias in moved.aliases if fold_name(alias) != new})


def _is_missing(state: State, page: str) -> bool:
    return (is_id(page, "character") or is_id(page, "place")) and not state.has(page)


SHARED_EVENTS = (
    SessionStarted,
    RulingsChanged,
    Renamed,
    Merged,
    Retired,
    Returned,
    ThreadOpened,
    ThreadClosed,
    PageDescribed,
    PageMoved,
)
