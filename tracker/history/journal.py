"""The journal, its filters, and one entry of it."""

from itertools import groupby
from operator import attrgetter
from typing import cast
from urllib.parse import urlencode

from django import forms
from django.http import HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.exchange.recaps import Recap, session_name, titled_sessions
from campaign.items import Corrected, JournalItem
from campaign.journal import Page
from campaign.rules.refusals import Invalid, did_you_mean, quoted
from campaign.search import Filters
from campaign.viewer import Viewer
from tracker.history.addresses import item_or_404
from tracker.play.inputs import Flag, Subject
from tracker.web.access import CampaignRequest, member_view


class SearchForm(forms.Form):
    """A path is `path=<id>,<id>` in the address, and two boxes on the page: `place` and `other`."""

    q = forms.CharField(required=False, label="Search the journal", widget=forms.SearchInput)
    session = forms.IntegerField(
        required=False,
        min_value=0,
        widget=forms.TextInput({"inputmode": "numeric", "placeholder": "Any"}),
        error_messages={"invalid": "Give the session’s number.", "min_value": "Sessions are numbered from 0."},
    )
    kind = forms.ChoiceField(
        required=False, label="Kind of entry", error_messages={"invalid_choice": "This game has no such entries."}
    )
    counted = Flag(label="Only what adds to the character’s count")
    relearning = Flag()
    disputed = Flag(label="Only disputed entries")
    batch = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, viewer: Viewer, query: QueryDict) -> None:
        given = query.dict()
        if path := query.get("path"):
            given["place"], _, given["other"] = path.partition(",")
        super().__init__(given)
        self.viewer, state = viewer, viewer.state
        self.kinds = {name: rule.title for name, rule in viewer.game.rule_named.items()}
        cast(forms.ChoiceField, self.fields["kind"]).choices = [("", "Any"), *self.kinds.items()]
        self.has_places = bool(places := state.every("place"))
        self.subjects = {
            "character": Subject(state, state.characters, blank="Anyone"),
            "place": Subject(state, places, blank="Anywhere"),
            "other": Subject(state, places, blank="Anywhere"),
        }
        for name, field in self.subjects.items():
            field.required = False
            self.fields[name] = field
        self.fields["other"].label = "On the path to"

    def clean(self) -> None:
        for name, field in self.subjects.items():
            typed = self.cleaned_data.get(name)
            self.cleaned_data[name] = field.find(typed) if typed else None
            if typed and not self.cleaned_data[name]:
                kind, hint = "place" if name == "other" else name, did_you_mean(typed, field.labels.values())
                self.add_error(name, f"There is no {kind} {quoted(typed)}.{hint}")
        if self.cleaned_data.get("other") and self.cleaned_data["other"] == self.cleaned_data.get("place"):
            self.add_error("other", "A path joins two different places.")
        if self.cleaned_data["counted"] and not self.data.get("character"):
            self.add_error("character", "Choose whose count to show.")

    @property
    def filters(self) -> Filters:
        given = self.cleaned_data
        one, other = given["place"], given["other"]
        return Filters(
            session=given["session"],
            character=given["character"],
            place=None if one and other else one or other,
            path=(one, other) if one and other else None,
            counted=given["counted"],
            relearning=bool(given["relearning"] and given["counted"] and one and other),
            kind=given["kind"] or None,
            search=given["q"],
            batch=given["batch"] or None,
            disputed=given["disputed"],
        )

    def query(self, without: str = "") -> str:
        """The shortest query that means the same, or that means the same with one filter taken off."""
        filters = self.filters
        parts = {
            "q": filters.search,
            "session": filters.session,
            "character": filters.character,
            "place": filters.place,
            "path": filters.path and ",".join(filters.path),
            "counted": 1 if filters.counted and without != "character" else None,
            "relearning": 1 if filters.relearning and without not in ("character", "path", "counted") else None,
            "kind": filters.kind,
            "batch": filters.batch,
            "disputed": 1 if filters.disputed else None,
        }
        kept = {name: value for name, value in parts.items() if name != without and value not in (None, "")}
        return urlencode(kept, safe=",")

    @property
    def sifts(self) -> bool:
        """Whether it may leave out entries within a session."""
        return self.filters != Filters(session=self.filters.session)

    def in_force(self) -> list[tuple[str, str]]:
        """Each filter in words, with the query that takes it off."""
        filters, name = self.filters, self.viewer.name
        words = {
            "q": filters.search and f"“{filters.search}”",
            "session": None if filters.session is None else session_name(filters.session),
            "character": filters.character and name(filters.character),
            "place": filters.place and name(filters.place),
            "path": filters.path and " – ".join(sorted(map(name, filters.path))),
            "counted": filters.counted and "Adds to the count",
            "relearning": filters.relearning and "Since the tunnels changed",
            "kind": filters.kind and self.kinds[filters.kind],
            "batch": filters.batch and "One import",
            "disputed": filters.disputed and "Disputed",
        }
        return [(str(label), self.query(without=key)) for key, label in words.items() if label]


