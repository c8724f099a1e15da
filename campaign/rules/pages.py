"""Pages. Any name has one, and a GM may describe it. A page is its name and has no id, so a link needs no action."""

from typing import Annotated

from msgspec import structs

from campaign.rules import limits
from campaign.rules.actions import Action
from campaign.rules.events import PageDescribed, PageMoved
from campaign.rules.fields import Name, Text, about
from campaign.rules.game import Rule
from campaign.rules.names import fold_name
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.refusals import Invalid
from campaign.rules.state import Described, State


class Describe(Action, frozen=True, tag="page"):
    """Describe a person, a faction, a thing or anything else that has a name. What is left out stays as it was."""

    name: Name
    text: Annotated[Text | None, about("Description", may_be_blank=True)] = None
    kind: Annotated[Name | None, about("Kind", "Any word: person, faction, thing, rumour.", may_be_blank=True)] = None
    aliases: Annotated[tuple[Name, ...] | None, about("Also called", "A link to one of these leads here.")] = None


def describe(scene: Scene[State], action: Describe) -> Decision:
    state = scene.state
    page = state.page_called(scene.find(action.name) or action.name)
    if scene.judging:
        return Decision(action)
    if fold_name(page) not in state.pages:
        if not state.has(page):
            _claim(scene, page, page, "name")
        if len((scene.secrets or state).pages) >= limits.PAGES:
            raise Invalid(f"A campaign holds at most {limits.PAGES:,} described pages.", "name")
    had = state.pages.get(fold_name(page), Described(page)).aliases
    aliases = had if action.aliases is None else tuple({fold_name(each): each for each in action.aliases}.values())
    added = tuple(each for each in aliases if each not in had)
    for alias in added:
        _claim(scene, alias, page, "aliases")
    dropped = tuple(each for each in had if each not in aliases)
    entry = "" if action.text is None else scene.line_id
    action = structs.replace(action, name=page)
    return Decision(action, [PageDescribed(page, entry, action.kind, added, dropped)])


def tell(play: Play[Describe], namer: Namer) -> str:
    page, text = play.action.name, play.action.text
    name = namer.name(page) if page in play.names else namer.page(page)
    if page in play.names and namer.withholds(page):
        return f"{name.capitalize()} was described."
    if text:
        return f"{name}: {text}"
    return f"The page of {name} was changed." if text is None else f"{name} no longer has this description."


def rename(scene: Scene[State], page: str, to: str) -> PageMoved:
    if not scene.judging:
        _claim(scene, to, page, "to")
    return PageMoved(page, to)


def merge(scene: Scene[State], duplicate: str, into: str) -> PageMoved:
    if scene.state.has(duplicate):
        raise Invalid(f"{into} is only a page. Merge it into {scene.name(duplicate)} instead.", "name")
    if fold_name(duplicate) == fold_name(into):
        raise Invalid(f"{duplicate} cannot be merged into itself.", "into")
    return PageMoved(duplicate, into)


def _claim(scene: Scene[State], name: str, page: str, field: str) -> None:
    """Refuse a name that belongs to another. One that has only been mentioned is free, and brings its mentions."""
    if any(bracket in name for bracket in ("[[", "]]")):
        raise Invalid("Give the name without its brackets.", field)
    state = scene.state
    other = state.page_called(name)
    if fold_name(other) != fold_name(page) and (state.has(other) or state.has_page(name)):
        raise Invalid(f"“{name}” already leads to {state.title(other)}. Merge the two if they are one.", field)
    scene.refuse_if_hidden(name, field, besides=page)


PAGE = Rule(Describe, "Describe a page", describe, tell, is_prose=True)
