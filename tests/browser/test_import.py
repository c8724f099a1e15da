import io
import zipfile

from playwright.sync_api import expect

from campaign.campaigns import create_campaign
from tests.accounts.seats import make_gm
from tests.sheets.builders import story, trips
from tests.sheets.messy import messy_sheet
from tests.support.jobs import run_due
from tests.support.pages import PHONE, assert_sound
from tests.vault.samples import VAULT, descriptions, players, zipped
from tracker.imports import tasks


def test_a_messy_sheet_of_36_sessions_comes_to_the_right_counts_once_two_names_are_merged(
    live_url, open_page, monkeypatch
):
    campaign = create_campaign("Sous Isarn", "catacombs")
    sheet, counts = messy_sheet()
    page = open_page(live_url, make_gm(campaign).user)
    page.goto(f"/c/{campaign.slug}/import/")
    assert_sound(page)
    page.get_by_label("Choose a file").set_input_files({"name": "isarn.csv", "mimeType": "text/csv", "buffer": sheet})
    page.get_by_role("button", name="Preview it").click()
    expect(page.get_by_text("The column “Snacks”.")).to_be_visible()
    expect(page.get_by_text("A total of 4 against DC")).to_be_visible()

    page.set_viewport_size(PHONE)
    assert_sound(page)
    page.get_by_role("button", name="Merge Haven into Jeggare’s Haven").click()
    expect(page.get_by_text("Haven is read as Jeggare’s Haven")).to_be_visible()

    monkeypatch.setattr(tasks, "QUICK_BYTES", 0)
    page.get_by_label("Accept these as played").check()
    page.get_by_role("button", name="Import 73 rows").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_due()
    expect(page.get_by_role("heading", name="73 rows are in the record")).to_be_visible()
    assert_sound(page)

    assert trips(campaign) == counts
    assert story(campaign, "session") == [(number, "session") for number in range(1, 37)]
    for who_and_path, count in counts.items():
        expect(page.get_by_role("row", name=f"{who_and_path.replace(':', '')} {count} ")).to_be_visible()


def test_a_folder_of_more_files_than_a_form_may_hold_is_chosen_and_partly_shared(live_url, open_page, tmp_path):
    zipfile.ZipFile(io.BytesIO(zipped(VAULT))).extractall(tmp_path / "Isarn notes")
    campaign = create_campaign("Sous Isarn", "sewers")
    page = open_page(live_url, make_gm(campaign).user, viewport=PHONE)
    page.goto(f"/c/{campaign.slug}/import/")
    page.get_by_label("Or a folder of notes").set_input_files(tmp_path / "Isarn notes")
    expect(page.get_by_text("10 Markdown files are ready to send.")).to_be_visible()
    page.get_by_role("button", name="Preview it").click()
    expect(page.get_by_text("“Places/Old Mill/plan.png”")).to_be_visible()
    assert_sound(page)
    page.get_by_role("checkbox", name="People").check()
    page.get_by_role("button", name="Import 9 files").click()
    expect(page.get_by_role("heading", name="9 files are in the record")).to_be_visible()
    assert list(descriptions(players(campaign))) == ["Madame Sel", "Zoé 🦊"]
