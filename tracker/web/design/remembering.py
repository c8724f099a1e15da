"""Django's `{% url %}` and `{% include %}`, with a memory. Looking up again would be a sixth of drawing a dashboard."""

from functools import lru_cache
from html import escape

from django import template
from django.conf import settings
from django.template import Context, defaulttags, loader_tags
from django.template.base import Parser, Template, Token
from django.urls import NoReverseMatch, reverse

register = template.Library()


@register.tag
def url(parser: Parser, token: Token) -> template.Node:
    node = defaulttags.url(parser, token)
    return node if node.kwargs else RememberedURL(node.view_name, node.args, node.kwargs, node.asvar)


class RememberedURL(defaulttags.URLNode):
    def render(self, context: Context) -> str:
        parts = [str(each.resolve(context)) for each in (self.view_name, *self.args)]
        try:
            address = _address(settings.ROOT_URLCONF, *parts)
        except NoReverseMatch:
            return super().render(context)
        if self.asvar:
            context[self.asvar] = address
            return ""
        return escape(address) if context.autoescape else address


@lru_cache(maxsize=8192)
def _address(urlconf: str, route: str, *arguments: str) -> str:
    return reverse(route, urlconf, arguments)


@register.tag
def include(parser: Parser, token: Token) -> template.Node:
    node = loader_tags.do_include(parser, token)
    if isinstance(name := node.template.var, str) and not node.template.filters:
        node.template = RememberedTemplate(name)  # type: ignore[assignment]
    return node


class RememberedTemplate:
    """In place of a quoted name. It is found when first drawn, and forgotten with the template that includes it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.found: Template | None = None

    def resolve(self, context: Context) -> Template:
        assert context.template is not None
        self.found = self.found or context.template.engine.get_template(self.name)
        return self.found
