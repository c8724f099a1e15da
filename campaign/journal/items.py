"""One line of the story, told to one reader."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Literal

from campaign.journal.reader import Reader
from campaign.log.codec import decode_correction
from campaign.log.entries import CorrectionKind, StoredEntry
from campaign.log.story import StoryLine
from campaign.projections.timings import Stamp, timing_of
from campaign.rules.actions import Note
from campaign.rules.decider import evolve
from campaign.rules.events import Event
from campaign.rules.names import kind_of
from campaign.rules.play import UNNAMED, Play, Voice
from campaign.rules.prose import listed
from campaign.rules.state import SECRET_PLACE, State
from campaign.rules.timing import Timing

DOING = {
    "retract": "Struck out",
    "restore": "Restored",
    "amend": "Corrected",
    "reveal": "Revealed",
    "hide": "Hidden",
    "keep": "Kept as played",
}
UNDOING = DOING | {
    "retract": "Restoring undone",
    "restore": "Striking out undone",
    "amend": "Correction undone",
    "reveal": "Hiding undone",
    "hide": "Revealing undone",
}


@dataclass(frozen=True, slots=True)
class Corrected:
    """One correction of a line."""

    id: str
    kind: CorrectionKind
    author_name: str
    recorded_at: datetime
    reason: str
    replaced: "Version | None" = None
    """What stood before an amendment."""
    taken_back: bool = False
    """A `keep` that undoes an earlier one."""
    undoes: str = ""
    """The id of the correction that it takes back."""

    @property
    def title(self) -> str:
        if self.taken_back:
            return "Disputed again"
        return (UNDOING if self.undoes else DOING)[self.kind]


class Version:
    """One version of an action, in words."""

    def __init__(self, viewer: Reader, entry: StoredEntry) -> None:
        self._viewer = viewer
        self._entry = entry

    @cached_property
    def play(self) -> Play[Any]:
        """For code to read. It holds names as they were written, so it is never sent to a player."""
        return self._viewer.codec.play(self._entry.play, self._entry.position)

    @property
    def events(self) -> list[Event]:
        return self._viewer.codec.events(self._entry.events, self._entry.position)

    @property
    def voice(self) -> Voice:
        return Voice(self.name, lambda entry: self._viewer.now.state.gist(entry))

    @cached_property
    def text(self) -> str:
        return self._viewer.game.rule_for(self.play.action).narrate(self.play, self.voice)

    @cached_property
    def arithmetic(self) -> list[tuple[str, str]]:
        return self._viewer.game.rule_for(self.play.action).arithmetic(self.play, Voice(self.name))

    @property
    def note(self) -> str:
        return self.play.note

    @property
    def overrule(self) -> str:
        return self.play.overrule

    @property
    def known(self) -> State:
        """What this reader knows today. Ask it only about names."""
        return self._viewer.now.state

    @property
    def about(self) -> list[str]:
        """The characters and places of a note, as far as this reader knows of them."""
        subjects = self.play.names if isinstance(self.play.action, Note) else ()
        return list(dict.fromkeys(self.known.canonical(each) for each in subjects if self.known.has(each)))

    def name(self, subject: str) -> str:
        """Today's name, or for what is no longer in the story the name that it had, if this reader may hear it."""
        now = self._viewer.now
        if now is not self._viewer and subject in now.state.merged and self._viewer.state.has(subject):
            return self._viewer.name(subject)  # In the past it may not have been merged yet.
        if now.state.has(subject) or now.state.canonical(subject) in now.hidden:
            return now.name(subject)
        if now.is_gm:
            return self.play.names.get(subject, SECRET_PLACE)
        if subject != self.play.introduced:
            return UNNAMED[kind_of(subject)]
        alone = now.game.state()
        evolve(alone, self.events)
        return SECRET_PLACE if subject in alone.hidden_from(()) else self.play.names[subject]


