"""Setting the clock, letting time pass, and deadlines."""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import msgspec
from django import forms

from campaign.rules.actor import COMMAND_LINE
from campaign.rules.catacombs.actions import Clock
from campaign.rules.catacombs.clock import dates
from campaign.rules.catacombs.clock.calendars import Calendar
from campaign.rules.catacombs.clock.presets import CALENDARS, GOLARION, calendar_of, key_of
from campaign.rules.catacombs.clock.rules import set_clock
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.decider import evolve
from campaign.rules.names import fold_name
from campaign.rules.parsing import parse
from campaign.rules.refusals import Invalid
from campaign.rules.scene import Scene, no_dice
from campaign.rules.timing import Moment
from tracker.games.catacombs.clock import own_calendar
from tracker.games.catacombs.clock.offer import suggestion_for
from tracker.play.action_form import ActionForm, Request

OWN = "own"
PRESETS = [(key, calendar.name) for key, calendar in CALENDARS.items()]


class Preview(NamedTuple):
    moment: Moment | None = None
    year: own_calendar.Year | None = None
    problem: str = ""


class ClockForm(ActionForm):
    template_name = "catacombs/clock/form.html"
    refreshes = True
    state: Catacombs

    def adjust(self) -> None:
        choices = [*PRESETS, (OWN, "Our own…")]
        self.fields["calendar"] = forms.CharField(
            required=False, label="Calendar", widget=forms.Select(choices=choices)
        )
        self.fields["at"].error_messages["required"] = "Say what the date is in the game."
        self.fields.update(own_calendar.boxes())
        if not self.is_bound:
            self._start_from_the_present()

    def _start_from_the_present(self) -> None:
        if not self.initial.keys() & {"at", "calendar"}:
            now = self.state.moment(self.state.now)
            self.initial.update({"at": str(now)} if now else suggestion_for(self.viewer)._asdict())
        given = self.initial.get("calendar") or self.state.calendar or GOLARION
        if not isinstance(given, str):
            calendar = given if isinstance(given, Calendar) else msgspec.convert(given, Calendar)
            self.initial["calendar"] = key_of(calendar) or OWN
            if not key_of(calendar):
                self.initial.update(own_calendar.as_typed(calendar))

    def clean(self) -> None:
        if self.cleaned_data.get("calendar") == OWN and not self.errors:
            try:
                own_calendar.as_sent(self.cleaned_data)
            except forms.ValidationError as fault:
                self.add_error("own_months", fault)

    def _request(self, values: Request) -> Request:
        request = super()._request(values)
        if request.get("calendar") == OWN:
            with suppress(forms.ValidationError):
                request["calendar"] = own_calendar.as_sent(values)
        return request

    @property
    def has_leap(self) -> bool:
        return any(self.value(name) for name in self.fields if name.startswith("leap_"))

    @cached_property
    def preview(self) -> Preview:
        """By the rule that will decide it."""
        request = {name: value for name, value in self.so_far().items() if name in Clock.__struct_fields__}
        if request.get("calendar") == OWN:
            return Preview(problem="Name its months, and a year of it appears here.")
        try:
            calendar = self._calendar(request)
        except Invalid as invalid:
            return Preview(problem=invalid.message)
        try:
            state = self._set(request)
        except Invalid as invalid:
            problem = invalid.message if "at" in request else f"Write the date like {dates.example(calendar)}."
            return Preview(None, own_calendar.year_of(calendar, 1) if calendar.months else None, problem)
        moment = state.moment(state.now)
        year = own_calendar.year_of(calendar, moment.year, state.week_shift) if moment and moment.year else None
        return Preview(moment, year)

    def _calendar(self, request: Request) -> Calendar:
        given = _parsed({"at": "noon", "calendar": request.get("calendar")}).calendar
        calendar = calendar_of(given or self.state.calendar or GOLARION)
        calendar.check()
        return calendar

    def _set(self, request: Request) -> Catacombs:
        state = self.state.copy()
        evolve(state, set_clock(Scene(self.state, COMMAND_LINE, no_dice), _parsed(request)).events)
        return state


def _parsed(request: Request) -> Clock:
    action = parse(request | {"action": "clock"}, {"clock": Clock}).action
    assert isinstance(action, Clock)
    return action


class TimedForm(ActionForm):
    """One that needs the clock, and leads to it where there is none."""

    template_name = "catacombs/clock/timed.html"
    state: Catacombs

    @property
    def now(self) -> Moment | None:
        who = self.value("who") if "who" in self.fields else None
        return self.state.moment(self.state.time_of(who or ()))


class WaitForm(TimedForm):
    def adjust(self) -> None:
        if not self.viewer.is_gm:
            self.fields["who"].label, self.fields["who"].help_text = "Who", ""
            self.initial.setdefault("who", sorted(self.viewer.actor.characters))
        self.fields["minutes"].label = "How long"


class DeadlineForm(TimedForm):
    def adjust(self) -> None:
        known = self.state.deadlines.get(fold_name(str(self.value("name") or "")))
        self.fields["at" if known else "name"].widget.attrs["autofocus"] = True
        if self.state.calendar:
            self.fields["at"].help_text = f"An hour such as 06:00, or a date like {dates.example(self.state.calendar)}."
        if self.additions:
            self.fields["done"].widget = forms.HiddenInput()
        if known and self.additions and not self.initial.get("done"):
            self.initial.setdefault("at", str(self.state.moment(known.at)))
