"""The story as one person may read it by name. A page is what `State.page_called` gives: an id, or a name."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from campaign.items import JournalItem
from campaign.rules.names import fold_name, kind_of
from campaign.rules.refusals import UNSTORABLE, Invalid, did_you_mean, quoted
from campaign.rules.state import Described
from campaign.rules.text import Link, Reading
from campaign.search import Filters
from campaign.viewer import Viewer

LONGEST_NAME = 500
"""The longest that a link can hold."""
MENTIONS = 20
"""On one page."""


class Descriptions(NamedTuple):
    public: JournalItem | None
    secret: JournalItem | None
    """The GM's own."""
    aliases: tuple[str, ...]


class Mention(NamedTuple):
    item: JournalItem
    passages: list[Reading]


class Mentions(NamedTuple):
    passages: list[Mention]
    next: str | None


class Listed(NamedTuple):
    page: str
    name: str
    kind: str
    aliases: tuple[str, ...]
    is_secret: bool
    """The players have not heard of it."""


class Pages:
    """Names lead where they do today, even in the past, as the journal's links do."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer, self.names = viewer, viewer.now.state

    def called(self, name: str, field: str = "name") -> str:
        """One that this person may read nothing of is refused like any unknown name."""
        name = UNSTORABLE.sub("", name)[:LONGEST_NAME].strip()
        if self.exists(page := self.names.page_called(name)):
            return page
        known = (*self.names.subjects(), *self.viewer.state.described(self.names))
        hint = did_you_mean(name, map(self.names.title, known))
        raise Invalid(f"There is no character, place or page called {quoted(name)}.{hint}", field)

    def exists(self, page: str) -> bool:
        if self.viewer.state.has(page) or self.described(page):
            return True
        return bool(self.viewer.journal.latest(1, Filters(about=page, standing=True)))

    def title(self, page: str) -> str:
        """One that has only been linked to is spelt as it first was."""
        if self.names.has(page) or self.names.has_page(page):
            return self.names.title(page)
        first = self.viewer.journal.page(Filters(about=page, standing=True), newest_first=False, size=1).lines
        links = (link for item in first for reading in item.readings for link in reading.links)
        return next((link.name for link in links if self._leads_to(link, page)), page)

    def described(self, page: str) -> Described | None:
        return self._described.get(fold_name(page))

    def descriptions(self, page: str) -> Descriptions:
        told = {item.gm_only: item for item in self.viewer.journal.among(self._standing_on(page)) if item.reading()}
        return Descriptions(told.get(False), told.get(True), (self.described(page) or Described(page)).aliases)

    def displaced(self, page: str) -> list[JournalItem]:
        """Its descriptions that gave way to another in a merge."""
        return [item for item in self._displaced.get(fold_name(page), ()) if item.id not in self._standing_on(page)]

    def latest_description(self, page: str, *, gm_only: bool) -> JournalItem | None:
        """Even one that took the description away."""
        standing = self.viewer.journal.among(self._standing_on(page))
        return next((item for item in standing if item.gm_only == gm_only), None)

    def mentions(self, page: str, *, after: str | None = None, newest_first: bool = False) -> Mentions:
        found = list(islice(self._mentions(page, after, newest_first), MENTIONS + 1))
        return Mentions(found[:MENTIONS], found[MENTIONS - 1].item.id if found[MENTIONS:] else None)

    def all(self) -> list[Listed]:
        """In the order of the alphabet."""
        pages, found = self._known_to(self.viewer), []
        heard_of = self._known_to(self.viewer.as_the_table()) if self.viewer.is_gm else pages
        for key, page in pages.items():
            described = self.described(page) or Described(page)
            kind = kind_of(page) if self.names.has(page) else described.kind
            found.append(Listed(page, self.names.title(page), kind, described.aliases, key not in heard_of))
        return sorted(found, key=lambda each: fold_name(each.name))

    def _known_to(self, viewer: Viewer) -> dict[str, str]:
        """Each page by its folded name. Of the spellings of one, that with the most capitals is taken."""
        linked = sorted(viewer.journal.search().linked_names(), reverse=True)
        names = (*linked, *(each.name for each in viewer.state.pages.values()), *viewer.state.subjects())
        return {fold_name(page): page for page in map(self.names.page_called, names)}

    @cached_property
    def _described(self) -> dict[str, Described]:
        """By folded name."""
        return {fold_name(page): each for page, each in self.viewer.state.described(self.names).items()}

    @cached_property
    def _displaced(self) -> dict[str, list[JournalItem]]:
        entries = [entry for each in self.viewer.state.displaced for entry in self._standing(each)]
        found: dict[str, list[JournalItem]] = {}
        for item in self.viewer.journal.among(entries):
            if item.reading():
                found.setdefault(fold_name(self.names.page_called(item.play.action.name)), []).append(item)
        return found

    @cached_property
    def _public_entries(self) -> set[str]:
        return {entry for each in self.viewer.states.table.pages.values() for entry in each.entries}

    def _standing(self, entries: tuple[str, ...]) -> list[str]:
        """The entries of the latest text for the players, and of the latest for the GM alone."""
        return list({entry in self._public_entries: entry for entry in entries}.values())

    def _standing_on(self, page: str) -> list[str]:
        return self._standing(described.entries) if (described := self.described(page)) else []

    def _mentions(self, page: str, after: str | None, newest_first: bool) -> Iterator[Mention]:
        filters = Filters(about=page, standing=True)
        while True:
            items, after = self.viewer.journal.page(filters, after=after, newest_first=newest_first, size=MENTIONS + 1)
            yield from (Mention(item, passages) for item in items if (passages := self._passages(item, page)))
            if after is None:
                return

    def _passages(self, item: JournalItem, page: str) -> list[Reading]:
        """None from the page's own description, or from one that a later has replaced. A merged duplicate's is kept."""
        if item.action == "page":
            own = self.names.page_called(item.play.action.name)
            if item.id not in self._standing_on(own):
                return [item.reading() for each in self.displaced(page) if each.id == item.id]
            if fold_name(own) == fold_name(page):
                return []
        found = [each for text in item.readings for each in text.passages(lambda link: self._leads_to(link, page))]
        return found or ([item.reading(most=2000)] if item.action == "note" and page in item.about else [])

    def _leads_to(self, link: Link, page: str) -> bool:
        return fold_name(link.subject or self.names.page_called(link.name)) == fold_name(page)
