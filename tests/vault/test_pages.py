from tests.accounts.seats import client_for, make_gm, make_player
from tests.play.visitor import Visitor
from tests.sheets.test_pages import Visit
from tests.vault.samples import VAULT, bring, descriptions, gm, players, zipped


def ticks(visit, *paths):
    return [number for number, folder in enumerate(visit.page.context["preview"].folders) if folder.path in paths]


def test_notes_are_previewed_imported_shared_a_folder_at_a_time_and_taken_back(campaign):
    visit = Visit(campaign)
    page = visit.upload(zipped(VAULT, "Isarn/"), "Isarn.zip")
    assert "Import 9 files" in page
    assert "Places/Old Mill/plan.png" in page
    assert not campaign.entries.exists()
    assert "9 files are in the record" in visit.confirm(folders=ticks(visit, "Places/Old Mill", "GM"))
    batch = visit.page.context["preview"].batch
    assert list(descriptions(players(campaign))) == ["Old Mill"]

    assert "Share the ticked folders" in visit.upload(zipped(VAULT), "Isarn.zip")
    assert "The players can now read 2 of them" in visit.confirm(folders=ticks(visit, "People"))
    assert list(descriptions(players(campaign))) == ["Madame Sel", "Old Mill", "Zoé 🦊"]
    visit.take_back(visit.page.context["preview"].batch)
    assert list(descriptions(players(campaign))) == ["Old Mill"]
    assert "Madame Sel" in descriptions(gm(campaign))
    visit.take_back(batch)
    assert not descriptions(gm(campaign))


def test_taking_notes_back_says_what_else_was_in_their_sessions(campaign):
    batch = bring(campaign, {"S1.md": "We fled.", "S2.md": "We hid.", "S2 prep.md": "A trap."}).batch
    bring(campaign, b"Session,Note\n2,It rained.", "trips.csv")
    visit = Visit(campaign)
    page = visit.client.get(f"{visit.home}take-back/", {"batch": batch}).text
    assert "Session 2 is joined to what came before the first session, which gains 1 entry." in page
    assert "under that number" not in page


def test_the_gm_alone_finds_a_private_title_on_the_export_page_and_in_the_chronicles_contents(campaign):
    bring(campaign, VAULT)
    host, player = client_for(make_gm(campaign)), client_for(make_player(campaign))
    assert "Session 2: Low Water</option>" in host.get("/c/isarn/export/").text
    assert "Low Water" not in player.get("/c/isarn/export/").text
    for secrets in (True, False):
        chronicle = host.get("/c/isarn/export/download/", {"format": "html", "secrets": secrets}).getvalue()
        assert (b">2. Low Water</a>" in chronicle, b"Low Water" in chronicle) == (secrets, secrets)


def test_a_word_file_is_refused_at_once_with_how_to_save_it(campaign):
    assert "File, Download, Markdown" in Visit(campaign).upload(zipped({"word/document.xml": "<w/>"}), "Notes.docx")
    assert not campaign.sheet_uploads.exists()


def test_the_guided_start_outlasts_imported_sessions_and_leads_to_the_next(campaign):
    visit = Visit(campaign)
    visit.upload(zipped({"Session 2.md": "We fled."}), "Isarn.zip")
    visit.confirm()
    host = Visitor(campaign.members.get()).open().press("Add the place", name="Haven")
    host.press("Add the character", name="Amiel").press("Add the character", name="Brune")
    assert "End session" not in host.text()
    assert "Session 3" in host.follow("Preparation").text("main .eyebrow")
    host.open().press("Start session 3")
    assert (host.text("h1"), "Before you go below" in host.text()) == ("Session 3", False)
