"""The Connections page: API tokens for every member, and Discord for a GM."""

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaign.rules.actor import ONLOOKER
from campaign.viewer import Viewer
from tracker.api.models import Token
from tracker.api.tokens import MOST_TOKENS_EACH, make_token
from tracker.discord import webhooks
from tracker.discord.messages import extra_message
from tracker.discord.models import Extra, Posts, Webhook
from tracker.web.access import CampaignRequest, gm_view, member_view
from tracker.web.forms import ChangesForm, redirect_to_show, render_showing


class PostsForm(ChangesForm):
    posts = forms.ChoiceField(
        label="What to post",
        choices=Posts.choices,
        initial=Posts.MILESTONES,
        widget=forms.RadioSelect,
        help_text="Only ever what every player may see. An import is never posted.",
    )
    standing = forms.BooleanField(
        required=False,
        label="Keep a standing message",
        help_text="The party’s counts and positions in one message, edited after play. Pin it in the channel.",
    )


class WebhookForm(PostsForm):
    address = forms.CharField(
        label="Webhook address",
        max_length=300,
        widget=forms.TextInput(attrs={"autocomplete": "off", "autocapitalize": "none", "inputmode": "url"}),
        help_text="In Discord: Edit Channel, Integrations, Webhooks, New Webhook, Copy Webhook URL.",
    )

    field_order = ["address", "posts", "standing"]

    def clean_address(self) -> dict[str, str]:
        if address := webhooks.read_address(self.cleaned_data["address"]):
            return address
        raise forms.ValidationError(
            "That is not the whole address of a Discord webhook. One starts with https://discord.com/api/webhooks/."
        )


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=60, help_text="Such as “Dice bot”.")


@member_view
@require_safe
def connections(request: CampaignRequest) -> HttpResponse:
    return _page(request)


@member_view
@require_POST
def new_token(request: CampaignRequest) -> HttpResponse:
    form = TokenForm(request.POST)
    if request.member.tokens.count() >= MOST_TOKENS_EACH:
        form.add_error(None, f"You have {MOST_TOKENS_EACH} tokens already. Revoke one first.")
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
        "token_form": TokenForm(),
    }
    if request.member.is_gm:
        webhook = Webhook.objects.filter(campaign=request.campaign).first()
        context |= {
            "webhook": webhook,
            "next_try": webhook and webhooks.next_try(webhook),
            "webhook_form": WebhookForm(),
            "posts_form": webhook and PostsForm(initial={"posts": webhook.posts, "standing": webhook.standing}),
        }
    return render_showing(request, "api/connections.html", context | shown, status)


def _back(request: CampaignRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("connections", request.campaign.slug)
