from dataclasses import replace

import pytest


@pytest.mark.parametrize(
    ("action", "fields"),
    [
        ("note", {"text": "Rats."}),
        ("place", {"name": "Crypt"}),
        ("character", {"name": "Ada", "survival": 7}),
        ("trip", {"who": ["Bo", "Ada"], "to": "Public", "outcome": "arrived"}),
        ("recall", {"who": "Ada", "place": "Public", "total": 3}),
        ("move", {"who": "Ada", "to": "Public"}),
    ],
)
def test_a_player_records_their_own_doings_unless_the_gm_has_turned_that_off(table, action, fields):
    ada = table.player("Ada")
    assert "Only the GM records" in table.invalid(action, by=replace(ada, may_record=False), **fields)
    table.do(action, by=ada, **fields)
    assert table.last.action.name_of() == action


@pytest.mark.parametrize(
    ("action", "fields"),
    [
        ("session", {}),
        ("rulings", {"ends": "harder"}),
        ("rename", {"name": "Ada", "to": "Ida"}),
        ("merge", {"name": "Gate", "into": "Public"}),
        ("retire", {"who": "Ada"}),
        ("discover", {"who": "Ada", "place": "Obscure"}),
        ("tally", {"who": "Ada", "from_": "Gate", "to": "Public", "trips": 10}),
        ("collapse", {"from_": "Gate", "to": "Public"}),
        ("pin", {"place": "Gate", "x": 1, "y": 1}),
        ("place", {"name": "Obscure", "entrance": "public"}),
        ("character", {"name": "Bo", "speed": 5}),
        ("character", {"name": "Newcomer"}),
        ("trip", {"who": "Bo", "to": "Public", "outcome": "lost"}),
        ("move", {"who": ["Ada", "Bo"], "to": "Public"}),
        ("recall", {"who": "Bo", "place": "Public", "total": 20}),
        ("character", {"name": "Ada", "gm_only": True}),
        ("trip", {"who": "Ada", "to": "Public", "miles": 20, "total": 40, "overrule": "I say so"}),
    ],
)
def test_all_else_is_the_gms(table, action, fields):
    before = table.state.copy()
    table.invalid(action, by=table.player("Ada"), **fields)
    assert table.state == before
    table.do(action, **fields)


def test_a_player_cannot_step_out_of_lost_by_editing_their_character(table, trip):
    trip(total=1)
    assert "Take bearings" in table.invalid("character", by=table.player("Ada"), name="Ada", at="Gate")


def test_a_secret_place_is_exactly_like_an_unknown_one_until_it_is_known(table):
    ada = table.player("Ada")
    assert table.invalid("move", by=ada, who="Ada", to="Secret") == "There is no place called “Secret”."
    assert "Did you mean" not in table.invalid("move", by=ada, who="Ada", to="Secrt")
    table.invalid("move", by=ada, who="Ada", to=table.id("Secret"))
    table.do("discover", who="Ada", place="Secret")
    table.do("move", by=ada, who="Ada", to="Secret")


def test_following_a_navigator_does_not_find_a_player_a_secret_place(table, trip):
    table.do("move", who="Bo", to="Secret")
    assert "not known where Bo is" in trip(table.invalid, by=table.player("Ada"), who=["Bo", "Ada"], from_=None)


def test_a_player_who_names_a_hidden_place_gets_another_which_the_gm_can_merge(table):
    table.do("place", by=table.player("Ada"), name="secret")
    assert len(table.state.named("Secret")) == 2
    table.do("merge", name="Secret", into="Secret")
    assert [place for place in table.report["places"] if place["name"].lower() == "secret"] == [
        {"name": "Secret", "entrance": "secret"}
    ]
