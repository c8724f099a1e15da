"""How files that belong to a campaign, such as its map, travel in its archive."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from campaign.models import Campaign


@dataclass(frozen=True)
class Attachment:
    """`pack` gives contents by file name. `unpack` gets them back in the restore's transaction, and may refuse them."""

    name: str
    pack: Callable[[Campaign], Mapping[str, Path | bytes]]
    unpack: Callable[[Campaign, dict[str, Path]], None]


attachments: dict[str, Attachment] = {}


def register(attachment: Attachment) -> None:
    attachments[attachment.name] = attachment
