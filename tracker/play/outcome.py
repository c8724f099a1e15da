"""What to tell someone who has just recorded something."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from campaign.journal import JournalItem
from campaign.rules.refusals import Invalid
from campaign.viewer import Viewer
from tracker.play.action_form import ActionForm
from tracker.play.recording import prerequisite_id

CORRECTED = {
    "undo": "Taken back",
    "reveal": "Revealed to the players",
    "hide": "Hidden from the players",
    "keep": "Kept as played",
    "restore": "Restored",
    "retract": "Struck out",
    "amend": "Corrected",
    "insert": "Put in",
}
PARAMETERS = ("did", "as", "of")


class Outcome(NamedTuple):
    entry: str
    told: JournalItem | None
    correction: str = ""
    may_undo: bool = True
    left: JournalItem | None = None
    """What was recorded along with an entry that is now struck out, such as a trip's new place, and still stands."""


def describe(form: ActionForm) -> dict[str, str]:
    """The query that makes the next page show the outcome, so that a reload repeats nothing but the words."""
    if form.is_valid() and (request := form.as_request())["action"] in CORRECTED:
        return {"did": form.entry_id, "as": request["action"], "of": request.get("entry", "")}
    return {"did": form.entry_id}


def outcome_of(viewer: Viewer, query: Mapping[str, Any]) -> Outcome | None:
    if not (entry := query.get("did")):
        return None
    if correction := CORRECTED.get(query.get("as", "")):
        item = _item(viewer, query.get("of", ""))
        left = _standing(viewer, prerequisite_id(item.id, 0)) if item and item.retracted else None
        return Outcome(entry, item, correction, may_undo=query["as"] != "undo" and _may_undo(viewer, entry), left=left)
    item = _standing(viewer, entry)
    return Outcome(entry, item, may_undo=_may_undo(viewer, entry)) if item else None


def _may_undo(viewer: Viewer, entry: str) -> bool:
    return viewer.is_gm or viewer.undoable == entry


def _standing(viewer: Viewer, entry: str) -> JournalItem | None:
    item = _item(viewer, entry)
    return item if item and not item.retracted else None


def _item(viewer: Viewer, entry: str) -> JournalItem | None:
    try:
        return viewer.journal.get(entry)
    except Invalid:
        return None
