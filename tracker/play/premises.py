"""Whether others have changed what a form showed. Its premise is that, in the game's own words.

A form carries the premise as `shown` and the campaign's version as `seen`. The outbox adds `own_taps`.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from campaign.viewer import Viewer

MOST_OWN_TAPS = 200
PremiseFor = Callable[[Viewer], str]


class Change(NamedTuple):
    shown: str
    now: str


def change_since_shown(viewer: Viewer, sent: Mapping[str, Any], premise_for: PremiseFor) -> Change | None:
    shown = sent.get("shown")
    if not shown or sent.get("seen") == viewer.version or (now := premise_for(viewer)) in (shown, ""):
        return None
    own_taps = sent.get("own_taps", "").split()[-MOST_OWN_TAPS:]
    return None if now == _left_by(own_taps, viewer, premise_for) else Change(shown, now)


def _left_by(own_taps: list[str], viewer: Viewer, premise_for: PremiseFor) -> str | None:
    """The premise as it was left by those of this device's actions that the page did not yet show."""
    for tap in reversed(viewer.journal.among(own_taps)):
        left = premise_for(viewer.after(tap.id))
        if tap.retracted or left != premise_for(viewer.before(tap.id)):
            return left
    return None
