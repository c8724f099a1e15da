"""What a line can be found by. Names are stored as ids, so that a rename or a discovery changes no term."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import quote

from msgspec import structs

from campaign.log.codec import with_relinks
from campaign.log.story import StoryLine
from campaign.rules.fields import fields_of
from campaign.rules.game import Game, Rule
from campaign.rules.links import less_links, linked_in
from campaign.rules.names import fold, fold_name, kind_of
from campaign.rules.notes import Close, Note, hangs_on
from campaign.rules.pages import Describe
from campaign.rules.play import Namer, Play
from campaign.rules.secret_passages import without_secrets
from campaign.rules.shared import Merge, Rename, name_given_up
from campaign.rules.state import SECRET_ENTRANCE, State
from campaign.rules.timing import Moment

USES, INTRODUCES, CREDITS = "@", "!", "+"
UNSAID = "^"
"""In place of USES, where to find the line under a place would tell a player that it has a Secret entrance."""
LINKS, LABELS = "&", "="
"""Before what a text links to, and around a link's own word, which is for whoever knows the id after it."""
SPELLS = "*"
"""Before a linked name that has no id, as it was typed, for the list of pages."""
IF_NAMED, IF_PRIVY = "~", "%"
"""Before those three, in text that hangs on a secret and in a secret passage."""
FILED = "#"
"""Before the number of the session that a note is for, where it names one. It sorts first among a note's terms."""
NOTHING = "-"
"""What an entry hangs on that is nothing but a secret passage."""

LONGEST_WORD = 40
_PUNCTUATION = frozenset(".,;:!?()-–—")
_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"'))
# Thai, Lao, Khmer, kana and Han put no spaces between words, so any character may begin one.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_APOSTROPHE, _HYPHEN = (re.compile(rf"(?<=\w)[{marks}](?=\w)") for marks in ("'", "‐–-"))

NOBODY = "?"
"""Stands for every name, and is no word."""
_KNOWING_NOTHING = State()
_IN_THE_OPEN = Namer(lambda subject: NOBODY)
_WITHHOLDING = Namer(lambda subject: NOBODY if kind_of(subject) == "character" else _KNOWING_NOTHING.name(subject))
_NO_ENTRANCE = Namer(lambda subject: SECRET_ENTRANCE if kind_of(subject) == "entrance" else subject)


class Terms(NamedTuple):
    """The columns of a line that a search scans. Each term has a space before and after it."""

    hangs_on: str
    closes: str
    subjects: str
    gm_words: str
    words_if_named: str
    words_if_withheld: str
    words: str


def terms_of(game: Game[Any], line: StoryLine, play: Play[Any]) -> Terms:
    rule, play = game.rule_for(play.action), with_relinks(play, line.relinks)
    texts, hung = play.texts().values(), hangs_on(play)
    if isinstance(play.action, Note):
        play = structs.replace(play, names={each: play.names[each] for each in play.action.subjects})
    play = play.reworded(lambda text: NOBODY if without_secrets(text).strip() else "")
    unsaid = _unsaid_places(rule, play)
    subjects = {
        (CREDITS if each in line.credited else UNSAID if each in unsaid else USES) + each for each in play.names
    }
    typed = {word for text in _typed_names(rule, play) if text for word in spellings(text)}
    named, withheld = _sentence_words(rule, play)
    elsewhere, privy = set(typed), set[str]()
    if isinstance(play.action, Rename | Merge):
        elsewhere |= spellings(name_given_up(play)) | spellings(getattr(play.action, "to", ""))
    named, withheld = named - elsewhere, withheld - elsewhere
    if play.introduced:
        subjects.add(INTRODUCES + play.introduced)
        if line.retracted:  # No state holds this name any more, yet the GM must find the entry to restore it.
            privy = spellings(play.names[play.introduced])
    if isinstance(play.action, Describe) and play.action.name not in play.names:
        subjects.add(LINKS + name_key(play.action.name))
    if isinstance(play.action, Note) and play.action.for_session is not None:
        subjects.add(f"{FILED}{play.action.for_session}")
    if_named, if_withheld, for_all = named - withheld, withheld - named, typed | (named & withheld)
    hangs = bool(hung) and not rule.is_prose
    for text in texts:
        said, linked = _text_terms(public := without_secrets(text))
        (if_named if hangs else for_all).update(said)
        subjects.update(IF_NAMED * hangs + term for term in linked)
        if public != text:
            all_said, all_linked = _text_terms(text)
            privy.update(all_said - said)
            subjects.update(IF_PRIVY + term for term in all_linked - linked)
    hung = () if not rule.is_prose else [NOTHING] if texts and not play.texts() else hung
    closes = play.action.entry if isinstance(play.action, Close) else ""
    return Terms(" ".join(sorted(hung)), closes, *map(_column, (subjects, privy, if_named, if_withheld, for_all)))


