"""What each reader may have of a text: the GMs and its author all of it, and the others what is no secret to them."""

import json
from io import BytesIO

import pytest

from campaign.campaigns import create_campaign
from campaign.exchange.exports.export import Export
from campaign.exchange.worlds import start_from
from campaign.ledger import preview
from campaign.rules import limits
from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from campaign.rules.parsing import read_json
from campaign.search import Filters
from campaign.viewer import Viewer
from tests.sheets.builders import bring_in
from tests.support.stories import request


@pytest.fixture
def ada(story):
    story.do("place", id="den", name="Viper Den", entrance="secret", note="Under the Mint, third flagstone")
    story.do("character", name="Lord Traitor", gm_only=True)
    story.do("discover", who="Ada", place="Viper Den")
    return story.player("Ada")


@pytest.fixture
def bo(story, ada):
    return story.player("Bo")


def test_a_link_in_any_text_keeps_its_secret_until_it_is_known(story, ada, bo):
    story.do("encounter", id="e", who="Ada", text="Thugs from [[Viper Den]] attack")
    story.do("move", id="m", who="Ada", to="Well", note="Sent by [[Lord Traitor]] to [[Viper Den|a cellar]]")
    story.do("rename", name="Viper Den", to="Snake Pit")
    assert story.told("e", bo).text == "Ada had an encounter: Thugs from a secret place attack"
    assert story.told("m", bo).note == "Sent by someone to a secret place"
    assert story.told("m", ada).note == "Sent by someone to a cellar"
    assert [story.ids(by, search="cellar") for by in (bo, ada)] == [[], ["m"]]
    assert story.ids(bo, search="viper") == story.ids(bo, search="traitor") == []
    story.do("discover", who="Bo", place="Snake Pit")
    assert story.told("e", bo).text == "Ada had an encounter: Thugs from Snake Pit attack"


@pytest.mark.parametrize("how", ["rename", "merge"])
def test_a_hidden_places_former_name_is_masked_without_brackets(story, ada, bo, how):
    if how == "rename":
        story.do("rename", name="Viper Den", to="Snake Pit")
    else:
        story.do("place", name="Snake Pit", entrance="secret")
        story.do("merge", name="Viper Den", into="Snake Pit")
    story.do("note", id="gm", text="Rats in Viper Den")
    story.do("note", id="guess", by=bo, text="Is there a Viper Den?")
    assert [story.told("gm", each).text for each in (bo, ada)] == ["Rats in a secret place", "Rats in Snake Pit"]
    assert story.told("guess", bo).text == story.told("guess", ada).text == "Is there a Viper Den?"
    assert "Viper" not in repr(story.viewer(bo).state)
    story.do("place", name="Viper Den")
    story.do("note", id="other", text="Rats in Viper Den")
    assert story.told("other", bo).text == "Rats in Viper Den"


def test_a_name_that_was_unknown_when_it_was_linked_is_never_masked(story, bo):
    story.do("note", id="early", text="Ask at the [[Heron Loft]].")
    story.do("note", id="guess", by=bo, text="[[Viper Den]]? Viper Den!")
    story.do("place", name="Heron Loft", entrance="secret")
    story.do("insert", before="early", with_=request("note", text="Hm"))
    assert story.told("early", bo).text == "Ask at the Heron Loft."
    assert story.told("guess", bo).text == "Viper Den? Viper Den!"


def test_a_player_keeps_the_secrets_that_they_know_and_reads_their_own_passages(story, ada, bo):
    story.do("note", id="n", by=ada, text="Meet at viper den. %%Bring [[Madame Sel]] poison%%")
    assert story.told("n", bo).text == "Meet at a secret place."
    assert story.told("n", ada).text == story.told("n").text == "Meet at Viper Den. %%Bring Madame Sel poison%%"
    for wanted in ({"search": "poison"}, {"about": "Madame Sel"}):
        assert (story.ids(bo, **wanted), story.ids(ada, **wanted), story.ids(**wanted)) == ([], ["n"], ["n"])
    story.do("amend", entry="n", with_=request("note", text="Meet. %%She is lying%%"))
    assert (story.told("n", ada).text, story.ids(ada, search="lying")) == ("Meet.", [])


def test_text_that_hangs_on_a_secret_is_hidden_with_it(story, ada, bo):
    story.do("note", id="n", text="A dog guards it.", about="Viper Den", thread=True)
    story.do("note", id="both", text="A rat links them.", about=["Viper Den", "Well"])
    assert story.viewer(bo).report()["threads"] == []
    story.do("close", id="c", entry="n")
    assert (story.told("den", bo).note, story.told("den", ada).note) == ("", "Under the Mint, third flagstone")
    assert [story.ids(by, search="flagstone") for by in (bo, ada)] == [[], ["den"]]
    assert [{*story.ids(by)} & {"n", "c", "both"} for by in (bo, ada)] == [{"both"}, {"n", "c", "both"}]


def test_words_that_an_amendment_makes_secret_are_not_in_its_history(story, bo):
    story.do("note", id="n", text="A knock. It is the baker.")
    story.do("amend", entry="n", with_=request("note", text="A knock. %%It is the baker.%%"))
    assert (len(story.told("n").corrections()), story.told("n", bo).corrections()) == (1, [])


