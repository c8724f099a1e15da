import re

import pytest

from campaign.ledger import write
from campaign.projections.verify import verify
from tests.accounts.seats import client_for, make_gm
from tests.history.stories import Story
from tracker.games.seam import pages_for

pytestmark = pytest.mark.once


def test_amending_opens_the_actions_own_form_filled_in(story):
    values = story.page("amend", "worn").form()["values"]
    assert values["who"] == [story.id("Amiel"), story.id("Brune")]
    assert (values["total"], values["route"], values["miles"]) == (["14"], ["illicit"], ["2"])


def test_a_trip_on_the_default_route_does_not_open_on_the_usual_one(story):
    story.trip("Sanctum", "Haven", id="public", who=["Amiel"])
    assert story.page("amend", "public").form()["values"]["route"] == ["public"]


@pytest.mark.parametrize("game", ["catacombs", "sewers"])
@pytest.mark.long
def test_a_form_of_any_shape_sent_back_untouched_changes_nothing(db, game):
    story = Story(game)
    write(story.campaign, story.gm.actor, pages_for(game).demo.script)
    shapes = {(told.action, told.gm_only, *told.play.as_request()): told for told in story.viewer().journal.all()}
    assert len(shapes) > 10
    for told in shapes.values():
        shown = story.page("amend", told.id).send().response.context
        review, form = shown["review"], shown["form"]
        assert review, (told.text, form.is_bound, form.errors, form.objections, form.hidden)
        assert (review.preview.changes, review.preview.disputes) == ([], [])
        # A form offers objects in the order of the alphabet.
        assert sorted(re.findall(r"\w+", review.text)) == sorted(re.findall(r"\w+", told.text))
        assert review.preview.receipt.play.note == told.play.note


def test_with_javascript_off_the_dc_is_looked_up_as_it_stood_then(story):
    page = story.page("amend", "tenth").send(route="illicit", look="")
    assert (page.status, page.response.context["review"]) == (200, None)
    assert "DC 37" in page.text


def test_the_preview_says_what_changes_and_what_is_disputed_and_records_nothing(story):
    head = story.campaign.head
    page = story.page("amend", "tally").send(trips=7)
    assert "Amiel counted 7 trips" in page.text
    assert "Amiel has 10 trips, not 11" in page.text
    assert "14 met DC 10; the DC would now be 37." in page.text
    assert story.viewer().campaign.head == head


def test_confirming_records_it_with_its_reason_and_leads_to_the_disputes(story):
    page = story.page("amend", "tally").send(trips=7).confirm(why="Miscounted")
    assert story.trips("Amiel") == 10
    assert [each.reason for each in story.told("tally").corrections()] == ["Miscounted"]
    assert page.entries == ["worn"]


def test_a_correction_is_undone_with_one_tap_afterwards(story):
    story.page("amend", "tally").send(trips=9).confirm().send("/undo/")
    assert story.trips("Amiel") == 11


def test_confirming_twice_records_once(story):
    previewed = story.page("amend", "tally").send(trips=9)
    assert [previewed.confirm().status, previewed.confirm().status] == [200, 200]
    assert len(story.told("tally").corrections()) == 1


def test_a_form_that_was_confirmed_and_is_sent_again_changed_becomes_a_new_correction(story):
    previewed = story.page("amend", "tally").send(trips=9)
    previewed.confirm()
    refused = previewed.confirm(trips=12)
    assert "has been used before" in refused.text
    refused.send().confirm()
    assert story.trips("Amiel") == 15


def test_what_is_typed_after_the_preview_is_previewed_and_not_confirmed(story):
    page = story.page("amend", "tally").send(trips=9).confirm(trips=20)
    assert (page.status, story.trips("Amiel")) == (409, 11)
    assert "Amiel counted 20 trips" in page.text


def test_a_preview_that_play_has_overtaken_is_shown_afresh_with_what_was_typed(story):
    previewed = story.page("amend", "tally").send(trips=2, why="Miscounted")
    story.trip("Sanctum", "Haven", 1, who=["Amiel"])
    page = previewed.confirm()
    assert (page.status, story.trips("Amiel")) == (409, 12)
    assert "has 6 trips" in page.text
    assert (page.form()["values"]["trips"], page.form()["values"]["why"]) == (["2"], ["Miscounted"])
    page.confirm()
    assert story.trips("Amiel") == 6


def test_play_that_does_not_touch_the_preview_does_not_stop_it(story):
    previewed = story.page("amend", "tally").send(trips=9)
    story.do("note", text="Snacks")
    previewed.confirm()
    assert story.trips("Amiel") == 12


