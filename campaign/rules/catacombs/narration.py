"""Each action of the catacombs as a sentence, and the arithmetic behind it."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

from campaign.rules.catacombs import actions
from campaign.rules.catacombs.house import units
from campaign.rules.catacombs.house.presets import ISARN
from campaign.rules.catacombs.house.rows import label, skill_label
from campaign.rules.catacombs.tables import AN_EXIT, LOST
from campaign.rules.game import Result
from campaign.rules.names import is_id
from campaign.rules.play import Namer, Play
from campaign.rules.prose import a_or_an, counted, duration, listed, sentences
from campaign.rules.state import SECRET_ENTRANCE, SECRET_PLACE

SPEEDS = {"1/8": "one-eighth speed", "1/4": "quarter speed", "1/2": "half speed", "3/4": "three-quarter speed"}


def character(play: Play[actions.Character], namer: Namer) -> str:
    action = play.action
    name = namer.name(play.introduced or action.name)
    at = f" at {namer.name(action.at)}" if action.at else ""
    at += f" with {namer.name(action.joins)}" if action.joins else ""
    at += ", and lives there" * action.lives_there
    if play.introduced:
        return f"{name}{', played by the GM,' * bool(action.npc)} joined the story{at}."
    details = [
        None if action.speed is None else f"speed {action.speed} ft",
        None if action.survival is None else f"Survival {action.survival:+}",
        None if action.engineering is None else f"engineering {action.engineering:+}",
        *(f"{skill_label(each.skill)} {each.bonus:+}" for each in action.bonuses or ()),
        None
        if action.trained is None
        else f"training in {listed(map(skill_label, action.trained)) or 'neither skill'}",
        None if action.dweller is None else f"Catacomb Dweller {action.dweller:+}",
    ]
    has = listed(filter(None, details))
    played = None if action.npc is None else f"{name} is {'' if action.npc else 'not '}played by the GM."
    return sentences(has and f"{name} now has {has}.", at and f"{name} is{at}.", played) or f"{name} is unchanged."


def place(play: Play[actions.Place], namer: Namer) -> str:
    name, kind = namer.name(play.introduced or play.action.name), play.action.entrance
    if name == SECRET_PLACE:
        return "A secret place was noted."
    if play.introduced:
        return f"{name} was added, with {_a(kind or 'public')} entrance."
    return f"{name} now has {_a(kind)} entrance." if kind else f"{name} is unchanged."


def entrance(play: Play[actions.NewEntrance], namer: Namer) -> str:
    action, subject = play.action, play.introduced or play.action.name
    if namer.withholds(subject):
        return "A secret entrance was noted."
    name, place, kind = namer.name(subject), namer.name(action.place), _a(action.kind or "")
    return (
        f"{place} has another way in: {name}, {kind} entrance."
        if play.introduced
        else f"{name}, at {place}, is now {kind} entrance."
    )


def way_into(place: str, way: str | None, name: Callable[[str], str], the: str = "the") -> str:
    """`way` is a named entrance or a kind, and otherwise it is the place's own."""
    if way and is_id(way, "entrance"):
        return f"{the} way into {name(place)} by {name(way)}"
    return f"{the} {label(way)} entrance near {name(place)}" if way else f"{the} way into {name(place)}"


def block(play: Play[actions.Blocking], namer: Namer) -> str:
    action, now = play.action, "is blocked" if isinstance(play.action, actions.Block) else "is open again"
    if action.entrance in play.names and namer.withholds(action.entrance):
        return f"A secret entrance {now}."
    if action.place:
        return f"{way_into(action.place, action.entrance, namer.name, 'The')} {now}."
    return f"The path between {namer.names((str(action.origin), str(action.to)))} {now}."


def discover(play: Play[actions.Discover], namer: Namer) -> str:
    action = play.action
    standing = f", as {'an associate' if len(action.who) == 1 else 'associates'}" if action.associate else ""
    return f"{namer.names(action.who)} learnt {_way_learnt(play, namer)}{standing}."


def recall(play: Play[actions.Recall], namer: Namer) -> str:
    verb = "recalled" if play.result["recalled"] else "could not recall"
    against = f": {play.result['total']} against DC {play.result['dc']}" if play.result["dc"] else ""
    return f"{namer.name(play.action.who)} {verb} {_way_learnt(play, namer)}{against}."


def _way_learnt(play: Play[actions.Discover] | Play[actions.Recall], namer: Namer) -> str:
    place, way = play.action.place, play.action.entrance
    return (
        f"the way to {SECRET_ENTRANCE}"
        if way in play.names and namer.withholds(way)
        else way_into(place, way, namer.name)
    )


