"""Finding an action's form, and the forms that every game has."""

import json
from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from msgspec import structs

from campaign.rules.prose import in_words
from campaign.viewer import Viewer
from tracker.games.seam import pages_for
from tracker.play.action_form import MOST_OWN_TAPS, ActionForm, Request
from tracker.play.inputs import OneOf, SomeOf, Subject, labels_of


class NoteForm(ActionForm):
    template_name = "play/note_fields.html"

    def adjust(self) -> None:
        state, table = self.state, self.viewer.deciding()
        subjects = state.subjects()
        # A name that the table has not heard would stay in a public note as typed, so the script must know which.
        names = [[state.name(each), not table.has(each)] for each in labels_of(state, subjects)]
        self.fields["text"].widget.attrs |= {"autofocus": True, "data-names": json.dumps(names, ensure_ascii=False)}
        self.fields["text"].help_text = "Markdown works here. Type [[ to link to a character or a place."
        self.fields["note"].widget = forms.HiddenInput()

        self.fields["about"] = SomeOf()  # Reading what was sent takes a field that holds several.
        given = (each for name in self.value("about") or () for each in (state.canonical(name), *state.named(name)))
        about = labels_of(state, {each for each in given if each in subjects})
        self.fields["about"] = SomeOf(choices=list(about.items()), required=False, label="About")
        self.fields["also"] = Subject(state, [each for each in subjects if each not in about], blank="—")
        self.fields["also"].required, self.fields["also"].label = False, "Also about" if about else "About"
        if not self.is_bound:
            self.initial["about"] = list(about)
            if not all(map(table.has, about)):
                self.initial.setdefault("gm_only", True)

    def _request(self, values: Request) -> Request:
        also = [values["also"]] if values.get("also") else []
        return super()._request(values | {"about": [*values.get("about", ()), *also]})


class SessionForm(ActionForm):
    template_name = "play/session_fields.html"

    def adjust(self) -> None:
        self.fields["number"].initial = self.state.session + 1
        # A stored request has its number, and one without a date must not gain today's by being corrected.
        if not self.is_bound and not self.initial.keys() & {"number", "date"}:
            self.fields["date"].initial = timezone.localdate()
            self.fields["date"].widget.attrs["data-today"] = True

    @property
    def standing(self) -> list[str]:
        return pages_for(self.viewer.game.key).standing(self.viewer)


class RulingsForm(ActionForm):
    template_name = "play/rulings_fields.html"

    def adjust(self) -> None:
        self.start_from(structs.asdict(self.state.rulings))
        for field in self.action_fields:
            if field.choices:
                choices = [(choice, in_words(str(field.worded(choice)))) for choice in field.choices]
                self.fields[field.name] = OneOf(choices, label=field.label, help_text=field.help, required=False)

    def clean(self) -> None:
        if not self.errors and not self.as_request().keys() & self.current.keys():
            raise forms.ValidationError("Every ruling is as it was. Change one first.")


class UndoForm(ActionForm):
    """The outbox gives `sent`: the ids of a tap's sendings, any of which may have arrived though none was answered."""

    def adjust(self) -> None:
        self.sent = self.data.getlist("sent")[-MOST_OWN_TAPS:] if isinstance(self.data, QueryDict) else []
        self.arrived = self.viewer.written_among(self.sent) if self.sent else []
        if self.arrived:
            self.hold("entry", self.arrived[-1])  # It took the place of the others.

    def needless(self) -> str:
        return "That was taken back before it arrived." if self.sent and not self.arrived else ""


SHARED_FORMS: dict[str, type[ActionForm]] = {
    "session": SessionForm,
    "note": NoteForm,
    "rulings": RulingsForm,
    "undo": UndoForm,
}


def form_for(
    viewer: Viewer,
    action: str,
    data: QueryDict | None = None,
    request: Mapping[str, Any] | None = None,
    *,
    additions: bool = True,
) -> ActionForm:
    """Bound to posted `data`, or else filled in from a `request`: a stored one, or a query string."""
    form = pages_for(viewer.game.key).forms.get(action) or SHARED_FORMS.get(action, ActionForm)
    assert issubclass(form, ActionForm)
    return form(viewer, action, data, request, additions=additions)
