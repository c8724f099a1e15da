import dataclasses

import pytest

from campaign.rules.game import games_by_key, get_game
from campaign.rules.recaps import Recapping
from tests.history.stories import Story
from tracker.web.charts import Chart, Mark, Point


def plotted(page):
    galleries = page.response.context["galleries"]
    return {chart.title: [point.value for point in chart.points] for _, charts in galleries for chart in charts}


def chart_of(*values, **options):
    return Chart("", "", ("", ""), [Point(number, value, "", "") for number, value in enumerate(values)], **options)


def test_the_catacombs_chart_margins_time_and_each_paths_progress(story):
    page = story.page("charts")
    assert plotted(page) == {
        "Margins against the DC": [0, 1, 4, -13],
        "Time underground": [80 / 60, 80 / 60, 160 / 60, 1, 0],
        "Haven – Sanctum": [0, 9, 10, 11, 11, 11],
    }
    assert "Session 4, to Quarry -13 (5 against DC 18)" in page.text
    assert "Session 2 10 trips, well-worn" in page.text
    assert page.html.count("<table>") == 3


def test_paths_are_charted_for_the_chosen_character(story):
    assert plotted(story.page("charts", character=story.id("Brune")))["Haven – Sanctum"] == [0, 1, 2, 3, 3, 3]


def test_the_sewers_chart_stench_and_the_pile_change_by_change(sewers):
    assert plotted(sewers.page("charts")) == {"Troll": [0, 5, 0], "The pile": [4, 6, 5]}


def test_charts_follow_corrections(sewers):
    sewers.do("amend", entry="reek", with_={"action": "stench", "who": "Troll", "change": 2})
    assert plotted(sewers.page("charts"))["Troll"] == [0, 2, 0]


def test_a_name_stays_text_in_a_chart(sewers):
    sewers.do("rename", name="Troll", to='"><script>')
    assert "<script>" not in sewers.page("charts").html


def test_bars_rise_and_fall_from_zero_in_proportion():
    chart = chart_of(10, -5, as_bars=True)
    assert [level.label for level in chart.grid] == ["−5", "0", "5", "10"]
    assert [(bar.y, bar.height) for bar in chart.bars] == [(0, 66.67), (66.67, 33.33)]


def test_a_count_is_a_staircase_whose_scale_takes_in_its_threshold():
    chart = chart_of(0, 5, threshold=Mark(10, "Worn in"))
    assert (chart.outline, chart.guide.at) == ("M0 100.0V100.0H50.0V50.0H100.0", 0)


@pytest.fixture
def bare(db, monkeypatch):
    game = dataclasses.replace(get_game("sewers"), key="bare", recap=Recapping())
    monkeypatch.setitem(games_by_key(), game.key, game)
    return Story("bare")


def test_a_game_with_no_recap_or_charts_still_has_every_page(bare):
    bare.do("session")
    bare.do("note", id="hello", text="Hello")
    assert "Nothing to draw yet" in bare.page("charts").text
    assert "1 entry" in bare.page("sessions").text
    for route, *args in [["journal"], ["session", 1], ["print-campaign"], ["past-session", 1], ["amend", "hello"]]:
        assert "Hello" in bare.page(route, *args).text
