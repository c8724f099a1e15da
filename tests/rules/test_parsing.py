import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.rules import limits
from campaign.rules.fields import fields_of
from campaign.rules.game import all_games, get_game
from campaign.rules.parsing import parse, read_json
from campaign.rules.refusals import Invalid, Refusal
from tests.rules.table import Table

ACTIONS = get_game("catacombs").actions
TRIP = {"action": "trip", "who": "Ada", "to": "Gate"}


def test_one_value_does_for_a_list_listed_values_match_in_any_case_and_null_is_absent():
    trip = parse(TRIP | {"route": " ILLICIT", "close": "Very close", "miles": None, "total": 12.0}, ACTIONS).action
    assert (trip.who, trip.route, trip.close, trip.miles, trip.total) == (("Ada",), "illicit", "very_close", None, 12)


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ([], "one JSON object"),
        ({}, "“action” is missing"),
        ({"action": "trpi"}, "Did you mean “trip”?"),
        (TRIP | {"mile": 3}, "Did you mean “miles”?"),
        (TRIP | {"pace": "hussle"}, "Did you mean “hustle”?"),
        (TRIP | {"to": None}, "“to” is missing"),
        (TRIP | {"who": []}, "at least one"),
        (TRIP | {"who": ["Ada"] * 201}, "at most 200"),
        (TRIP | {"d20": 21}, "from 1 to 20"),
        (TRIP | {"d20": "twenty"}, "a number or “roll”"),
        (TRIP | {"miles": "2.5"}, "write 2.5 without quotes"),
        ([TRIP], "This is a list"),
        (TRIP | {"total": True}, "must be a number"),
        (TRIP | {"total": 1.5}, "whole number"),
        (TRIP | {"total": 10**400}, "from -200 to 1,000"),
        (TRIP | {"miles": float("nan")}, "must be a number"),
        (TRIP | {"river": "yes"}, "true or false"),
        (TRIP | {"to": "\u200b"}, "blank"),
        (TRIP | {"to": "two\nlines"}, "one line"),
        (TRIP | {"to": "x" * 101}, "limit is 100"),
        (TRIP | {"note": "a\0b"}, "cannot be stored"),
        (TRIP | {"id": "\ud800"}, "cannot be stored"),
        ({"action": "session", "date": "31/03/2026"}, "such as 2026-03-31"),
        ({"action": "note", "text": "x" * 100_001}, "limit is 100,000"),
    ],
)
def test_bad_input_is_refused_with_its_cause(sent, cause):
    with pytest.raises(Invalid) as refused:
        parse(sent, ACTIONS)
    assert cause in refused.value.message


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"{", "not JSON"),
        (b"\xff{}", "not UTF-8"),
        (b"[" * 100_000, "nested"),
        (b" " * (limits.REQUEST_BYTES + 1), "bytes long"),
        (b'{"a": 1, "a": 2}', "twice"),
        (b"9" * 5000, "too many digits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_json_is_refused_with_its_cause(raw, cause):
    with pytest.raises(Invalid, match=cause):
        read_json(raw)


def test_brackets_in_text_are_not_nesting():
    assert read_json(json.dumps({"text": '\\"' + "[" * 50}).encode())["text"].endswith("[[")


WORDS = st.sampled_from(
    ["Ada", "Gate", "Well", "Lost", "roll", "secret", "arrived", "Wharf", "Cesspool", "animal", "sewer"]
)
ANYTHING = st.recursive(
    WORDS
    | st.integers(-2, 25)
    | st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.key)
@settings(max_examples=300)
@given(data=st.data())
def test_any_request_is_decided_or_refused_in_storable_words(game, data):
    table = Table(game.key)
    for action, name in (("place", "Gate"), ("place", "Well"), ("character", "Ada")):
        with contextlib.suppress(Invalid):
            table.do(action, name=name, **{"at": "Gate"} if action == "character" else {})
    name = data.draw(st.sampled_from(list(game.actions)))
    fields = fields_of(game.actions[name])
    required = {field.name: WORDS | ANYTHING for field in fields if field.required}
    sent = data.draw(st.fixed_dictionaries(required, optional={f.name: ANYTHING for f in fields if not f.required}))
    try:
        table.do(name, **sent)
        said = table.told
    except Refusal as refusal:
        said = refusal.message
    assert said.encode()


@given(st.binary(max_size=60) | st.text('[]{}",:\\ud80e1-a ', max_size=30).map(str.encode))
def test_any_bytes_are_read_or_refused(raw):
    with pytest.raises(Invalid):
        parse(read_json(raw), ACTIONS)
