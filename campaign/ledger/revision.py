"""A change to the log and its projections, worked out in memory and then written in one short transaction."""

from copy import copy
from typing import Any

from campaign.ledger import listeners, spares
from campaign.ledger.comparing import Comparison
from campaign.ledger.sequels import Sequel, forget_sequel, retold
from campaign.log import entries, head
from campaign.log.codec import codec_of
from campaign.log.entries import StoredEntry
from campaign.log.retrying import Overtaken
from campaign.log.story import StoryLine, order_of
from campaign.models import Campaign, Snapshot
from campaign.projections import index, lines, timings
from campaign.projections.blocks import END, block_of, ending_between, last_whole
from campaign.projections.projector import Projector
from campaign.projections.snapshots import Stale, States
from campaign.projections.states import present, remember, states_through


class Revision:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.present: States[Any] = present(campaign)
        self.base = copy(campaign)
        self.projector = Projector(codec_of(campaign), self.present.copy())
        self._before_the_sequel = self.projector
        self.entries: list[StoredEntry] = []
        self.added: list[StoryLine] = []
        self._terms: list[bytes] = []
        self.changed: list[lines.Change] = []
        self._new_terms: dict[str, bytes] = {}
        self.rewound_to: str | None = None
        self.targets: list[StoryLine] = []
        """The lines that it corrects, or the one before which it inserts."""
        self.deadline: float | None = None
        """When `retell` stops and raises `Unfinished`, by `time.monotonic()`."""

    @property
    def states(self) -> States[Any]:
        return self.projector.states

    @property
    def next_position(self) -> int:
        return self.base.head + len(self.entries) + 1

    def rewind(self, before: str) -> None:
        """Go back to just before a line. `retell` must follow."""
        self.rewound_to = lines.order_before(self.base, before)
        self.projector.states = states_through(copy(self.base), self.rewound_to)
        self._uncorrected = self.states.copy()

    def add(self, line: StoryLine | StoredEntry) -> None:
        """A line that has just been decided, or the entry that begins one."""
        if isinstance(line, StoredEntry):
            line = StoryLine.begun_by(line, *(anchor.order for anchor in self.targets))
        play = self.projector.tell(line, just_decided=True)
        self.added.append(line)
        self._terms.append(lines.packed_terms(self.projector.codec, line, play))

    def take_over(self, other: "Revision") -> None:
        """Add what another added at this same point of the story, under the positions that are now free."""
        orders = {}
        for entry, line in zip(other.entries, other.added, strict=True):
            entry.position = line.origin = line.version = self.next_position
            orders[line.order] = order_of(entry.position, self.targets[0].order)
            line.order = orders[line.order]
            self.entries.append(entry)
        self.added, self._terms = other.added, other._terms
        self.projector = other._before_the_sequel.reordered(orders)

    def retell(self, corrected: dict[str, StoryLine]) -> None:
        """Tell the rest of the story again, with these lines, by order, in place of the stored ones."""
        assert self.rewound_to is not None
        last = max(corrected, default=self.rewound_to)
        stored = [*lines.lines_between(self.base, self.rewound_to, last)]
        comparison = Comparison(self.base, self._uncorrected, stored)
        for was in stored:
            if (line := retold(self.projector, comparison, was, corrected)) != was:
                self.changed.append((was, line))
        self._new_terms = lines.new_terms(self.projector.codec, self.changed)
        sequel = Sequel.taken_up(self.base, last, self.states)
        sequel.tell(self.base, self.deadline)
        self._follow_with(sequel)
        if self.states.length != self.base.story_length + len(self.added):
            head.refresh(self.campaign)
            raise Stale if self.campaign.seal == self.base.seal else Overtaken
        sequel.put_aside(self.base)

    def move_to_the_head(self) -> list[lines.Change]:
        """Carry a lone striking out or restoring past what has been played since. Gives what it changes of that."""
        (entry,) = self.entries
        sequel = Sequel(self.campaign, order_of(self.base.head), self.states)
        sequel.tell(self.campaign, None)
        self.base, entry.position = copy(self.campaign), self.campaign.head + 1
        for was, line in self.changed:
            if line.history != was.history:
                line.history = was.history_with(entry)
        self._follow_with(sequel)
        return sequel.changed

    def _follow_with(self, sequel: Sequel) -> None:
        self.changed += sequel.changed
        self._new_terms |= sequel.new_terms
        self._before_the_sequel, self.projector = self.projector, self.projector.followed_by(sequel.projector)

    def commit(self) -> None:
        """Call under the campaign's lock."""
        campaign = self.campaign
        if not self.entries:
            return
        if campaign.seal != self.base.seal:
            raise Overtaken
        for entry in self.entries:
            campaign.head = entry.position
            campaign.seal = entry.seal = entry.seal_after(campaign.seal)
            if entry.correction:
                campaign.last_correction = entry.position
        campaign.story_length = self.states.length
        campaign.table_version += self._changes_the_table()
        entries.append(campaign, self.entries)
        head.save(campaign)
        remember(campaign, self.states)
        listeners.announce(campaign.pk)
        self._project()

    def _project(self) -> None:
        campaign, projector, rewound = self.campaign, self.projector, self.rewound_to is not None
        end = order_of(self.base.head)
        after = end if self.rewound_to is None else self.rewound_to
        if rewound:
            lines.clear(campaign, after, END, [Snapshot])
            forget_sequel(campaign)
        if rewound or projector.stamps:
            timings.replace(campaign, after, END, projector.stamps)
        lines.add(campaign, self.added, spares.put_off(campaign, projector), self._terms)
        lines.replace(campaign, self.changed, self._new_terms)
        if rewound or last_whole(campaign.head) > end:
            reindexed = [*self._new_terms, *(line.order for line in self.added if rewound)]
            filled = ending_between(end, order_of(campaign.head))
            index.remake(campaign, {*filled, *map(block_of, reindexed)})

    def _changes_the_table(self) -> bool:
        public = any(not entry.gm_only for entry in self.entries)
        return public or any(was.gm_only != line.gm_only for was, line in self.changed)
