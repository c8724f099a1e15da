"""What a game may add to the pages that every game has. A game that adds nothing still plays, on plain ones."""

import importlib
import importlib.util
import pkgutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, wraps
from typing import Any, NamedTuple

from django.forms import Form
from django.http import Http404, HttpResponseBase
from django.template.loader import select_template
from django.urls import URLResolver, include, path

from campaign.exchange.recaps import Recap
from campaign.items import JournalItem
from campaign.ledger import Draft
from campaign.models import Campaign
from campaign.rules.actor import Actor
from campaign.rules.prose import in_words, yes_or_no
from campaign.rules.shared import Retire
from campaign.viewer import Viewer
from tracker.web.access import CampaignRequest, CampaignView
from tracker.web.charts import Gallery

GAMES = "tracker.games"
"""Searched by name, as Django finds an app's commands, so that no page that all games share imports one."""

Context = dict[str, Any]
Query = Mapping[str, Any]
Menu = Mapping[str, Mapping[str, str]]
"""By group, its actions, each with the other words that people may look for it by."""


class Counted(NamedTuple):
    """A counter of the reader's own, which the pocket page lets them tap with the action `counter`."""

    who: str
    name: str
    number: int


class Row(NamedTuple):
    label: str
    words: str = ""
    progress: tuple[int, int] | None = None
    """So many of so many, drawn beside the words that say the same."""
    tone: str = ""
    """`good` or `danger`, likewise."""
    counter: Counted | None = None


class Panel(NamedTuple):
    heading: str
    rows: Sequence[Row]
    """Those that matter most come first, since the rest may be left out."""
    aside: str = ""
    minor: bool = False
    """A minor panel, such as another player's character, comes after the others and is cut shorter."""
    in_chat: bool = True
    left_out: int = 0


def plain_panels(viewer: Viewer) -> Iterator[Panel]:
    """For a game that has none of its own: each character as its report gives them."""
    for character in viewer.report().get("characters", ()):
        if not character.get("retired"):
            rows = [
                Row(in_words(key), _as_text(value))
                for key, value in character.items()
                if key not in ("name", "retired") and value is not None and not isinstance(value, dict)
            ]
            yield Panel(character["name"], rows)


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return yes_or_no(value)
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


class Opening(Form):
    """What a game asks when a campaign is started."""

    def requests(self) -> list[dict[str, Any]]:
        """What the answers record, before anything else."""
        return []


class Demo(NamedTuple):
    name: str
    script: Callable[[Draft], None]
    finish: Callable[[Campaign, Actor], None] = lambda campaign, gm: None
    """What needs the script to have been recorded, such as a correction."""


class BarStyle(NamedTuple):
    """How an entry that took time is drawn on a session's timeline."""

    label: str
    tone: str = ""
    """`good`, `danger`, or `idle` for time in which nothing is done, which is drawn shorter."""


class Occasion(NamedTuple):
    """An entry that the whole table should look up for."""

    style: str
    icon: str
    title: str
    words: str


class Heirloom(NamedTuple):
    label: str
    shared: bool
    """The whole party has it, so it is passed on unless the GM says otherwise."""
    request: Mapping[str, Any]
    """That passes it on, less its `who`."""


class Legacy(NamedTuple):
    """For a character who takes over from another: how their form starts, and what may be passed on to them."""

    details: Mapping[str, Any] = {}
    heading: str = ""
    heirlooms: Mapping[str, Heirloom] = {}


@dataclass(frozen=True)
class GamePages:
    """The `PAGES` of a game's module `pages`. The first three give the context of the template of the same name."""

    dashboard: Callable[[Viewer, Query], Context] = lambda viewer, query: {}
    character: Callable[[Viewer, str, Query], Context] = lambda viewer, who, query: {}
    rules: Callable[[Viewer], Context] = lambda viewer: {}
    standing: Callable[[Viewer], list[str]] = lambda viewer: []
    """Where things stand, for the start of a session."""
    is_ready: Callable[[Viewer], bool] = lambda viewer: bool(viewer.state.characters)
    """Until it is, the GM's dashboard leads with the template `start`."""
    premise: Callable[[Any, Mapping[str, Any]], str] = lambda state, request: ""
    """What a request rests on, in words. If that changes after it was shown, the person is asked before recording."""
    charts: Callable[[Viewer, Sequence[Recap], Query], list[Gallery]] = lambda viewer, sessions, query: []
    """Of those sessions, which come oldest first."""
    forms: Mapping[str, type[Form]] = field(default_factory=dict)
    """By action, each a subclass of `tracker.play.action_form.ActionForm`."""
    demo: Demo | None = None
    menu: Menu = field(default_factory=dict)
    likely: Callable[[Viewer], Sequence[str]] = lambda viewer: ()
    """The actions that the state of play calls for, which Record… puts first."""
    unused: Callable[[Viewer], Sequence[str]] = lambda viewer: ()
    """Those that this table has no use for yet, which Record… shows only to someone who looks for them."""
    legacy: Callable[[Viewer, str], Legacy] = lambda viewer, who: Legacy()
    panels: Callable[[Viewer], Iterable[Panel]] = plain_panels
    """Where things stand, for the pocket page, the chronicle and Discord. The first two add the template `picture`."""
    time: Callable[[Viewer], str] = lambda viewer: str(viewer.game_time or "")
    """The game's own time, or whose turn it is, for the head of those."""
    opening: type[Opening] | None = None
    arrival: Callable[[JournalItem], str | None] = lambda item: None
    """The id of the place that an entry brought someone to. Its latest notes are shown with the entry."""
    afterword: Callable[[Viewer, JournalItem], str] = lambda viewer, item: ""
    """What the result of an entry adds from how things now stand."""
    sketch: Callable[[Recap], object] = lambda recap: None
    """A small drawing of one session, for the template `sketch`."""
    bar: Callable[[JournalItem], BarStyle] = lambda item: BarStyle(in_words(item.action))
    occasion: Callable[[JournalItem], Occasion | None] = lambda item: None
    """Besides a death, which is one in every game."""


@cache
def pages_for(game: str) -> GamePages:
    module = _modules("pages").get(game)
    return importlib.import_module(module).PAGES if module else GamePages()


def occasion_of(item: JournalItem | None, viewer: Viewer) -> Occasion | None:
    if not item or item.retracted:
        return None
    if isinstance(action := item.play.action, Retire) and action.how == "died":
        return Occasion("death", "skull", "A death", item.text)
    return pages_for(viewer.game.key).occasion(item)


@cache
def template_for(game: str, part: str) -> str:
    """The name of a game's own template for that part of a page, or of the plain one."""
    found: Any = select_template([f"{game}/{part}.html", f"play/plain/{part}.html"])
    return str(found.origin.template_name)


def game_routes() -> list[URLResolver]:
    return [path("", include(module)) for module in _modules("urls").values()]


def only_in(game: str) -> Callable[[CampaignView], CampaignView]:
    """For a page that the campaigns of other games do not have."""

    def decorate(view: CampaignView) -> CampaignView:
        @wraps(view)
        def guarded(request: CampaignRequest, /, **route: Any) -> HttpResponseBase:
            if request.campaign.game != game:
                raise Http404
            return view(request, **route)

        return guarded

    return decorate


def _modules(name: str) -> dict[str, str]:
    folders = importlib.import_module(GAMES).__path__
    games = (module.name for module in pkgutil.iter_modules(folders) if module.ispkg)
    modules = {game: f"{GAMES}.{game}.{name}" for game in games}
    return {game: module for game, module in modules.items() if importlib.util.find_spec(module)}
