"""A new link, in the forms in which it is passed on: text to paste, and a QR code to scan."""

from dataclasses import dataclass

import segno
from django import template
from django.http import HttpRequest
from django.utils.safestring import mark_safe

from tracker.hosting.addresses import other_urls, phone_url

register = template.Library()


@dataclass(frozen=True)
class Shared:
    address: str
    qr_code: str | None
    """Absent when no phone could reach the address."""
    others: tuple["Shared", ...] = ()
    """The same link at this computer's other addresses."""


@register.simple_tag
def share(request: HttpRequest, path: str) -> Shared:
    origin = phone_url(request)
    if origin is None:
        return Shared(request.build_absolute_uri(path), None)
    others = tuple(Shared(other + path, _qr_code(other + path)) for other in other_urls(origin))
    return Shared(origin + path, _qr_code(origin + path), others)


def _qr_code(address: str) -> str:
    return mark_safe(segno.make_qr(address).svg_inline(omitsize=True, light="#fff"))
