import logging
import re
import threading

import pytest
from django.utils import timezone

from campaign.campaigns import create_campaign, delete_campaign
from campaign.jobs import worker
from campaign.jobs.models import Job
from campaign.jobs.worker import background
from tests.accounts.seats import client_for, make_gm, make_player
from tests.archive.stories import do
from tests.discord.stand_in import ADDRESS, HANG_UP, TOKEN, WEBHOOK_ID
from tests.support.jobs import run_due
from tests.support.processes import wait_until
from tracker.discord import tasks
from tracker.discord.models import Webhook
from tracker.discord.webhooks import read_address

PAGE = "/c/drains/connections/"


@pytest.fixture
def campaign(db):
    return create_campaign("Drains", "sewers")


@pytest.fixture
def gm(campaign):
    gm = client_for(make_gm(campaign))
    gm.post(PAGE + "discord/", {"address": ADDRESS, "posts": "entries"})
    return gm


def seconds_to_next_try():
    return (Job.objects.unfinished().get().run_at - Webhook.objects.get().tried_at).total_seconds()


@pytest.mark.parametrize(
    "start", ["https://discord.com/api", " https://DiscordApp.com/api", "https://canary.discord.com/api/v10"]
)
def test_discords_own_addresses_are_accepted(start):
    assert read_address(f"{start}/webhooks/{WEBHOOK_ID}/{TOKEN}\n") == {
        "discord_id": WEBHOOK_ID,
        "token": TOKEN,
        "thread": "",
    }


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("https:", "http:"),
        ("discord.com", "discord.com.example"),
        ("discord.com", "discord.com@example.test"),
        ("discord.com", "notdiscord.com"),
        ("discord.com", "discord.com:8443"),
        ("discord.com", "example.test/https://discord.com"),
        (TOKEN, TOKEN + "/../../users"),
        (TOKEN, TOKEN + "?wait=false"),
        (TOKEN, ""),
        ("1234", "١٢٣٤"),
    ],
)
def test_no_other_address_is(right, wrong):
    assert read_address(ADDRESS.replace(right, wrong)) is None


def test_a_wrong_address_is_explained_and_kept_and_leaves_no_webhook(campaign):
    reply = client_for(make_gm(campaign)).post(PAGE + "discord/", {"address": "discord.gg/table", "posts": "entries"})
    assert reply.status_code == 422
    assert "not the whole address" in reply.text
    assert 'value="discord.gg/table"' in reply.text
    assert not Webhook.objects.exists()


def test_the_gm_sends_a_test_and_sees_how_it_went_but_never_the_token_again(gm, discord, caplog):
    caplog.set_level(logging.INFO)
    assert "A test is on its way" in gm.post(PAGE + "discord/test/", follow=True).text
    run_due()
    assert discord.messages == ["The lamp is lit. News of **Drains** will appear here."]
    page = gm.get(PAGE).text
    assert "was delivered" in page
    assert TOKEN not in page + caplog.text


def test_a_recap_that_the_gm_posts_early_is_brought_up_to_date_and_not_posted_again(campaign, gm, discord, deliver):
    gm.post(PAGE + "discord/posts/", {"posts": "milestones"})
    do(campaign, "session")
    do(campaign, "flush", objects="Axe")
    deliver()
    gm.post(PAGE + "discord/recap/")
    (recap,) = deliver()
    assert "\nThe drains carried off Axe." in recap
    do(campaign, "flush", objects="Boot")
    do(campaign, "session")
    assert deliver() == ["## Session 2 began."]
    assert "Boot" in discord.messages[-2]


def test_a_player_neither_sees_nor_changes_it(campaign, gm):
    player = client_for(make_player(campaign))
    assert "Discord" not in player.get(PAGE).text
    for action in ("", "test/", "recap/", "posts/", "disconnect/"):
        assert player.post(f"{PAGE}discord/{action}").status_code == 403


def test_a_threads_address_posts_to_the_thread(campaign, gm, discord, deliver):
    gm.post(PAGE + "discord/", {"address": f"{ADDRESS}?thread_id={'9' * 18}", "posts": "entries"})
    do(campaign, "note", text="Hello")
    deliver()
    assert discord.requests[0]["query"] == {"wait": "true", "thread_id": "9" * 18}


