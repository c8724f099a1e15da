"""Which forms and buttons to offer someone. The rules check again when it comes to recording."""

from campaign.rules.actions import Amend, Hide, Keep, Restore, Reveal, Undo
from campaign.viewer import Viewer

ONE_TAP_CORRECTIONS = tuple(action.name_of() for action in (Undo, Reveal, Hide, Keep, Restore, Amend))


def may_record(viewer: Viewer, action: str, who: object = None) -> bool:
    """`who` is a character's id or a list of them, where it is known."""
    actor = viewer.actor
    if actor.is_gm or not actor.may_record:
        return actor.is_gm
    if (rule := viewer.game.rule_named.get(action)) is None:
        return action == Undo.name_of()
    # “character” is open to anyone so that a newcomer can make one. From then on it only edits their own.
    if rule.open_to in ("gm", "anyone") and action != "character":
        return rule.open_to == "anyone"
    if not who:
        return bool(actor.characters)
    own = [each in actor.characters for each in (who if isinstance(who, list | tuple) else [who])]
    return any(own) if rule.open_to == "party" else all(own)


def offers(viewer: Viewer, *, read_only: bool = False) -> dict[str, bool]:
    return {action: not read_only and may_record(viewer, action) for action in viewer.game.actions}
