"""When two spellings are one name, and the ids that stand for names in the record."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from rapidfuzz import fuzz, process

Kind = Literal["character", "place", "entrance"]
_KINDS: dict[str, Kind] = {"c": "character", "e": "entrance"}

# Only the marks that writers leave out at will. In Devanagari, Thai or kana a mark makes another word.
_OPTIONAL_MARKS = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u0655\u0670\u1ab0-\u1aff\u1dc0-\u1dff]"
)
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufe0f\ufeff"
_APOSTROPHES = str.maketrans(dict.fromkeys("’‘‛ʼʻʹʾʿ′‵´`＇\u1fbd\u1fbf\u1ffd՚׳ꞌꞋ", "'") | dict.fromkeys(_INVISIBLE, ""))
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"})


def fold(text: str) -> str:
    """The same text whatever its case, accents, spacing or kind of apostrophe."""
    if text.isascii():
        return " ".join(text.replace("`", "'").lower().split())
    # Decomposing turns one kind of apostrophe into a space and brings out others, so they go both before and after.
    decomposed = unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).translate(_APOSTROPHES)
    bare = _OPTIONAL_MARKS.sub("", decomposed.casefold())
    return " ".join(unicodedata.normalize("NFC", bare).translate(_UNACCENTED).split())


fold_name = lru_cache(maxsize=8192)(fold)
"""A long correction folds 150,000 names. If they have accents, that takes 0.4 s of its 3 s without the cache."""


def near_matches(name: str, known: Iterable[str], limit: int = 3) -> list[str]:
    """The known names that this one may be a slip for, or a part of, likeliest first."""
    found = process.extract(name, list(known), scorer=fuzz.WRatio, processor=fold_name, score_cutoff=72, limit=limit)
    return [match for match, _score, _index in found]


def mint(kind: Kind, entry_id: str) -> str:
    """An id for what an entry brings in. A counter would show players how many they have not been told of."""
    return kind[0] + hashlib.blake2b(entry_id.encode(), digest_size=6).hexdigest()


def kind_of(subject: str) -> Kind:
    return _KINDS.get(subject[:1], "place")


def is_id(text: str, kind: Kind) -> bool:
    return re.fullmatch(f"{kind[0]}[0-9a-f]{{12}}", text) is not None


def initials(names: dict[str, str]) -> dict[str, str]:
    """Two letters each, or a letter and a number where two would be alike: colour alone must not tell them apart."""
    letters = {who: _two_letters(name) for who, name in names.items()}
    uses, numbered = Counter(letters.values()), Counter[str]()
    for who, mark in letters.items():
        if uses[mark] > 1:
            numbered[mark[0]] += 1
            letters[who] = f"{mark[0]}{numbered[mark[0]]}"
    return letters


def _two_letters(name: str) -> str:
    first, *rest = name.split()
    return (first[0] + rest[-1][0]).upper() if rest else first[:2].title()
