"""Template tags for recording. Every template has them without loading them."""

from collections.abc import Iterator, Mapping
from functools import cache
from html import escape
from typing import Any
from urllib.parse import urlencode

from django import template
from django.contrib.staticfiles import finders
from django.forms.utils import flatatt
from django.template import Context
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe

from campaign.rules.secret_passages import without_secrets
from tracker.games.seam import pages_for
from tracker.play.action_form import new_entry_id
from tracker.play.recording import Outcome, outcome_of
from tracker.play.rights import may_record
from tracker.web.design import address_of, secret_badge

register = template.Library()

RECORDING = (
    '<form method="post" action="{0}" hx-post="{0}" hx-target="#outcome" autocomplete="off" data-records{1}>'
    "{2}{3}</form>"
)
HIDDEN = '<input type="hidden" name="{}" value="{}">'
FOLDED = '<details class="folded"><summary>{}</summary><div class="stack tight">{}</div></details>'
GM_ONLY = "(GM-only)"
GAME_ASSETS = {
    "css/{}.css": '<link rel="stylesheet" href="{}">',
    "js/{}.js": '<script src="{}" type="module"></script>',
}


def act_address(slug: str, action: str, fields: Mapping[str, Any]) -> str:
    """The address of an action's form, filled in."""
    address, query = address_of("act", slug, action), urlencode(list(_as_sent(fields)))
    return f"{address}?{query}" if query else address


@register.simple_tag(takes_context=True)
def act_url(context: Context, action: str, /, **fields: Any) -> str:
    return act_address(context["viewer"].campaign.slug, action, fields)


@register.simple_tag(takes_context=True)
def may(context: Context, action: str, who: object = None) -> bool:
    viewer = context["viewer"]
    return not (context.get("read_only") or viewer.is_past) and may_record(viewer, action, who)


@register.simple_block_tag(takes_context=True)
def recording(context: Context, content: str, action: str, /, **fields: Any) -> str:
    """A form that records without leaving the page, around the buttons and inputs that it is given."""
    if not may(context, action, fields.get("who")):
        return ""
    viewer = context["viewer"]
    address = address_of("act", viewer.campaign.slug, action)
    attributes = {"class": fields.pop("class", None), "id": fields.pop("form_id", None)}
    if isinstance(who := fields.get("who"), str) and who in viewer.state.characters:
        attributes["data-who"] = viewer.name(who)
    shown = pages_for(viewer.game.key).premise(viewer.state, {"action": action} | fields)
    carried = {
        "csrfmiddlewaretoken": str(context["csrf_token"]),
        "entry_id": new_entry_id(),
        "next": context.get("next") or context["request"].get_full_path(),
        "shown": shown,
        "seen": shown and viewer.version,
    }
    # A page has hundreds of these, and `format_html` would take four times as long over them.
    hidden = "".join(HIDDEN.format(escape(name), escape(value)) for name, value in _as_sent(carried | fields))
    return format_html(RECORDING, address, flatatt(attributes), mark_safe(hidden), content)


@register.simple_tag(takes_context=True)
def last_outcome(context: Context) -> Outcome | None:
    query = context["request"].GET
    return outcome_of(context["request"].viewer, query) if "did" in query else None


@register.simple_block_tag(takes_context=True)
def folded(context: Context, content: str, is_secret: object = False, words: str = "") -> str:
    """Players look at the GM's laptop, so what is secret, or has `words` that are, waits there for a tap."""
    if context["viewer"].is_gm and (is_secret or GM_ONLY in words or without_secrets(words) != words):
        return format_html(FOLDED, secret_badge(), content)
    return content


@register.simple_tag(takes_context=True)
def absent(context: Context) -> list[tuple[str, list[tuple[str, str]]]]:
    state = context["viewer"].state
    fates: dict[str, list[tuple[str, str]]] = {"Retired": [], "Dead": []}
    for who, character in state.characters.items():
        if character.retired:
            fates["Dead" if character.died else "Retired"].append((who, state.name(who)))
    return [(fate, characters) for fate, characters in fates.items() if characters]


@register.simple_tag
@cache
def game_assets(game: str) -> str:
    """The stylesheet and the script that are named after a game, if it has them."""
    found = ((tag, path) for pattern, tag in GAME_ASSETS.items() if finders.find(path := pattern.format(game)))
    return format_html_join("", "{}", ((format_html(tag, static(path)),) for tag, path in found))


def _as_sent(fields: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, given in fields.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None and value != "":
                yield name, str(value).lower() if isinstance(value, bool) else str(value)
