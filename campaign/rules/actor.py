"""Whoever is recording or reading."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Actor:
    id: str
    name: str
    is_gm: bool
    characters: frozenset[str] = frozenset()
    may_record: bool = True
    joining: bool = False
    """A player who is taking a seat may bring in a character of their own."""


COMMAND_LINE = Actor("command-line", "GM", is_gm=True)
ONLOOKER = Actor("onlooker", "Onlooker", is_gm=False, may_record=False)
"""Has no character, and so sees only what every player may see."""
