"""Finds out what part of a template reads, by listening while it is drawn."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

from django.http import HttpRequest
from django.template import Context
from django.utils.functional import SimpleLazyObject

from campaign.models import Campaign
from campaign.viewer import Viewer

Read = tuple[str, ...]
"""A variable's name, and then those of attributes: ("viewer", "is_gm")."""

MISSING = object()
READ_IN_PARTS = (Campaign, HttpRequest, Viewer)
"""These are never the same twice as a whole, so it is their attributes that are noted."""


@contextmanager
def noting_reads(context: Context) -> Iterator[set[Read]]:
    reads: set[Read] = set()
    context.dicts.append(Listener(copy(context), reads))
    try:
        with context.push():
            yield reads
    finally:
        context.dicts.pop()


def value_of(read: Read, context: Context) -> Any:
    """What that read would give now."""
    name, *attributes = read
    value = context.get(name, MISSING)
    for attribute in attributes:
        value = getattr(value, attribute, MISSING)
    return value


class Listener(dict[str, Any]):
    """A layer of the context, through which every search for an outer variable must pass."""

    def __init__(self, outer: Context, reads: set[Read]) -> None:
        self.outer, self.reads = outer, reads
        # Every loop looks for the one around it, but few then use it.
        self["forloop"] = SimpleLazyObject(lambda: _noted(outer.get("forloop", {}), ("forloop",), reads))

    def __contains__(self, name: Any) -> bool:
        if super().__contains__(name):
            return True
        if (value := _noted(self.outer.get(name, MISSING), (name,), self.reads)) is not MISSING:
            self[name] = value
        return value is not MISSING


class StandIn:
    """Passes for an object, and notes which of its attributes are asked for."""

    def __init__(self, real: object, read: Read, reads: set[Read]) -> None:
        self.__real, self.__read, self.__reads = real, read, reads
        reads.add((*read, "__class__", "__name__"))

    def __getattr__(self, name: str) -> Any:
        if (value := _noted(getattr(self.__real, name, MISSING), (*self.__read, name), self.__reads)) is MISSING:
            raise AttributeError(name)
        return value

    def __str__(self) -> str:
        self.__reads.add(self.__read)
        return str(self.__real)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self.__real.__class__


def _noted(value: Any, read: Read, reads: set[Read]) -> Any:
    if isinstance(value, READ_IN_PARTS):
        return StandIn(value, read, reads)
    reads.add(read)
    return value
