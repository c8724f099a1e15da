"""What the dashboard shows, and where things stand."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from campaign.rules.catacombs import report
from campaign.rules.catacombs.state import Catacombs, Path
from campaign.rules.catacombs.tables import label
from campaign.rules.prose import listed, said_of
from campaign.viewer import Viewer
from tracker.games.catacombs import clock, counters, usual_trips, whereabouts
from tracker.games.catacombs.clock_forms import PRESETS
from tracker.games.catacombs.drawing import draw
from tracker.games.catacombs.wear import Count, Grid, count_of, grid_of, nearest_to_done
from tracker.games.catacombs.whereabouts import Group, LostGroup, Token
from tracker.games.seam import Context, Query
from tracker.play.rights import may_record

OWN_PATHS, OWN_WELL_WORN = 7, 3
SHARED_PATHS, SHARED_WELL_WORN = 6, 2
MOST_ONE_SHORT = 6
MOST_COUNTERS = 6


class Walker(NamedTuple):
    """A player's own character, with the counts that the Table shows and how many paths they have in all."""

    token: Token
    counts: list[Count]
    paths: int


class Abroad(NamedTuple):
    """Some whom the GM plays, who have taken time in this session and stand together."""

    band: Group
    hour: str
    race: str
    held: bool | None
    """They got there in secret, so their next trip is GM-only too."""


def dashboard(viewer: Viewer, query: Query) -> Context:
    state = viewer.state_as(Catacombs)
    tokens, own = whereabouts.tokens_of(viewer), viewer.actor.characters
    groups, lost = whereabouts.groups_of(state, tokens.values()), whereabouts.lost_groups_of(state, tokens.values())
    mine = [] if viewer.is_gm else [who for who in tokens if who in own]
    parties = [party for group in groups if group.together for party in clock.by_time(state, group)]
    split = len(parties) + len(lost) > 1 or any(state.behind(group.party) for group in parties)
    guides = [(token, group) for group in groups for token in group.apart]
    cards = [_lost_card(viewer, group, split=split) for group in lost]
    timed = [(group, clock.time_of_group(viewer, group.party) if split else None) for group in parties]
    usual = usual_trips.usual_trips(viewer, groups)
    counting = [who for who in (tokens if viewer.is_gm else mine) if state.characters[who].counters]
    offered = [each for each in usual if each.ready or query.get("trips")]
    return {
        # A player's own paths come before the troubles of others.
        "lost_first": [card for card in cards if not mine or not own.isdisjoint(card["group"].who)],
        "lost_later": [card for card in cards if mine and own.isdisjoint(card["group"].who)],
        "guides": [(token, group) for token, group in guides if not _is_abroad(state, token)],
        "abroad": [*_abroad(viewer, [(token, group) for token, group in guides if _is_abroad(state, token)])],
        "timed_groups": timed,
        "may_lead": [group for group in parties if may_record(viewer, "trip", group.who)],
        "clock": clock.face_of(viewer),
        "passing": clock.passing(viewer, mine, [*(time for _, time in timed), *(card["time"] for card in cards)]),
        "counters_kept": [counters.counters_of(viewer, who, MOST_COUNTERS) for who in counting],
        "clock_offer": clock.suggested_clock(viewer) if _is_due_an_offer(viewer) else None,
        "calendars": PRESETS,
        "usual_trips": offered,
        "has_other_trips": len(offered) < len(usual),
        "drawing": draw(state, groups, lost, viewer.now.state_as(Catacombs) if viewer.is_past else None),
        "threads_elsewhere": True,
        "own_walkers": [_walker(state, tokens[who]) for who in mine],
        "grid": _grid(state, [token for token in tokens.values() if not token.npc and token.id not in mine]),
        "retired": any(each.retired for each in state.characters.values()),
        "entrances": [(kind, label(kind), row.dc) for kind, row in state.house.entrance_table.items()],
        "first_place": _first_place(state),
    }


def _is_abroad(state: Catacombs, guide: Token) -> bool:
    return state.characters[guide.id].busy_in == state.session


def _abroad(viewer: Viewer, guides: list[tuple[Token, Group]]) -> Iterator[Abroad]:
    state, bands = viewer.state_as(Catacombs), dict[tuple[str | None, str, int | None], list[Token]]()
    for token, group in guides:
        bands.setdefault((group.place, group.name, state.characters[token.id].time), []).append(token)
    for (place, name, time), tokens in bands.items():
        band, known = Group(place, name, tokens), viewer.deciding().characters.get(tokens[0].id)
        held = None if known and (known.at, known.busy_in) == (place, state.session) else True
        yield Abroad(band, clock.seen_now(state, time), whereabouts.race_of(viewer, band.who), held)


def _is_due_an_offer(viewer: Viewer) -> bool:
    unasked = viewer.is_gm and not (viewer.is_past or viewer.campaign.clock_offered)
    return unasked and viewer.state_as(Catacombs).now is None and is_ready(viewer)


