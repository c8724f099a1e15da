"""Tells the story a line at a time, and so makes every projection. Recording, correcting and rebuilding all use it."""

from typing import Any

from campaign.log.codec import codec_of, encode
from campaign.log.story import StoryLine
from campaign.models import Campaign
from campaign.projections import snapshots
from campaign.projections.disputes import AS_PLAYED, Verdict, judge
from campaign.projections.relinks import Relinks
from campaign.projections.snapshots import States
from campaign.projections.terms import date_terms
from campaign.rules.play import Play


class Projector:
    def __init__(self, campaign: Campaign, states: States[Any] | None = None) -> None:
        """With no states to go on from, it begins the story."""
        self.codec = codec_of(campaign)
        self._relinks = Relinks(campaign)
        self.states = states or States(self.codec.game.state())
        self.snapshots: list[tuple[StoryLine, bytes]] = []
        """Each with the line that it follows."""

    def tell(self, line: StoryLine, play: Play[Any], verdict: Verdict = AS_PLAYED) -> None:
        """Fill in what the line owes to those before it, and move the states past it."""
        line.action = play.action.name_of()
        self._mark(line, play, verdict)
        self._apply(line)
        self._time(line, play)
        is_unlinked = play.links is None and "[[" in line.play
        line.relinks = self._relinks.of_play(line.version, play, self.states) if is_unlinked else ""
        if self.states.length % snapshots.SNAPSHOT_EVERY == 0:
            self.snapshots.append((line, snapshots.pack(self.states)))

    def _mark(self, line: StoryLine, play: Play[Any], verdict: Verdict) -> None:
        table, gm = AS_PLAYED if line.gm_only else verdict, verdict
        if self.states.public and not (line.gm_only or line.retracted):
            gm = self._counting_secrets(play, table)
        line.table_verdict, line.verdict = table.key, gm.key
        line.dispute = table.words or (gm.words if line.gm_only or not gm.words else f"Counting secrets: {gm.words}")
        line.settle()

    def _counting_secrets(self, play: Play[Any], table: Verdict) -> Verdict:
        gm = judge(self.codec.game, self.states.gm, play)
        # What today's rules would say of it with no secrets at all is not the secrets' doing.
        if gm.key and not table.key and judge(self.codec.game, self.states.table, play).key == gm.key:
            return AS_PLAYED
        return gm

    def _apply(self, line: StoryLine) -> None:
        events = self.codec.events(line.events, line.version)  # Even if struck out, to find any damage.
        if line.retracted:
            events = []
        line.credited = " ".join([who for event in events for who in event.credited(self.states.gm)])
        self.states.advance(events, gm_only=line.gm_only)
        line.session = self.states.gm.session

    def _time(self, line: StoryLine, play: Play[Any]) -> None:
        """The table's time is its own, which no GM-only entry has moved."""
        timing, states = self.codec.game.timing, self.states
        line.timing = line.date = line.table_timing = line.table_date = ""
        if line.retracted or (gm := timing(states.gm, play)) is None:
            return
        line.timing, line.date = encode(gm), date_terms(gm.moment)
        is_read_by_a_player = not line.gm_only or line.action == "note"  # Which may be their own, to the GM alone.
        if states.public and is_read_by_a_player and (table := timing(states.public, play)) != gm:
            line.table_timing, line.table_date = encode(table), date_terms(table.moment) if table else ""
