"""Finding an action's form, and the forms that every game has."""

import json
import zlib
from collections.abc import Mapping
from datetime import UTC
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from msgspec import structs

from campaign.exchange.recaps import recap_of
from campaign.items import JournalItem
from campaign.ledger.reveals import going_out
from campaign.pages import Pages
from campaign.rules import text
from campaign.rules.prose import in_words
from campaign.rules.refusals import Invalid
from campaign.rules.state import Described
from campaign.viewer import Viewer
from tracker.games.seam import pages_for
from tracker.play.action_form import MOST_OWN_TAPS, ActionForm, Changed, Request
from tracker.play.inputs import Flag, OneOf, Search, SomeOf, Subject, is_yes, labels_of
from tracker.web.access import all_the_players
from tracker.web.design import address_of


def _make_an_editor(form: ActionForm) -> None:
    """Of its field `text`, for the template `play/editor.html`."""
    state, table, field = form.state, form.viewer.deciding(), form.fields["text"]
    names = [[state.name(each), not table.has(each)] for each in labels_of(state, state.subjects())]
    pages = address_of("page-names", form.viewer.campaign.slug)
    field.widget.attrs |= {"autofocus": True, "data-names": json.dumps(names, ensure_ascii=False), "data-pages": pages}
    field.help_text = "Markdown works here. Type [[ to link to any name, and put a secret between %% and %%."
    form.fields["note"].widget = forms.HiddenInput()
    form.has_editor = True


class NoteForm(ActionForm):
    template_name = "play/note_fields.html"

    def adjust(self) -> None:
        _make_an_editor(self)
        state, table = self.state, self.viewer.deciding()
        subjects = state.subjects()
        given = (each for name in self.value("about") or () for each in (state.canonical(name), *state.named(name)))
        about = labels_of(state, {each for each in given if each in subjects})
        self.fields["about"] = SomeOf(choices=list(about.items()), required=False, label="About")
        self.fields["also"] = Subject(state, [each for each in subjects if each not in about], blank="—")
        self.fields["also"].required, self.fields["also"].label = False, "Also about" if about else "About"
        if not self.is_bound:
            self.initial["about"] = list(about)
            if not all(map(table.has, about)):
                self.initial.setdefault("gm_only", True)
        self._file_it()

    def _file_it(self) -> None:
        """It carries its session's number, since the next may begin before it is sent."""
        self.is_preparation, self.is_summary = is_yes(self.value("preparation")), is_yes(self.value("summary"))
        self.fields["preparation"].widget = forms.HiddenInput()
        # A correction can file it under another, as when a session has been renumbered.
        may_move = not self.additions and (self.is_preparation or self.is_summary)
        self.fields["for_session"] = forms.IntegerField(required=False, widget=None if may_move else forms.HiddenInput)
        self.fields["for_session"].initial = self.state.session + self.is_preparation
        if self.is_preparation or self.is_summary:
            self.fields["text"].label = "Preparation" if self.is_preparation else "Summary"
            self.fields["also"].widget = self.fields["thread"].widget = forms.HiddenInput()
        if self.is_preparation:
            self.fields["gm_only"].widget = self.fields["summary"].widget = forms.HiddenInput()
        if self.additions and not self.is_bound and "text" not in self.initial:
            self.initial["text"] = "- [ ] " if self.is_preparation else self._first_draft() if self.is_summary else None

    @property
    def session(self) -> int:
        given: int | None = self.so_far().get("for_session")
        return self.state.session if given is None else given

    def _first_draft(self) -> str:
        """Only from what every player knows, since every player will read it."""
        try:
            recap = recap_of(all_the_players(self.viewer.campaign, self.viewer.actor), self.session)
        except Invalid:
            return ""
        return "" if recap.summaries else recap.first_draft()

    @property
    def heading(self) -> str:
        if self.is_preparation:
            return f"Prepare session {self.session}"
        return f"Sum up session {self.session}" if self.is_summary else super().heading

    @property
    def help(self) -> str:
        if self.is_preparation:
            return "Only GMs read it. A line that begins “- [ ]” is a box, and one that is left empty carries over."
        if self.is_summary:
            return "Tell what happened, and why. It comes first wherever this session is shown."
        return super().help

    @property
    def may_be_secret(self) -> bool:
        return not self.is_preparation and super().may_be_secret

    def _request(self, values: Request) -> Request:
        also = [values["also"]] if values.get("also") else []
        if not (values.get("summary") or values.get("preparation")):
            values = values | {"for_session": None}
        return super()._request(values | {"about": [*values.get("about", ()), *also]})


