import pytest

from campaign import ledger
from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from campaign.rules.links import typed_today
from tests.support.stories import Story, request


def threads(story, by=COMMAND_LINE):
    return {thread["id"]: thread["text"] for thread in story.viewer(by).report()["threads"]}


def test_a_link_follows_a_rename_and_a_merge_and_can_be_typed_again(story):
    story.do("note", id="n", text="[[ ada ]] hid it in the [[Well]], not the [[Mill]].", about="Bo", thread=True)
    story.do("rename", name="Ada", to="Adela")
    story.do("merge", name="Well", into="Gate")
    item = story.told("n")
    assert item.text == threads(story)["n"] == "Adela hid it in the Gate, not the Mill."
    assert story.viewer().report()["threads"][0]["about"] == ["Bo", "Adela", "Gate"]
    assert typed_today(item.play.action.text, item.known).startswith("[[Adela]] hid it in the [[Gate]]")


def test_a_link_gives_no_secret_away(story):
    story.do("place", name="Vault", entrance="secret")
    story.do("place", name="Lair", gm_only=True)
    story.do("discover", who="Ada", place="Vault")
    ada, bo, vault = story.player("Ada"), story.player("Bo"), story.id("Vault")
    story.do("note", id="gm", text="[[Vault]] or [[Lair]]?", thread=True)
    assert story.told("gm", ada).text == "Vault or a secret place?"
    assert story.viewer(bo).report()["threads"] == [
        {"id": "gm", "text": "a secret place or a secret place?", "about": []}
    ]
    assert story.told("gm", bo).text == "a secret place or a secret place?"
    assert story.ids(bo, search="vault") == []
    guess = story.do("note", by=bo, text=f"[[Vault]] [[{vault}]] [[p{'0' * 12}]]").id
    assert story.told(guess, bo).text == "Vault a secret place a secret place"
    assert "is hidden" in story.refused("note", text="Hm", about="Lair").message
    assert (
        story.told(story.do("close", entry="gm").id, bo).text
        == "A thread was closed: a secret place or a secret place?"
    )


def test_a_thread_keeps_its_id_when_amended_and_opens_again_when_its_closing_is_undone(story):
    story.do("note", id="key", text="Who has the kye?", thread=True)
    story.do("close", id="done", entry="key")
    assert "closed already" in story.refused("close", entry="key").message
    story.do("amend", entry="key", with_=request("note", text="Who has the key? " + "Well? " * 20, thread=True))
    assert story.told("done").text.startswith("A thread was closed: Who has the key? Well?")
    assert story.told("done").text.endswith("…")
    preview = ledger.preview(story.campaign, COMMAND_LINE, request("undo", entry="done"))
    assert preview.changes[0].startswith("This thread is open: Who has the key?")
    story.do("undo", entry="done")
    assert [*threads(story)] == ["key"]


def test_closing_a_gm_only_thread_is_gm_only(story):
    story.do("note", id="prep", text="The guide lies", thread=True, gm_only=True)
    version = story.viewer(ONLOOKER).version
    assert (threads(story), threads(story, ONLOOKER)) == ({"prep": "The guide lies"}, {})
    assert story.told(story.do("close", entry="prep").id).gm_only
    assert (threads(story), story.viewer(ONLOOKER).version) == ({}, version)


def test_a_hidden_thread_is_not_quoted_by_its_closing(story):
    story.do("note", id="key", text="The guide lies", thread=True)
    story.do("close", id="done", entry="key")
    story.do("hide", entry="key")
    assert story.told("done").gm_only
    story.do("reveal", entry="done")
    assert story.told("done", ONLOOKER).text == "A thread was closed."


OPENED_AND_ENDED = {
    "thread": (request("note", text="The guide lies", thread=True), request("close", entry="opened")),
    "deadline": (request("deadline", name="The bell", at="23:00"), request("deadline", name="the bell", done=True)),
    "path": tuple(request(action, to="Well", **{"from": "Gate"}) for action in ("block", "unblock")),
    "entrance": (request("block", place="Well"), request("unblock", place="Well")),
}


@pytest.mark.parametrize(("opening", "ending"), OPENED_AND_ENDED.values(), ids=OPENED_AND_ENDED)
def test_what_has_ended_is_revealed_and_hidden_with_its_ending(story, opening, ending):
    def audiences():
        return [story.told(entry).gm_only for entry in ("opened", "ended", "again")]

    story.do("clock", at="21 Erastus 4723 20:00")
    for each in (opening | {"id": "opened", "gm_only": True}, ending | {"id": "ended"}):
        ledger.record(story.campaign, COMMAND_LINE, each)
    all_ended = story.viewer().report()
    ledger.record(story.campaign, COMMAND_LINE, opening | {"id": "again", "gm_only": True})
    story.do("reveal", id="shown", entry="opened")
    assert audiences() == [False, False, True]
    assert story.viewer(ONLOOKER).report() == all_ended
    story.do("undo", entry="shown")
    assert audiences() == [True, True, True]
    story.do("reveal", entry="opened")
    story.do("hide", entry="opened")
    assert audiences() == [True, True, True]
    assert not any(story.told(entry).dispute for entry in ("opened", "ended"))


def test_an_ending_that_the_table_needs_for_another_entry_stays_public(story):
    story.do("block", place="Well")
    story.do("block", id="twice", place="Well")
    story.do("unblock", id="ended", place="Well")
    story.do("hide", entry="twice")
    assert not story.told("ended").gm_only


def test_the_note_on_a_secret_ending_is_never_revealed_in_passing(story):
    story.do("note", id="prep", text="Who is the traitor?", thread=True, gm_only=True)
    story.do("close", id="done", entry="prep", note="It was the guide")
    assert "has a note" in story.refused("reveal", entry="prep").message
    story.do("reveal", entry="done")
    story.do("reveal", entry="prep")
    assert threads(story, ONLOOKER) == {}


def test_only_the_gm_closes_and_only_a_thread(story):
    bo = story.player("Bo")
    story.do("note", id="plain", text="Rain")
    story.do("note", by=bo, id="own", text="Buy rope", thread=True)
    assert "no open thread" in story.refused("close", entry="plain").message
    assert "Only the GM" in story.refused("close", by=bo, entry="own").message


def test_open_threads_are_limited(story, monkeypatch):
    monkeypatch.setattr("campaign.rules.limits.THREADS", 1)
    story.do("note", text="One", thread=True)
    assert "At most 1 threads" in story.refused("note", text="Two", thread=True).message
    story.do("note", text="Two")


@pytest.mark.django_db
def test_the_sewers_have_links_and_threads_too():
    story = Story("sewers")
    story.do("character", name="Troll")
    story.do("note", id="debt", text="[[troll]] owes 2 gold", thread=True)
    assert threads(story) == {"debt": "Troll owes 2 gold"}


def test_a_threads_words_are_in_the_log_and_in_no_state(story):
    for uid in ("open", "shut"):
        story.do("note", id=uid, text="Zyx waits at [[Well]]", thread=True)
    story.do("close", entry="shut")
    assert "Zyx" not in repr(story.viewer().states)
    assert story.viewer().report()["threads"] == [{"id": "open", "text": "Zyx waits at Well", "about": ["Well"]}]
