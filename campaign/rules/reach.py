"""Which plays a difference between two states can sway, so that a correction need not decide the rest again."""

from collections.abc import Collection
from typing import Any

from msgspec import Struct, structs

Reach = set[frozenset[str]] | None
"""A play is in reach if it has all of any one of these, among its action's name and its subjects. None is every play.

Any other must be refused or not, and have its decisive result, alike in both states. That must go on holding after
whatever events befall them both, short of a merge.
"""


def all_or_nothing(one: Struct, other: Struct) -> Reach:
    return set() if alike(one, other) else None


def alike(one: Any, other: Any, apart_from: Collection[str] = ()) -> bool:
    """Equal, and with each dict in the same order, which a rule may go by."""
    if isinstance(one, Struct) and type(one) is type(other):
        pairs = zip(one.__struct_fields__, structs.astuple(one), structs.astuple(other), strict=True)
        return all(field in apart_from or alike(this, that, apart_from) for field, this, that in pairs)
    if isinstance(one, dict) and isinstance(other, dict):
        return list(one) == list(other) and all(alike(one[key], other[key], apart_from) for key in one)
    return bool(one == other)
