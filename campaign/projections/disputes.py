"""Whether a line would still come out as it was played, and whether a correction is the reason that it would not.

Only a correction disputes a line. So one that today's rules would decide otherwise is also decided in the story without
the correction, and is left alone if it comes out the same there.
"""

from bisect import bisect_right
from collections.abc import Iterable
from copy import copy
from typing import Any, NamedTuple

from campaign.log.codec import Codec, codec_of
from campaign.log.story import StoryLine, corrections_of, story_from_log
from campaign.models import Campaign
from campaign.projections.snapshots import States
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.decider import decide_resolved, resolve
from campaign.rules.game import Game
from campaign.rules.play import Play, Scene
from campaign.rules.refusals import Refusal
from campaign.rules.state import State

MISSING = "missing"


class Verdict(NamedTuple):
    key: str = ""
    """Blank if it would. It holds no name or figure, so that it lasts through changes that do not matter."""
    words: str = ""


AS_PLAYED = Verdict()


def judge(game: Game[Any], state: State, play: Play[Any]) -> Verdict:
    for subject, name in play.names.items():
        if subject not in state.names and subject != play.introduced and not state.has(subject):
            return Verdict(f"{MISSING} {subject}", f"{name} is no longer in the story at this point.")
    rule = game.rule_for(play.action)
    # Every die that matters was stored. The rest only say how far off an exit is.
    scene = Scene(state, COMMAND_LINE, roll=lambda sides: 1, replaces=play, judging=True)
    try:
        action = resolve(scene, play.action) if state.merged else play.action
        now = decide_resolved(rule, scene, action, overruled=bool(play.overrule.strip())).result
    except Refusal as refusal:
        return Verdict(refusal.kind, f"It would now be refused. {refusal.message}")
    for key in rule.decisive:
        if now.get(key) != play.result.get(key):
            return Verdict(repr([now.get(key) for key in rule.decisive]), rule.dispute(play.result, now))
    return AS_PLAYED


def missing_from(key: str) -> str | None:
    """The character or place that a verdict found gone."""
    kind, _, subject = key.partition(" ")
    return subject if kind == MISSING else None


def verdict_on(game: Game[Any], states: States[Any], line: StoryLine, play: Play[Any]) -> Verdict:
    """Decide a line again, on the state that entries of its audience are decided on."""
    return AS_PLAYED if line.retracted else judge(game, states.gm if line.gm_only else states.table, play)


class OtherStory:
    """Another version of the story, which is read only as far as it is asked about. Ask in story order."""

    def __init__(self, codec: Codec, states: States[Any], story: Iterable[StoryLine]) -> None:
        self._codec, self._states, self._story = codec, states, iter(story)

    def verdict_on(self, wanted: StoryLine) -> Verdict:
        codec, states, verdict = self._codec, self._states, None
        for line in self._story:
            if line.order == wanted.order:
                verdict = verdict_on(codec.game, states, line, codec.play(line.play, line.version))
            states.advance(() if line.retracted else codec.events(line.events, line.version), gm_only=line.gm_only)
            if verdict is not None:
                break
        return verdict or AS_PLAYED


class AsPlayed:
    """Decides lines by today's rules, each in the story as it stood when that line was played. Ask in story order."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self._codec = campaign, codec_of(campaign)
        self._corrections: list[int] | None = None
        self._head, self._story = 0, OtherStory(self._codec, States(self._codec.game.state()), ())

    def verdict_on(self, line: StoryLine) -> Verdict:
        if (position := self._first_played(line)) > self._campaign.head:
            return AS_PLAYED  # An amendment that is only now being made.
        if (head := self._until_corrected(position)) != self._head:
            then = copy(self._campaign)
            then.head = self._head = head
            self._story = OtherStory(self._codec, States(self._codec.game.state()), story_from_log(then))
        return self._story.verdict_on(line)

    def _first_played(self, line: StoryLine) -> int:
        """To undo an amendment brings back an earlier play, word for word."""
        if line.version == line.origin:
            return line.origin
        versions = self._campaign.entries.filter(position__in=line.positions, play=line.play)
        return min(versions.values_list("position", flat=True), default=line.version)

    def _until_corrected(self, position: int) -> int:
        """The last position before the next correction. All the lines played in between share one story."""
        if self._corrections is None:
            self._corrections, last_batch = [], ""
            for _, entry in corrections_of(self._campaign):
                if not entry.batch or entry.batch != last_batch:  # An import into the past is one correction.
                    self._corrections.append(entry.position)
                last_batch = entry.batch
        following = bisect_right(self._corrections, position)
        return self._corrections[following] - 1 if following < len(self._corrections) else self._campaign.head


class LoggedDisputes:
    """The verdicts that a rebuild gives, from what each correction says that it changed. Ask about every line in order.

    The corrections of releases 1.0 and 1.1 do not say all of it. Every line that one of them could have changed is
    decided again, and compared with how it would come out where it was played.
    """

    def __init__(self, campaign: Campaign) -> None:
        self._game, self._as_played = codec_of(campaign).game, AsPlayed(campaign)
        self._diverges: dict[str, bool] = {}
        """For the lines about which the log is certain."""
        self._kept: set[str] = set()
        self._incomplete: set[int] = set()
        self._latest_incomplete = 0
        """Among those that concern the lines so far."""
        for correction, entry in corrections_of(campaign):
            diverged = correction.disputed if correction.diverged is None else correction.diverged
            self._diverges |= dict.fromkeys(diverged, True) | dict.fromkeys(correction.converged, False)
            if not correction.complete:
                for uid in set(correction.converged):  # A later correction of that release may have missed it.
                    del self._diverges[uid]
                if correction.kind != "keep":
                    self._incomplete.add(entry.position)
            self._kept.difference_update(diverged, correction.targets if correction.kind != "insert" else ())
            if correction.kind == "keep" and correction.verdict:
                self._kept.update(correction.targets)

    def verdict_on(self, states: States[Any], line: StoryLine, play: Play[Any]) -> Verdict:
        self._latest_incomplete = max([self._latest_incomplete, *self._incomplete.intersection(line.positions)])
        if not self._diverges.get(line.uid, line.version <= self._latest_incomplete):
            return AS_PLAYED
        verdict = verdict_on(self._game, states, line, play)
        if line.uid in self._diverges or verdict is AS_PLAYED or missing_from(verdict.key):
            return verdict
        return AS_PLAYED if self._as_played.verdict_on(line).key == verdict.key else verdict

    def honour_keep(self, line: StoryLine) -> None:
        """What the GM has kept stays settled until a correction changes it again, whatever today's rules make of it."""
        if line.uid in self._kept and line.disputed:
            line.kept = line.difference
            line.settle()
