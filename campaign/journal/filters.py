"""Turns what a reader asks for into terms of the journal's index."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Q

from campaign.projections.terms import CREDITS, KIND, STRUCK, USES, WORD, words
from campaign.rules.refusals import Invalid
from campaign.rules.state import State
from campaign.rules.values import UNSTORABLE

LONGEST_SEARCH = 200
MOST_WORDS = 20
_FEW = 16


class Terms(NamedTuple):
    matching: Q
    is_one: bool = False
    """One term's lines come out of the index in story order. Those of several have to be sorted."""


Clause = list[Terms]
"""A line must have a term that matches one of these. None at all matches nothing."""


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


def clauses(filters: Filters, state: State, *, for_gm: bool) -> list[Clause]:
    """`state` is the reader's, so a name hidden from them matches nothing."""
    found = [_naming(state, [place]) for place in (filters.place, *(filters.path or ())) if place]
    if filters.character:
        found.append(_any_of([CREDITS + filters.character]) if filters.counted else _naming(state, [filters.character]))
    if filters.kind:
        found.append(_any_of([KIND + filters.kind]))
    if filters.search.strip():
        marks = (WORD, STRUCK) if for_gm else (WORD,)
        found += [_beginning(word, marks, state) for word in _search_words(filters.search)] or [[]]
    return found


def _search_words(search: str) -> list[str]:
    if len(search) > LONGEST_SEARCH:
        raise Invalid(f"A search may be at most {LONGEST_SEARCH} characters long.", "search")
    found = list(dict.fromkeys(words(UNSTORABLE.sub("\ufffd", search))))
    if len(found) > MOST_WORDS:
        raise Invalid(f"A search may have at most {MOST_WORDS} words.", "search")
    return found


def _beginning(word: str, marks: tuple[str, ...], state: State) -> Clause:
    named = [each for each, name in state.names.items() if any(part.startswith(word) for part in _name_words(name))]
    starts = [(mark + word).encode() for mark in marks]
    return [*(Terms(Q(term__gte=start, term__lt=start + b"\xff")) for start in starts), *_naming(state, named)]


_name_words = lru_cache(maxsize=8192)(words)


def _naming(state: State, subjects: list[str]) -> Clause:
    known = {state.canonical(subject) for subject in subjects if state.has(subject)}
    known.update([old for old, new in state.merged.items() if new in known])
    return _any_of([USES + each for each in known] + [CREDITS + each for each in known if each in state.characters])


def _any_of(wanted: list[str]) -> Clause:
    terms = [term.encode(errors="replace") for term in wanted]
    return [Terms(Q(term=term), is_one=True) for term in terms] if len(terms) <= _FEW else [Terms(Q(term__in=terms))]
