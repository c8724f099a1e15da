"""The actions that every game has: sessions, names, retiring and rulings. A struct's docstring is its form's help."""

import datetime
from typing import Annotated, Any, Literal, get_type_hints

import msgspec
from msgspec import Meta, structs

from campaign.rules import events, limits, notes, pages
from campaign.rules.actions import Action
from campaign.rules.fields import CharacterRef, Name, PageRef, Title, about, fields_of
from campaign.rules.game import Rule
from campaign.rules.names import kind_of
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import listed, yes_or_no
from campaign.rules.refusals import Invalid
from campaign.rules.state import State


class Session(Action, frozen=True, tag="session"):
    """Begin an evening's play. What follows belongs to it."""

    number: Annotated[int, Meta(ge=1, le=limits.SESSION)] | None = None
    title: Title | None = None
    date: datetime.date | None = None
    game_date: Annotated[Name | None, about("Date in the game")] = None


def start_session(scene: Scene[State], session: Session) -> Decision:
    last = scene.state.session
    number = session.number or last + 1
    if number <= last:
        raise Invalid(f"Session numbers must rise, and the last was {last}.", "number")
    if number > limits.SESSION:
        raise Invalid(f"Session numbers stop at {limits.SESSION:,}. Correct the number of the last one.", "number")
    started = events.SessionStarted(number, session.title or "")
    return Decision(structs.replace(session, number=number), [started], {"number": number})


def tell_session(play: Play[Session], namer: Namer) -> str:
    title = play.action.title
    return f"Session {play.action.number} began: {title}" if title else f"Session {play.action.number} began."


class Rename(Action, frozen=True, tag="rename"):
    """Change a name everywhere, in past entries too."""

    name: Annotated[PageRef, about("Present name")]
    to: Annotated[Name, about("New name")]


def rename(scene: Scene[State], action: Rename) -> Decision:
    if not scene.state.has(action.name):
        return Decision(action, [pages.rename(scene, action.name, action.to)])
    scene.claim(action.to, action.name, "to")
    return Decision(action, [events.Renamed(action.name, action.to)])


def tell_rename(play: Play[Rename], namer: Namer) -> str:
    if play.names and namer.withholds(play.action.name):
        return f"{namer.name(play.action.name).capitalize()} was renamed."
    return f"{name_given_up(play)} was renamed {play.action.to}."


class Merge(Action, frozen=True, tag="merge"):
    """Join two places, characters or pages that were always one. Their counts add up."""

    name: Annotated[PageRef, about("The duplicate")]
    into: Annotated[PageRef, about("The one to keep")]


def merge(scene: Scene[State], action: Merge) -> Decision:
    if not (scene.state.has(action.name) and scene.state.has(action.into)):
        return Decision(action, [pages.merge(scene, action.name, action.into)])
    if action.name == action.into:
        # One name for both sides picks out namesakes, which no spelling could tell apart.
        namesakes = [each for each in scene.state.named(scene.name(action.into)) if each != action.into]
        if not namesakes or namesakes[0] in scene.state.characters:
            scene.refuse_if_hidden(scene.name(action.into), "into")
            raise Invalid(f"{scene.name(action.name)} cannot be merged into itself.", "into")
        action = structs.replace(action, name=scene.use(namesakes[0]))
    if kind_of(action.name) != kind_of(action.into):
        one, other = (f"{scene.name(each)} is a {kind_of(each)}" for each in (action.name, action.into))
        raise Invalid(f"{one} and {other}, so they cannot be one.", "into")
    return Decision(action, [events.Merged(action.name, action.into)])


def tell_merge(play: Play[Merge], namer: Namer) -> str:
    duplicate, into = play.action.name, play.action.into
    if namer.withholds(*play.names):
        return f"Two names proved to be one {kind_of(into)}."
    if duplicate not in play.names:
        return f"{duplicate} proved to be {namer.name(into) if play.names else namer.page(into)}."
    return f"{play.names[duplicate]} proved to be {namer.name(into)}, and their counts were added up."


def name_given_up(play: Play[Rename] | Play[Merge]) -> str:
    return play.names.get(play.action.name, play.action.name)


def _moves_a_page(state: State, action: Rename | Merge) -> bool:
    """A page may be one that only the GM knows of, and its names may then stay secret."""
    return not state.has(state.page_called(action.name))


class Retire(Action, frozen=True, tag="retire"):
    """A character dies or leaves. They stay in the record, and can return."""

    who: tuple[CharacterRef, ...]
    how: Annotated[Literal["left", "died"], about("What became of them")] = "left"


def retire(scene: Scene[State], action: Retire) -> Decision:
    return Decision(action, [events.Retired(who, action.how == "died") for who in action.who])


def tell_retire(play: Play[Retire], namer: Namer) -> str:
    return f"{namer.names(play.action.who)} {'died' if play.action.how == 'died' else 'left the story'}."


class Return(Action, frozen=True, tag="return"):
    """Back in play after retiring."""

    who: tuple[CharacterRef, ...]


def bring_back(scene: Scene[State], action: Return) -> Decision:
    for who in action.who:
        if not scene.state.characters[who].retired:
            raise Invalid(f"{scene.name(who)} is not retired.", "who")
    return Decision(action, [events.Returned(who, scene.state.timekeepers()) for who in action.who])


def tell_return(play: Play[Return], namer: Namer) -> str:
    return f"{namer.names(play.action.who)} came back."


def rulings_rule(rulings: type[msgspec.Struct]) -> Rule[Any]:
    """The `rulings` action of a game, made from its struct of rulings so that each is declared once."""
    hints = get_type_hints(rulings, include_extras=True)
    optional = [(name, hints[name] | None, None) for name in rulings.__struct_fields__]
    action: Any = msgspec.defstruct("Rulings", optional, bases=(Action,), frozen=True, tag="rulings", module=__name__)
    action.__doc__ = "Change a ruling from this point in the story on."
    return Rule(action, "Change rulings", _change_rulings, _tell_rulings, may_be_secret=False)


def given(action: Action) -> dict[str, Any]:
    return {name: value for name, value in structs.asdict(action).items() if value is not None}


def _change_rulings(scene: Scene[State], action: Action) -> Decision:
    if not given(action):
        raise Invalid(f"Name at least one ruling: {listed(action.__struct_fields__, 'or')}.")
    return Decision(action, [events.RulingsChanged(given(action))])


def _tell_rulings(play: Play[Action], namer: Namer) -> str:
    changed = given(play.action)
    changes = (
        f"{field.label}: {ruling_in_words(field.worded(changed[field.attribute]))}."
        for field in fields_of(type(play.action))
        if field.attribute in changed
    )
    return f"The GM made a ruling. {' '.join(changes)}"


def ruling_in_words(value: object) -> str:
    return yes_or_no(value) if isinstance(value, bool) else str(value).replace("_", " ")


SHARED_RULES: tuple[Rule[Any], ...] = (
    Rule(Session, "Start a session", start_session, tell_session, may_be_secret=False),
    notes.NOTE,
    notes.CLOSE,
    pages.PAGE,
    Rule(Rename, "Rename", rename, tell_rename, may_be_secret=False, may_be_secret_if=_moves_a_page),
    Rule(Merge, "Merge a duplicate", merge, tell_merge, may_be_secret=False, may_be_secret_if=_moves_a_page),
    Rule(Retire, "Dead or gone", retire, tell_retire),
    Rule(Return, "Return to play", bring_back, tell_return, for_retired=True),
)
