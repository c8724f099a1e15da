"""Tells what a correction changed from what a later release did, by deciding a line both with it and without it."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any

from campaign.log.codec import Codec, codec_of
from campaign.log.story import StoryLine, story_from_log
from campaign.models import Campaign
from campaign.projections.snapshots import States
from campaign.projections.verdicts import AS_PLAYED, Verdict, judge, missing_from
from campaign.rules.actions import Merge
from campaign.rules.play import Play
from campaign.rules.reach import Reach

WIDEST_REACH = 500
"""To go through more for each line would cost what deciding it does."""


class Comparison:
    """Ask about lines in story order. It is given them, and the states before them, as they are with no correction."""

    def __init__(self, campaign: Campaign, states: States[Any], story: Iterable[StoryLine]) -> None:
        self._campaign, self._codec, self._states = campaign, codec_of(campaign), states
        self._uncorrected = _Reading(self._codec, states, story)
        self._as_written: dict[int, _Reading] = {}
        self._reach: Reach = None
        self._clues: set[str] = set()
        """Whatever the reach names. Most plays have none of it."""

    def narrow(self, corrected: States[Any]) -> None:
        """Before the first line, if the two stories go on alike from there: learn which the difference can sway."""
        reach, states = self._codec.game.reach, self._states
        gm = reach(states.gm, corrected.gm)
        table = reach(states.table, corrected.table) if states.public or corrected.public else gm
        if gm is not None and table is not None:
            found = gm | table | {frozenset([old]) for old in (*corrected.gm.merged, *corrected.table.merged)}
            self._reach = found if len(found) <= WIDEST_REACH else None
            self._clues = set().union(*found)

    def may_sway(self, play: Play[Any]) -> bool:
        if isinstance(play.action, Merge):
            self._reach = None
        if self._reach is None:
            return True
        action = play.action.name_of()
        if action not in self._clues and self._clues.isdisjoint(play.names):
            return frozenset() in self._reach
        return any(map({action, *play.names}.issuperset, self._reach))

    def owed_to_the_correction(
        self, verdict: Verdict, was: StoryLine, line: StoryLine, corrected: Mapping[str, StoryLine]
    ) -> Verdict:
        """The verdict on `line`, unless today's rules would have reached it anyway."""
        if verdict is AS_PLAYED or missing_from(verdict.key):
            return verdict
        if was.retracted or was.version != line.version:
            # It was not in the story without the correction, so go back to the story that it was played in.
            position = self._first_played(line, corrected)
            anyway = self._story_as_of(position).verdict_on(line) if position else AS_PLAYED
        else:
            anyway = AS_PLAYED if was.is_shaken else self._uncorrected.verdict_on(line)
        return AS_PLAYED if anyway.key == verdict.key else verdict

    def _first_played(self, line: StoryLine, corrected: Mapping[str, StoryLine]) -> int | None:
        if line.version == line.origin:  # The rows of an import were written together, and share one story.
            return max(each.origin for each in corrected.values())
        versions = self._campaign.entries.filter(position__in=line.positions, play=line.play)
        return versions.order_by("position").values_list("position", flat=True).first()

    def _story_as_of(self, position: int) -> "_Reading":
        if position not in self._as_written:
            then = copy(self._campaign)
            then.head = position
            self._as_written[position] = _Reading(self._codec, States(self._codec.game.state()), story_from_log(then))
        return self._as_written[position]


class _Reading:
    """Another version of the story, read only as far as it is asked about."""

    def __init__(self, codec: Codec, states: States[Any], story: Iterable[StoryLine]) -> None:
        self._codec, self._states, self._story = codec, states, iter(story)

    def verdict_on(self, wanted: StoryLine) -> Verdict:
        codec, states, verdict = self._codec, self._states, None
        for line in self._story:
            if line.order == wanted.order:
                state = states.gm if line.gm_only else states.table
                verdict = judge(codec.game, state, codec.play(line.play, line.version))
            states.advance(() if line.retracted else codec.events(line.events, line.version), gm_only=line.gm_only)
            if verdict is not None:
                break
        return verdict or AS_PLAYED
