import pytest

from tests.rules.table import Table


@pytest.fixture
def bare():
    """Two characters, on no space, and a board that is not set up."""
    table = Table("sewers")
    table.do("character", name="Dwarf")
    table.do("character", name="Thief")
    return table


@pytest.fixture
def table(bare):
    """The manholes are at South Side Alley (to the lower drain), Flask Street and Guilds' Street."""
    bare.do("setup", dice=[1, 2, 1], objects=["Helmet", "Raft"])
    bare.do("character", name="Dwarf", at="Flask Street")
    bare.do("character", name="Thief", at="Cesspool")
    return bare