def test_a_deadline_is_masked_and_can_be_ended_by_the_name_that_it_shows(story, ada, bo):
    story.do("clock", at="21 Arodus 4723 18:00")
    story.do("deadline", name="Lord Traitor floods Viper Den", at="18:10")
    assert [each["name"] for each in story.viewer(bo).report()["deadlines"]] == ["someone floods a secret place"]
    passed = story.do("wait", minutes=30)
    assert passed.result["deadlines_passed"] == ["Lord Traitor floods Viper Den"]
    assert story.told(passed.id, bo).passed == "“someone floods a secret place” passed."
    story.do("rename", name="Viper Den", to="Snake Pit")
    story.do("deadline", name="Lord Traitor floods Snake Pit", done=True)
    assert story.viewer(bo).report()["deadlines"] == []


def test_unsaved_text_is_previewed_as_the_players_will_read_it(story, ada):
    typed = "Lord Traitor is at Viper Den %%now%%"
    assert story.viewer().as_players_read(typed).written == "someone is at a secret place"
    assert story.viewer(ada).as_players_read(typed).written == "Lord Traitor is at a secret place"


def test_the_longest_text_fits_a_request_in_any_script(story):
    sent = read_json(json.dumps({"action": "note", "text": "🐀" * limits.TEXT}).encode())
    assert len(story.told(story.do("note", text=sent["text"]).id).text) == 100_000


def test_text_survives_a_sheet_and_a_copied_world(story, ada):
    story.do("session", title="[[Viper Den|Below]] %%a trap%%")
    story.do("note", text="[[Well|A shaft]] to Viper Den, not \\Lord Traitor. %%Lies%%")
    out, copy = BytesIO(), create_campaign("Another", "catacombs")
    Export(story.viewer(), "csv", "actions").write(out)
    bring_in(copy, out.getvalue())
    heard = "A shaft to a secret place, not Lord Traitor."
    note, session = Viewer.of(copy, ONLOOKER).journal.latest(2)
    assert (note.text, session.told.action.title) == (heard, "a secret place")
    assert Viewer.of(start_from(story.viewer().campaign, "Sequel"), ONLOOKER).journal.latest(1)[0].text == heard


@pytest.mark.parametrize("gm_only", [False, True])
def test_an_alias_of_something_hidden_needs_no_brackets(story, ada, bo, gm_only):
    story.do("page", name="Viper Den", aliases=["the Nest"], gm_only=gm_only)
    story.do("page", name="Lord Traitor", aliases=["Whisper"], gm_only=True)
    story.do("note", id="n", text="Whisper’s men whisper in the nest, [[Viper Den|under the Nest]].")
    assert story.told("n", bo).text == "someone’s men whisper in a secret place, a secret place."
    assert story.told("n").text == "Whisper’s men whisper in the Nest, under the Nest."
    assert story.ids(bo, search="nest") == []


def test_an_alias_that_only_the_gm_knows_does_not_lead_the_players_to_its_owner(story, bo):
    story.do("page", name="Ada", aliases=["The Mole"], gm_only=True)
    story.do("note", text="Who is [[Masked Man]]?")
    story.do("merge", name="Masked Man", into="Ada", gm_only=True)
    story.do("note", id="n", text="[[The Mole]] met [[Masked Man]].")
    assert story.told("n", bo).text == "The Mole met Masked Man."
    assert [link.subject for link in story.told("n", bo).reading().links] == ["", ""]
    assert [link.subject for link in story.told("n").reading().links] == [story.id("Ada")] * 2
    assert "n" not in story.ids(bo, about=story.id("Ada"))
    assert "n" in story.ids(about=story.id("Ada"))


def test_a_deadline_is_named_in_words_in_a_reply_and_in_a_preview(story, ada):
    story.do("clock", at="4721-03-01 21:00")
    story.do("deadline", id="raid", name="Raid on Viper Den by [[Lord Traitor]]", at="22:00")
    struck = preview(story.campaign, COMMAND_LINE, request("retract", entry="raid"))
    assert struck.changes == ["“Raid on Viper Den by Lord Traitor” is no longer a deadline."]
    passed = story.do("wait", by=ada, who="Ada", minutes=90).result["deadlines_passed"]
    assert passed == ["Raid on Viper Den by someone"]


def test_a_players_threads_with_the_gm_count_towards_the_limit(story, ada, bo, monkeypatch):
    monkeypatch.setattr(limits, "THREADS", 2)
    story.do("note", text="Rats", thread=True)
    story.do("note", by=ada, text="Mine", thread=True, gm_only=True)
    refusal = story.refused("note", by=ada, text="More", thread=True, gm_only=True)
    assert refusal.message == "At most 2 threads can be open. Close one first."
    story.do("note", by=bo, text="Nobody else’s are counted, which would betray them.", thread=True, gm_only=True)


def test_a_link_to_a_pages_former_name_still_leads_to_it_in_a_copied_world(story):
    story.do("note", text="[[Madame Sel]] and [[Sel|the widow]] drink at [[Well]].")
    story.do("merge", name="Sel", into="Madame Sel")
    story.do("rename", name="Madame Sel", to="Lady Sel")
    (note,) = Viewer.of(start_from(story.campaign, "Sequel"), ONLOOKER).journal.all(Filters(about="Lady Sel"))
    assert note.text == "Lady Sel and the widow drink at Well."
    assert [link.name for link in note.reading().links] == ["Lady Sel", "Lady Sel", "Well"]
