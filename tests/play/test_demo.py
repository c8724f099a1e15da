import re

import httpx

from campaign.models import Campaign
from campaign.projections.verify import verify
from campaign.viewer import Viewer
from tests.accounts.seats import client_for, make_user
from tracker.play.demos import add_demos


def test_the_demo_button_gives_a_host_a_long_campaign_of_each_game_once(db):
    host = make_user(may_host=True)
    client = client_for(host)
    assert "Look around a demo" in client.get("/").text
    for _ in range(2):
        assert "Lost: Brune and Dorian" in client.post("/demo/", follow=True).text
    assert sorted(Campaign.objects.filter(members__user=host).values_list("game", flat=True)) == ["catacombs", "sewers"]
    for campaign in Campaign.objects.all():
        viewer = Viewer.of(campaign, campaign.members.get().actor)
        assert len(viewer.journal.sessions()) >= 30
        assert verify(campaign) == []


def test_the_catacombs_demo_has_a_split_party_a_lost_group_and_a_path_being_relearnt(db):
    campaign = add_demos(make_user(may_host=True))[0]
    cast = Viewer.of(campaign, campaign.members.get().actor).report()["characters"]
    assert len({each["at"] for each in cast if each["at"]}) > 1
    assert any(each["lost"] for each in cast)
    assert {path["status"] for each in cast for path in each["paths"]} == {"learning", "relearning", "well-worn"}


def test_only_a_host_may_add_the_demo(db):
    assert client_for(make_user()).post("/demo/").status_code == 403
    assert not Campaign.objects.exists()


def test_serve_with_demo_prints_a_link_into_each_campaign(site):
    server = site.serve("--demo")
    links = re.findall(r"To look around (.+) as its GM, open (\S+)", server.output)
    assert len(links) == 2
    for name, link in links:
        assert name in httpx.get(link, trust_env=False).text
