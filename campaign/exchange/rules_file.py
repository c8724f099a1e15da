"""A campaign's house rules, rulings and calendar as a small JSON file, to be loaded at another table."""

import json
from typing import Any

import msgspec

from campaign.rules.parsing import parse, refusing_repeats
from campaign.rules.refusals import Invalid, quoted
from campaign.viewer import Viewer

FORMAT, VERSION = "wellworn-rules", 1
CLOCK = "clock"
MOST_BYTES = 2 * 2**20
NOT_A_RULES_FILE = "This is not a Wellworn rules file. Those end in .json, and come from a campaign’s Rules page."
REPEATED = "This file gives {} twice. Keep one of them."


def write(viewer: Viewer) -> bytes:
    label = {"format": FORMAT, "version": VERSION, "game": viewer.game.key}
    parts = viewer.game.own_rules(viewer.state)
    if setting := viewer.game.clock_setting(viewer.deciding()):
        parts[CLOCK] = setting
    return msgspec.json.format(msgspec.json.encode(label | parts)) + b"\n"


def read(data: bytes, viewer: Viewer) -> list[dict[str, Any]]:
    """The requests that would put its rules in force here. They say only what differs, so there may be none."""
    parts = _parts(data)
    game, present = parts.pop("game", None), viewer.game.own_rules(viewer.state)
    if str(game).strip().casefold() != viewer.game.key:
        raise Invalid(f"These rules are for the game {quoted(game)}, and this campaign plays {viewer.game.key}.")
    if not parts:
        raise Invalid("This file has no rules in it.")
    requests: list[dict[str, Any]] = []
    for action, fields in parts.items():
        if action == CLOCK and CLOCK in viewer.game.actions and isinstance(fields, dict):
            requests += filter(None, [viewer.game.adopt_calendar(viewer.deciding(), fields)])
            continue
        if action not in present or not isinstance(fields, dict):
            raise Invalid(f"This file has been altered: {quoted(action)} is no part of a campaign’s rules.")
        if strays := fields.keys() - {*present[action], "preset"}:
            raise Invalid(f"This file has been altered: “{action}” has no field {quoted(min(strays))}.")
        parse(fields | {"action": action}, viewer.game.actions)
        # A preset resets what the rest would then leave alone.
        differing = {
            name: value for name, value in fields.items() if "preset" in fields or value != present[action][name]
        }
        if any(value is not None for value in differing.values()):
            requests.append({"action": action} | differing)
    return requests


def decoded(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise Invalid("This is not a rules file, or it was saved in an encoding other than UTF-8.") from None


def _parts(data: bytes) -> dict[str, Any]:
    if len(data) > MOST_BYTES:
        raise Invalid(f"A rules file may be at most {MOST_BYTES // 2**20} MB.")
    if not data.strip():
        raise Invalid("The file is empty, or none was chosen.")
    try:
        parts = json.loads(decoded(data), object_pairs_hook=refusing_repeats(REPEATED))
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise Invalid(f"This file is cut off, or is not JSON: {error.msg.removesuffix(' at')} at {where}.") from None
    except (ValueError, RecursionError):
        raise Invalid(NOT_A_RULES_FILE) from None
    if not isinstance(parts, dict) or parts.pop("format", None) != FORMAT:
        raise Invalid(NOT_A_RULES_FILE)
    version = parts.pop("version", None)
    if type(version) is int and version > VERSION:
        raise Invalid(f"This file is from a later release of Wellworn: its format is version {version}. Upgrade first.")
    if version != VERSION:
        raise Invalid(f"This file has been altered: its “version” must be {VERSION}.")
    return parts
