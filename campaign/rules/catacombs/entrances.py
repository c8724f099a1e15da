"""The ways into a place (its own entrance, the named ones, any kind near it), and blocking them or a path."""

from collections.abc import Callable, Collection, Hashable
from typing import Annotated, NamedTuple

from msgspec import field, structs

from campaign.rules import limits
from campaign.rules.actions import Action
from campaign.rules.catacombs.paths import path_joining
from campaign.rules.catacombs.state import OWN, Catacombs, NamedEntrance
from campaign.rules.catacombs.tables import SECRET, EndName, EntranceKind, find, label, one_of, with_article
from campaign.rules.events import Event
from campaign.rules.fields import Name, PlaceRef, about
from campaign.rules.game import Rule
from campaign.rules.names import fold_name, is_id, mint
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.refusals import Hidden, Invalid


class End(NamedTuple):
    """One way into one place."""

    place: str
    kind: str
    named: str | None = None
    own: bool = False

    @property
    def value(self) -> str:
        """What a trip's “entrance” or “exit” holds to choose it."""
        return self.named or self.kind

    @property
    def way(self) -> str:
        """What a block gives for it. A place's own entrance stays blocked whatever kind it becomes."""
        return OWN if self.own else self.value

    def is_blocked(self, state: Catacombs) -> bool:
        return (self.place, self.way) in state.blocked_entrances

    def is_known_to(self, state: Catacombs, who: str) -> bool:
        traveller = state.characters[who]
        return self.named in traveller.entrances if self.named else self.own and self.place in traveller.knows

    def is_owned_by(self, state: Catacombs, who: str) -> bool:
        traveller = state.characters[who]
        return traveller.entrances.get(self.named, False) if self.named else self.place in traveller.associate_of

    def title(self, state: Catacombs) -> str:
        if self.named:
            return f"{state.name(self.named)} ({label(self.kind)})"
        return f"Its own: {label(self.kind)}" if self.own else label(self.kind)


def end_at(state: Catacombs, place: str, asked: str | None, field: str = "entrance") -> End:
    """`asked` is a kind, or a named entrance's name or id. None is the place's own."""
    own = state.places[place].entrance
    if asked is None or asked == own:
        return End(place, own, own=True)
    if named := _named(state, place, asked):
        return End(place, state.entrances[named].kind, named)
    if asked in state.entrances:
        raise Invalid(f"{state.name(asked)} is not an entrance of {state.name(place)}.", field)
    kind = one_of([*state.house.entrance_table, *map(state.name, state.entrances_of(place))], asked, field)
    if kind == SECRET and own != SECRET:
        raise Invalid(
            f"{state.name(place)} has no Secret entrance{' of its own' * bool(state.entrances_of(place))}.", field
        )
    return End(place, kind, own=kind == own)


def ends_at(state: Catacombs, place: str, who: Collection[str]) -> list[End]:
    """What to offer them: its own entrance, the named ones that any of them knows, and the other kinds near it."""
    own = end_at(state, place, None)
    named = (End(place, state.entrances[each].kind, each) for each in state.entrances_of(place))
    near = (End(place, kind) for kind in state.house.open_kinds if kind != own.kind)
    return [own, *(end for end in named if any(end.is_known_to(state, each) for each in who)), *near]


def usual_end(state: Catacombs, place: str, who: Collection[str]) -> End:
    """The place's own entrance, or the easiest that is open to them if that is blocked."""
    own = end_at(state, place, None)
    if not own.is_blocked(state):
        return own
    others = (end for end in ends_at(state, place, who) if not end.is_blocked(state))
    return min(others, key=lambda end: state.house.entrance_table[end.kind].dc, default=own)


def use_entrance(scene: Scene[Catacombs], place: str, asked: str | None, field: str) -> None:
    """Note that the entry uses the named entrance that it asks for, and refuse one that the table may not hear of."""
    if asked is None or place not in scene.state.places or asked in scene.state.house.entrance_table:
        return
    if named := _named(scene.state, place, asked):
        scene.use(named)
    elif isinstance(scene.secrets, Catacombs) and (secret := _named(scene.secrets, place, asked)):
        if scene.present and scene.present.has(secret):
            raise Invalid(f"{scene.secrets.name(secret)} was not yet in the story at that point.", field)
        raise Hidden(scene.secrets.name(secret), secret, field)


def chosen_end(scene: Scene[Catacombs], place: str, asked: str | None) -> End:
    use_entrance(scene, place, asked, "entrance")
    return end_at(scene.state, place, asked)


def _named(state: Catacombs, place: str, asked: str) -> str | None:
    wanted = fold_name(asked)
    return next((each for each in state.entrances_of(place) if wanted in (each, fold_name(state.name(each)))), None)


def way_into(place: str, way: str | None, name: Callable[[str], str], the: str = "the") -> str:
    """`way` is a named entrance or a kind, and otherwise it is the place's own."""
    if way and is_id(way, "entrance"):
        return f"{the} way into {name(place)} by {name(way)}"
    return f"{the} {label(way)} entrance near {name(place)}" if way else f"{the} way into {name(place)}"


class NewEntrance(Action, frozen=True, tag="entrance"):
    """One more way into a place. A Secret one is hidden from the players, but does not hide its place."""

    place: PlaceRef
    name: Name
    kind: EntranceKind | None = None


class EntranceNamed(Event, frozen=True, tag="entrance_named.1"):
    entrance: str
    place: str
    name: str
    kind: EntranceKind

    def apply(self, state: Catacombs) -> None:
        state.entrances[self.entrance] = NamedEntrance(state.canonical(self.place), state.kind_or_usual(self.kind))
        state.names.setdefault(self.entrance, self.name)


