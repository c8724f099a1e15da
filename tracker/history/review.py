"""Every correction is previewed first, and only what was previewed is confirmed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpResponse, HttpResponseRedirect, QueryDict
from django.urls import reverse

from campaign import ledger
from campaign.journal import JournalItem
from campaign.ledger import Receipt
from campaign.ledger.previews import Preview
from campaign.rules import limits
from campaign.rules.play import Voice
from campaign.rules.refusals import Refusal
from campaign.viewer import Viewer
from tracker.history import drafts
from tracker.web.access import CampaignRequest

Correction = dict[str, Any]


class ReasonForm(forms.Form):
    why = forms.CharField(
        required=False,
        max_length=limits.TEXT,
        label="Why? (optional)",
        help_text="Whoever can see the entry can read this.",
    )

    def as_envelope(self) -> Correction:
        return {"note": self.cleaned_data["why"]} if self.is_valid() and self.cleaned_data["why"] else {}


@dataclass(frozen=True)
class Review:
    """A preview, in the words of its page."""

    viewer: Viewer
    preview: Preview
    outdated: bool = False
    """Something else had been previewed and confirmed, and was not recorded."""

    @property
    def text(self) -> str:
        """How the entry would read, if the correction brings an action."""
        if (play := self.preview.receipt.play) is None:
            return ""
        state = self.viewer.state

        def name(subject: str) -> str:
            return str(
                state.name(subject) if state.has(subject) and subject != play.introduced else play.names[subject]
            )

        return self.viewer.game.rule_for(play.action).narrate(play, Voice(name, self.viewer.gist))

    @property
    def is_note(self) -> bool:
        play = self.preview.receipt.play
        return play is not None and play.action.name_of() == "note"

    @property
    def disputes(self) -> list[tuple[JournalItem, str]]:
        words = {each.entry: each.words for each in self.preview.disputes}
        return [(item, words[item.id]) for item in self.viewer.journal.among(list(words))]


def review_of(
    request: CampaignRequest, correction: Correction, sent: QueryDict, first: Sequence[Correction] = ()
) -> Review | Receipt:
    """Its preview, or its receipt if it has been recorded already. Raises any refusal."""
    preview = ledger.preview(request.campaign, request.actor, correction, first=first)
    if preview.receipt.repeated:
        return preview.receipt
    outdated = sent.get("confirm", preview.token) != preview.token
    return Review(Viewer.of(request.campaign, request.actor), preview, outdated)


def confirmed(request: CampaignRequest, correction: Correction, first: Sequence[Correction] = ()) -> Receipt | None:
    """Record it, if what was posted confirms its present preview. If not, a fresh preview will say why."""
    if token := request.POST.get("confirm"):
        with suppress(Refusal):
            return ledger.confirm(request.campaign, request.actor, correction, token, first=first)
    return None


def move_on(request: CampaignRequest, receipt: Receipt, kind: str, entry: str) -> HttpResponse:
    """To the entries that it left disputed, or else to the one that it corrected. Either page offers an Undo."""
    drafts.forget(request)
    slug, outcome = request.campaign.slug, {"did": receipt.id, "as": kind, "of": entry}
    if receipt.result["disputed"]:
        address = f"{reverse('journal', args=[slug])}?{urlencode({'disputed': 1} | outcome)}"
    else:
        address = f"{reverse('entry', args=[slug, entry])}?{urlencode(outcome)}"
    return HttpResponseRedirect(address, status=303)
