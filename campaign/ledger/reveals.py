"""Showing the players a GM-only entry: what would go out, and keeping its note back."""

import textwrap

from campaign.items import JournalItem
from campaign.ledger import record
from campaign.ledger.corrections import intent_of
from campaign.models import Campaign
from campaign.rules.actions import Reveal
from campaign.rules.actor import Actor
from campaign.rules.refusals import Invalid
from campaign.viewer import Viewer


def going_out(gm: Viewer, entry: str) -> list[JournalItem]:
    """The entry and whatever goes with it, as they would be read by a player who knows all that any of them does."""
    if not gm.now.journal.among([entry]):
        return []
    try:
        entries = [line.uid for line in intent_of(gm.campaign, gm.actor, Reveal(entry)).targets]
    except Invalid:
        entries = [entry]  # The reveal itself will be refused, and say why.
    players = gm.now.as_the_table()
    return [item.told_to(players) for item in gm.now.journal.among(entries)]


def reveal_but_for_its_note(campaign: Campaign, gm: Actor, item: JournalItem, uid: str) -> None:
    """The note becomes a secret passage first, and players are shown no amendment that was made in secret."""
    if item.gm_only and item.play.note:
        kept = "> [!secret]\n" + textwrap.indent(item.play.note, "> ", lambda line: True)
        amended = item.play.as_request() | {"note": kept}
        record(campaign, gm, {"action": "amend", "entry": item.id, "with": amended, "id": f"{uid}-note"})
    record(campaign, gm, {"action": "reveal", "entry": item.id, "id": uid})
