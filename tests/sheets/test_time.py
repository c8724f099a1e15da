"""The game's time, in a sheet."""

from campaign.rules.actor import ONLOOKER
from campaign.viewer import Viewer
from tests.sheets.builders import actions, bring_in, do, gm_view, look_at, read, story
from tests.sheets.test_pages import Visit

HEADER = "Session,Game date,Who,From,To,Result,Minutes,GM only\n"
SHEET = HEADER + "1,21 Arodus 4723 18:00,Amiel,Stair,Gate,arrived,60,\n,21 Arodus 4723 18:00,Amiel,,Stair,arrived,30,\n"


def now(viewer):
    moment = viewer.report()["now"]
    return moment and f"{moment['day']} {moment['month']} {moment['time']}"


def test_game_dates_leave_the_clock_alone_unless_the_gm_asks(campaign):
    assert bring_in(campaign, SHEET).has_game_dates
    assert (now(gm_view(campaign)), story(campaign, "clock")) == (None, [])


def test_a_new_game_date_sets_the_clock_and_a_repeated_one_lets_it_run(campaign):
    assert "harptos" in bring_in(campaign, SHEET, clock=True).question.options
    assert bring_in(campaign, SHEET, clock=True, calendar="golarion").clock_settings == 1
    assert now(gm_view(campaign)) == "21 Arodus 19:30"

    done = bring_in(campaign, SHEET + ",23 Arodus 6am,Amiel,,Gate,arrived,10,\n", clock=True)
    assert (done.rows, done.left_out, now(gm_view(campaign))) == (1, [], "23 Arodus 06:10")


def test_a_gm_only_row_sets_no_clock_that_the_players_see(campaign):
    bring_in(campaign, SHEET + ",1 Rova 4723,Amiel,,Gate,arrived,10,yes\n", clock=True, calendar="golarion")
    assert now(Viewer.of(gm_view(campaign).campaign, ONLOOKER)) == "21 Arodus 19:30"


def test_older_sessions_use_the_calendar_that_the_campaign_chose_later(campaign):
    do(campaign, "session", number=5)
    do(campaign, "clock", at="3 Thaw 12", calendar={"months": [{"name": "Thaw", "days": 40}]})
    assert bring_in(campaign, SHEET.replace("21 Arodus 4723", "39 Thaw 11"), clock=True).before_session == 5
    assert (now(gm_view(campaign).at_session(1)), now(gm_view(campaign))) == ("39 Thaw 19:30", "3 Thaw 00:00")


def test_the_preview_says_when_older_sessions_would_move_todays_clock(campaign):
    def says_so():
        return any("move today’s clock" in each for each in look_at(campaign, SHEET).remarks)

    do(campaign, "clock", at="1 Rova 4723")
    assert not says_so()
    do(campaign, "session", number=5)
    assert says_so()
    do(campaign, "clock", at="1 Rova 4723")
    assert not says_so()


def test_a_game_date_that_cannot_be_read_names_its_row_with_an_example(campaign):
    [(row, problem)] = look_at(campaign, HEADER + "1,Spring,,,,,,", clock=True, calendar="harptos").problems.rows
    assert (row, "1492" in problem) == ("2", True)


def test_the_preview_offers_the_clock_and_remembers_it_for_the_next_sheet(campaign):
    gm = Visit(campaign)
    assert "Let them set the clock" in gm.paste(SHEET)
    assert "Which calendar" in gm.choose(clock="yes")
    gm.choose(calendar="golarion")
    gm.confirm()
    gm.paste(SHEET + "2,1 Rova 4723,,,,,,\n")
    gm.confirm()
    assert now(gm_view(campaign)) == "1 Rova 00:00"


def test_time_passes_in_the_columns_that_a_table_keeps(campaign):
    done = bring_in(
        campaign,
        "Event;Who;From;To;Result;Duration;At;Until;Notes\n"
        "Set clock;;;;;;21 Arodus 4723 18:00;;\n"
        "Deadline;;;;;;22 Arodus 9am;;The tide turns\n"
        "Rested;;;;;;;07:00;\n"
        "Trip;Amiel;Stair;Gate;Turned back;1h;;;\n"
        "Fight;Amiel;;;;20 min;;;Ghouls\n",
    )
    assert (done.problems.rows, done.left_out, now(gm_view(campaign))) == ([], [], "22 Arodus 08:20")
    assert [(each["name"], each["minutes_left"]) for each in gm_view(campaign).report()["deadlines"]] == [
        ("The tide turns", 40)
    ]


def test_a_column_named_like_a_field_of_no_row_here_is_left_out_as_any_other():
    sheet = "Who,To,Kind,Weekday,Done,Notes\nAmiel,Gate,Public,Friday,mostly,\n,,,Friday,,Rain"
    assert read(sheet)[1].left_out == ["The column “Weekday”.", "The column “Done”."]
    assert actions(sheet) == [
        {"action": "trip", "who": "Amiel", "to": "Gate", "route": "public"},
        {"action": "note", "text": "Rain"},
    ]


def test_a_sheet_keeps_counters_and_reads_times_as_forms_do(campaign):
    do(campaign, "clock", at="21 Arodus 4723 18:00")
    sheet = "Action,Who,Counter,Change,Lasts,Burns,Until\n"
    sheet += "supplies,Amiel,Bread,3,1 day,always,\nwait,Amiel,,,,,tomorrow 06:00\n"
    assert bring_in(campaign, sheet).rows == 2
    [amiel] = (each for each in gm_view(campaign).report()["characters"] if each["name"] == "Amiel")
    assert (amiel["counters"], amiel["burning"]) == ({"Bread": 3}, {"Bread": 3600})