def _first_place(state: Catacombs) -> dict[str, Any]:
    for place, each in state.places.items():
        return {"id": place, "name": state.name(place), "is_secret": each.entrance == "secret"}
    return {"id": None, "is_secret": None}


def is_ready(viewer: Viewer) -> bool:
    """A session that came with their notes is over, and says nothing of whether they have finished setting up."""
    state = viewer.state_as(Catacombs)
    return bool(state.characters and state.places and (state.habits or viewer.journal.was_begun_here(state.session)))


def standing(viewer: Viewer) -> list[str]:
    state, table = viewer.state_as(Catacombs), viewer.deciding()
    tokens = {who: token for who, token in whereabouts.tokens_of(viewer).items() if table.has(who)}
    groups: list[LostGroup | Group] = [*whereabouts.lost_groups_of(state, tokens.values())]
    groups += whereabouts.groups_of(state, tokens.values())
    return [
        *clock.standing(viewer),
        *(said_of([*map(state.name, each.who)], f"is {report.whereabouts(state, each.who[0])}.") for each in groups),
        *_one_trip_short(state, [who for who in tokens if not tokens[who].npc]),
    ]


def _one_trip_short(state: Catacombs, cast: list[str]) -> Iterator[str]:
    short: dict[tuple[Path, str], list[str]] = {}
    for who in cast:
        for path in state.characters[who].trips:
            if (wear := state.wear(who, path)).to_go == 1:
                short.setdefault((path, wear.status), []).append(state.name(who))
    for (path, status), names in list(short.items())[:MOST_ONE_SHORT]:
        goal = "wearing in" if status == "learning" else "relearning"
        ends = listed(sorted(map(state.name, path)))
        yield said_of(names, f"is one trip short of {goal} the path between {ends}.")
    if len(short) > MOST_ONE_SHORT:
        yield f"Someone is one trip short on {len(short) - MOST_ONE_SHORT} more."


def _walker(state: Catacombs, token: Token) -> Walker:
    unworn, worn = _paths_of(state, token.id)
    shown = _some_of(unworn, worn, OWN_PATHS, OWN_WELL_WORN)
    return Walker(token, [count_of(state, token.id, path) for path in shown], len(unworn) + len(worn))


def _grid(state: Catacombs, tokens: list[Token]) -> Grid:
    """Each one's nearest to done, and then each one's next."""

    def in_turn(lists: Iterable[list[Path]]) -> list[Path]:
        return [*dict.fromkeys(filter(None, chain(*zip_longest(*(each[:SHARED_PATHS] for each in lists)))))]

    theirs = [_paths_of(state, token.id) for token in tokens]
    unworn, worn = in_turn(each for each, _ in theirs), in_turn(each for _, each in theirs)
    return grid_of(state, tokens, _some_of(unworn, worn, SHARED_PATHS, SHARED_WELL_WORN))


def _paths_of(state: Catacombs, who: str) -> tuple[list[Path], list[Path]]:
    """Those that are still to be worn in, and those that are well-worn."""
    paths = nearest_to_done(state, who)
    first_worn = bisect_left(paths, True, key=lambda path: not state.wear(who, path).to_go)
    return paths[:first_worn], paths[first_worn:]


def _some_of(unworn: list[Path], worn: list[Path], most: int, kept_for_worn: int) -> list[Path]:
    return [*dict.fromkeys([*unworn[: most - len(worn[:kept_for_worn])], *worn[:most], *unworn[:most]])][:most]


def _lost_card(viewer: Viewer, group: LostGroup, *, split: bool) -> dict[str, Any]:
    state = viewer.state_as(Catacombs)
    rollers = [token for token in group.tokens if may_record(viewer, "bearings", token.id)]
    without = [token for token in group.tokens if (lost := state.characters[token.id].lost) and lost.exits is None]
    next_to_roll = [token.id for token in rollers if token in without] or [token.id for token in rollers]
    # While the roll that lost them is held back, only a GM-only entry can carry on from it.
    known = viewer.deciding().characters.get(group.who[0])
    held = None if known and known.lost else True
    gravity, ordeal = whereabouts.ordeal_of(state, group)
    return {
        "group": group,
        "gravity": gravity,
        "ordeal": ordeal,
        "supplies": counters.supplies_of(state, group.who),
        "time": clock.time_of_group(viewer, group.who) if split else None,
        "held": held,
        "origin": group.lost.origin and state.name(group.lost.origin),
        "heading": state.name(group.lost.goal),
        "found": listed(map(label, group.exits or ())),
        "rollers": rollers,
        "best": rollers and whereabouts.best_at_rolling(state, next_to_roll, as_dweller=True),
        "taken_by": listed(token.name for token in group.tokens if token not in without),
        "without": listed((token.name for token in without), "or"),
        "yet_to_roll": listed((token.name for token in without if token in rollers), "or"),
        "ways_out": usual_trips.ways_out(viewer, group, gm_only=held) if rollers and group.exits is not None else [],
        "unnamed_ways_out": usual_trips.unnamed_ways_out(viewer, group, gm_only=held) if rollers else [],
    }
