"""The Connections page: Discord for a GM, and API tokens for every member."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaign.rules.actor import ONLOOKER
from campaign.viewer import Viewer
from tracker.api.models import Token
from tracker.api.tokens import make_token
from tracker.connections.forms import PostsForm, TokenForm, WebhookForm
from tracker.discord import webhooks
from tracker.discord.messages import extra_message
from tracker.discord.models import Extra, Webhook
from tracker.web.access import CampaignRequest, gm_view, member_view
from tracker.web.shown_once import redirect_to_show, render_showing


@member_view
@require_safe
def connections(request: CampaignRequest) -> HttpResponse:
    return _page(request)


@member_view
@require_POST
def new_token(request: CampaignRequest) -> HttpResponse:
    form = TokenForm(request.member, request.POST)
    if not form.is_valid():
        return _page(request, 422, token_form=form)
    page = reverse("connections", args=[request.campaign.slug])
    return redirect_to_show(request, page, token=make_token(request.member, form.cleaned_data["name"]))


@member_view
@require_POST
def revoke_token(request: CampaignRequest, token_id: int) -> HttpResponse:
    _tokens(request).filter(pk=token_id).delete()
    return _back(request, "That token no longer works.")


@gm_view
@require_POST
def connect_discord(request: CampaignRequest) -> HttpResponse:
    form = WebhookForm(request.POST)
    if not form.is_valid():
        return _page(request, 422, webhook_form=form)
    chosen = form.cleaned_data
    webhooks.connect(request.campaign, chosen["address"], chosen["posts"], standing=chosen["standing"])
    return _back(request, "Connected. What is recorded from now on will be posted.")


@gm_view
@require_POST
def choose_posts(request: CampaignRequest) -> HttpResponse:
    if (form := _save_choices(request)).errors:
        return _page(request, 422, posts_form=form)
    return _back(request, "Saved.")


@gm_view
@require_POST
def send_extra(request: CampaignRequest, extra: Extra) -> HttpResponse:
    """Its button is in the form of choices, so those are saved with it."""
    _save_choices(request)
    if extra_message(Viewer.of(request.campaign, ONLOOKER), extra).content:
        webhooks.ask_for(request.campaign, extra)
    else:
        messages.info(request, "This session has nothing to recap yet, so nothing was posted.")
    return redirect("connections", request.campaign.slug)


@gm_view
@require_POST
def disconnect_discord(request: CampaignRequest) -> HttpResponse:
    Webhook.objects.filter(campaign=request.campaign).delete()
    return _back(request, "Disconnected. Nothing more will be posted.")


def _save_choices(request: CampaignRequest) -> PostsForm:
    form = PostsForm(request.POST)
    if form.is_valid():
        webhooks.choose(request.campaign, **form.changes)
    return form


def _tokens(request: CampaignRequest) -> QuerySet[Token]:
    """A GM answers for the whole table, and so may see and revoke anyone's."""
    if request.member.is_gm:
        return Token.objects.filter(member__campaign=request.campaign)
    return request.member.tokens.all()


def _page(request: CampaignRequest, status: int = 200, **shown: object) -> HttpResponse:
    context: dict[str, object] = {
        "tokens": _tokens(request).select_related("member").order_by("pk"),
        "token_form": TokenForm(request.member),
    }
    if request.member.is_gm:
        webhook = Webhook.objects.filter(campaign=request.campaign).first()
        context |= {
            "webhook": webhook,
            "next_try": webhook and webhooks.next_try(webhook),
            "webhook_form": WebhookForm(),
            "posts_form": webhook and PostsForm(initial={"posts": webhook.posts, "standing": webhook.standing}),
        }
    return render_showing(request, "connections/connections.html", context | shown, status)


def _back(request: CampaignRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("connections", request.campaign.slug)
