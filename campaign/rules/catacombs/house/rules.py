"""Deciding a change of the tables, carrying the state over to them, and telling of it."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

from msgspec import structs

from campaign.rules.catacombs.actions import EDITIONS, PRESET_NAMES, HouseRules
from campaign.rules.catacombs.house.changing import changed, completed, renames
from campaign.rules.catacombs.house.rows import label
from campaign.rules.catacombs.house.tables import House, find
from campaign.rules.catacombs.state import Catacombs, Traveller
from campaign.rules.events import Event
from campaign.rules.fields import fields_of
from campaign.rules.names import kind_of
from campaign.rules.play import Decision, Namer, Play
from campaign.rules.prose import listed
from campaign.rules.refusals import Invalid
from campaign.rules.scene import Scene
from campaign.rules.shared import ruling_in_words

Successor = Callable[[Any], str | None]


class HouseRulesChanged(Event, frozen=True, tag="house_rules_changed.1"):
    changes: HouseRules

    def apply(self, state: Catacombs) -> None:
        house = state.house = changed(state.house, self.changes)
        kind = _successor(house.entrance_table, renames(self.changes.entrances or ()))
        route = _successor(house.route_table, renames(self.changes.routes or ()))

        def way(end: str | None) -> str | None:
            return end if end in state.entrances else kind(end)

        for each, place in state.places.items():
            state.places[each] = structs.replace(place, entrance=kind(place.entrance) or house.usual_entrance)
        for each, named in state.entrances.items():
            state.entrances[each] = structs.replace(named, kind=kind(named.kind) or house.usual_entrance)
        state.blocked_entrances = {(place, way(end) or end) for place, end in state.blocked_entrances}
        for path, habit in state.habits.items():
            state.habits[path] = structs.replace(
                habit, route=route(habit.route) or house.usual_route, entrance=way(habit.entrance), exit=way(habit.exit)
            )
        for traveller in state.characters.values():
            _rename_skills(traveller, renames(self.changes.skills or ()))
            traveller.came_up_by = traveller.came_up_by and (kind(traveller.came_up_by) or house.usual_entrance)
            if lost := traveller.lost:
                exits = lost.exits and tuple(filter(None, map(kind, lost.exits)))
                traveller.lost = structs.replace(lost, route=route(lost.route) or house.usual_route, exits=exits)


def _successor(table: Collection[str], moved: dict[str, str]) -> Successor:
    """What each value of the old table is in the new one, if anything."""
    return lambda value: moved.get(value) or (value if value in table else find(table, value or ""))


def _rename_skills(traveller: Traveller, moved: dict[str, str]) -> None:
    bonuses = {new: traveller.bonus(old) for old, new in moved.items()}
    for skill, bonus in (dict.fromkeys(moved, 0) | bonuses).items():
        traveller.set_bonus(skill, bonus)
    traveller.trained = tuple(dict.fromkeys(moved.get(skill, skill) for skill in traveller.trained))


def change(scene: Scene[Catacombs], action: HouseRules) -> Decision:
    before = scene.state.house
    action = completed(before, action)
    after = changed(before, action)
    kind = _successor(after.entrance_table, renames(action.entrances or ()))
    _check_kinds_are_kept(scene.state, kind)
    # For a change put into the past the secrets are today's, and so are their kinds.
    if isinstance(scene.secrets, Catacombs) and not scene.present:
        _check_kinds_are_kept(scene.secrets, kind)
    return Decision(action, [HouseRulesChanged(action)], detail={"changes": [*differences(before, after)]})


def _check_kinds_are_kept(state: Catacombs, successor: Successor) -> None:
    for subject, kind in state.kinds_in_use():
        if not successor(kind):
            what = f"{state.name(subject)} {'has' if kind_of(subject) == 'place' else 'is'}"
            way_on = "Keep that row, rename it with “was”, or change the entrance first."
            raise Invalid(f"{what} an entrance of the kind {label(kind)}. {way_on}", "entrances")


def tell(play: Play[HouseRules], namer: Namer) -> str:
    preset = play.action.preset and f", starting from {PRESET_NAMES[play.action.preset]}"
    return " ".join([f"The GM changed the house rules{preset or ''}.", *play.detail["changes"]])


def differences(before: House, after: House) -> Iterator[str]:
    """In words that the players may read too."""
    for field in fields_of(HouseRules):
        old, new = (getattr(house, field.attribute, None) for house in (before, after))
        if old == new:
            continue
        if field.name == "encounters":
            yield "Encounters: the lists were rewritten."
        elif field.name == "edition":
            yield f"{field.label}: {EDITIONS[after.edition]}."
        elif field.name == "widest":
            yield f"{field.label}: {after.width}."
        elif field.many:
            yield f"{field.label}: {listed(map(_row, new or ())) or 'none'}."
        else:
            figure = ruling_in_words(new) if isinstance(new, bool) else new
            yield f"{field.label}: {'none' if figure == '' else figure}."


def _row(row: Any) -> str:
    if isinstance(row, str):
        return row
    return f"{row.name} (DC {row.dc}, {row.speed} speed)" if hasattr(row, "speed") else f"{row.name} ({row.dc:+})"
