"""The Rules page as the place where a GM changes the tables, and the rules as a file."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from campaign.exchange import rules_file
from campaign.rules.catacombs.tables import ISARN
from tests.play.isarn import Isarn
from tests.play.visitor import Visitor
from tracker.games.catacombs.house import PARTS


def house(isarn):
    return isarn.viewer.state.house


def change(gm, part, **boxes):
    return gm.open(f"rules/edit/{part}/").press("Record", **{name.replace("__", "-"): v for name, v in boxes.items()})


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("rules", [{}, {"unit": "km", "river": "", "modifiers": [{"name": "Tide", "dc": 2}]}])
def test_a_part_that_is_saved_untouched_records_nothing(isarn, gm, part, rules):
    isarn.do("house_rules", encounters=[{"route": "public", "chance": 5, "list": ["Rats"]}], **rules)
    entries = isarn.entries
    assert "Everything is as it was" in change(gm, part).text()
    assert isarn.entries == entries


def test_the_gm_sees_what_a_change_does_to_the_usual_trips_before_saving_it(isarn, gm):
    isarn.trip()
    gm.open("rules/").follow("Change routes").press("See what it does", **{"routes-0-dc": "14"})
    assert "Public route, led by Amiel 17 21" in gm.text("#effects")
    assert house(isarn) == ISARN
    gm.press("Record")
    assert "14 The author’s: 10" in gm.text("#routes")
    assert isarn.last.play.action.entrances is None


def test_rows_are_renamed_dropped_added_and_made_the_usual_one(isarn, gm):
    isarn.trip(route="illicit")
    change(
        gm,
        "routes",
        routes__1__name="<b>Thieves",
        routes__2__name="",
        routes__3__name="Drain",
        routes__3__dc="8",
        routes__usual="3",
    )
    assert [(row.name, row.dc) for row in house(isarn).routes] == [("Drain", 8), ("Public", 10), ("<b>Thieves", 20)]
    assert [habit.route for habit in isarn.viewer.state.habits.values()] == ["<b>Thieves"]
    assert "<b>Thieves House rule" in gm.text("#routes")
    assert "does without Illicit, Discreet" in gm.text("#routes")


def test_a_refused_change_names_its_cause_and_keeps_what_was_typed(isarn, gm):
    change(gm, "entrances", entrances__1__name="", entrances__0__dc="3")
    assert (gm.status, gm.value("entrances-0-dc"), house(isarn)) == (422, ["3"], ISARN)
    assert "Sanctum has an entrance of the kind Logical" in gm.text()
    assert "not a number" in change(gm, "entrances", entrances__0__dc="x").text()


def test_another_city_is_never_called_isarn_and_its_distances_are_in_its_own_unit(isarn, gm, pat):
    change(gm, "city", city="Port Ombre", river="", unit="Kilometres")
    change(gm, "entrances", entrances__1__distance="1d6x100 m")
    assert [row.distance for row in house(isarn).entrances[:2]] == ["2d6x500", "1d6x328"]
    for page in (gm.open("rules/").text(), pat.open("rules/").text()):
        assert ("Isarn" in page, "Kantele" in page, "mile" in page.partition("Rulings in force")[0]) == (False,) * 3
        assert "1d6 × 100 m" in page


def test_figures_skills_and_modifiers(isarn, gm):
    change(gm, "figures", lost_dc="−2")
    change(gm, "rolls", skills__0__name="Delving", take10=[], advantage=True)
    change(gm, "modifiers", modifiers__0__name="Flooded", modifiers__0__dc="5")
    now = house(isarn)
    assert (now.lost_dc, now.skills[0], now.take10, now.advantage, now.modifiers[0].dc) == (
        -2,
        "Delving",
        False,
        True,
        5,
    )
    assert isarn.viewer.state.characters[isarn.id("Amiel")].bonus("Delving") == 8
    change(gm, "modifiers", modifiers__0__name="")
    change(gm, "preset", preset="isarn")
    assert house(isarn) == ISARN


def test_encounters_are_the_gms_alone(isarn, gm, pat):
    gm.open("rules/").follow("Encounters")
    chance, met = (gm.page.select(f"[name$={box}]")[0]["name"] for box in ("-chance", "-list"))
    gm.press("Record", **{chance: "25", met: "Ghouls\r\n\r\nRats"})
    assert "Ghouls · Rats 25%" in gm.text("#encounters")
    assert "Ghouls" not in pat.open("rules/").response.text
    assert not pat.page.select("[href*='rules/edit']")
    assert {pat.open(f"rules/{page}/").status for page in ("edit/encounters", "file", "load")} == {403}


def test_another_gms_change_meanwhile_is_not_undone_unasked(isarn, gm):
    routes = gm.open("rules/edit/routes/").filled("Record", **{"routes-0-dc": "11"})
    figures = gm.open("rules/edit/figures/").filled("Record", lost_dc="7")
    isarn.do("house_rules", river_dc=1, routes=[{"name": "Public"}, {"name": "Illicit", "dc": 25}])
    assert "Things have changed" in gm.send(*routes).text()
    gm.send(*figures)
    assert (house(isarn).river_dc, house(isarn).lost_dc, house(isarn).routes[1].dc) == (1, 7, 25)


def test_a_change_is_corrected_in_the_same_form(isarn, gm):
    entry = isarn.do("house_rules", lost_dc=7, routes=[{"name": "Drain", "was": "Public", "dc": 8}]).id
    gm.open(gm.open(f"journal/{entry}/").page.select_one("[href*=correct]")["href"])
    assert (gm.value("routes-0-name"), gm.value("lost_dc")) == (["Drain"], ["7"])
    gm.press("Preview", **{"routes-0-dc": "9"})
    gm.press("Confirm")
    assert (house(isarn).lost_dc, [(row.name, row.dc) for row in house(isarn).routes]) == (7, [("Drain", 9)])


def test_time_travel_shows_the_rules_of_that_day(isarn, gm):
    isarn.do("session")
    isarn.do("house_rules", city="Port Ombre")
    page = gm.open("past/", session=1).follow("Its rules").text()
    assert ("as they stood in session 1" in page, "Port Ombre" in page, "Change" in page) == (True, False, False)


@pytest.fixture
def saved(db):
    other = Isarn()
    encounters = [{"route": "Drain", "chance": 10, "list": ["Éels"]}]
    other.do("house_rules", preset="5e", river="", routes=[{"name": "Drain", "dc": 8}], encounters=encounters)
    other.do("rulings", trips_to_wear=20)
    reply = Visitor(other.gm).open("rules/").follow("Save as a file").response
    assert "with-secrets" in reply["Content-Disposition"]
    return other, reply.content


def load(gm, data):
    return gm.send(f"{gm.home}rules/load/", {"file": SimpleUploadedFile("rules.json", data)})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_at_one_table_is_shown_and_then_loaded_at_another(isarn, gm, saved, encoding):
    other, data = saved
    isarn.trip()
    assert "Drain route, led by Amiel 17 12" in load(gm, data.decode().encode(encoding)).text()
    assert house(isarn) == ISARN
    sent = gm.filled("Use these rules")
    gm.send(*sent)
    assert (house(isarn), isarn.viewer.state.rulings) == (house(other), other.viewer.state.rulings)
    entries = isarn.entries
    gm.send(*sent)
    assert ("your rules already" in load(gm, data).text(), isarn.entries) == (True, entries)


def test_a_file_is_shown_again_if_it_would_undo_what_someone_has_changed_since(isarn, gm, saved):
    other, data = saved
    load(gm, data)
    isarn.do("house_rules", faster_by=9)
    assert "no longer what you previewed" in gm.press("Use these rules").text()
    assert house(isarn).faster_by == 9
    gm.press("Use these rules")
    assert house(isarn) == house(other)


def altered(**parts):
    return lambda data: json.dumps(json.loads(data) | parts).encode()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:200], "cut off"),
        (lambda data: b" ", "empty"),
        (lambda data: b"PK\3\4\xff\xfe\xff", "not a rules file"),
        (lambda data: b"[" * 100_000, "not a Wellworn rules file"),
        (lambda data: data + b" " * rules_file.MOST_BYTES, "at most 2 MB"),
        (lambda data: data.replace(b'"city"', b'"unit"'), "“unit” twice"),
        (altered(version=2, more={}), "later release"),
        (altered(version="1"), "“version”"),
        (altered(game="sewers"), "for the game “sewers”"),
        (altered(trip={"who": "Amiel"}), "no part of"),
        (altered(house_rules={"gm_only": True}), "no field “gm_only”"),
        (altered(house_rules={"routes": [{"name": str(n), "dc": 1} for n in range(61)]}), "at most 60"),
        (altered(rulings={"trips_to_wear": float("nan")}), "trips_to_wear"),
        (altered(house_rules={"entrances": [{"name": "Public"}]}), "Sanctum has an entrance"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_changes_nothing(isarn, gm, saved, damage, cause):
    data, entries = damage(saved[1]), isarn.entries
    assert cause in load(gm, data).text()
    assert "Use these rules" not in gm.text()
    if len(data) < 200_000:
        assert gm.send(f"{gm.home}rules/load/", {"text": data.decode("latin-1")}).status == 422
    assert isarn.entries == entries


def test_the_command_saves_and_loads_it(isarn, saved, tmp_path, capsys):
    call_command("rules", saved[0].campaign.slug)
    (tmp_path / "rules.json").write_text(capsys.readouterr().out, "utf-8")
    call_command("rules", isarn.campaign.slug, load=tmp_path / "rules.json")
    assert house(isarn) == house(saved[0])


def test_a_files_game_may_be_in_capitals(isarn, saved):
    shouted = saved[1].replace(b'"catacombs"', b'"CATACOMBS"')
    assert rules_file.read(shouted, isarn.viewer) == rules_file.read(saved[1], isarn.viewer) != []
