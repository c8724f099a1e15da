"""How tables keep their catacomb trips in a spreadsheet."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from msgspec import structs

from campaign.rules.actions import Action, as_plain
from campaign.rules.catacombs.calendars import CALENDARS, When, read_date
from campaign.rules.catacombs.chases import NOW, Departure, departure_of, sets_out
from campaign.rules.catacombs.clock import Deadline, Wait, fixed_in, time_meant
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.names import fold_name
from campaign.rules.play import Play
from campaign.rules.refusals import Invalid
from campaign.rules.sheet_hints import Request, SheetHints, Tick

EXAMPLE = """\
Session,Date,Who,From,To,Route,Miles,River,Roll,Result,Trips,Notes
1,2026-01-16,Amiel & Brune,Market Stair,Quarry Gate,,,,,,6,Trips made before we kept count
,,Amiel & Brune,Market Stair,Quarry Gate,Public,2.5,no,17,,,
,,Amiel & Brune,Quarry Gate,Market Stair,,,,14,,,The miles are remembered
2,2026-01-30,"Amiel, Brune, Colette",Market Stair,Pump-house,Illicit,1.5,yes,27,,,Colette joins them
,,Amiel + Colette,Pump-house,Market Stair,,,,,arrived,,Nobody wrote the roll down
3,2026-02-13,Amiel,Market Stair,Quarry Gate,,,,21,,,
,,Amiel,Quarry Gate,Market Stair,,,,13,,,Amiel has worn this path in
,,Brune,Pump-house,Quarry Gate,Public,4,no,9,lost,,Brune's lamp goes out
"""

ROLLS = {"total", "d20", "take10"}
IN_A_TOTAL = {"d20", "take10", "aid", "bonus"}
CLOSENESS = {"close": "yes, y, x, true, near, ✓", "very_close": "very, v close, very near"}
SKILLS = {"survival": "surv", "engineering": "eng, knowledge, knowledge engineering, k engineering, kn engineering"}


def usual_action(filled: Collection[str]) -> str:
    return "tally" if "trips" in filled else "trip"


def settle(request: Request) -> Request:
    # Trips beside dice are more likely a running count, and adding those up would inflate it.
    if request["action"] == "tally" and (request.keys() & ROLLS or request.get("outcome") == "lost"):
        raise Invalid(
            "The row has a count of trips, but also a roll or a Lost result. "
            "If the count is a running total, leave that column out."
        )
    if "total" in request and request.get("bonus") and not request.keys() & {"d20", "take10"}:
        raise Invalid(
            "The row has a roll and a bonus. If the roll is the die's face, read its column as d20. "
            "If it includes the bonus, leave the bonus out."
        )
    if "total" in request:  # A sheet often shows its working beside the total.
        return {name: value for name, value in request.items() if name not in IN_A_TOTAL}
    return request


def rises(requests: list[Request]) -> list[Request]:
    """Each tally as the rise in a running total. They are left as they are unless every count on a path does rise."""
    counted = [request["trips"] for request in requests if "trips" in request]
    numbers_the_rows = len(counted) > 2 and counted == list(range(1, len(counted) + 1))
    totals: dict[tuple[str, frozenset[str]], int] = {}
    risen = []
    for request in requests:
        if "trips" in request:
            path = frozenset(fold_name(request.get(end, "")) for end in ("from", "to"))
            keys = [(fold_name(who), path) for who in request.get("who", ())]
            rise = request["trips"] - max((totals.get(key, 0) for key in keys), default=0)
            if rise < 1:
                return requests
            totals |= dict.fromkeys(keys, int(request["trips"]))
            request = request | {"trips": 1 if numbers_the_rows else rise}
        risen.append(request)
    return risen


def first_details(request: Request, field: str) -> Request:
    """Only a place whose own entrance is Secret can be entered or left by one."""
    kind = request.get({"from": "entrance", "to": "exit"}.get(field, ""))
    return {"entrance": "secret"} if request["action"] == "trip" and kind == "secret" else {}


def calendars(state: Catacombs) -> dict[str, str]:
    return {} if state.calendar else {key: calendar.name for key, calendar in CALENDARS.items()}


def set_clock(today: Catacombs, at: str, calendar: str) -> Request:
    """The calendar is always named, since older sessions may go before the entry that chose it."""
    return {"action": "clock", "at": at, "calendar": calendar or as_plain(today.calendar)}


def as_it_fell(state: Catacombs, play: Play[Any]) -> Action:
    """An import reads a time afresh. Where a correction has moved what came before it, it is given with its date."""
    action: Action = play.action
    field = {Deadline: "at", Wait: "until"}.get(type(action), "leaves")
    if not (calendar := state.calendar) or (typed := getattr(action, field, None)) in (None, NOW):
        return action
    who = getattr(action, "who", None) or (state.waited_for(state.in_play()) if field == "until" else ())
    own, fixed, afresh = state.time_of(who) or 0, fixed_in(play), None
    try:
        when = read_date(str(typed), calendar)
    except Invalid:  # A correction has changed the calendar.
        return action
    if field == "leaves":
        meant = sets_out(state, who, Departure(when, fixed))
        with suppress(Invalid):
            afresh = sets_out(state, who, departure_of(state, who, typed))
    else:
        meant, afresh = time_meant(state, when, fixed, own) or 0, when.time(calendar, own)
    if isinstance(action, Wait) and meant <= own:
        if not fixed:  # An overrun date brings them level. An overrun hour is waited for by those still behind it.
            return Wait(action.who, minutes=0)
        behind = tuple(each for each in action.who or state.in_play() if (state.time_of([each]) or 0) < meant)
        return Wait(behind, until=str(When.of(meant, calendar))) if behind else Wait(who[:1] or None, minutes=0)
    return action if afresh == meant else structs.replace(action, **{field: str(When.of(meant, calendar))})


def counts(report: Mapping[str, Any]) -> list[list[str]]:
    return [
        [character["name"], " – ".join(path["between"]), str(path["trips"]), _status(path)]
        for character in report["characters"]
        for path in sorted(character["paths"], key=lambda path: -path["trips"])
    ]


def _status(path: Mapping[str, Any]) -> str:
    return f"{path['status'].capitalize()}, {path['to_go']} to go" if path["to_go"] else "Well-worn"


def own_headings(state: Catacombs) -> dict[str, str]:
    """A distance that names no unit is in the campaign's."""
    river = state.house.river.replace(",", " ")
    headings = {"river": f"{river}, under {river}, under the {river}"} if river else {}
    metric = {"km": "distance, dist, kilometres, kilometers", "metres": "exit distance, distance from exit, meters"}
    return headings | (metric if state.house.unit == "km" else {})


