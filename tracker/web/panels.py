"""Where things stand, in plain rows that a page or a chat message can show without knowing the game."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from campaign.rules.prose import in_words, yes_or_no
from campaign.viewer import Viewer


class Row(NamedTuple):
    label: str
    words: str = ""
    progress: tuple[int, int] | None = None
    """So many of so many, drawn beside the words that say the same."""
    tone: str = ""
    """`good` or `danger`, likewise."""


class Panel(NamedTuple):
    heading: str
    rows: Sequence[Row]
    """Those that matter most come first, since the rest may be left out."""
    aside: str = ""
    minor: bool = False
    """One of many alike, such as another player's character: it comes later, and is cut shorter."""
    in_chat: bool = True
    left_out: int = 0


def plain_panels(viewer: Viewer) -> Iterator[Panel]:
    """For a game that has none of its own: each character as its report gives them."""
    for character in viewer.report().get("characters", ()):
        if not character.get("retired"):
            rows = [
                Row(in_words(key), _as_text(value))
                for key, value in character.items()
                if key not in ("name", "retired") and value is not None and not isinstance(value, dict)
            ]
            yield Panel(character["name"], rows)


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return yes_or_no(value)
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
