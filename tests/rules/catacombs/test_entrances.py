import pytest

from campaign.rules.catacombs.discovery import ways_out
from campaign.rules.catacombs.navigation import Trip, plot
from campaign.rules.catacombs.planner import every_way, safest_chain


@pytest.fixture
def drain(table):
    table.do("entrance", place="Public", name="The drain", kind="secret")
    return table


def planned(table, to, who="Ada", **fields):
    return Trip(who=(table.id(who),), origin=table.id("Gate"), to=table.id(to), **fields)


def test_a_named_entrance_is_known_and_owned_apart_from_its_place(drain, trip):
    assert drain.told == "Public has another way in: The drain, a Secret entrance."
    drain.do("discover", who="Ada", place="Public", associate=True)
    assert "has not found The drain at Public" in trip(drain.objection, exit="the drain", total=40)
    drain.do("discover", who="Ada", place="Public", entrance="The Drain")
    assert drain.told == "Ada learnt the way into Public by The drain."
    assert trip(who=["Ada", "Bo"], exit="The drain", total=40)["dc"] == 31
    assert "by a Public route, out by The drain." in drain.told
    bo = drain.character("Bo")
    assert (bo["knows"], bo["entrances"]) == (["Gate"], [{"place": "Public", "name": "The drain", "associate": False}])
    drain.do("discover", who="Ada", place="Public", entrance="The drain", associate=True)
    assert trip(from_="Public", to="Gate", entrance="The drain")["dc"] == 11


def test_getting_lost_on_the_way_teaches_no_exit(drain, trip):
    drain.do("discover", who="Ada", place="Public", entrance="The drain")
    trip(who=["Ada", "Bo"], exit="The drain", total=1)
    assert drain.character("Bo")["entrances"] == []


def test_a_named_entrance_is_recalled_by_its_own_kind(drain):
    drain.do("entrance", place="Public", name="The well", kind="logical")
    assert drain.do("recall", who="Ada", place="Public", entrance="The well", total=20)["dc"] == 20
    assert (drain.character("Ada")["knows"], len(drain.character("Ada")["entrances"])) == ([], 1)
    drain.do("entrance", place="Public", name="the well", kind="obscure")
    assert drain.told == "The well, at Public, is now an Obscure entrance."


def test_recalling_a_secret_entrance_that_is_known_says_so(table):
    assert "must be found" in table.objection("recall", who="Ada", place="Secret", total=50)
    table.do("discover", who="Ada", place="Secret")
    assert "Ada already knows" in table.objection("recall", who="Ada", place="Secret", total=50)


def test_what_is_no_entrance_is_refused(drain, trip, monkeypatch):
    assert "Did you mean “The drain”?" in trip(drain.invalid, exit="The dran")
    assert "must be public" in trip(drain.invalid, to="Logical", exit="The drain")
    assert "no Secret entrance of its own" in trip(drain.invalid, exit="secret")
    assert "is a kind of entrance" in drain.invalid("entrance", place="Gate", name="Logical")
    assert "no such entrance to learn" in drain.invalid("discover", who="Ada", place="Gate", entrance="logical")
    monkeypatch.setattr("campaign.rules.limits.ENTRANCES", 1)
    assert "at most 1 named" in drain.invalid("entrance", place="Public", name="The roof")


def test_to_a_player_an_unknown_secret_entrance_is_like_none(drain, trip):
    bo = drain.player("Bo")
    secret = trip(drain.invalid, by=bo, who="Bo", exit="The drain")
    assert secret == trip(drain.invalid, by=bo, who="Bo", to="Logical", exit="The drain")
    assert "Only the GM" in drain.invalid("entrance", by=bo, place="Gate", name="The roof")


