"""What release 1.0 offered and the record no longer uses. Write nothing new against it."""

from typing import Any, NamedTuple

from django.db.models import Q

from campaign.journal.filters import Filters, required_by, search_words
from campaign.projections.index import Index
from campaign.projections.terms import CREDITS, KIND, STRUCK, USES, WORD, words
from campaign.rules.state import State

_FEW = 16


class Terms(NamedTuple):
    matching: Q
    """A condition on the model `Term`, whose rows are now each for a block of lines."""
    is_one: bool = False


def clauses(filters: Filters, state: State, index: Index | None = None, *, for_gm: bool) -> list[list[Any]]:
    """A line must have a term that matches one of each clause. With an index, it is `required_by`."""
    if index:
        return required_by(filters, state, index, for_gm=for_gm)
    found = [_naming(state, [place]) for place in (filters.place, *(filters.path or ())) if place]
    if filters.character:
        found.append(_any_of([CREDITS + filters.character]) if filters.counted else _naming(state, [filters.character]))
    if filters.kind:
        found.append(_any_of([KIND + filters.kind]))
    if filters.search.strip():
        marks = (WORD, STRUCK) if for_gm else (WORD,)
        found += [_beginning(word, marks, state) for word in search_words(filters.search)] or [[]]
    return found


def _beginning(word: str, marks: tuple[str, ...], state: State) -> list[Terms]:
    named = [each for each, name in state.names.items() if any(part.startswith(word) for part in words(name))]
    starts = [(mark + word).encode() for mark in marks]
    return [*(Terms(Q(term__gte=start, term__lt=start + b"\xff")) for start in starts), *_naming(state, named)]


def _naming(state: State, subjects: list[str]) -> list[Terms]:
    known = {state.canonical(subject) for subject in subjects if state.has(subject)}
    known.update([old for old, new in state.merged.items() if new in known])
    return _any_of([USES + each for each in known] + [CREDITS + each for each in known if each in state.characters])


def _any_of(wanted: list[str]) -> list[Terms]:
    terms = [term.encode(errors="replace") for term in wanted]
    return [Terms(Q(term=term), is_one=True) for term in terms] if len(terms) <= _FEW else [Terms(Q(term__in=terms))]
