"""Users' Markdown as HTML that is safe to put in a page, in time and space that are in proportion to its length."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from html import escape
from typing import Any, NamedTuple

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from campaign.rules import links

DEEPEST = 12
"""Levels of quotes and lists, of which a list takes two. The parser's work for each character grows with this."""
_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\r?\n")
_SUBJECT = re.compile(r"\[\[(\w{1,40})\]\]")

_cleaner = nh3.Cleaner(
    tags=set("a blockquote br code em hr li ol p pre s strong table tbody td th thead tr ul".split()),  # noqa: SIM905
    attributes={"a": {"href", "title"}, "ol": {"start"}},
    allowed_classes={"p": {"display"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer nofollow",
)


class Mention(NamedTuple):
    """What a note's [[link]] is to one reader."""

    subject: str
    name: str
    address: str = ""


@lru_cache(maxsize=256)  # Parsing its notes and threads again would add a seventh to the Table page.
def html_of(markdown: str, mentions: tuple[Mention, ...] = ()) -> str:
    named = {each.subject: each for each in mentions}
    parser = _parser(tables=_has_room_for_its_cells(markdown), references=True)
    tokens = parser.parse(markdown, {"mentions": named})
    if _repeats_long_addresses(tokens, len(markdown)):
        parser = _parser(tables=_has_room_for_its_cells(markdown), references=False)
        tokens = parser.parse(markdown, {"mentions": named})
    if any(token.level >= DEEPEST - 1 and token.nesting == 1 for token in tokens):
        # The parser would drop whatever lies deeper.
        html = "<p>" + escape(markdown).replace("\n", "<br>\n") + "</p>"
    else:
        html = parser.renderer.render(tokens, parser.options, {})
    # Those that are left stand where there can be no link, as in code.
    return _cleaner.clean(links.written(html, named, lambda subject: escape(named[subject].name)))


@cache
def _parser(*, tables: bool, references: bool) -> MarkdownIt:
    # With pictures off, one that a note asks for becomes a link to it, and no page loads anything from another host.
    off = ["image", *["table"] * (not tables), *["reference"] * (not references)]
    parser = MarkdownIt("js-default", {"breaks": True, "maxNesting": DEEPEST}).disable(off)
    parser.inline.ruler.before("link", "mention", _mention)
    parser.add_render_rule("heading_open", _heading)
    parser.add_render_rule("heading_close", _heading)
    return parser


def _has_room_for_its_cells(markdown: str) -> bool:
    """A table fills out every short row, so a wide heading and many lines could make millions of cells."""
    blocks = (block.replace("\r\n", "\n").replace("\r", "\n").split("\n") for block in _PARAGRAPH_BREAK.split(markdown))
    return sum(len(lines) * max(line.count("|") for line in lines) for lines in blocks) <= len(markdown) + 200


def _repeats_long_addresses(tokens: Sequence[Token], length: int) -> bool:
    """An address that is defined once is copied into every link that refers to it."""
    copied = (value for token in tokens for child in token.children or () for value in child.attrs.values())
    return sum(len(str(value)) for value in copied) > 20 * length + 2000


def _mention(state: StateInline, silent: bool) -> bool:
    found = _SUBJECT.match(state.src, state.pos, state.posMax)
    if not (found and (mention := state.env["mentions"].get(found[1]))):
        return False
    if not silent:
        if mention.address:
            state.push("link_open", "a", 1).attrs = {"href": mention.address}
        state.push("text", "", 0).content = mention.name
        if mention.address:
            state.push("link_close", "a", -1)
    state.pos = found.end()
    return True


def _heading(renderer: object, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    """A note's headings only look like headings, so that they cannot muddle the outline of the page around them."""
    return '<p class="display">' if tokens[index].nesting == 1 else "</p>"
