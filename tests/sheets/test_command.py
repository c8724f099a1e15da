import io
import json

import pytest
from django.core.management import CommandError, call_command

from campaign.ledger import record
from campaign.models import Campaign
from campaign.rules.actor import COMMAND_LINE
from tests.sheets.builders import story, trips

SHEET = "Who,From,To,Result,Weather\nAmiel,Haven,Gate,arrived,Wet\nAmiel,Gate,Old Haven,arrived,\n"


@pytest.fixture
def run(tmp_path):
    def run(sheet, *arguments, name="Isarn", refused=False):
        (file := tmp_path / "trips.csv").write_text(sheet)
        out, err = io.StringIO(), io.StringIO()
        try:
            call_command("import", name, str(file), *arguments, stdout=out, stderr=err)
        except CommandError as error:
            err.write(str(error))
            assert refused, err.getvalue()
        else:
            assert not refused
        return out.getvalue(), err.getvalue()

    return run


def test_a_dry_run_shows_the_counts_and_records_nothing(campaign, run):
    out, err = run(SHEET, "--dry-run")
    assert "Would import 2 rows." in out
    assert "Amiel      Gate – Haven      1      Learning, 9 to go" in out
    assert "Left out: the column “Weather”." in err
    assert "--merge 'Haven=Old Haven'" in err
    assert story(campaign) == []


def test_an_import_says_how_to_take_it_back(campaign, run):
    out, _ = run(SHEET, "--merge", "Haven=Old Haven")
    assert trips(campaign) == {"Amiel: Gate – Old Haven": 2}
    assert "Nothing new to import." in run(SHEET)[0]
    record(campaign, COMMAND_LINE, json.loads(out.split("record: ")[1]))
    assert story(campaign) == []


def test_a_merge_of_a_name_that_is_not_in_the_sheet_is_pointed_out(campaign, run):
    _, err = run(SHEET, "--dry-run", "--merge", "Havn=Old Haven", "--merge", "gate=West Gate")
    assert "No row names “Havn”, so nothing is read as “Old Haven”." in err
    assert "“gate”" not in err


def test_objections_refuse_it_until_they_are_overruled(campaign, run):
    sheet = "Who,From,To,Miles,Result\nAmiel,Stair,Gate,12,arrived"
    out, err = run(sheet, refused=True)
    assert (out, story(campaign)) == ("", [])
    assert "Row 2, objection: The catacombs are only 9 miles across." in err
    run(sheet, "--overrule", "A long way round")
    assert trips(campaign) == {"Amiel: Gate – Stair": 1}


def test_a_question_names_the_options_that_answer_it(campaign, run):
    sheet = "Date,Who,From,To,Result\n03/04/2026,Amiel,Stair,Gate,arrived"
    assert "--dates month-first  4 March 2026" in run(sheet, refused=True)[1]
    run(sheet, "--dates", "month-first")
    assert story(campaign, "session") == [(1, "session")]


def test_a_file_that_is_not_unicode_says_how_it_was_read(campaign, tmp_path):
    (file := tmp_path / "trips.csv").write_text(SHEET.replace("Amiel", "Jędrek"), "windows-1250")
    call_command("import", "Isarn", file, "--dry-run", stdout=io.StringIO(), stderr=(err := io.StringIO()))
    assert "read as windows-1252: Jêdrek" in err.getvalue()
    assert "--encoding windows-1250  Jędrek" in err.getvalue()


def test_a_slip_in_a_column_option_is_refused(campaign, run):
    assert "No column is headed “Wether”" in run(SHEET, "--column", "Wether=note", refused=True)[1]


def test_a_missing_file_is_a_message(campaign):
    with pytest.raises(CommandError, match="No such file"):
        call_command("import", "Isarn", "nowhere.csv")


def test_a_campaign_is_started_only_if_the_sheet_is_imported(db, run):
    run(SHEET, "--game", "catacombs", "--dry-run")
    run(SHEET + "Amiel,Gate,Gate,maybe,\n", "--game", "catacombs", refused=True)
    assert not Campaign.objects.exists()
    run(SHEET, "--game", "catacombs")
    run(SHEET, "--game", "catacombs")
    assert len(story(Campaign.objects.get(), "trip")) == 2


def test_a_cell_cannot_send_codes_to_the_terminal(campaign, run):
    out, err = run("Who,From,To,Result,\x1b]0;x\x07\nAm\x1b[2Jiel,Stair,Gate,arrived,1")
    assert not {"\x1b", "\x07"} & {*out, *err}
