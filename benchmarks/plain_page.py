"""The yardstick for the Table: a signed-in page of five queries (two of them the sign-in's) and fifty rows."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.template import engines
from django.urls import path

from campaign.models import Campaign
from tracker import urls

TEMPLATE = engines["django"].from_string(
    """<!doctype html><title>{{ campaign.name }}</title><p>{{ user }}, one of {{ members }}</p><table>
    {% for entry in entries %}<tr><td><a href="{% url 'dashboard' campaign.slug %}">{{ entry.uid }}</a></td>
    <td>{{ entry.author_name }}</td><td>{{ entry.recorded_at|date:"j M Y" }}</td></tr>{% endfor %}</table>"""
)


@login_required
def plain(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = Campaign.objects.get(slug=slug)
    context = {
        "campaign": campaign,
        "members": campaign.members.count(),
        "entries": campaign.entries.order_by("-position")[:50],
    }
    return HttpResponse(TEMPLATE.render(context, request))


urlpatterns = [path("plain/<slug:slug>/", plain, name="plain"), *urls.urlpatterns]
