import re

import pytest

from campaign.campaigns import create_campaign
from campaign.ledger import record_together
from campaign.rules.actor import COMMAND_LINE
from tests.accounts.seats import client_for, make_gm, make_player
from tests.maps.city import do, id_of
from tests.maps.pictures import stand_in_picture
from tests.secrecy.asking import Asker
from tracker.games.catacombs.maps.models import Picture
from tracker.play.inputs import LONGEST_DROP_DOWN

MAP = "/c/isarn/map/"


def sheet(client, **query):
    return client.get(MAP, query).context["sheet"]


def pins(client, **query):
    return {place.name: place.at for place in sheet(client, **query).pinned}


def test_a_measured_distance_is_the_one_worked_by_hand(campaign):
    # 300 across and 400 down is 500, at 200 to the mile.
    trip = do(campaign, "trip", who="Amiel", to="Wharf", total=17)
    assert (trip.play.action.miles, trip.play.action.river, trip.result["dc"]) == (2.5, True, 17)


def test_a_typed_figure_wins_and_is_remembered_while_a_measured_one_follows_the_pins(campaign):
    do(campaign, "trip", who="Amiel", from_="Gate", to="Wharf", total=30, miles=4, river=False)
    do(campaign, "trip", who="Amiel", from_="Gate", to="Baths", total=30)
    do(campaign, "pin", place="Gate", x=200, y=100)
    back = [do(campaign, "trip", who="Amiel", from_=far, to="Gate", total=30).play.action for far in ("Wharf", "Baths")]
    assert [(trip.miles, trip.river) for trip in back] == [(4, False), (1, False)]


def test_an_unshared_picture_leaves_no_trace_in_what_a_player_gets(campaign, gm):
    pat = Asker(make_player(campaign, "Amiel"))
    pages = ["", "map/", "map/?session=1", "export/", "journal/", "map/picture/"]

    def everything():
        campaign.refresh_from_db()
        return [campaign.table_version, *(pat.ask("get", f"/c/isarn/{page}").words for page in pages)]

    before = everything()
    picture = stand_in_picture(campaign)
    gm.post(f"{MAP}picture/line-up/", {"left": 5, "top": 5, "span": 3000})
    assert everything() == before
    hit, miss = (pat.ask("get", f"{MAP}picture/{key}/small.jpg") for key in (picture.key, "0" * 32))
    assert (hit.status_code, hit.words) == (404, miss.words)


def test_sharing_shows_players_the_picture_and_wakes_their_pages_and_hiding_takes_it_back(campaign, gm, player):
    key, version = stand_in_picture(campaign).key, campaign.table_version
    gm.post(f"{MAP}picture/share/", {"shared": "true", "key": key})
    address = sheet(player).backdrop.sizes[0][1]
    cached = {"If-None-Match": player.get(address)["ETag"]}
    assert player.get(address, headers=cached).status_code == 304
    gm.post(f"{MAP}picture/share/", {"shared": "false"})
    assert (sheet(player).backdrop, player.get(address, headers=cached).status_code) == (None, 404)
    campaign.refresh_from_db()
    assert campaign.table_version == version + 2


def test_a_page_left_open_cannot_share_a_picture_that_it_never_showed(campaign, gm):
    stand_in_picture(campaign)
    reply = gm.post(f"{MAP}picture/share/", {"shared": "true", "key": "the-old-one"}, follow=True)
    assert "The picture has changed" in reply.text
    assert not Picture.objects.get().shared


@pytest.mark.parametrize("span", ["0", "nan", "wide", ""])
def test_a_picture_cannot_be_given_an_impossible_width(campaign, gm, span):
    stand_in_picture(campaign)
    reply = gm.post(f"{MAP}picture/line-up/", {"left": 7, "top": 0, "span": span})
    assert (reply.status_code, list(reply.context["line_up"].errors)) == (422, ["span"])
    assert Picture.objects.get().left == 0


def test_a_player_sees_no_secret_pin_no_secret_move_and_no_undiscovered_place(campaign, gm, player):
    before = sheet(player)
    do(campaign, "pin", place="Gate", x=5000, y=1, gm_only=True)
    do(campaign, "place", name="Lair", entrance="secret")
    do(campaign, "pin", place="Lair", x=-900, y=1)
    assert sheet(player) == before
    assert [place.name for place in sheet(gm).pinned if place.gm_only] == ["Gate"]
    do(campaign, "discover", who="Amiel", place="Lair")
    assert pins(player)["Lair"] == (-900, 1)


