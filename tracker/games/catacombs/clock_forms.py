"""Setting the clock and its calendar, letting time pass, and deadlines."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple, cast

import msgspec
from django import forms

from campaign.rules import limits
from campaign.rules.catacombs import calendars
from campaign.rules.catacombs.calendars import CALENDARS, DAY, GOLARION, Calendar, Leap, Span, key_of
from campaign.rules.catacombs.clock import Clock, calendar_given, those_there
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.fields import fields_of
from campaign.rules.names import fold_name
from campaign.rules.parsing import parse
from campaign.rules.prose import listed
from campaign.rules.refusals import Invalid, Refusal, quoted
from campaign.rules.timing import Moment
from tracker.games.catacombs.clock import seen_now, suggested_clock
from tracker.games.catacombs.forecast import tried
from tracker.games.catacombs.whereabouts import deciding_state
from tracker.play.action_form import ActionForm, Request
from tracker.play.inputs import Flag, Number, OneOf, is_yes

MONTH = re.compile(r"(.*?[^\s,:(–—-])[\s,:(–—-]+(\d{1,9})(?: ?days?)?\)?\.?", re.IGNORECASE)
WEEKLESS = re.compile(r"[\s,(]+weekless\)?\.?$", re.IGNORECASE)
MONTHS_EXAMPLE = "Thaw, 30\nSowing, 31\nLantern Night\nHarvest, 30"
LEAP_LABELS = {"after": "The leap day comes after", "name": "Its name, if it has one"}


def calendar_boxes() -> dict[str, forms.Field]:
    longest = limits.ROWS * 2 * (limits.NAME + 10)
    made: dict[str, forms.Field] = {
        "own_name": forms.CharField(label="Its name"),
        "own_era": forms.CharField(label="What follows the year", help_text="Such as AR."),
        "own_months": forms.CharField(
            label="Months",
            help_text="One to a line, with its days. A name alone is a festival, which belongs to no month. "
            "Add “(weekless)” if it is no day of the week either.",
            widget=forms.Textarea({"rows": 6, "placeholder": MONTHS_EXAMPLE}),
            max_length=longest,
        ),
        "own_weekdays": forms.CharField(label="Days of the week", help_text="With commas between.", max_length=longest),
        "own_first_weekday": forms.CharField(label="Year 1 begins on", help_text="The first of them, unless you say."),
    }
    for field in fields_of(Leap):
        name = f"leap_{field.name}"
        made[name] = Number(field) if field.kind == "integer" else Flag() if field.kind == "flag" else forms.CharField()
        made[name].label = LEAP_LABELS.get(field.name, field.label)
    for box in made.values():
        box.required = False
    return made


def calendar_as_typed(calendar: Calendar) -> dict[str, Any]:
    lines = _festivals_after(calendar, None)
    for month in calendar.months:
        lines.append(f"{month.name}, {month.days}")
        lines += _festivals_after(calendar, month.name)
    leap = {f"leap_{each.name}": getattr(calendar.leap, each.attribute, None) or None for each in fields_of(Leap)}
    return leap | {
        "own_name": calendar.name,
        "own_era": calendar.era,
        "own_months": "\n".join(lines),
        "own_weekdays": ", ".join(calendar.weekdays),
        "own_first_weekday": calendar.first_weekday,
    }


def _festivals_after(calendar: Calendar, month: str | None) -> list[str]:
    festivals = {each.name: each.name + " (weekless)" * each.weekless for each in calendar.festivals}
    months, later = {each.name for each in calendar.months}, calendar.span_names
    later = later[later.index(month) + 1 :] if month else later
    until = next((place for place, name in enumerate(later) if name in months), len(later))
    return [festivals[name] for name in later[:until] if name in festivals]


def calendar_as_sent(values: Mapping[str, Any]) -> dict[str, Any]:
    """The `calendar` of a request. The rules say whether its parts fit together."""
    months: list[dict[str, Any]] = []
    festivals = []
    for line in filter(None, (" ".join(line.split()) for line in (values.get("own_months") or "").splitlines())):
        if len(line) <= 2 * limits.NAME and (month := MONTH.fullmatch(line)):
            months.append({"name": month[1], "days": int(month[2])})
        elif any(map(str.isdigit, line)):
            raise forms.ValidationError(f"{quoted(line)} cannot be read. Write a month like “Sowing, 31”.")
        else:
            name, after = WEEKLESS.sub("", line[: 2 * limits.NAME]), months[-1]["name"] if months else None
            festivals.append({"name": name, "after": after, "weekless": name != line})
    if not months:
        raise forms.ValidationError("Name at least one month and its days, such as “Thaw, 30”.")
    calendar = {name: values.get(f"own_{name}") for name in ("name", "era", "first_weekday")} | {
        "months": months,
        "festivals": festivals,
        "weekdays": [*filter(None, map(str.strip, (values.get("own_weekdays") or "").split(",")))],
        "leap": {field.name: given for field in fields_of(Leap) if (given := values.get(f"leap_{field.name}"))},
    }
    return {name: value for name, value in calendar.items() if value}


class Year(NamedTuple):
    number: int
    days: int
    is_leap: bool
    spans: list[tuple[Span, str | None]]
    """Its months and festivals, each with the day of the week that it begins on."""


def year_of(calendar: Calendar, number: int, week_shift: int = 0) -> Year:
    spans, day = [], calendar.first_day(number)
    for span in calendar.spans(number):
        spans.append((span, calendar.moment(day * DAY, week_shift).weekday))
        day += span.days
    is_leap = bool(calendar.leap and calendar.leap.falls_in(number))
    return Year(number, day - calendar.first_day(number), is_leap, spans)


OWN = "own"
PRESETS = [(key, calendar.name) for key, calendar in CALENDARS.items()]


class Preview(NamedTuple):
    moment: Moment | None = None
    year: Year | None = None
    problem: str = ""


class ClockForm(ActionForm):
    template_name = "catacombs/clock/form.html"
    refreshes = True
    state: Catacombs

    def adjust(self) -> None:
        choices = [*PRESETS, (OWN, "Our own…")]
        self.fields["calendar"] = OneOf(choices, required=False, label="Calendar", widget=forms.Select)
        self.fields["at"].error_messages["required"] = "Say what the date is in the game."
        self.fields.update(calendar_boxes())
        if not self.is_bound:
            self._start_from_the_present()

    def _start_from_the_present(self) -> None:
        if not self.initial.keys() & {"at", "calendar"}:
            now = self.state.moment(self.state.now)
            self.initial.update({"at": str(now)} if now else suggested_clock(self.viewer))
        given = self.initial.get("calendar") or self.state.calendar or GOLARION
        if not isinstance(given, str):
            calendar = given if isinstance(given, Calendar) else msgspec.convert(given, Calendar)
            self.initial["calendar"] = key_of(calendar) or OWN
            if not key_of(calendar):
                self.initial.update(calendar_as_typed(calendar))

    def clean(self) -> None:
        if self.cleaned_data.get("calendar") == OWN and not self.errors:
            try:
                calendar_as_sent(self.cleaned_data)
            except forms.ValidationError as fault:
                self.add_error("own_months", fault)

    def _request(self, values: Request) -> Request:
        request = super()._request(values)
        if request.get("calendar") == OWN:
            with suppress(forms.ValidationError):
                request["calendar"] = calendar_as_sent(values)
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
            at_noon = parse({"action": "clock", "at": "noon", "calendar": request.get("calendar")}, {"clock": Clock})
            calendar = calendar_given(cast(Clock, at_noon.action), self.state)
        except Invalid as invalid:
            return Preview(problem=invalid.message)
        try:
            state, _ = tried(self.state, [request | {"action": "clock"}])
        except Refusal as refusal:
            problem = refusal.message if "at" in request else f"Write the date like {calendars.example_date(calendar)}."
            return Preview(None, year_of(calendar, 1) if calendar.months else None, problem)
        moment = state.moment(state.now)
        year = year_of(calendar, moment.year, state.week_shift) if moment and moment.year is not None else None
        return Preview(moment, year)


class TimedForm(ActionForm):
    """One that needs the clock, and leads to it where there is none."""

    template_name = "catacombs/clock/timed.html"
    state: Catacombs

    @property
    def now(self) -> Moment | None:
        return self._time_in(self.state)

    @property
    def players_now(self) -> Moment | None:
        """What a public entry counts from, where the GM's secrets have run ahead of it."""
        theirs = self._time_in(deciding_state(self.viewer))
        return None if theirs == self.now or is_yes(self.value("gm_only")) else theirs

    def _time_in(self, state: Catacombs) -> Moment | None:
        who = self.value("who") if "who" in self.fields else None
        return state.moment(state.time_of(who or ()))


