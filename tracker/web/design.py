"""The look that every page shares: its template engine, its forms, and the tags that every template has."""

import json
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from django import template
from django.contrib.staticfiles import finders
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest
from django.template import Context, RequestContext
from django.template.backends import django
from django.template.context import make_context
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe


class Templates(django.DjangoTemplates):
    def get_template(self, template_name: str) -> "Template":
        return Template(super().get_template(template_name).template, self)


class Template(django.Template):
    def render(self, context: Any = None, request: HttpRequest | None = None) -> SafeString:
        made = make_context(context, request)
        try:
            return self.template.render(made)
        finally:
            made.dicts = []  # Each of them points back at the context.


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


register = template.Library()

ICONS: dict[str, str] = json.loads(Path(__file__).with_name("lucide.json").read_text(encoding="utf-8"))
# Every address of a campaign begins with its dashboard's, but only these belong to that tab.
OF_THE_TABLE = ("act/", "characters/")


@lru_cache(maxsize=4096)
def address_of(route: str, *arguments: str) -> str:
    """`reverse`, cached. The Table page's buttons and notes ask for 120 addresses, which is a tenth of its time."""
    return reverse(route, args=arguments)


@register.simple_tag
@lru_cache(maxsize=512)
def icon(name: str, label: str = "") -> SafeString:
    """A Lucide icon, inline. Give it a label when no words beside it say the same."""
    meaning = format_html('role="img" aria-label="{}"', label) if label else mark_safe('aria-hidden="true"')
    return format_html('<svg class="icon" viewBox="0 0 24 24" {}>{}</svg>', meaning, mark_safe(ICONS[name]))


@register.simple_tag
def secret_badge(words: str = "GM-only") -> SafeString:
    return format_html('<span class="badge secret">{}{}</span>', icon("eye-off"), words)


@register.simple_tag
@cache
def theme(game: str) -> str:
    """The stylesheet that colours a game. A game without one wears the default colours."""
    path = f"css/themes/{game}.css"
    return format_html('<link rel="stylesheet" href="{}">', static(path)) if finders.find(path) else ""


@register.simple_tag(takes_context=True)
def game_include(context: Context, game: str, name: str) -> str:
    """Includes the template `<game>/<name>`, if the game has one."""
    assert context.template is not None
    try:
        return context.template.engine.get_template(f"{game}/{name}").render(context)
    except template.TemplateDoesNotExist:
        return ""


@register.simple_tag(takes_context=True)
def nav_link(context: RequestContext, route: str, label: str, icon_name: str, hint: str = "") -> str:
    """A link to one of the campaign's pages, marked as current on that page and on those below it."""
    address, path = address_of(route, context["campaign"].slug), context["request"].path
    below = tuple(address + part for part in OF_THE_TABLE) if route == "dashboard" else address
    current = path == address or path.startswith(below)
    return format_html(
        '<a href="{}"{}>{}<span>{}{}</span></a>',
        address,
        mark_safe(' aria-current="page"') if current else "",
        icon(icon_name),
        label,
        format_html("<small>{}</small>", hint) if hint else "",
    )
