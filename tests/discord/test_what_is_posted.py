import pytest

from campaign.jobs.models import Job
from campaign.ledger import record, record_together
from campaign.projections.rebuild import rebuild
from tests.archive.stories import CANARY, GWEN, bring_in, catacombs, do
from tests.discord.stand_in import ADDRESS
from tracker.discord.messages import CUT_SHORT, LONGEST_BACKLOG, TOO_MUCH
from tracker.discord.models import Webhook
from tracker.discord.webhooks import connect, read_address


@pytest.fixture
def campaign(db):
    campaign = catacombs()
    connect(campaign, read_address(ADDRESS), "entries")
    return campaign


def notes(*texts):
    return [{"action": "note", "text": text} for text in texts]


def test_new_entries_are_posted_once_in_order_and_a_flurry_shares_a_message(campaign, deliver):
    assert deliver() == []
    record_together(campaign, GWEN, notes("One", "Two"))
    assert deliver() == ["One\nTwo"]
    assert deliver() == []


def test_a_secret_starts_no_delivery_and_is_posted_only_when_revealed(campaign, deliver):
    secret = do(campaign, "note", text="A held roll", gm_only=True)
    do(campaign, "amend", entry=secret, with_={"action": "note", "text": "It was a 20"})
    assert deliver() == []
    assert not Job.objects.exists()
    do(campaign, "reveal", entry=secret)
    assert deliver() == ["*Revealed:* It was a 20"]


def test_what_is_hidden_before_a_delayed_message_goes_is_left_out_of_it(campaign, discord, deliver):
    slip = do(campaign, "note", text=CANARY)
    do(campaign, "note", text="Harmless")
    discord.next_answers.append((503, None, {}))
    assert deliver() == []
    do(campaign, "hide", entry=slip)
    assert deliver() == ["Harmless"]


def test_a_place_that_only_some_players_know_is_not_named(campaign, deliver):
    do(campaign, "discover", who="Brune", place="Hidden Vault", associate=True)
    assert deliver() == ["Brune learnt the way into a secret place, as an associate."]


def test_an_entry_undone_at_once_is_never_posted_and_later_corrections_are(campaign, deliver):
    do(campaign, "undo", entry=do(campaign, "note", text="Oops"))
    entry = do(campaign, "note", text="Teh rats")
    assert deliver() == ["Teh rats"]
    do(campaign, "amend", entry=entry, with_=notes("The rats")[0])
    assert deliver() == ["*Corrected:* The rats"]
    do(campaign, "retract", entry=entry)
    assert deliver() == ["*Struck out:* The rats"]
    do(campaign, "restore", entry=entry)
    do(campaign, "insert", before="back", with_=notes("Earlier")[0])
    assert deliver() == ["*Put back:* The rats\n*Added to session 1:* Earlier"]


def test_an_import_taking_it_back_and_a_rebuild_post_nothing(campaign, deliver):
    bring_in(campaign, *notes("Old", "Older"), batch="sheet")
    assert deliver() == []
    record(campaign, GWEN, {"action": "retract", "batch": "sheet"})
    rebuild(campaign)
    assert deliver() == []


def test_a_long_backlog_is_one_message(campaign, deliver):
    record_together(campaign, GWEN, notes(*["Drip"] * (LONGEST_BACKLOG + 1)))
    assert deliver() == [TOO_MUCH]


def test_milestones_leave_ordinary_entries_out_and_a_new_session_brings_the_last_ones_recap(campaign, deliver):
    Webhook.objects.update(posts="milestones")
    do(campaign, "note", text="Small talk")
    do(campaign, "trip", who="Amiel", to="Café Noël", total=-5)
    (lost,) = deliver()
    assert lost.startswith("Amiel got Lost between Jeggare’s Haven and Café Noël")
    assert "\n" not in lost

    do(campaign, "session", title="Out again")
    (recap,) = deliver()
    assert recap.startswith("## Session 2: Lost\n")
    assert " Brune got Lost on the way to a secret place. " in recap
    assert recap.endswith("\n## Session 3 began: Out again")


def test_a_summary_leads_its_sessions_recap_even_if_it_is_written_late(campaign, discord, deliver):
    do(campaign, "session")
    deliver()
    do(campaign, "note", text=CANARY, summary=True, for_session=2, gm_only=True)
    do(campaign, "note", text=f"It went **badly**. %%{CANARY}%%", summary=True, for_session=2)
    assert deliver() == []
    deliver()
    assert discord.messages[-1].startswith(
        "## Session 2: Lost\nIt went \\*\\*badly\\*\\*.\n### Moments\n- Brune got Lost"
    )
    assert CANARY not in "".join(discord.messages)


def test_users_text_can_neither_format_nor_mention(campaign, discord, deliver):
    do(campaign, "note", text="- **@everyone** ||x||\n# [a](https://b.example) <@1> :eyes: `c` \\")
    assert deliver() == [r"\- \*\*\@everyone\*\* \|\|x\|\| \# \[a\](https\://b.example) \<\@1\> \:eyes: \`c\` \\"]
    (request,) = discord.requests
    assert request["body"]["allowed_mentions"] == {"parse": []}
    assert request["query"] == {"wait": "true"}


def test_no_message_is_longer_than_discord_takes(campaign, deliver):
    record_together(campaign, GWEN, notes("a" * 1000, "b" * 999, "c", "🐀" * 1500, "x" + "*" * 3000))
    first, second, rats, stars = deliver()
    assert (first, second) == ("a" * 1000 + "\n" + "b" * 999, "c")
    assert rats.endswith("🐀" + CUT_SHORT)
    assert stars.endswith("\\*" + CUT_SHORT)


def test_a_milestone_that_is_corrected_into_an_ordinary_entry_is_posted_as_corrected(campaign, deliver):
    Webhook.objects.update(posts="milestones")
    trip = {"who": "Amiel", "to": "Café Noël"}
    entry = do(campaign, "trip", **trip, total=-5)
    assert "got Lost" in deliver()[0]
    do(campaign, "amend", entry=entry, with_={"action": "trip", **trip, "total": 40})
    (corrected,) = deliver()
    assert corrected.startswith("*Corrected:* Amiel")
    assert "Lost" not in corrected


def test_a_tally_is_a_milestone_only_if_it_wears_a_path_in(campaign, deliver):
    Webhook.objects.update(posts="milestones")
    do(campaign, "place", name="Well")
    for trips in (9, 2, 1):
        do(campaign, "tally", who="Amiel", trips=trips, **{"from": "Well", "to": "Café Noël"})
    assert deliver() == ["Amiel counted 2 trips between Well and Café Noël. Amiel has worn this path in."]


def test_a_recap_does_not_repeat_the_moments_that_its_summary_tells(campaign, deliver):
    moment = "Brune got Lost on the way to a secret place."
    do(campaign, "note", text=f"A bad night. {moment}", summary=True)
    (recap,) = deliver()
    assert recap.count(moment) == 1
