"""Who is where, and who is Lost."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from django.utils.text import capfirst

from campaign.rules.catacombs.chases import race
from campaign.rules.catacombs.report import whereabouts
from campaign.rules.catacombs.rolls import Rolled, bonuses
from campaign.rules.catacombs.state import Catacombs, Lost
from campaign.rules.catacombs.tables import EntranceKind
from campaign.rules.names import initials
from campaign.rules.prose import duration, listed
from campaign.viewer import Viewer

COLOURS = 6


class Gravity(NamedTuple):
    """How the Lost card reads once they have been Lost that many minutes, or failed that many tries."""

    minutes: int
    tries: int
    style: str
    heading: str
    icon: str


GRAVITIES = (
    Gravity(24 * 60, 5, "long", "Long Lost", "skull"),
    Gravity(3 * 60, 2, "still", "Still Lost", "hourglass"),
    Gravity(0, 0, "", "Lost", "compass"),
)


class Token(NamedTuple):
    id: str
    name: str
    initials: str
    colour: str
    unrevealed: bool = False
    npc: bool = False


class Group(NamedTuple):
    place: str | None
    """None where they are nowhere yet, or somewhere that this viewer may not be told of."""
    name: str
    tokens: list[Token]
    apart: tuple[Token, ...] = ()
    """Those of them whom the GM plays, and who did not come with the others."""

    @property
    def who(self) -> list[str]:
        return [token.id for token in self.tokens]

    @property
    def together(self) -> list[Token]:
        return [token for token in self.tokens if token not in self.apart]

    @property
    def party(self) -> list[str]:
        """Who would set out together. Someone whom the players have not met is not assumed to go along."""
        return [token.id for token in self.together if not token.unrevealed] or self.who


class LostGroup(NamedTuple):
    tokens: list[Token]
    lost: Lost
    exits: tuple[EntranceKind, ...] | None

    @property
    def who(self) -> list[str]:
        return [token.id for token in self.tokens]

    @property
    def names(self) -> str:
        return listed(token.name for token in self.tokens)


def deciding_state(viewer: Viewer, *, gm_only: bool = False) -> Catacombs:
    state = viewer.deciding(gm_only=gm_only)
    assert isinstance(state, Catacombs)
    return state


def tokens_of(viewer: Viewer) -> dict[str, Token]:
    """For those still in play. A character keeps one colour whoever retires."""
    state, table = viewer.state, viewer.deciding()
    names = {who: state.name(who) for who in state.in_play()}
    firsts = Counter(name[0].upper() for name in names.values())
    longer = initials({who: name for who, name in names.items() if firsts[name[0].upper()] > 1})
    tokens = {}
    for number, who in enumerate(state.characters):
        if name := names.get(who):
            mark = longer.get(who) or name[0].title()
            tokens[who] = Token(
                who, name, mark, str(number % COLOURS + 1), not table.has(who), state.characters[who].npc
            )
    return tokens


def groups_of(state: Catacombs, tokens: Iterable[Token]) -> list[Group]:
    groups: dict[tuple[str | None, str], list[Token]] = {}
    for token in tokens:
        if (traveller := state.characters[token.id]).lost:
            continue
        place = traveller.at if traveller.at in state.places else None
        name = state.name(place) if place else capfirst(whereabouts(state, token.id).removeprefix("at "))
        groups.setdefault((place, name), []).append(token)
    found = (Group(*where, here, _apart(state, here)) for where, here in groups.items())
    return sorted(found, key=lambda group: -len(group.together))


def _apart(state: Catacombs, here: list[Token]) -> tuple[Token, ...]:
    """A guide is one of the party for as long as they were on its latest trip."""
    if not (guides := [token for token in here if token.npc]):
        return ()
    players = {token.id for token in here if not token.npc}
    latest = next((habit.who for habit in reversed(state.habits.values()) if not players.isdisjoint(habit.who)), ())
    return tuple(token for token in guides if token.id not in latest)


def lost_groups_of(state: Catacombs, tokens: Iterable[Token]) -> list[LostGroup]:
    parties: dict[tuple[str, tuple[str, ...]], list[tuple[Token, Lost]]] = {}
    for token in tokens:
        if lost := state.characters[token.id].lost:
            parties.setdefault((lost.goal, lost.party), []).append((token, lost))
    return [
        LostGroup(
            [token for token, _ in party],
            party[0][1],
            max((lost.exits for _, lost in party if lost.exits is not None), key=len, default=None),
        )
        for party in parties.values()
    ]


def position_of(state: Catacombs, who: str) -> Hashable:
    """The same for those who are together."""
    traveller = state.characters[who]
    return traveller.at, traveller.came_up_by, traveller.lost and (traveller.lost.goal, traveller.lost.party)


def joining(state: Catacombs, companion: str) -> dict[str, str]:
    """The fields of `character` that put a newcomer with that one."""
    traveller = state.characters[companion]
    if traveller.lost or traveller.came_up_by:
        return {"joins": companion}
    return {"at": traveller.at} if traveller.at in state.places and traveller.at else {}


def ordeal_of(state: Catacombs, group: LostGroup) -> tuple[Gravity, str]:
    """With words such as “Lost for 3 h, after 2 failed tries”, which are blank while there is nothing to tell."""
    minutes, tries = max(state.characters[who].lost_for for who in group.who), group.lost.tries
    failed = f"{tries} failed {'try' if tries == 1 else 'tries'} to get out" if tries else ""
    words = f"Lost for {duration(minutes)}{failed and f', after {failed}'}" if minutes else failed
    return next(each for each in GRAVITIES if minutes >= each.minutes or tries >= each.tries), words


def race_of(viewer: Viewer, who: Sequence[str]) -> str:
    """Who got first to where these now stand, marked if the players do not know it."""

    def told(state: Catacombs) -> str:
        first = next(iter(state.present(who)), None)
        if not (first and first.at) or first.arrived is None:
            return ""
        return race(state, state.party(who), first.at, first.arrived)

    words = told(viewer.state_as(Catacombs))
    return f"{words} (GM-only)" if words and viewer.is_gm and words != told(deciding_state(viewer)) else words


def best_at_rolling(state: Catacombs, who: Iterable[str], *, as_dweller: bool = False) -> str:
    def bonus(each: str) -> int:
        return sum(part.value for part in bonuses(Rolled(), state.characters[each], state.house, as_dweller=as_dweller))

    return max(who, key=bonus)
