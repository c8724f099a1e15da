"""The names in a sheet: splitting lists of them, reading one as another, and spotting two that may be one."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping

from rapidfuzz import fuzz, process

from campaign.exchange.imports.preview import Ask, Question
from campaign.exchange.sheets.vocabulary import Vocabulary
from campaign.rules.fields import REFERENCES, Field
from campaign.rules.names import fold_name
from campaign.rules.refusals import Invalid, quoted
from campaign.rules.sheet_hints import Request

SEPARATOR = re.compile(r"([,;&+\n，、；]|(?<!\S)and(?!\S))", re.IGNORECASE)
FULL_STOP = re.compile(r"[^.]*[^.\s]{4}\.")  # and not that of "Jr." or "P.J."
MOST_PARTS_IN_A_NAME = 4
EVERYONE = {"all", "everyone", "everybody", "party", "the party", "whole party", "the whole party", "group"}
ALL_BUT = re.compile(r"(.{3,20}?),? \(?(?:but|except(?: for)?|bar|minus|without|apart from|-) (.+?)\)?", re.IGNORECASE)
WIKI_LINK = re.compile(r"\[\[ *([^\[\]|]*[^\[\]| ]) *(?:\|[^\[\]]*)?\]\]")
UNCERTAIN = re.compile(r"[?？]\)?$")
ALIKE = 75  # out of 100: one slip in four letters


class Unnamed(Invalid):
    """A row names nobody, which the GM can mend for all such rows at once."""


def split_names(cell: str, known: Container[str] = ()) -> list[str]:
    """Split on commas, semicolons, "&", "+" and "and", except inside a known name. Those are given folded."""
    pieces = SEPARATOR.split(cell)  # names at the even places, separators between
    names, start = [], 0
    while start < len(pieces):
        ends = range(min(len(pieces), start + 2 * MOST_PARTS_IN_A_NAME - 1), start + 1, -2)
        end = next((end for end in ends if fold_name("".join(pieces[start:end])) in known), start + 1)
        names.append(" ".join("".join(pieces[start:end]).split()))
        start = end + 1
    return [name for name in names if name]


class Spellings:
    """Turns the names in a row into the campaign's."""

    def __init__(self, vocabulary: Vocabulary, known: Iterable[str], merges: Mapping[str, str], party: str) -> None:
        self.vocabulary = vocabulary
        self.known = {fold_name(name) for name in (*known, *merges)}
        self.merges = {fold_name(name): into for name, into in merges.items()}
        self.party = party
        self.merged: set[str] = set()
        self._met = set(self.known)

    def meet(self, request: Request) -> None:
        """Note whom a row names, since other rows may then join those names with a slash."""
        if isinstance(who := request.get("who"), str):
            self._met |= {fold_name(name) for name in split_names(who, self.known) if "/" not in name}

    def spell(self, request: Request, row: str) -> Request:
        spelt = dict(request)
        for name, field in self.vocabulary.actions[request["action"]].items():
            value = request.get(name)
            if name == "who" and not isinstance(value, list) and self._means_the_party(field, value):
                value = self._the_party(value, row)
            elif name == "who" and isinstance(value, str) and (others := self._all_but(field, value, row)):
                spelt[name] = others
                continue
            if not isinstance(value, str) or value == field.word:
                continue
            if field.many:
                spelt[name] = [self._merged(each) for each in self._split(value)]
            elif field.kind == "character":
                spelt[name] = self._merged(self._only_one(field, value))
            elif self._kind_of(request["action"], field):
                spelt[name] = self._merged(value)
        return spelt

    def mentions(self, request: Request) -> Iterator[tuple[str, str, str]]:
        """The field, kind and name of every character, place and space in a request that has been spelt."""
        for name, field in self.vocabulary.actions[request["action"]].items():
            if (value := request.get(name)) and (kind := self._kind_of(request["action"], field)):
                names = value if isinstance(value, list) else [value]
                yield from ((name, kind, each) for each in names if each != field.word)

    def _kind_of(self, action: str, field: Field) -> str:
        if field.kind in REFERENCES:
            return field.kind
        if field.name == "name" and action in ("character", "place"):
            return action
        return "space" if field.name in self.vocabulary.hints.space_fields and action != "rename" else ""

    def _means_the_party(self, field: Field, value: str | None) -> bool:
        if value is None:
            return field.required
        return field.many and fold_name(value) in EVERYONE and fold_name(value) not in self.known

    def _all_but(self, field: Field, value: str, row: str) -> list[str]:
        """Who is meant by "all but Brune", if that is what the cell says."""
        match = ALL_BUT.fullmatch(value)
        if not match or fold_name(value) in self.known or not self._means_the_party(field, match[1]):
            return []
        party = {fold_name(name): name for name in map(self._merged, self._split(self._the_party(value, row)))}
        absent = {fold_name(name): name for name in map(self._merged, self._split(match[2]))}
        if strangers := [name for key, name in absent.items() if key not in party]:
            raise Invalid(f"{quoted(strangers[0])} is not one of the party, so cannot be left out of it.", "who")
        if party.keys() <= absent.keys():
            raise Invalid(f"{quoted(value)} leaves nobody.", "who")
        return [name for key, name in party.items() if key not in absent]

    def uncertain_name(self, request: Request) -> str:
        """A name in a request that has been spelt, if the sheet marks it as uncertain: "?", or "Mill?"."""
        names = (name for _, _, name in self.mentions(request))
        return next((name for name in names if UNCERTAIN.search(name) and fold_name(name) not in self.known), "")

    def _the_party(self, value: str | None, row: str) -> str:
        if self.party:
            return self.party
        if value is None:
            raise Unnamed("The row does not say who.", "who")
        text = f"Row {row} says {quoted(value)}. Who is in the party? Give every name, with commas between."
        raise Ask(Question("party", text))

    def _split(self, value: str) -> list[str]:
        """A slash may be part of one name, so it parts only those that are each known without it."""
        names = []
        for name in split_names(value, self.known):
            parts = [part.strip() for part in name.split("/")]
            several = fold_name(name) not in self.known and all(fold_name(part) in self._met for part in parts)
            names += parts if several else [name]
        return names

    def _only_one(self, field: Field, value: str) -> str:
        names = self._split(value)
        if len(names) != 1:
            raise Invalid(f"“{field.name}” takes one character here, not {len(names)}. Give each a row.", field.name)
        return names[0]

    def _merged(self, name: str) -> str:
        if (link := WIKI_LINK.fullmatch(name)) and fold_name(name) not in self.known:
            name = link[1]
        if FULL_STOP.fullmatch(name) and fold_name(name) not in self.known:
            name = name.removesuffix(".")
        passed = set()
        while (key := fold_name(name)) in self.merges and key not in passed:
            passed.add(key)
            name = self.merges[key]
        self.merged |= passed
        return name


def likely_the_same(name: str, others: Iterable[str]) -> list[str]:
    """The names that differ from this one by a slip, or of which one has all the words of the other."""
    found = process.extract(name, list(others), scorer=fuzz.token_set_ratio, processor=_plain, score_cutoff=50, limit=9)
    return [other for other, _, _ in found if _alike(_plain(name), _plain(other))][:3]


def _plain(name: str) -> str:
    return " ".join(re.findall(r"\w+", fold_name(name).replace("'", ""))).removeprefix("the ")


def _alike(one: str, other: str) -> bool:
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return False
    words, other_words = set(one.split()), set(other.split())
    if words <= other_words or other_words <= words or one.replace(" ", "") == other.replace(" ", ""):
        return True
    # Shared words would make "North Gate" look like "South Gate", so only the rest are compared.
    shared = words & other_words
    rest = (" ".join(each for each in name.split() if each not in shared) for name in (one, other))
    return fuzz.ratio(*rest) >= ALIKE
