"""What a program or a bookmark may rely on: routes, and commands with their flags."""

import re

from django.core.management import load_command_class
from django.urls import URLResolver, get_resolver

from tracker.cli import product_commands


def commands():
    found = {}
    for name, home in product_commands().items():
        actions = load_command_class(*home).create_parser("wellworn", name)._actions
        spelt = [(each, spelling) for each in actions for spelling in each.option_strings or [each.dest]]
        found[name] = {
            "in order": [each.dest for each in actions if not each.option_strings],
            "all": [spelling for _, spelling in spelt]
            + [f"{spelling} {choice}" for each, spelling in spelt for choice in each.choices or ()],
            "required": [spelling for each, spelling in spelt if each.required],
        }
    return found


def lost_arguments(was, now):
    """Why a command line that was right may no longer be."""
    if now is None:
        return ["is gone"]
    lost = [f"no longer takes {name}" for name in was["all"] if name not in now["all"]]
    lost += [f"now requires {name}" for name in now["required"] if name not in was["required"]]
    return lost or ["takes its arguments in another order"] * (
        now["in order"][: len(was["in order"])] != was["in order"]
    )


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + re.sub(r"<(?:(\w+):)?\w+>", lambda part: f"<{part[1] or 'str'}>", str(each.pattern))
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def surface():
    return {"commands": commands(), "routes": sorted(set(routes()))}
