"""What Wellworn itself writes, read back."""

from io import BytesIO

import pytest

from campaign.campaigns import create_campaign
from campaign.exchange.exports.export import Export
from tests.archive.files import archive_of, restored
from tests.sheets.builders import bring_in, gm_view, story, trips

SHEET = "Session,Who,From,To,Result\n1,Amiel & Brune,=Stair,Gate,arrived\n,Amiel,Gate,=Stair,arrived\n"


def exported(campaign, kind, sheet=None):
    out = BytesIO()
    Export(gm_view(campaign), kind, sheet).write(out)
    return out.getvalue()


@pytest.fixture
def empty(campaign):
    bring_in(campaign, SHEET)
    return create_campaign("Another", "catacombs")


@pytest.mark.parametrize(("kind", "sheet"), [("csv", None), ("xlsx", "journal")])
def test_an_exported_journal_is_refused_with_the_way_to_copy_a_campaign(campaign, empty, kind, sheet):
    assert "export its archive" in bring_in(empty, exported(campaign, kind, sheet)).refusal
    assert story(empty) == []


def test_a_whole_exported_workbook_is_asked_about_and_its_journal_tab_refused(campaign, empty):
    book = exported(campaign, "xlsx")
    assert bring_in(empty, book).question.choice == "tabs"
    assert "export its archive" in bring_in(empty, book, tabs=["Journal"]).refusal


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_exported_path_counts_come_in_as_tallies(campaign, empty, kind):
    bring_in(empty, exported(campaign, kind, "paths"))
    assert trips(empty) == trips(campaign) == {"Amiel: =Stair – Gate": 2, "Brune: =Stair – Gate": 1}


def test_an_archive_is_not_taken_for_a_workbook(campaign, empty):
    assert "not an XLSX" in bring_in(empty, archive_of(campaign)).refusal


def test_a_restored_campaign_still_knows_the_rows_that_it_imported(campaign, empty):
    done = bring_in(restored(archive_of(campaign)), SHEET + ",Brune,Gate,=Stair,arrived\n")
    assert (done.known_rows, done.rows) == (2, 1)
