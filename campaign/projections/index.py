"""The journal's index: for each whole block of the story and each term, which of the block's lines have it.

So an action writes nothing here until it fills a block. The lines since are searched by their own terms.
"""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from operator import and_, itemgetter, or_
from typing import NamedTuple

from msgspec import DecodeError, msgpack

from campaign.log import sql
from campaign.log.story import order_of
from campaign.models import Campaign, Term
from campaign.projections.blocks import END, START, block_of, blocks_on, last_whole
from campaign.projections.snapshots import Stale

ORDERS = ""
"""In place of a term, for the row that lists a block's lines. Bit 0 of every other row is the first of them."""
_WIDENING = 8
"""A search reads this many blocks at first, and this many times more whenever it has not found enough."""

_terms = msgpack.Decoder(list[str])

LineTerms = tuple[str, list[str]]
"""A line's order and its terms."""


class Fit(NamedTuple):
    """A line fits if it has any of these, and none of `unless`, and one of `given` if that is not None."""

    any_of: Collection[str]
    unless: Collection[str] = ()
    given: Collection[str] | None = None


Clause = list[Fit]
"""A line must fit one of these. None at all matches nothing."""


class Index:
    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self._head, self._indexed = campaign, order_of(campaign.head), last_whole(campaign.head)

    def beginning(self, start: str) -> set[str]:
        """Every term of the story that begins so."""
        key, low = self._campaign.pk, start.encode()
        stored = sql.select(_EACH_TERM_ONCE, key, low, low + b"\xff", key, low + b"\xff")
        return {bytes(term).decode() for (term,) in stored} | {each for each in self._recent if each.startswith(start)}

    def orders(
        self, required: Sequence[Clause], after: str = START, through: str = END, *, backwards: bool = False
    ) -> Iterator[str]:
        """Of the lines between those two that fit every clause. It reads only as far as it is asked to."""
        through = min(through, self._head)
        found = [self._in_blocks(required, after, through, backwards), self._in_the_tail(required, through, backwards)]
        for part in reversed(found) if backwards else found:
            yield from (order for order in part if after < order <= through)

    @cached_property
    def _tail(self) -> list[LineTerms]:
        return _lines(self._campaign, self._indexed, self._head)

    @cached_property
    def _recent(self) -> set[str]:
        return set().union(*(terms for _, terms in self._tail))

    def _in_the_tail(self, required: Sequence[Clause], through: str, backwards: bool) -> Iterator[str]:
        if through > self._indexed:
            yield from fitting(self._tail, required)[:: -1 if backwards else 1]

    def _in_blocks(self, required: Sequence[Clause], after: str, through: str, backwards: bool) -> Iterator[str]:
        first, last = block_of(max(after, order_of(1))), min(block_of(through), self._indexed)
        for low, high in _windows(first, last, backwards):
            hits = self._hits(required, low, high)
            lists = sql.select_among(_LISTS, [*hits], self._campaign.pk, ORDERS.encode())
            for block, listed in sorted(lists, key=itemgetter(0), reverse=backwards):
                yield from _picked(zlib.decompress(listed).decode().split(), hits[block])[:: -1 if backwards else 1]

    def _hits(self, required: Sequence[Clause], low: str, high: str) -> dict[str, int]:
        """By block, the bits of the lines that fit."""
        wanted = [term.encode(errors="replace") for term in _named_in(required)]
        blocks: dict[str, dict[str, int]] = defaultdict(dict)
        for block, term, data in sql.select_among(_ROWS, wanted, self._campaign.pk, low, high):
            blocks[block][bytes(term).decode()] = int.from_bytes(data, "little")
        return {block: bits for block, rows in blocks.items() if (bits := _meeting(required, rows))}


def fitting(lines: Sequence[LineTerms], required: Sequence[Clause]) -> list[str]:
    """The orders of those that fit every clause, with no index."""
    wanted = _named_in(required)
    bits = _by_term(wanted.intersection(terms) for _, terms in lines)
    return _picked([order for order, _ in lines], _meeting(required, bits))


