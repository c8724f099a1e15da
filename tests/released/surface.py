"""What programs may rely on: names and their arguments, routes, commands and their flags, and the names of jobs."""

import importlib
import inspect
import pkgutil
import re
from inspect import Parameter
from typing import TypeVar

from django.core.management import load_command_class
from django.urls import URLResolver, get_resolver
from django.utils.module_loading import autodiscover_modules

import campaign.rules
from campaign.jobs.queue import tasks
from tests.released.names import defined_in
from tracker.cli import product_commands

MODULES = ("campaign.ledger", "campaign.projections", "campaign.viewer", "tracker.games.seam", "tracker.asgi")
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def offered_names():
    """Each as "module:name", or "module:Class.member"."""
    rules = (f"campaign.rules.{each.name}" for each in pkgutil.iter_modules(campaign.rules.__path__) if not each.ispkg)
    for module in map(importlib.import_module, (*MODULES, *rules)):
        for name in getattr(module, "__all__", None) or defined_in(inspect.getsource(module)):
            value = getattr(module, name)
            if not isinstance(value, TypeVar):
                yield f"{module.__name__}:{name}"
            if inspect.isclass(value):
                yield from (f"{module.__name__}:{name}.{member}" for member in vars(value) if member[0] != "_")
    yield from (
        f"tracker.settings:{name}" for name in vars(importlib.import_module("tracker.settings")) if name.isupper()
    )


def arguments_of(name):
    """None for what is not called. Raises AttributeError or ImportError if it is gone."""
    module, _, path = name.partition(":")
    value = importlib.import_module(module)
    for part in path.split("."):
        value = getattr(value, part)
    return arguments(value) if inspect.isfunction(value) or inspect.ismethod(value) or inspect.isclass(value) else None


def arguments(function):
    try:
        parameters = [each for each in inspect.signature(function).parameters.values() if each.kind not in VARIADIC]
    except ValueError:
        return None
    return {
        "in order": [each.name for each in parameters if each.kind != Parameter.KEYWORD_ONLY],
        "all": [each.name for each in parameters],
        "required": [each.name for each in parameters if each.default is Parameter.empty],
    }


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
    """Why a call that was right may no longer be."""
    if was is None or now is None:
        return [] if was is None else ["is no longer called"]
    lost = [f"no longer takes {name}" for name in was["all"] if name not in now["all"]]
    lost += [f"now requires {name}" for name in now["required"] if name not in was["required"]]
    return lost or ["takes its arguments in another order"] * (
        now["in order"][: len(was["in order"])] != was["in order"]
    )


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + re.sub(r"<(?:(\w+):)?\w+>", lambda part: f"<{part[1] or 'str'}>", str(each.pattern))
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def jobs():
    autodiscover_modules("tasks")
    return sorted(tasks)


def surface():
    return {
        "names": {name: arguments_of(name) for name in sorted(set(offered_names()))},
        "commands": commands(),
        "routes": sorted(set(routes())),
        "jobs": jobs(),
    }
