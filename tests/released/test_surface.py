"""A script or a bookmark that worked with a release keeps working."""

import json

import pytest

from tests.released.surface import commands, lost_arguments, routes


@pytest.fixture
def offered(release):
    return json.loads((release / "surface.json").read_bytes())


def test_every_command_still_takes_its_flags(offered):
    today = commands()
    faults = {name: lost_arguments(was, today.get(name)) for name, was in offered["commands"].items()}
    assert {name: lost for name, lost in faults.items() if lost} == {}


def test_every_route_is_still_there(offered):
    assert set(offered["routes"]) - set(routes()) == set()


@pytest.mark.parametrize(
    ("change", "lost"),
    [
        ({"all": ["name", "file", "--json", "--quiet"]}, []),
        ({"all": ["name", "file"]}, ["no longer takes --json"]),
        ({"required": ["name", "file"]}, ["now requires file"]),
        ({"in order": ["file", "name"]}, ["takes its arguments in another order"]),
    ],
)
def test_a_command_may_only_gain_optional_arguments(change, lost):
    was = {"in order": ["name", "file"], "all": ["name", "file", "--json"], "required": ["name"]}
    assert lost_arguments(was, was | change) == lost
