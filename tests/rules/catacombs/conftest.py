import pytest

from tests.rules.table import Table


@pytest.fixture
def table():
    """A place named for each kind of entrance, and three characters at the Gate."""
    table = Table("catacombs")
    table.do("place", name="Gate")
    for kind in ("public", "logical", "unusual", "obscure", "secret"):
        table.do("place", name=kind.title(), entrance=kind)
    table.do("character", name="Ada", survival=6, engineering=3, trained="survival", at="Gate")
    table.do("character", name="Bo", speed=20, survival=1, engineering=5, at="Gate")
    table.do("character", name="Cy", survival=2, engineering=9, trained="engineering", dweller=4, at="Gate")
    return table


@pytest.fixture
def trip(table):
    """Ada goes a mile from the Gate to Public and just arrives, unless told otherwise. None leaves a field out."""
    usual = {"who": "Ada", "from_": "Gate", "to": "Public", "miles": 1, "total": 11}
    return lambda do=table.do, **fields: do("trip", **usual | fields)


@pytest.fixture
def wear(table):
    def wear(name):
        paths = [path for path in table.character(name)["paths"] if path["between"] == ["Gate", "Public"]]
        return tuple(paths[0][key] for key in ("trips", "status", "to_go")) if paths else None

    return wear
