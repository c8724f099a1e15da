"""Tells the story a line at a time, and so makes every projection. Recording, correcting and rebuilding all use it."""

from collections.abc import Mapping
from typing import Any

from campaign.log.codec import Codec
from campaign.log.story import StoryLine
from campaign.projections.snapshots import MOST_NAMES_IN_A_SMALL_ONE, SMALL_SNAPSHOT_EVERY, SNAPSHOT_EVERY, States, pack
from campaign.projections.timings import Stamps, stamp_of
from campaign.projections.verdicts import AS_PLAYED, Verdict, judge
from campaign.rules.play import Play


def is_spare(states: States[Any]) -> bool:
    """Whether a snapshot here would make the past quicker to read. Nothing is amiss without it."""
    is_due = states.length % SMALL_SNAPSHOT_EVERY == 0 and states.length % SNAPSHOT_EVERY != 0
    return is_due and len(states.gm.names) <= MOST_NAMES_IN_A_SMALL_ONE


class Projector:
    def __init__(self, codec: Codec, states: States[Any], *, makes_spares: bool = True) -> None:
        self.codec = codec
        self.makes_spares = makes_spares
        self.states = states
        self.snapshots: dict[str, bytes] = {}
        self.spare: set[str] = set()
        """Where the spare snapshots are, or would be."""
        self.stamps = Stamps()

    def verdict_on(self, line: StoryLine, play: Play[Any] | None = None) -> Verdict:
        """Decide the next line again, on the state that entries of its audience are decided on."""
        if line.retracted:
            return AS_PLAYED
        state = self.states.gm if line.gm_only else self.states.table
        return judge(self.codec.game, state, play or self.codec.play(line.play, line.version))

    def tell(self, line: StoryLine, verdict: Verdict | None = None, *, just_decided: bool = False) -> Play[Any]:
        """Fill in what the line owes to those before it, and move the states past it. With no verdict it is judged."""
        play = self.codec.play(line.play, line.version)
        verdict = verdict or (AS_PLAYED if just_decided else self.verdict_on(line, play))
        self.mark(line, play, verdict)
        self.move_past(line, play)
        return play

    def mark(self, line: StoryLine, play: Play[Any], verdict: Verdict) -> None:
        table, gm = AS_PLAYED if line.gm_only else verdict, verdict
        if self.states.public and not (line.gm_only or line.retracted):
            gm = self._counting_secrets(play, table)
        line.action = play.action.name_of()
        line.table_verdict, line.verdict = table.key, gm.key
        line.dispute = table.words or (gm.words if line.gm_only or not gm.words else f"Counting secrets: {gm.words}")
        line.settle()

    def move_past(self, line: StoryLine, play: Play[Any]) -> None:
        states = self.states
        events = self.codec.events(line.events, line.version)  # Even if struck out, to find any damage.
        if line.retracted:
            events = []
        credited: list[str] = []
        for event in events:
            credited += event.credited(states.gm)
        line.credited = " ".join(credited)
        states.advance(events, gm_only=line.gm_only)
        line.session = states.gm.session
        if not line.retracted and (stamp := stamp_of(self.codec.game, states, play, gm_only=line.gm_only)):
            self.stamps.add(line.order, stamp)
        if states.length % SNAPSHOT_EVERY == 0:
            self.snapshots[line.order] = pack(states)
        elif is_spare(states):
            self.spare.add(line.order)
            if self.makes_spares:
                self.snapshots[line.order] = pack(states)

    def followed_by(self, later: "Projector") -> "Projector":
        both = Projector(self.codec, later.states.copy())
        both.snapshots, both.stamps = self.snapshots | later.snapshots, self.stamps.followed_by(later.stamps)
        both.spare = self.spare | later.spare
        return both

    def reordered(self, orders: Mapping[str, str]) -> "Projector":
        """As if each line that it has told had had another order."""
        moved = Projector(self.codec, self.states)
        moved.snapshots = {orders[order]: data for order, data in self.snapshots.items()}
        moved.spare = {orders[order] for order in self.spare}
        for order, stamp in self.stamps.by_order().items():
            moved.stamps.add(orders[order], stamp)
        return moved

    def _counting_secrets(self, play: Play[Any], table: Verdict) -> Verdict:
        gm = judge(self.codec.game, self.states.gm, play)
        # What today's rules would say of it with no secrets at all is not the secrets' doing.
        if gm.key and not table.key and judge(self.codec.game, self.states.table, play).key == gm.key:
            return AS_PLAYED
        return gm
