from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from campaign.exchange.imports.text import MAX_BYTES
from campaign.models import Campaign
from tests.accounts.seats import client_for, make_gm, make_player, make_user
from tests.sheets.builders import do, gm_view, story, trips, workbook
from tests.support.jobs import run_due
from tracker.discord.models import Webhook
from tracker.imports import tasks
from tracker.imports.models import Upload

SHEET = "Who,From,To,Result,Weather\nAmiel,Stair,Gate,arrived,Wet\n"
COUNT = "Amiel: Gate – Stair"


class Visit:
    """A GM going through the pages, as a browser with no JavaScript would."""

    def __init__(self, campaign):
        self.client, self.home = client_for(make_gm(campaign)), f"/c/{campaign.slug}/import/"

    def post(self, url, **data):
        self.page = self.client.post(url, data, follow=True)
        if self.page.redirect_chain:
            self.url = self.page.redirect_chain[-1][0]
        return self.page.text

    def paste(self, cells):
        return self.post(self.home, cells=cells)

    def upload(self, data, name="trips.csv"):
        return self.post(self.home, file=SimpleUploadedFile(name, data))

    def choose(self, **choices):
        return self.post(f"{self.url}choose/", **choices)

    def confirm(self, **fields):
        return self.post(f"{self.url}confirm/", **{"shown": self.page.context["job"].id} | fields)

    def take_back(self, batch):
        page = self.client.get(f"{self.home}take-back/", {"batch": batch})
        if "review" not in page.context:
            return page.text
        return self.post(f"{self.home}take-back/", batch=batch, confirm=page.context["review"].token)

    def reload(self):
        self.page = self.client.get(self.url)
        return self.page.text


@pytest.fixture
def gm(campaign):
    return Visit(campaign)


def test_pasted_cells_are_previewed_then_imported_then_taken_back(campaign, gm):
    assert "Import 1 row" in gm.paste("\tWho\tFrom\tTo\tResult\r\n\tAmiel\tStair\tGate\tarrived\0")
    assert story(campaign) == []
    assert "1 row is in the record" in gm.confirm()
    assert trips(campaign) == {COUNT: 1}
    assert gm_view(campaign).journal.page().lines[0].author_name == "Gwen"
    its_page = gm.url
    assert "Taken back" in gm.take_back(gm.page.context["preview"].batch)
    assert story(campaign) == []
    page = gm.client.get(its_page).text
    assert ("was taken back" in page, "in the record" in page, "Take back" in page) == (True, False, False)


def test_taking_back_twice_says_both_times_that_it_is_done(gm):
    gm.paste(SHEET)
    gm.confirm()
    batch = gm.page.context["preview"].batch
    token = gm.client.get(f"{gm.home}take-back/", {"batch": batch}).context["review"].token
    for _ in range(2):
        assert "The import is taken back." in gm.post(f"{gm.home}take-back/", batch=batch, confirm=token)


def test_taking_back_first_shows_what_it_would_do(campaign, gm):
    gm.paste(SHEET)
    gm.confirm()
    batch = gm.page.context["preview"].batch
    assert "Amiel leaves the story." in gm.client.get(f"{gm.home}take-back/", {"batch": batch}).text
    assert "Amiel leaves the story." in gm.post(f"{gm.home}take-back/", batch=batch, confirm="an older preview")
    assert trips(campaign) == {COUNT: 1}


def test_a_file_that_is_not_unicode_says_how_it_was_read_and_offers_the_other_ways(campaign, gm):
    page = gm.upload(SHEET.replace("Amiel", "Dvořák").encode("windows-1250"))
    assert ("read as windows-1252: Dvoøák" in page, "Dvořák (Central European)" in page) == (True, True)
    gm.choose(encoding="windows-1250")
    gm.confirm()
    assert trips(campaign) == {"Dvořák: Gate – Stair": 1}


def test_the_page_of_a_sheet_that_was_sent_again_says_where_to_look(gm):
    gm.paste(SHEET)
    first = gm.url
    gm.paste(SHEET)
    for reply in (gm.client.get(first), gm.client.post(f"{first}discard/")):
        assert (reply.status_code, "discarded, or sent again" in reply.text) == (404, True)


def test_confirming_twice_imports_once(campaign, gm):
    gm.paste(SHEET)
    gm.confirm()
    gm.confirm()
    assert trips(campaign) == {COUNT: 1}


