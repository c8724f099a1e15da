"""Finding an action's form, and the forms that every game has."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from msgspec import structs

from campaign.rules.prose import in_words
from campaign.viewer import Viewer
from tracker.play.action_form import ActionForm
from tracker.play.inputs import OneOf
from tracker.play.note_form import NoteForm
from tracker.play.premises import MOST_OWN_TAPS
from tracker.web.seam import pages_for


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
