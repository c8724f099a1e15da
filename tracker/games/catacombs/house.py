"""The house rules on the Rules page: their parts, what a change would do, and saving and loading them as a file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from campaign.exchange import rules_file
from campaign.ledger import record_together
from campaign.rules.catacombs import tables
from campaign.rules.catacombs.game import GAME
from campaign.rules.catacombs.house import EDITIONS
from campaign.rules.catacombs.state import Catacombs, Path
from campaign.rules.catacombs.tables import ISARN, NEVER, EntranceRow, House, label, value_of
from campaign.rules.catacombs.units import read_distance
from campaign.rules.play import Namer
from campaign.rules.refusals import Invalid, Refusal
from campaign.viewer import Viewer
from tracker.games.catacombs.forecast import course_of, tried
from tracker.games.catacombs.usual_trips import REPEATED
from tracker.games.catacombs.wear import path_name
from tracker.games.seam import Context, only_in
from tracker.play.forms import form_for
from tracker.play.pages import rules_context
from tracker.web.access import CampaignRequest, gm_view

FIGURES = ("distance_dc", "river_dc", "closer_dc", "lost_dc", "well_worn_dc", "faster_by", "changes_by")


class Part(NamedTuple):
    title: str
    fields: tuple[str, ...]


PARTS = {
    "routes": Part("Routes", ("routes",)),
    "entrances": Part("Entrances and exits", ("entrances",)),
    "figures": Part("Other figures", FIGURES),
    "city": Part("The city", ("city", "river", "unit", "widest")),
    "rolls": Part("Rolls", ("edition", "skills", "take10", "advantage")),
    "modifiers": Part("Standing modifiers", ("modifiers",)),
    "encounters": Part("Encounters", ("encounters",)),
    "preset": Part("Start from a preset", ("preset",)),
}


class Cell(NamedTuple):
    heading: str
    text: str
    authors: str = ""
    """What the author has there, which is quoted if it differs."""


class Row(NamedTuple):
    name: str
    remark: str
    cells: list[Cell]
    is_new: bool = False


class Table(NamedTuple):
    headings: list[str]
    rows: list[Row]
    dropped: list[str] = []
    """The author's rows that this table does without."""


def distance_in_words(row: EntranceRow, house: House) -> str:
    return distance.in_words(house.unit) if (distance := read_distance(row.distance or "")) else ""


def tables_of(house: House) -> dict[str, Table]:
    def distance(row: EntranceRow) -> str:
        return distance_in_words(row, house).replace("x", " × ") or "At its door"

    def know(row: EntranceRow) -> str:
        trained = bool(row.trained) and house.edition == "pathfinder"
        return "No roll" if row.know == NEVER else f"{row.know}{', trained' * trained}"

    def signed(row: Any) -> str:
        return f"{row.dc:+}"

    lists = [Row(row.route, " · ".join(row.list), [Cell("Chance", f"{row.chance}%")]) for row in house.encounters]
    return {
        "routes": _rows(
            "Route", house.routes, ISARN.routes, {"DC": lambda row: str(row.dc), "Speed": lambda row: row.speed}
        ),
        "entrances": _rows(
            "Kind",
            house.entrances,
            ISARN.entrances,
            {"DC": signed, "DC to know of it": know, "From the place": distance},
        ),
        "figures": _facts(house, _figures(house), authors=True),
        "city": _facts(house, _CITY, authors=False),
        "rolls": _facts(house, _ROLLS, authors=True),
        "modifiers": _rows("For", house.modifiers, (), {"DC": signed}),
        "encounters": Table(["Route", "Chance"], lists),
    }


def _rows(first: str, rows: Sequence[Any], authors: Sequence[Any], columns: dict[str, Callable[[Any], str]]) -> Table:
    theirs, shown = {value_of(row.name): row for row in authors}, []
    for row in rows:
        own = theirs.pop(value_of(row.name), None)
        cells = [Cell(heading, read(row), read(own or row)) for heading, read in columns.items()]
        shown.append(Row(row.name, getattr(row, "remark", ""), cells, is_new=own is None))
    return Table([first, *columns], shown, [row.name for row in theirs.values()])


Facts = dict[str, Callable[[House], str]]


def _facts(house: House, facts: Facts, *, authors: bool) -> Table:
    """Without `authors` a difference is marked but not quoted, since another city's pages never name the first."""
    rows = []
    for name, read in facts.items():
        ours, theirs = read(house), read(ISARN)
        rows.append(Row(name, "", [Cell("", ours, theirs if authors else "")], not authors and ours != theirs))
    return Table([], rows)


def _figures(house: House) -> Facts:
    river: Facts = {f"Going under the {house.river}": lambda each: f"{each.river_dc:+}"} if house.river else {}
    return {
        f"Every {'kilometre' if house.unit == 'km' else 'mile'}, as measured above ground": (
            lambda each: f"{each.distance_dc:+}"
        ),
        **river,
        "Each row closer, for an entrance or exit (two at most)": lambda each: f"{each.closer_dc:+}",
        "Setting out from Lost": lambda each: f"{each.lost_dc:+}",
        "A well-worn path, in place of all those": lambda each: f"{each.well_worn_dc:+}",
        "The margin that speeds a trip up": lambda each: str(each.faster_by),
        "The miss that changes a well-worn path": lambda each: str(each.changes_by),
    }


