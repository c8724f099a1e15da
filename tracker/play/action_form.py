"""The form of one action, made from its fields. A game subclasses it where a plain list of fields is not enough."""

import json
import secrets
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple, Self, cast

from django import forms
from django.http import QueryDict

from campaign.items import JournalItem
from campaign.ledger.reveals import going_out
from campaign.rules.actions import CORRECTIONS, Action
from campaign.rules.fields import Field
from campaign.rules.names import kind_of
from campaign.rules.parsing import read_json
from campaign.rules.prose import in_words
from campaign.rules.refusals import Forbidden, Hidden, Objection, Refusal
from campaign.rules.state import State
from campaign.viewer import Viewer
from tracker.games.seam import pages_for
from tracker.play.inputs import (
    Choices,
    Flag,
    LinkLabels,
    Number,
    OneOf,
    Record,
    SomeOf,
    Subject,
    TickOrType,
    YesOrNo,
)

MOST_OWN_TAPS = 200
MOST_CHIPS = 10
ENVELOPE = ("note", "gm_only", "overrule")
Request = dict[str, Any]


class Change(NamedTuple):
    shown: str
    now: str


class Changed(Exception):
    """Others' entries have changed what the form showed."""


def input_for(field: Field, state: State, cast: Choices) -> forms.Field:
    made = _control(field, state, cast)
    made.label, made.help_text, made.required = field.label, field.help, field.required
    made.initial = field.default
    ask = "Choose at least one." if field.many else "Choose one." if field.choices else "This cannot be left empty."
    made.error_messages["required"] = "Choose who." if field.kind == "character" else ask
    return made


def _control(field: Field, state: State, cast: Choices) -> forms.Field:
    choices = [(choice, dict(field.wording).get(choice) or in_words(choice)) for choice in field.choices]
    match field.kind:
        case "choice" if field.is_open and not field.many and len(choices) > MOST_CHIPS:
            return OneOf(choices if field.default else [("", "Not said"), *choices], widget=forms.Select)
        case "character" if field.many:
            return SomeOf(choices=cast)
        case "character":
            return OneOf(cast, widget=forms.RadioSelect)
        case "place":
            return Subject(state, state.every("place"), blank="Choose…" if field.required else "—", word=field.word)
        case "subject" if not field.many:
            return Subject(state, state.subjects())
        case "choice" if field.many:
            return SomeOf(choices=choices)
        case "choice":
            return OneOf(choices if field.required or field.default else [("", "Not said"), *choices])
        case "integer" | "number":
            return Number(field)
        case "flag":
            return YesOrNo() if field.default is None else Flag()
        case "date":
            return forms.CharField(widget=forms.DateInput({"type": "date"}))
        case "text":
            return forms.CharField(widget=forms.Textarea({"rows": 5}))
        case "record":
            return Record()
        case "entry":
            return forms.CharField(widget=forms.HiddenInput)
    return SomeOf(widget=TickOrType) if field.many else forms.CharField()


class Remedy(NamedTuple):
    """A button that meets an objection, by sending the form again with one more value."""

    label: str
    name: str
    value: str


def new_entry_id() -> str:
    return secrets.token_hex(12)


