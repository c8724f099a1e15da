"""Something happens on the way: an encounter, or the trip turns out to have been given up."""

from contextlib import suppress
from functools import cached_property

from django import forms

from campaign.journal import JournalItem
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.refusals import Invalid
from campaign.search import Filters
from tracker.play.action_form import ActionForm, Request
from tracker.play.inputs import is_yes

TRIPS_SEARCHED = 5


class EncounterForm(ActionForm):
    template_name = "catacombs/forms/encounter.html"
    buttons_template = "catacombs/forms/turn_back.html"
    refreshes = True
    state: Catacombs

    def adjust(self) -> None:
        self.fields["trip"] = forms.CharField(required=False, widget=forms.HiddenInput)
        self.fields["note"].widget = forms.HiddenInput()
        self.fields["minutes"].label, self.fields["minutes"].initial = "How long it took", None
        self.fields["text"].widget.attrs.update(rows=3, autofocus=True)
        self.fields["text"].required = not self.turning_back
        if not self.is_bound and self.additions and not self.initial.keys() & {"trip", "who"}:
            self.initial["trip"] = latest.id if (latest := self._latest_trip(None)) else ""
        if not self.is_bound and (trip := self.follows):
            self.initial.setdefault("who", [*map(self.state.canonical, trip.play.action.who)])
            self.initial.setdefault("gm_only", trip.gm_only)
            self.initial.setdefault("text", trip.play.detail.get("encounter"))

    @property
    def turning_back(self) -> bool:
        return is_yes(self.data.get("turned_back"))

    @cached_property
    def follows(self) -> JournalItem | None:
        """The latest trip of those who are ticked. None if they have made another since the form named theirs."""
        named = self._named_trip()
        ticked = [who for who in self.value("who") or () if who in self.state.characters]
        theirs = self.state.party(named.play.action.who) if named else ()
        latest = [self._latest_trip(who) for who in ticked or theirs]
        if len({trip and trip.id for trip in latest}) != 1 or not (trip := latest[0]):
            return None
        overtaken = named and named.id != trip.id and any(who in theirs for who in ticked or theirs)
        action = trip.play.action
        leaders_last = self._latest_trip(self.state.canonical(action.navigator or action.who[0]))
        return trip if not overtaken and leaders_last and leaders_last.id == trip.id else None

    def _named_trip(self) -> JournalItem | None:
        with suppress(Invalid):
            if (entry := self.value("trip")) and (named := self.viewer.journal.get(entry)).action == "trip":
                return named
        return None

    def needless(self) -> str:
        done = self.turning_back and self.follows and self.follows.play.result["outcome"] == "turned_back"
        return "They have turned back already." if done else ""

    def clean(self) -> None:
        if not self.turning_back:
            return
        if not self.follows:
            raise forms.ValidationError(
                "That is no longer their latest trip, or not all of them were on it. Tick those who turned back. "
                "To change an earlier trip, edit it in the journal."
            )
        if self.cleaned_data.get("gm_only") and not self.follows.gm_only:
            self.add_error("gm_only", "The players have seen this trip, so they will see it turned back. Untick this.")

    def as_request(self) -> Request:
        """Turning back corrects the trip, which then takes the encounter's words and minutes."""
        if not (self.turning_back and (trip := self.follows)):
            return super().as_request()
        played = {name: value for name, value in trip.play.as_request().items() if name not in ("feet", "exit_name")}
        played |= {"outcome": "turned_back", "gm_only": trip.gm_only}
        if note := "\n\n".join(filter(None, (trip.note, self.cleaned_data["text"]))):
            played["note"] = note
        if self.cleaned_data["text"] or self.cleaned_data["minutes"]:
            played["encounter_minutes"] = played.get("encounter_minutes", 0) + (self.cleaned_data["minutes"] or 0)
        return {"action": "amend", "entry": trip.id, "with": played}

    def _latest_trip(self, who: str | None) -> JournalItem | None:
        trips = self.viewer.journal.page(Filters(kind="trip", character=who), size=TRIPS_SEARCHED).lines
        return next((trip for trip in trips if not trip.retracted), None)
