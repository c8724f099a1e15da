"""House rules: the action that changes the tables, and how a campaign's own tables word its forms and sheets."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, structs

from campaign.rules import limits
from campaign.rules.actions import Action
from campaign.rules.catacombs.state import Catacombs, Traveller
from campaign.rules.catacombs.tables import (
    DC,
    ISARN,
    KEPT_BY,
    NEVER,
    NONE,
    PRESETS,
    ROWS,
    SECRET,
    Edition,
    EncounterRow,
    EntranceRow,
    House,
    Modifier,
    RouteRow,
    SkillRow,
    find,
    label,
    skill_label,
    value_of,
)
from campaign.rules.catacombs.units import KM_IN_A_MILE, Unit, read_distance
from campaign.rules.events import Event
from campaign.rules.fields import Field, Name, about, fields_of
from campaign.rules.game import Rule
from campaign.rules.names import fold_name, kind_of
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import listed
from campaign.rules.refusals import Invalid
from campaign.rules.shared import given, ruling_in_words

Margin = Annotated[int, Meta(ge=1, le=100)]
LEAST_WIDTH, MOST_WIDTH = 0.1, 1000
PRESET_NAMES = {"isarn": "the author's rules", "5e": "Wellworn's rules for the fifth edition"}
EDITIONS = {"pathfinder": "Pathfinder", "5e": "Fifth edition"}


class HouseRules(Action, frozen=True, tag="house_rules"):
    """Change the city and its tables from this point in the story on."""

    preset: Annotated[Literal["isarn", "5e"] | None, about("Start from", wording=PRESET_NAMES)] = None
    city: Name | None = None
    river: Annotated[Name | None, about("River", may_be_blank=True)] = None
    unit: Unit | None = None
    routes: Annotated[tuple[RouteRow, ...], ROWS] | None = None
    entrances: Annotated[tuple[EntranceRow, ...], ROWS] | None = None
    distance_dc: Annotated[DC | None, about("DC for each whole unit of distance")] = None
    widest: Annotated[Annotated[float, Meta(ge=LEAST_WIDTH, le=MOST_WIDTH)] | None, about("Longest trip")] = None
    river_dc: Annotated[DC | None, about("DC for passing under the river")] = None
    lost_dc: Annotated[DC | None, about("DC for starting from Lost")] = None
    closer_dc: Annotated[DC | None, about("DC for each row closer")] = None
    well_worn_dc: Annotated[DC | None, about("DC on a well-worn path")] = None
    faster_by: Annotated[Margin | None, about("Margin that speeds a trip up")] = None
    changes_by: Annotated[Margin | None, about("Miss that changes a well-worn path")] = None
    skills: Annotated[tuple[Name | SkillRow, ...], ROWS] | None = None
    take10: Annotated[bool | None, about("Taking 10")] = None
    advantage: bool | None = None
    modifiers: Annotated[tuple[Modifier, ...], ROWS] | None = None
    encounters: Annotated[tuple[EncounterRow, ...], ROWS] | None = None
    edition: Annotated[Edition | None, about("Core rules", wording=EDITIONS)] = None


RowAfterChange = Callable[[Any], str | None]


class HouseRulesChanged(Event, frozen=True, tag="house_rules_changed.1"):
    changes: HouseRules

    def apply(self, state: Catacombs) -> None:
        house = state.house = changed(state.house, self.changes)
        kind = _row_after_change(house.entrance_table, renames(self.changes.entrances or ()))
        route = _row_after_change(house.route_table, renames(self.changes.routes or ()))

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


def _row_after_change(table: Collection[str], moved: dict[str, str]) -> RowAfterChange:
    """What each value of the old table is in the new one, if anything."""
    return lambda value: moved.get(value) or (value if value in table else find(table, value or ""))


def _rename_skills(traveller: Traveller, moved: dict[str, str]) -> None:
    bonuses = {new: traveller.bonus(old) for old, new in moved.items()}
    for skill, bonus in (dict.fromkeys(moved, 0) | bonuses).items():
        traveller.set_bonus(skill, bonus)
    traveller.trained = tuple(dict.fromkeys(moved.get(skill, skill) for skill in traveller.trained))


def change_house_rules(scene: Scene[Catacombs], action: HouseRules) -> Decision:
    before = scene.state.house
    action = completed(before, action)
    after = changed(before, action)
    kind = _row_after_change(after.entrance_table, renames(action.entrances or ()))
    _check_kinds_are_kept(scene.state, kind)
    # For a change put into the past the secrets are today's, and so are their kinds.
    if isinstance(scene.secrets, Catacombs) and not scene.present:
        _check_kinds_are_kept(scene.secrets, kind)
    return Decision(action, [HouseRulesChanged(action)], detail={"changes": [*differences(before, after)]})


def _check_kinds_are_kept(state: Catacombs, kind_after: RowAfterChange) -> None:
    in_use = {each: place.entrance for each, place in state.places.items()}
    in_use |= {each: named.kind for each, named in state.entrances.items()}
    for subject, kind in in_use.items():
        if not kind_after(kind):
            what = f"{state.name(subject)} {'has' if kind_of(subject) == 'place' else 'is'}"
            way_on = "Keep that row, rename it with “was”, or change the entrance first."
            raise Invalid(f"{what} an entrance of the kind {label(kind)}. {way_on}", "entrances")


def tell_house_rules(play: Play[HouseRules], namer: Namer) -> str:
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


Row = TypeVar("Row", RouteRow, EntranceRow)

NEW_ROUTE = RouteRow("", speed="1/2", remark="")
NEW_ENTRANCE = EntranceRow("", know=NEVER, distance=NONE, trained=False, remark="")


def changed(house: House, action: HouseRules) -> House:
    """The tables after a `completed` action. This never refuses."""
    fields = {name: value for name, value in given(action).items() if name != "preset"}
    for table in ("routes", "entrances"):
        if table in fields:
            fields[table] = tuple(structs.replace(row, was=None) for row in fields[table])
    if action.skills:
        fields["skills"] = tuple(row.name for row in _skill_rows(action))
    house = structs.replace(_with_preset(house, action.preset), **fields)
    # A list of encounters that is kept follows its route through a renaming, and is dropped with it.
    moved = renames(action.routes or ()) if action.encounters is None else {}
    lists = ((row, find(house.route_table, moved.get(value_of(row.route), row.route))) for row in house.encounters)
    return structs.replace(house, encounters=tuple(structs.replace(row, route=label(to)) for row, to in lists if to))


def renames(rows: Iterable[RouteRow | EntranceRow | SkillRow | str]) -> dict[str, str]:
    """Each old value with its new one."""
    return {value_of(row.was): value_of(row.name) for row in rows if not isinstance(row, str) and row.was}


def completed(house: House, action: HouseRules) -> HouseRules:
    """With every row whole, so that it means the same whatever is later corrected before it."""
    if not given(action):
        raise Invalid("Name a preset, or at least one thing to change.")
    base, whole = _with_preset(house, action.preset), dict[str, Any]()
    if action.river and fold_name(action.river) == NONE:
        whole["river"] = ""
    if action.unit not in (None, base.unit) and action.widest is None:
        converted = base.widest * KM_IN_A_MILE if action.unit == "km" else base.widest / KM_IN_A_MILE
        whole["widest"] = min(max(round(converted, 9), LEAST_WIDTH), MOST_WIDTH)
    if action.routes is not None:
        whole["routes"] = _table(action.routes, (*base.routes, *house.routes), NEW_ROUTE, "routes")
    if action.entrances is not None:
        whole["entrances"] = _entrances(action.entrances, (*base.entrances, *house.entrances))
    if action.skills is not None:
        rows = _skill_rows(action)
        _check_names([row.name for row in rows], "skills")
        whole["skills"] = tuple(
            SkillRow(row.name, was) if (was := _former(row, (*base.skills, *house.skills), "skills")) else row.name
            for row in rows
        )
    if action.modifiers:
        _check_names([row.name for row in action.modifiers], "modifiers")
    action = structs.replace(action, **whole)
    if action.encounters:
        _check_encounters(action.encounters, changed(house, action))
    return action


def _with_preset(house: House, preset: str | None) -> House:
    if preset is None:
        return house
    return structs.replace(PRESETS[preset], **{name: getattr(house, name) for name in KEPT_BY.get(preset, ())})


def _skill_rows(action: HouseRules) -> list[SkillRow]:
    return [SkillRow(row) if isinstance(row, str) else row for row in action.skills or ()]


def _table(rows: Sequence[Row], present: Sequence[Row], blank: Row, field: str) -> tuple[Row, ...]:
    _check_names([row.name for row in rows], field)
    known = {row.name: row for row in reversed(present)}
    whole = []
    for row in rows:
        was = _former(row, known, field)
        old = known.get(was or find(known, row.name) or "", blank)
        stated = {name: value for name, value in structs.asdict(row).items() if value is not None}
        whole.append(structs.replace(old, **stated | {"was": was}))
        if whole[-1].dc is None:
            raise Invalid(f"“{row.name}” is a new row, so it needs a “dc”.", field)
    if len(formers := [row.was for row in whole if row.was]) > len(set(formers)):
        raise Invalid("Two rows cannot both be the same former row.", field)
    return tuple(whole)


def _former(row: RouteRow | EntranceRow | SkillRow, known: Iterable[str], field: str) -> str | None:
    if row.was and not (was := find(known, row.was)):
        raise Invalid(f"There is no row called “{row.was}” to rename.", field)
    return was if row.was else None


def _entrances(rows: Sequence[EntranceRow], present: Sequence[EntranceRow]) -> tuple[EntranceRow, ...]:
    if not any(value_of(row.name) == SECRET for row in rows):
        rows = [*rows, EntranceRow(ISARN.entrances[-1].name)]
    if value_of(rows[0].name) == SECRET:
        raise Invalid("The first kind of entrance is the usual one, so it cannot be Secret.", "entrances")
    whole = []
    for row in _table(rows, present, NEW_ENTRANCE, "entrances"):
        secret, distance = value_of(row.name) == SECRET, read_distance(row.distance or "")
        if row.was and secret != (value_of(row.was) == SECRET):
            raise Invalid("Secret keeps its name, since it is what hides a place from the players.", "entrances")
        if distance is None and fold_name(row.distance or NONE) != NONE:
            raise Invalid(f"“{row.distance}” is no distance. Write it like 2d6x500, 2d6x150 m, or none.", "entrances")
        if secret and (distance or row.know != NEVER):
            raise Invalid(
                "No roll finds a Secret entrance, and it has no distance. Only its DC can change.", "entrances"
            )
        whole.append(structs.replace(row, distance=str(distance or NONE)))
    return tuple(whole)


def _check_names(names: Sequence[str], field: str) -> None:
    if not names:
        raise Invalid(f"“{field}” needs at least one row.", field)
    for number, name in enumerate(names):
        if find(map(value_of, names[:number]), name):
            raise Invalid(f"“{field}” has two rows called “{name}”.", field)


def _check_encounters(rows: Sequence[EncounterRow], house: House) -> None:
    _check_names([house.route_called(row.route, "encounters") for row in rows], "encounters")
    for text in (text for row in rows for text in row.list):
        if len(text) > limits.ENCOUNTER_TEXT:
            longest = f"the limit is {limits.ENCOUNTER_TEXT}"
            raise Invalid(f"An encounter is {len(text):,} characters long, and {longest}.", "encounters")


def fit(state: Catacombs, field: Field) -> Field:
    house = state.house
    match field.table:
        case "routes":
            return replace(_offering(field, _labelled(house.route_table)), default=house.usual_route)
        case "kinds":
            return _offering(field, _labelled(house.entrance_table))
        case "ends":
            return _offering(field, _labelled(house.entrance_table) | _named(state))
        case "named":
            return replace(_offering(field, _named(state)), unused=not state.entrances)
        case "skills":
            return _offering(field, {skill: skill_label(skill) for skill in house.skill_values})
        case "skill":
            return replace(field, unused=field.name not in house.skill_values)
        case "other skills":
            return replace(field, unused=set(house.skill_values) <= {"survival", "engineering"})
        case "river":
            return replace(field, label=field.label.replace("river", house.river or "river"), unused=not house.river)
        case "miles" | "km":
            return replace(field, unused=field.table != house.unit)
        case "clock":
            return replace(field, unused=state.now is None)
        case "take10" | "advantage":
            return replace(field, unused=not getattr(house, field.table))
        case "aid" if house.edition == "5e":
            return replace(field, help="Any help gives advantage.")
        case "distance":
            return replace(field, label="Kilometres are rounded") if house.unit == "km" else field
        case "faster_by":
            usual, own = str(ISARN.faster_by), str(house.faster_by)
            return replace(field, wording=tuple((choice, words.replace(usual, own)) for choice, words in field.wording))
    return field


def _labelled(values: Iterable[str]) -> dict[str, str]:
    return {value: label(value) for value in values}


def _named(state: Catacombs) -> dict[str, str]:
    return {each: f"{state.name(each)}, at {state.name(named.place)}" for each, named in state.entrances.items()}


def _offering(field: Field, labels: dict[str, str]) -> Field:
    return replace(field, choices=tuple(labels), wording=tuple(labels.items()))


RULES = (Rule(HouseRules, "House rules", change_house_rules, tell_house_rules, may_be_secret=False),)
EVENTS = (HouseRulesChanged,)
