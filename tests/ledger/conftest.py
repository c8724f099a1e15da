import pytest

from tests.support.stories import Story


@pytest.fixture
def story(db):
    """Ada and Bo at the Gate in session 1, each with nine trips to the Well."""
    story = Story("catacombs")
    story.do("place", id="gate", name="Gate")
    story.do("place", id="well", name="Well", entrance="logical")
    story.do("character", id="ada", name="Ada", at="Gate")
    story.do("character", id="bo", name="Bo", at="Gate")
    story.do("session", id="first")
    story.do("tally", id="nine", who=["Ada", "Bo"], from_="Gate", to="Well", trips=9)
    return story


@pytest.fixture
def small_blocks(monkeypatch):
    """Or a short story would never reach the index."""
    monkeypatch.setattr("campaign.projections.blocks.BLOCK", 3)
    monkeypatch.setattr("campaign.projections.index._WIDENING", 2)


@pytest.fixture
def frequent_snapshots(monkeypatch, small_blocks):
    for module in ("projector", "states"):
        monkeypatch.setattr(f"campaign.projections.{module}.SNAPSHOT_EVERY", 4)
    monkeypatch.setattr("campaign.projections.rebuilding.STRETCH", 7)