def test_a_lost_group_is_between_where_it_left_and_where_it_was_heading(campaign, gm):
    do(campaign, "trip", who="Brune", to="Wharf", total=1)
    drawn = sheet(gm)
    assert [(stray.at, stray.words) for stray in drawn.strays] == [
        ((250, 300), "Brune: Lost, somewhere between Gate and Wharf")
    ]
    assert [token.name for place in drawn.pinned for token in place.tokens] == ["Amiel"]


def test_a_lost_group_does_not_point_to_a_place_that_the_player_may_not_know(campaign, player):
    do(campaign, "place", name="Lair", entrance="secret")
    do(campaign, "pin", place="Lair", x=900, y=900)
    do(campaign, "discover", who="Brune", place="Lair")
    do(campaign, "trip", who="Brune", to="Lair", total=1)
    before = sheet(player)
    do(campaign, "pin", place="Lair", x=0, y=0)
    assert (sheet(player), before.strays[0].ends) == (before, [(100, 100)])


def test_paths_are_worn_as_for_the_chosen_character_and_at_first_a_players_own(campaign, gm, player):
    do(campaign, "tally", who="Amiel", from_="Gate", to="Baths", trips=5)
    do(campaign, "tally", who="Brune", from_="Gate", to="Baths", trips=10)
    own, brunes = sheet(player).paths[0], sheet(player, wear=id_of(campaign, "Brune")).paths[0]
    assert (own.status, own.words, brunes.status) == ("learning", "Baths – Gate. 5 of 10", "well-worn")
    assert own.width < brunes.width == sheet(gm).paths[0].width


def test_the_map_follows_time_travel_and_corrections(campaign, gm):
    do(campaign, "session")
    do(campaign, "pin", place="Gate", x=1, y=2, id="moved")
    do(campaign, "pin", place="Gate", remove=True, id="removed")
    assert (pins(gm, session=1)["Gate"], pins(gm, entry="moved")["Gate"]) == ((100, 100), (1, 2))
    assert "Gate" not in pins(gm)
    assert "data-records" not in gm.get(MAP, {"session": 1}).text
    assert f'href="{MAP}?session=1"' in gm.get("/c/isarn/past/session/1/").text
    do(campaign, "retract", entry="removed")
    assert pins(gm)["Gate"] == (1, 2)


@pytest.mark.parametrize("query", [{"session": "x"}, {"session": 9}, {"session": -1}, {"entry": "none\0"}])
def test_a_moment_that_never_was_is_not_found(gm, query):
    assert gm.get(MAP, query).status_code == 404


def test_only_the_map_loads_the_map_library_and_only_the_catacombs_have_one(gm):
    assert "leaflet" in gm.get(MAP).text
    assert not any("leaflet" in gm.get(f"/c/isarn/{page}").text for page in ("", "planner/", "map/picture/"))
    sewers = client_for(make_gm(create_campaign("Drains", "sewers")))
    assert {sewers.get(f"/c/drains/{page}/").status_code for page in ("map", "planner", "map/picture")} == {404}


def test_a_crowded_map_draws_the_most_walked_paths_and_lists_its_places_once(campaign, gm, monkeypatch):
    monkeypatch.setattr("tracker.games.catacombs.maps.drawing.MOST_PATHS", 2)
    names = [*(f"Cellar {number}" for number in range(LONGEST_DROP_DOWN)), 'The "><b>Vault']
    actions = [{"action": "character", "name": "Porter"}, *({"action": "place", "name": name} for name in names)]
    for number, name in enumerate(names[:5]):
        actions.append({"action": "pin", "place": name, "x": number, "y": 0})
        actions.append(
            {"action": "tally", "who": "Porter", "from": name, "to": names[number + 1], "trips": 60 - number}
        )
    record_together(campaign, COMMAND_LINE, actions)
    page = gm.get(MAP)
    assert [line.words[-2:] for line in page.context["sheet"].paths] == ["59", "60"]
    assert "are left out" in page.text
    assert set(re.findall(r' list="(.*?)"', page.text)) == set(re.findall('<datalist id="(.*?)"', page.text))
    assert page.text.count("<datalist") == 1
    assert '<option value="The &quot;&gt;&lt;b&gt;Vault">' in page.text
