"""Users' Markdown as HTML that is safe to put in a page."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token

# With pictures off, one that a note asks for becomes a link to it, and no page loads anything from another host.
_markdown = MarkdownIt("js-default", {"breaks": True}).disable("image")
_cleaner = nh3.Cleaner(
    tags=set("a blockquote br code em hr li ol p pre s strong table tbody td th thead tr ul".split()),  # noqa: SIM905
    attributes={"a": {"href", "title"}, "ol": {"start"}},
    allowed_classes={"p": {"display"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer nofollow",
)


def _heading(renderer: object, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    """A note's headings only look like headings, so that they cannot muddle the outline of the page around them."""
    return '<p class="display">' if tokens[index].nesting == 1 else "</p>"


_markdown.add_render_rule("heading_open", _heading)
_markdown.add_render_rule("heading_close", _heading)


@lru_cache(maxsize=256)
def html_of(markdown: str) -> str:
    return _cleaner.clean(_markdown.render(markdown))
