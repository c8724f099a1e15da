"""The story after a correction, told again. It is the long part, so one that was begun is taken up where it stopped.

That is what lets a confirmation use its preview's work, and a correction that was overtaken read only what is new.
"""

import threading
import time
from collections.abc import Mapping
from copy import copy
from typing import Any

from cachetools import TTLCache
from msgspec import structs

from campaign.ledger import spares
from campaign.ledger.comparing import Comparison
from campaign.log.codec import codec_of
from campaign.log.story import StoryLine, order_of
from campaign.models import Campaign
from campaign.projections import lines
from campaign.projections.projector import Projector
from campaign.projections.snapshots import States
from campaign.projections.states import states_through

WORTH_KEEPING = 1000
"""Lines, which take a tenth of a second at most. A sequel is told that many at a time."""

_begun: TTLCache[int, "Sequel"] = TTLCache(maxsize=4, ttl=15 * 60)
_begun_lock = threading.Lock()


class Unfinished(Exception):
    """The time that was allowed ran out. Asking again goes on from here."""

    def __init__(self, done: int, total: int) -> None:
        self.done, self.total = done, total


def retold(
    projector: Projector, comparison: Comparison, was: StoryLine, corrected: Mapping[str, StoryLine]
) -> StoryLine:
    line = corrected.get(was.order) or structs.replace(was)
    play = projector.codec.play(line.play, line.version)
    if comparison.may_sway(play) or was.difference:
        verdict = comparison.owed_to_the_correction(projector.verdict_on(line, play), was, line, corrected)
        projector.mark(line, play, verdict)
    projector.move_past(line, play)
    return line


class Sequel:
    def __init__(self, campaign: Campaign, after: str, states: States[Any]) -> None:
        self.premise = campaign.last_correction, after, states
        is_long = campaign.story_length - states.length > spares.LONG
        self.projector = Projector(codec_of(campaign), states.copy(), makes_spares=not is_long)
        self.changed: list[lines.Change] = []
        self.new_terms: dict[str, bytes] = {}
        self._after, self._first = after, states.length
        self._head, self._seal = campaign.head, campaign.seal

    @classmethod
    def taken_up(cls, campaign: Campaign, after: str, states: States[Any]) -> "Sequel":
        """The caller has it alone, until `put_aside`."""
        with _begun_lock:
            begun = _begun.pop(campaign.pk, None)
        if begun and begun.premise == (campaign.last_correction, after, states) and begun._fits(campaign):
            return begun
        return cls(campaign, after, states)

    def put_aside(self, campaign: Campaign) -> None:
        if self.projector.states.length - self._first >= WORTH_KEEPING:
            with _begun_lock:
                _begun[campaign.pk] = self

    def tell(self, campaign: Campaign, deadline: float | None) -> None:
        """To the campaign's head, unless `time.monotonic()` passes the deadline first."""
        self._head, self._seal = campaign.head, campaign.seal
        for number, chunk in enumerate(lines.in_chunks(campaign, self._after, order_of(campaign.head), WORTH_KEEPING)):
            if deadline and number and time.monotonic() >= deadline:
                self.put_aside(campaign)
                raise Unfinished(self.projector.states.length - self._first, campaign.story_length - self._first)
            comparison = Comparison(campaign, states_through(copy(campaign), self._after), chunk)
            comparison.narrow(self.projector.states)
            changed = [(was, line) for was in chunk if (line := retold(self.projector, comparison, was, {})) != was]
            self.changed += changed
            self.new_terms |= lines.new_terms(self.projector.codec, changed)
            self._after = chunk[-1].order

    def _fits(self, campaign: Campaign) -> bool:
        """What it has read may have been rolled back since."""
        return self._head <= campaign.head and campaign.entries.filter(position=self._head, seal=self._seal).exists()


def forget_sequel(campaign: Campaign) -> None:
    with _begun_lock:
        _begun.pop(campaign.pk, None)