@pytest.mark.parametrize(
    ("what", "used", "told"),
    [
        ({"from_": "Public", "to": "Gate"}, {}, "The path between"),
        ({"place": "Gate"}, {}, "The way into Gate is blocked."),
        ({"place": "Public", "entrance": "public"}, {}, "The way into Public is blocked."),
        (
            {"place": "Public", "entrance": "logical"},
            {"exit": "logical"},
            "The Logical entrance near Public is blocked.",
        ),
        ({"place": "Public", "entrance": "The drain"}, {"exit": "The drain"}, "into Public by The drain is blocked."),
    ],
)
def test_using_what_is_blocked_is_an_objection_and_counts_stay(drain, trip, wear, what, used, told):
    drain.do("discover", who="Ada", place="Public", entrance="The drain")
    trip()
    assert "not blocked" in drain.invalid("unblock", **what)
    drain.do("block", **what)
    assert told in drain.told
    assert told in trip(drain.objection, total=40, **used)
    trip(outcome="turned_back", **used)
    drain.do("unblock", **what)
    trip(total=40, **used)
    assert wear("Ada")[0] == 2


def test_a_block_names_a_path_or_an_entrance(table):
    assert "Name either" in table.invalid("block", from_="Gate", place="Public")
    assert "two different places" in table.invalid("block", from_="Gate", to="Gate")


def test_entrances_and_blocks_follow_a_merge(drain):
    drain.do("block", place="Public", entrance="The drain")
    drain.do("block", from_="Public", to="Gate")
    drain.do("merge", name="Public", into="Logical")
    place = next(place for place in drain.report["places"] if place["name"] == "Logical")
    assert (place["entrances"], place["blocked"]) == ([{"name": "The drain", "kind": "secret"}], ["The drain"])
    assert drain.report["blocked"] == [{"between": ["Gate", "Logical"]}]


def test_the_planner_goes_round_a_block(table, trip):
    table.do("place", name="Mill")
    for one, other in (("Gate", "Public"), ("Gate", "Mill"), ("Mill", "Public")):
        trip(from_=one, to=other)

    def legs():
        chain = safest_chain(table.state, table.id("Gate"), planned(table, "Public"))
        return [(table.state.name(leg.course.trip.to), leg.course.exit) for leg in chain.legs]

    assert legs() == [("Public", "public")]
    table.do("block", from_="Gate", to="Public")
    assert legs() == [("Mill", "public"), ("Public", "public")]
    table.do("block", place="Public")
    assert legs() == [("Mill", "public"), ("Public", "logical")]


def test_the_planner_offers_the_entrances_that_they_know(drain):
    def named():
        return {odds.course.ends["exit"].named for odds in every_way(drain.state, planned(drain, "Public", miles=1))}

    assert named() == {None}
    drain.do("discover", who="Ada", place="Public", entrance="The drain")
    assert named() == {None, *drain.state.entrances}


def test_a_rare_entrance_that_was_never_learnt_is_remarked_on(table):
    assert [end.kind for end in plot(table.state, planned(table, "Obscure")).unlearnt] == ["obscure"]
    table.do("discover", who="Ada", place="Obscure")
    assert plot(table.state, planned(table, "Obscure")).unlearnt == []


def test_bearings_point_to_the_nearest_places_of_the_kinds_found(table, trip):
    for place, x in (("Gate", 0), ("Public", 100), ("Logical", 60), ("Obscure", 52), ("Secret", 50)):
        table.do("pin", place=place, x=x, y=0)
    table.do("entrance", place="Secret", name="The porch", kind="public")
    table.do("scale", length=10, miles=1)
    trip(who=["Ada", "Cy"], total=1)

    def offered(who):
        table.do("bearings", who=who, total=20)
        return [
            (table.state.name(way.end.place), way.miles, way.very_nearest)
            for way in ways_out(table.state, table.id(who))
        ]

    assert offered("Ada") == [("Logical", 1, False), ("Gate", 5, False), ("Public", 5, False)]
    assert offered("Cy") == [("Obscure", 0.2, True), ("Logical", 1, False), ("Gate", 5, False)]
