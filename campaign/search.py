"""Turns what a reader asks of the journal into conditions on its lines. A search is a scan of their terms."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from django.db.models import Q, QuerySet

from campaign.log.codec import Codec
from campaign.models import Line
from campaign.projections import lines
from campaign.projections.terms import (
    CREDITS,
    IF_NAMED,
    IF_PRIVY,
    LABELS,
    LINKS,
    SPELLS,
    UNSAID,
    USES,
    asked_for,
    name_key,
    name_spellings,
)
from campaign.rules.actor import Actor
from campaign.rules.names import fold_name, kind_of
from campaign.rules.refusals import UNSTORABLE, Invalid
from campaign.rules.state import State
from campaign.rules.text import MASKS

LONGEST_SEARCH = 200
MOST_WORDS = 20
_FEW = 6
"""So many terms are quicker to look for one by one than with a regular expression."""
_NOTHING = Q(uid__in=[])
_PROSE = Q(action__in=("note", "page"))


@dataclass(frozen=True, slots=True)
class Filters:
    session: int | None = None
    character: str | None = None
    place: str | None = None
    path: tuple[str, str] | None = None
    counted: bool = False
    """Only the standing entries that add to `character`'s count."""
    kind: str | None = None
    except_kind: str | None = None
    search: str = ""
    batch: str | None = None
    disputed: bool = False
    relearning: bool = False
    """With `counted` on a `path`: only the entry that last made them begin again, and those since."""
    about: str | None = None
    """Only the entries that link to this page or describe it, and the notes about it."""
    in_play: bool = False
    """With `character` or `place`: only what befell them or happened there, and not what is merely said of them."""
    standing: bool = False
    """Leave out what is struck out."""