def bearings(play: Play[actions.Bearings], namer: Namer) -> str:
    exits = [label(kind) for kind in play.result["exits"]]
    found = f"{listed(exits)} exits" if len(exits) > 1 else f"{_a(exits[0])} exit" if exits else "no exit"
    nearest = " A Catacomb Dweller knows it for the nearest way out." if play.result["nearest"] else ""
    return f"{namer.name(play.action.who)} took bearings with {play.result['total']} and found {found}.{nearest}"


def trip(play: Play[actions.Trip], namer: Namer) -> str:
    result = play.result
    return sentences(
        _journey(play, namer),
        _roll_and_time(play, namer) if result["outcome"] != "turned_back" else None,
        f"They came up {units.short_length(result['feet'], _unit(play))} away." if result["feet"] else None,
        "The tunnels have changed: the path must be relearnt." if result["path_changed"] else None,
        *_milestones(play, namer),
    )


def destination(trip: actions.Trip, name: Callable[[str], str], named_exit: str | None = None) -> str:
    """`named_exit` is the place that the trip brought into the story, if it did."""
    if trip.to == AN_EXIT and not named_exit:
        return f"{_a(trip.exit or 'public')} exit"
    return name(named_exit or trip.to)


def variations(
    trip: actions.Trip, own_ends: Collection[str], name: Callable[[str], str] = lambda named: SECRET_ENTRANCE
) -> list[str]:
    """Whatever differs from a walk between two places' own entrances."""
    ends = [("in", "entrance", trip.entrance, trip.close_entrance)] if trip.origin != LOST else []
    ends += [("out", "exit", trip.exit, trip.close)] if trip.to != AN_EXIT else []
    found = []
    for way, end, kind, close in ends:
        other = kind if end not in own_ends else None
        if other and is_id(other, "entrance"):
            found.append(f"{way} by {name(other)}" + (f" ({close.replace('_', ' ')})" if close else ""))
        elif close:
            found.append(sentences(f"{way} by a {close.replace('_', ' ')}", other and label(other), end))
        elif other:
            found.append(f"{way} by {_a(other)} {end}")
    found += ["at a hustle"] * (trip.pace == "hustle")
    found += {1: ["with advantage"], 0: [], -1: ["with disadvantage"]}[trip.advantage - trip.disadvantage]
    return found + [each if isinstance(each, str) else f"{each.name} {each.dc:+}" for each in trip.modifiers]


def _journey(play: Play[actions.Trip], namer: Namer) -> str:
    action = play.action
    leader, to = namer.name(action.navigator or action.who[0]), destination(action, namer.name, play.introduced)
    others = namer.names(who for who in action.who if who != action.navigator)
    origin = None if action.origin in (None, LOST) else namer.name(str(action.origin))
    unsaid = [*play.detail.get("own_ends", ()), *_secret_ends(play, namer)]
    unusual = "".join(f", {each}" for each in variations(action, unsaid, namer.name))
    route = f"{_a(action.route)} route{unusual}"
    if play.result["outcome"] == "turned_back":
        after = f" after {duration(play.result['minutes'])}" if play.result["minutes"] else ""
        way = f"from {origin} for {to}" if origin else f"for {to}"
        return f"{namer.names(action.who)} set out {way} by {route}, and turned back{after}."
    if play.result["outcome"] == "lost":
        party = namer.names(action.who)
        if origin:
            return f"{party} got Lost between {origin} and {to}, on {route}."
        return f"{party} tried for {to}{unusual}{',' * bool(unusual)} and got Lost again."
    if origin:
        return f"{leader} {f'led {others}' if others else 'went'} from {origin} to {to} by {route}."
    return f"{leader} {f'led {others}' if others else 'found the way'} out to {to} by {route}."


def _secret_ends(play: Play[actions.Trip], namer: Namer) -> list[str]:
    """Those at an entrance that the reader has not found. To mention one would say which place has it."""
    ends = {"entrance": play.action.entrance, "exit": play.action.exit}
    return [end for end, way in ends.items() if way in play.names and namer.withholds(way)]


def _roll_and_time(play: Play[actions.Trip], namer: Namer) -> str:
    result, slowest = play.result, play.detail.get("slowest")
    margin, time = result["margin"], ""
    if result["minutes"] and result["outcome"] == "lost":
        time = f"{duration(result['minutes'])} in the dark"
    elif result["minutes"]:
        pace = f" at {namer.name(slowest)}'s pace" if slowest else ""
        time = f"{SPEEDS[result['speed']]}, {duration(result['minutes'])}{pace}"
    if margin is None:
        return time and f"{time[0].upper()}{time[1:]}."
    dc = f"DC {result['dc']}"
    roll = f"Beat {dc} by {margin}" if margin > 0 else f"Missed {dc} by {-margin}" if margin else f"Just met {dc}"
    return f"{roll}: {time}." if time else f"{roll}."


