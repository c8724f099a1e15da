"""Django's `{% url %}`, with a memory. Working addresses out again would be a tenth of drawing a dashboard."""

from functools import lru_cache
from html import escape

from django import template
from django.conf import settings
from django.template import Context, defaulttags
from django.template.base import Parser, Token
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
