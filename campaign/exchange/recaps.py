"""Each session summed up for one reader. Nothing here is stored, so a recap follows every correction."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from campaign.journal import JournalItem, PlayedLine, Version
from campaign.rules.names import kind_of
from campaign.rules.play import Namer
from campaign.rules.prose import listed
from campaign.rules.recaps import Evening, Figure, Plays, Section
from campaign.rules.refusals import Invalid
from campaign.rules.shared import Retire
from campaign.rules.state import State
from campaign.rules.timing import Timing
from campaign.search import Filters
from campaign.viewer import Named, Viewer

MOST_PAGES_NAMED = 12


class Note(NamedTuple):
    told: JournalItem
    text: str
    """In plain words. A page draws it from `told`."""
    on: str = ""
    """The sentence of the entry that it was added to, if it is not an entry of its own."""

    @property
    def is_entry(self) -> bool:
        return self.told.action == "note" and not self.on


class Recap:
    def __init__(self, viewer: Viewer, opening: JournalItem | None) -> None:
        """`opening` is the entry that began the session, or None for whatever came before the first."""
        self.viewer, self.opening = viewer, opening
        self.number: int = opening.session if opening else 0
        self.date: datetime.date | None = opening.play.action.date if opening else None
        self.game_date: str = (opening and opening.play.action.game_date) or ""

    @cached_property
    def title(self) -> str:
        """With none of its own, the heading of a summary that this reader may have. So a title can be GM-only."""
        if not self.opening or self.opening.told.action.title:
            return self.opening.told.action.title if self.opening else ""
        notes = ((line.id, line.play.action) for line in self.lines if line.action == "note")
        headed = [entry for entry, note in notes if note.summary and note.text.startswith("# ")][:1]
        texts = (item.reading(most=400).written for item in self.viewer.journal.among(headed)) if headed else ()
        return next((text[2:].partition("\n")[0].strip() for text in texts if text.startswith("# ")), "")

    @property
    def heading(self) -> str:
        return f"{session_name(self.number)}: {self.title}" if self.title else session_name(self.number)

    @cached_property
    def entries(self) -> list[JournalItem]:
        everything = self.viewer.journal.all(Filters(session=self.number))
        return [item for item in everything if not item.retracted and item.action != "session"]

    @cached_property
    def lines(self) -> list[PlayedLine]:
        """Every standing line, its opening included. `read_together` gets those of many sessions at once."""
        return self.viewer.journal.played(self.number, self.number)

    @property
    def length(self) -> int:
        return sum(line.action != "session" for line in self.lines)

    @cached_property
    def days(self) -> str:
        """Those that it spanned in the game. Blank without a clock."""
        first = last = self.opening.timing if self.opening else None
        under_way = False
        for line in self.lines:
            if line.action != "session" and (timing := line.timing):
                under_way = under_way or bool(timing.who)
                first = first if first and under_way else timing
                sets_clock = self.viewer.game.rule_named[line.action].sets_clock
                last = last if last and last.ended > timing.ended and not sets_clock else timing
        return " to ".join(dict.fromkeys(each.moment.date for each in (first, last) if each))

    @property
    def after(self) -> Viewer:
        """Ask only if it has entries."""
        return self.viewer.after(self.entries[-1].id)

    @cached_property
    def plays(self) -> Plays:
        return [line.play for line in self.lines if line.action != "session"]

    @property
    def timings(self) -> list[Timing]:
        return [timing for line in self.lines if (timing := line.timing)]

    @cached_property
    def notes(self) -> list[Note]:
        return notes_in([self.opening, *self.entries] if self.opening else self.entries)

    @property
    def own_notes(self) -> list[Note]:
        """Less those added to other entries, for a page that tells the entries too."""
        return [note for note in self.notes if not note.on]

    @cached_property
    def figures(self) -> list[Figure]:
        return list(self.viewer.game.recap.figures(self.plays, self.timings))

    @property
    def sections(self) -> list[Section]:
        return self._from_its_states[0]

    @property
    def cast(self) -> list[Named]:
        """As the session left them."""
        return self._from_its_states[1]

    @cached_property
    def _from_its_states(self) -> tuple[list[Section], list[Named]]:
        """The states are read once and let go, or a page of recaps would hold a whole one for each."""
        if not self.entries:
            return [], []
        before, after = self.viewer.before(self.entries[0].id), self.after
        return self._sections(before, after), after.characters()

    def _sections(self, before: Viewer, after: Viewer) -> list[Section]:
        sections = self._summed_up(self.entries, before.state, after.state)
        if after.deciding() is after.state:
            return sections
        # The GM may read this aloud, so whatever the table's recap does not say is marked.
        public = [item for item in self.entries if not item.gm_only]
        the_tables = self._summed_up(public, before.deciding(), after.deciding())
        known = {sentence for section in the_tables for sentence in section.sentences}
        return [
            Section(heading, [each if each in known else f"{each} (GM-only)" for each in sentences])
            for heading, sentences in sections
        ]

    def _summed_up(self, entries: Sequence[JournalItem], before: State, after: State) -> list[Section]:
        evening = Evening([item.told for item in entries], before, after, Namer(self.viewer.now.name))
        cast = Section("Comings and goings", [item.text for item in entries if _changes_the_cast(item)])
        pages = Section("Pages", _described(entries))
        return [section for section in (*self.viewer.game.recap.sections(evening), cast, pages) if section.sentences]


def read_together(recaps: Sequence[Recap]) -> None:
    """Of a run of sessions, so that their figures and days take one query between them."""
    if numbers := [recap.number for recap in recaps]:
        by_session = defaultdict(list)
        for line in recaps[0].viewer.journal.played(min(numbers), max(numbers)):
            by_session[line.session].append(line)
        for recap in recaps:
            recap.lines = by_session[recap.number]


def session_name(number: int) -> str:
    return f"Session {number}" if number else "Before the first session"


def recap_of(viewer: Viewer, number: int) -> Recap:
    if number == 0:
        return Recap(viewer, None)
    for opening in viewer.journal.all(Filters(session=number, kind="session")):
        if not opening.retracted:
            return Recap(viewer, opening)
    raise Invalid(f"There is no session {number}.", "session")


def recaps(viewer: Viewer) -> Iterator[Recap]:
    """Oldest first."""
    if (prologue := Recap(viewer, None)).entries:
        yield prologue
    # A correction can leave two entries beginning one session, until the GM settles the dispute.
    for opening in {item.session: item for item in viewer.journal.sessions()}.values():
        yield Recap(viewer, opening)


def is_milestone(viewer: Viewer, told: Version) -> bool:
    return isinstance(told.play.action, Retire) or viewer.game.recap.is_milestone(told.play)


def notes_in(items: Iterable[JournalItem]) -> list[Note]:
    notes = []
    for item in items:
        if item.action == "note" and item.text:
            notes.append(Note(item, item.text))
        if item.note:
            on = "" if item.action == "session" else item.title if item.action == "note" else item.text
            notes.append(Note(item, item.note, on))
    return notes


def _described(entries: Iterable[JournalItem]) -> list[str]:
    names = [*dict.fromkeys(item.page_title for item in entries if item.action == "page")]
    if len(names) > MOST_PAGES_NAMED:
        return [f"{len(names):,} pages were described."]
    return [f"{listed(names)} {'were' if names[1:] else 'was'} described."] if names else []


def _changes_the_cast(item: JournalItem) -> bool:
    joined = item.play.introduced
    return item.action in ("retire", "return") or bool(joined and kind_of(joined) == "character")
