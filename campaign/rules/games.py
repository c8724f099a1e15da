"""The games on offer. Each package in this folder is one, and names itself `GAME` in its module `game`."""

import importlib
import pkgutil
from functools import cache
from typing import Any

import campaign.rules
from campaign.rules.game import Game
from campaign.rules.prose import listed
from campaign.rules.refusals import Invalid
from campaign.rules.values import quoted


@cache
def _registry() -> dict[str, Game[Any]]:
    packages = (module.name for module in pkgutil.iter_modules(campaign.rules.__path__) if module.ispkg)
    games = (importlib.import_module(f"campaign.rules.{package}.game").GAME for package in packages)
    return {game.key: game for game in games}


def all_games() -> list[Game[Any]]:
    return list(_registry().values())


def get_game(key: str) -> Game[Any]:
    if key not in _registry():
        raise Invalid(f"There is no game {quoted(key)}. Wellworn knows {listed(_registry())}.", "game")
    return _registry()[key]


def register(game: Game[Any]) -> None:
    """Add a game that lives outside this folder."""
    _registry()[game.key] = game


def unregister(game: Game[Any]) -> None:
    del _registry()[game.key]
