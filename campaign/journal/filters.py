"""Turns what a reader asks for into terms of the journal's index."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from campaign.projections.index import Clause, Fit, Index
from campaign.projections.phrases import Phrase
from campaign.projections.terms import ABOUT, CREDITS, FORMERLY, KIND, PHRASE, STRUCK, UNSAID, USES, VOCABULARY, WORD
from campaign.projections.words import asked_for, name_spellings
from campaign.rules.names import kind_of
from campaign.rules.refusals import Invalid
from campaign.rules.state import State
from campaign.rules.values import UNSTORABLE

LONGEST_SEARCH = 200
MOST_WORDS = 20


@dataclass(frozen=True, slots=True)
class Filters:
    session: int | None = None
    character: str | None = None
    place: str | None = None
    path: tuple[str, str] | None = None
    counted: bool = False
    """Only the standing entries that add to `character`'s count."""
    kind: str | None = None
    search: str = ""
    batch: str | None = None
    disputed: bool = False
    relearning: bool = False
    """With `counted` on a `path`: only the entry that last made them begin again, and those since."""
    about: str | None = None
    """Only the notes about this character or place."""
    standing: bool = False
    """Leave out what is struck out."""


def required_by(filters: Filters, state: State, index: Index, *, for_gm: bool) -> list[Clause]:
    """`state` is the reader's, so a name hidden from them matches nothing."""
    asking = _Asking(state, index, for_gm)
    found = [asking.at([place]) for place in (filters.place, *(filters.path or ())) if place]
    if filters.character:
        found.append([asking.naming([filters.character], counted=filters.counted)])
    if filters.about:
        found.append([Fit({ABOUT + each for each in asking.ids_of([filters.about])})])
    if filters.kind:
        found.append([Fit({KIND + filters.kind})])
    if filters.search.strip():
        found += [asking.beginning(word) for word in search_words(filters.search)] or [[]]
    return [[terms for terms in clause if terms.any_of] for clause in found]


def search_words(search: str) -> list[str]:
    if len(search) > LONGEST_SEARCH:
        raise Invalid(f"A search may be at most {LONGEST_SEARCH} characters long.", "search")
    found = list(dict.fromkeys(asked_for(UNSTORABLE.sub("\ufffd", search))))
    if len(found) > MOST_WORDS:
        raise Invalid(f"A search may have at most {MOST_WORDS} words.", "search")
    return found


class _Asking:
    def __init__(self, state: State, index: Index, for_gm: bool) -> None:
        self.state, self.index, self.for_gm = state, index, for_gm

    def beginning(self, word: str) -> Clause:
        """Finds a word in what was written, in the names, past and present, and in what the game says."""
        written = self.index.beginning(WORD + word) | (self.index.beginning(STRUCK + word) if self.for_gm else set())
        named = [subject for subject, name in self._names if _begins_one(word, name_spellings(name))]
        always, if_named, if_withheld = (
            {term for term, parts in self._phrases.items() if f" {word}" in parts[part]} for part in range(3)
        )
        secrets = self._secrets if if_named or if_withheld else set()
        said = [Fit(if_named, unless=secrets), Fit(if_withheld if secrets else (), given=secrets)]
        return [Fit(written | always), *self.at(named), *said]

    def at(self, subjects: list[str]) -> Clause:
        """With the lines about a place's entrances, as far as this reader may know of them."""
        found = [self.naming(subjects)]
        unsaid = {UNSAID + each for each in self.ids_of(subjects) if kind_of(each) == "place"}
        if unsaid and "entrance" in map(kind_of, self.state.names):
            found.append(Fit(unsaid, unless=self._secrets))
        return found

    def naming(self, subjects: list[str], *, counted: bool = False) -> Fit:
        known = self.ids_of(subjects)
        credits = {CREDITS + each for each in known if kind_of(each) == "character"}
        return Fit(credits if counted else credits | {USES + each for each in known})

    def ids_of(self, subjects: list[str]) -> set[str]:
        """With those of whatever was merged into them."""
        known = {self.state.canonical(subject) for subject in subjects if self.state.has(subject)}
        return known | {old for old, new in self.state.merged.items() if new in known}

    @cached_property
    def _secrets(self) -> set[str]:
        """The terms of whatever this reader may not hear named."""
        used = () if self.for_gm else self.index.beginning(USES)
        return {term for term in used if not self.state.has(term.removeprefix(USES))}

    @cached_property
    def _vocabulary(self) -> set[str]:
        return self.index.beginning(VOCABULARY)

    @cached_property
    def _names(self) -> list[tuple[str, str]]:
        former = (term.removeprefix(FORMERLY).partition(" ") for term in self._vocabulary if term.startswith(FORMERLY))
        return [*self.state.names.items(), *((subject, name) for subject, _, name in former)]

    @cached_property
    def _phrases(self) -> dict[str, list[str]]:
        """The three parts of each, with a space before every word."""
        found = {term: Phrase.read(term.removeprefix(PHRASE)) for term in self._vocabulary if term.startswith(PHRASE)}
        return {term: [" ".join(["", *part]) for part in phrase] for term, phrase in found.items()}


def _begins_one(word: str, among: Iterable[str]) -> bool:
    return any(each.startswith(word) for each in among)