def test_a_rolled_die_falls_the_same_in_the_preview_and_the_record(story):
    previewed = story.page("amend", "astray").send(total="", d20="roll")
    previewed.confirm()
    assert story.told("astray").text in previewed.text
    assert story.told("astray").play.action.d20 in range(1, 21)


@pytest.mark.parametrize("previewed_first", [False, True])
def test_two_people_editing_one_note_lose_neither_text(story, previewed_first):
    mine = story.page("amend", "rumour")
    mine = mine.send(text="Mine") if previewed_first else mine
    story.page("amend", "rumour", by=client_for(make_gm(story.campaign, "Hal"))).send(text="Theirs").confirm()
    page = mine.confirm() if previewed_first else mine.send(text="Mine")
    assert story.told("rumour").text == "Theirs"
    assert "Hal changed this entry while you were editing it." in page.text
    assert "readonly>Theirs</textarea>" in page.html
    assert page.form()["values"]["text"] == ["Mine"]
    assert "It read: Theirs" in page.confirm().text
    assert story.told("rumour").text == "Mine"


def test_a_note_struck_out_while_it_was_being_edited_keeps_what_was_typed(story):
    page = story.page("amend", "rumour")
    story.do("retract", entry="rumour")
    page = page.send(text="Mine")
    assert "Restore it first" in page.text
    assert page.form()["values"]["text"] == ["Mine"]


def test_a_sessions_title_is_amended_and_its_date_is_left_alone(story):
    story.page("amend", "two").send(title="Homeward").confirm()
    action = story.told("two").play.action
    assert (action.number, action.title, action.date) == (2, "Homeward", None)


def test_a_characters_details_are_amended(story):
    amiel = story.id("Amiel")
    story.page("amend", "amiel").send(survival=7).confirm()
    assert story.viewer().state.characters[amiel].survival == 7


def test_an_entry_is_amended_into_another_kind(story):
    chooser = story.page("amend", "astray", action="")
    chooser.open(chooser.link(href="?action=move")).send(who=story.id("Brune"), to="Quarry").confirm()
    assert story.told("astray").text == "Brune walked to Quarry."


def test_amending_a_secret_keeps_it_secret(story):
    story.do("note", id="plot", text="Hush", gm_only=True)
    story.page("amend", "plot").send(text="Quiet").confirm()
    assert (story.told("plot").text, story.told("plot").gm_only) == ("Quiet", True)


@pytest.mark.parametrize(("trips", "complaint"), [("many", "is not a number"), ("0", "1,000")])
def test_an_invalid_replacement_says_why_keeps_what_was_typed_and_changes_nothing(story, trips, complaint):
    page = story.page("amend", "tally").send(trips=trips, confirm="anything")
    assert (page.status, page.form()["values"]["trips"], story.trips("Amiel")) == (422, [trips], 11)
    assert complaint in page.response.context["form"].errors["trips"][0]


def test_an_objection_is_quoted_and_can_be_overruled(story):
    page = story.page("amend", "astray").send(miles=12)
    assert "only 9 miles across" in page.text
    assert "Preview it anyway" in page.text
    page.send(overrule="A long way round").confirm()
    assert story.told("astray").overrule == "A long way round"


def test_a_forgotten_action_is_inserted_where_it_happened(story):
    form = story.page("insert", "ninth", action="tally")
    previewed = form.send(who=story.id("Brune"), trips=4, why="Downtime", **{"from": "Haven", "to": "Sanctum"})
    assert "Brune has 7 trips" in previewed.text
    page = previewed.confirm()
    assert "Put in afterwards by Gwen" in page.text
    assert story.page("session", 1).entries[2] == previewed.form()["values"]["entry_id"][0]


def test_an_action_that_the_game_lacks_cannot_be_inserted(story):
    assert [story.page("insert", "ninth", action=action).status for action in ("climb", "undo")] == [404, 404]


def test_a_preview_is_a_page_that_can_be_opened_again_until_it_is_confirmed(story):
    previewed = story.page("amend", "tally").send(trips=9)
    assert previewed.response.wsgi_request.method == "GET"
    address = previewed.response.wsgi_request.get_full_path()
    assert "Amiel has 12 trips" in previewed.open(address).text
    previewed.confirm()
    back = previewed.open(address)
    assert ("has been confirmed" in back.text, back.form()["values"]["trips"]) == (True, ["9"])
    assert len(story.told("tally").corrections()) == 1


def test_a_correction_that_names_someone_hidden_offers_to_reveal_them(story):
    story.do("insert", id="spy", before="one", with_={"action": "character", "name": "Spy", "gm_only": True})
    asked = story.page("insert", "ninth", action="move").send(who=story.id("Spy"), to="Haven")
    assert 'name="reveal" value="spy"' in asked.html
    assert "Spy walked to Haven." in asked.send(reveal="spy").confirm().text


