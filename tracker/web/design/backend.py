"""Django's templates, less the reference cycle that keeps all that a page showed until the garbage collector runs."""

from typing import Any

from django.http import HttpRequest
from django.template.backends import django
from django.template.context import make_context
from django.utils.safestring import SafeString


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
