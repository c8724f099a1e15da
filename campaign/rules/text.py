"""Whatever a person types as prose: what each reader may read of it, and how it is drawn.

Secret passages and links are found before any Markdown is, so that no backtick or fence can let one out.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from html import escape
from textwrap import dedent, indent
from typing import Any, NamedTuple

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from campaign.rules.links import ID, LINK, PICTURE, Brackets
from campaign.rules.names import fold_name, kind_of
from campaign.rules.prose import shortened
from campaign.rules.secret_passages import COMMENT, LINE, without_secrets
from campaign.rules.state import SECRET_ENTRANCE, SECRET_PLACE, State

MASKS = {"character": "someone", "place": SECRET_PLACE, "entrance": SECRET_ENTRANCE}
GIST = 80
LONGEST_CUT_WORD = 15
"""A text is cut between words, unless that would lose more than this."""

# Reading

# Unicode keeps these for a program's own use. They stand in for what Markdown must not touch.
_MARKS = re.compile("[\ufdd0-\ufdd7]")
_SLOT = re.compile("\ufdd0(\\d+)\ufdd1")
_OPENS, _CLOSES, _BOX, _TICKED = "\ufdd2\ufdd3\ufdd4\ufdd5"
_DELIMITER = re.compile(f"(?<={_OPENS})(?:%%|<!--)|(?:%%|-->)(?={_CLOSES})")
_TWO_ARTICLES = re.compile(r"\b([Tt])he a(?= secret (?:place|entrance))")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w -]{1,60}:).*?\n---[ \t]*(?:\n|\Z)", re.DOTALL)


class Link(NamedTuple):
    """One that its reader may follow. One that is hidden from them is only the words "a secret place" or "someone"."""

    name: str
    """Today's, if it has a subject. Otherwise its page's, less any folder or heading."""
    words: str
    subject: str = ""
    """The id of the character, place or entrance. Blank for a name that is nobody's, as far as the reader knows."""


@dataclass(frozen=True, slots=True)
class Reader:
    known: State
    """With no trace of what is hidden from them."""
    privy: bool = False
    """They may read its secret passages, as a GM or as its author."""
    gone: Mapping[str, str] = field(default_factory=dict)
    """What to call whatever has left the story."""

    def read(self, stored: str, most: int | None = None) -> "Reading":
        """Cut to about `most` characters."""
        source = _MARKS.sub("\ufffd", stored)
        source = COMMENT.sub(f"{_OPENS}\\g<0>{_CLOSES}", source) if self.privy else without_secrets(source)
        room = len(source) * 100 if most is None else most
        pieces: list[str] = []
        links: list[Link] = []
        at = 0
        for found in LINK.finditer(source):
            if found.start() - at >= room:
                break
            link = self._link(*found.groups())
            # Only a picture or an embedded page gives up its "!", and not the end of a sentence.
            shout = found[1] if source[found.start() - 1 : found.start()].strip() else ""
            pieces += [source[at : found.start()], shout, link if isinstance(link, str) else _slot(len(links))]
            if not isinstance(link, str):
                links.append(link)
            room -= found.start() - at + len(link if isinstance(link, str) else link.words)
            at = found.end()
        rest, room = source[at:], max(room, 0)
        if len(rest) > room and (space := rest.rfind(" ", max(room - LONGEST_CUT_WORD, 0), room + 1)) > 0:
            room = space
        text = "".join([*pieces, shortened(rest, room)])
        text = _TWO_ARTICLES.sub(lambda found: "A" if found[1] == "T" else "a", text)
        return Reading(text, links, is_cut=len(rest) > room)

    def written(self, stored: str) -> str:
        return self.read(stored).written if has_marks(stored) else stored

    def _link(self, mark: str, inside: str) -> Link | str:
        if inside.startswith("\\"):
            return inside[1:]
        known, parts = self.known, Brackets.of(inside)
        name, words = parts.name, parts.words.strip()
        if ID.fullmatch(name):
            if known.has(name):
                return Link(known.name(name), words or known.name(name), known.canonical(name))
            return (words or self.gone[name]) if name in self.gone else MASKS[kind_of(name)]
        if PICTURE.search(name):
            return name
        if not fold_name(name):
            return words or parts.heading[1:] or f"[[{inside}]]"
        page, words = known.page_called(name), words or known.name_today(name)
        return Link(known.name(page), words, page) if known.has(page) else Link(page, words)


