"""`decide` holds every rule, and `evolve` only applies what was decided."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, cast

from msgspec import structs

from campaign.rules.actions import Action
from campaign.rules.events import Event
from campaign.rules.fields import REFERENCES, Field, fields_of
from campaign.rules.game import Game, Rule
from campaign.rules.names import Kind
from campaign.rules.parsing import Request
from campaign.rules.play import Decision, Play, Scene, reworded
from campaign.rules.refusals import Forbidden, Invalid, Objection
from campaign.rules.state import State


def decide(game: Game[Any], scene: Scene[Any], request: Request) -> tuple[Play[Any], Sequence[Event]]:
    rule, envelope = game.rule_for(request.action), request.envelope
    scene.actor = scene.actor.after_merges(scene.state.merged)
    _check_rights(scene, rule, request)
    linker = scene.linker()
    action = reworded(resolve(scene, request.action), linker.stored)
    decision = decide_resolved(rule, scene, action, overruled=bool(envelope.overrule.strip()))
    play = Play(
        decision.action,
        decision.result,
        decision.detail,
        linker.stored(envelope.note),
        linker.stored(envelope.overrule),
        scene.used,
        scene.introduced,
        decision.aside | game.aside(scene, decision.events),
        private=bool(envelope.gm_only) and not scene.actor.is_gm,
    )
    if any("[[" in text for text in play.texts().values()):
        play = structs.replace(play, links=linker.linked)
    return play, decision.events


def decide_resolved(rule: Rule[Any], scene: Scene[Any], action: Action, *, overruled: bool) -> Decision:
    _check_cast(scene, rule, cast_of(action))
    decision = rule.decide(scene, action)
    if scene.objections and not overruled:
        raise Objection(scene.objections)
    return decision


def evolve(state: State, events: Iterable[Event]) -> None:
    for event in events:
        event.apply(state)


def resolve(scene: Scene[Any], action: Action) -> Any:
    """The same action with an id for every name of a character or place."""
    ids: dict[str, object] = {}
    for field in _references(type(action)):
        given = getattr(action, field.attribute)
        kind = None if field.kind == "subject" else cast(Kind, field.kind)
        if field.many and given:
            ids[field.attribute] = tuple(dict.fromkeys(scene.resolve(name, kind, field.name) for name in given))
        elif field.or_page:
            ids[field.attribute] = scene.resolve_page(given, field.name)
        elif given and (given != field.word or scene.state.named(given)):
            ids[field.attribute] = scene.resolve(given, kind, field.name)
    return structs.replace(action, **ids)


@cache
def _references(action: type[Action]) -> list[Field]:
    return [field for field in fields_of(action) if field.kind in REFERENCES]


def cast_of(action: Action) -> tuple[str, ...]:
    who = getattr(action, "who", None) or ()
    return (who,) if isinstance(who, str) else who


def _check_rights(scene: Scene[Any], rule: Rule[Any], request: Request) -> None:
    action, envelope = request
    if scene.actor.is_gm:
        if envelope.gm_only and not (rule.may_be_secret or rule.may_be_secret_if(scene.state, action)):
            raise Invalid(f"“{rule.action.name_of()}” concerns the whole table, so it cannot be GM-only.", "gm_only")
    elif not scene.actor.may_record:
        raise Forbidden("Only the GM records in this campaign.")
    elif rule.open_to == "gm":
        raise Forbidden(f"Only the GM can record “{rule.action.name_of()}”.")
    elif envelope.gm_only and not rule.may_be_private:
        raise Forbidden("Only the GM can make an entry GM-only, unless it is a note.", "gm_only")
    elif envelope.overrule:
        raise Forbidden("Only the GM can overrule an objection.", "overrule")


def _check_cast(scene: Scene[Any], rule: Rule[Any], who: tuple[str, ...]) -> None:
    if not scene.actor.is_gm and rule.open_to != "anyone":
        own = [each in scene.actor.characters for each in who]
        if not any(own) or (rule.open_to == "own" and not all(own)):
            raise Forbidden("You can record this only for your own character.", "who")
    for each in who:
        if (character := scene.state.characters[each]).retired and not rule.for_retired:
            fate = "dead" if character.died else "retired"
            scene.object(f"{scene.name(each)} is {fate}, and takes no part until they return.")
