"""The shape of all that is stored or sent as JSON, and the ways in which a later shape fails to hold an earlier one."""

import operator

import msgspec
from msgspec import inspect

from campaign.exchange.archive.format import Manifest, Record
from campaign.log.entries import Correction
from campaign.rules.actions import CORRECTIONS
from campaign.rules.game import all_games
from campaign.rules.parsing import Envelope
from campaign.rules.play import Play

# Each limit, and how a later one compares with it if it is no tighter.
LIMITS = {"ge": operator.le, "min_length": operator.le, "le": operator.ge, "max_length": operator.ge}
KINDS = {"VarTuple": "list", "NamedTuple": "struct", "None": "null"}


def shapes():
    structs = {struct.__name__: struct for struct in (Correction, Envelope, Manifest, Play, Record)}
    structs |= {f"action {name}": action for name, action in CORRECTIONS.items()}
    for game in all_games():
        structs[f"{game.key} rulings"] = type(game.state().rulings)
        structs |= {f"{game.key} action {name}": action for name, action in game.actions.items()}
        structs |= {f"{game.key} event {event.__struct_config__.tag}": event for event in game.events}
    return {name: shape_of(struct) for name, struct in sorted(structs.items())}


def shape_of(annotation):
    return _alternatives(inspect.type_info(annotation))


def _alternatives(info):
    match info:
        case inspect.Metadata():
            return _alternatives(info.type)
        case inspect.UnionType():
            return [each for member in info.types for each in _alternatives(member)]
        case inspect.LiteralType():
            return [{"is": "value", "value": value} for value in info.values]
    kind = type(info).__name__.removesuffix("Type")
    shape = {"is": KINDS.get(kind, kind.lower())}
    shape |= {
        name: getattr(info, name) for name in (*LIMITS, "tag", "tag_field") if getattr(info, name, None) is not None
    }
    if inner := getattr(info, "item_type", None) or getattr(info, "value_type", None):
        shape["of"] = _alternatives(inner)
    if hasattr(info, "fields"):
        shape["fields"] = {field.encode_name: _field(field) for field in info.fields}
        if getattr(info, "array_like", True):
            shape["order"] = list(shape["fields"])
    return [shape]


def _field(field):
    if field.required:
        return {"takes": _alternatives(field.type)}
    default = field.default_factory() if field.default is inspect.NODEFAULT else field.default
    return {"takes": _alternatives(field.type), "default": msgspec.json.encode(default).decode()}


def breaks(old, new, where):
    """Why something written in the old shape might be refused by the new one, or mean something else in it."""
    for was in old:
        reasons = [list(_differences(was, now, where)) for now in new if _is_as_wide(was, now)]
        yield from min(reasons, key=len, default=[f"{where} no longer takes {was.get('value', was['is'])}"])


def _is_as_wide(was, now):
    if was["is"] == "value":
        return now in (was, {"is": type(was["value"]).__name__}, {"is": "any"})
    return now["is"] in (was["is"], "any")


def _differences(was, now, where):
    if now["is"] == "any":
        return
    for name, is_no_tighter in LIMITS.items():
        if name in now and not (name in was and is_no_tighter(now[name], was[name])):
            yield f"{where} has a tighter limit: {name} {now[name]}"
    if any(was.get(name) != now.get(name) for name in ("tag", "tag_field")):
        yield f"{where} has another tag"
    order = was.get("order", [])
    if ("order" in was) != ("order" in now) or now.get("order", [])[: len(order)] != order:
        yield f"{where} has its fields in another order"
    if "of" in was:
        yield from breaks(was["of"], now["of"], f"{where}[]")
    yield from _field_differences(was.get("fields", {}), now.get("fields", {}), where)


def _field_differences(was, now, where):
    yield from (f"{where}.{name} is new, and has no default" for name in now.keys() - was if "default" not in now[name])
    for name, field in was.items():
        if name not in now:
            yield f"{where}.{name} is gone"
            continue
        if "default" in field and field["default"] != now[name].get("default"):
            yield f"{where}.{name} no longer defaults to {field['default']}"
        yield from breaks(field["takes"], now[name]["takes"], f"{where}.{name}")
