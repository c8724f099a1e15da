"""A small vault, and ways to send it and to see what came of it."""

import io
import zipfile

from campaign.exchange.exports.export import Export
from campaign.exchange.imports.importer import File
from campaign.exchange.imports.preview import Choices
from campaign.exchange.recaps import recaps
from campaign.exchange.vault.importer import importer_for
from campaign.models import Campaign
from campaign.pages import Pages
from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from campaign.viewer import Viewer

VAULT = {
    "Sessions/Session 10 - The Weir.md": "---\ndate: 2026-03-14\n---\nWe met [[People/Madame Sel|the widow]] again.\n",
    "Sessions/S2.md": "# Low Water\n\nDown to [the mill](../Places/Old%20Mill/index.md). %%It is watched.%%\n",
    "Sessions/Ep. 2.5 Interlude.md": "Brune went shopping.\n",
    "Sessions/Beginnings.md": "---\nsession: 0\n---\nWe agreed on a city.\n",
    "People/Madame Sel.md": "---\ntype: person\naliases: [Sel, The Widow]\nmotive: revenge\n---\nShe sells salt.\n",
    "People/Zoé 🦊.md": "A fence, who owes [[Sel]] money.\n",
    "People/Guido.md": "---\ndraft: true\n---\nHe is the traitor.\n",
    "Places/Old Mill/index.md": "# Old Mill\n\nIt still turns.\n\n![[plan.png]]\n",
    "Places/Old Mill/plan.png": b"\x89PNG",
    "GM/Plot.md": "The flood comes at midsummer.\n",
    "Templates/Person.md": "{{title}}\n",
    ".obsidian/app.json": "{}",
    ".trash/Old.md": "Forgotten.\n",
}


def zipped(files, top="", method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as package:
        for name, text in files.items():
            package.writestr(top + name, text)
    return data.getvalue()


def bring(campaign, files, name="notes.zip", report=lambda *_: None, **choices):
    file = File(name, zipped(files) if isinstance(files, dict) else files)
    return importer_for(file)(campaign, COMMAND_LINE, file, Choices(**choices), report).commit()


def gm(campaign):
    return Viewer.of(Campaign.objects.get(pk=campaign.pk), COMMAND_LINE)


def players(campaign):
    return Viewer.of(Campaign.objects.get(pk=campaign.pk), ONLOOKER)


def summaries(viewer):
    notes = (item for item in viewer.journal.all() if item.action == "note" and not item.retracted)
    return [(item.session, item.text) for item in notes if item.play.action.summary]


def titles(viewer):
    return {recap.number: recap.title for recap in recaps(viewer) if recap.number}


def descriptions(viewer):
    pages = Pages(viewer)
    found = ((each.name, pages.descriptions(each.page)) for each in pages.all())
    return {name: item.reading().written for name, both in found if (item := both.secret or both.public)}


def exported(viewer):
    out = io.BytesIO()
    Export(viewer, "vault").write(out)
    with zipfile.ZipFile(out) as package:
        return {name: package.read(name).decode() for name in package.namelist()}
