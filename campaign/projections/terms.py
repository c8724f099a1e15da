"""What a line can be found by. Names are indexed as ids, so that renames and secrets need no new index."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from campaign.projections.phrases import Phrase, phrase_of, unsaid_places
from campaign.projections.words import LONGEST_WORD as LONGEST_WORD
from campaign.projections.words import spellings
from campaign.projections.words import words as words
from campaign.rules import links
from campaign.rules.actions import Merge, Note, Rename
from campaign.rules.fields import fields_of
from campaign.rules.game import Game, Rule
from campaign.rules.play import Play

KIND, USES, INTRODUCES, CREDITS, WORD, STRUCK = "#", "@", "!", "+", "w", "x"
ABOUT = "&"
"""A note has this beside USES, so that those on a busy place are found without reading its every trip."""
UNSAID = "^"
"""In place of USES, where to find the line under a place would tell a player that it has a Secret entrance."""
VOCABULARY = "~"
"""Begins the terms of which there are so few that a search reads each one."""
PHRASE, FORMERLY = VOCABULARY + "p", VOCABULARY + "f"
LONGEST_PHRASE = 400
"""In bytes. PostgreSQL refuses a term of much over 2,000."""


def terms_of(game: Game[Any], play: Play[Any], credited: str, *, retracted: bool) -> set[str]:
    terms = {KIND + play.action.name_of()}
    unsaid = unsaid_places(game.rule_for(play.action), play)
    terms.update((CREDITS if each in credited else UNSAID if each in unsaid else USES) + each for each in play.names)
    written = {word for text in _free_text(game, play) if text for word in spellings(text)}
    terms.update(WORD + word for word in written)
    if isinstance(play.action, Rename | Merge):
        given_up = play.names[play.action.name]
        written |= spellings(given_up) | spellings(getattr(play.action, "to", ""))
        terms.update([] if retracted else [f"{FORMERLY}{play.action.name} {given_up}"])
    if isinstance(play.action, Note):
        terms.update(ABOUT + subject for subject in play.names)
    if play.names or not isinstance(play.action, Note):
        terms.update(_told_terms(phrase_of(game.rule_for(play.action), play).without(written)))
    if play.introduced:
        terms.add(INTRODUCES + play.introduced)
        # No state holds this name any more, yet the GM must find the entry to restore it.
        terms.update(STRUCK + word for word in spellings(play.names[play.introduced]) if retracted)
    return terms


def _told_terms(phrase: Phrase) -> Iterator[str]:
    """Figures would make every phrase a new one, so they are words of their own."""
    usual = [word for word in phrase.always if not word.isdigit()]
    yield from (WORD + word for word in phrase.always if word.isdigit())
    if len(" ".join(usual).encode()) > LONGEST_PHRASE:
        yield from (WORD + word for word in usual)
        usual = []
    yield PHRASE + str(phrase._replace(always=usual))


def _free_text(game: Game[Any], play: Play[Any]) -> Iterator[str | None]:
    rule = game.rule_for(play.action)
    yield from (play.note, play.overrule)
    yield from (source.get(key) for source in (play.result, play.detail) for key in rule.searchable)
    if isinstance(play.action, Note):
        yield links.written(play.action.text, play.names, lambda subject: " ")
    if isinstance(play.action, Note | Rename):
        return
    for attribute in _text_fields(rule):
        value = getattr(play.action, attribute)
        # A name is found through its id, for as long as it is the name, and by whoever may hear it.
        if not (value in play.names or (play.introduced and value == play.names[play.introduced])):
            yield from value if isinstance(value, tuple) else [value]


@cache
def _text_fields(rule: Rule[Any]) -> list[str]:
    action: type = rule.action
    return [field.attribute for field in fields_of(action) if field.kind in ("name", "text")]
