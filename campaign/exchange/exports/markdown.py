"""Keeping users' words from being read as Markdown, here or on Discord."""

import re

# A colon means something only in a link or an emoji's name, and an ampersand only in an entity. A time is neither.
_MARKUP = re.compile(r"[\\`*_~|<>\[\]#@]|:(?=//|(?!\d\d:)[\w+-]+:)|&(?=#?\w+;)|^[-+]")
_NUMBERED_LIST = re.compile(r"^(\d+)([.)])(?=\s|$)")


def plain(text: str) -> str:
    """One line of Markdown that reads as exactly this text."""
    escaped = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return _NUMBERED_LIST.sub(r"\1\\\2", escaped)


def quotation(markdown: str) -> str:
    """Someone's own Markdown, without its HTML, in a block that an unclosed fence of theirs cannot run out of."""
    return "\n".join(f"> {line}".rstrip() for line in markdown.replace("<", "&lt;").splitlines())
