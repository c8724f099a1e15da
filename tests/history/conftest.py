import pytest

from tests.history.stories import Story, catacombs_story, sewers_story


@pytest.fixture
def story(db):
    return catacombs_story()


@pytest.fixture
def sewers(db):
    return sewers_story()


@pytest.fixture
def blank(db):
    return Story("catacombs")