def add_entrance(scene: Scene[Catacombs], action: NewEntrance) -> Decision:
    state = scene.state
    kind = action.kind and state.house.kind_called(action.kind, "kind")
    use_entrance(scene, action.place, None if scene.replaces else action.name, "name")
    if known := _named(state, action.place, action.name):
        kind = kind or state.entrances[known].kind
        described = EntranceNamed(scene.use(known), action.place, state.name(known), kind)
        return Decision(structs.replace(action, name=known, kind=kind), [described])
    if find(state.house.entrance_table, action.name):
        raise Invalid(f"“{action.name}” is a kind of entrance. Give this one a name of its own.", "name")
    if len(state.entrances_of(action.place)) >= limits.ENTRANCES:
        raise Invalid(f"A place has at most {limits.ENTRANCES} named entrances.", "place")
    earlier = scene.replaces and isinstance(scene.replaces.action, NewEntrance) and scene.replaces.introduced
    scene.introduced = earlier or mint("entrance", scene.entry_id)
    scene.used[scene.introduced] = action.name
    kind = kind or state.house.usual_entrance
    return Decision(
        structs.replace(action, kind=kind), [EntranceNamed(scene.introduced, action.place, action.name, kind)]
    )


def tell_entrance(play: Play[NewEntrance], namer: Namer) -> str:
    action, subject = play.action, play.introduced or play.action.name
    if namer.withholds(subject):
        return "A secret entrance was noted."
    name, place, kind = namer.name(subject), namer.name(action.place), with_article(action.kind or "")
    if play.introduced:
        return f"{place} has another way in: {name}, {kind} entrance."
    return f"{name}, at {place}, is now {kind} entrance."


class Blocking(Action, frozen=True):
    origin: Annotated[PlaceRef | None, about("The path from")] = field(default=None, name="from")
    to: PlaceRef | None = None
    place: Annotated[PlaceRef | None, about("Or a way into")] = None
    entrance: Annotated[EndName | None, about("Entrance", "The place's own, unless you choose another.")] = None


class Block(Blocking, frozen=True, tag="block"):
    """A path or an entrance cannot be used for now. Nobody's count changes."""


class Unblock(Blocking, frozen=True, tag="unblock"):
    """A path or an entrance can be used again."""


class PathBlocked(Event, frozen=True, tag="path_blocked.1"):
    between: tuple[str, str]
    blocked: bool

    def apply(self, state: Catacombs) -> None:
        if path := state.path(*self.between):
            (state.blocked.add if self.blocked else state.blocked.discard)(path)

    def opens(self) -> Hashable | None:
        return ("path", frozenset(self.between)) if self.blocked else None

    def ends(self) -> Hashable | None:
        return None if self.blocked else ("path", frozenset(self.between))


class EntranceBlocked(Event, frozen=True, tag="entrance_blocked.1"):
    place: str
    way: str
    blocked: bool

    def apply(self, state: Catacombs) -> None:
        entrances = state.blocked_entrances
        (entrances.add if self.blocked else entrances.discard)((state.canonical(self.place), self.way))

    def opens(self) -> Hashable | None:
        return ("entrance", self.place, self.way) if self.blocked else None

    def ends(self) -> Hashable | None:
        return None if self.blocked else ("entrance", self.place, self.way)


def block(scene: Scene[Catacombs], action: Blocking) -> Decision:
    blocked, state = isinstance(action, Block), scene.state
    event: PathBlocked | EntranceBlocked
    if action.origin and action.to and not (action.place or action.entrance):
        path = path_joining(action.origin, action.to)
        event, was_blocked = PathBlocked(path, blocked), path in state.blocked
    elif action.place and not (action.origin or action.to):
        end = chosen_end(scene, action.place, action.entrance)
        action = structs.replace(action, entrance=None if end.own else end.value)
        event, was_blocked = EntranceBlocked(end.place, end.way, blocked), end.is_blocked(state)
    else:
        raise Invalid("Name either a path, by both its ends, or a place and one of its entrances.")
    if not (blocked or was_blocked):
        raise Invalid("That is not blocked.")
    return Decision(action, [event])


def is_blocked(state: Catacombs, action: Blocking) -> bool:
    """For an action that still has names, any of which may be wrong."""
    origin, to, place = (_place(state, name) for name in (action.origin, action.to, action.place))
    if not place:
        return state.path(origin, to) in state.blocked
    try:
        return end_at(state, place, action.entrance).is_blocked(state)
    except Invalid:
        return False


def _place(state: Catacombs, name: str | None) -> str:
    meant = (state.canonical(name), *state.named(name)) if name else ()
    return next((each for each in meant if each in state.places), "")


def tell_block(play: Play[Block] | Play[Unblock], namer: Namer) -> str:
    action, now = play.action, "is blocked" if isinstance(play.action, Block) else "is open again"
    if action.entrance in play.names and namer.withholds(action.entrance):
        return f"A secret entrance {now}."
    if action.place:
        return f"{way_into(action.place, action.entrance, namer.name, 'The')} {now}."
    return f"The path between {namer.names((str(action.origin), str(action.to)))} {now}."


RULES = (
    Rule(NewEntrance, "Add an entrance", add_entrance, tell_entrance),
    Rule(Block, "Block a way", block, tell_block),
    Rule(Unblock, "Unblock a way", block, tell_block, concerns=is_blocked),
)
EVENTS = (EntranceNamed, PathBlocked, EntranceBlocked)
