"""What the Catacombs add to the pages that every game has."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from campaign.items import JournalItem
from campaign.rules.catacombs import report
from campaign.rules.catacombs.entrances import End
from campaign.rules.catacombs.navigation import Trip
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.catacombs.tables import LOST, SECRET, label
from campaign.rules.catacombs.walks import Move
from campaign.rules.names import fold_name
from campaign.rules.prose import duration, in_words, listed
from campaign.viewer import Viewer
from tracker.games.catacombs import charts, dashboard, demo
from tracker.games.catacombs.clock import by_time, time_of_group
from tracker.games.catacombs.clock_forms import ClockForm, DeadlineForm, WaitForm
from tracker.games.catacombs.counters import CounterForm, counters_of, time_left
from tracker.games.catacombs.drawing import sketch
from tracker.games.catacombs.entrances import BlockForm, DoorForm, EntranceForm, RecallForm, end_name, every_end
from tracker.games.catacombs.forms import CharacterForm, EncounterForm, MoveForm, PlaceForm, RollForm
from tracker.games.catacombs.house import rules
from tracker.games.catacombs.house_form import CityOpening, HouseForm
from tracker.games.catacombs.maps.forms import PinForm, ScaleForm
from tracker.games.catacombs.trip_form import TripForm
from tracker.games.catacombs.views import page_of, searched_for
from tracker.games.catacombs.wear import count_of, matching, nearest_to_done
from tracker.games.catacombs.whereabouts import (
    Token,
    deciding_state,
    groups_of,
    joining,
    lost_groups_of,
    position_of,
    race_of,
    tokens_of,
)
from tracker.games.seam import (
    BarStyle,
    Context,
    Counted,
    Demo,
    GamePages,
    Heirloom,
    Legacy,
    Menu,
    Occasion,
    Panel,
    Query,
    Row,
)
from tracker.web.lazy import MadeOnDemand

MENU: Menu = {
    "Getting about": {
        "trip": "travel go journey navigate",
        "move": "move streets surface go",
        "bearings": "lost exits",
        "encounter": "fight combat ambush",
    },
    "Time": {
        "wait": "rest sleep camp hours morning",
        "deadline": "countdown",
        "counter": "supplies gold lamp oil light food rations",
        "clock": "date time calendar",
    },
    "Places and entrances": {
        "place": "new add",
        "entrance": "door way",
        "discover": "discover found learn secret",
        "recall": "recall remember",
        "pin": "map bank",
        "scale": "map distance",
    },
    "Paths": {"tally": "count", "collapse": "collapse relearn", "block": "flood closed", "unblock": "clear open"},
    "The record": {"house_rules": "city tables dc routes"},
}

TONES = {"well-worn": "good", "relearning": "danger"}

MOST_ENTRANCES = 24


def likely(viewer: Viewer) -> list[str]:
    travellers = viewer.state_as(Catacombs).characters
    ours = (each for who, each in travellers.items() if viewer.is_gm or who in viewer.actor.characters)
    if any(each.lost and each.lost.exits is None and not each.retired for each in ours):
        return ["bearings", "trip"]
    return ["trip"] if travellers else ["character", "place"]


def unused(viewer: Viewer) -> list[str]:
    state = viewer.state_as(Catacombs)
    needs = {"wait": state.calendar, "deadline": state.calendar, "unblock": state.blocked or state.blocked_entrances}
    return [action for action, need in needs.items() if not need]


def legacy(viewer: Viewer, who: str) -> Legacy:
    """As the table knows things, since it is recorded in public. The party shares what all the others know."""
    table = deciding_state(viewer)
    others = [
        token for token in tokens_of(viewer).values() if table.has(token.id) and not token.npc and token.id != who
    ]
    party, heirlooms = [token.id for token in others] or [who], {}
    secret = [(end_name(table, end), end) for end in every_end(table) if end.kind == SECRET]
    for name, end in sorted(secret, key=lambda each: fold_name(each[0])):
        if knowers := [each for each in dict.fromkeys([*party, who]) if end.is_known_to(table, each)]:
            shared = {*party} <= {*knowers}
            label = name if shared else f"{name} (known to {listed(map(table.name, knowers))})"
            associate = all(end.is_owned_by(table, each) for each in party)
            request = {"action": "discover", "place": end.place, "entrance": end.named, "associate": associate}
            heirlooms[end.named or end.place] = Heirloom(label, shared, request)
    return Legacy(_start(table, who, others), "Secret entrances that they are shown", heirlooms)


def _start(table: Catacombs, who: str, others: list[Token]) -> dict[str, str]:
    """With whoever was with the one whom they follow, or else with the largest group."""
    companions = [group.who[0] for group in groups_of(table, others)]
    companions += [group.who[0] for group in lost_groups_of(table, others)]
    nearest = min(companions, key=lambda each: position_of(table, each) != position_of(table, who), default=None)
    return joining(table, nearest) if nearest else {}


def panels(viewer: Viewer) -> Iterator[Panel]:
    state, tokens = viewer.state_as(Catacombs), tokens_of(viewer)
    party = [who for who in tokens if not state.characters[who].npc]
    own = [who for who in tokens if who in viewer.actor.characters]
    for who in own:
        yield _counts(state, who, minor=False)
    yield Panel("Who is where", list(_whereabouts(state, list(tokens.values()))))
    yield Panel("Deadlines", list(_deadlines(state)))
    yield Panel("Counters", list(_counters(state, own or party, are_own=bool(own))))
    yield Panel("Entrances known", _entrances(state, own or party), in_chat=False)
    for who in party:
        if who not in own:
            yield _counts(state, who, minor=True)


def _counts(state: Catacombs, who: str, *, minor: bool) -> Panel:
    # With many characters most of these panels are left out, so their paths need not even be sorted.
    paths = cache(partial(nearest_to_done, state, who))

    def row(number: int) -> Row:
        count = count_of(state, who, path := paths()[number])
        words = f"{count.words} · blocked" if path in state.blocked else count.words
        return Row(count.title, words, (count.done, count.needed), TONES.get(count.status, ""))

    rows = MadeOnDemand(row, range(len(state.characters[who].trips)))
    return Panel(f"{state.name(who)}’s paths", rows or ([] if minor else [Row("None walked yet.")]), minor=minor)


def _whereabouts(state: Catacombs, tokens: list[Token]) -> Iterator[Row]:
    def with_their_time(where: str, who: list[str]) -> str:
        return f"{where}, {duration(behind)} behind" if (behind := state.behind(who)) else where

    for lost in lost_groups_of(state, tokens):
        yield Row(lost.names, with_their_time(report.whereabouts(state, lost.who[0]), lost.who), tone="danger")
    for group in groups_of(state, tokens):
        for party in [group] if group.apart else by_time(state, group):
            yield Row(listed(token.name for token in party.tokens), with_their_time(party.name, party.who))


def _counters(state: Catacombs, cast: list[str], *, are_own: bool) -> Iterator[Row]:
    for who in cast:
        traveller = state.characters[who]
        for name, number in traveller.counters.items():
            left = time_left(traveller.supplies.get(name))
            words = f"{number} · {left}" if left else str(number)
            tone, counter = "danger" if left and not number else "", Counted(who, name, number) if are_own else None
            yield Row(f"{state.name(who)}’s {name}", words, tone=tone, counter=counter)


def _deadlines(state: Catacombs) -> Iterator[Row]:
    for name, at in state.open_deadlines():
        left = at - (state.now or 0)
        words = f"{duration(left)} left" if left >= 0 else f"passed {duration(-left)} ago"
        yield Row(name, f"{state.moment(at)}: {words}", tone="danger" if left < 0 else "")


def _entrances(state: Catacombs, cast: list[str]) -> Sequence[Row]:
    """A place's own entrance is left out if it is of the usual kind, which anyone can find."""

    def title(end: End) -> str:
        return f"{state.name(end.place)}: {state.name(end.named)}" if end.named else state.name(end.place)

    def row(end: End) -> Row:
        knowers = [who for who in cast if end.is_known_to(state, who)]
        known = f", known to {listed(map(state.name, knowers))}" if len(knowers) < len(cast) else ""
        blocked = end.is_blocked(state)
        return Row(title(end), f"{label(end.kind)} entrance{known}" + ", blocked" * blocked, tone="danger" * blocked)

    ends = (end for end in every_end(state) if end.named or end.kind != state.house.usual_entrance)
    found = (end for end in ends if any(end.is_known_to(state, who) for who in cast))
    return MadeOnDemand(row, sorted(found, key=lambda end: fold_name(title(end))))