LINES = 40
UNDONE_TOGETHER = {"restore": "retract", "reveal": "hide"}


@member_view
@require_safe
def journal(request: CampaignRequest) -> HttpResponse:
    form = SearchForm(request.viewer, request.GET)
    page = _find(form, request.GET.get("after"))
    if page is None:
        return render(request, "history/journal.html", {"form": form}, status=400)
    if "" in request.GET.values() or "other" in request.GET:
        return HttpResponseRedirect(f"{request.path}?{form.query()}".removesuffix("?"))
    context = {
        "form": form,
        "page": page,
        "groups": _by_session(request.viewer, page.lines),
        "in_force": form.in_force(),
        "undoable": _undoable(request),
    }
    return render(request, "history/journal.html", context)


@member_view
@require_safe
def entry(request: CampaignRequest, entry: str) -> HttpResponse:
    viewer = request.viewer
    item = item_or_404(viewer, entry)
    corrections = item.corrections()
    context = {
        "item": item,
        "corrections": corrections,
        "undoable": _undoable(request),
        "undoable_corrections": _latest_of_each_kind(item, corrections) if viewer.is_gm else [],
        "earlier": viewer.journal.page(after=entry, size=1).lines,
        "later": viewer.journal.page(after=entry, size=1, newest_first=False).lines,
    }
    return render(request, "history/entry.html", context)


def _find(form: SearchForm, after: str | None) -> Page | None:
    try:
        if not form.is_valid():
            return None
        # Settling the earliest dispute may settle the rest.
        return form.viewer.journal.page(form.filters, after=after, size=LINES, newest_first=not form.filters.disputed)
    except Invalid as invalid:
        form.add_error("q" if invalid.field == "search" else None, invalid.message)
        return None


def _by_session(viewer: Viewer, lines: list[JournalItem]) -> list[tuple[int, Recap | None, list[JournalItem]]]:
    recaps = titled_sessions(viewer, {item.session for item in lines})
    return [(number, recaps.get(number), list(group)) for number, group in groupby(lines, attrgetter("session"))]


def _undoable(request: CampaignRequest) -> str | None:
    """A GM can strike out any entry, so only a player is offered their latest."""
    return None if request.actor.is_gm else request.viewer.undoable


def _latest_of_each_kind(item: JournalItem, corrections: list[Corrected]) -> list[str]:
    """Undoing goes back through them, one at a time, and never forward again."""
    latest: dict[str, str] = {}
    undone: set[str] = set()
    for each in reversed(corrections):
        if each.id in undone:
            continue
        if each.undoes:
            undone.add(each.undoes)
        else:
            latest.setdefault(UNDONE_TOGETHER.get(each.kind, each.kind), each.id)
    return [each for kind, each in latest.items() if kind == "retract" or not item.retracted]