class PageForm(ActionForm):
    template_name = "play/page_fields.html"
    secrecy_label = "GM-only: it leaves the players’ description alone"

    def adjust(self) -> None:
        self.page = self.state.page_called(self.value("name") or "")
        self.edits_in_secret = is_yes(self.value("gm_only"))
        self.fields["kind"].widget.attrs |= {"list": "kinds", "autocapitalize": "none"}
        if self.state.has(self.page):
            self.fields["kind"].widget = forms.HiddenInput()
        if not self.additions:  # A correction shows its own entry, and not the page.
            self.initial["name"] = self.state.title(self.page)
        elif self.page:
            self._open_the_page()
        _make_an_editor(self)
        self.fields["text"].widget.attrs["autofocus"] = self.fields["name"].widget.is_hidden

    def _open_the_page(self) -> None:
        if not self.is_bound:
            self.fields["name"].widget = forms.HiddenInput()
            if (item := self.described) and "text" not in self.initial:
                self.initial["text"] = self.labels.shown(item.play.action.text, self.state, item.names_then)
        known = self.viewer.deciding(gm_only=self.edits_in_secret)
        now = known.described().get(known.page_called(self.page), Described(self.page))
        self.start_from({"kind": now.kind, "aliases": list(now.aliases), "has_text": bool(self.described)})

    @cached_property
    def described(self) -> JournalItem | None:
        """What it would replace."""
        return Pages(self.viewer).latest_description(self.page, gm_only=self.edits_in_secret)

    @property
    def heading(self) -> str:
        return self.state.title(self.page) or super().heading

    @property
    def help(self) -> str:
        return "" if self.page else super().help

    @property
    def edits(self) -> str | None:
        """A character or a place is renamed from its own form."""
        return None if self.state.has(self.page) else self.state.title(self.page)

    @property
    def may_be_merged(self) -> bool:
        return True

    @property
    def kinds(self) -> list[str]:
        in_use = {each.kind for each in self.state.pages.values() if each.kind}
        return sorted({"person", "faction", "thing", "rumour"} | in_use)

    def premise(self) -> str:
        return edition_of(self.described) if self.described else "no description."

    def _request(self, values: Request) -> Request:
        """A box that has been emptied takes away what it held."""
        held = {"text": self.was.get("has_text"), "kind": self.was.get("kind")}
        return super()._request(values) | {name: "" for name in held if held[name] and values.get(name) == ""}


class NamesForm(ActionForm):
    """For `rename` and `merge`, which also take a page."""

    def adjust(self) -> None:
        given = self.value("name")
        self.is_of_a_page = bool(given) and not self.state.has(self.state.page_called(given))
        if self.is_of_a_page:
            names = [each.name for each in Pages(self.viewer).all()] if "into" in self.fields else []
            for name in self.fields.keys() & {"name", "into"}:
                widget = Search(names) if name == "into" else None
                self.fields[name] = forms.CharField(label=self.fields[name].label, widget=widget)

    @property
    def may_be_secret(self) -> bool:
        return self.is_of_a_page


class TickForm(ActionForm):
    """The one amendment that takes a single tap: ticking a box in a text, or clearing it."""

    def adjust(self) -> None:
        del self.fields["with"]
        self.fields["field"] = forms.CharField(widget=forms.HiddenInput)
        self.fields["box"] = forms.IntegerField(min_value=0, widget=forms.HiddenInput)
        self.fields["words"] = forms.CharField(widget=forms.HiddenInput)
        self.fields["ticked"] = Flag(widget=forms.HiddenInput)

    def clean(self) -> None:
        if self.errors:
            return
        given = self.cleaned_data
        self.item = next(iter(self.viewer.journal.among([given["entry"]])), None)
        self.played = self.item.play.as_request() if self.item else {}
        self.text = str(self.played.get(given["field"], ""))
        self.boxes = text.boxes(self.text)
        if words_digest(self.text) != given["words"] or given["box"] >= len(self.boxes):
            raise forms.ValidationError("That text has been edited since. Look at it again.")

    def needless(self) -> str:
        is_so = self.boxes[self.cleaned_data["box"]] == self.cleaned_data["ticked"]
        return "That box is like that already." if is_so else ""

    def as_request(self) -> Request:
        given = self.cleaned_data
        changed = self.text if self.needless() else text.flipped(self.text, given["box"])
        return {"action": self.action, "entry": given["entry"], "with": self.played | {given["field"]: changed}}

    def check_again(self) -> None:
        now = Viewer.of(self.viewer.campaign, self.viewer.actor).journal.get(self.cleaned_data["entry"])
        if self.item and now.revision != self.item.revision:
            raise Invalid("Someone changed that text at the same moment. Try again.")

    def premise(self) -> str:
        return ""