def character(viewer: Viewer, who: str, query: Query) -> Context:
    state = viewer.state_as(Catacombs)
    traveller, search = state.characters[who], searched_for(query)
    page = page_of(matching(state, nearest_to_done(state, who), search), query)
    known = [end for end in every_end(state) if end.is_known_to(state, who)]
    own = sorted((end for end in known if end.own), key=lambda end: fold_name(state.name(end.place)))
    shown = [*own[:MOST_ENTRANCES], *[end for end in known if end.named][:MOST_ENTRANCES]]
    return {
        "traveller": traveller,
        "skills": [
            (label(each), traveller.bonus(each), each in traveller.trained) for each in state.house.skill_values
        ],
        "whereabouts": report.whereabouts(state, who),
        "underground": duration(traveller.minutes + traveller.astray),
        "time": None if traveller.retired else time_of_group(viewer, [who]),
        "search": search,
        "page": page,
        "counts": [count_of(state, who, path) for path in page],
        "knows": [(end.place, end_name(state, end), end.is_owned_by(state, who)) for end in shown],
        "knows_more": len(own) > MOST_ENTRANCES and len(own),
        "counters": counters_of(viewer, who),
    }


def arrival(item: JournalItem) -> str | None:
    action = item.play.action
    if isinstance(action, Trip | Move) and item.play.result.get("outcome", "arrived") == "arrived":
        return action.to if action.to in item.play.names else None
    return None