class ActionForm(forms.Form):
    """`additions` is off in a correction, whose form shows one stored action and offers nothing beside it."""

    template_name = "play/plain/fields.html"
    use_required_attribute = False
    refreshes = False
    """Whether the parts of its template that are marked `data-follows` are fetched again as it is filled in."""
    lists: tuple[str, ...] = ()
    """The fields that `adjust` adds and that hold several values."""
    verb = "Record"
    has_editor = False
    edits_in_secret = False
    buttons_template = ""
    secrecy_label = "GM-only: the players see nothing of it"
    objections: tuple[str, ...] = ()
    hidden: Hidden | None = None
    is_hopeless = False
    """It was refused for a reason that neither mending it nor sending it again can remove."""

    def __init__(
        self,
        viewer: Viewer,
        action: str,
        data: QueryDict | None = None,
        request: Mapping[str, Any] | None = None,
        *,
        additions: bool = True,
        names_then: Mapping[str, str] = {},
    ) -> None:
        self.viewer, self.state, self.action, self.additions = viewer, viewer.state, action, additions
        self.rule = viewer.game.rule_named.get(action)
        self.struct = cast(type[Action], self.rule.action if self.rule else CORRECTIONS[action])
        self.action_fields = viewer.game.fields_in(self.state, self.struct)
        super().__init__(data, initial=self._initial(request or {}))
        self.entry_id = (data and data.get("entry_id")) or new_entry_id()
        self.current: Request = {}
        self.labels = LinkLabels(data or self.initial)
        for field in self.action_fields:
            self.fields[field.name] = input_for(field, self.state, self._cast(field))
        self.fields["note"] = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}))
        self.fields["gm_only"] = Flag(label=self.secrecy_label if viewer.is_gm else "Only me and the GM")
        self.fields["overrule"] = forms.CharField(required=False, label="Your reason for overruling")
        self._texts = (*(field.name for field in self.action_fields if field.is_text), "note", "overrule")
        for name in self._texts:
            self.fields[name].widget.attrs["data-text"] = True
            if "[[" in str(self.initial.get(name)):
                self.initial[name] = self.labels.shown(str(self.initial[name]), viewer.now.state, names_then)
        self.adjust()

    # What a game's own form may override

    def adjust(self) -> None:
        """Change the fields that were made."""

    @property
    def heading(self) -> str:
        return self.rule.title if self.rule else self.action.capitalize()

    def as_request(self) -> Request:
        return self._request(self.cleaned_data)

    def _request(self, values: Request) -> Request:
        """From the fields' values, for both `as_request` and `so_far`. What is blank or unchanged is left out."""
        request: Request = {"action": self.action}
        for name in (*(field.name for field in self.action_fields), *ENVELOPE):
            value = values.get(name)
            if value is None or value == "":
                continue
            unticked = value == [] or (value is False and isinstance(self.fields[name], Flag))
            if value != self.was[name] if name in self.was else not unticked:
                request[name] = self.labels.restored(value) if name in self._texts else value
        return request

    def prerequisites(self) -> list[Request]:
        """What must be recorded along with it, and first. It is as secret as the action is."""
        return []

    def needless(self) -> str:
        """Why it would change nothing. A button that sends `if_needed` is told so, and records nothing."""
        return ""

    def check_again(self) -> None:
        """For a correction, which is decided outside the lock: refuse if what it was made from has been changed."""

    def remedies(self) -> list[Remedy]:
        return []

    def premise(self) -> str:
        return pages_for(self.viewer.game.key).premise(self.state, self.so_far())

    # Reading it before it is complete

    def value(self, name: str) -> Any:
        """What a field holds now, as it was typed or given."""
        field = self.fields[name]
        if self.is_bound:
            return field.widget.value_from_datadict(self.data, self.files, name)
        return self.initial.get(name, field.initial)

    def hold(self, name: str, value: str) -> None:
        """Put a value into a field, in place of what was typed or given."""
        if self.is_bound:
            self.data = data = cast(QueryDict, self.data).copy()
            data[name] = value
        else:
            self.initial[name] = value

    def so_far(self) -> Request:
        """The request as far as it can be read, with no complaint about the rest."""
        values = {}
        for name, field in self.fields.items():
            with suppress(forms.ValidationError):
                values[name] = field.clean(self.value(name))
        return self._request(values)

    def start_from(self, current: Request) -> None:
        """Show these as they stand, and record only those that are then changed, so that no one's edit is undone."""
        self.current = current
        self.initial = current | dict(self.initial)

    @cached_property
    def was(self) -> Request:
        """What stood when the form was first drawn."""
        if self.is_bound and self.current:
            with suppress(Refusal):
                if isinstance(sent := read_json(self.data.get("was", "").encode()), dict):
                    return sent
            return {}
        return self.current

    @cached_property
    def outdated(self) -> Change | None:
        """How others' entries have changed what this person was shown."""
        shown = self.data.get("shown")
        if not shown or self.data.get("seen") == self.viewer.version or (now := self.premise()) in (shown, ""):
            return None
        return None if now == self._left_by_own_taps() else Change(shown, now)

    def _left_by_own_taps(self) -> str | None:
        """The premise as it was left by those of this device's actions that the page did not yet show."""
        viewer = self.viewer
        for tap in reversed(viewer.journal.among(self.data.get("own_taps", "").split()[-MOST_OWN_TAPS:])):
            left = self.sent_to(viewer.after(tap.id)).premise()
            if tap.retracted or left != self.sent_to(viewer.before(tap.id)).premise():
                return left
        return None

    def sent_to(self, viewer: Viewer) -> Self:
        """The same posted form, at another point of the story."""
        return type(self)(viewer, self.action, cast(QueryDict, self.data))

    def refuse(self, refusal: Refusal) -> None:
        """Show what the rules answered: as a question, beside its field, or above the form."""
        if isinstance(refusal, Objection):
            self.objections = refusal.rules
            if "anyway" in self.data:
                self.add_error("overrule", "Give a reason, however short. It goes in the journal.")
        elif isinstance(refusal, Hidden) and refusal.entry:
            self.hidden = refusal
        elif refusal.field in self.fields and self._is_shown(self[refusal.field]):
            self.add_error(
                refusal.field, refusal.message.replace(f"“{refusal.field}”", f"“{self[refusal.field].label}”", 1)
            )
        else:
            self.add_error(None, refusal.message)
            # A used id, or an earlier sending that cannot be taken back, is left out of the next try.
            will_differ = refusal.field == "id" or "replaces" in self.data
            self.is_hopeless = not will_differ and (isinstance(refusal, Forbidden) or self.outdated is not None)

    # For the templates

    @property
    def help(self) -> str:
        return self.struct.__doc__ or ""

    @property
    def edits(self) -> str | None:
        """The character or place whose details it changes."""
        given = str(self.value("name") or "") if self.action in ("character", "place") else ""
        return given if self.state.has(given) else None

    @property
    def may_be_merged(self) -> bool:
        return "merge" in self.viewer.game.actions and len(self.state.every(kind_of(self.edits or ""))) > 1

    @property
    def going_out_first(self) -> list[JournalItem]:
        """What the players would read if the hidden name that it uses were revealed."""
        return going_out(self.viewer, self.hidden.entry) if self.hidden and self.hidden.entry else []

    @property
    def may_be_secret(self) -> bool:
        return bool(self.rule and (self.rule.may_be_secret if self.viewer.is_gm else self.rule.may_be_private))

    @property
    def unasked(self) -> set[str]:
        """The fields that this campaign's rules have no use for, unless they hold something all the same."""
        return {field.name for field in self.action_fields if field.unused and not self.value(field.name)}

    @property
    def own_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in (*ENVELOPE, *self.unasked)]

    @property
    def general_errors(self) -> list[str]:
        unseen = (f"{field.label}: {error}" for field in self if not self._is_shown(field) for error in field.errors)
        return [*map(str, self.non_field_errors()), *unseen]

    @property
    def faulty_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.errors and self._is_shown(field) and field.name != "overrule"]

    @property
    def was_json(self) -> str:
        return json.dumps(self.was) if self.was else ""

    def _is_shown(self, field: forms.BoundField) -> bool:
        withheld = {"gm_only": not self.may_be_secret, "overrule": not self.viewer.is_gm}
        return not (field.is_hidden or withheld.get(field.name))

    # Making its fields

    def _initial(self, request: Mapping[str, Any]) -> Request:
        initial = {name: request[name] for name in request if request[name] is not None}
        if isinstance(request, QueryDict):
            lists = {*self.lists, *(field.name for field in self.action_fields if field.many)}
            initial |= {name: request.getlist(name) for name in lists if name in request}
        for field in self.action_fields:
            if field.name in initial and (field.many or field.kind == "character"):
                given = initial[field.name]
                values = list(given) if isinstance(given, list | tuple) else [given]
                if field.kind == "character":
                    values = [next(iter(self.state.named(value)), value) for value in values]
                initial[field.name] = values if field.many else values[-1]
        return initial

    def _cast(self, field: Field) -> Choices:
        """Those whom this person may record it for, and any already chosen. Where there is only one, that is chosen."""
        if field.kind != "character" or not self.rule:
            return []
        given = self.data.getlist(field.name) if isinstance(self.data, QueryDict) else self.initial.get(field.name, ())
        anyone, own = self.viewer.is_gm or self.rule.open_to != "own", self.viewer.actor.characters
        offered = [
            (who, self.state.name(who) + " (NPC)" * each.npc)
            for who, each in sorted(self.state.characters.items(), key=lambda pair: pair[1].npc)
            if (each.retired == self.rule.for_retired or who in given) and (anyone or who in own)
        ]
        if len(offered) == 1 and field.required:
            self.initial.setdefault(field.name, [offered[0][0]] if field.many else offered[0][0])
        return offered
