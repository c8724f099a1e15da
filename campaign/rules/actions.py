"""What an action is, and the actions that correct the story. The ledger carries those out, alike for every game."""

from typing import Any

import msgspec
from msgspec import Struct, field

from campaign.rules.fields import EntryId


class Action(Struct, frozen=True, omit_defaults=True, tag_field="action"):
    @classmethod
    def name_of(cls) -> str:
        return str(cls.__struct_config__.tag)


class Retract(Action, frozen=True, tag="retract"):
    """Strike an entry out, or a whole import."""

    entry: EntryId | None = None
    batch: EntryId | None = None


class Restore(Action, frozen=True, tag="restore"):
    """Take a retraction back."""

    entry: EntryId | None = None
    batch: EntryId | None = None


class Amend(Action, frozen=True, tag="amend"):
    """Put another action in an entry's place."""

    entry: EntryId
    replacement: dict[str, Any] = field(name="with")


class Insert(Action, frozen=True, tag="insert"):
    """Add a forgotten action where it happened."""

    before: EntryId
    addition: dict[str, Any] = field(name="with")


class Keep(Action, frozen=True, tag="keep"):
    """Settle a disputed entry as it was played."""

    entry: EntryId


class Reveal(Action, frozen=True, tag="reveal"):
    """Show the players a GM-only entry."""

    entry: EntryId


class Hide(Action, frozen=True, tag="hide"):
    """Make an entry GM-only."""

    entry: EntryId


class Undo(Action, frozen=True, tag="undo"):
    """Take back whatever an entry did, be it an action or a correction."""

    entry: EntryId


CORRECTIONS = {action.name_of(): action for action in (Retract, Restore, Amend, Insert, Keep, Reveal, Hide, Undo)}


def as_plain(value: object) -> Any:
    """As a request would give it."""
    return msgspec.json.decode(msgspec.json.encode(value))