def test_an_ordinary_trip_does_not_stop_a_preview_being_confirmed(story):
    previewed = story.page("amend", "tally").send(trips=9)
    story.trip("Sanctum", "Haven", who=["Amiel"])
    assert (previewed.confirm().status, story.trips("Amiel")) == (200, 13)


@pytest.mark.parametrize(("kind", "action"), [("insert", "trip"), ("insert", "move"), ("amend", "trip")])
def test_a_correction_can_name_a_new_place_which_is_added_only_on_confirming(story, kind, action):
    form = story.page(kind, "astray", action=action)
    where = {"new_name": "Ossuary"} if action == "move" else {"to": "Ossuary", "total": 40, "miles": 1}
    previewed = form.send(who=story.id("Amiel"), navigator="", new_place="logical", **where)
    assert "Ossuary is in the story." in previewed.text
    assert story.viewer().state.named("Ossuary") == ()
    previewed.confirm()
    previewed.confirm()
    assert story.viewer().state.characters[story.id("Amiel")].at == story.id("Ossuary")
    assert verify(story.campaign) == []


def test_a_move_at_the_table_can_name_a_new_place_too(story):
    form = story.page("act", "move")
    for _ in range(2):
        told = form.send("/move/", who=story.id("Amiel"), new_name="Ossuary", new_place="unusual")
        assert "Amiel walked to Ossuary." in told.text
    assert [told.action for told in story.viewer().journal.page(size=3).lines] == ["move", "place", "session"]


def test_a_link_to_what_was_struck_out_is_edited_by_name_and_stays_a_secret(story):
    story.do("place", id="lair", name="Lair", gm_only=True)
    story.do("note", id="n", text="Past [[Lair|the den]] to [[Haven]].")
    story.do("page", name="Guild", text="It meets at Lair.")
    story.do("retract", entry="lair")

    page = story.page("amend", "n")
    assert page.form()["values"]["text"] == ["Past [[Lair (struck out)|the den]] to [[Haven]]."]
    edit = {"text": "Back from [[Lair (struck out)]]."}
    reading = story.as_gm.post(story.url("reading", "note"), page.form()["values"] | edit | {"preview": "text"})
    assert "Back from a secret place." in reading.text
    page.send(**edit).confirm()
    assert story.viewer(story.player).journal.get("n").text == "Back from a secret place."
    assert story.told("n").text == "Back from Lair."

    page = story.page("act", "page", name="Guild")
    assert page.form("/page/")["values"]["text"] == ["It meets at [[Lair (struck out)]]."]
    page.send("/page/", text="It met at [[Lair (struck out)]].")
    story.do("restore", entry="lair")
    assert story.told("n").text == "Back from Lair."
    assert story.viewer().journal.latest(1)[0].text == "Guild: It met at Lair."
    assert story.viewer(story.player).journal.latest(1)[0].text == "Guild: It met at a secret place."


def test_links_that_no_name_would_make_again_are_edited_with_no_ids_and_lead_where_they_did(story):
    story.do("place", name="Lair", gm_only=True)
    story.do("place", by=story.player, name="Lair")
    story.do("place", name="The [old] Mill")
    ids = [*story.viewer().state.named("Lair"), story.id("The [old] Mill")]
    story.do("note", id="n", text="[[{}]], [[{}]], [[{}]], [[The old Mill]]".format(*ids))
    page = story.page("amend", "n")
    shown = ["[[Lair (1)]]", "[[Lair (2)]]", "[[The old Mill (2)]]", "[[The old Mill]]"]
    assert page.form()["values"]["text"] == [", ".join(shown)]
    page.send(text=" ".join(reversed(shown))).confirm()
    assert [link.subject for link in story.told("n").reading().links] == ["", *reversed(ids)]


def test_the_form_of_a_secret_trip_reckons_with_the_gms_secrets_after_it_is_sent(story):
    story.do("tally", who=["Amiel"], trips=10, gm_only=True, from_="Haven", to="Quarry")
    story.trip("Haven", "Quarry", id="unseen", who=["Amiel"], gm_only=True)
    opened = story.page("amend", "unseen")
    pages = (opened, opened.send(look=""), opened.send())
    assert [each.response.context["form"].forecast.dc for each in pages] == [story.told("unseen").play.result["dc"]] * 3


def test_the_reason_for_correcting_a_secret_place_is_hidden_with_it(story):
    story.do("place", id="crypt", name="Crypt", entrance="secret")
    story.do(
        "amend", entry="crypt", with_={"action": "place", "name": "Tomb", "entrance": "secret"}, note="By the well"
    )
    assert "By the well" in story.page("entry", "crypt").text
    assert "By the well" not in story.page("entry", "crypt", by=story.as_player).text