def _milestones(play: Play[Any], namer: Namer) -> Iterator[str]:
    for key, deed in (("worn_in", "worn this path in"), ("relearnt", "relearnt this path")):
        if who := play.detail.get(key):
            yield f"{namer.names(who)} {'has' if len(who) == 1 else 'have'} {deed}."


def move(play: Play[actions.Move], namer: Namer) -> str:
    how = "took a short way underground" if play.action.underground else "walked"
    took = f" in {duration(play.action.minutes)}" if play.action.minutes else ""
    return f"{namer.names(play.action.who)} {how} to {namer.name(play.action.to)}{took}."


def tally(play: Play[actions.Tally], namer: Namer) -> str:
    action = play.action
    trips = counted(action.trips, "trip")
    return sentences(
        f"{namer.names(action.who)} counted {trips} between {namer.names((action.origin, action.to))}.",
        *_milestones(play, namer),
    )


def collapse(play: Play[actions.Collapse], namer: Namer) -> str:
    action = play.action
    whom = f" for {namer.names(action.who)}" if action.who else ""
    return f"The tunnels between {namer.names((action.origin, action.to))} changed{whom}."


def pin(play: Play[actions.Pin], namer: Namer) -> str:
    action, name = play.action, namer.name(play.action.place)
    if name == SECRET_PLACE:
        return "The GM marked a secret place on the map."
    if action.remove:
        return f"{name} was taken off the map."
    bank = f"on the {action.bank} bank of the {play.detail.get('river', ISARN.river) or 'river'}" if action.bank else ""
    return f"{name} is {bank}." if action.x is None else f"{name} was pinned {bank or 'on the map'}."


def scale(play: Play[actions.Scale], namer: Namer) -> str:
    return f"The map's scale was set from a distance of {units.length(play.action.miles or 0, _unit(play))}."


def _a(kind: str) -> str:
    return a_or_an(label(kind))


def _unit(play: Play[Any]) -> units.Unit:
    return "km" if play.detail.get("unit") == "km" else "miles"


def roll_arithmetic(play: Play[Any], namer: Namer) -> list[tuple[str, str]]:
    if play.result["total"] is None:
        return []
    return [*_sum(play.detail.get("roll", [])), ("Rolled", str(play.result["total"]))]


def trip_result(play: Play[actions.Trip], namer: Namer) -> Result:
    return play.result | {"parts": []} if _secret_ends(play, namer) else play.result


def trip_arithmetic(play: Play[actions.Trip], namer: Namer) -> list[tuple[str, str]]:
    result = trip_result(play, namer)
    rows = _sum([(part["label"], part["value"]) for part in result["parts"]])
    rows += [("DC", str(result["dc"]))] if rows else []
    rows += roll_arithmetic(play, namer)
    if play.action.miles is not None:
        how = f"{units.length(play.action.miles, _unit(play))} at {SPEEDS[result['speed']]}"
        how += ", hustling" * (play.action.pace == "hustle") + ", Lost on the way" * (result["outcome"] == "lost")
        rows.append((how, duration(result["minutes"] - (play.action.encounter_minutes or 0))))
    if play.action.encounter_minutes:
        rows.append(("An encounter", duration(play.action.encounter_minutes)))
    if result["feet"]:
        dice, unit = units.read_distance(result["exit_dice"] or ""), _unit(play)
        rows.append((f"Exit ({dice.in_words(unit)})" if dice else "Exit", units.short_length(result["feet"], unit)))
    return rows


def _sum(parts: list[Any]) -> list[tuple[str, str]]:
    return [(name, f"{value:+}" if row else str(value)) for row, (name, value) in enumerate(parts)]


def trip_dispute(was: Result, now: Result) -> str:
    tunnels = f"The tunnels would {'now' if now['path_changed'] else 'no longer'} have changed."
    return sentences(tunnels if was["outcome"] == now["outcome"] else None, roll_dispute(was, now))


def roll_dispute(was: Result, now: Result) -> str:
    played = f"{was['total']} {'met' if was['total'] >= (was['dc'] or 0) else 'missed'} DC {was['dc']}"
    changes = [
        f"the {name} would now be {now[key]}"
        for key, name in (("dc", "DC"), ("total", "total"))
        if now[key] != was[key]
    ]
    return f"{played}; {listed(changes)}." if changes else f"{played}."
