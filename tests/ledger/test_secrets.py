import pytest

from campaign.rules.refusals import Hidden, Invalid
from tests.support.stories import request

TRIP = {"who": "Ada", "from_": "Gate", "to": "Well", "miles": 1}


def seen_by(story, actor):
    viewer = story.viewer(actor)
    return viewer.version, viewer.report(), [(told.report(), len(told.corrections())) for told in viewer.journal.all()]


def test_a_secret_and_its_corrections_change_nothing_for_a_player(story):
    ada = story.player("Ada")
    before = seen_by(story, ada)
    story.do("character", name="Villain", gm_only=True)
    story.do("trip", id="held", **TRIP, total=30, gm_only=True)
    story.do("amend", entry="held", with_=request("trip", **TRIP, total=1))
    story.do("insert", before="nine", with_=request("note", text="Earlier", gm_only=True))
    story.do("retract", entry="held")
    story.do("restore", entry="held")
    assert (seen_by(story, ada), story.character("Ada")["lost"]) == (before, True)


def test_a_revealed_entry_takes_effect_without_its_secret_past(story):
    ada = story.player("Ada")
    story.do("trip", id="held", **TRIP, total=1, gm_only=True)
    story.do("amend", entry="held", with_=request("trip", **TRIP, total=30))
    version = story.viewer(ada).version
    story.do("reveal", entry="held")
    assert (story.trips("Ada", by=ada), story.told("held", by=ada).corrections()) == (10, [])
    assert story.viewer(ada).version != version
    story.do("hide", entry="held")
    assert (story.trips("Ada", by=ada), story.trips("Ada")) == (9, 10)


def test_a_public_action_is_decided_on_the_tables_state_and_disputed_for_the_gm_alone(story):
    story.do("tally", who="Ada", from_="Gate", to="Well", trips=1, gm_only=True)
    assert story.do("trip", id="public", **TRIP, total=5).result["dc"] == 16
    assert "DC would now be 0" in story.told("public").dispute
    assert (story.told("public", by=story.player("Ada")).dispute, story.ids(by=story.player("Ada"), disputed=True)) == (
        "",
        [],
    )


@pytest.mark.parametrize(
    "naming",
    [request("move", who="Ada", to="lair"), request("place", name="Lair"), request("rename", name="Gate", to="Lair")],
)
def test_a_public_entry_that_names_a_hidden_place_is_refused_with_the_entry_to_reveal(story, naming):
    story.do("place", id="lair", name="Lair", gm_only=True)
    refusal = story.refused(**naming)
    assert (type(refusal), refusal.entry) == (Hidden, "lair")


@pytest.mark.parametrize(
    "action",
    [
        request("session"),
        request("rulings", ends="harder"),
        request("rename", name="Ada", to="Ida"),
        request("merge", name="Gate", into="Well"),
    ],
)
def test_what_concerns_the_whole_table_cannot_be_secret(story, action):
    assert "cannot be GM-only" in story.refused(**action, gm_only=True).message


def test_someone_hidden_is_renamed_by_editing_the_entry_that_added_them(story):
    story.do("character", id="villain", name="Shade", gm_only=True)
    story.do("move", id="lurk", who="Shade", to="Gate", gm_only=True)
    assert "GM-only" in story.refused("move", who="Shade", to="Gate", gm_only=False).message
    assert "GM-only" not in story.refused("rename", name="Shade", to="Umbra").message, "A rename cannot be"
    story.do("amend", entry="villain", **{"with": request("character", name="Umbra")})
    assert story.told("lurk").text.startswith("Umbra")


def test_a_players_undo_is_not_refused_for_a_secrets_sake(story):
    ada = story.player("Ada")
    story.do("place", by=ada, id="nook", name="Nook")
    story.do("move", id="lurk", who="Bo", to="Nook", gm_only=True)
    assert story.do("undo", by=ada, entry="nook").result == {"disputed": []}
    assert story.ids(disputed=True) == ["lurk"]
    assert story.told("nook", by=ada).text.startswith("Nook was added")


def test_a_secret_place_is_named_only_to_those_who_know_it_or_have_been_there(story):
    story.do("place", id="made", name="Zyx Vault", entrance="secret")
    story.do("rename", name="Zyx Vault", to="Zyx Crypt")
    story.do("discover", who="Bo", place="Zyx Crypt")
    story.do("trip", id="in", who="Bo", to="Zyx Crypt", miles=1, total=40)
    story.do("place", id="gone", name="Zyx Cellar", entrance="secret")
    story.do("retract", entry="gone")
    ada = story.player("Ada")
    assert "Zyx" not in repr(seen_by(story, ada))
    assert "from Gate to a secret place" in story.told("in", by=ada).text
    assert (story.character("Bo", by=ada)["at"], story.trips("Bo", by=ada)) == ("a secret place", 9)
    assert story.ids(by=ada, search="zyx") == story.ids(by=ada, place=story.id("Zyx Crypt")) == []
    story.do("move", who="Ada", to="Zyx Crypt")
    assert "to Zyx Crypt" in story.told("in", by=ada).text


def test_a_place_that_has_become_secret_is_not_named_in_the_past_either(story):
    story.do("place", name="Zyx")
    story.do("place", id="before", name="Zyx twin")
    story.do("merge", name="Zyx twin", into="Zyx")
    story.do("place", name="Zyx", entrance="secret")
    ada = story.player("Ada")
    assert "Zyx" not in repr((story.viewer(ada).after("before").report(), seen_by(story, ada)))


@pytest.mark.parametrize(
    "naming", [request("merge", name="Zyx", into="Gate"), request("rename", name="Zyx", to="Zyx 2")]
)
@pytest.mark.parametrize("then", [None, "retract", "hide"])
def test_a_struck_out_entry_does_not_name_a_secret_place(story, naming, then):
    story.do("place", id="made", name="Zyx", entrance="secret")
    story.do(**naming, id="naming")
    story.do("retract", entry="naming")
    if then:
        story.do(then, entry="made")
    assert "Zyx" in story.told("naming").text
    assert "Zyx" not in repr(seen_by(story, story.player("Ada")))


def test_a_players_namesake_of_a_hidden_place_is_merged_once_that_is_revealed(story):
    story.do("place", id="lair", name="Lair", gm_only=True)
    story.do("place", by=story.player("Ada"), name="lair")
    assert story.refused("merge", name="Lair", into="Lair").entry == "lair"
    story.do("reveal", entry="lair")
    story.do("merge", name="Lair", into="Lair")
    assert [place["name"] for place in story.viewer().report()["places"]] == ["Gate", "Well", "Lair"]


def test_a_secret_entry_is_no_point_in_time_and_no_cursor_for_a_player(story):
    story.do("note", id="plot", text="A plot", gm_only=True)
    viewer = story.viewer(story.player("Ada"))
    for read in (viewer.after, viewer.before, viewer.journal.get, lambda entry: viewer.journal.page(after=entry)):
        with pytest.raises(Invalid, match="There is no entry"):
            read("plot")


def test_a_player_cannot_count_the_secret_places_that_another_knows(story):
    story.do("place", name="Zyx", entrance="secret")
    story.do("discover", who="Bo", place="Zyx", associate=True)
    bo = story.character("Bo", by=story.player("Ada"))
    assert (bo["knows"], bo["associate_of"]) == (["Gate", "Well"], [])
