"""A player with no character picks a free one, or makes one."""

from dataclasses import replace

from django.http import HttpResponse
from django.shortcuts import redirect, render

from campaign.ledger import record, unit_of_work
from campaign.rules.refusals import Invalid, Refusal
from tracker.accounts.characters import find_character, table_characters
from tracker.accounts.seats import claim_character, give_character, played_characters
from tracker.members.forms import NewCharacterForm
from tracker.web.access import CampaignRequest, member_view


@member_view
def choose_character(request: CampaignRequest) -> HttpResponse:
    active = table_characters(request.campaign, retired=False)
    played = played_characters(request.campaign)
    free = {character: name for character, name in active.items() if character not in played}
    own = [name for character, name in active.items() if character in request.viewer.actor.characters]
    form = NewCharacterForm(request.POST if "name" in request.POST else None)
    errors = []
    if request.method == "POST" and own:
        return redirect("dashboard", request.campaign.slug)
    if picked := request.POST.get("character"):
        try:
            claim_character(request.member, picked, among=active)
        except Invalid as refusal:
            errors.append(refusal.message)
        else:
            return redirect("dashboard", request.campaign.slug)
    elif form.is_valid():
        try:
            _make_character(request, form.cleaned_data["name"])
        except Refusal as refusal:
            form.add_error("name", refusal.message)
        else:
            return redirect("dashboard", request.campaign.slug)
    context: dict[str, object] = {"free": free, "own": own, "form": form, "errors": errors}
    context["kept_back"] = request.campaign.vacated_characters.filter(character__in=active).exists()
    return render(request, "members/choose_character.html", context, status=422 if errors or form.errors else 200)


def _make_character(request: CampaignRequest, name: str) -> None:
    # Together, or a page that is drawn for the entry shows the seat still empty, and is not drawn again.
    with unit_of_work(request.campaign):
        record(request.campaign, replace(request.actor, joining=True), {"action": "character", "name": name})
        give_character(request.member, find_character(request.campaign, name))
