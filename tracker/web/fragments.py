"""Two tags that save drawing part of a template again, while open pages are being pushed.

`{% shared %}` marks a part that often comes out the same, for the next screen or after the next entry. It notes what
the part reads, and uses the HTML again wherever all of that is equal. So it never changes what anyone is shown. A part
that reads something with no plain value, such as a method or a CSRF token, is drawn every time.

`{% once_for_each_audience %}` is the decorator of that name, for a part too big to be worth comparing.
"""

import hashlib
import threading
from typing import Any

import msgspec
from cachetools import LRUCache
from django import template
from django.template import Context
from django.template.base import NodeList, Parser, Token
from django.utils.safestring import SafeString

from campaign.journal import JournalItem
from tracker.web.reads import MISSING, Read, noting_reads, value_of
from tracker.web.together import for_the_audience, work_done

KEPT_CHARACTERS = 12_000_000
"""A table of six uses about 60,000. With too little room, each part is dropped just before it is wanted again."""
LONGEST_KEPT = 2000
"""A longer part seldom outlasts an entry, so it is kept only until this table is drawn."""

register = template.Library()

_kept: LRUCache[object, str] = LRUCache(KEPT_CHARACTERS, lambda html: 300 + len(html))
_kept_lock = threading.Lock()


@register.tag
def once_for_each_audience(parser: Parser, token: Token) -> "OnceForEachAudience":
    return OnceForEachAudience(_up_to("endonce", parser))


class OnceForEachAudience(template.Node):
    def __init__(self, nodelist: NodeList) -> None:
        self.nodelist = nodelist

    def render(self, context: Context) -> str:
        with context.push():
            part = self, _address(context)
            return for_the_audience(context["viewer"], part, lambda: self.nodelist.render(context))


@register.tag
def shared(parser: Parser, token: Token) -> "Shared":
    return Shared(_up_to("endshared", parser))


class Shared(template.Node):
    def __init__(self, nodelist: NodeList) -> None:
        self.nodelist = nodelist
        self.ways: tuple[tuple[Read, ...], ...] = ()
        """What it has been seen to read, which differs with the branches that it takes."""

    def render(self, context: Context) -> str:
        if (just_drawn := work_done()) is None:
            with context.push():
                return self.nodelist.render(context)
        for way, reads in enumerate(self.ways):
            if digest := _digest(context, reads):
                with _kept_lock:
                    if (html := just_drawn.get(key := (self, way, digest)) or _kept.get(key)) is not None:
                        return html
        with noting_reads(context) as noted:
            html = self.nodelist.render(context)
        if digest := _digest(context, reads := tuple(sorted(noted))):
            with _kept_lock:
                self.ways += () if reads in self.ways else (reads,)
                (_kept if len(html) <= LONGEST_KEPT else just_drawn)[self, self.ways.index(reads), digest] = html
        return html


def _up_to(end: str, parser: Parser) -> NodeList:
    nodelist = parser.parse([end])
    parser.delete_first_token()
    return nodelist


def _address(context: Context) -> tuple[str, str] | None:
    """Tags can reach the request without naming it."""
    request = getattr(context, "request", None)
    return request and (request.path, request.META.get("QUERY_STRING", ""))


def _digest(context: Context, reads: tuple[Read, ...]) -> bytes | None:
    try:
        encoded = _encode([_address(context), [value_of(read, context) for read in reads]])
    except (TypeError, ValueError, OverflowError):
        return None
    return hashlib.blake2b(encoded, digest_size=20).digest()


def _plain(value: Any) -> msgspec.msgpack.Ext:
    if type(value) is SafeString:
        return msgspec.msgpack.Ext(0, value.encode())
    if type(value) is JournalItem:
        return msgspec.msgpack.Ext(2, msgspec.msgpack.encode(value.basis))
    if value is MISSING:
        return msgspec.msgpack.Ext(1, b"")
    raise TypeError


_encode = msgspec.msgpack.Encoder(enc_hook=_plain).encode
