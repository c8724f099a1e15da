"""Which forms and buttons to offer someone. The rules check again when it comes to recording."""

from functools import lru_cache
from typing import Any

from campaign.rules.actions import Merge
from campaign.rules.actor import Actor
from campaign.rules.corrections import Hide, Keep, Restore, Reveal, Undo
from campaign.rules.fields import fields_of
from campaign.rules.game import Game
from campaign.viewer import Viewer

MERGE = Merge.name_of()
ONE_TAP_CORRECTIONS = tuple(action.name_of() for action in (Undo, Reveal, Hide, Keep, Restore))


def may_record(viewer: Viewer, action: str, who: object = None) -> bool:
    """`who` is a character's id or a list of them, where it is known."""
    return _may(viewer.game, viewer.actor, action, who)


def _may(game: Game[Any], actor: Actor, action: str, who: object = None) -> bool:
    if actor.is_gm or not actor.may_record:
        return actor.is_gm
    if (rule := game.rule_named.get(action)) is None:
        return action == Undo.name_of()
    # “character” is open to anyone so that a newcomer can make one. From then on it only edits their own.
    if rule.open_to in ("gm", "anyone") and action != "character":
        return rule.open_to == "anyone"
    if not who:
        return bool(actor.characters)
    own = [each in actor.characters for each in (who if isinstance(who, list | tuple) else [who])]
    return any(own) if rule.open_to == "party" else all(own)


def offers(viewer: Viewer, *, read_only: bool = False) -> dict[str, bool]:
    can = dict.fromkeys(viewer.game.actions, False) if read_only else dict(_rights(viewer.game, viewer.actor))
    if can.get(MERGE):
        can[MERGE] = has_subjects(viewer, MERGE)
    return can


@lru_cache(maxsize=1024)
def _rights(game: Game[Any], actor: Actor) -> dict[str, bool]:
    return {action: _may(game, actor, action) for action in game.actions}


def has_subjects(viewer: Viewer, action: str) -> bool:
    """A merge needs two of a kind."""
    if action != MERGE:
        return True
    takes = fields_of(viewer.game.actions[action])[0].kind
    return len(viewer.state.every("place")) > 1 or (takes == "subject" and len(viewer.state.characters) > 1)
