"""From a valid form to the ledger."""

from collections.abc import Sequence

from django.http import QueryDict

from campaign.ledger import record, record_together, unit_of_work
from campaign.rules.corrections import CORRECTIONS
from campaign.rules.refusals import Invalid
from campaign.viewer import Viewer
from tracker.play.action_form import ActionForm, Request
from tracker.play.forms import form_for

MENDED = "m"
"""The outbox adds this to an entry's id each time that a form is mended while its last sending has no answer."""
MOST_MENDINGS = 50


class Changed(Exception):
    """Others' entries have changed what the form showed."""


def record_form(form: ActionForm, reveals: Sequence[str] = (), replaces: Sequence[str] = ()) -> None:
    """Record its action, after the reveals and whatever else it needs: all of them or none.

    It `replaces` what the same form sent before and got no answer to, which is taken back if it did arrive.
    """
    campaign, actor = form.viewer.campaign, form.viewer.actor
    action = form.as_request() | {"id": form.entry_id}
    if action["action"] in CORRECTIONS and not (reveals or replaces):
        # A correction may take long, and the ledger knows how to keep that outside the lock.
        record(campaign, actor, action, check=lambda *_: _refuse_if_superseded(form))
        return
    with unit_of_work(campaign):
        present = as_things_stand(form)
        _refuse_if_superseded(present)
        changed = present.change
        for number, sent in enumerate(form.viewer.journal.among(list(replaces))):
            if not sent.retracted:
                record(campaign, actor, {"action": "undo", "entry": sent.id, "id": f"{form.entry_id}-undo-{number}"})
        if correction := correction_among(form.viewer, replaces):
            record(campaign, actor, {"action": "undo", "entry": correction, "id": f"{form.entry_id}-undo"})
            # An amendment adds to the entry as it stands, which was with the first sending's words and minutes.
            if (present := as_things_stand(form)).is_valid():
                action = present.as_request() | {"id": form.entry_id}
        # In story order, since the entry that brings someone in may itself name a hidden place.
        for number, item in enumerate(form.viewer.journal.among(list(reveals))):
            record(campaign, actor, {"action": "reveal", "entry": item.id, "id": f"{form.entry_id}-reveal-{number}"})
        *_, receipt = record_together(campaign, actor, [*needs_of(form), action])
        # Only now is it known to be no retry, whose own first sending would be the change.
        if changed and not receipt.repeated:
            raise Changed


def correction_among(viewer: Viewer, sendings: Sequence[str]) -> str | None:
    """The last of a form's sendings to have arrived, which took the others back, if it was a correction."""
    arrived = viewer.written_among(sendings)
    return arrived[-1] if arrived and not viewer.journal.among(arrived[-1:]) else None


def _refuse_if_superseded(form: ActionForm) -> None:
    """It may have been so long on its way that a mended version got here first."""
    if form.data.get("seen") in (None, "", form.viewer.version):
        return
    if form.viewer.written_among([form.entry_id + MENDED * n for n in range(1, MOST_MENDINGS + 1)]):
        raise Invalid("This was mended and sent again, and that is what has been recorded.")


def needs_of(form: ActionForm) -> list[Request]:
    """Its prerequisites, with ids that are the same each time that it is sent."""
    return [request | {"id": prerequisite_id(form.entry_id, n)} for n, request in enumerate(form.prerequisites())]


def prerequisite_id(entry: str, number: int) -> str:
    return f"{entry}-{number}"


def as_things_stand(form: ActionForm) -> ActionForm:
    """The same posted form, on the present state."""
    campaign = form.viewer.campaign
    assert isinstance(form.data, QueryDict)
    return form_for(Viewer.of(campaign, form.viewer.actor), form.action, form.data)