def test_a_preview_that_was_changed_in_another_tab_is_shown_before_it_is_imported(campaign, gm):
    gm.paste(SHEET)
    shown = gm.page.context["job"].id
    gm.choose(name="Gate", into="Well")
    assert "The preview has changed" in gm.confirm(shown=shown)
    assert story(campaign) == []


def test_a_changed_mapping_is_used_and_remembered_for_the_next_sheet(campaign, gm):
    assert "The column “Weather”." in gm.paste(SHEET)
    gm.choose(**{"column-0": "who", "column-4": "note", "header_row": "1"})
    gm.confirm()
    gm.paste(SHEET + "Amiel,Gate,Stair,arrived,Dry\n")
    gm.confirm()
    assert [told.note for told in gm_view(campaign).journal.all() if told.action == "trip"] == ["Wet", "Dry"]


def test_a_mended_sheet_takes_the_place_of_its_draft_and_keeps_its_merges(campaign, gm):
    gm.upload(f"{SHEET}Amiel,Gate,Stair,maybe,".encode())
    gm.choose(name="Gate", into="Quarry Gate")
    gm.upload(SHEET.encode())
    gm.confirm()
    assert (trips(campaign), Upload.objects.count()) == ({"Amiel: Quarry Gate – Stair": 1}, 1)


def test_a_column_that_is_given_anothers_field_takes_it(gm):
    gm.paste(SHEET)
    gm.choose(**{"column-0": "who", "column-4": "to"})
    assert [column.field for column in gm.page.context["preview"].columns] == ["who", "from", "", "outcome", "to"]


def test_a_merge_can_be_turned_round_or_undone(gm):
    gm.paste(SHEET)
    gm.choose(name="Gate", into="Gait")
    gm.choose(name="Gait", into="Gate")
    assert gm.page.context["merges"] == [("Gait", "Gate")]
    gm.choose(name="Gait")
    assert gm.page.context["merges"] == []


def test_questions_are_asked_one_after_another_and_answers_can_be_changed(campaign, gm):
    rows = [["Date", "Who", "From", "To", "Result"], ["03/04/2026", "all", "Stair", "Gate", "arrived"]]
    assert "Which tabs" in gm.upload(workbook(Old=rows, New=rows), "trips.xlsx")
    assert "Which date is “03/04/2026”?" in gm.choose(tabs=["New"])
    assert "Who is in the party?" in gm.choose(dates="day-first")
    assert "Ready to import" in gm.choose(party="Amiel")
    assert "Which date" in gm.choose(dates="", party="")


def test_objections_take_one_tick(campaign, gm):
    assert "only 9 miles across" in gm.paste("Who,From,To,Miles,Result\nAmiel,Stair,Gate,12,arrived")
    assert "Tick this" in gm.confirm(reason="A long way round")
    assert (gm.page.status_code, story(campaign)) == (422, [])
    gm.confirm(accept="on")
    assert trips(campaign) == {COUNT: 1}


def test_a_sheet_with_a_bad_row_cannot_be_confirmed(campaign, gm):
    assert "Row 3" in gm.paste(SHEET + "Amiel,Gate,Stair,<b>maybe</b>,\n")
    assert "<b>maybe" not in gm.confirm()
    assert story(campaign) == []


def test_a_long_sheet_is_done_in_the_background_behind_a_progress_bar(campaign, gm, monkeypatch):
    monkeypatch.setattr(tasks, "QUICK_BYTES", 0)
    assert "<progress" in gm.paste(SHEET)
    run_due()
    gm.reload()
    assert "<progress" in gm.confirm()
    gm.post(f"{gm.url}discard/")
    run_due()
    assert "in the record" in gm.reload()
    assert bytes(Upload.objects.get().data) == b""


def test_an_import_that_later_play_depends_on_says_why_it_cannot_be_taken_back(campaign, gm):
    gm.paste(SHEET)
    gm.confirm()
    first = gm.page.context["preview"].batch
    gm.paste(SHEET + "Amiel,Gate,Stair,arrived,\n")
    gm.confirm()
    assert "still used" in gm.post(f"{gm.home}take-back/", batch=first)
    assert trips(campaign) == {COUNT: 2}


def test_a_refused_take_back_names_the_session_that_the_later_entry_is_in(campaign, gm):
    gm.paste("Session," + SHEET.replace("\nA", "\n30,A"))
    gm.confirm()
    do(campaign, "move", who=["Amiel"], to="Stair")
    assert "still used in session 30" in gm.post(f"{gm.home}take-back/", batch=gm.page.context["preview"].batch)


