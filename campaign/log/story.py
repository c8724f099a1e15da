"""The story is the log, corrected. The log says when a thing was written, the story when it happened."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec
from msgspec import structs

from campaign.log.codec import DamagedEntry, codec_of, decode_correction
from campaign.log.entries import CHUNK, Correction, StoredEntry, in_order
from campaign.models import Campaign
from campaign.rules.state import State

START, END = "", "z"
"""Orders before and after that of any line."""
DEEPEST_INSERT = 100
_DIGITS = 9


def order_of(position: int, before: str = END) -> str:
    """A key that sorts in story order and never has to change.

    Entry 10 is "000000010z". Entry 25, inserted before it, is "000000010000000025z": digits sort before the z.
    """
    return f"{before[:-1]}{position:0{_DIGITS}}z"


def anchor_of(order: str) -> str:
    """The order of the line that it was inserted before, or END."""
    return order[: -_DIGITS - 1] + END


def can_insert_before(order: str) -> bool:
    return len(order) // _DIGITS <= DEEPEST_INSERT


class StoryLine(msgspec.Struct, gc=False):
    """The fields of the model `Line`, and the texts of the entry that stands for it."""

    order: str
    uid: str
    origin: int
    version: int
    batch: str
    gm_only: bool
    history: str = ""
    retracted: bool = False
    kept: str = ""
    taken_back: int = 0
    collapsed: bool = False
    # These depend on the lines before it, and are filled in as the story is told.
    action: str = ""
    session: int = 0
    table_verdict: str = ""
    verdict: str = ""
    dispute: str = ""
    disputed: bool = False
    credited: str = ""
    timing: str = ""
    date: str = ""
    table_timing: str = ""
    table_date: str = ""
    relinks: str = ""
    # These are the entry's.
    play: str = ""
    events: str = ""

    @classmethod
    def begun_by(cls, entry: StoredEntry, before: str = END) -> "StoryLine":
        at = entry.position
        return cls(
            order_of(at, before), entry.uid, at, at, entry.batch, entry.gm_only, play=entry.play, events=entry.events
        )

    @property
    def difference(self) -> str:
        """How it would now come out otherwise, in a form that a `keep` can name."""
        return f"{self.table_verdict}|{self.verdict}" if self.table_verdict or self.verdict else ""

    @property
    def diverges(self) -> bool:
        """Whether it would now come out otherwise on the state that it was decided on."""
        return bool(self.verdict if self.gm_only else self.table_verdict)

    @property
    def positions(self) -> list[int]:
        """Of the entry that began it, and then of its corrections."""
        return [self.origin, *map(int, self.history.split())]

    def settle(self) -> None:
        self.disputed = self.difference not in ("", self.kept)

    def corrected(self, correction: Correction, entry: StoredEntry) -> "StoryLine":
        line = structs.replace(self, history=f"{self.history} {entry.position}".lstrip())
        match correction.kind:
            case "retract" | "restore":
                line.retracted = correction.kind == "retract"
                # Only an import is struck out several lines at a time.
                together = len(correction.targets) if line.retracted else 1
                line.collapsed = together > 1 and line.uid != correction.targets[0]
                line.taken_back = together if together > 1 and not line.collapsed else 0
            case "hide" | "reveal":
                line.gm_only = correction.kind == "hide"
            case "keep":
                line.kept = correction.verdict
            case "amend":
                line.version, line.play, line.events, line.kept = entry.position, entry.play, entry.events, ""
        return line


def corrections_of(campaign: Campaign) -> Iterator[tuple[Correction, StoredEntry]]:
    for entry in in_order(campaign.entries.filter(position__lte=campaign.head).exclude(correction="")):
        correction = decode_correction(entry.correction, entry.position)
        if correction.kind in ("amend", "insert") and len(correction.targets) != 1:
            raise DamagedEntry(entry.position, "it does not name one entry")
        yield correction, entry


class Corrections:
    """Every correction up to the campaign's head, by the entry that it concerns."""

    def __init__(self, campaign: Campaign) -> None:
        self.pending: dict[str, list[tuple[Correction, StoredEntry]]] = defaultdict(list)
        for correction, entry in corrections_of(campaign):
            for target in correction.targets:
                self.pending[target].append((correction, entry))

    def apply(self, line: StoryLine) -> Iterator[StoryLine]:
        """Whatever was inserted before this line, and then the line as corrected."""
        for correction, entry in self.pending.pop(line.uid, ()):
            if entry.position <= line.origin or (correction.kind == "insert" and not can_insert_before(line.order)):
                raise DamagedEntry(entry.position, "it could not have been made there")
            if correction.kind == "insert":
                yield from self.apply(StoryLine.begun_by(entry, before=line.order))
            else:
                line = line.corrected(correction, entry)
        yield line

    def check_all_applied(self) -> None:
        for strays in self.pending.values():
            raise DamagedEntry(strays[0][1].position, "it corrects an entry that is not in the story")


def story_from_log(campaign: Campaign, after: int = 0) -> Iterator[StoryLine]:
    """The story up to the campaign's head. With `after`, only what was played since that position."""
    corrections = None if after else Corrections(campaign)
    for entry in in_order(campaign.entries.filter(position__gt=after, position__lte=campaign.head, correction="")):
        line = StoryLine.begun_by(entry)
        yield from corrections.apply(line) if corrections else [line]
    if corrections:
        corrections.check_all_applied()


def replay(campaign: Campaign) -> State:
    """The GM's present state from the log alone, with no projection and no rule but `apply`."""
    codec, corrections = codec_of(campaign), Corrections(campaign)
    state: State = codec.game.state()
    for start in range(0, campaign.head, CHUNK):
        chunk = campaign.entries.filter(position__range=(start + 1, min(start + CHUNK, campaign.head)), correction="")
        for position, uid, events in chunk.order_by("position").values_list("position", "uid", "events"):
            if uid not in corrections.pending:
                for event in codec.events(events, position):
                    event.apply(state)
                continue
            played = StoryLine(order_of(position), uid, position, position, "", False, events=events)
            for line in corrections.apply(played):
                for event in () if line.retracted else codec.events(line.events, line.version):
                    event.apply(state)
    return state
