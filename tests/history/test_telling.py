"""A session's summary, Catch up and preparation, from the pages that show them."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from campaign.exchange.recaps import recap_of
from campaign.projections.rebuild import rebuild
from campaign.rules.prose import shortened
from campaign.rules.refusals import Forbidden, Invalid
from tests.archive.stories import CANARY
from tests.exports.test_files import for_gm
from tests.history.test_notes import follow, part


def summaries(viewer, number):
    return [item.text for item in recap_of(viewer, number).summaries]


def test_the_summary_comes_first_and_the_figures_last_and_each_once(story):
    story.trip("Sanctum", "Haven", 1, who=["Amiel"], route="illicit")
    story.do("note", text="A night of rain.", summary=True)
    story.do("note", text="An aside.")
    pages = [story.page(*route, by=story.as_player) for route in (["session", 5], ["resume"], ["catch-up", 5])]
    texts = [part(page, "main") for page in (*pages, story.page("pocket"), story.page("sessions"))]
    for text in (*texts, for_gm(story.campaign, "markdown", session=5).decode()):
        order = ["A night of rain.", "Amiel got Lost on the way to Haven.", "Times Lost"]
        assert sorted(order, key=text.index) == order
        assert text.count("A night of rain.") == 1
    assert (texts[0].count("An aside."), texts[0].count("Times Lost")) == (1, 1)
    assert part(pages[0], ".sketch a title") == "Sanctum"


def test_a_moment_is_not_listed_under_a_summary_that_has_just_said_it(story):
    story.do("session", id="six")
    story.do("retire", who="Amiel", how="died")
    story.do("character", name="Sel", npc=True)
    story.do("note", summary=True, text=f"They met [[Sel]] for the first time. {'It rained. ' * 60}[[Amiel]] died.")
    assert part(story.page("session", 6), ".moments") == "The session leaves Brune Lost."
    assert part(story.page("sessions"), ".moments").startswith("Amiel died.")


def test_a_text_that_is_cut_after_a_sentence_does_not_end_in_four_dots():
    assert shortened("It rained. It poured.", 11) == "It rained…"


def test_ending_a_session_offers_its_public_moments_and_the_summary_lands_there_however_late(story):
    story.do("character", name=CANARY, npc=True, gm_only=True)
    story.do("character", name="Sel", npc=True)
    story.do("place", name="Vault", entrance="secret")
    story.do("discover", who="Brune", place="Vault")
    form = follow(story.page("dashboard"), "End session")
    assert form.form("/note/")["values"]["text"] == [
        "They met [[Sel]] for the first time. [[Brune]] learnt the way into a secret place. "
        "The session leaves [[Brune]] Lost."
    ]
    story.do("session", id="six")
    assert "They met Sel" in part(form.send("/note/"), "#recap .tale .prose")
    rebuild(story.campaign)
    player = story.viewer(story.player)
    assert (len(summaries(player, 5)), summaries(player, 6), summaries(player.after("six"), 5)) == (1, [], [])
    assert "They met Sel" not in story.page("session", 6).text
    assert "They met Sel" in part(story.page("sessions"), ".sessions > li:nth-child(2) .prose")


def test_a_private_summary_is_read_by_its_author_and_the_gm(story):
    story.do("note", text="Mine.", summary=True, for_session=2, gm_only=True, by=story.player)
    story.do("note", text="The GM's.", summary=True, for_session=2, gm_only=True)
    assert summaries(story.viewer(), 2) == ["Mine.", "The GM's."]
    assert summaries(story.viewer(story.player), 2) == ["Mine."]
    assert summaries(story.viewer().as_the_table(), 2) == []


def test_a_correction_moves_or_removes_a_summary(story):
    story.do("note", id="told", text="Rain.", summary=True, for_session=2)
    story.do("amend", entry="told", with_={"action": "note", "text": "Snow.", "summary": True, "for_session": 3})
    assert (summaries(story.viewer(), 2), summaries(story.viewer(), 3)) == ([], ["Snow."])
    assert story.told("told").report().items() >= {"summary": True, "for_session": 3}.items()
    story.do("retract", entry="told")
    assert summaries(story.viewer(), 3) == []


@pytest.mark.parametrize(
    "fields", [{"summary": True, "for_session": 6}, {"for_session": 2}, {"preparation": True, "thread": True}]
)
def test_a_note_that_cannot_be_filed_is_refused(story, fields):
    with pytest.raises(Invalid):
        story.do("note", text="Rain.", **fields)


def test_catching_up_tells_the_sessions_the_readers_counts_and_the_threads(story, monkeypatch):
    story.do("note", text="Where is Brune?", thread=True)
    story.do("note", text=CANARY, thread=True, gm_only=True)
    story.do("close", entry=story.do("note", text="Who pays?", thread=True))
    monkeypatch.setattr("tracker.history.sessions.SESSIONS_CAUGHT_UP", 3)
    page = story.page("catch-up", 2, by=story.as_player)
    assert part(page, ".catching-up h2") == "The Way Home Session 3 Session 4"
    assert part(page, "#counts-1 li") == "The path between Haven and Sanctum: well-worn, from 9 of 10."
    assert part(page, "#threads-since :is(h3, li)") == "Opened Where is Brune? Closed Who pays?"
    assert part(page.open(page.link(rel="next")), ".catching-up h2") == "Still Down There"


def test_catching_up_in_the_sewers(sewers):
    page = sewers.page("catch-up", 2, by=sewers.as_player)
    assert "Troll has 0 stench markers, not 5." in part(page, "#counts-1")


def test_a_player_who_missed_a_session_is_offered_it_until_they_have_read_it(story, monkeypatch):
    def offer(by=None):
        return part(story.page("dashboard", by=by or story.as_player), "#away a")

    assert offer() == ""
    with CaptureQueriesContext(connection) as queries:
        offer()
    assert not [query for query in queries if query["sql"].startswith("UPDATE")]
    story.do("session")
    assert offer() == ""
    story.do("session")
    later = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    story.as_gm.post(story.url("view-as", story.player.pk))
    assert offer(story.as_gm) == "Catch up from session 6"
    story.page("catch-up", 6)
    assert offer() == "Catch up from session 6"
    story.page("catch-up", 6, by=story.as_player)
    assert offer() == ""


def test_preparation_is_the_gms_alone_and_is_filed_whole_under_the_session_to_come(story):
    version, text = story.viewer(story.player).version, f"{'The tide is out. ' * 20}{CANARY}"
    page = follow(story.page("preparation", 6), "Prepare session 6").send("/note/", text=text)
    assert part(page, "#prepared .prose") == text
    assert CANARY not in story.page("session", 5).html + story.page("preparation", 5).html
    assert story.viewer(story.player).version == version
    assert story.page("preparation", 6, by=story.as_player).status == 403
    exported = for_gm(story.campaign, "markdown").decode()
    assert exported.index("## Session 6") < exported.index(CANARY)
    story.do("session")
    assert CANARY in part(follow(story.page("dashboard"), "Preparation"), "#prepared")


def test_nobody_can_make_public_preparation(story):
    assert story.told(story.do("note", text="An ambush.", preparation=True, gm_only=False)).gm_only
    with pytest.raises(Forbidden):
        story.do("note", text="A plan.", preparation=True, by=story.player)
    with pytest.raises(Invalid, match="Hide it"):
        story.do("amend", entry="rumour", with_={"action": "note", "text": "An ambush.", "preparation": True})
    plan = story.do("note", text="An ambush.", preparation=True)
    with pytest.raises(Invalid, match="the GM's alone"):
        story.do("reveal", entry=plan)
    assert "Reveal" not in story.page("entry", plan).text


def test_renumbering_a_session_says_what_stays_under_its_number_and_that_can_be_moved(story):
    story.do("note", id="plan", text="An ambush.", preparation=True, for_session=5)
    previewed = story.page("amend", "five").send(number=7)
    assert "Session 5: 1 note that was written for it stays under that number." in previewed.text
    previewed.confirm()
    assert "For session" in story.page("amend", "plan").text
    story.page("amend", "plan").send(for_session=7).confirm()
    assert part(story.page("preparation", 7), "#prepared .prose") == "An ambush."


def test_what_is_not_ticked_carries_over_and_is_ticked_where_it_was_written(story):
    story.do("note", id="plan", text="Plan\n- [x] Map\n- [ ] Find [[Brune]]\n  alive\n  - [ ] Rope", preparation=True)
    story.do("session")
    story.do("session")
    page = story.page("preparation", 8)
    assert part(page, "#carried :is(h3, li)") == "From session 6 Find Brune alive Rope"
    assert part(page.send("/amend/"), "#carried li") == "Rope"
    assert story.told("plan").text == "Plan\n- [x] Map\n- [x] Find Brune\n  alive\n  - [ ] Rope"


@pytest.mark.parametrize(
    ("fields", "filed"),
    [({"preparation": True}, 6), ({"summary": True}, 5), ({"summary": True, "for_session": 2, "gm_only": True}, 2)],
)
def test_editing_leaves_a_note_where_it_is_filed_and_as_secret_as_it_was(story, fields, filed):
    was = story.told(story.do("note", id="filed", text="Rain.", **fields))
    story.do("session")
    story.page("amend", "filed").send(text="Snow.").confirm()
    now = story.told("filed")
    assert (now.text, now.role, now.filed_under, now.gm_only) == ("Snow.", was.role, filed, was.gm_only)
