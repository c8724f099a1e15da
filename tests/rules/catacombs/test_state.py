from campaign.projections.snapshots import States, pack, unpack
from campaign.rules.game import get_game


def test_characters_come_out_of_a_snapshot_as_they_were(table):
    for number, who in enumerate([["Bo"], ["Ada", "Bo"], ["Ada"], ["Ada", "Bo"]]):
        table.do("place", name=f"Stop {number}")
        table.do("tally", who=who, from_="Gate", to=f"Stop {number}", trips=number + 1)
    before = table.state.copy()
    state = unpack(get_game("catacombs"), pack(States(table.state))).gm
    assert state == table.state == before
    ada, bo = (state.characters[table.id(name)] for name in ("Ada", "Bo"))
    assert [[*each.trips.values()] for each in (ada, bo)] == [[2, 3, 4], [1, 2, 4]]
