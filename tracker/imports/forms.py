"""Sending a sheet or notes, and changing how it is read."""

import csv
from collections.abc import Collection
from typing import Any

from django import forms
from django.http import QueryDict

from campaign.exchange.imports.preview import Preview
from campaign.exchange.imports.text import MAX_BYTES, MEGABYTE, ZIP, check_size
from campaign.exchange.sheets.files import MAX_ROWS
from campaign.exchange.sheets.reading import check_there_is_a_table
from campaign.exchange.sheets.vocabulary import SHARED_FIELDS, Vocabulary
from campaign.exchange.vault.files import MAX_FILES, is_a_vault, members_of, zip_of
from campaign.rules import limits
from campaign.rules.game import all_games, get_game
from campaign.rules.names import fold_name
from campaign.rules.prose import in_words
from campaign.rules.refusals import UNSTORABLE, Invalid
from tracker.accounts.campaigns import NewCampaignForm

ANSWERED = ("encoding", "dates", "party", "earlier", "calendar", "unknown", "counts")
WORDING = {
    "gm_only": "GM-only",
    "gm_note": "GM-only note",
    "text": "Text of a note",
    "number": "Number of a session",
    "take10": "Took 10",
    "npc": "Played by the GM",
}
LONGEST_ANSWER = 2000


class VerbatimField(forms.CharField):
    """Keeps a leading tab, which is an empty first cell, and leaves stray NULs for the sheet's reader to drop."""

    def __init__(self, **options: Any) -> None:
        super().__init__(strip=False, **options)
        self.validators.clear()


class SheetForm(forms.Form):
    file = forms.FileField(
        label="Choose a file",
        required=False,
        help_text=f"A sheet as CSV, TSV or XLSX, up to {MAX_BYTES // MEGABYTE} MB and {MAX_ROWS:,} rows. "
        f"Or notes: a Markdown file, or a zip of up to {MAX_FILES:,}.",
        widget=forms.FileInput(attrs={"accept": ".csv,.tsv,.txt,.xlsx,.xlsm,.md,.markdown,.zip"}),
    )
    cells = VerbatimField(
        label="Or paste the cells",
        required=False,
        help_text="Copy them from your spreadsheet together with their headings.",
        widget=forms.Textarea(attrs={"rows": 5, "wrap": "off", "spellcheck": "false"}),
    )

    def clean(self) -> None:
        file, cells = self.cleaned_data.get("file"), self.cleaned_data.get("cells", "")
        if "file" in self.errors:
            return
        if bool(file) == bool(cells.strip()):
            self.add_error("file", f"Choose a file or paste the cells{', but not both' if file else ''}.")
            return
        name, data = (UNSTORABLE.sub("", file.name), file.read()) if file else ("", cells.encode(errors="replace"))
        try:
            if not is_a_vault(name, data):
                check_size(len(data))
            elif (members := members_of(name, data)) and data.startswith(ZIP):
                data = zip_of(members)
        except Invalid as refusal:
            self.add_error("file" if file else "cells", refusal.message)
        else:
            self.cleaned_data["sheet_name"], self.cleaned_data["data"] = name[-limits.NAME :], data


class CampaignFromSheetForm(SheetForm, NewCampaignForm):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["game"].widget = forms.RadioSelect(choices=[(game.key, game.title) for game in all_games()])

    def clean(self) -> None:
        """A file that can never be imported must not leave a campaign behind."""
        super().clean()
        sent = self.cleaned_data
        if "data" in sent and "game" in sent and not is_a_vault(sent["sheet_name"], sent["data"]):
            try:
                check_there_is_a_table(sent["data"], Vocabulary(get_game(sent["game"])))
            except Invalid as refusal:
                self.add_error("file" if sent["file"] else "cells", refusal.message)


class ConfirmForm(forms.Form):
    accept = forms.BooleanField(required=False, label="Accept these as played")
    reason = forms.CharField(required=False, max_length=200, initial="As played", help_text="The journal shows it.")

    @property
    def overrule(self) -> str:
        return (self.cleaned_data["reason"] or "As played") if self.cleaned_data["accept"] else ""


def field_options(vocabulary: Vocabulary, usable: Collection[str] = ()) -> list[tuple[str, list[tuple[str, str]]]]:
    """What a column can be, with the fields of the example sheet first. `usable` narrows the others."""
    example = next(csv.reader(vocabulary.hints.example.splitlines()), [])
    usual = dict.fromkeys(next(iter(vocabulary.fields_headed(heading))) for heading in example)
    groups = {"Usual": list(usual), "Others": sorted({*(usable or vocabulary.columns)} - usual.keys())}
    return [
        (group, [(name, WORDING.get(name) or in_words(name)) for name in names])
        for group, names in groups.items()
        if names
    ]


def changed_choices(choices: dict[str, Any], sent: QueryDict, preview: Preview) -> dict[str, Any]:
    """Each small form of the preview page sends only the choices that it is about."""
    said = {name: UNSTORABLE.sub("", sent.get(name, ""))[:LONGEST_ANSWER].strip() for name in sent}
    changed = choices | {name: said[name] for name in ANSWERED if name in said}
    changed |= {name: said[name] == "yes" for name in ("before", "clock") if name in said}
    if "tabs" in said:
        changed |= {"tabs": [name for name in preview.tabs if name in sent.getlist("tabs")], "header_row": 0}
    if (row := said.get("header_row", "")).isdecimal() and len(row) < 7 and int(row) != preview.header_row:
        changed["header_row"] = int(row)
    elif "column-0" in said:
        changed["columns"] = choices.get("columns", {}) | _remapped(said, preview)
    if name := said.get("name"):
        into = said.get("into", "")
        # Reading B as A, after A as B, means that the GM has changed their mind about which spelling to keep.
        merges = {
            old: new
            for old, new in choices.get("merges", {}).items()
            if fold_name(old) != fold_name(name)
            and (fold_name(old), fold_name(new)) != (fold_name(into), fold_name(name))
        }
        changed["merges"] = merges | {name: into} if into else merges
    return changed


def _remapped(said: dict[str, str], preview: Preview) -> dict[str, str]:
    """The columns that were changed, and those that lose their field to one that was."""
    now = {column.label: column.field for column in preview.columns}
    sent = {label: said.get(f"column-{position}", now[label]) for position, label in enumerate(now)}
    changed = {label: field for label, field in sent.items() if field != now[label]}
    return {
        label: "" for label, field in now.items() if field not in ("", *SHARED_FIELDS) and field in changed.values()
    } | changed