HINTS = SheetHints(
    own_headings=own_headings,
    headings={
        "who": "travellers, travelers, traveller, traveler",
        "navigator": "guide, leader, lead, led by, nav, scout, rolled by",
        "from": "start, origin, source, departure, starting place, starting point, start place, from place, left from",
        "to": "destination, dest, end, target, arrival, heading, to place, end place, going to",
        "place": "location, where",
        "miles": "distance, dist, mi, surface miles, mileage",
        "river": "kantele, crossed river, river crossing, under river, under kantele, cross river",
        "outcome": "result, success, arrived, made it, pass fail",
        "total": "roll total, check total, check result, result, score, check, skill check, survival check, "
        "navigation check, navigation, survival roll, navigation roll, rolled, roll",
        "d20": "die, dice, face, natural, nat, natural roll, raw roll, die roll, roll d20, d20 roll, 1d20",
        "take10": "took 10, take ten",
        "aid": "helpers, help, aid another, assists",
        "bonus": "modifier, modifiers, mod, other bonus",
        "trips": "count, times, tally, number of trips, no of trips, trip count, trips made, journeys",
        "minutes": "duration, time taken, travel time, mins, time min, time mins, time minutes, time hours, time h",
        "feet": "exit distance, feet from exit, distance from exit, ft",
        "close": "close exit, closeness",
        "route": "type, kind",
        "speed": "base speed",
        "leaves": "leaves at, left at, sets out, set out at",
        "until": "till, wait until",
        "name": "counter",
        "lasts": "each lasts, one lasts",
        "dweller": "catacomb dweller",
        "lost": "got lost",
        "hustle": "hustled, hustling",
    },
    values={
        "action": {
            "trip": "travel, journey, navigate",
            "move": "walk, walked, streets, by the streets, move with no roll",
            "tally": "count, opening balance",
            "bearings": "take bearings, took bearings, bearing",
            "discover": "discovery, discovered, mark as known",
            "collapse": "cave in, collapsed",
            "place": "new place, location",
            "clock": "set clock, set the clock, set time",
            "wait": "waited, rest, rested, time passes, camp, camped",
            "counter": "supply, supplies",
            "encounter": "fight, combat, ambush, something happens",
        },
        "outcome": {
            "arrived": "arrive, success, succeeded, successful, pass, passed, ok, made it, yes, y, true, ✓, ✔, ✅",
            "lost": "got lost, fail, failed, failure, no, n, false, ✗, ✘, ❌",
            "turned_back": "turn back, went back, gave up, retreated, aborted",
        },
        "route": {"discreet": "discrete"},
        "pace": {"walk": "walking, walked, normal", "hustle": "hustling, hustled"},
        "close": CLOSENESS,
        "close_entrance": CLOSENESS,
        "skill": SKILLS,
        "trained": SKILLS,
    },
    phrases={"take10": "take 10, took 10, taking 10, t10, take ten, took ten"},
    ticks={"lost": Tick("outcome", yes="lost", no="arrived"), "hustle": Tick("pace", yes="hustle", no="walk")},
    stand_ins={
        "trip": {"name": "who"},
        "tally": {"name": "who"},
        "character": {"place": "at", "to": "at", "from": "at"},
        "place": {"place": "name", "to": "name", "from": "name", "exit": "entrance"},
        "discover": {"to": "place", "at": "place"},
        "recall": {"to": "place", "at": "place"},
        "bearings": {"navigator": "who"},
        "move": {"place": "to"},
        "encounter": {"note": "text", "name": "who"},
        "wait": {"name": "who", "at": "until"},
        "deadline": {"note": "name", "text": "name", "until": "at"},
    },
    usual_action=usual_action,
    settle=settle,
    as_it_fell=as_it_fell,
    rises=rises,
    first_details=first_details,
    advice="A row is a trip, or a tally if it has a count of Trips. With a Result it needs no roll.",
    example=EXAMPLE,
    count_headings=("Character", "Path", "Trips", "Standing"),
    counts=counts,
    set_clock=set_clock,
    calendars=calendars,
)
