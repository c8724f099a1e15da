"""What comes with a place's entrances when a campaign is started in another's world."""

import pytest

from campaign.exchange.worlds import start_from
from campaign.pages import Pages
from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from campaign.search import Filters
from campaign.viewer import Viewer
from tests.support.stories import Story


@pytest.fixture
def story(db):
    story = Story("catacombs")
    story.do("place", name="Prison")
    return story


def sequel(story):
    """As its GM and as its players see it."""
    campaign = start_from(story.viewer().campaign, "Sequel")
    return Viewer.of(campaign, COMMAND_LINE), Viewer.of(campaign, ONLOOKER)


def notes(viewer):
    return [(item.text, *map(item.name, item.about)) for item in viewer.journal.all(Filters(kind="note"))]


def entrances(viewer):
    return {viewer.name(each): named.kind for each, named in viewer.state.entrances.items()}


def test_an_entrances_note_is_copied_and_the_players_get_only_those_of_entrances_that_they_know(story):
    story.do("entrance", place="Prison", name="Gate", note="Guarded")
    story.do("entrance", place="Prison", name="Drain", kind="secret", note="Behind the laundry")
    story.do("entrance", place="Prison", name="Hatch", note="Rusted", gm_only=True)
    gm, players = sequel(story)
    assert notes(gm) == [(text, "Prison") for text in ("Gate: Guarded", "Drain: Behind the laundry", "Hatch: Rusted")]
    assert notes(players) == [("Gate: Guarded", "Prison")]


@pytest.mark.parametrize("secrecy", [{"kind": "secret"}, {"kind": "obscure", "gm_only": True}])
def test_two_entrances_of_one_name_stay_two(story, secrecy):
    story.do("entrance", place="Prison", name="Drain", **secrecy)
    story.do("place", name="Gaol")
    story.do("entrance", place="Gaol", name="Drain", kind="unusual")
    story.do("merge", name="Gaol", into="Prison")
    gm, players = sequel(story)
    assert entrances(gm) == {"Drain": "unusual", "Drain (2)": secrecy["kind"]}
    assert entrances(players) == {"Drain": "unusual"}


def test_a_sessions_summary_and_preparation_stay_behind_though_they_name_a_place(story):
    story.do("session", number=1)
    story.do("note", text="We fled the [[Prison]].", summary=True)
    story.do("note", text="- [ ] A riot at the [[Prison]]", preparation=True, for_session=2)
    story.do("note", text="The [[Prison]] is damp.")
    gm, _ = sequel(story)
    assert notes(gm) == [("The Prison is damp.", "Prison")]


@pytest.mark.parametrize("name", ["Prison", "Guild"])
def test_both_descriptions_of_merged_pages_are_copied_as_secret_as_they_were(story, name):
    story.do("page", name="Gaol", text="Damp. %%Haunted.%%")
    story.do("page", name="Gaol", text="Rats.", gm_only=True)
    story.do("page", name=name, text="Tall. %%Never closed")
    story.do("page", name=name, text="Gold.", gm_only=True)
    story.do("merge", name="Gaol", into=name)
    gm, players = (
        [item.reading().written for item in pages.descriptions(pages.called(name))[:2] if item]
        for pages in map(Pages, sequel(story))
    )
    assert gm == ["Tall. %%Never closed %%\n\nDamp. %%Haunted.%%", "Gold.\n\nRats."]
    assert players == ["Tall.\n\nDamp."]


def test_merged_descriptions_that_are_too_long_to_join_are_both_copied(story):
    texts = {"Gaol": "damp " * 12_000 + "end", "Prison": "tall " * 12_000 + "end"}
    for name, text in texts.items():
        story.do("page", name=name, text=text)
    story.do("merge", name="Gaol", into="Prison")
    gm, _ = sequel(story)
    assert [item.reading().written for item in gm.journal.all(Filters(kind="page"))] == [*texts.values()]
