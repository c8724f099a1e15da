"""Each session summed up for one reader. Nothing here is stored, so a recap follows every correction."""

import datetime
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from campaign.items import JournalItem, Version
from campaign.projections.lines import of_its_entry
from campaign.rules.names import fold_name
from campaign.rules.pages import Describe
from campaign.rules.play import Namer
from campaign.rules.prose import listed
from campaign.rules.recaps import KINDS, Evening, Figure, Highlight, Plays, Recapping, Section
from campaign.rules.refusals import Invalid
from campaign.rules.shared import Retire, Return, tell_retire, tell_return
from campaign.rules.state import State
from campaign.rules.timing import Timing
from campaign.search import Filters
from campaign.viewer import Named, Viewer

MOST_NAMED = 12
MOST_IN_A_TALE = 6
PEOPLE = ("person", "people", "npc", "npcs")
"""The kinds of page that can be met."""


class Note(NamedTuple):
    told: JournalItem
    text: str
    """In plain words. A page draws it from `told`."""
    on: str = ""
    """The sentence of the entry that it was added to, if it is not an entry of its own."""

    @property
    def is_entry(self) -> bool:
        return self.told.action == "note" and not self.on


class Telling(NamedTuple):
    """What is worked out from a session's states, which are then let go: a page of recaps would hold two for each."""

    moments: list[Highlight]
    sections: list[Section]
    cast: list[Named]


