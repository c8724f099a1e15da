"""The words that a game itself puts in a sentence, such as "got Lost between".

A trip has a dozen, and which of them a reader is told depends on what is secret. So they are one term together, a
phrase. A campaign has only a few hundred different ones, and a search reads through them all.
"""

from collections.abc import Collection
from functools import lru_cache
from typing import Any, NamedTuple

from campaign.projections.words import spellings
from campaign.rules.game import Rule
from campaign.rules.names import kind_of
from campaign.rules.play import Play, Voice
from campaign.rules.state import SECRET_ENTRANCE, State

NOBODY = "?"
"""Stands for every name, and is no word."""
_KNOWING_NOTHING = State()
_IN_THE_OPEN = Voice(lambda subject: NOBODY)
_WITHHOLDING = Voice(lambda subject: NOBODY if kind_of(subject) == "character" else _KNOWING_NOTHING.name(subject))
_NO_ENTRANCE = Voice(lambda subject: SECRET_ENTRANCE if kind_of(subject) == "entrance" else subject)


class Phrase(NamedTuple):
    always: Collection[str]
    if_named: Collection[str]
    """Said only to a reader who may hear every name in the entry."""
    if_withheld: Collection[str]

    def __str__(self) -> str:
        return "\n".join(" ".join(sorted(part)) for part in self)

    def without(self, words: Collection[str]) -> "Phrase":
        return Phrase(*([word for word in part if word not in words] for part in self))

    @classmethod
    def read(cls, text: str) -> "Phrase":
        return cls(*(part.split() for part in text.split("\n")))


def phrase_of(rule: Rule[Any], play: Play[Any]) -> Phrase:
    named = withheld = _words_of(rule.narrate(play, _IN_THE_OPEN))
    if {*map(kind_of, play.names)} - {"character"}:
        withheld = _words_of(rule.narrate(play, _WITHHOLDING))
    return Phrase(named & withheld, named - withheld, withheld - named)


def unsaid_places(rule: Rule[Any], play: Play[Any]) -> set[str]:
    """Those that its sentence leaves out, for a reader who may not hear of the entrance that it names."""
    if "entrance" not in map(kind_of, play.names):
        return set()
    sentence = rule.narrate(play, _NO_ENTRANCE)
    return {subject for subject in play.names if kind_of(subject) == "place" and subject not in sentence}


def _words_of(sentence: str) -> set[str]:
    return set().union(*map(_spellings, sentence.split()))


@lru_cache(maxsize=8192)
def _spellings(word: str) -> set[str]:
    return spellings(word) - {NOBODY, ".", ",", ":"}
