"""Walks every route as a stranger, a member of another campaign, a player and a GM."""

from collections import defaultdict
from itertools import product

import pytest
from django.urls import reverse

from campaign.campaigns import create_campaign
from campaign.jobs.queue import enqueue
from campaign.jobs.runner import run
from tests.accounts.seats import make_gm, make_player, make_user
from tests.maps.pictures import stand_in_picture
from tests.secrecy.asking import Asker, undone
from tests.secrecy.routes import OPEN_TO, addresses, every_route
from tests.secrecy.stories import CANARY, HERO, OPEN_PLACE, OTHER_PLACE, STORIES, play
from tracker.accounts.links import make_link
from tracker.accounts.models import Grant, Link
from tracker.exports.tasks import standing_of
from tracker.imports.models import Upload

QUERIES = {"page": "?name=Guild", "sewers-space": "?name=Cesspool", "download": "?format=csv"}
ROUTES = list(every_route())


def test_every_route_says_who_may_open_it():
    assert {name for name, _ in ROUTES} == set(OPEN_TO), "Bring ROUTES in tests/secrecy/routes.py up to date."


def samples_for(campaign, gm, player):
    """Things that exist, so that a 404 can only mean "not for you"."""
    token = make_link(Grant.PLAYER, campaign=campaign, made_by=gm).split("/")[2]
    wanted = {"format": "csv", "sheet": None, "session": None}
    export = enqueue("export", {"member": gm.pk, "standing": standing_of(gm), "wanted": wanted}, campaign=campaign)
    run(export.id)
    return {
        "slug": [campaign.slug],
        "game": [campaign.game],
        "token": [token],
        "link_id": [Link.objects.latest("pk").pk],
        "seat_id": [player.pk],
        "user_id": [make_user(may_host=True).pk],
        "token_id": [gm.tokens.get().pk],
        "job_id": [export.id],
        "upload_id": [Upload.receive(campaign, f"{CANARY}.csv", b"Who\nAmiel").id],
        "action": ["note"],
        "who": [HERO],
        "place_id": [OPEN_PLACE],
        "other_id": [OTHER_PLACE],
        "entry": ["mistake", "played"],
        "correction": ["struck"],
        "number": [1],
        "key": [stand_in_picture(campaign, shared=True).key],
        "size": ["small"],
        "part": ["encounters"],
    }


def is_sent_to_sign_in(reply):
    return reply.status_code == 302 and reply["Location"].startswith("/sign-in/?next=")


@pytest.mark.once
@pytest.mark.long
def test_every_route_lets_in_only_whom_it_should(db, client):
    elsewhere = create_campaign("Elsewhere", "catacombs")
    outsider = Asker(make_gm(elsewhere))
    opened = defaultdict(set)
    for game, story in STORIES.items():
        campaign = create_campaign(f"Undercroft {game}", game)
        play(campaign, story)
        seats = make_gm(campaign), make_player(campaign, "Amiel")
        gm, player = map(Asker, seats)
        samples = samples_for(campaign, *seats)
        # After the first game, only the routes that it did not have.
        for name, parameters in [route for route in ROUTES if "gm" not in opened[route[0]]]:
            for address in addresses(name, parameters, samples):
                for method in ("get", "post"):
                    asked = method, address + QUERIES.get(name, "")
                    with undone():
                        stranger = getattr(client, method)(asked[1])
                    replies = {"outsider": outsider.ask(*asked), "player": player.ask(*asked), "gm": gm.ask(*asked)}
                    check(OPEN_TO[name], "slug" in parameters, stranger, **replies, asked=asked)
                    opened[name] |= {
                        who for who, reply in replies.items() if reply.status_code not in (401, 403, 404, 405)
                    }
                    if len(parameters) > 1:
                        # The outsider is a GM too, and tries this campaign's things under their own campaign's address.
                        borrowed = outsider.ask(method, asked[1].replace(campaign.slug, elsewhere.slug))
                        assert not any(word in borrowed.words for word in (CANARY, "Amiel", "Pat<")), asked

    for_gms = {name for name, who in OPEN_TO.items() if who in ("member", "gm", "token")}
    assert {name for name in for_gms if "gm" not in opened[name]} == set()
    # An export belongs to whoever asked for it.
    assert {name for name in for_gms if OPEN_TO[name] != "gm" and "player" not in opened[name]} == {
        "export-job",
        "export-file",
    }


@pytest.mark.once
def test_a_tv_opens_nothing_of_its_campaign_but_the_display(db, client):
    campaign = create_campaign("Undercroft", "catacombs")
    play(campaign, STORIES["catacombs"])
    Asker(gm := make_gm(campaign))  # which gives the GM a token
    samples = samples_for(campaign, gm, make_player(campaign, "Amiel"))
    display = reverse("display", args=[campaign.slug])
    assert client.post(make_link(Grant.TV, campaign=campaign), follow=True).redirect_chain[-1][0] == display
    for name, parameters in ROUTES:
        if OPEN_TO[name] in ("member", "gm") and not name.startswith("display"):
            for address, method in product(addresses(name, parameters, samples), (client.get, client.post)):
                reply = method(address)
                assert reply.status_code == 404 or reply["Location"] in (display, f"/c/{campaign.slug}/"), address
    page = client.get(display).text
    assert "Amiel" in page
    assert CANARY not in page
    assert client.get("/pockets.json").json() == {"pockets": {}}


def check(open_to, is_in_campaign, stranger, outsider, player, gm, asked):
    assert max(reply.status_code for reply in (stranger, outsider, player, gm)) < 500, asked
    assert CANARY not in stranger.text + outsider.words + player.words, asked
    if open_to == "token" and gm.status_code == 405:
        assert stranger.status_code == outsider.status_code == 405, asked
        return
    if open_to != "anyone":
        assert stranger.status_code == 401 if open_to == "token" else is_sent_to_sign_in(stranger), asked
        assert "Undercroft" not in outsider.words, asked
    if is_in_campaign:
        assert outsider.status_code == 404, asked
    if open_to in ("gm", "host"):
        assert player.status_code == 403, asked
    if open_to == "owner":
        assert {outsider.status_code, player.status_code, gm.status_code} <= {403, 404, 405}, asked
