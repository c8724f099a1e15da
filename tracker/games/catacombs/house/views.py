"""Changing a table where it stands on the Rules page, and the rules as a file."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from campaign.exchange import rules_file
from campaign.ledger import record_together
from campaign.rules.catacombs import tables
from campaign.rules.catacombs.house.presets import ISARN
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.refusals import Refusal
from campaign.viewer import Viewer
from tracker.games.catacombs.house.effects import effects_of
from tracker.games.catacombs.house.parts import PARTS, tables_of
from tracker.play.forms import form_for
from tracker.play.views.pages import rules_context
from tracker.web.access import CampaignRequest, gm_view
from tracker.web.seam import Context, only_in


def rules(viewer: Viewer) -> Context:
    state = viewer.state_as(Catacombs)
    shown = {key: table for key, table in tables_of(state.house).items() if viewer.is_gm or key != "encounters"}
    return {
        "tables": tables,
        "ruling": state.rulings,
        "house": state.house,
        "is_the_authors": state.house == ISARN,
        "needing_training": [row.name for row in state.house.entrances if row.trained and isinstance(row.know, int)],
        "may_edit": viewer.is_gm and not viewer.is_past,
        "parts": [(key, part.title, shown.get(key)) for key, part in PARTS.items()],
    }


@gm_view
@only_in("catacombs")
@require_safe
def edit(request: CampaignRequest, part: str) -> HttpResponse:
    if part not in PARTS:
        raise Http404
    editor = form_for(request.viewer, "house_rules", request={"parts": part})
    return render(
        request, "play/rules.html", rules_context(request.viewer) | {"form": None, "editor": editor, "editing": part}
    )


@gm_view
@only_in("catacombs")
@require_safe
def save_file(request: CampaignRequest) -> HttpResponse:
    secrets = "-with-secrets" if request.viewer.state_as(Catacombs).house.encounters else ""
    headers = {"Content-Disposition": f'attachment; filename="{request.campaign.slug}-rules{secrets}.json"'}
    return HttpResponse(rules_file.write(request.viewer), content_type="application/json", headers=headers)


class FileForm(forms.Form):
    file = forms.FileField(label="A rules file", required=False, widget=forms.FileInput({"accept": ".json"}))
    text = forms.CharField(required=False, widget=forms.HiddenInput)
    """That of a file whose changes have been shown."""
    shown = forms.CharField(required=False, widget=forms.HiddenInput)


@gm_view
@only_in("catacombs")
def load_file(request: CampaignRequest) -> HttpResponse:
    form, context = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm(), Context()
    if form.is_valid():
        file, text, shown = (form.cleaned_data[name] for name in ("file", "text", "shown"))
        try:
            data = file.read(rules_file.MOST_BYTES + 1) if file else text.encode(errors="replace")
            requests = rules_file.read(data, request.viewer)
            effects = effects_of(request.viewer.state_as(Catacombs), requests)
            outdated = bool(requests) and shown not in ("", effects.token)
            if not file and not outdated:
                record_together(request.campaign, request.actor, requests)
                messages.success(request, "Those rules hold from now on.")
                return redirect("rules", request.campaign.slug)
        except Refusal as refusal:
            form.add_error("file", refusal.message)
        else:
            context = {"effects": effects, "text": rules_file.decoded(data), "outdated": outdated}
    return render(request, "catacombs/house/load.html", context | {"form": form}, status=422 if form.errors else 200)
