from django import template
from django.conf import settings

from tracker.live.streams import Ticket
from tracker.web.access import CampaignRequest

register = template.Library()


@register.filter
def shown_version(request: CampaignRequest) -> str:
    return Ticket.of(request).label()


@register.filter
def shown_seat(request: CampaignRequest) -> str:
    """Changes with whose view this is, and with what they may do."""
    return f"{request.actor.id}.{Ticket.of(request).seat}"


@register.simple_tag
def csrf_cookie_name() -> str:
    return settings.CSRF_COOKIE_NAME