@pytest.mark.parametrize(
    ("body", "headers", "wait"),
    [({"retry_after": 64.57}, {"Retry-After": "65"}, 64.57), (None, {"Retry-After": "30"}, 30), (["?"], {}, 5)],
)
def test_a_rate_limit_holds_every_message_back_for_as_long_as_it_says(
    campaign, gm, discord, deliver, body, headers, wait
):
    do(campaign, "note", text="Hello")
    discord.next_answers.append((429, body, headers))
    deliver()
    elapsed = (timezone.now() - Webhook.objects.get().tried_at).total_seconds()
    assert wait <= seconds_to_next_try() <= wait + elapsed
    gm.post(PAGE + "discord/test/")
    run_due()
    assert len(discord.requests) == 1
    assert re.search(r"A test will be sent .* from now", gm.get(PAGE).text)
    assert deliver()[1:] == ["Hello"]


def test_an_outage_is_waited_out_at_longer_intervals_and_no_redirect_is_followed(campaign, gm, discord, deliver):
    do(campaign, "note", text="Hello")
    discord.next_answers += [HANG_UP, (502, None, {}), (307, None, {"Location": discord.url + "/elsewhere"})]
    for wait, words in [(5, "could not be reached"), (10, "status 502"), (20, "status 307")]:
        assert deliver() == []
        assert seconds_to_next_try() >= wait
        assert words in gm.get(PAGE).text
    assert deliver() == ["Hello"]
    assert len(discord.requests) == 4


@pytest.mark.parametrize("status", [404, 401])
def test_a_webhook_that_discord_does_not_know_is_never_called_again(campaign, gm, discord, deliver, status):
    discord.next_answers.append((status, None, {}))
    for text in ("One", "Two"):
        do(campaign, "note", text=text)
        deliver()
        gm.post(PAGE + "discord/test/")
    assert len(discord.requests) == 1
    assert "posting has stopped" in gm.get(PAGE).text


def test_a_message_that_discord_refuses_does_not_hold_up_the_next(campaign, gm, discord, deliver):
    discord.next_answers.append((400, {"code": 200000}, {}))
    do(campaign, "note", text="One")
    deliver()
    page = gm.get(PAGE).text
    assert "refused the last message, with code 200000" in page
    assert "forum" not in page
    do(campaign, "note", text="Two")
    assert deliver() == ["Two"]


def test_disconnecting_or_deleting_the_campaign_drops_what_was_waiting(campaign, gm, discord, deliver):
    gm.post(PAGE + "discord/test/")
    gm.post(PAGE + "discord/disconnect/")
    deliver()
    gm.post(PAGE + "discord/", {"address": ADDRESS, "posts": "entries"})
    gm.post(PAGE + "discord/test/")
    delete_campaign(campaign)
    deliver()
    assert discord.requests == []


@pytest.mark.django_db(transaction=True)
def test_a_running_site_posts_an_entry_by_itself_through_a_rate_limit(campaign, gm, discord, monkeypatch):
    monkeypatch.setattr(tasks, "SETTLING_SECONDS", 0)
    monkeypatch.setattr(worker, "SECONDS_BETWEEN_LOOKS", 0.05)
    monkeypatch.setattr(worker, "intervals", {})  # No daily backup.
    discord.next_answers.append((429, {"retry_after": 0.1}, {}))
    with background():
        do(campaign, "note", text="Hello")
        wait_until(lambda: discord.messages and not Job.objects.unfinished().exists())
    wait_until(lambda: not any(each.name.startswith("jobs-") for each in threading.enumerate()))
    assert (len(discord.requests), discord.messages) == (2, ["Hello"])


def test_only_a_forum_is_called_one(gm, discord, deliver):
    discord.next_answers.append((400, {"code": 220001}, {}))
    gm.post(PAGE + "discord/test/")
    deliver()
    assert "That channel is a forum" in gm.get(PAGE).text
    assert re.fullmatch(r"DiscordBot \(http\S+, [\d.]+\)", discord.requests[0]["agent"])


def test_a_test_saves_the_choice_beside_it_and_does_not_wait_out_a_back_off_of_ours(campaign, gm, discord, deliver):
    do(campaign, "note", text="Hello")
    discord.next_answers.append(HANG_UP)
    deliver()
    gm.post(PAGE + "discord/test/", {"posts": "milestones"})
    run_due()
    assert discord.messages[0].startswith("The lamp is lit")
    assert Webhook.objects.get().posts == "milestones"


def test_an_empty_recap_is_not_posted_and_the_gm_is_told(campaign, gm, deliver):
    do(campaign, "session")
    do(campaign, "flush", objects="Axe", gm_only=True)
    deliver()
    assert "nothing to recap yet" in gm.post(PAGE + "discord/recap/", follow=True).text
    assert deliver() == []
