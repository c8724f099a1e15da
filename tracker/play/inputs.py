"""Form fields for the fields of an action. They only turn text into values: the rules say which values will do."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from typing import Any
from urllib.parse import parse_qsl, urlencode

from django import forms
from django.http import QueryDict

from campaign.rules.fields import Field
from campaign.rules.links import ID, Linker, linked_in, renamed, typed_today
from campaign.rules.names import fold_name, kind_of
from campaign.rules.parsing import read_json
from campaign.rules.quantities import MINUTE, UNITS, Unreadable, read_number
from campaign.rules.refusals import Invalid, quoted
from campaign.rules.state import State
from campaign.rules.text import MASKS

LONGEST_DROP_DOWN = 50
MOST_SEGMENTS = 4
Choices = Sequence[tuple[str, str]]


def is_yes(value: object) -> bool:
    return str(value).lower() in ("true", "on", "1")


def written(value: object) -> str:
    """As a form would send it."""
    return "" if value is None else str(value).lower().removesuffix(".0")


class Signed(forms.TextInput):
    """An iPhone's number pad has no minus, so this asks for the pad only where its script can offer one."""

    template_name = "play/inputs/signed.html"


class Number(forms.CharField):
    """A text box, since a browser's number box sends nothing at all for what it cannot read."""

    def __init__(self, field: Field) -> None:
        self.whole, self.word, self.units = field.kind == "integer", field.word, UNITS.get(field.name)
        keypad = "numeric" if self.whole else "decimal"
        if self.units is MINUTE:  # A length of time needs letters as well as figures.
            super().__init__(widget=forms.TextInput({"placeholder": "45, or 2 h"}))
        elif field.low is None or field.low < 0:
            super().__init__(widget=Signed({"data-keypad": keypad}))
        else:
            super().__init__(widget=forms.TextInput({"inputmode": keypad}))

    def prepare_value(self, value: object) -> object:
        return str(value).removesuffix(".0") if isinstance(value, float) else value

    def to_python(self, value: object) -> Any:
        text = super().to_python(value) or ""
        if not text or text.lower() == self.word:
            return text.lower() or None
        try:
            return read_number(text, whole=self.whole, units=self.units)
        except Unreadable as why:
            raise forms.ValidationError(f"{quoted(text)} {why}.") from None


class Flag(forms.BooleanField):
    def __init__(self, **options: Any) -> None:
        options.setdefault("required", False)
        super().__init__(**options)

    def prepare_value(self, value: object) -> bool:
        return is_yes(value)


class OneOf(forms.ChoiceField):
    def __init__(self, choices: Choices, **options: Any) -> None:
        style = {"class": "segmented"} if len(choices) <= MOST_SEGMENTS else {}
        options.setdefault("widget", forms.RadioSelect(style))
        super().__init__(choices=choices, **options)

    def valid_value(self, value: str) -> bool:
        return True


class YesOrNo(OneOf):
    """A flag that may also be left unanswered."""

    def __init__(self) -> None:
        super().__init__([("true", "Yes"), ("false", "No")])

    def prepare_value(self, value: object) -> object:
        return str(value).lower() if isinstance(value, bool) else value

    def to_python(self, value: object) -> Any:
        return None if value in self.empty_values else is_yes(value)


class SomeOf(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: str) -> bool:
        return True


class Record(forms.CharField):
    """A name, or else JSON: the plainest way to carry a calendar or a table through a form."""

    def prepare_value(self, value: object) -> object:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False) if value else ""

    def to_python(self, value: object) -> Any:
        text = super().to_python(self.prepare_value(value)) or ""
        try:
            return read_json(text.encode()) if text.startswith(("{", "[")) else text
        except Invalid as invalid:
            raise forms.ValidationError(invalid.message) from None


class TickOrType(forms.Widget):
    """Names to tick, the same one twice if there are two, and a box for any others."""

    template_name = "play/inputs/tick_or_type.html"
    use_fieldset = True
    allow_multiple_selected = True

    def __init__(self, offered: Iterable[str] = ()) -> None:
        super().__init__()
        self.offered = list(offered)

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        ticked, chips = Counter(value or ()), []
        for each in self.offered:
            chips.append((each, ticked[each] > 0))
            ticked[each] -= 1
        return super().get_context(name, "", attrs) | {"chips": chips + [(each, True) for each in ticked.elements()]}

    def value_from_datadict(self, data: Mapping[str, Any], files: object, name: str) -> list[str]:
        ticked = data.getlist(name) if isinstance(data, QueryDict) else data.get(name, [])
        typed = re.split("[,\n]", data.get(f"{name}_typed", ""))
        return [*ticked, *filter(None, map(str.strip, typed))]