class Search:
    def __init__(self, visible: QuerySet[Line], state: State, codec: Codec, reader: Actor) -> None:
        """The lines and the state are the reader's, so a name that is hidden from them matches nothing."""
        self._visible, self._state, self._codec, self._for_gm = visible, state, codec, reader.is_gm
        self._author = reader.id

    def matching(self, filters: Filters) -> QuerySet[Line]:
        if not self._for_gm and (filters.batch or filters.disputed):
            return self._visible.none()
        found = [self._at([place]) for place in filters.path or ()]
        if filters.place:
            found.append(self._at([filters.place]) | (_NOTHING if filters.in_play else self._linking([filters.place])))
        if filters.in_play:
            found.append(~_PROSE)
        if filters.batch:
            found.append(Q(batch=UNSTORABLE.sub("\ufffd", filters.batch)) & ~Q(batch=""))
        else:
            found.append(Q(collapsed=False))
        if filters.standing:
            found.append(Q(retracted=False))
        if filters.disputed:
            found.append(Q(disputed=True))
        if filters.session is not None:
            found.append(Q(session=filters.session))
        if filters.kind:
            found.append(Q(action=UNSTORABLE.sub("\ufffd", filters.kind)))
        if filters.except_kind:
            found.append(~Q(action=filters.except_kind))
        if filters.character:
            linking = _NOTHING if filters.counted or filters.in_play else self._linking([filters.character])
            found.append(self._naming([filters.character], counted=filters.counted) | linking)
        if filters.about:
            found.append(_PROSE & self._naming([filters.about]) | self._linking([filters.about]))
        if filters.search.strip():
            words = search_words(filters.search)
            found += [self._saying(word) | self._dated(words, at) for at, word in enumerate(words)] or [_NOTHING]
        return self._visible.filter(*found)

    def linked_names(self) -> set[str]:
        """Each spelling of a name with no id, in the standing texts that this reader may read."""
        rows, names = self._standing, set[str]()
        named, own = rows.exclude(self._naming_a_secret), rows.filter(lines.by_author(self._author))
        readable = (
            {("", IF_NAMED, IF_PRIVY): rows} if self._for_gm else {("",): rows, (IF_NAMED,): named, (IF_PRIVY,): own}
        )
        for marks, found in readable.items():
            starts = tuple(mark + SPELLS for mark in marks)
            columns = found.filter(subjects__contains=starts[0]).values_list("subjects", flat=True)
            terms = {term for column in columns.iterator() for term in column.split()}
            names.update(unquote(term.partition(SPELLS)[2]) for term in terms if term.startswith(starts))
        return names

    def links_to_any_name(self) -> bool:
        return self._standing.filter(self._readable(lambda mark: Q(subjects__contains=mark + SPELLS))).exists()

    @property
    def _standing(self) -> QuerySet[Line]:
        return self._visible.filter(retracted=False)

    def _saying(self, word: str) -> Q:
        """Finds the beginning of a word in what was typed, in names past and present, and in what the game says."""
        named = [subject for subject, spelt in self._names if any(each.startswith(word) for each in spelt)]
        start = f" {word}"
        found = Q(words__contains=start) | self._at(named) | self._linking(named) | self._labelled(word)
        if self._for_gm:
            return found | Q(words_if_named__contains=start) | Q(gm_words__contains=start)
        found, secret = found | self._masked(word), self._naming_a_secret
        found |= Q(gm_words__contains=start) & lines.by_author(self._author)
        return found | Q(words_if_named__contains=start) & ~secret | Q(words_if_withheld__contains=start) & secret

    def _linking(self, targets: Collection[str]) -> Q:
        """An id also stands for its name, which a text may have linked to before it was anyone's."""
        ids = self._ids_of([*targets])
        names = {*map(self._state.name, ids), *(each for each in targets if each not in ids)}
        if names:
            pages = {*map(fold_name, (*targets, *ids))}
            names.update(alias for alias in self._state.aliases if fold_name(self._state.page_called(alias)) in pages)
        keys = ids | {*map(name_key, names)}
        return self._readable(lambda mark: _any_of([mark + LINKS + key for key in keys]))

    def _labelled(self, word: str) -> Q:
        """Finds a link's own words, for whoever may follow it."""
        found = Q(subjects__contains=LABELS + word)
        if self._for_gm:
            return found
        term = f"{LABELS}{re.escape(word)}[^ {LABELS}]*{LABELS}{self._known_ids} "
        return found & self._readable(lambda mark: Q(subjects__regex=mark + term))

    def _masked(self, word: str) -> Q:
        """Finds the words that stand for a link which this reader may not follow."""
        kinds = "".join(kind[0] for kind, mask in MASKS.items() if f" {word}" in f" {mask}")
        term = f"{LINKS}(?=[{kinds}])(?!{self._known_ids} )"
        return self._readable(lambda mark: Q(subjects__regex=mark + term)) if kinds else _NOTHING

    def _readable(self, having: Callable[[str], Q]) -> Q:
        """A term of a text counts only where this reader may read it, which the mark before it says."""
        if self._for_gm:
            return having("")
        if_named, if_privy = having(IF_NAMED) & ~self._naming_a_secret, having(IF_PRIVY) & lines.by_author(self._author)
        return having("") & (having(" ") | if_named | if_privy)

    def _dated(self, words: list[str], at: int) -> Q:
        """Finds a word in the game's date. A small number counts only beside its neighbour there, as in "1 Rova"."""
        if len(words[at]) > 2 or not words[at].isdigit():
            runs = [words[at : at + 1]]
        else:
            runs = [pair for pair in (words[at - 1 : at + 1], words[at : at + 2]) if len(pair) == 2]
        found = _NOTHING
        for run in runs:
            text = f" {' '.join(run)}{' ' if run[-1].isdigit() else ''}"
            own = Q(date__contains=text)
            found |= own if self._for_gm else own & Q(table_timing="") | Q(table_date__contains=text)
        return found

    def _at(self, subjects: list[str]) -> Q:
        """With the lines about a place's entrances, as far as this reader may know of them."""
        found = self._naming(subjects)
        unsaid = [UNSAID + each for each in self._ids_of(subjects) if kind_of(each) == "place"]
        if unsaid and self._state.every("entrance"):
            found |= _any_of(unsaid) if self._for_gm else _any_of(unsaid) & ~self._naming_a_secret
        return found

    def _naming(self, subjects: list[str], *, counted: bool = False) -> Q:
        known = self._ids_of(subjects)
        credits = [CREDITS + each for each in known if kind_of(each) == "character"]
        return _any_of(credits if counted else credits + [USES + each for each in known])

    def _ids_of(self, subjects: list[str]) -> set[str]:
        """With those of whatever was merged into them."""
        state = self._state
        known = {state.canonical(subject) for subject in subjects if state.has(subject)}
        return known | {old for old, new in state.merged.items() if new in known}

    @cached_property
    def _naming_a_secret(self) -> Q:
        """The line names something that this reader may not hear named."""
        return Q(subjects__regex=f"{USES}(?!{self._known_ids} )")

    @cached_property
    def _known_ids(self) -> str:
        return _alternatives(self._ids_of([*self._state.names]))

    @cached_property
    def _names(self) -> list[tuple[str, set[str]]]:
        """The words of each name, and of each that a rename or a merge has given up."""
        names = [*self._state.names.items()]
        renamings = self._visible.filter(action__in=("rename", "merge"), retracted=False)
        for text, version in renamings.values_list(lines.of_its_entry("play"), "version"):
            play = self._codec.play(text, version)
            if play.action.name in play.names:
                names.append((play.action.name, play.names[play.action.name]))
        # A page has no id, so its links keep the name that they were typed with, and read as today's.
        renamed = {today for former in self._state.aliases if (today := self._state.name_today(former)) != former}
        names += [(page, page) for page in renamed if not self._state.named(page)]
        return [(subject, name_spellings(name)) for subject, name in names]


def search_words(search: str) -> list[str]:
    """Quotes, an ampersand and the like are looked for only by themselves."""
    if len(search) > LONGEST_SEARCH:
        raise Invalid(f"A search may be at most {LONGEST_SEARCH} characters long.", "search")
    found = asked_for(UNSTORABLE.sub("\ufffd", search))
    if len(set(found)) > MOST_WORDS:
        raise Invalid(f"A search may have at most {MOST_WORDS} words.", "search")
    words = [word for word in found if word != "+" and not unicodedata.category(word[0]).startswith("P")] or found
    return words if len(words) <= MOST_WORDS else list(dict.fromkeys(words))


def _any_of(terms: Collection[str]) -> Q:
    if len(terms) > _FEW:
        return Q(subjects__regex=f"{_alternatives(terms)} ")
    return Q(*(("subjects__contains", f"{term} ") for term in terms), _connector=Q.OR) or _NOTHING


def _alternatives(terms: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(terms)))})"
