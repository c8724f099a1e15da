"""Replay, time travel and durable writes, against the `eventsourcing` library."""

import random
import uuid
from itertools import count, cycle
from typing import Any

import msgspec
from eventsourcing.application import project_aggregate

from benchmarks.campaigns import THERE_AND_BACK, long
from benchmarks.peer_application import GAME, AsShipped, Played, Story, WithMsgspec, persistence
from benchmarks.timing import medians, report_ratio
from campaign import ledger
from campaign.log.codec import codec_of
from campaign.log.story import replay, story_from_log
from campaign.models import Campaign
from campaign.projections.states import states_through
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.decider import decide, evolve
from campaign.rules.parsing import parse
from campaign.rules.play import Scene


def measure() -> None:
    campaign = long().campaign
    with AsShipped(persistence("shipped")) as shipped, WithMsgspec(persistence("msgspec")) as tuned:
        key, orders = _copy_story(campaign, shipped, tuned)
        _cold_replay(campaign, shipped, tuned, key)
        _past_states(campaign, shipped, key, orders)
        _durable_actions(campaign, shipped, key)


def _copy_story(campaign: Campaign, shipped: AsShipped, tuned: WithMsgspec) -> tuple[uuid.UUID, list[str]]:
    """The peer has no corrections, so it is handed the story with that work already done."""
    codec, story, orders, waiting = codec_of(campaign), Story(), [], []
    for line in story_from_log(campaign):
        if not line.retracted:
            events = codec.events(line.events, line.version)
            story.play(events)
            orders.append(line.order)
            waiting.append(Played(story.id, story.version, events))
        if len(waiting) == 200:
            shipped.save(story)
            tuned.events.put(waiting)
            waiting = []
    shipped.save(story)
    tuned.events.put(waiting)
    return story.id, orders


def _same(ours: Any, theirs: Any) -> bool:
    """The peer's JSON gives lists back for tuples."""
    return bool(ours == msgspec.msgpack.decode(msgspec.msgpack.encode(theirs), type=GAME.state))


def _cold_replay(campaign: Campaign, shipped: AsShipped, tuned: WithMsgspec, key: uuid.UUID) -> None:
    def as_shipped() -> Any:
        return project_aggregate(None, shipped.events.get(key)).state

    def with_msgspec() -> Any:
        state = GAME.state()
        for played in tuned.events.get(key):
            evolve(state, played.events)
        return state

    assert _same(replay(campaign), as_shipped())
    assert _same(replay(campaign), with_msgspec())
    ours, theirs, theirs_tuned = medians(7, lambda: replay(campaign), as_shipped, with_msgspec)
    report_ratio("Cold replay: the peer as shipped / Wellworn", theirs, ours, least=5)
    report_ratio("Cold replay: the peer with msgspec / Wellworn", theirs_tuned, ours)


def _past_states(campaign: Campaign, shipped: AsShipped, key: uuid.UUID, orders: list[str]) -> None:
    points = random.Random(1).sample(range(len(orders)), 200)

    def ours(point: int) -> Any:
        return states_through(campaign, orders[point]).gm

    def theirs(point: int) -> Any:
        return shipped.repository.get(key, version=point + 2).state  # Version 1 is the aggregate's creation.

    assert all(_same(ours(point), theirs(point)) for point in points)
    times = medians(5, lambda: [*map(theirs, points)], lambda: [*map(ours, points)])
    report_ratio("State at a past entry: the peer / Wellworn", *(each / len(points) for each in times))


def _durable_actions(campaign: Campaign, shipped: AsShipped, key: uuid.UUID) -> None:
    our_trips, their_trips, numbers = cycle(THERE_AND_BACK), cycle(THERE_AND_BACK), count()

    def ours() -> None:
        ledger.record(campaign, COMMAND_LINE, next(our_trips) | {"id": f"measured-{next(numbers)}"})

    def theirs() -> None:
        story = shipped.repository.get(key)
        scene = Scene(story.state, COMMAND_LINE, lambda sides: 1)
        story.play(list(decide(GAME, scene, parse(next(their_trips), GAME.actions))[1]))
        shipped.save(story)

    batches = [lambda side=side: [side() for _ in range(50)] for side in (theirs, ours)]
    report_ratio("A durable action: the peer / Wellworn", *(each / 50 for each in medians(10, *batches)))
    assert _same(replay(campaign), shipped.repository.get(key).state)
