"""The parts of a text that only a GM and its author may read: comments, and callouts that are marked secret."""

import re
from collections.abc import Iterator, Sequence

COMMENT = re.compile(r"%%.*?(?:%%|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_MARKERS = re.compile(r"(?:[ \t>]|(?:[-*+]|\d{1,9}[.)]|#{1,6}|\[[ xX]\])(?=[ \t]|\Z))*+")
_SECRET_CALLOUT = re.compile(r"\[!\s{0,3}secret", re.IGNORECASE)
_NEW_BLOCK = re.compile(r"(?:[-*+]|1[.)]|#{1,6})[ \t]|```|---")


def without_secrets(text: str) -> str:
    """As if its secret passages had never been typed."""
    if "%%" not in text and "<!--" not in text and "[!" not in text:
        return text
    passages = sorted([*(found.span() for found in COMMENT.finditer(text)), *_secret_callouts(text)])
    if not passages:
        return text
    pieces, at = [], 0
    for start, end in passages:
        pieces.append(text[at:start])
        at = max(at, end)
    return _closed_up([*pieces, text[at:]])


def is_all_secret(stored: str) -> bool:
    return bool(stored.strip()) and not without_secrets(stored).strip()


def _secret_callouts(text: str) -> Iterator[tuple[int, int]]:
    """Each runs as far as its quotation does, which takes in a following line that lacks its ">"."""
    start = end = depth = 0
    in_paragraph = False
    for line in LINE.finditer(text) if _SECRET_CALLOUT.search(text) else ():
        words = line[0].lstrip(" \t>").rstrip()
        quotes = line[0].count(">", 0, len(line[0]) - len(line[0].lstrip(" \t>")))
        if depth and (quotes >= depth or (in_paragraph and words and not _NEW_BLOCK.match(words))):
            end, in_paragraph = line.start() + len(line[0].rstrip()), bool(words)
            continue
        if depth:
            yield start, end
        markers = _markers(line[0])
        depth = markers.count(">") if _SECRET_CALLOUT.match(line[0], len(markers)) else 0
        start, end, in_paragraph = line.start(), line.start() + len(line[0].rstrip()), True
    if depth:
        yield start, end


def _markers(line: str) -> str:
    """What makes it a quotation, an item or a heading."""
    return found[0] if (found := _MARKERS.match(line)) else ""


def _closed_up(pieces: Sequence[str]) -> str:
    """Of the spaces on either side of a passage one is kept, and a bullet that led only to it is not."""
    kept: list[str] = []
    gap = ""
    for piece in pieces:
        if not (words := piece.strip()):
            gap = max(piece, gap, key=_width)
            continue
        lead = piece[: len(piece) - len(piece.lstrip())]
        if "\n" in lead or "\n" in gap:
            gap = _drop_empty_line(kept, gap)
        gap = "" if words[0] in ".,;:!?)" and not lead and "\n" not in gap else max(lead, gap, key=_width)
        kept += [gap if kept else "", words]
        gap = piece[len(piece.rstrip()) :]
    _drop_empty_line(kept, "")
    return "".join(kept)


def _width(gap: str) -> tuple[int, bool]:
    return gap.count("\n"), bool(gap)


def _drop_empty_line(kept: list[str], gap: str) -> str:
    if not kept:
        return gap
    before, newline, last = kept[-1].rpartition("\n")
    if _markers(last) != last or not (newline or len(kept) == 2 or "\n" in kept[-2]):
        return gap
    if not newline:
        del kept[-1]
        return max(gap, kept.pop(), key=_width)
    kept[-1] = before.rstrip()
    return max(gap, before[len(kept[-1]) :] + newline, key=_width)


def ends_in_a_secret(text: str, gap: str = " ") -> bool:
    return not without_secrets(f"{text}{gap}\ufdd7").endswith("\ufdd7")


def closed(text: str) -> str:
    """A secret passage that is never closed would run on into the next text, and turn its secrets inside out."""
    endings = (end for end in ("", " %%", " -->") if not ends_in_a_secret(text + end, "\n\n"))
    return text + next(endings, "")
