"""What is already in the channel follows hiding, corrections and new secrets."""

import pytest

from campaign.jobs.models import Job
from campaign.ledger import record
from tests.archive.stories import CANARY, GWEN, catacombs, do
from tests.discord.stand_in import ADDRESS
from tracker.discord.models import Post, Webhook
from tracker.discord.webhooks import connect, read_address


@pytest.fixture
def campaign(db):
    campaign = catacombs()
    connect(campaign, read_address(ADDRESS), "entries")
    return campaign


@pytest.mark.parametrize("is_archived", [False, True])
def test_a_hidden_entry_leaves_its_message_and_an_emptied_message_is_deleted(campaign, discord, deliver, is_archived):
    slip, harmless = do(campaign, "note", text=CANARY), do(campaign, "note", text="Harmless")
    deliver()
    for entry, left in ((slip, ["Harmless"]), (harmless, [])):
        discord.is_archived = is_archived
        do(campaign, "hide", entry=entry)
        deliver()
        assert [*filter(None, discord.messages)] == left
    assert not Post.objects.exists()


def test_words_that_are_corrected_or_struck_out_leave_the_message_that_had_them(campaign, discord, deliver):
    entry = do(campaign, "note", text=CANARY)
    deliver()
    do(campaign, "amend", entry=entry, with_={"action": "note", "text": "Rats"})
    deliver()
    assert discord.messages == ["Rats", "*Corrected:* Rats"]
    do(campaign, "retract", entry=entry)
    deliver()
    assert discord.messages == [None, None, "*Struck out:* Rats"]
    do(campaign, "hide", entry=entry)
    deliver()
    assert not any(discord.messages)


def test_a_place_that_turns_secret_leaves_the_news_and_the_recap(campaign, discord, deliver):
    do(campaign, "note", text="Unrelated")
    deliver()
    do(campaign, "place", name=CANARY)
    do(campaign, "trip", who="Amiel", to=CANARY, miles=1, total=40)
    deliver()
    do(campaign, "session")
    deliver()
    assert [CANARY in message for message in discord.messages] == [False, True, True]
    do(campaign, "place", name=CANARY, entrance="secret")
    deliver()
    assert CANARY not in str(discord.messages)
    assert [request["path"][-1] for request in discord.requests if request["method"] == "PATCH"] == ["3", "2"]


def test_a_hidden_deadline_leaves_the_entry_during_which_it_passed(campaign, discord, deliver):
    do(campaign, "clock", at="21 Erastus 4723 20:00")
    deadline = do(campaign, "deadline", name=CANARY, at="20:30")
    deliver()
    do(campaign, "move", who="Amiel", to="Café Noël", minutes=60)
    assert CANARY in deliver()[0]
    do(campaign, "hide", entry=deadline)
    deliver()
    assert CANARY not in str(discord.messages)


def test_a_limit_on_edits_holds_no_news_back_and_the_edit_is_made_later(campaign, discord, deliver):
    slip = do(campaign, "note", text=CANARY)
    do(campaign, "note", text="Harmless")
    deliver()
    do(campaign, "hide", entry=slip)
    discord.next_answers.append((429, {"code": 30046, "retry_after": 900}, {}))
    deliver()
    assert Job.objects.unfinished().get().task == "discord-revise"
    do(campaign, "note", text="More")
    deliver()
    assert discord.messages == ["Harmless", "More"]


def test_a_message_that_someone_has_deleted_is_forgotten(campaign, discord, deliver):
    slip = do(campaign, "note", text=CANARY)
    do(campaign, "note", text="Harmless")
    deliver()
    discord.messages[0] = None
    do(campaign, "hide", entry=slip)
    assert (deliver(), Post.objects.count()) == ([], 0)


def test_a_long_thread_that_is_revealed_with_its_closing_is_posted_once(campaign, deliver):
    thread = do(campaign, "note", text="Who? " * 500, thread=True, gm_only=True)
    do(campaign, "close", entry=thread)
    do(campaign, "reveal", entry=thread)
    (message,) = deliver()
    assert "A thread was closed" in message


def test_a_hidden_entry_leaves_a_locked_thread_once_that_is_unlocked(campaign, discord, deliver):
    slip = do(campaign, "note", text=CANARY)
    deliver()
    do(campaign, "hide", entry=slip)
    discord.next_answers += [(400, {"code": 50083}, {})] * 2
    deliver()
    assert "Unlock it" in Webhook.objects.get().status
    deliver()
    assert not any(discord.messages)


@pytest.mark.parametrize("posts", ["entries", "milestones"])
@pytest.mark.parametrize("quoted", ["thread", "deadline", "place"])
def test_words_that_are_corrected_leave_the_later_messages_that_quoted_them(campaign, discord, deliver, quoted, posts):
    Webhook.objects.update(posts=posts)
    do(campaign, "clock", at="21 Erastus 4723 20:00")
    slip, field = {
        "thread": ({"action": "note", "thread": True}, "text"),
        "deadline": ({"action": "deadline", "at": "20:30"}, "name"),
        "place": ({"action": "place"}, "name"),
    }[quoted]
    entry = record(campaign, GWEN, slip | {field: CANARY}).id
    deliver()
    Webhook.objects.update(posts="entries")
    if quoted == "thread":
        do(campaign, "close", entry=entry)
    else:
        do(campaign, "move", who="Amiel", to=CANARY if quoted == "place" else "Café Noël", minutes=60)
    assert CANARY in deliver()[0]
    do(campaign, "amend", entry=entry, with_=slip | {field: "Harmless"})
    deliver()
    assert CANARY not in str(discord.messages)


def test_a_place_that_is_merged_into_a_secret_one_leaves_the_news(campaign, discord, deliver):
    do(campaign, "place", name=CANARY)
    do(campaign, "trip", who="Amiel", to=CANARY, miles=1, total=40)
    assert CANARY in deliver()[0]
    do(campaign, "merge", name=CANARY, into="Hidden Vault")
    deliver()
    assert CANARY not in str(discord.messages)
