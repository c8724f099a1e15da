import re
from datetime import timedelta

import pytest
from django.utils import timezone

from campaign.jobs.models import Job
from campaign.jobs.runner import run_shutdown_steps
from tests.accounts.seats import client_for, make_gm
from tests.archive.stories import CANARY, bring_in, catacombs, do
from tests.discord.stand_in import ADDRESS, HANG_UP
from tests.support.jobs import run_due
from tracker.discord.messages import NOT_KEPT
from tracker.discord.models import Webhook
from tracker.discord.tasks import flush, look_for_news

PAGE = "/c/beneath-isarn/connections/"
THREAD = "9" * 18


@pytest.fixture
def campaign(db):
    return catacombs()


@pytest.fixture
def gm(campaign):
    gm = client_for(make_gm(campaign))
    gm.post(PAGE + "discord/", {"address": f"{ADDRESS}?thread_id={THREAD}", "posts": "nothing", "standing": "on"})
    run_due()
    return gm


def walk(campaign, to="Café Noël"):
    do(campaign, "trip", who="Amiel", to=to, total=40)


def methods(discord):
    return [request["method"] for request in discord.requests]


def test_it_is_posted_once_and_then_edited_in_place_after_play(campaign, gm, discord, deliver):
    (message,) = discord.messages
    assert "- Brune: Lost on the way to a secret place\n- Amiel: Jeggare’s Haven\n" in message
    assert "**Amiel’s paths**\n- Café Noël – Jeggare’s Haven: " in message
    assert re.search(r"\n-# Updated <t:\d+:R>\Z", message)

    for to in ("Café Noël", "Jeggare’s Haven", "Café Noël"):
        walk(campaign, to)
        look_for_news()
        run_due()
    assert deliver() == []
    assert "- Amiel: Café Noël\n" in discord.messages[0]
    _, edit = discord.requests
    assert (edit["query"], edit["body"]["allowed_mentions"]) == ({"thread_id": THREAD}, {"parse": []})


def test_it_is_there_only_by_choice(campaign, discord, deliver):
    gm = client_for(make_gm(campaign))
    gm.post(PAGE + "discord/", {"address": ADDRESS, "posts": "milestones"})
    assert deliver() == []
    gm.post(PAGE + "discord/posts/", {"posts": "milestones", "standing": "on"})
    assert len(deliver()) == 1
    gm.post(PAGE + "discord/posts/", {"posts": "nothing"})
    walk(campaign)
    deliver()
    assert discord.messages[0].startswith(NOT_KEPT)
    gm.post(PAGE + "discord/posts/", {"posts": "nothing", "standing": "on"})
    deliver()
    assert "- Amiel: Café Noël\n" in discord.messages[0]
    assert methods(discord) == ["POST", "PATCH", "PATCH"]


def test_it_is_edited_at_once_after_a_quiet_spell_and_then_not_for_a_minute(campaign, gm, discord):
    Webhook.objects.update(standing_at=timezone.now() - timedelta(minutes=2))
    for to in ("Café Noël", "Jeggare’s Haven"):
        walk(campaign, to)
        look_for_news()
        run_due()
        assert "- Amiel: Café Noël\n" in discord.messages[0]


@pytest.mark.django_db(transaction=True)
def test_whatever_is_waiting_goes_at_shutdown(campaign, gm, discord):
    Webhook.objects.update(posts="entries")
    slip = do(campaign, "note", text=CANARY)
    run_shutdown_steps()
    assert discord.messages[1] == CANARY
    do(campaign, "hide", entry=slip)
    walk(campaign)
    run_shutdown_steps()
    standing, hidden, news = discord.messages
    assert "- Amiel: Café Noël\n" in standing
    assert (hidden, news[:10]) == (None, "Amiel went")


def test_shutdown_tries_only_once_while_discord_is_down(campaign, gm, discord):
    discord.next_answers += [HANG_UP] * 2
    walk(campaign)
    flush()
    assert methods(discord) == ["POST", "PATCH"]


def test_an_archived_thread_is_revived_silently_and_the_same_message_edited(campaign, gm, discord, deliver):
    discord.is_archived = True
    walk(campaign)
    assert deliver() == [None]
    assert "- Amiel: Café Noël\n" in discord.messages[0]
    assert methods(discord) == ["POST", "PATCH", "POST", "DELETE", "PATCH"]
    assert discord.requests[2]["body"]["flags"] & 1 << 12


def test_neither_a_secret_nor_an_entry_that_changes_nothing_in_it_edits_it(campaign, gm, discord, deliver):
    do(campaign, "character", name=CANARY, at="Café Noël", gm_only=True)
    do(campaign, "move", who="Amiel", to="Café Noël", gm_only=True)
    look_for_news()
    assert not Job.objects.unfinished().exists()
    do(campaign, "note", text="Small talk")
    deliver()
    assert methods(discord) == ["POST"]


def test_a_deleted_message_is_posted_afresh_and_never_asked_for_again(campaign, gm, discord, deliver):
    discord.messages[0] = None
    discord.next_answers += [(404, {"code": 10008}, {}), HANG_UP]
    walk(campaign)
    assert deliver() == []
    assert len(deliver()) == 1
    walk(campaign, "Jeggare’s Haven")
    deliver()
    assert methods(discord) == ["POST", "PATCH", "POST", "POST", "PATCH"]
    assert discord.requests[-1]["path"].endswith("/messages/2")


def test_a_deleted_webhook_stops_it(campaign, gm, discord, deliver):
    discord.next_answers.append((404, {"code": 10015}, {}))
    for to in ("Café Noël", "Jeggare’s Haven"):
        walk(campaign, to)
        deliver()
    assert methods(discord) == ["POST", "PATCH"]
    assert "posting has stopped" in gm.get(PAGE).text


@pytest.mark.parametrize(("limit", "tests_sent"), [({"code": 30046}, 1), ({"global": True}, 0)])
def test_a_limit_on_edits_holds_back_only_edits_and_any_other_holds_everything(
    campaign, gm, discord, deliver, limit, tests_sent
):
    discord.next_answers.append((429, limit | {"retry_after": 900}, {}))
    walk(campaign)
    deliver()
    assert (Job.objects.unfinished().get().run_at - timezone.now()).total_seconds() > 600
    gm.post(PAGE + "discord/test/")
    run_due()
    assert len(discord.messages) == 1 + tests_sent
    deliver()
    assert "- Amiel: Café Noël\n" in discord.messages[0]


def test_a_large_party_is_cut_to_fit_with_everyone_in_it_and_names_stay_text(campaign, gm, discord, deliver):
    cast, places = [f"@everyone {n} 🐀" for n in range(8)], [f"Cistern {n}" for n in range(40)]
    bring_in(
        campaign,
        *({"action": "place", "name": name} for name in places),
        *({"action": "character", "name": name, "at": places[0]} for name in cast),
        *({"action": "tally", "who": cast, "from": places[0], "to": to, "trips": 3} for to in places[1:]),
        batch="many",
    )
    deliver()
    (message,) = discord.messages
    assert Webhook.objects.get().failures == 0
    assert all(f"**\\{name}’s paths**\n- Cistern 0 – " in message for name in cast)
    assert re.search(r"\*and 3\d more\*", message)
