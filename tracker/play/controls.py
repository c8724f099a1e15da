"""Which input each field of an action gets, and whom it offers."""

from collections.abc import Container
from typing import Any

from django import forms

from campaign.rules.fields import Field
from campaign.rules.game import Rule
from campaign.rules.prose import in_words
from campaign.rules.state import State
from campaign.viewer import Viewer
from tracker.play.inputs import (
    Choices,
    Flag,
    Minutes,
    Number,
    OneOf,
    Record,
    SomeOf,
    Subject,
    Subjects,
    TickOrType,
    YesOrNo,
)

MOST_CHIPS = 10


def cast_for(viewer: Viewer, rule: Rule[Any], chosen: Container[str]) -> Choices:
    """Those whom this person may record it for, with the GM's last. One who is `chosen` stays, in play or not."""
    state, anyone = viewer.state, viewer.is_gm or rule.open_to != "own"
    return [
        (who, state.name(who) + " (NPC)" * character.npc)
        for who, character in sorted(state.characters.items(), key=lambda each: each[1].npc)
        if (character.retired == rule.for_retired or who in chosen) and (anyone or who in viewer.actor.characters)
    ]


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
        case "subject" if field.many:
            return Subjects(state)
        case "subject":
            return Subject(state, state.subjects())
        case "choice" if field.many:
            return SomeOf(choices=choices)
        case "choice":
            return OneOf(choices if field.required or field.default else [("", "Not said"), *choices])
        case "integer" if field.name == "minutes":
            return Minutes(field)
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
