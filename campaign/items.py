"""A line of the story as one person reads it. Sentences are made as they are read, so names and secrets are right."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from msgspec import structs
from msgspec.json import Decoder

from campaign.log.codec import decode_correction, with_relinks
from campaign.log.entries import CorrectionKind, StoredEntry
from campaign.log.story import StoryLine
from campaign.projections.relinks import Relinks
from campaign.projections.snapshots import States
from campaign.projections.terms import spellings
from campaign.rules.decider import evolve
from campaign.rules.events import Event
from campaign.rules.game import Rule
from campaign.rules.links import relinked
from campaign.rules.names import kind_of
from campaign.rules.notes import Note, hangs_on, subjects_of
from campaign.rules.play import UNNAMED, Namer, Play
from campaign.rules.prose import listed
from campaign.rules.secret_passages import without_secrets
from campaign.rules.state import SECRET_PLACE, State
from campaign.rules.text import Reader, Reading, unticked
from campaign.rules.timing import Timing

if TYPE_CHECKING:
    from campaign.viewer import Viewer

_timings: Decoder[Timing | None] = Decoder(Timing | None)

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

    def __init__(self, viewer: "Viewer", entry: StoredEntry, relinks: str = "") -> None:
        self._viewer = viewer
        self._entry = entry
        self.privy = viewer.is_privy_to(entry.author)
        self._relinks = relinks

    @cached_property
    def play(self) -> Play[Any]:
        """For code to read. It holds names as they were written, so it is never sent to a player."""
        return with_relinks(self._viewer.codec.play(self._entry.play, self._entry.position), self._relinks)

    @cached_property
    def told(self) -> Play[Any]:
        """The same, with its texts in the words that this reader may have."""
        if not self._texts:
            return self.play
        return self.play.reworded(lambda text: "" if self._hangs_on_a_secret else self._reader.written(text))

    def reading(self, field: str = "text", most: int | None = None) -> Reading:
        """One of its texts, cut to about `most` characters."""
        stored = self._texts.get(field)
        return self._reader.read(stored, most) if stored and not self._hangs_on_a_secret else Reading()

    def unticked(self) -> list[tuple[int, Reading]]:
        """The empty boxes of its text, each with its index there. Only for whoever may read all of it."""
        items = unticked(self._texts.get("text", "")) if self.privy else []
        return [(index, self._reader.read(words)) for index, words in items]

    @property
    def readings(self) -> list[Reading]:
        return [*filter(None, map(self.reading, self._texts))]

    def sentence_around(self, gap: str) -> str:
        """With that in place of its own `text`, for a page that draws the text itself."""
        action = structs.replace(self.play.action, text=gap)
        return self._rule.narrate(structs.replace(self.play, action=action), self.namer)

    @property
    def _rule(self) -> Rule[Any]:
        return self._viewer.game.rule_for(self.play.action)

    @cached_property
    def _texts(self) -> dict[str, str]:
        return self.play.texts()

    @property
    def _reader(self) -> Reader:
        return Reader(self.known, self.privy, self.names_then)

    @property
    def names_then(self) -> dict[str, str]:
        """For a GM, the name that each of its ids then had. They may since have left the story."""
        return self.play.names | (self.play.links or {}) if self._viewer.is_gm else {}

    @cached_property
    def _hangs_on_a_secret(self) -> bool:
        subjects = () if self.privy else hangs_on(self.play)
        return bool(subjects) and all(map(self.namer.withholds, subjects))

    @property
    def events(self) -> list[Event]:
        return self._viewer.codec.events(self._entry.events, self._entry.position)

    @property
    def namer(self) -> Namer:
        return Namer(self.name, self._viewer.now.gist, self.known.name_today)

    @cached_property
    def text(self) -> str:
        return self._rule.narrate(self.told, self.namer)

    @cached_property
    def open_text(self) -> str:
        """The same without its secret passages, for a screen that others may see."""
        told = self.told.reworded(lambda text: text and (without_secrets(text) or "…"))
        namer = Namer(self.name, lambda thread: self._viewer.now.gist(thread, with_secrets=False), self.namer.page)
        return self._rule.narrate(told, namer)

    @property
    def has_secret_passages(self) -> bool:
        return self.privy and any(without_secrets(text) != text for text in self._texts.values())

    @property
    def bare_text(self) -> str:
        """The same without its own `text`, to stand beside a passage of that."""
        return self.sentence_around("") if "text" in self._texts else self.text

    @cached_property
    def arithmetic(self) -> list[tuple[str, str]]:
        return self._rule.arithmetic(self.play, Namer(self.name))

    @property
    def note(self) -> str:
        return self.told.note

    @property
    def overrule(self) -> str:
        return self.told.overrule

    @property
    def known(self) -> State:
        """What this reader knows today. Ask it only about names."""
        return self._viewer.now.state

    @property
    def about(self) -> list[str]:
        """The characters and places of a note, as far as this reader knows of them."""
        note = self.play.action
        return subjects_of(note, self.reading(), self.known) if isinstance(note, Note) else []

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
    """One line of the story, told to one reader."""

    def __init__(self, viewer: "Viewer", line: StoryLine, entries: dict[int, StoredEntry], *, in_a_list: bool) -> None:
        super().__init__(viewer, entries[line.version], line.relinks)
        self._line, self._entries = line, entries
        first = entries[line.origin]
        self.id, self.action, self.session = line.uid, line.action, line.session
        self.gm_only, self.retracted = line.gm_only, line.retracted
        self.author, self.author_name, self.recorded_at = first.author, first.author_name, first.recorded_at
        self.private = line.gm_only and first.is_private
        """A player wrote it to the GM alone."""
        self.imported = bool(line.batch)
        self.inserted = bool(first.correction) and not self.imported and (viewer.is_gm or not first.gm_only)
        self.batch = line.batch if viewer.is_gm else ""
        self.dispute = line.dispute if viewer.is_gm and line.disputed else ""
        self.taken_back = line.taken_back if in_a_list else 0
        """How many entries it stands for, if it is the one line of an import that was taken back."""

    @cached_property
    def text(self) -> str:
        return f"An import of {self.taken_back:,} entries was taken back." if self.taken_back else super().text

    @property
    def note(self) -> str:
        return "" if self.taken_back else super().note

    @property
    def title(self) -> str:
        return self._rule.title

    @property
    def page_title(self) -> str:
        """The title of the page that it describes."""
        return self.known.title(self.known.page_called(self.play.action.name))

    @property
    def audience(self) -> str:
        """Who reads it, if not the table."""
        return f"Only {self.author_name} and the GM" if self.private else "GM-only" * self.gm_only

    @property
    def may_be_revealed(self) -> bool:
        return self.gm_only and self.role != "preparation"

    @property
    def role(self) -> Literal["", "summary", "preparation"]:
        """What a note is to the session that it is filed under."""
        if self.action != "note":
            return ""
        return "preparation" if self.play.action.preparation else "summary" if self.play.action.summary else ""

    @property
    def filed_under(self) -> int:
        """The session that it tells of or is for, which need not be the one that it was written in."""
        given: int | None = self.play.action.for_session if self.action == "note" else None
        return self.session if given is None else given

    @property
    def thread(self) -> Literal["", "open", "closed"]:
        if self.retracted or not (isinstance(self.play.action, Note) and self.play.action.thread):
            return ""
        return "open" if self.id in self._viewer.open_threads else "closed"

    @cached_property
    def timing(self) -> Timing | None:
        """When it happened in the game. None before any clock was set, and for what is struck out."""
        return self._timed(self._line.timing) if self._viewer.is_gm else self._table_timing

    @property
    def _table_timing(self) -> Timing | None:
        return self._timed(self._line.table_timing or self._line.timing)

    def _timed(self, stored: str) -> Timing | None:
        if (timing := _timings.decode(stored) if stored else None) and timing.crossed:
            return structs.replace(timing, crossed=tuple(filter(None, map(self._viewer.written, timing.crossed))))
        return timing

    @property
    def deadlines(self) -> list[tuple[str, str]]:
        """The deadlines that passed during it. One that only the GM is told of is marked, in case it is read aloud."""
        crossed = self.timing.crossed if self.timing else ()
        table = self._table_timing if crossed else None
        return [(name, "" if table and name in table.crossed else " (GM-only)") for name in crossed]

    @property
    def passed(self) -> str:
        """A sentence that names the deadlines which passed during it."""
        return f"{listed(f'“{name}”{mark}' for name, mark in self.deadlines)} passed." if self.deadlines else ""

    @property
    def ran_out(self) -> list[str]:
        """A sentence for each counter that it used up, for that counter's owner and the GM."""
        viewer, gone = self._viewer, self.timing.ran_out if self.timing else ()
        table = self._table_timing if gone else None
        return [
            f"{self.name(who)}’s {name} ran out{'' if table and (who, name) in table.ran_out else ' (GM-only)'}."
            for who, name in gone
            if viewer.is_gm or viewer.state.canonical(who) in viewer.actor.characters
        ]

    @property
    def revision(self) -> str:
        """Changes when it is amended, so that a form can tell whether it still shows what stands."""
        return self._entry.uid if self._viewer.is_gm else ""

    @property
    def reason(self) -> str:
        """Why it was inserted."""
        first = self._entries[self._line.origin]
        return self._reason(first) if self.inserted else ""

    def _reason(self, entry: StoredEntry) -> str:
        done, privy = decode_correction(entry.correction, entry.position), self._viewer.is_privy_to(entry.author)
        if not done.note or (self._hangs_on_a_secret and not privy):
            return ""
        is_linked = done.linked or "[[" not in done.note
        relinks = {} if is_linked else Relinks(self._viewer.campaign).of(entry.position, [done.note], self._then)
        return Reader(self.known, privy).written(relinked(done.note, relinks))

    def _version(self, entry: StoredEntry) -> Version:
        play = self._viewer.codec.play(entry.play, entry.position)
        if play.links is not None or "[[" not in entry.play:
            return Version(self._viewer, entry)
        return Version(self._viewer, entry, Relinks(self._viewer.campaign).of_play(entry.position, play, self._then))

    @cached_property
    def _then(self) -> States[State]:
        return self._viewer.through(self._line.order).states

    def _betrays_a_secret(self, was: Version, now: Version) -> bool:
        """Whether an amendment only changed a secret passage, or what it replaced has since been put in one."""
        secret = [text for each in (now, self) if not each.privy for text in each._texts.values()]
        kept_back = {word for text in secret for word in spellings(text) - spellings(without_secrets(text))}
        before, after = (" ".join([each.text, each.note, each.overrule]) for each in (was, now))
        is_alike = before == after and was._texts != now._texts
        return is_alike or not was.text or bool(kept_back & spellings(before))

    def told_to(self, viewer: "Viewer") -> "JournalItem":
        """As another would read it if it were public."""
        return JournalItem(viewer, structs.replace(self._line, gm_only=False), self._entries, in_a_list=False)

    def corrections(self) -> list[Corrected]:
        """Oldest first. A player is shown none that was made while the entry was secret from them."""
        found, standing = [], self._entries[self._line.origin]
        for entry in (self._entries[position] for position in self._line.positions[1:]):
            done = decode_correction(entry.correction, entry.position)
            is_of_their_note = self.private and done.kind in ("amend", "retract", "restore")
            if self._viewer.is_gm or not entry.gm_only or is_of_their_note:
                replaced = self._version(standing) if done.kind == "amend" else None
                undone = done.kind == "keep" and not done.verdict
                made = entry.author_name, entry.recorded_at
                if self._viewer.is_gm or not (replaced and self._betrays_a_secret(replaced, self._version(entry))):
                    reason = self._reason(entry)
                    found.append(Corrected(entry.uid, done.kind, *made, reason, replaced, undone, done.undoes))
            if done.kind == "amend":
                standing = entry
        return found

    def report(self) -> dict[str, Any]:
        """As the command line and the API give it."""
        shown = ("id", "session", "action", "text", "retracted", "note", "overrule")
        report = {key: getattr(self, key) for key in shown}
        report |= {"author": self.author_name, "recorded_at": self.recorded_at.isoformat()}
        report["result"] = self._rule.result_as_told(self.play, self.namer)
        if self.about:
            report["about"] = [*map(self.name, self.about)]
        if self.thread:
            report["thread"] = self.thread
        if self.role:
            report |= {self.role: True, "for_session": self.filed_under}
        if timing := self.timing:
            report |= {"time": timing.moment.report(), "deadlines_passed": list(timing.crossed)}
        if self._viewer.is_gm:
            report |= {"gm_only": self.gm_only, "disputed": bool(self.dispute), "dispute": self.dispute}
            report["batch"] = self.batch or None
        elif self.gm_only:
            report["gm_only"] = True
        return report