def unpack_terms(rows: Iterable[tuple[str, bytes | memoryview]]) -> list[LineTerms]:
    try:
        return [(order, _terms.decode(terms)) for order, terms in rows]
    except DecodeError as error:
        raise Stale from error


def remake(campaign: Campaign, blocks: Iterable[str]) -> None:
    """From their stored lines. One that is not whole yet is left for later."""
    for block in blocks:
        if block <= last_whole(campaign.head):
            sql.execute('DELETE FROM campaign_term WHERE campaign_id = %s AND "order" = %s', campaign.pk, block)
            rows = [(campaign.pk, block, *each) for each in rows_for(campaign, block).items()]
            sql.insert(Term, ("campaign_id", "order", "term", "lines"), rows)


def rows_for(campaign: Campaign, block: str) -> dict[bytes, bytes]:
    lines = _lines(campaign, blocks_on(block, -1), block)
    found = _by_term(terms for _, terms in lines)
    rows = {term.encode(): bits.to_bytes(-(-bits.bit_length() // 8), "little") for term, bits in found.items()}
    return rows | {ORDERS.encode(): zlib.compress(" ".join(order for order, _ in lines).encode(), 1)}


def is_there(campaign: Campaign) -> bool:
    """An index that was dropped shows at the first block, whatever has been played since."""
    first = block_of(order_of(1))
    listed = sql.select_among(_ROWS, [ORDERS.encode()], campaign.pk, first, first, prepared=True)
    return bool(listed) or first > last_whole(campaign.head)


def _windows(first: str, last: str, backwards: bool) -> Iterator[tuple[str, str]]:
    width = _WIDENING
    while first <= last:
        if backwards:
            yield max(first, blocks_on(last, 1 - width)), last
            last = blocks_on(last, -width)
        else:
            yield first, min(last, blocks_on(first, width - 1))
            first = blocks_on(first, width)
        width *= _WIDENING


def _lines(campaign: Campaign, after: str, through: str) -> list[LineTerms]:
    return unpack_terms(sql.select(_LINES, campaign.pk, after, through))


def _named_in(required: Sequence[Clause]) -> set[str]:
    return {term for clause in required for terms in clause for some in terms for term in some or ()}


def _by_term(lines: Iterable[Iterable[str]]) -> dict[str, int]:
    bits: dict[str, int] = defaultdict(int)
    for number, terms in enumerate(lines):
        bit = 1 << number
        for term in terms:
            bits[term] |= bit
    return bits


def _meeting(required: Sequence[Clause], bits: Mapping[str, int]) -> int:
    def having(some: Collection[str]) -> int:
        return reduce(or_, (bits[term] for term in bits.keys() & some), 0) if some else 0

    def fit(terms: Fit) -> int:
        return having(terms.any_of) & ~having(terms.unless) & (-1 if terms.given is None else having(terms.given))

    return reduce(and_, (reduce(or_, map(fit, clause), 0) for clause in required))


def _picked(orders: Sequence[str], bits: int) -> list[str]:
    return [order for order, bit in zip(orders, reversed(f"{bits:b}"), strict=False) if bit == "1"]


_LINES = sql.Prepared("""
    SELECT "order", terms FROM campaign_line WHERE campaign_id = %s AND "order" > %s AND "order" <= %s ORDER BY "order"
""")
_ROWS = """
    SELECT "order", term, lines FROM campaign_term WHERE campaign_id = %s AND "order" BETWEEN %s AND %s AND term IN ({})
"""
_LISTS = 'SELECT "order", lines FROM campaign_term WHERE campaign_id = %s AND term = %s AND "order" IN ({})'
# Steps from each term to the next, where DISTINCT would read every block that has it.
_NEXT_TERM = "SELECT term FROM campaign_term WHERE campaign_id = %s AND term {} AND term < %s ORDER BY term LIMIT 1"
_EACH_TERM_ONCE = f"""
    WITH RECURSIVE seen (latest) AS (
        SELECT ({_NEXT_TERM.format(">= %s")})
        UNION ALL SELECT ({_NEXT_TERM.format("> latest")}) FROM seen WHERE latest IS NOT NULL
    ) SELECT latest FROM seen WHERE latest IS NOT NULL
"""