def has_marks(stored: str) -> bool:
    """If not, it reads the same to everyone."""
    return "[[" in stored or "%%" in stored or "<!--" in stored or "[!" in stored


def _slot(index: int) -> str:
    return f"\ufdd0{index}\ufdd1"


class Reading:
    """A text as one reader may have it. It is false if there is nothing in it for them."""

    def __init__(self, source: str = "", links: Sequence[Link] = (), *, is_cut: bool = False) -> None:
        self._source, self._links, self.is_cut = source, links, is_cut

    def __bool__(self) -> bool:
        return bool(self._source.strip())

    @property
    def links(self) -> list[Link]:
        return [self._links[int(index)] for index in _SLOT.findall(self._source)]

    @property
    def written(self) -> str:
        """Its Markdown, with each link as its words. A secret passage keeps the marks that it was typed with."""
        return self.markdown(lambda link: link.words)

    def markdown(self, link: Callable[[Link], str]) -> str:
        """With each link written as the caller's file needs it."""
        return _MARKS.sub("", _SLOT.sub(lambda slot: link(self._links[int(slot[1])]), self._source))

    def portable(self, link: Callable[[Link], str]) -> str:
        """The same for another program's Markdown, which would lose the star of "2d6*10" and a line "[GM]: Roll!"."""
        source = _REFERENCE.sub(r"\\[", _TIMES.sub(lambda stars: "\\*" * len(stars[0]), self._source))
        return Reading(source, self._links).markdown(link)

    @property
    def gist(self) -> str:
        start = _FRONT_MATTER.sub("", self._source).split(maxsplit=GIST)[:GIST]  # Always enough letters.
        return shortened(" ".join(Reading(" ".join(start), self._links).written.split()), GIST)

    def passages(self, wanted: Callable[[Link], bool]) -> list["Reading"]:
        """The paragraphs, list items and rows that hold such a link."""
        slots = {str(index) for index, link in enumerate(self._links) if wanted(link)}
        found, in_comment, in_callout = [], False, -1
        row: list[str] | None = None
        for token in _tokens(self._source, inline=False) if slots else ():
            if token.type == "blockquote_open" and in_callout < 0 and token.meta.get("kind") == "secret":
                in_callout = token.level
            elif token.type == "blockquote_close" and token.level == in_callout:
                in_callout = -1
            words = token.content
            if token.type == "tr_open":
                row = []
            elif row is not None and token.type == "tr_close":
                words, row = " · ".join(filter(None, row)), None
            elif row is not None:
                row.append(words)
                continue
            if slots.intersection(_SLOT.findall(words)):
                opening = f"{_OPENS}%%" * (in_comment or in_callout >= 0)
                found.append(Reading(opening + words, self._links))
            if _OPENS in words or _CLOSES in words:
                in_comment = words.rfind(_OPENS) > words.rfind(_CLOSES)
        return found or [self] * bool(slots.intersection(_SLOT.findall(self._source)))

    def html(
        self,
        address: Callable[[Link], str] = lambda link: "",
        box: Callable[[int, bool], str] | None = None,
    ) -> str:
        """Safe to put in a page. A link with no `address` is only words. `box` draws the n-th box, ticked or not."""
        source = _DELIMITER.sub("", self._source)
        drawn = _drawn_lately(source) if len(source) < _SHORT else _drawn(source)
        if not _MARKS.search(drawn):
            return drawn
        out: list[str] = []
        secret, closed_to_links, boxes_drawn = False, 0, 0
        for piece in filter(None, _PIECE.split(drawn)):
            if piece[0] == "<":
                closed_to_links += bool(_NO_LINKS.match(piece)) * (-1 if piece[1] == "/" else 1)
                out.append(_MARKS.sub("", _SLOT.sub(lambda slot: escape(self._links[int(slot[1])].words), piece)))
            elif piece in (_OPENS, _CLOSES):
                secret = piece == _OPENS
            elif piece in (_BOX, _TICKED):
                draw = box if box and boxes_drawn < MOST_TICKABLE else _still_box
                out.append(draw(boxes_drawn, piece == _TICKED))
                boxes_drawn += 1
            else:
                if slot := _SLOT.fullmatch(piece):
                    link = self._links[int(slot[1])]
                    piece, href = escape(link.words), "" if closed_to_links else address(link)
                    piece = f'<a href="{escape(href)}">{piece}</a>' if href else piece
                out.append(_SECRET_SPAN.format(piece) if secret and piece.strip() else piece)
        return "".join(out)