_CITY: Facts = {
    "Its name": lambda house: house.city,
    "Its river": lambda house: house.river or "None",
    "From side to side": lambda house: house.width,
}
_ROLLS: Facts = {
    "Core rules": lambda house: EDITIONS[house.edition],
    "Skills": lambda house: ", ".join(house.skills),
    "Taking 10": lambda house: "Yes" if house.take10 else "No",
    "Advantage and disadvantage": lambda house: "Yes" if house.advantage else "No",
}

MOST_TRIPS = 8


class Shift(NamedTuple):
    trip: str
    how: str
    before: int
    after: int


@dataclass(frozen=True)
class Effects:
    refusal: str = ""
    sentences: Sequence[str] = ()
    shifts: Sequence[Shift] = ()

    @property
    def token(self) -> str:
        """Tells whether these are the changes that someone was shown."""
        return sha256("\n".join(self.sentences).encode()).hexdigest()


def effects_of(state: Catacombs, requests: Sequence[Mapping[str, Any]]) -> Effects:
    try:
        after, plays = tried(state, requests)
    except Refusal as refusal:
        return Effects(refusal.message)
    sentences = []
    for play in plays:
        sentences += play.detail.get("changes", [GAME.rule_for(play.action).narrate(play, Namer(after.name))])
    shifts = filter(None, (_shift(state, after, path) for path in reversed(state.habits)))
    return Effects("", sentences, list(islice(shifts, MOST_TRIPS)))


def _shift(state: Catacombs, after: Catacombs, path: Path) -> Shift | None:
    before, now = _usual_dc(state, path), _usual_dc(after, path)
    if before is None or now is None:
        return None
    how = f"{label(after.habits[path].route)} route, led by {state.name(after.habits[path].navigator)}"
    return Shift(path_name(state, path), how, before, now)


def _usual_dc(state: Catacombs, path: Path) -> int | None:
    """None where its distance is unknown, or its navigator has left the story."""
    habit = state.habits[path]
    origin = next(end for end in path if end != habit.to)
    trip = {"action": "trip", "who": habit.navigator, "from": origin, "to": habit.to}
    try:
        return course_of(state, trip | {name: getattr(habit, name) for name in REPEATED}).dc
    except Invalid:
        return None


def rules(viewer: Viewer) -> Context:
    state = viewer.state_as(Catacombs)
    shown = {key: table for key, table in tables_of(state.house).items() if viewer.is_gm or key != "encounters"}
    return {
        "tables": tables,
        "ruling": state.rulings,
        "house": state.house,
        "is_the_authors": state.house == ISARN,
        "needing_training": [row.name for row in state.house.entrances if row.trained and isinstance(row.know, int)],
        "may_edit": viewer.is_gm and not viewer.is_past,
        "parts": [(key, part.title, shown.get(key)) for key, part in PARTS.items()],
    }


@gm_view
@only_in("catacombs")
@require_safe
def edit_rules(request: CampaignRequest, part: str) -> HttpResponse:
    if part not in PARTS:
        raise Http404
    editor = form_for(request.viewer, "house_rules", request={"parts": part})
    return render(
        request, "play/rules.html", rules_context(request.viewer) | {"form": None, "editor": editor, "editing": part}
    )


@gm_view
@only_in("catacombs")
@require_safe
def save_rules(request: CampaignRequest) -> HttpResponse:
    secrets = "-with-secrets" if request.viewer.state_as(Catacombs).house.encounters else ""
    headers = {"Content-Disposition": f'attachment; filename="{request.campaign.slug}-rules{secrets}.json"'}
    return HttpResponse(rules_file.write(request.viewer), content_type="application/json", headers=headers)


class RulesFileForm(forms.Form):
    file = forms.FileField(label="A rules file", required=False, widget=forms.FileInput({"accept": ".json"}))
    text = forms.CharField(required=False, widget=forms.HiddenInput)
    """That of a file whose changes have been shown."""
    shown = forms.CharField(required=False, widget=forms.HiddenInput)


@gm_view
@only_in("catacombs")
def load_rules(request: CampaignRequest) -> HttpResponse:
    form = RulesFileForm(request.POST, request.FILES) if request.method == "POST" else RulesFileForm()
    context: Context = {}
    if form.is_valid():
        file, text, shown = (form.cleaned_data[name] for name in ("file", "text", "shown"))
        try:
            data = file.read(rules_file.MOST_BYTES + 1) if file else text.encode(errors="replace")
            requests = rules_file.read(data, request.viewer)
            effects = effects_of(request.viewer.state_as(Catacombs), requests)
            outdated = bool(requests) and shown not in ("", effects.token)
            if not file and not outdated:
                record_together(request.campaign, request.actor, requests)
                messages.success(request, "Those rules hold from now on.")
                return redirect("rules", request.campaign.slug)
        except Refusal as refusal:
            form.add_error("file", refusal.message)
        else:
            context = {"effects": effects, "text": rules_file.decoded(data), "outdated": outdated}
    return render(request, "catacombs/house/load.html", context | {"form": form}, status=422 if form.errors else 200)
