"""Later entries stand as played, and only the running counts are worked out again."""


def test_a_discard_stays_a_discard(game):
    game.do("followers", who="Thief", change=3)
    first, second = (game.do("stench", who="Thief").id for _ in range(2))
    assert game.do("amend", entry=first, **{"with": {"action": "note", "text": "No smell"}}).result["disputed"] == []
    assert (game.character("Thief")["stench"], game.character("Thief")["followers"]) == (1, 2)
    gained = game.do("insert", before=second, **{"with": {"action": "followers", "who": "Thief", "change": -3}})
    assert gained.result["disputed"] == [second]
    assert game.character("Thief")["followers"] == 0


def test_a_flush_stays_a_flush(game):
    dropped = game.do("drop", who="Dwarf", objects="Axe").id
    moved = game.do("insert", before=dropped, **{"with": {"action": "move", "who": "Dwarf", "to": "Ruins"}})
    assert moved.result["disputed"] == [dropped]
    assert "Axe" in game.report["pile"]


def test_a_forced_move_is_disputed_only_if_the_table_chose_its_space(game):
    by_table = game.do("forced", who="Dwarf").id
    game.do("forced", who="Dwarf", to="Rat Nest")
    moved = game.do("insert", before=by_table, **{"with": {"action": "move", "who": "Dwarf", "to": "Wharf"}})
    assert moved.result["disputed"] == [by_table]
    respelt = game.do("insert", before=by_table, **{"with": {"action": "character", "name": "Thief", "at": "rat nest"}})
    assert respelt.result["disputed"] == []
    assert game.character("Dwarf")["at"] == "rat nest"


def test_undoing_a_new_game_brings_the_old_one_back(game):
    before = game.report
    game.do("undo", entry=game.do("setup", dice="roll").id)
    assert game.report == before