class Recap:
    def __init__(self, viewer: Viewer, opening: JournalItem | None, number: int = 0) -> None:
        """`opening` is the entry that began it. What came before the first session has none, nor has one to come."""
        self.viewer, self.opening = viewer, opening
        self.number: int = opening.session if opening else number
        self.date: datetime.date | None = opening.play.action.date if opening else None
        self.game_date: str = (opening and opening.play.action.game_date) or ""

    @cached_property
    def title(self) -> str:
        """With none of its own, the heading of a summary that this reader may have. So a title can be GM-only."""
        if self.opening is None:
            return ""
        return self.opening.told.action.title or _first_heading(self.items)

    @property
    def heading(self) -> str:
        return f"{session_name(self.number)}: {self.title}" if self.title else session_name(self.number)

    @cached_property
    def items(self) -> list[JournalItem]:
        """All that stands of what was recorded in it. `tell_together` gets those of many sessions at once."""
        return self.viewer.journal.told(self.number, self.number)

    @cached_property
    def entries(self) -> list[JournalItem]:
        """Less its opening, and the summaries and preparation, which may be for another session."""
        return [item for item in self.items if item.action != "session" and not item.role]

    @cached_property
    def written_later(self) -> list[JournalItem]:
        return self.viewer.journal.filed([self.number], after=self.opening)

    @cached_property
    def summaries(self) -> list[JournalItem]:
        """Those that the whole table reads come first."""
        notes = {item.id: item for item in (*self.items, *self.written_later) if item.role == "summary"}
        return sorted((each for each in notes.values() if each.filed_under == self.number), key=attrgetter("gm_only"))

    @cached_property
    def preparation(self) -> list[JournalItem]:
        return [item for item in self.viewer.journal.filed([self.number]) if item.role == "preparation"]

    @cached_property
    def days(self) -> str:
        """Those that it spanned in the game. Blank without a clock."""
        first = last = self.opening.timing if self.opening else None
        under_way = False
        for line in self.items:
            if line.action != "session" and (timing := line.timing):
                under_way = under_way or bool(timing.who)
                first = first if first and under_way else timing
                sets_clock = self.viewer.game.rule_named[line.action].sets_clock
                last = last if last and last.ended > timing.ended and not sets_clock else timing
        return first.moment.days_until(last.moment) if first and last else ""

    @cached_property
    def plays(self) -> Plays:
        return [line.play for line in self.items if line.action != "session"]

    @property
    def timings(self) -> list[Timing]:
        return [timing for line in self.items if (timing := line.timing)]

    @cached_property
    def notes(self) -> list[Note]:
        return notes_in(self.items)

    @cached_property
    def figures(self) -> list[Figure]:
        return list(self.viewer.game.recap.figures(self.plays, self.timings))

    @property
    def tale(self) -> list[Highlight]:
        """In place of a summary: its chief moments, in the order that they happened."""
        moments, sections, _ = self.telling
        if self.summaries or not (moments or sections):
            return []
        if moments:
            return sorted(moments[:MOST_IN_A_TALE], key=attrgetter("at"))
        return [Highlight("usual", sentence, 0) for sentence in sections[0].sentences[:MOST_IN_A_TALE]]

    def moments_beside(self, most: int | None = None) -> list[Highlight]:
        """By rank, less those that its tale tells, or that its summaries do in their first `most` characters."""
        told = " ".join(item.reading("text", most or None).written for item in self.summaries)
        return [each for each in self.telling.moments[len(self.tale) :] if each.text not in told]

    @property
    def sections(self) -> list[Section]:
        """The rest, less what its tale tells."""
        told = {moment.text for moment in self.tale}
        rest = ((heading, [each for each in said if each not in told]) for heading, said in self.telling.sections)
        return [Section(heading, said) for heading, said in rest if said]

    @cached_property
    def telling(self) -> Telling:
        return self.told_between(*self.viewer.journal.stages([self.items])) if self.entries else Telling([], [], [])

    def told_between(self, before: Viewer, after: Viewer) -> Telling:
        namer, recap = Namer(self.viewer.now.name), self.viewer.game.recap
        told = [item for item in self.entries if item.action != "note"]
        evenings = [Evening([item.told for item in told], before.state, after.state, namer)]
        if after.is_gm and after.states.public:
            public = [item.told for item in told if not item.gm_only]
            evenings.append(Evening(public, before.deciding(), after.deciding(), namer))
        moments = [_moments(recap, evening) for evening in evenings]
        sections = [_sections(recap, evening) for evening in evenings]
        known = {*(each.text for each in moments[-1]), *(each for part in sections[-1] for each in part.sentences)}

        def marked(sentence: str) -> str:
            """The GM may read this aloud, so whatever the table's recap does not say is marked."""
            return sentence if sentence in known else f"{sentence} (GM-only)"

        return Telling(
            [moment._replace(text=marked(moment.text)) for moment in moments[0]],
            [Section(heading, [*map(marked, sentences)]) for heading, sentences in sections[0]],
            after.characters(),
        )

    def first_draft(self) -> str:
        """Its moments as someone would type them, with links, to begin a summary from."""
        if not self.entries:
            return ""
        known, (before, after) = self.viewer.now.state, self.viewer.journal.stages([self.items])
        namer = Namer(lambda subject: _link(known.name(subject)) if known.has(subject) else known.name(subject))
        evening = Evening([item.told for item in self.entries], before.state, after.state, namer)
        moments = sorted(_moments(self.viewer.game.recap, evening, _link), key=attrgetter("at"))
        usual = [] if moments else _sections(self.viewer.game.recap, evening)[:1]
        return " ".join([*(each.text for each in moments), *(each for part in usual for each in part.sentences)])


def read_together(recaps: Sequence[Recap]) -> dict[int, list[JournalItem]]:
    """Fill in the items of a run of sessions with one query. They are also returned, by session."""
    numbers = [recap.number for recap in recaps]
    items = recaps[0].viewer.journal.told(min(numbers), max(numbers)) if recaps else []
    runs = {number: [*run] for number, run in groupby(items, attrgetter("session"))}
    for recap in recaps:
        recap.items = runs.get(recap.number, [])
    return runs


def tell_together(recaps: Sequence[Recap]) -> None:
    """Fill in what a run of sessions tell, with one query for their entries and one reading of their states."""
    if not recaps:
        return
    runs, by_number = read_together(recaps), {recap.number: recap for recap in recaps}
    journal = recaps[0].viewer.journal
    later = journal.filed(by_number, after=by_number[min(by_number)].opening)
    for recap in recaps:
        recap.written_later = later
    for number, (before, after) in zip(runs, pairwise(journal.stages([*runs.values()])), strict=False):
        if (run := by_number.get(number)) and run.entries:
            run.telling = run.told_between(before, after)


