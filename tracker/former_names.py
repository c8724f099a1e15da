"""What has moved or been renamed since it was released. A program that uses the old name gets the same thing."""

import sys
from collections.abc import Callable
from functools import reduce, wraps
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from operator import attrgetter
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

MOVED = {
    "campaign.journal.told": "campaign.journal.items",
    "campaign.projections.folds": "campaign.projections.snapshots",
    "campaign.projections.telling": "campaign.projections.projector",
    "tracker.access": "tracker.web.access",
    "tracker.accounts.forms": "tracker.people.forms",
    "tracker.accounts.management": "tracker.management",
    "tracker.accounts.sharing": "tracker.people.sharing",
    "tracker.accounts.urls": "tracker.people.urls",
    "tracker.accounts.views": "tracker.people.views",
    "tracker.design": "tracker.web.design",
    "tracker.errors": "tracker.web.errors",
    "tracker.history.charts": "tracker.web.charts",
    "tracker.maps": "tracker.games.catacombs.maps",
    "tracker.members.characters": "tracker.accounts.characters",
    "tracker.planner": "tracker.games.catacombs.planner",
}
"""Whole modules and packages."""

RENAMED = {
    "campaign.exchange.sheets.rows:SESSION": "campaign.exchange.sheets.sessions:NUMBERED",
    "campaign.journal.filters:Terms": "campaign.retired:Terms",
    "campaign.journal.filters:clauses": "campaign.retired:clauses",
    "campaign.journal.items:Told": "campaign.journal.items:JournalItem",
    "campaign.ledger.correcting:OPPOSITE": "campaign.ledger.intents:OPPOSITE",
    "campaign.ledger.correcting:latest_by": "campaign.journal.authors:latest_by",
    "campaign.ledger.recording:TRIES_WITHOUT_THE_LOCK": "campaign.log.retrying:TRIES_WITHOUT_THE_LOCK",
    "campaign.management.commands.journal:DONE": "campaign.journal.items:DOING",
    "campaign.projections.index:Terms": "campaign.projections.index:Fit",
    "campaign.projections.projector:Telling": "campaign.projections.projector:Projector",
    "campaign.projections.rebuilding:TRIES_WITHOUT_THE_LOCK": "campaign.log.retrying:TRIES_WITHOUT_THE_LOCK",
    "campaign.projections.rebuilding:new_telling": "campaign.projections.rebuilding:new_projector",
    "campaign.projections.snapshots:Folds": "campaign.projections.snapshots:States",
    "campaign.rules.catacombs.state:V": "campaign.rules.catacombs.merging:V",
    "campaign.rules.parsing:S": "campaign.rules.values:S",
    "tracker.discord.messages:News": "campaign.journal.news:News",
    "tracker.discord.messages:PUBLIC": "campaign.journal.news:_PUBLIC",
    "tracker.games.catacombs.wear:WELL_WORN": "tracker.retired:WELL_WORN",
    "tracker.games.catacombs.whereabouts:Offer": "tracker.retired:Offer",
    "tracker.games.catacombs.whereabouts:USUAL_PATHS": "tracker.games.catacombs.again:USUAL_PATHS",
    "tracker.games.catacombs.whereabouts:usual_trips": "tracker.retired:usual_trips",
    "tracker.games.catacombs.whereabouts:ways_out": "tracker.retired:ways_out",
    "tracker.history.review:put_forward": "tracker.retired:put_forward",
    "tracker.hosting.guards:refuse": "tracker.retired:refuse",
    "tracker.play.action_form:MOST_OWN_TAPS": "tracker.play.premises:MOST_OWN_TAPS",
    "tracker.play.inputs:MOST_CHIPS": "tracker.play.controls:MOST_CHIPS",
    "tracker.play.inputs:in_words": "campaign.rules.prose:in_words",
    "tracker.play.inputs:input_for": "tracker.play.controls:input_for",
    "tracker.play.views.act:choose": "tracker.play.views.choose:choose",
}
"""Single names, each under today's name for the module that had it."""

RENAMED_ATTRIBUTES = {
    "campaign.exchange.sheets.rows:RowReader.date_order": "sessions.date_order",
    "campaign.exchange.sheets.rows:RowReader.session": "sessions.current",
    "campaign.journal.reading:Step.folds": "states",
    "campaign.ledger.revision:Revision.folds": "states",
    "campaign.ledger.revision:Revision.telling": "projector",
    "campaign.projections.projector:Projector.folds": "states",
    "tracker.games.catacombs.trip_form:TripForm.measured": "usual.measured",
}

RENAMED_ARGUMENTS = {
    "campaign.journal.reading:Step.__new__": {"folds": "states"},
    "campaign.projections.projector:Projector.__init__": {"folds": "states"},
    "campaign.projections.rebuilding:stretches": {"telling": "projector"},
    "campaign.projections.snapshots:pack": {"folds": "states"},
    "campaign.projections.states:remember": {"folds": "states"},
}

_WITH_FORMER_NAMES = {name.partition(":")[0] for name in [*RENAMED, *RENAMED_ATTRIBUTES, *RENAMED_ARGUMENTS]}


class FormerNames(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        if name in _WITH_FORMER_NAMES and (spec := PathFinder.find_spec(name, path)) and spec.origin:
            spec.loader = _AddsFormerNames(name, spec.origin)
            return spec
        for old, new in MOVED.items():
            if f"{name}.".startswith(f"{old}.") and find_spec(today := new + name.removeprefix(old)):
                return ModuleSpec(name, self, loader_state=today)
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        sys.modules[module.__name__] = import_module(module.__spec__.loader_state)


class _AddsFormerNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _add_former_names(module)


def _add_former_names(module: ModuleType) -> None:
    # Looked up only when asked for, since the new home may itself import the old one.
    def look_up(name: str) -> object:
        if today := RENAMED.get(f"{module.__name__}:{name}"):
            return resolve_name(today)
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    vars(module)["__getattr__"] = look_up
    for former, today in RENAMED_ATTRIBUTES.items():
        if former.startswith(f"{module.__name__}:"):
            setattr(*_home(module, former.partition(":")[2]), _standing_for(today))
    for function, keywords in RENAMED_ARGUMENTS.items():
        if function.startswith(f"{module.__name__}:"):
            home = _home(module, function.partition(":")[2])
            setattr(*home, _also_taking(keywords, getattr(*home)))


def _home(start: object, path: str) -> tuple[object, str]:
    """What holds the last name of a dotted path, and that name."""
    *owners, name = path.split(".")
    return reduce(getattr, owners, start), name


def _standing_for(path: str) -> property:
    return property(attrgetter(path), lambda self, value: setattr(*_home(self, path), value))


def _also_taking(keywords: dict[str, str], function: Callable[..., object]) -> Callable[..., object]:
    @wraps(function)
    def call(*arguments: object, **named: object) -> object:
        if named:
            named = {keywords.get(name, name): value for name, value in named.items()}
        return function(*arguments, **named)

    vars(call)["former_keywords"] = keywords
    return call


def install() -> None:
    # First, or a module inside a moved package would be loaded a second time from that package's folder.
    sys.meta_path.insert(0, FormerNames())
    for name in _WITH_FORMER_NAMES & sys.modules.keys():
        _add_former_names(sys.modules[name])
