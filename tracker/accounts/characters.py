"""A player comes by a character: they pick a free one, make one, or take over from one who is gone."""

from dataclasses import replace

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from campaign.ledger import record, record_together, unit_of_work
from campaign.rules.names import mint
from campaign.rules.prose import listed
from campaign.rules.refusals import Invalid, Refusal
from campaign.viewer import Viewer
from tracker.accounts import seats
from tracker.accounts.forms import NewCharacterForm
from tracker.games.seam import Legacy, pages_for
from tracker.play.action_form import ActionForm
from tracker.play.forms import form_for
from tracker.web.access import CampaignRequest, gm_view, member_view
from tracker.web.forms import showing_refusal

FATES = {"died": "Died", "left": "Left the story", "stays": "Stays in play"}


@member_view
def choose_character(request: CampaignRequest) -> HttpResponse:
    active = seats.table_characters(request.campaign, retired=False)
    played = seats.played_characters(request.campaign)
    free = {character: name for character, name in active.items() if character not in played}
    own = [name for character, name in active.items() if character in request.viewer.actor.characters]
    form = NewCharacterForm(request.POST if "name" in request.POST else None)
    errors = []
    if request.method == "POST" and own:
        return redirect("dashboard", request.campaign.slug)
    if picked := request.POST.get("character"):
        try:
            seats.claim_character(request.member, picked, among=active)
        except Invalid as refusal:
            errors.append(refusal.message)
        else:
            return redirect("dashboard", request.campaign.slug)
    elif form.is_valid():
        with showing_refusal(form, "name"):
            _make_character(request, form.cleaned_data["name"])
            return redirect("dashboard", request.campaign.slug)
    context: dict[str, object] = {"free": free, "own": own, "form": form, "errors": errors}
    context["kept_back"] = request.campaign.vacated_characters.filter(character__in=active).exists()
    return render(
        request, "accounts/members/choose_character.html", context, status=422 if errors or form.errors else 200
    )


def _make_character(request: CampaignRequest, name: str) -> None:
    at = form_for(request.viewer, "character").so_far().get("at")
    joining = {"action": "character", "name": name} | ({"at": at} if at else {})
    # Together, or a page that is drawn for the entry shows the seat still empty, and is not drawn again.
    with unit_of_work(request.campaign):
        record(request.campaign, replace(request.actor, joining=True), joining)
        seats.change_seat(request.member, gained=[seats.find_character(request.campaign, name)])


class SuccessionForm(forms.Form):
    fate = forms.ChoiceField(choices=FATES.items(), initial="died", widget=forms.RadioSelect({"class": "segmented"}))
    passed_on = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: QueryDict | None, viewer: Viewer, who: str, legacy: Legacy) -> None:
        super().__init__(data, initial={"passed_on": [key for key, each in legacy.heirlooms.items() if each.shared]})
        self.fields["fate"].label = f"What became of {viewer.name(who)}"
        self.fields["passed_on"].label = legacy.heading
        self.fields["passed_on"].choices = [(key, each.label) for key, each in legacy.heirlooms.items()]  # type: ignore[attr-defined]
        if viewer.deciding().characters[who].retired:
            del self.fields["fate"]
        if not legacy.heirlooms:
            del self.fields["passed_on"]


@gm_view
def take_over(request: CampaignRequest, who: str) -> HttpResponse:
    viewer, sent = request.viewer, request.POST if request.method == "POST" else None
    if who not in viewer.deciding().characters or "character" not in viewer.game.actions:
        raise Http404
    legacy = pages_for(viewer.game.key).legacy(viewer, who)
    newcomer, form = form_for(viewer, "character", sent, legacy.details), SuccessionForm(sent, viewer, who, legacy)
    for name in ("npc", "gm_only"):  # A seat holds only a character whom the players know, and play.
        newcomer.fields[name] = forms.CharField(required=False, disabled=True, widget=forms.HiddenInput)
    heir = mint("character", newcomer.entry_id)
    if sent and viewer.state.has(heir):  # The same form, sent twice.
        return redirect("character", request.campaign.slug, heir)
    if newcomer.is_valid() and form.is_valid():
        try:
            with unit_of_work(request.campaign):
                _record_succession(request, who, newcomer, form, legacy)
                players = seats.players_of(request.campaign, who)
                for seat in players:
                    seats.change_seat(seat, gained=[heir], lost=[who])
        except Refusal as refusal:
            request.campaign.refresh_from_db()
            newcomer.add_error(refusal.field if refusal.field == "name" else None, refusal.message)
        else:
            played = f", played by {listed(seat.name for seat in players)}" if players else ""
            messages.success(request, f"{newcomer.cleaned_data['name']} takes over from {viewer.name(who)}{played}.")
            return redirect("character", request.campaign.slug, heir)
    context = {
        "who": who,
        "name": viewer.name(who),
        "players": listed(seat.name for seat in seats.players_of(request.campaign, who)),
        "form": newcomer,
        "succession": form,
    }
    return render(request, "accounts/members/take_over.html", context, status=422 if sent else 200)


def _record_succession(
    request: CampaignRequest, who: str, newcomer: ActionForm, form: SuccessionForm, legacy: Legacy
) -> None:
    joining, chosen = newcomer.as_request() | {"id": newcomer.entry_id}, form.cleaned_data
    state = Viewer.of(request.campaign, request.actor).state
    if state.named(joining["name"]) or state.has(joining["name"]):
        raise Invalid("That name is taken. To give a player someone who is already here, edit their seat.", "name")
    fate = chosen.get("fate", "stays")
    leaving = [] if fate == "stays" else [{"action": "retire", "who": who, "how": fate}]
    gifts = [{**legacy.heirlooms[key].request, "who": joining["name"]} for key in chosen.get("passed_on", ())]
    record_together(request.campaign, request.actor, [*leaving, joining, *gifts])
