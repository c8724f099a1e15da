"""A text as the words that a search compares."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby

from campaign.rules.names import fold

LONGEST_WORD = 40
_PUNCTUATION = frozenset(".,;:!?()-–—")
_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"'))
# Thai, Lao, Khmer, kana and Han put no spaces between words, so any character may begin one.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_PLAIN = re.compile(f"(?:[a-z0-9]{{1,{LONGEST_WORD}}}+(?: |$))*+")
_APOSTROPHE, _HYPHEN = (re.compile(rf"(?<=\w)[{marks}](?=\w)") for marks in ("'", "‐–-"))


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
    folded = fold(text)
    if _PLAIN.fullmatch(folded):
        return set(folded.split())
    closed_up = _APOSTROPHE.sub("", folded)
    return {word for spelt in {folded, closed_up, _HYPHEN.sub("", closed_up)} for word in words(spelt)}


@lru_cache(maxsize=8192)
def name_spellings(name: str) -> frozenset[str]:
    """A name is also found run together, and as a sentence has it before what belongs to it."""
    return frozenset(spellings(name) | spellings(f"{name}'s") - {"'", "s"} | {"".join(asked_for(name))})


@lru_cache(maxsize=4096)
def _in_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN" and not _UNSPACED.match(character)
