import pytest

from campaign.exchange.recaps import is_milestone, recap_of, recaps
from campaign.rules.refusals import Invalid


def sections(story, number, member=None):
    return dict(recap_of(story.viewer(member), number).telling.sections)


def moments(story, number, member=None):
    return [moment.text for moment in recap_of(story.viewer(member), number).telling.moments]


def milestones(story):
    viewer = story.viewer()
    return [told.id for told in viewer.journal.all() if is_milestone(viewer, told)]


def test_a_recap_has_the_sessions_title_dates_and_notes(story):
    recap = recap_of(story.viewer(), 1)
    assert (recap.heading, str(recap.date), recap.game_date) == ("Session 1: First Steps", "2026-03-06", "3 Pharast")
    assert [note.text for note in recap.notes] == ["The **ferryman** knows more than he says."]


def test_a_recap_tells_the_trips_the_paths_worn_in_and_the_time_once(story):
    assert dict(recap_of(story.viewer(), 2).figures) == {"Trips": "1", "Underground": "1 h 20 min"}
    assert sections(story, 2) == {"Where they went": ["Amiel and Brune went from Sanctum to Haven."]}
    assert moments(story, 2) == ["Amiel wore in the path between Haven and Sanctum."]


def test_a_recap_says_who_got_lost(story):
    assert moments(story, 4) == ["Brune got Lost on the way to Quarry.", "The session leaves Brune Lost."]


def test_a_path_changed_and_relearnt_in_one_session_is_told_as_both(story):
    story.do("collapse", from_="Haven", to="Sanctum")
    for ends in [("Sanctum", "Haven"), ("Haven", "Sanctum"), ("Sanctum", "Haven")]:
        story.trip(*ends, 30, who=["Amiel"])
    assert sections(story, 5)["Where they went"] == ["Amiel travelled between Sanctum and Haven 3 times."]
    assert moments(story, 5)[1:] == [
        "Amiel relearnt the path between Haven and Sanctum.",
        "The tunnels between Haven and Sanctum changed.",
    ]


def test_a_correction_moves_the_wearing_in_to_the_session_where_it_now_happens(story):
    story.do("retract", entry="ninth")
    assert "Where they went" not in sections(story, 1)
    assert moments(story, 2) == []
    assert moments(story, 3) == ["Amiel wore in the path between Haven and Sanctum."]


def test_a_players_recap_does_not_name_a_secret_place(story):
    story.do("place", name="Vault", entrance="secret")
    story.do("discover", who="Brune", place="Vault")
    story.trip("Lost", "Vault", 50, who=["Brune"], overrule="A guide came")
    assert moments(story, 5) == ["Brune found the way out to Vault.", "Brune learnt the way into Vault."]
    assert moments(story, 5, story.player) == [
        "Brune found the way out to a secret place.",
        "Brune learnt the way into a secret place.",
    ]


def test_a_recap_of_the_sewers_tells_climbs_flushes_and_stench(sewers):
    assert dict(recap_of(sewers.viewer(), 1).figures) == {"Climbs": "1", "Objects flushed": "2", "Stench gained": "5"}
    assert sections(sewers, 1) == {
        "Climbs": ["Troll climbed down to Lower Rainwater Drain."],
        "The pile": ["The drains carried off Sword and Shield.", "The session leaves 6 cards in the pile."],
        "Stench": ["Troll gained 5 markers and ended with 5 markers."],
    }
    assert sections(sewers, 2)["Stench"] == ["Troll washed and ended clean."]


def test_a_recap_of_the_sewers_tells_merged_characters_as_one(sewers):
    sewers.do("session", number=9)
    sewers.do("flush", objects=["Lamp", "Rope"])
    for name, loot in (("Monk", "Lamp"), ("Monck", "Rope")):
        sewers.do("character", name=name)
        sewers.do("forced", who=name, to="Cesspool")
        sewers.do("enemy", who=name, name="Rat", kind="animal", outcome="won")
        sewers.do("take", who=name, at="Sewage Exhaust", objects=loot)
    sewers.do("merge", name="Monck", into="Monk")
    assert sections(sewers, 9)["Climbs"] == ["Monk was forced to Cesspool twice."]
    assert "Monk took Lamp and Rope." in sections(sewers, 9)["The pile"]
    assert "Monk beat Rat ×2." in moments(sewers, 9)


def test_the_campaign_is_recapped_from_before_its_first_session(story):
    assert [recap.number for recap in recaps(story.viewer())] == [0, 1, 2, 3, 4, 5]
    assert moments(story, 0) == ["Amiel and Brune joined the story."]


@pytest.mark.parametrize("number", [6, -1, 10**30])
def test_a_session_that_was_not_played_has_no_recap(story, number):
    with pytest.raises(Invalid, match="no session"):
        recap_of(story.viewer(), number)


def test_wearing_a_path_in_and_getting_lost_are_milestones(story):
    assert milestones(story) == ["tenth", "astray"]


def test_a_setup_and_a_stench_that_enemies_evade_are_milestones(sewers):
    assert milestones(sewers)[1:] == ["reek"]


def test_the_gms_recap_marks_what_the_players_recap_does_not_say(story):
    story.do("clock", at="Day 1, 08:00", calendar="days")
    story.do("deadline", name="Ritual", at="09:00", gm_only=True)
    story.do("deadline", name="Ambush", at="09:30", gm_only=True)
    story.do("deadline", name="Curfew", at="10:00")
    story.do("character", name="Spy", npc=True, gm_only=True)
    story.do("wait", minutes=180)
    story.do("deadline", name="Ritual", done=True)
    assert moments(story, 5, story.player)[1:] == ["“Curfew” passed."]
    assert sections(story, 5)["In the game"] == ["From Day 1, 08:00 to 11:00."]
    assert moments(story, 5)[1:] == [
        "“Ambush” passed. (GM-only)",
        "“Curfew” passed.",
        "“Ritual” was missed. (GM-only)",
        "They met Spy for the first time. (GM-only)",
    ]


def test_moments_are_ranked_under_a_summary_and_without_one_are_told_in_order(story):
    story.do("page", name="Madame Sel", kind="person", text="Sells salt.")
    story.do("page", name="The Salt", kind="thing", text="Grey.")
    story.do("retire", who="Brune", how="died")
    met, died = "They met Madame Sel for the first time.", "Brune died."
    recap = recap_of(story.viewer(), 5)
    assert ([each.text for each in recap.tale], recap.moments_beside()) == ([met, died], [])
    story.do("note", text="A bad night.", summary=True)
    recap = recap_of(story.viewer(), 5)
    assert (recap.tale, [each.text for each in recap.moments_beside()]) == ([], [died, met])
    story.do("session")
    story.do("page", name="Madame Sel", text="Sells secrets.")
    assert moments(story, 6) == []
