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
def frequent_snapshots(monkeypatch):
    monkeypatch.setattr("campaign.projections.snapshots.SNAPSHOT_EVERY", 4)
    monkeypatch.setattr("campaign.projections.rebuild.LINES_AT_A_TIME", 7)
    monkeypatch.setattr("campaign.projections.lines.CHUNK", 9)