def test_what_is_missing_or_too_large_is_refused_beside_its_field(gm):
    assert "Choose a file or paste the cells." in gm.paste(" ")
    assert "larger than 10 MB" in gm.upload(bytes(MAX_BYTES + 1))
    assert (gm.page.status_code, Upload.objects.count()) == (422, 0)


@pytest.mark.parametrize("choice", ["dates", "encoding", "earlier", "header_row", "column-0", "tabs", "name"])
def test_a_choice_that_no_form_offers_is_no_crash(gm, choice):
    gm.paste("Date," + SHEET.replace("\nA", "\n2026-01-16,A"))
    gm.choose(**{choice: "²\0<x>"})
    assert gm.page.context["preview"]


def test_only_this_campaigns_gms_see_a_sheet(campaign, sewers, gm):
    gm.paste(SHEET)
    assert client_for(make_player(campaign)).get(gm.url).status_code == 403
    elsewhere = gm.url.replace(campaign.slug, sewers.slug)
    assert client_for(make_gm(sewers)).get(elsewhere).status_code == 404


def test_a_sheet_can_start_a_campaign_and_discarding_it_leaves_none(campaign, gm):
    gm.post("/import/", name="Under Isarn", game="catacombs", cells=SHEET)
    gm.post(f"{gm.url}discard/")
    assert list(Campaign.objects.all()) == [campaign]
    gm.post("/import/", name="Under Isarn", game="catacombs", cells=SHEET)
    gm.confirm()
    assert trips(Campaign.objects.get(name="Under Isarn")) == {COUNT: 1}
    assert client_for(make_user()).get("/import/").status_code == 403


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"%PDF-1.7", "This is a PDF"), (b"PK\3\4cut", "damaged"), (b",,\n", "empty"), (b"Who,To", "nothing below")],
)
def test_an_unreadable_sheet_starts_no_campaign(campaign, gm, data, cause):
    assert cause in gm.post("/import/", name="Under Isarn", game="catacombs", file=SimpleUploadedFile("a.csv", data))
    assert (gm.page.status_code, list(Campaign.objects.all())) == (422, [campaign])


def test_discarding_the_last_of_several_sheets_leaves_no_campaign(campaign, gm):
    assert "and its empty campaign" in gm.post("/import/", name="Under", game="catacombs", cells="Qui,Où\nAmiel,Gate")
    first = gm.url
    gm.post("/c/under/import/", file=SimpleUploadedFile("a.csv", b"%PDF-"))
    for sheet in (first, gm.url):
        gm.post(f"{sheet}discard/")
    assert list(Campaign.objects.all()) == [campaign]


def test_the_example_that_a_page_offers_can_be_imported(sewers):
    gm = Visit(sewers)
    assert "/import/examples/sewers.csv" in gm.client.get(gm.home).text
    assert "Import 12 rows" in gm.upload(gm.client.get("/import/examples/sewers.csv").content)


def begin(gm, name="Under Isarn"):
    gm.post("/import/", name=name, game="catacombs", cells=SHEET)
    return Campaign.objects.latest("pk")


def test_an_abandoned_sheet_takes_its_campaign_along_unless_anything_was_done_there(campaign, gm):
    _, played, connected = (begin(gm, name) for name in ("Abandoned", "Played", "Connected"))
    do(played, "session")
    Webhook.objects.create(campaign=connected, posted_to=0, seen_version=0)
    Upload.objects.update(created_at=timezone.now() - timedelta(days=8))
    recent = begin(gm, "Recent")
    tasks.forget_sheets(None)
    assert set(Campaign.objects.all()) == {campaign, played, connected, recent}
    assert Upload.objects.get().campaign == recent


def test_starting_again_under_the_same_name_replaces_only_ones_own_abandoned_try(campaign, sewers, gm):
    anothers = begin(Visit(sewers))
    begin(gm)
    assert {begin(gm), anothers} == set(Campaign.objects.filter(name="Under Isarn"))


def test_the_list_of_campaigns_leads_back_to_a_sheet_that_is_waiting(gm):
    begin(gm)
    assert 'href="/c/under-isarn/import/"' in gm.client.get("/").text
    gm.confirm()
    assert 'href="/c/under-isarn/"' in gm.client.get("/").text


def test_a_column_is_offered_only_as_what_some_row_could_use(gm):
    assert '<option value="pace"' in gm.paste(SHEET)
    assert '<option value="river_dc"' not in gm.page.text
    assert '<option value="river_dc"' in gm.paste("Action,Crossing\nhouse_rules,4\n")
