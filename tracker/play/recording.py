"""From a valid form to the ledger."""

from collections.abc import Sequence

from campaign.ledger import Draft, write
from campaign.viewer import Viewer
from tracker.play.action_form import ActionForm
from tracker.play.forms import form_for


class Changed(Exception):
    """Others' entries have changed what the form showed."""


def record_form(form: ActionForm, reveals: Sequence[str] = ()) -> None:
    """Record its action, after the reveals and whatever else it needs: all of them or none."""
    campaign, actor = form.viewer.campaign, form.viewer.actor
    earlier = [*({"action": "reveal", "entry": entry} for entry in reveals), *form.prerequisites()]

    def build(draft: Draft) -> None:
        for number, request in enumerate(earlier):
            draft.add(request | {"id": f"{form.entry_id}-{number}"})
        repeated = draft.add(form.as_request() | {"id": form.entry_id}).repeated
        # The draft commits only on the head that it was begun on, so this is the very state that decides.
        if not repeated and rebound(form, Viewer.of(draft.campaign, actor)).change:
            raise Changed

    write(campaign, actor, build)


def rebound(form: ActionForm, viewer: Viewer) -> ActionForm:
    """The same posted form, as of another moment."""
    return form if viewer.version == form.viewer.version else form_for(viewer, form.action, form.data)  # type: ignore[arg-type]
