"""Rows under headings, for a spreadsheet."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Listing(NamedTuple):
    title: str
    widths: dict[str, int]
    """Each column's heading, and its width in characters."""
    rows: Iterable[Sequence[str | int | None]]