class Search(forms.TextInput):
    """A box that completes names, for lists too long to scroll through."""

    template_name = "play/inputs/search.html"

    def __init__(self, names: Iterable[str]) -> None:
        super().__init__({"placeholder": "Type to search"})
        self.names = list(names)

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = super().get_context(name, value, {**(attrs or {}), "list": f"{name}-names"})
        return context | {"names": self.names}


class Subject(forms.CharField):
    """A place, or anything else that has a name and an id."""

    def __init__(self, state: State, subjects: Iterable[str], *, blank: str = "Choose…", word: str | None = None):
        self.state, self.labels = state, labels_of(state, subjects)
        choices = [("", blank), *([(word, word)] if word else []), *self.labels.items()]
        short = len(self.labels) <= LONGEST_DROP_DOWN
        super().__init__(widget=forms.Select(choices=choices) if short else Search(label for _, label in choices[1:]))

    def borrow_names_from(self, field: str) -> None:
        """Another on the same page has the same ones, and a long list need not be sent twice."""
        if isinstance(self.widget, Search):
            self.widget = forms.TextInput(self.widget.attrs | {"list": f"{field}-names"})

    def call_blank(self, words: str) -> None:
        """Say what leaving it empty means."""
        if isinstance(self.widget, forms.Select):
            self.widget.choices = [("", words), *list(self.widget.choices)[1:]]
        else:
            self.widget.attrs["placeholder"] = words

    def find(self, text: str) -> str | None:
        """The id that an id, a name or a namesake's label stands for."""
        meant = (self.state.canonical(text), *self.state.named(text), self._namesake(text))
        return next((subject for subject in meant if subject in self.labels), None)

    def prepare_value(self, value: object) -> object:
        if isinstance(self.widget, forms.TextInput):
            return self.labels.get(self.state.canonical(str(value)), value)
        return self.find(str(value or "")) or value

    def to_python(self, value: object) -> str:
        text = super().to_python(value) or ""
        return self._namesake(text) or text

    def _namesake(self, text: str) -> str | None:
        return None if self.state.named(text) else next((s for s, label in self.labels.items() if label == text), None)


def labels_of(state: State, subjects: Iterable[str]) -> dict[str, str]:
    """Names by id, in the order of the alphabet, with namesakes numbered."""
    names = {subject: state.name(subject) for subject in subjects}
    folded = dict(zip(names, map(fold_name, names.values()), strict=True))
    labels = {subject: names[subject] for subject in sorted(names, key=folded.__getitem__)}
    for subject, key in folded.items():
        if len(alike := state.index.get(key, ())) > 1:
            namesakes = [each for each in alike if kind_of(each) == kind_of(subject)]
            labels[subject] += f" ({namesakes.index(subject) + 1})" if len(namesakes) > 1 else ""
    return labels


class LinkLabels:
    """What a form shows in place of an id, for a link that no name would make again: "[[Mill (struck out)]]".

    The form carries these, and puts the ids back. As a bare name such a link could lead elsewhere, or tell a secret.
    """

    def __init__(self, sent: Mapping[str, Any]) -> None:
        self._ids = {label: each for label, each in parse_qsl(sent.get("labels", "")) if ID.fullmatch(each)}

    @property
    def sent(self) -> str:
        return urlencode(self._ids)

    def shown(self, stored: str, state: State, names_then: Mapping[str, str]) -> str:
        text = typed_today(stored, state)
        linked, linker = {name for name, _, _ in linked_in(text)}, Linker(state, state)

        def label(subject: str) -> str:
            if not ID.fullmatch(subject):
                return subject
            if state.has(subject):
                (name,) = labels_of(state, [state.canonical(subject)]).values()
            else:
                name = f"{names_then[subject]} (struck out)" if subject in names_then else MASKS[kind_of(subject)]
            name = " ".join(re.sub(r"[\[\]|#/\\%<.]", " ", name).split()) or MASKS[kind_of(subject)]
            labels = chain([name], (f"{name} ({number})" for number in count(2)))
            free = (each for each in labels if each not in linked and not linker.subject_called(each))
            return next(each for each in free if self._ids.setdefault(each, subject) == subject)

        return renamed(text, label)

    def restored(self, typed: str) -> str:
        return renamed(typed, lambda name: self._ids.get(name, name))
