"""The one decoder of what is stored, for replay, restore and everything else."""

from functools import cache, partial
from typing import Any, Union

import msgspec
from msgspec.json import Decoder

from campaign.log.entries import Correction
from campaign.models import Campaign
from campaign.rules.events import Event
from campaign.rules.game import Game, get_game
from campaign.rules.links import relinked
from campaign.rules.play import Play
from campaign.rules.refusals import Refusal


class DamagedEntry(Refusal):
    def __init__(self, position: int, reason: object) -> None:
        super().__init__(f"Entry {position} cannot be read: {reason}. It is damaged, or from a newer release.")
        self.position = position


class Codec:
    def __init__(self, game: Game[Any]) -> None:
        self.game = game
        self._events: Decoder[list[Event]] = Decoder(list[Union[*game.events]])  # type: ignore[valid-type]
        self._play: Decoder[Play[Any]] = Decoder(Play[Union[*game.actions.values()]])  # type: ignore[misc]

    def events(self, text: str, position: int) -> list[Event]:
        try:
            return self._events.decode(text)
        except msgspec.DecodeError as error:
            raise DamagedEntry(position, error) from error

    def play(self, text: str, position: int) -> Play[Any]:
        try:
            return self._play.decode(text)
        except msgspec.DecodeError as error:
            raise DamagedEntry(position, error) from error


def with_relinks(play: Play[Any], relinks: str) -> Play[Any]:
    """A play of an earlier release, with the links that its line has found for it."""
    return play.reworded(partial(relinked, relinks=msgspec.json.decode(relinks))) if relinks else play


def decode_correction(text: str, position: int) -> Correction:
    try:
        return msgspec.json.decode(text, type=Correction)
    except msgspec.DecodeError as error:
        raise DamagedEntry(position, error) from error


def encode(value: object) -> str:
    return msgspec.json.encode(value).decode()


def codec_of(campaign: Campaign) -> Codec:
    return _codec(get_game(campaign.game))


_codec = cache(Codec)