def titled_sessions(viewer: Viewer, numbers: Collection[int] | None = None) -> dict[int, Recap]:
    """All of them or those numbered, oldest first. Their titles are filled in without reading their other items."""
    found = {opening.session: Recap(viewer, opening) for opening in viewer.journal.sessions(numbers)}
    untitled = [number for number, recap in found.items() if recap.opening and not recap.opening.told.action.title]
    notes = viewer.lines.filter(session__in=untitled, action="note", retracted=False).alias(play=of_its_entry("play"))
    summaries = viewer.journal.among([*notes.filter(play__contains='"summary":true').values_list("uid", flat=True)])
    headings = {number: _first_heading(run) for number, run in groupby(summaries, attrgetter("session"))}
    for number in untitled:
        found[number].title = headings.get(number, "")
    return found


def _first_heading(items: Iterable[JournalItem]) -> str:
    """Of the first summary among them that begins with one, and was written in its own session."""
    for item in items:
        if item.role == "summary" and item.play.action.for_session is None and item.play.action.text.startswith("# "):
            text = item.reading(most=400).written
            return text[2:].partition("\n")[0].strip() if text.startswith("# ") else ""
    return ""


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
    """Every session's, oldest first. One that has been prepared and not played is among them."""
    if (prologue := Recap(viewer, None)).entries or prologue.summaries:
        yield prologue
    # A correction can leave two entries beginning one session, until the GM settles the dispute.
    openings = {item.session: item for item in viewer.journal.sessions()}
    for number in sorted({*openings, *(item.filed_under for item in viewer.journal.filed())} - {0}):
        yield Recap(viewer, openings.get(number), number)


def is_milestone(viewer: Viewer, told: Version) -> bool:
    return isinstance(told.play.action, Retire) or viewer.game.recap.is_milestone(told.play)


def notes_in(items: Iterable[JournalItem]) -> list[Note]:
    notes = []
    for item in items:
        if item.action == "note" and not item.role and item.text:
            notes.append(Note(item, item.text))
        if item.note:
            on = "" if item.action == "session" else item.title if item.action == "note" else item.text
            notes.append(Note(item, item.note, on))
    return notes


def _link(name: str) -> str:
    return f"[[{name}]]"


def _moments(recap: Recapping, evening: Evening[State], page: Callable[[str], str] = str) -> list[Highlight]:
    """By rank. `page` writes the name of one that is no character or place."""
    moments = [*recap.moments(evening), *_comings_and_goings(evening), *_meetings(evening, page)]
    return sorted(moments, key=lambda moment: (KINDS.index(moment.kind), moment.at))


def _comings_and_goings(evening: Evening[State]) -> Iterator[Highlight]:
    for at, leaving in evening.each(Retire):
        yield Highlight("death" if leaving.action.how == "died" else "change", tell_retire(leaving, evening.namer), at)
    for at, coming in evening.each(Return):
        yield Highlight("change", tell_return(coming, evening.namer), at)


def _meetings(evening: Evening[State], page: Callable[[str], str]) -> Iterator[Highlight]:
    """A person who is only a page is met when that is first described."""
    joined: dict[str, int] = {}
    met: dict[str, int] = {}
    for at, play in enumerate(evening.plays):
        if play.introduced and (character := evening.after.character(play.introduced)):
            (met if character.npc else joined)[evening.namer.name(play.introduced)] = at
        elif isinstance(play.action, Describe) and not play.names:
            name = evening.after.page_called(play.action.name)
            described = evening.after.pages.get(fold_name(name))
            if described and fold_name(described.kind) in PEOPLE and not evening.before.has_page(play.action.name):
                met.setdefault(page(name), at)
    for names, saying in ((joined, "{} joined the story."), (met, "They met {} for the first time.")):
        if names:
            who = listed(names) if len(names) <= MOST_NAMED else f"{len(names):,} people"
            yield Highlight("met", saying.format(who), min(names.values()))


def _sections(recap: Recapping, evening: Evening[State]) -> list[Section]:
    return [each for each in (*recap.sections(evening), Section("Pages", _described(evening))) if each.sentences]


def _described(evening: Evening[State]) -> list[str]:
    pages = ((play.action.name, play.names) for _, play in evening.each(Describe))
    names = [*dict.fromkeys(evening.namer.name(page) if ids else evening.after.name_today(page) for page, ids in pages)]
    if len(names) > MOST_NAMED:
        return [f"{len(names):,} pages were described."]
    return [f"{listed(names)} {'were' if names[1:] else 'was'} described."] if names else []
