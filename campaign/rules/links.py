"""Links as they are typed and as they are stored: with an id for a name, so as to follow a rename and keep a secret."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from campaign.rules.names import fold_name
from campaign.rules.state import State

LINK = re.compile(r"(!?)\[\[([^\[\]\n]{1,500})\]\]")
_LINK_AND_POSSESSIVE = re.compile(LINK.pattern + "(['’]s)?")
ID = re.compile(r"[cpe][0-9a-f]{12}")
PICTURE = re.compile(r"\.(?:png|jpe?g|gif|webp|svg|avif|bmp|pdf|mp[34]|webm|ogg|wav)\Z", re.IGNORECASE)
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f])+")
_BREAK = re.compile(r"[.,;:!?|%<]|\n\s*\n")
_EMPHASIS = re.compile(r"(?<=\s)[*_~`]+(?=\w)"), re.compile(r"(?<=[^\W_])[*_~`]+(?=\s)")


class Brackets(NamedTuple):
    """What stands between [[ and ]]."""

    name: str
    heading: str
    bar: str
    words: str

    @classmethod
    def of(cls, inside: str) -> "Brackets":
        target, bar, words = inside.partition("|")
        if bar and target.endswith("\\"):
            target, bar = target[:-1], "\\|"
        path, mark, heading = target.partition("#")
        *folders, name = path.strip().removesuffix(".md").rstrip("/").split("/")
        return cls((folders[-1] if folders and name == "index" else name).strip(), mark + heading, bar, words)

    def to(self, name: str) -> str:
        return f"[[{name}{self.heading}{self.bar}{self.words}]]"


class Linker:
    """Turns what one author types into what is stored. It knows only the names that they know."""

    def __init__(self, table: State, *known: State, bare_names: bool = True) -> None:
        """A name is looked for in each of the `known` states in turn. `table` is what the players share."""
        self._table, self._known, self._bare_names = table, known, bare_names
        self.linked: dict[str, str] = {}
        """The name of each id that it has stored."""

    def stored(self, typed: str) -> str:
        """A name that the author does not know stays as it was typed, and so is never masked."""
        pieces, at = [], 0
        for link in LINK.finditer(typed):
            pieces += [self._bare(typed[at : link.start()]), self._link(link)]
            at = link.end()
        return "".join([*pieces, self._bare(typed[at:])])

    def relinks(self, stored: Iterable[str]) -> dict[str, str]:
        """What each link of these texts, which an earlier release left as typed, would have been stored as."""
        found = {link[0]: link for text in stored for link in LINK.finditer(text) if not ID.fullmatch(link[2])}
        return {was: now for was, link in found.items() if (now := self._link(link)) != was}

    def _link(self, link: re.Match[str]) -> str:
        mark, inside = link.groups()
        if inside.startswith("\\"):
            return link[0]
        if subject := self.subject_called(inside):
            return mark + self._plain_link(subject, inside.strip())
        parts = Brackets.of(inside)
        if PICTURE.search(parts.name):
            return masked if (masked := self._bare(parts.name)) != parts.name else link[0]
        # A name may itself hold a slash or a hash.
        if subject := self.subject_called(inside.partition(parts.bar)[0] if parts.bar else ""):
            parts = parts._replace(heading="")
        subject = subject or self.subject_called(parts.name)
        words = self._bare(parts.words)
        if words.count("[[") == words.count(f"[[{subject}"):
            return mark + parts.to(subject) if subject else link[0]
        # Its words name another secret, and links do not nest.
        own = re.compile(r"(\[\[.*?\]\])|[^\s\[](?:[^\[]*[^\s\[])?")
        return own.sub(lambda each: each[1] or parts._replace(words=each[0]).to(subject or parts.name), words)

    def subject_called(self, name: str) -> str | None:
        name = name.strip()
        for state in self._known:
            if state.has(name) or state.named(name):
                return self._use(state.canonical(name if state.has(name) else state.page_called(name)))
            # That the Masked Man is Amiel may be all of the secret, and then the link must not lead players to him.
            subject = state.page_called(name)
            if state.has(subject) and (subject in self._hidden or subject == self._table.page_called(name)):
                return self._use(subject)
        return self._use(entrance) if (entrance := self._entrances.get(fold_name(name))) else None

    def _use(self, subject: str) -> str:
        self.linked[subject] = next(state.name(subject) for state in self._known if state.has(subject))
        return subject

    @cached_property
    def _hidden(self) -> set[str]:
        hidden = self._table.hidden_from(())
        for state in self._known:
            if state is not self._table:
                hidden = hidden | state.hidden_from(()) | (state.names.keys() - self._table.names.keys())
        return hidden

    @cached_property
    def _entrances(self) -> dict[str, str]:
        """Of two with one name, one that the players know is meant."""
        found = [(each, state.name(each)) for state in self._known for each in state.every("entrance")]
        return {fold_name(name): each for each, name in sorted(found, key=lambda pair: pair[0] not in self._hidden)}

    @cached_property
    def _sought(self) -> dict[str, dict[tuple[str, ...], tuple[str, str]]]:
        """The hidden names, former names and aliases, with their ids, by first word and then by all, longest first."""
        hidden = self._hidden if self._bare_names else ()
        names = [(state.names[each], each) for state in self._known for each in hidden if each in state.names]
        for state in self._known if hidden else ():
            aliased = ((page, state.page_called(page.name)) for page in state.pages.values() if page.aliases)
            names += [(alias, each) for page, each in aliased if each in hidden for alias in page.aliases]
            former = ((name, state.canonical(whose)) for name, whose in state.former_names.items())
            names += [(name, each) for name, each in former if each in hidden and not state.named(name)]
        found: dict[str, dict[tuple[str, ...], tuple[str, str]]] = {}
        for name, subject in sorted(names, key=lambda pair: (-len(pair[0]), pair)):
            namesakes = (*self._table.named(name), self._entrances.get(fold_name(name), subject))
            if (words := tuple(map(fold_name, _WORD.findall(name)))) and self._hidden.issuperset(namesakes):
                found.setdefault(words[0], {}).setdefault(words, (name, subject))
        return found

    def _bare(self, typed: str) -> str:
        """With a link for each hidden name that has no backslash before it."""
        if not (typed and self._sought):
            return typed
        words = list(_WORD.finditer(typed))
        folded = [fold_name(word[0]) for word in words]
        pieces, at = [], 0
        for index, first in enumerate(folded):
            if first not in self._sought or (start := words[index].start()) < at:
                continue
            for length in self._lengths[first]:
                run = tuple(folded[index : index + length])
                name, subject = self._sought[first].get(run, ("", ""))
                if name and _spells(said := typed[start : (end := words[index + len(run) - 1].end())], name):
                    openly = typed[start - 1 : start] == "\\"
                    link = f"[[\\{' '.join(said.split())}]]" if openly else self._plain_link(subject, name)
                    # Of "**Viper** Den", the stars that are inside the name go around the link.
                    opening, closing = ("" if openly else "".join(each.findall(said)) for each in _EMPHASIS)
                    pieces += [typed[at : start - openly], opening, link, closing]
                    at = end
                    break
        return "".join([*pieces, typed[at:]])

    def _plain_link(self, subject: str, name: str) -> str:
        """An alias keeps its own words."""
        is_alias = any(state.is_alias(name) for state in self._known)
        return f"[[{self._use(subject)}|{name}]]" if is_alias else f"[[{self._use(subject)}]]"

    @cached_property
    def _lengths(self) -> dict[str, list[int]]:
        return {first: sorted({*map(len, names)}, reverse=True) for first, names in self._sought.items()}


def _spells(said: str, name: str) -> bool:
    """Whether the same words are that name: with its own capitals if it is one word, and with no full stop between."""
    if " " not in name and [each.isupper() for each in said if each.isalpha()] != [
        each.isupper() for each in name if each.isalpha()
    ]:
        return False
    return set(_BREAK.findall(said)) <= set(_BREAK.findall(name))


def relinked(stored: str, relinks: Mapping[str, str]) -> str:
    return LINK.sub(lambda link: relinks.get(link[0], link[0]), stored) if relinks else stored


def renamed(stored: str, name: Callable[[str], str]) -> str:
    """With another name, or id, for that of each link."""

    def link(found: re.Match[str]) -> str:
        parts = Brackets.of(found[2])
        new = name(parts.name)
        return found[0] if new == parts.name else found[1] + parts.to(new)

    return LINK.sub(link, stored)


def typed(stored: str, name: Callable[[str], str | None], *, elsewhere: bool = False) -> str:
    """As someone would type it, for a form or a sheet. An id for which there is no `name` stays.

    `elsewhere` a name that was said openly may be nobody's, and its backslash would show without its brackets.
    """

    def link(found: re.Match[str]) -> str:
        if found[2].startswith("\\"):
            return found[0] if elsewhere else found[1] + found[2]
        parts = Brackets.of(found[2])
        called = name(parts.name) if ID.fullmatch(parts.name) else None
        return found[1] + parts.to(called) if called and not re.search(r"[\[\]]|%%|<!--", called) else found[0]

    return LINK.sub(link, stored)


def typed_today(stored: str, state: State) -> str:
    """Of two with one name, only the id says which was meant."""
    linker = Linker(state, state)

    def name(subject: str) -> str | None:
        found = linker.subject_called(state.name(subject)) if state.has(subject) else None
        is_plain = found == state.canonical(subject) and len(state.named(state.name(subject))) < 2
        return state.name(subject) if is_plain else None

    return typed(stored, name)


def linked_in(stored: str) -> Iterator[tuple[str, bool, str]]:
    """For an index: each link's id or name, whether it is an id, and the words that it shows of its own."""
    for _, inside, possessive in _LINK_AND_POSSESSIVE.findall(stored):
        parts = Brackets.of(inside)
        if inside.startswith("\\") or PICTURE.search(parts.name) or not fold_name(parts.name):
            yield "", False, inside[1:] if inside.startswith("\\") else parts.name or parts.words or parts.heading
        else:
            is_id = bool(ID.fullmatch(parts.name))
            own_words = parts.words or ("" if is_id else parts.name)
            yield parts.name, is_id, own_words and own_words + possessive


def less_links(stored: str) -> str:
    return LINK.sub(" ", stored)
