"""A game played with no database, for tests of the rules alone."""

from itertools import count

import pytest

from campaign.rules.actor import COMMAND_LINE, Actor
from campaign.rules.decider import decide, evolve
from campaign.rules.game import get_game
from campaign.rules.parsing import parse
from campaign.rules.play import Namer, Scene
from campaign.rules.refusals import Invalid, Objection


class Table:
    """`table.do("trip", who=...)` gives the result. Write `from_` for `from`; put faces in `dice` to load them."""

    def __init__(self, game):
        self.game = get_game(game)
        self.state = self.game.state()
        self.dice = []
        self.last = None
        self._ids = count()

    def do(self, action, by=COMMAND_LINE, **fields):
        request = parse(
            {"action": action} | {key.rstrip("_"): value for key, value in fields.items()}, self.game.actions
        )
        seen = self.state if by.is_gm else self.state.without(self.state.hidden_from(by.characters))
        scene = Scene(seen, by, lambda sides: self.dice.pop(0) if self.dice else 1, f"entry-{next(self._ids)}")
        self.last, events = decide(self.game, scene, request)
        evolve(self.state, events)
        return self.last.result

    def objection(self, action, **fields):
        with pytest.raises(Objection) as refused:
            self.do(action, **fields)
        return refused.value.message

    def invalid(self, action, **fields):
        with pytest.raises(Invalid) as refused:
            self.do(action, **fields)
        return refused.value.message

    def id(self, name):
        return self.state.named(name)[0]

    def player(self, *names):
        return Actor("player", "Player", is_gm=False, characters=frozenset(map(self.id, names)))

    @property
    def told(self):
        return self.game.rule_for(self.last.action).narrate(self.last, Namer(self.state.name))

    @property
    def report(self):
        return self.game.report(self.state)

    def character(self, name):
        return next(each for each in self.report["characters"] if each["name"] == name)
