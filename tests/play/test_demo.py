import re

import httpx

from campaign.models import Campaign
from campaign.projections.verify import verify
from campaign.search import Filters
from campaign.viewer import Viewer
from tests.accounts.seats import client_for, make_player, make_user
from tracker.games.catacombs.maps.pictures import picture_for
from tracker.play.demos import add_demos


def test_the_demo_button_gives_a_host_a_campaign_of_each_game_once(db):
    host = make_user(may_host=True)
    client = client_for(host)
    assert "Look around a demo" in client.get("/").text
    for _ in range(2):
        assert "(demo)" in client.post("/demo/", follow=True).text
    assert sorted(Campaign.objects.filter(members__user=host).values_list("game", flat=True)) == ["catacombs", "sewers"]
    for campaign in Campaign.objects.all():
        viewer = Viewer.of(campaign, campaign.members.get().actor)
        summed_up = {item.session for item in viewer.journal.all() if item.play.as_request().get("summary")}
        assert summed_up == set(range(1, viewer.state.session + 1)) != set()
        assert not viewer.journal.page(Filters(disputed=True)).lines
        assert verify(campaign) == []


def test_the_catacombs_demo_has_a_split_party_a_lost_group_and_a_path_being_relearnt(db):
    campaign = add_demos(make_user(may_host=True))[0]
    cast = Viewer.of(campaign, campaign.members.get().actor).report()["characters"]
    assert len({each["at"] for each in cast if each["at"]}) > 1
    assert any(each["lost"] for each in cast)
    assert {path["status"] for each in cast for path in each["paths"]} == {"learning", "relearning", "well-worn"}


def test_the_catacombs_demo_shares_a_map_with_every_place_on_it(db):
    campaign = add_demos(make_user(may_host=True))[0]
    viewer = Viewer.of(campaign, make_player(campaign).actor)
    picture = picture_for(viewer)
    assert all(0 < x < picture.span and 0 < y < picture.depth for x, y in (p.pin for p in viewer.state.places.values()))


def test_a_player_who_reads_every_session_meets_none_of_the_gms_secrets(db):
    campaign = add_demos(make_user(may_host=True))[0]
    gm, player = client_for(campaign.members.get()), client_for(make_player(campaign))
    addresses = [f"/c/{campaign.slug}/journal/?session={number}" for number in range(10)]
    all_of_it, theirs = ("".join(client.get(each).text for each in addresses) for client in (gm, player))
    for secret in ("his mother", "cuff", "no informer", "Her son", "her shoes", "One press, one bed"):
        assert secret in all_of_it
        assert secret not in theirs


def test_only_a_host_may_add_the_demo(db):
    assert client_for(make_user()).post("/demo/").status_code == 403
    assert not Campaign.objects.exists()


def test_serve_with_demo_prints_a_link_into_each_campaign(site):
    server = site.serve("--demo")
    links = re.findall(r"To look around (.+) as its GM, open (\S+)", server.output)
    assert len(links) == 2
    for name, link in links:
        assert name in httpx.get(link, trust_env=False).text
