"""What a campaign must go on saying. Sentences are left out, since a later release may word them better."""

from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from campaign.viewer import Viewer
from tests.archive.stories import seen

WORDING = ("text", "dispute")
ON_A_SECRET_ENTRANCE = "Behind the wheel."
"""Release 1.1 let players read this note, which was a leak. The GM must still find it."""


def less_the_leak(facts):
    """A release's facts, as they must be today. A player's lines are those with no `gm_only`."""
    if isinstance(facts, list):
        return [*map(less_the_leak, facts)]
    if not isinstance(facts, dict):
        return facts
    leaks = facts.get("note") == ON_A_SECRET_ENTRANCE and "gm_only" not in facts
    return facts | {"note": ""} if leaks else {key: less_the_leak(value) for key, value in facts.items()}


def without_wording(journal):
    return [{key: bool(value) if key in WORDING else value for key, value in line.items()} for line in journal]


def facts_for_all(campaign):
    found = {}
    for name, actor in (("gm", COMMAND_LINE), ("table", ONLOOKER)):
        told = seen(Viewer.of(campaign, actor))
        found |= {f"{name} state": told["state"], f"{name} journal": without_wording(told["journal"])}
    return found


def facts_from_api(get, token, slug):
    def ask(what):
        return get(f"/api/campaigns/{slug}/{what}", headers={"Authorization": f"Bearer {token}"}).json()

    return {"slug": slug, "state": ask("state"), "journal": without_wording(ask("journal?limit=500")["entries"])}
