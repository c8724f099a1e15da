import pytest
from bs4 import BeautifulSoup
from django.http import QueryDict
from django.template.loader import render_to_string

from campaign.ledger import preview
from campaign.rules.fields import fields_of
from campaign.rules.game import all_games, get_game
from campaign.viewer import Viewer
from tests.play.isarn import PARTY
from tests.play.visitor import Visitor
from tracker.play.demos import add_demos
from tracker.play.forms import form_for

pytestmark = pytest.mark.once


@pytest.mark.parametrize(
    ("action", "typed", "told"),
    [
        ("character", {"name": "Colette", "at": "Sanctum"}, "Colette joined the story at Sanctum."),
        ("place", {"name": "Baths", "entrance": "Unusual +10"}, "Baths was added, with an Unusual entrance."),
        ("discover", {"who": PARTY, "place": "Sanctum", "associate": True}, "into Sanctum, as associates."),
        (
            "recall",
            {"who": "Amiel", "place": "Sanctum", "d20": "12"},
            "to know the way into Sanctum: 20 against",
        ),
        ("tally", {"who": ["Brune"], "from": "Haven", "to": "Sanctum", "trips": "1,000"}, "counted 1,000 trips"),
        ("collapse", {"from": "Haven", "to": "Sanctum"}, "The tunnels between Haven and Sanctum changed."),
        ("pin", {"place": "Haven", "x": "−3,5", "y": "2", "bank": "Left"}, "Haven was pinned on the left bank"),
        ("scale", {"length": "100", "miles": "2.5"}, "from a distance of 2.5 miles."),
        ("session", {"title": "Low water"}, "Session 2 began: Low water"),
        ("rename", {"name": "Brune", "to": "Bruna"}, "Brune was renamed Bruna."),
        ("merge", {"name": "Quarry Gate", "into": "Haven"}, "Quarry Gate proved to be Haven"),
        ("retire", {"who": ["Brune"]}, "Brune left the story."),
        ("rulings", {"trips_to_wear": "20"}, "The GM made a ruling. Trips to wear a path in: 20. Undo"),
    ],
)
def test_each_action_is_recorded_from_its_form(gm, action, typed, told):
    assert told in gm.open(f"act/{action}/").press("Record", **typed).text("#outcome")


@pytest.mark.parametrize(
    ("field", "typed", "cause"),
    [
        ("miles", "far", "“far” is not a number"),
        ("miles", "nan", "“nan” is not a number"),
        ("miles", "1e999", "is not a number"),
        ("miles", "101", "“Miles” must be from 0 to 100."),
        ("miles", "", "The miles are needed"),
        ("total", "12.5", "must be a whole number"),
        ("total", "", "Give a total or a d20"),
        ("d20", "21", "must be from 1 to 20"),
        ("to", "Haven", "must end somewhere else"),
        ("to", "", "Say where they are going."),
        ("note", "x" * 100_001, "the limit is 100,000"),
        ("note", "a\0b", "Null characters"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_is_named_beside_its_field_kept_and_not_recorded(isarn, gm, field, typed, cause):
    before = isarn.entries
    roll = {} if field == "d20" else {"total": "20"}
    gm.open("act/trip/").press("Record", **{"to": "Sanctum", "miles": "2", **roll, field: typed})
    assert cause in gm.text(f"#id_{field}_error")
    assert (gm.status, gm.value(field), isarn.entries) == (422, [typed], before)


def test_no_form_of_any_game_fails_on_nonsense(isarn):
    campaigns = add_demos(isarn.gm.user)
    assert {campaign.game for campaign in campaigns} == {game.key for game in all_games()}
    for campaign in campaigns:
        gm, head = Visitor(campaign.members.get()), campaign.head
        for action, struct in get_game(campaign.game).actions.items():
            names = [field.name for field in fields_of(struct)] + ["note", "was", "shown", "new_place", "entry_id"]
            address, nonsense = f"{gm.home}act/{action}/", dict.fromkeys(names, "<x-y>\0[")
            answers = gm.client.get(address, nonsense), gm.client.post(address, nonsense)
            assert [answer.status_code for answer in answers] == [200, 422], action
            assert not any("<x-y>" in answer.text for answer in answers)
        assert campaign.entries.count() == head


def unordered(request):
    return {name: sorted(value) if isinstance(value, list) else value for name, value in request.items()}


def test_a_stored_action_comes_back_from_its_form_unchanged(isarn):
    for campaign in add_demos(isarn.gm.user):
        gm = Visitor(campaign.members.get())
        viewer = Viewer.of(campaign, gm.member.actor)
        for told in {told.action: told for told in viewer.journal.all()}.values():
            before, stored = viewer.before(told.id), told.play.as_request() | {"gm_only": told.gm_only}
            form = form_for(before, told.action, request=stored)
            fields = render_to_string("play/fields.html", {"form": form, "viewer": viewer})
            gm.page = BeautifulSoup(f'<form action="/">{fields}<button>Send</button></form>', "html.parser")
            data = QueryDict(mutable=True)
            for name, values in gm.filled("Send")[1].items():
                data.setlist(name, values)
            form = form_for(before, told.action, data)
            assert form.is_valid(), form.errors
            amend = {"action": "amend", "entry": told.id, "with": form.as_request()}
            again = preview(campaign, gm.member.actor, amend).receipt.play
            assert (unordered(again.as_request()), again.result) == (
                unordered(told.play.as_request()),
                told.play.result,
            )


def test_editing_a_character_records_only_what_was_changed(isarn, pat):
    sent = pat.open(f"characters/{isarn.id('Amiel')}/").follow("Edit").filled("Record", speed="35", trained=[])
    isarn.do("character", name="Amiel", survival=9)
    assert "Amiel now has speed 35 ft and training in neither skill." in pat.send(*sent).text("#outcome")
    assert isarn.character("Amiel")["survival"] == 9


def test_adding_a_name_that_is_taken_does_not_quietly_change_its_owner(isarn, gm):
    sent = gm.open("act/place/").filled("Record", name="Well")
    assert gm.send(*sent).send(*sent).status == 200
    gm.open("act/place/").press("Record", name="sanctum")
    assert "There is already a place called Sanctum" in gm.text("#id_name_error")
    assert isarn.viewer.state.places[isarn.id("Sanctum")].entrance == "logical"


def test_a_long_list_of_places_is_searched_and_namesakes_are_told_apart(isarn, gm, pat):
    isarn.do_all({"action": "place", "name": f"Cellar {number}"} for number in range(60))
    isarn.do("place", name="Den", entrance="secret")
    isarn.do("place", name="Den", by=pat.member)
    gm.open("act/move/")
    assert not gm.page.select("select[name=to]")
    gm.press("Record", who=["Brune"], to="Den (2)")
    assert isarn.viewer.state.characters[isarn.id("Brune")].at == isarn.viewer.state.named("Den")[1]