def words_digest(stored: str) -> str:
    """The same however its boxes are ticked, so that one tap need not wait for another."""
    return f"{zlib.crc32(stored.replace('[x]', '[ ]').replace('[X]', '[ ]').encode()):x}"


class SessionForm(ActionForm):
    template_name = "play/session_fields.html"

    def adjust(self) -> None:
        self.fields["number"].initial = self.state.session + 1
        # A stored request has its number, and one without a date must not gain today's by being corrected.
        if not self.is_bound and not self.initial.keys() & {"number", "date"}:
            self.fields["date"].initial = timezone.localdate()
            self.fields["date"].widget.attrs["data-today"] = True

    @property
    def standing(self) -> list[str]:
        return pages_for(self.viewer.game.key).standing(self.viewer)


class RulingsForm(ActionForm):
    template_name = "play/rulings_fields.html"

    def adjust(self) -> None:
        self.start_from(structs.asdict(self.state.rulings))
        for field in self.action_fields:
            if field.choices:
                choices = [(choice, in_words(str(field.worded(choice)))) for choice in field.choices]
                self.fields[field.name] = OneOf(choices, label=field.label, help_text=field.help, required=False)

    def clean(self) -> None:
        if not self.errors and not self.as_request().keys() & self.current.keys():
            raise forms.ValidationError("Every ruling is as it was. Change one first.")


class UndoForm(ActionForm):
    """The outbox gives `sent`: the ids of a tap's sendings, any of which may have arrived though none was answered."""

    def adjust(self) -> None:
        self.sent = self.data.getlist("sent")[-MOST_OWN_TAPS:] if isinstance(self.data, QueryDict) else []
        self.arrived = self.viewer.written_among(self.sent) if self.sent else []
        if self.arrived:
            self.hold("entry", self.arrived[-1])  # It took the place of the others.

    def needless(self) -> str:
        return "That was taken back before it arrived." if self.sent and not self.arrived else ""


class RevealForm(ActionForm):
    template_name = "play/reveal_fields.html"
    verb = "Reveal"

    def adjust(self) -> None:
        self.fields["note"].widget = forms.HiddenInput()

    @property
    def going_out(self) -> list[JournalItem]:
        return going_out(self.viewer, self.value("entry") or "")

    def premise(self) -> str:
        """Another GM may edit it between the showing and the tap."""
        return "".join(map(edition_of, self.viewer.journal.among([self.value("entry") or ""])))

    def check_again(self) -> None:
        if self.outdated:
            raise Changed


def edition_of(item: JournalItem) -> str:
    """Which version of its words stands, as a premise."""
    amended = [each for each in item.corrections() if each.kind == "amend"]
    last = amended[-1] if amended else item
    when = f"{last.recorded_at.astimezone(UTC):%d %b %Y, %H:%M:%S} UTC"
    return f"what {last.author_name} wrote on {when} (entry {item.revision})."


SHARED_FORMS: dict[str, type[ActionForm]] = {
    "session": SessionForm,
    "note": NoteForm,
    "rulings": RulingsForm,
    "undo": UndoForm,
    "reveal": RevealForm,
    "amend": TickForm,
    "page": PageForm,
    "rename": NamesForm,
    "merge": NamesForm,
}


def form_for(
    viewer: Viewer,
    action: str,
    data: QueryDict | None = None,
    request: Mapping[str, Any] | None = None,
    *,
    additions: bool = True,
    names_then: Mapping[str, str] = {},
) -> ActionForm:
    """Bound to posted `data`, or else filled in from a `request`: a stored one, or a query string."""
    form = pages_for(viewer.game.key).forms.get(action) or SHARED_FORMS.get(action, ActionForm)
    assert issubclass(form, ActionForm)
    return form(viewer, action, data, request, additions=additions, names_then=names_then)
