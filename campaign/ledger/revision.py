"""A change to the log and its projections, worked out in memory and then written in one short transaction."""

from copy import copy
from typing import Any

from msgspec import structs

from campaign.ledger import listeners
from campaign.log import entries, head
from campaign.log.codec import codec_of
from campaign.log.entries import StoredEntry
from campaign.log.story import StoryLine, order_of
from campaign.models import Campaign, Snapshot
from campaign.projections import lines, states
from campaign.projections.folds import Folds, Stale
from campaign.projections.telling import Telling


class Overtaken(Exception):
    """Someone else wrote first, so this must be worked out again."""


class Revision:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.present: Folds[Any] = states.present(campaign)
        self.base = copy(campaign)
        self.telling = Telling(codec_of(campaign), self.present.copy())
        self.entries: list[StoredEntry] = []
        self.added: list[StoryLine] = []
        self.changed: list[tuple[StoryLine, StoryLine]] = []
        """Stored lines as they were and as they will be."""
        self.rewound_to: str | None = None

    @property
    def folds(self) -> Folds[Any]:
        return self.telling.folds

    @property
    def next_position(self) -> int:
        return self.base.head + len(self.entries) + 1

    def rewind(self, before: str) -> None:
        """Go back to just before a line. `retell` must follow."""
        self.rewound_to = lines.order_before(self.base, before)
        self.telling.folds = states.folds_through(copy(self.base), self.rewound_to)

    def add(self, line: StoryLine) -> None:
        self.telling.tell(line, just_decided=True)
        self.added.append(line)

    def retell(self, corrected: dict[str, StoryLine]) -> None:
        """Tell the rest of the story again, with these lines, by order, in place of the stored ones."""
        assert self.rewound_to is not None
        for was in lines.lines_between(self.base, self.rewound_to, order_of(self.base.head)):
            line = corrected.get(was.order) or structs.replace(was)
            self.telling.tell(line)
            if line != was:
                self.changed.append((was, line))
        if self.folds.length != self.base.story_length + len(self.added):
            head.refresh(self.campaign)
            raise Stale if self.campaign.seal == self.base.seal else Overtaken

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
        campaign.story_length = self.folds.length
        campaign.table_version += self._changes_the_table()
        entries.append(campaign, self.entries)
        if self.rewound_to is not None:
            lines.clear(campaign, self.rewound_to, lines.END, [Snapshot])
        changed = [line for _, line in self.changed]
        lines.remove(campaign, changed)
        lines.add(campaign, self.added + changed, self.telling.snapshots)
        head.save(campaign)
        states.remember(campaign, self.folds)
        listeners.announce(campaign.pk)

    def _changes_the_table(self) -> bool:
        public = any(not entry.gm_only for entry in self.entries)
        return public or any(was.gm_only != line.gm_only for was, line in self.changed)