def afterword(viewer: Viewer, item: JournalItem) -> str:
    return race_of(viewer, item.play.action.who) if arrival(item) else ""


def occasion(item: JournalItem) -> Occasion | None:
    for key, title, deed in (("worn_in", "Well-worn", "worn in"), ("relearnt", "Well-worn again", "relearnt")):
        if who := item.play.detail.get(key):
            ends = item.play.action.origin, item.play.action.to
            way = f"to {item.name(ends[1])}" if ends[0] in (None, LOST) else f"between {item.namer.names(ends)}"
            words = f"{item.namer.names(who)} {'has' if len(who) == 1 else 'have'} {deed} the path {way}."
            return Occasion("worn-in", "footprints", title, words)
    return None


def bar(item: JournalItem) -> BarStyle:
    if (outcome := item.play.result.get("outcome")) in ("lost", "turned_back"):
        return BarStyle(in_words(outcome), "danger" if outcome == "lost" else "")
    if place := arrival(item):
        return BarStyle(item.name(place))
    return BarStyle(in_words(item.action), {"wait": "idle", "encounter": "good"}.get(item.action, ""))


PAGES = GamePages(
    dashboard=dashboard.dashboard,
    character=character,
    rules=rules,
    opening=CityOpening,
    standing=dashboard.standing,
    is_ready=dashboard.is_ready,
    charts=charts.charts,
    panels=panels,
    legacy=legacy,
    menu=MENU,
    likely=likely,
    unused=unused,
    arrival=arrival,
    afterword=afterword,
    bar=bar,
    occasion=occasion,
    sketch=sketch,
    forms={
        "trip": TripForm,
        "house_rules": HouseForm,
        "bearings": RollForm,
        "recall": RecallForm,
        "entrance": EntranceForm,
        "discover": DoorForm,
        "block": BlockForm,
        "unblock": BlockForm,
        "character": CharacterForm,
        "place": PlaceForm,
        "move": MoveForm,
        "pin": PinForm,
        "scale": ScaleForm,
        "clock": ClockForm,
        "wait": WaitForm,
        "deadline": DeadlineForm,
        "counter": CounterForm,
        "encounter": EncounterForm,
    },
    demo=Demo("Lamps under Isarn", demo.play, demo.finish),
)