class WaitForm(TimedForm):
    def adjust(self) -> None:
        if not self.viewer.is_gm:
            self.fields["who"].label, self.fields["who"].help_text = "Who", ""
            self.initial.setdefault("who", sorted(self.viewer.actor.characters))
        self.fields["minutes"].label = "How long"
        if self.additions:
            self.fields["each"].widget = forms.HiddenInput()
            self.initial.setdefault("each", True)


class DeadlineForm(TimedForm):
    """It sets or moves one, or else closes one, and asks only for what that needs."""

    def adjust(self) -> None:
        known = self.state.deadlines.get(fold_name(str(self.value("name") or "")))
        self.fields["past"] = Flag(label="Yes, it falls in the past", widget=forms.HiddenInput)
        if self.state.calendar:
            example = calendars.example_date(self.state.calendar)
            self.fields["at"].help_text = f"Such as “06:00”, “tomorrow noon”, “in 6 hours” or {example}."
        if not self.additions:
            return
        if known and self.so_far().get("done"):
            self._ask_whether_met(known.at)
            unasked = ["done", "name", "at"]
        else:
            self.fields["at" if known else "name"].widget.attrs["autofocus"] = True
            if known:
                self.initial.setdefault("at", str(self.state.moment(known.at)))
            unasked = ["done", "met"]
        for name in unasked:
            self.fields[name].widget = forms.HiddenInput()

    def _ask_whether_met(self, at: int) -> None:
        state, met = self.state, self.fields["met"]
        assert isinstance(met, OneOf)
        there = those_there(state)
        time = state.time_of(there) or 0
        whose = f"For {listed(map(state.name, there))} it" if there else "It"
        met.label = f"Was “{self.value('name')}” beaten?"
        met.help_text = f"It falls at {seen_now(state, at)}. {whose} is {seen_now(state, time)}."
        met.choices = [("true", "Beaten"), ("false", "Missed")]
        self.initial.setdefault("met", time <= at)

    def clean(self) -> None:
        state, typed = deciding_state(self.viewer, gm_only=self.cleaned_data["gm_only"]), self.cleaned_data.get("at")
        if not (self.additions and typed and state.calendar and state.now is not None):
            return
        with suppress(Invalid):
            at = calendars.read_date(typed, state.calendar, now=state.now).time(state.calendar, state.now)
            if at is not None and at < state.now and not self.cleaned_data["past"]:
                self.fields["past"].widget = forms.CheckboxInput()
                self.add_error("at", f"{state.moment(at)} has already passed. Is that what you mean?")
