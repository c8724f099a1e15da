import msgspec

from campaign.rules.catacombs.state import WIDELY_TRAVELLED, Catacombs


def test_widely_travelled_characters_share_their_ids_and_paths_once_decoded(table):
    for number in range(WIDELY_TRAVELLED):
        table.do("place", name=f"Stop {number}")
        table.do("tally", who=["Ada", "Bo"], from_="Gate", to=f"Stop {number}", trips=number + 1)
    decoded = msgspec.msgpack.decode(msgspec.msgpack.encode(table.state), type=Catacombs)
    ada, bo = (decoded.characters[table.id(name)] for name in ("Ada", "Bo"))
    assert decoded == table.state
    assert len({*map(id, [*ada.knows, *bo.knows, *ada.trips, *bo.trips])}) == len(ada.knows) + len(ada.trips)
