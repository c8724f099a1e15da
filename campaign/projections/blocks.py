"""The story in blocks, for what would cost too much to write a line at a time. A block is named by its last order."""

from campaign.log.story import order_of, place_of

START, END = "", "z"
"""Orders before and after that of any line."""

BLOCK = 256
"""Positions of the log. A line that was inserted is in the block of the one that it went before."""


def block_of(order: str) -> str:
    return order if order in (START, END) else order_of(-(-place_of(order) // BLOCK) * BLOCK)


def blocks_on(block: str, count: int) -> str:
    """The block that many later, or earlier."""
    return order_of(max(0, place_of(block) + count * BLOCK))


def last_whole(head: int) -> str:
    return order_of(head - head % BLOCK)


def ending_between(after: str, through: str) -> list[str]:
    first = place_of(after) // BLOCK * BLOCK if after else 0
    ends = map(order_of, range(first, place_of(through) + 1, BLOCK))
    return [end for end in ends if max(after, order_of(0)) < end <= through]
