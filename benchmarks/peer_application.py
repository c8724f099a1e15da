"""The same story in the `eventsourcing` library: the same events, fold and durability."""

import base64
import uuid
from typing import Any, Union

import msgspec
from django.conf import settings
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate
from eventsourcing.persistence import Mapper, StoredEvent, Transcoding

from campaign.projections.snapshots import SNAPSHOT_EVERY, States, pack, unpack
from campaign.rules.catacombs.calendars import When
from campaign.rules.catacombs.clock import Fixed
from campaign.rules.catacombs.game import GAME
from campaign.rules.events import Event

EVENT_TYPES = {event.__struct_config__.tag: event for event in GAME.events}


class Story(Aggregate):
    def __init__(self) -> None:
        self.state = GAME.state()

    class Played(Aggregate.Event):
        events: list[tuple[str, dict[str, Any]]]

        def apply(self, story: "Story") -> None:
            for tag, fields in self.events:
                EVENT_TYPES[tag](**fields).apply(story.state)

    def play(self, events: list[Event]) -> None:
        self.trigger_event(self.Played, events=[(e.__struct_config__.tag, msgspec.structs.asdict(e)) for e in events])


class StateAsOurSnapshot(Transcoding):
    """The peer is lent our snapshot codec, which is quicker than its own JSON would be."""

    type, name = GAME.state, "state"

    def encode(self, obj: Any) -> str:
        return base64.b64encode(pack(States(obj))).decode()

    def decode(self, data: str) -> Any:
        return unpack(GAME, base64.b64decode(data)).gm


class StructAsFields(Transcoding):
    """For a struct inside an event."""

    def __init__(self, struct: Any) -> None:
        self.type, self.name = struct, struct.__name__

    def encode(self, obj: msgspec.Struct) -> dict[str, Any]:
        return msgspec.structs.asdict(obj)

    def decode(self, data: dict[str, Any]) -> Any:
        return self.type(**data)


class AsShipped(Application[uuid.UUID]):
    snapshotting_intervals = {Story: SNAPSHOT_EVERY}
    env = {"AGGREGATE_CACHE_MAXSIZE": "10", "DEEPCOPY_FROM_AGGREGATE_CACHE": "n"}

    def register_transcodings(self, transcoder: Any) -> None:
        super().register_transcodings(transcoder)
        transcoder.register(StateAsOurSnapshot())
        for struct in (When, Fixed):
            transcoder.register(StructAsFields(struct))


class Played(msgspec.Struct):
    originator_id: uuid.UUID
    originator_version: int
    events: list[Event]


class MsgspecMapper(Mapper[uuid.UUID]):
    decoder = msgspec.json.Decoder(list[Union[tuple(GAME.events)]])  # noqa: UP007

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        state = msgspec.json.encode(domain_event.events)
        return StoredEvent(domain_event.originator_id, domain_event.originator_version, "played", state)

    def to_domain_event(self, stored_event: Any) -> Any:
        return Played(
            stored_event.originator_id, stored_event.originator_version, self.decoder.decode(stored_event.state)
        )


class WithMsgspec(Application[uuid.UUID]):
    def construct_mapper(self) -> Mapper[uuid.UUID]:
        return MsgspecMapper(self.construct_transcoder())


def persistence(name: str) -> dict[str, str]:
    """The peer, like Wellworn, runs in WAL mode with synchronous=FULL, which is SQLite's default."""
    return {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(settings.DATA_DIR / f"{name}.db")}
