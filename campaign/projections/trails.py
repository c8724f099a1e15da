"""The states at one point of the story after another, each played on from the last."""

from typing import Any

from campaign.log.codec import codec_of
from campaign.models import Campaign
from campaign.projections import lines
from campaign.projections.snapshots import SNAPSHOT_EVERY, States
from campaign.projections.states import states_through


class Trail:
    """In a wide campaign, applying a session's events takes a hundredth of the time that unpacking a snapshot does."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._states: States[Any] | None = None
        self._order, self._last_correction = lines.START, campaign.last_correction

    def through(self, order: str) -> States[Any]:
        """As `states_through`, but they are good only until this is next asked."""
        if self._states is None or not self._play_on(self._states, order):
            self._states = None  # So that two are never held at once.
            self._states = states_through(self._campaign, order)
            self._last_correction = self._campaign.last_correction
        self._order = order
        return self._states

    def _play_on(self, states: States[Any], order: str) -> bool:
        """Declines if that is behind or far ahead, or if the story has been corrected since they were read."""
        if order < self._order:
            return False
        between = next(lines.in_chunks(self._campaign, self._order, order, SNAPSHOT_EVERY), [])
        uncorrected = Campaign.objects.filter(pk=self._campaign.pk, last_correction=self._last_correction)
        if len(between) == SNAPSHOT_EVERY or not uncorrected.exists():
            return False
        codec = codec_of(self._campaign)
        for line in between:
            states.advance(() if line.retracted else codec.events(line.events, line.version), gm_only=line.gm_only)
        return True