def boxes(stored: str) -> list[bool]:
    """Whether each is ticked, in the order that they are drawn for whoever may read the whole text."""
    return [ticked for *_, ticked in _boxes(stored)]


def flipped(stored: str, index: int) -> str:
    """With that box ticked if it was not, and cleared if it was."""
    found, lines = _boxes(stored), LINE.findall(stored)
    line, _, ticked = found[index]
    lines[line] = re.sub(r"\[[ xX]\]", "[ ]" if ticked else "[x]", lines[line], count=1)
    return "".join(lines)


def unticked(stored: str) -> list[tuple[int, str]]:
    """Each empty box's index, and its item as a text of its own, as far as the next box."""
    found, lines, items = _boxes(stored) if "[ ]" in stored else [], LINE.findall(stored), []
    for index, (start, end, ticked) in enumerate(found):
        if not ticked:
            first, *rest = lines[start : min([end, *(each[0] for each in found[index + 1 : index + 2])])] or [""]
            items.append((index, f"- [ ]{first.partition('[ ]')[2]}{indent(dedent(''.join(rest)), '  ')}"))
    return items


def _boxes(stored: str) -> list[tuple[int, int, bool]]:
    """The first line of each one's item, the line after it, and whether it is ticked."""
    source = _DELIMITER.sub("", Reader(State(), privy=True).read(stored)._source)
    items = (token for token in _tokens(source, inline=False) if "checked" in token.meta)
    return [(token.map[0], token.map[1], token.meta["checked"]) for token in items if token.map]


# Drawing, in time and space that are in proportion to a text's length

DEEPEST = 12
"""Levels of quotes and lists, of which a list takes two. The parser's work for each character grows with this."""
MOST_TICKABLE = 500
"""Of one text's boxes. Each is a form, and a text has room for twelve thousand."""
_SHORT = 5000
_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\r?\n")
_CALLOUT = re.compile(r"\[!\s{0,3}([\w-]{1,40})\s{0,3}\][-+]?[ \t]*(.*)\n?")
_TIMES = re.compile(r"(?<=[0-9A-Za-z)])\*(?=[0-9A-Za-z(])|(?<=\d)\*\*(?=\d)")
_REFERENCE = re.compile(r"\[(?=[^\[\]\n]{1,100}\]:)")
_PIECE = re.compile('(<(?:[^>"]|"[^"]*")*+>|\ufdd0\\d+\ufdd1|[\ufdd2-\ufdd5])')
_NO_LINKS = re.compile(r"</?(?:a|code)[ >]")
_SECRET_SPAN = '<span class="secret-passage" title="Secret">{}</span>'
_TONES = dict.fromkeys(("warning", "caution", "danger", "attention"), "warning") | {"secret": "secret"}

_cleaner = nh3.Cleaner(
    tags=set("a blockquote br code details em hr li ol p pre s strong summary table tbody td th thead tr ul".split()),  # noqa: SIM905
    attributes={"a": {"href", "title"}, "ol": {"start"}},
    allowed_classes={
        "p": {"display", "callout-title"},
        "li": {"task-list-item"},
        "blockquote": {"callout", "callout-warning", "callout-secret"},
    },
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer nofollow",
)


def _still_box(index: int, ticked: bool) -> str:
    return f'<input type="checkbox" disabled{" checked" * ticked} aria-label="{"Done" if ticked else "Not done"}"> '


