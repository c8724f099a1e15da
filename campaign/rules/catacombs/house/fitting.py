"""The fields of the actions as one campaign's tables word them, for its forms and its sheets."""

from collections.abc import Iterable
from dataclasses import replace

from campaign.rules.catacombs.house.presets import ISARN
from campaign.rules.catacombs.house.rows import label, skill_label
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.fields import Field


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
