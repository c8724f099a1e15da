"""Each line's time in the game, so that a page can show it with no state of its own.

A correction can shift every later one, so they are stored by the block: hundreds of rows, where lines would be 100,000.
"""

import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from msgspec import DecodeError, Raw, msgpack

from campaign.log import sql
from campaign.models import Campaign, Times
from campaign.projections.blocks import START, block_of
from campaign.projections.snapshots import Stale, States
from campaign.rules.actions import Note
from campaign.rules.game import Game
from campaign.rules.play import Play
from campaign.rules.timing import Timing

Stamp = Raw
"""A line's timing for the GM and then, if it is otherwise, for the table. It is decoded only when it is shown."""

_stamp = msgpack.Decoder(list[Timing | None])
_block = msgpack.Decoder(dict[str, Stamp])


class Stamps:
    """Those of the lines that are being told. Each block is packed once the story has passed it."""

    def __init__(self) -> None:
        self._packed: list[tuple[str, bytes]] = []
        self._block, self._open = START, dict[str, Stamp]()

    def __bool__(self) -> bool:
        return bool(self._packed or self._open)

    def add(self, order: str, stamp: Stamp) -> None:
        if order > self._block:
            self._packed, self._block, self._open = self.packed(), block_of(order), {}
        self._open[order] = stamp

    def followed_by(self, later: "Stamps") -> "Stamps":
        both = Stamps()
        both._packed = self.packed() + later.packed()
        return both

    def packed(self) -> list[tuple[str, bytes]]:
        """A block may come in several parts."""
        return [*self._packed, (self._block, _pack(self._open))] if self._open else self._packed

    def by_order(self) -> dict[str, Stamp]:
        return unpack_all(data for _, data in self.packed())


def stamp_of(game: Game[Any], states: States[Any], play: Play[Any], *, gm_only: bool) -> Stamp | None:
    """`states` are those just after the line. The table's time is its own, which no GM-only entry has moved."""
    if (gm := game.timing(states.gm, play)) is None:
        return None
    table = game.timing(states.public, play) if states.public and not gm_only else gm
    return Raw(msgpack.encode([gm] if table == gm else [gm, table]))


def timing_of(stamp: Stamp | None, *, for_gm: bool) -> Timing | None:
    return _stamp.decode(stamp)[0 if for_gm else -1] if stamp else None


def has_a_clock(game: Game[Any], states: States[Any]) -> bool:
    return game.timing(states.gm, Play(Note(""))) is not None


def stamps_around(campaign: Campaign, orders: Iterable[str]) -> dict[str, Stamp]:
    """By order, for these lines and the others of their blocks."""
    return unpack_all(data for _, data in _stored(campaign, orders))


def replace(campaign: Campaign, after: str, through: str, stamps: Stamps) -> None:
    blocks: dict[str, bytes] = {}
    for block, data in _stored(campaign, [after, through]):
        with suppress(Stale):  # A rebuild comes this way too.
            if kept := {order: each for order, each in _unpack(data).items() if not after < order <= through}:
                blocks[block] = _pack(kept)
    for block, data in stamps.packed():
        blocks[block] = _pack(_unpack(blocks[block]) | _unpack(data)) if block in blocks else data
    sql.execute(_CLEAR, campaign.pk, block_of(after), block_of(through))
    sql.insert(Times, ("campaign_id", "order", "data"), [(campaign.pk, *each) for each in blocks.items()])


def _stored(campaign: Campaign, orders: Iterable[str]) -> list[tuple[str, bytes]]:
    return sql.select_among(_READ, sorted(set(map(block_of, orders))), campaign.pk)


def _pack(stamps: Mapping[str, Stamp]) -> bytes:
    return zlib.compress(msgpack.encode(stamps), 1)


def _unpack(data: bytes) -> dict[str, Stamp]:
    try:
        return _block.decode(zlib.decompress(data))
    except (zlib.error, DecodeError, TypeError) as error:
        raise Stale from error


def unpack_all(blocks: Iterable[bytes]) -> dict[str, Stamp]:
    return {order: stamp for data in blocks for order, stamp in _unpack(data).items()}


_READ = 'SELECT "order", data FROM campaign_times WHERE campaign_id = %s AND "order" IN ({})'
_CLEAR = 'DELETE FROM campaign_times WHERE campaign_id = %s AND "order" BETWEEN %s AND %s'
_ITS_BLOCK = """
    (SELECT {} FROM campaign_times WHERE campaign_id = l.campaign_id AND "order" >= l."order" ORDER BY "order" LIMIT 1)
"""
EACH_BLOCK_ONCE = f"""
    CASE WHEN ROW_NUMBER() OVER (PARTITION BY {_ITS_BLOCK.format('"order"')}) = 1 THEN {_ITS_BLOCK.format("data")} END
"""
"""A column for a query of lines, `l`. One line of each block comes with that block's data."""