class JournalItem(Version):
    def __init__(
        self, viewer: Reader, line: StoryLine, entries: dict[int, StoredEntry], stamp: Stamp | None = None
    ) -> None:
        super().__init__(viewer, entries[line.version])
        self._line, self._entries, self._stamp = line, entries, stamp
        first = entries[line.origin]
        self.id, self.action, self.session = line.uid, line.action, line.session
        self.gm_only, self.retracted = line.gm_only, line.retracted
        self.author, self.author_name, self.recorded_at = first.author, first.author_name, first.recorded_at
        self.imported = bool(line.batch)
        self.inserted = bool(first.correction) and not self.imported and (viewer.is_gm or not first.gm_only)
        self.batch = line.batch if viewer.is_gm else ""
        self.dispute = line.dispute if viewer.is_gm and line.disputed else ""

    @property
    def basis(self) -> tuple[object, ...]:
        """All that it says depends on these plain values alone, and they are far cheaper to compare than its words."""
        viewer, seals = self._viewer, [self._entries[position].seal for position in self._line.positions]
        names = [(each.names, each.merged, each.threads, each.closed) for each in (viewer.state, self.known)]
        return self._line, seals, bytes(self._stamp or b""), viewer.is_gm, sorted(viewer.now.hidden), names

    @property
    def title(self) -> str:
        return self._viewer.game.rule_named[self.action].title

    @property
    def thread(self) -> Literal["", "open", "closed"]:
        if self.retracted or not (isinstance(self.play.action, Note) and self.play.action.thread):
            return ""
        return "open" if self.id in self._viewer.state.threads else "closed"

    @cached_property
    def timing(self) -> Timing | None:
        """When it happened in the game. None before any clock was set, and for what is struck out."""
        return timing_of(self._stamp, for_gm=self._viewer.is_gm)

    @property
    def deadlines(self) -> list[tuple[str, str]]:
        """Those that passed during it, each with a mark where only the GM is told so, who may be reading aloud."""
        crossed = self.timing.crossed if self.timing else ()
        table = timing_of(self._stamp, for_gm=False) if crossed else None
        return [(name, "" if table and name in table.crossed else " (GM-only)") for name in crossed]

    @property
    def passed(self) -> str:
        """The same as a sentence."""
        return f"{listed(f'“{name}”{mark}' for name, mark in self.deadlines)} passed." if self.deadlines else ""

    @property
    def revision(self) -> str:
        """Changes when it is amended, so that a form can tell whether it still shows what stands."""
        return self._entry.uid if self._viewer.is_gm else ""

    @property
    def reason(self) -> str:
        """Why it was inserted."""
        first = self._entries[self._line.origin]
        return decode_correction(first.correction, first.position).note if self.inserted else ""

    def corrections(self) -> list[Corrected]:
        """Oldest first. A player is shown none that was made while the entry was secret."""
        found, standing = [], self._entries[self._line.origin]
        for entry in (self._entries[position] for position in self._line.positions[1:]):
            done = decode_correction(entry.correction, entry.position)
            if self._viewer.is_gm or not entry.gm_only:
                replaced = Version(self._viewer, standing) if done.kind == "amend" else None
                undone = done.kind == "keep" and not done.verdict
                made = entry.author_name, entry.recorded_at
                found.append(Corrected(entry.uid, done.kind, *made, done.note, replaced, undone, done.undoes))
            if done.kind == "amend":
                standing = entry
        return found

    def report(self) -> dict[str, Any]:
        """As the command line and the API give it."""
        shown = ("id", "session", "action", "text", "retracted", "note", "overrule")
        report = {key: getattr(self, key) for key in shown}
        report |= {"author": self.author_name, "recorded_at": self.recorded_at.isoformat()}
        report["result"] = self._viewer.game.rule_for(self.play.action).result_as_told(self.play, self.voice)
        if self.about:
            report["about"] = [*map(self.name, self.about)]
        if self.thread:
            report["thread"] = self.thread
        if timing := self.timing:
            report |= {"time": timing.moment.report(), "deadlines_passed": list(timing.crossed)}
        if self._viewer.is_gm:
            report |= {"gm_only": self.gm_only, "disputed": bool(self.dispute), "dispute": self.dispute}
            report |= {"batch": self.batch or None}
        return report
