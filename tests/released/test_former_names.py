"""What a release defined can still be imported from where it was, and called as it was."""

import json
import subprocess
import sys
from importlib import import_module
from operator import attrgetter
from pkgutil import resolve_name
from unittest.mock import Mock

import pytest

from campaign.journal import Step
from campaign.projections import snapshots
from campaign.projections.projector import Projector
from campaign.rules.games import get_game
from tests.released.signatures import lost_from
from tracker.former_names import RENAMED_ATTRIBUTES


def test_every_name_is_still_found_in_its_module(release):
    defined = json.loads((release / "names.json").read_bytes())
    modules = {name: import_module(name) for name in defined}
    gone = {f"{module}:{name}" for module in defined for name in defined[module] if not hasattr(modules[module], name)}
    assert gone == set()


def test_every_function_class_and_member_is_still_there_and_takes_the_same_arguments(release):
    offered = json.loads((release / "signatures.json").read_bytes())
    assert {name: lost for name, was in offered.items() if (lost := lost_from(name, was))} == {}


def test_a_former_keyword_reaches_the_argument_that_it_was():
    states = snapshots.States(get_game("catacombs").state())
    assert snapshots.pack(folds=states) == snapshots.pack(states)
    assert Step(told=None, viewer=None, folds=states).states is Projector(codec=None, folds=states).states is states


def test_a_former_name_gives_the_very_same_thing():
    from campaign.projections.folds import Folds

    from campaign.projections.snapshots import States

    assert Folds is States


def test_a_name_that_never_was_is_refused_as_usual():
    with pytest.raises(ImportError, match="Creases"):
        from campaign.projections.folds import Creases  # noqa: F401


@pytest.mark.parametrize(("former", "today"), RENAMED_ATTRIBUTES.items())
def test_a_renamed_attribute_is_the_new_one(former, today):
    holder, attribute = Mock(), resolve_name(former)
    attribute.fset(holder, 7)
    assert attribute.fget(holder) == attrgetter(today)(holder) == 7


def test_a_module_that_was_imported_before_the_site_has_its_former_names_too():
    program = "import campaign.projections.snapshots as early, tracker; assert early.Folds is early.States"
    subprocess.run([sys.executable, "-c", program], check=True)
