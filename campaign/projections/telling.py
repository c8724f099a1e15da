"""Tells the story a line at a time, and so makes every projection. Recording, correcting and rebuilding all use it."""

from typing import Any

from campaign.log.codec import Codec
from campaign.log.story import StoryLine
from campaign.projections.folds import SNAPSHOT_EVERY, Folds, pack
from campaign.projections.verdicts import AS_PLAYED, judge


class Telling:
    def __init__(self, codec: Codec, folds: Folds[Any]) -> None:
        self.codec = codec
        self.folds = folds
        self.snapshots: dict[str, bytes] = {}

    def tell(self, line: StoryLine, *, just_decided: bool = False) -> None:
        """Fill in what the line owes to those before it, and move the folds past it."""
        game, folds = self.codec.game, self.folds
        play, events = self.codec.play(line.play, line.version), self.codec.events(line.events, line.version)
        table = gm = AS_PLAYED
        if line.retracted:
            events = []
        elif line.gm_only:
            gm = AS_PLAYED if just_decided else judge(game, folds.gm, play)
        else:
            table = AS_PLAYED if just_decided else judge(game, folds.table, play)
            gm = judge(game, folds.gm, play) if folds.public else table
        line.action = play.action.name_of()
        line.table_verdict, line.verdict = table.key, gm.key
        line.dispute = table.words or (gm.words if line.gm_only or not gm.words else f"Counting secrets: {gm.words}")
        line.settle()
        line.credited = " ".join([who for event in events for who in event.credited(folds.gm)])
        folds.advance(events, gm_only=line.gm_only)
        line.session = folds.gm.session
        if folds.length % SNAPSHOT_EVERY == 0:
            self.snapshots[line.order] = pack(folds)
