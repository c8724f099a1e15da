"""What happens on the board. Counts are worked out here, as each event is applied, so corrections carry through."""

from campaign.rules.events import Event
from campaign.rules.sewers.state import Adventurer, Arrival, LeftCard, Manhole, Sewers
from campaign.rules.sewers.tables import CounterName, EnemyKind, Space


class BoardSetUp(Event, frozen=True, tag="board_set_up.1"):
    manholes: tuple[Manhole, ...]
    face_up: tuple[str, ...]
    face_down: int
    new_game: bool = False
    revives: bool = False
    """Whether the dead play again. They did not in games that were begun before release 1.2."""

    def apply(self, state: Sewers) -> None:
        if state.games and not state.winner:
            state.end_game(None)
        state.turn, state.turns = None, 0
        # A first setup stops being the first when an older game is put in before it.
        if self.new_game or state.manholes:
            state.pile, state.enemies, state.flushed = {}, [], {}
            for who, old in state.characters.items():
                state.characters[who] = old.afresh()
                if self.revives and old.died:
                    state.bring_back(who)
        state.games += 1
        state.manholes, state.face_down = self.manholes, self.face_down
        state.add(state.pile, self.face_up)


class CharacterJoined(Event, frozen=True, tag="character_joined.1"):
    who: str
    name: str

    def apply(self, state: Sewers) -> None:
        if not state.character(self.who):
            state.characters[self.who] = Adventurer()
            state.call(self.who, self.name)


class CapacitySet(Event, frozen=True, tag="capacity_set.1"):
    who: str
    capacity: int

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            character.capacity = self.capacity


class NpcSet(Event, frozen=True, tag="npc_set.1"):
    who: str
    npc: bool

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            character.npc = self.npc


class Arrived(Event, frozen=True, tag="arrived.1"):
    who: str
    at: Space
    by: Arrival

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            character.at, character.arrival = state.learn_space(self.at), self.by
            character.has_moved |= self.by in ("move", "climb")


class StenchChanged(Event, frozen=True, tag="stench_changed.1"):
    who: str
    change: int

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            character.stench = max(0, character.stench + self.change)
            character.most_stench = max(character.most_stench, character.stench)


class Washed(Event, frozen=True, tag="washed.1"):
    who: str

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            character.stench = 0


class FollowersChanged(Event, frozen=True, tag="followers_changed.1"):
    who: str
    change: int
    names: tuple[str, ...] = ()

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            character.follower_names = character.followers_after(self.change, map(state.learn_card, self.names))
            character.followers = max(0, character.followers + self.change)


class ObjectsGained(Event, frozen=True, tag="objects_gained.1"):
    who: str
    objects: tuple[str, ...]

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            state.add(character.objects, self.objects)


class ObjectsLost(Event, frozen=True, tag="objects_lost.1"):
    who: str
    objects: tuple[str, ...]

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            state.remove(character.objects, self.objects)


class Flushed(Event, frozen=True, tag="flushed.1"):
    objects: tuple[str, ...]

    def apply(self, state: Sewers) -> None:
        state.add(state.pile, self.objects)
        state.add(state.flushed, self.objects)


class TurnedFaceUp(Event, frozen=True, tag="turned_face_up.1"):
    objects: tuple[str, ...]

    def apply(self, state: Sewers) -> None:
        state.face_down = max(0, state.face_down - len(self.objects))
        state.add(state.pile, self.objects)


class TakenFromPile(Event, frozen=True, tag="taken_from_pile.1"):
    objects: tuple[str, ...]
    who: str = ""

    def apply(self, state: Sewers) -> None:
        state.remove(state.pile, self.objects)
        if character := state.character(self.who):
            state.add(character.fished, self.objects)


class EnemyMet(Event, frozen=True, tag="enemy_met.1"):
    name: str
    kind: EnemyKind
    at: Space
    evaded: bool
    unbeaten: bool = False

    def apply(self, state: Sewers) -> None:
        name, at = state.learn_card(self.name), (state.space(self.at.name) or state.learn_space(self.at)).name
        state.enemies = [card for card in state.enemies if card.name != name or card.at != at]
        if self.evaded or self.unbeaten:
            state.enemies.append(LeftCard(name, self.kind, at))


class TurnBegan(Event, frozen=True, tag="turn_began.1"):
    who: str

    def apply(self, state: Sewers) -> None:
        if state.character(self.who):
            state.begin_turn(self.who)


class TurnPassed(Event, frozen=True, tag="turn_passed.1"):
    """Someone left the game in their own turn. It goes `to` nobody if they were the last."""

    who: str
    to: str | None = None

    def apply(self, state: Sewers) -> None:
        if state.character(self.who) and state.turn == state.canonical(self.who):
            state.turn = None
            if self.to and state.character(self.to):
                state.begin_turn(self.to)


class CounterChanged(Event, frozen=True, tag="counter_changed.1"):
    who: str
    name: CounterName
    change: int

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            character.counters[self.name] = max(0, character.counters.get(self.name, 0) + self.change)


class GameWon(Event, frozen=True, tag="game_won.1"):
    who: str

    def apply(self, state: Sewers) -> None:
        if state.games and state.character(self.who):
            state.end_game(self.who)


EVENTS = (
    BoardSetUp,
    CharacterJoined,
    CapacitySet,
    Arrived,
    StenchChanged,
    Washed,
    FollowersChanged,
    ObjectsGained,
    ObjectsLost,
    Flushed,
    TurnedFaceUp,
    TakenFromPile,
    EnemyMet,
    TurnBegan,
    CounterChanged,
    GameWon,
    NpcSet,
    TurnPassed,
)