def _drawn(source: str) -> str:
    if tokens := _tokens(source):
        parser = _parser(tables=True, front_matter=True, inline=True)
        return _cleaner.clean(parser.renderer.render(tokens, parser.options, {}))
    return "<p>" + escape(source).replace("\n", "<br>\n") + "</p>" if source.strip() else ""


_drawn_lately = lru_cache(maxsize=256)(_drawn)  # Parsing its notes and threads again would add a seventh to the Table.


def _tokens(source: str, *, inline: bool = True) -> list[Token]:
    """None at all if the parser would drop something that lies too deep."""
    has_front_matter = bool(_FRONT_MATTER.match(source))
    tokens = _parser(tables=_has_room_for_its_cells(source), front_matter=has_front_matter, inline=inline).parse(source)
    return [] if any(token.level >= DEEPEST - 1 and token.nesting == 1 for token in tokens) else tokens


@cache
def _parser(*, tables: bool, front_matter: bool, inline: bool) -> MarkdownIt:
    # With pictures off, one that a text asks for becomes a link to it, and no page loads anything from another host.
    # A reference would swallow "[GM]: Roll!", and an indented paragraph is not code.
    off = ["image", "reference", "code", *["table"] * (not tables), *["inline"] * (not inline)]
    parser = MarkdownIt("js-default", {"breaks": True, "maxNesting": DEEPEST, "tasklists": True}).disable(off)
    if front_matter:
        parser.use(front_matter_plugin)
    parser.core.ruler.after("block", "callouts", _callouts)
    parser.inline.ruler.before("emphasis", "times", _times)
    for kind, draw in _RENDERING.items():
        parser.add_render_rule(kind, draw)
    return parser


def _has_room_for_its_cells(markdown: str) -> bool:
    """A table fills out every short row, so a wide heading and many lines could make millions of cells."""
    blocks = (block.replace("\r\n", "\n").replace("\r", "\n").split("\n") for block in _PARAGRAPH_BREAK.split(markdown))
    return sum(len(lines) * max(line.count("|") for line in lines) for lines in blocks) <= len(markdown) + 200


def _times(state: StateInline, silent: bool) -> bool:
    """The star of "2d6*10" is no emphasis."""
    if not (found := _TIMES.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _callouts(state: StateCore) -> None:
    """markdown-it's own alerts have five kinds and no title, so they would not do for "> [!secret] The truth"."""
    tokens: list[Token] = []
    for token in state.tokens:
        is_first = token.type == "inline" and len(tokens) > 1 and tokens[-2].type == "blockquote_open"
        if is_first and tokens[-1].type == "paragraph_open" and (found := _CALLOUT.match(token.content)):
            # Whatever begins with "secret" is kept from the players.
            quote, kind = tokens[-2], "secret" if found[1].lower().startswith("secret") else found[1].lower()
            quote.meta["kind"], quote.attrs["class"] = kind, f"callout callout-{_TONES.get(kind)}"
            title = f"Secret: {found[2]}" if kind == "secret" and found[2] else found[2] or kind.capitalize()
            tokens[-1:-1] = [
                Token("paragraph_open", "p", 1, attrs={"class": "callout-title"}),
                Token("inline", "", 0, content=title, children=[]),
                Token("paragraph_close", "p", -1),
            ]
            token.content = token.content[found.end() :]
        tokens.append(token)
    state.tokens = tokens


def _heading(renderer: object, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    """A text's headings only look like headings, so that they cannot muddle the outline of the page around them."""
    return '<p class="display">' if tokens[index].nesting == 1 else "</p>"


def _item(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    ticked = tokens[index].meta.get("checked")
    return str(renderer.renderToken(tokens, index, *rest)) + ("" if ticked is None else _TICKED if ticked else _BOX)


def _properties(renderer: object, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    return f"<details><summary>Properties</summary><pre>{escape(tokens[index].content)}</pre></details>"


_RENDERING = {"heading_open": _heading, "heading_close": _heading, "list_item_open": _item, "front_matter": _properties}