def _text_terms(text: str) -> tuple[set[str], set[str]]:
    said, linked = spellings(less_links(text)), set()
    for name, is_id, own_words in set(linked_in(text)):
        if name:
            linked.add(LINKS + (name if is_id else name_key(name)))
        if name and not is_id:
            linked.add(SPELLS + quote(name, safe="", errors="replace"))
        if is_id:
            linked.update(f"{LABELS}{word}{LABELS}{name}" for word in spellings(own_words) if word[0].isalnum())
        else:
            said |= spellings(own_words)
    return said, linked


def name_key(name: str) -> str:
    """Stands for a name that has no id, and holds neither a space nor a mark."""
    return "n" + hashlib.blake2b(fold_name(name).encode(errors="replace"), digest_size=8).hexdigest()


def date_terms(moment: Moment) -> str:
    """Its words in the order that they are shown in."""
    return f" {_day_in_words(moment.weekday, moment.date)} {moment.time.replace(':', ' ')} "


@lru_cache(maxsize=16)
def _day_in_words(weekday: str | None, date: str) -> str:
    """A correction asks this of every later line, and most are on the same day as the one before."""
    return " ".join(asked_for(f"{weekday or ''} {date}"))


def _column(terms: Iterable[str]) -> str:
    return f" {joined} " if (joined := " ".join(sorted(terms))) else ""


def _sentence_words(rule: Rule[Any], play: Play[Any]) -> tuple[set[str], set[str]]:
    """Those that the game itself says, such as "got Lost between": with every name given, and with some withheld."""
    if isinstance(play.action, Note):
        return set(), set()
    named = withheld = spellings(rule.narrate(play, _IN_THE_OPEN)) - _PUNCTUATION
    if {*map(kind_of, play.names)} - {"character"}:
        withheld = spellings(rule.narrate(play, _WITHHOLDING)) - _PUNCTUATION
    return named, withheld


def _unsaid_places(rule: Rule[Any], play: Play[Any]) -> set[str]:
    """Those that its sentence leaves out, for a reader who may not hear of the entrance that it names."""
    if "entrance" not in map(kind_of, play.names):
        return set()
    sentence = rule.narrate(play, _NO_ENTRANCE)
    return {subject for subject in play.names if kind_of(subject) == "place" and subject not in sentence}


def _typed_names(rule: Rule[Any], play: Play[Any]) -> Iterator[str | None]:
    yield from (source.get(key) for source in (play.result, play.detail) for key in rule.searchable)
    if isinstance(play.action, Note | Rename):
        return
    action: type = rule.action
    for value in (
        getattr(play.action, each.attribute) for each in fields_of(action) if each.kind == "name" and not each.is_text
    ):
        # A name is found through its id, for as long as it is the name, and by whoever may hear it.
        if not (value in play.names or (play.introduced and value == play.names[play.introduced])):
            yield from value if isinstance(value, tuple) else [value]


def words(text: str) -> list[str]:
    """Folded words. A symbol, such as % or a quote, is a word of its own. So is punctuation with no words."""
    found: list[str] = []
    for in_word, run in groupby(fold(text).translate(_QUOTES), _in_word):
        characters = "".join(run)
        found += [characters[:LONGEST_WORD]] if in_word else characters.replace(" ", "")
    return [word for word in found if word not in _PUNCTUATION] or found


def asked_for(search: str) -> list[str]:
    """Whether or not it was typed with its apostrophes."""
    return words(_APOSTROPHE.sub("", fold(search)))


def spellings(text: str) -> set[str]:
    """Its words, and those that it would have without the apostrophes or the hyphens inside them."""
    found = set().union(*map(_spellings, set(text.split())))
    return found - _PUNCTUATION or found


@lru_cache(maxsize=8192)
def _spellings(word: str) -> set[str]:
    """Most words are common ones, and to fold each anew would be most of a rebuild's work."""
    folded = fold(word)
    closed_up = _APOSTROPHE.sub("", folded)
    return {each for spelt in {folded, closed_up, _HYPHEN.sub("", closed_up)} for each in words(spelt)}


def name_spellings(name: str) -> set[str]:
    """A name is also found run together, and as a sentence has it before what belongs to it."""
    return spellings(name) | spellings(f"{name}'s") - {"'", "s"} | {"".join(asked_for(name))}


def _in_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN" and not _UNSPACED.match(character)
