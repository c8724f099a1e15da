import datetime
import io
import tracemalloc
import unicodedata
import zipfile

import pytest
from django.core.management import CommandError, call_command

from campaign import ledger
from campaign.campaigns import create_campaign
from campaign.exchange.archive.reader import Archive
from campaign.exchange.archive.writer import write_archive
from campaign.exchange.vault.files import MAX_FILES, MAX_TEXT
from campaign.models import Campaign
from campaign.pages import Pages
from campaign.rules.actor import COMMAND_LINE
from tests.sheets.builders import workbook
from tests.vault.samples import VAULT, bring, descriptions, gm, players, summaries, titles, zipped

SEL, WEIR = "People/Madame Sel.md", "Sessions/Session 10 - The Weir.md"


def do(campaign, action, **fields):
    return ledger.record(Campaign.objects.get(pk=campaign.pk), COMMAND_LINE, {"action": action, **fields}).id


def everything(viewer):
    return summaries(viewer), titles(viewer), descriptions(viewer), Pages(viewer).all()


def assert_it_rebuilds_alike(campaign):
    before = [everything(reader(campaign)) for reader in (gm, players)]
    call_command("verify")
    call_command("rebuild", campaign.name)
    assert [everything(reader(campaign)) for reader in (gm, players)] == before


@pytest.mark.parametrize("game", ["catacombs", "sewers"])
def test_files_become_summaries_in_order_of_number_and_pages_of_their_kind(db, game):
    campaign = create_campaign("Isarn", game)
    preview = bring(campaign, VAULT)
    viewer = gm(campaign)
    assert (preview.sessions, preview.pages, preview.links) == (3, 5, 3)
    assert preview.left_out == [
        "The file “Places/Old Mill/plan.png”: not Markdown.",
        "The file “Templates/Person.md”: a template.",
    ]
    assert summaries(viewer) == [
        (0, "# Beginnings\n\nWe agreed on a city."),
        (2, "# Low Water\n\nDown to the mill. %%It is watched.%%"),
        (2, "## Session 2.5: Interlude\n\nBrune went shopping."),
        (10, "# The Weir\n\nWe met the widow again."),
    ]
    assert titles(viewer) == {2: "Low Water", 10: "The Weir"}
    assert viewer.journal.sessions()[1].play.action.date == datetime.date(2026, 3, 14)
    kinds = {"Guido": "People", "Madame Sel": "person", "Old Mill": "Places", "Plot": "GM", "Zoé 🦊": "People"}
    assert {each.name: each.kind for each in Pages(viewer).all()} == kinds
    assert len(Pages(viewer).mentions("Madame Sel").passages) == 2
    assert not viewer.state.names
    assert everything(players(campaign)) == ([], {2: "", 10: ""}, {}, [])


def test_the_players_read_only_the_folders_named_and_never_what_is_marked_private(campaign):
    bring(campaign, VAULT, public=["places"])
    assert list(descriptions(players(campaign))) == ["Old Mill"]
    bring(campaign, VAULT, public=["."])
    assert descriptions(players(campaign)) == {
        "Madame Sel": "She sells salt.",
        "Old Mill": "It still turns.\n\nplan.png",
        "Zoé 🦊": "A fence, who owes Sel money.",
    }
    assert "motive: revenge" in descriptions(gm(campaign))["Madame Sel"]
    assert [item.text for item in players(campaign).journal.sessions()] == [
        "Session 2 began: Low Water",
        "Session 10 began: The Weir",
    ]
    assert "Did you mean “People”" in bring(campaign, VAULT, public=["Peeple"]).refusal
    assert_it_rebuilds_alike(campaign)


def test_summaries_go_into_the_sessions_that_were_played_while_play_goes_on(campaign):
    for number in (1, 3, 12):
        do(campaign, "session", number=number, title=f"Mine {number}")
        do(campaign, "note", text=f"Played {number}")
    meanwhile = ["Meanwhile"]

    def play(done, total, step):
        if step == "Writing the record" and meanwhile:
            do(campaign, "note", text=meanwhile.pop())

    bring(campaign, {f"Session {n}.md": f"Told {n}" for n in (13, 12, 3, 2, 1)} | {"Mill.md": "Turns."}, report=play)
    story = [(item.session, item.text) for item in gm(campaign).journal.all() if item.action == "note"]
    assert story == [
        *[(1, "Played 1"), (1, "Told 1"), (2, "Told 2"), (3, "Played 3"), (3, "Told 3")],
        *[(12, "Played 12"), (12, "Told 12"), (13, "Told 13"), (13, "Meanwhile")],
    ]
    meanwhile.append("Again")
    bring(campaign, {"Session 1.md": "Retold", "Session 3.md": "Told 3"}, report=play)
    assert summaries(gm(campaign))[:2] == [(1, "Retold"), (2, "Told 2")]
    assert titles(gm(campaign))[3] == "Mine 3"
    assert_it_rebuilds_alike(campaign)


def test_importing_again_updates_what_changed_and_taking_that_back_brings_the_old_words_back(campaign):
    first = bring(campaign, VAULT, public=["Sessions"])
    before = [everything(reader(campaign)) for reader in (gm, players)]
    assert not bring(campaign, zipped(VAULT, "Another name/")).batch
    changed = VAULT | {SEL: "She sells pepper.", WEIR: "---\ndate: 2026-03-15\n---\nAnew.", "People/Odo.md": "New."}
    second = bring(campaign, changed, public=["Places"])
    assert (second.rows, second.updated) == (4, 2)
    assert summaries(players(campaign))[-1:] == summaries(gm(campaign))[3:] == [(10, "Anew.")]
    assert gm(campaign).journal.sessions()[1].play.action.date.day == 15
    assert descriptions(gm(campaign))["Madame Sel"] == "She sells pepper."
    assert list(descriptions(players(campaign))) == ["Old Mill"]
    after = [everything(reader(campaign)) for reader in (gm, players)]
    assert not bring(campaign, changed).batch

    taking_back = do(campaign, "retract", batch=second.batch)
    assert [everything(reader(campaign)) for reader in (gm, players)] == before
    do(campaign, "undo", entry=taking_back)
    assert [everything(reader(campaign)) for reader in (gm, players)] == after
    for each in (first, second):
        do(campaign, "retract", batch=each.batch)
    assert everything(gm(campaign)) == ([], {}, {}, [])
    assert_it_rebuilds_alike(campaign)
    bring(campaign, VAULT, public=["Sessions"])
    assert [everything(reader(campaign)) for reader in (gm, players)] == before


def test_an_archive_keeps_what_imports_replaced_and_knows_their_files_again(campaign):
    changed = VAULT | {SEL: "She sells pepper.", WEIR: "Anew."}
    bring(campaign, VAULT)
    bring(campaign, changed, public=["."])
    write_archive(gm(campaign).campaign, file := io.BytesIO())
    file.seek(0)
    restored = Archive(file).restore("Again", lambda campaign: None)
    assert [everything(reader(restored)) for reader in (gm, players)] == [
        everything(r(campaign)) for r in (gm, players)
    ]
    assert not bring(restored, changed).batch


@pytest.mark.parametrize(
    ("name", "path", "shared"),
    [("gm.zip", "Odo.md", True), ("a.zip", "GM vault/Odo.md", True), ("a.zip", "Secrets/Odo.md", False)],
)
def test_a_whole_vault_is_kept_private_only_by_a_folder_of_just_that_name(campaign, name, path, shared):
    bring(campaign, {path: "A monk."}, name=name, public=["."])
    assert bool(descriptions(players(campaign))) == shared


def test_importing_again_neither_undoes_nor_widens_what_the_gm_shared_or_hid(campaign):
    bring(campaign, VAULT, public=["Places"])
    pages = Pages(gm(campaign))
    do(campaign, "reveal", entry=pages.descriptions("Guido").secret.id)
    do(campaign, "hide", entry=pages.descriptions("Old Mill").public.id)
    for ending in ("", "More.", "Yet more."):
        again = {name: text + ending if name.endswith(".md") else text for name, text in VAULT.items()}
        bring(campaign, again, public=["Places"])
        assert descriptions(players(campaign)) == {"Guido": f"He is the traitor.\n{ending}".strip()}


def test_a_namesake_never_takes_the_place_of_a_shared_page(campaign):
    files = {"Places/Mill.md": "It turns.", "Log.md": "[[Inns/Mill|The inn]] and [[Places/Mill]]"}
    bring(campaign, files, public=["Places"])
    preview = bring(campaign, files | {"Inns/Mill.md": "A front for the guild."})
    assert "“Inns/Mill.md”: another file has that name, so its page is called “Mill (Inns)”." in preview.remarks
    assert descriptions(gm(campaign))["Mill (Inns)"] == "A front for the guild."
    bring(campaign, b"Haunted.", name="Mill.md")
    assert descriptions(players(campaign)) == {"Mill": "It turns."}


def test_a_file_describes_a_place_that_exists_and_keeps_a_hidden_one_hidden(campaign):
    do(campaign, "place", name="Old Mill")
    do(campaign, "character", name="Madame Sel", gm_only=True)
    assert bring(campaign, VAULT, public=["."]).batch
    assert len(gm(campaign).state.names) == 2
    assert descriptions(players(campaign)).keys() == {"Old Mill", "Zoé 🦊"}


def test_each_heading_of_one_long_file_is_a_session_unless_it_is_in_a_secret(campaign):
    text = (
        "# Our story\n\n## **Session 2 \\- Flood (2026-01-30)** {#flood}\n\nWet.\n\n### Loot\n\nGold.\n"
        "%%\n## Session 3\nThey die.\n%%\n\n## Session 1: Dry\n\nDust.\n\n# Cast\n\nOdo.\n"
    )
    bring(campaign, text.encode(), name="Story.md", public=["."])
    viewer = players(campaign)
    assert summaries(viewer) == [(1, "Dust."), (2, "Wet.\n\n### Loot\n\nGold.")]
    assert titles(viewer) == {1: "Dry", 2: "Flood"}
    assert descriptions(viewer) == {"Story": "# Our story\n\n# Cast\n\nOdo."}


def test_a_page_with_headings_for_sessions_or_rooms_stays_a_page(campaign):
    files = {"Odo.md": "## Session 1\nMet.\n## Session 2\nLost.", "Crypt.md": "## 1 - Door\nA.\n## 2 - Hall\nB."}
    bring(campaign, files | {"001 - Start.md": "Go."})
    assert (titles(gm(campaign)), list(descriptions(gm(campaign)))) == ({1: "Start"}, ["Crypt", "Odo"])


def test_the_secrets_and_links_that_were_typed_in_google_docs_are_kept_though_it_escapes_them(campaign):
    lines = [
        r"# **Session 1**",
        r"We met \[\[Jean\-Luc|him\]\]. \<\!-- Hush \--\> It rained.![][image1]",
        r"\> \[\!secret\] Hush",
        r"\> Hush, he lies.",
        r"We left.",
        r"> \[\!secret\] Hush",
        r"[image1]: <data:image/png;base64,AAAA>",
    ]
    bring(campaign, "\n\n".join(lines).encode(), name="Log.md", public=["."])
    assert summaries(players(campaign)) == [(1, "We met him. It rained.\n\nWe left.")]
    assert summaries(gm(campaign))[0][1].count("Hush") == 4
    assert [each.name for each in Pages(players(campaign)).all()] == ["Jean-Luc"]


def test_a_heading_that_is_named_as_preparation_is_that(campaign):
    text = "# Session 1 prep\n\nA trap.\n\n# Session 1\n\nWe fled.\n\n# Session 2 prep\n\nA flood."
    bring(campaign, text.encode(), name="Log.md", public=["."])
    assert [item.text for item in players(campaign).journal.all()] == ["Session 1 began.", "We fled."]
    bring(campaign, text.replace(".", "!").encode(), name="Log.md")
    assert summaries(players(campaign)) == summaries(gm(campaign)) == [(1, "We fled!")]
    assert [(item.filed_under, item.text) for item in gm(campaign).journal.filed()] == [(1, "A trap!"), (2, "A flood!")]


def test_a_folder_of_numbered_rooms_beside_the_sessions_begins_none(campaign):
    rooms = {"Crypt/01 - Door.md": "A pit.", "Crypt/17 - Throne.md": "A king."}
    bring(campaign, rooms | {"Play/Session 1.md": "We fled.", "Play/02 - Weir.md": "Wet.", "Later/03 - Mill.md": "Up."})
    assert titles(gm(campaign)) == {1: "", 2: "Weir", 3: "Mill"}
    assert descriptions(gm(campaign)) == {"01 - Door": "A pit.", "17 - Throne": "A king."}


def amend(campaign, old, new):
    [item] = (each for each in gm(campaign).journal.all() if old in each.text and not each.retracted)
    request = item.play.as_request()
    do(campaign, "amend", entry=item.id, **{"with": request | {"text": request["text"].replace(old, new)}})


def test_a_box_that_was_tapped_here_stays_so_however_often_its_file_changes(campaign):
    def after_importing(*lines):
        bring(campaign, {"Session 1 prep.md": "\n".join(lines)})
        [prepared] = gm(campaign).journal.filed()
        return prepared.text.splitlines()

    do(campaign, "place", name="Mill")
    lines = ["- [ ] Duel at the [[mill]]", "- [ ] Rat", "- [ ] Rat", "- [x] Feast"]
    after_importing(*lines, "- [x] Flood")
    for old, new in (("[ ] Duel", "[x] Duel"), ("[ ] Rat\n- [x] Feast", "[x] Rat\n- [ ] Feast")):
        amend(campaign, old, new)
    tapped = ["- [x] Duel at the Mill", "- [ ] Rat", "- [x] Rat", "- [ ] Feast"]
    for new in ("- [ ] Flood", "- [ ] Fire"):
        assert after_importing(new, *lines) == [new, *tapped]


def test_a_changed_file_neither_replaces_what_was_written_here_nor_shares_what_that_took_out(campaign):
    files = {"Odo.md": "A monk and a spy.", "S1.md": "We fled. Odo sold us."}
    first = bring(campaign, files, public=["."])
    amend(campaign, "Odo sold us.", "%%Odo sold us.%% It rained.")
    do(campaign, "page", name="Odo", text="A monk.")
    for ending in (" More.", " More.", " Yet more."):
        bring(campaign, {name: text + ending for name, text in files.items()}, public=["."])
        assert summaries(players(campaign)) == [(1, "We fled. It rained.")]
        assert descriptions(players(campaign)) == {"Odo": "A monk."}
        assert summaries(gm(campaign))[1:] == [(1, files["S1.md"] + ending)]
        assert descriptions(gm(campaign)) == {"Odo": files["Odo.md"] + ending}
    do(campaign, "retract", batch=first.batch)
    assert bring(campaign, files).batch


def test_a_session_whose_file_is_given_a_title_in_a_ticked_folder_has_one_summary(campaign):
    for name in ("Session 2.md", "Session 2 - Weir.md"):
        bring(campaign, {"Session 1.md": "We fled.", name: "We hid."}, public=["."])
    assert summaries(gm(campaign)) == summaries(players(campaign)) == [(1, "We fled."), (2, "We hid.")]
    assert titles(players(campaign))[2] == "Weir"


def test_a_draft_under_a_new_name_is_not_shared_because_an_earlier_draft_was_revealed(campaign):
    draft = "---\ndraft: true\n---\n"
    bring(campaign, {"Session 1.md": "We fled.", "Session 2.md": f"{draft}We hid."}, public=["."])
    do(campaign, "reveal", entry=gm(campaign).journal.latest(1)[0].id)
    bring(campaign, {"Session 1.md": "We fled.", "Session 2 - Truth.md": f"{draft}Guido lied."}, public=["."])
    assert summaries(players(campaign)) == [(1, "We fled."), (2, "We hid.")]


def test_a_file_whose_entry_was_struck_out_comes_back_gm_only_when_it_changes(campaign):
    bring(campaign, {"Session 1.md": "Guido lied."}, public=["."])
    do(campaign, "retract", entry=gm(campaign).journal.latest(1)[0].id)
    bring(campaign, {"Session 1.md": "Guido lied twice."}, public=["."])
    assert (summaries(gm(campaign)), summaries(players(campaign))) == ([(1, "Guido lied twice.")], [])


def test_a_shared_file_does_not_bring_out_the_aliases_that_only_the_gm_knows(campaign):
    do(campaign, "page", name="Otho", aliases=["The Viper"], gm_only=True)
    bring(campaign, {"Otho.md": "---\naliases: [Miller]\n---\nHe grinds."}, public=["."])
    assert [list(each.aliases) for each in players(campaign).state.pages.values()] == [["Miller"]]


def test_a_text_too_long_for_one_entry_loses_no_word_and_no_secret(campaign):
    text = "Open.\n\n%%" + "Hush hush.\n\n" * 20_000 + "%% End."
    assert bring(campaign, {"S1.md": text}, public=["."]).batch
    assert sum(text.count("Hush") for _, text in summaries(gm(campaign))) == 20_000
    assert summaries(players(campaign)) == [(1, "Open.")]
    bring(campaign, {"S1.md": "Short."})
    assert summaries(gm(campaign)) == [(1, "Short.")]


def test_a_session_that_is_still_to_come_is_preparation_until_it_has_been_played(campaign):
    soon = datetime.date.today() + datetime.timedelta(days=7)
    files = {"S1.md": "We fled.", "S2 Ambush.md": f"---\ndate: {soon}\n---\nA trap.", "S3.md": "The flood."}
    bring(campaign, files, public=["."])
    assert [item.text for item in players(campaign).journal.all()] == ["Session 1 began.", "We fled."]
    prepared = [(item.filed_under, item.role, item.text) for item in gm(campaign).journal.filed()]
    assert prepared == [(2, "preparation", "# Ambush\n\nA trap."), (3, "preparation", "The flood.")]
    assert not bring(campaign, files).batch

    del files["S3.md"]
    bring(campaign, files | {"S2 Ambush.md": "---\ndate: 2020-01-01\n---\nA trap."})
    assert summaries(gm(campaign)) == [(1, "We fled."), (2, "# Ambush\n\nA trap.")]
    assert [item.filed_under for item in gm(campaign).journal.filed()] == [3]
    assert_it_rebuilds_alike(campaign)


@pytest.mark.parametrize("path", ["Prep/Session 2.md", "Session 2 prep.md", "Sessions/S2 (Preparation).md"])
def test_a_file_that_is_named_as_preparation_begins_no_session_and_sums_none_up(campaign, path):
    files = {"S1 The preparation.md": "We fled.", path: "---\ndate: 2020-01-01\n---\nA trap."}
    bring(campaign, files, public=["."])
    assert [item.text for item in players(campaign).journal.all()] == ["Session 1 began: The preparation", "We fled."]

    bring(campaign, files | {"S2.md": "We fell in."}, public=["."])
    assert summaries(gm(campaign)) == [(1, "We fled."), (2, "We fell in.")]
    (prepared,) = gm(campaign).journal.filed()
    assert (prepared.filed_under, prepared.role, prepared.text[-7:]) == (2, "preparation", "A trap.")


@pytest.mark.parametrize("has_played_on", [False, True])
def test_a_sheet_goes_into_the_sessions_that_notes_began(campaign, has_played_on):
    def story():
        told = (item for item in players(campaign).journal.all() if item.action in ("note", "tally"))
        return [(item.session, item.text if item.action == "note" else item.play.action.trips) for item in told]

    bring(campaign, {"S1.md": "We fled.", "S3.md": "We hid.", "S4.md": "We won."}, public=["."])
    do(campaign, "character", name="Odo")
    if has_played_on:
        do(campaign, "session", number=6)
    sheet = "Session,Who,From,To,Trips\n1,Odo,Mill,Weir,3\n2,Odo,Mill,Weir,2\n3,Odo,Mill,Weir,1\n"
    assert bring(campaign, sheet.encode(), "trips.csv").batch
    assert story() == [(1, "We fled."), (1, 3), (2, 2), (3, "We hid."), (3, 1), (4, "We won.")]

    sheet += "3,Odo,Mill,Inn,5\n4,Odo,Mill,Inn,4\n5,Odo,Mill,Inn,2\n"
    assert bring(campaign, sheet.encode(), "trips.csv").rows == 3
    assert story()[4:] == [(3, 1), (3, 5), (4, "We won."), (4, 4), (5, 2)]
    assert not bring(campaign, sheet.encode(), "trips.csv").batch
    assert_it_rebuilds_alike(campaign)


def test_tonights_session_has_been_played_in_any_time_zone(campaign, monkeypatch):
    in_auckland = datetime.datetime(2027, 1, 9, 12, 30, tzinfo=datetime.timezone(datetime.timedelta(hours=13)))
    monkeypatch.setattr("django.utils.timezone.now", lambda: in_auckland.astimezone(datetime.UTC))
    bring(campaign, {"S1.md": "---\ndate: 2027-01-09\n---\nWe fled."})
    assert summaries(gm(campaign)) == [(1, "We fled.")]


@pytest.mark.parametrize("date", ["4723-08-21", "1925-03-14"])
def test_a_date_that_can_only_be_the_games_is_as_private_as_its_file(campaign, date):
    bring(campaign, {"S1.md": f"---\ndate: {date}\n---\nWe fled."})
    [opening] = players(campaign).journal.sessions()
    assert (opening.play.action.date, opening.play.action.game_date) == (None, None)
    assert summaries(gm(campaign)) == [(1, f"In the game: {date}\n\nWe fled.")]


@pytest.mark.parametrize("title", ["Session 2026-03-14", "Session 14.03.2026"])
def test_a_date_is_not_taken_for_a_sessions_number(campaign, title):
    bring(campaign, {f"{title}.md": "We fled.", "Session 2 - 2026-03-21.md": "We hid."})
    assert (list(titles(gm(campaign))), descriptions(gm(campaign))) == ([2], {title: "We fled."})


def test_ticking_a_folder_shares_its_files_and_not_what_the_gm_has_added_here(campaign):
    files = {"Sel.md": "---\naliases: [Widow]\n---\nShe sells salt.", "S1.md": "We fled."}
    do(campaign, "page", name="Sel", aliases=["Spider"], gm_only=True)
    bring(campaign, files)
    [summary] = (item for item in gm(campaign).journal.all() if item.role)
    do(campaign, "amend", entry=summary.id, **{"with": {"action": "note", "text": "Odo sold us.", "summary": True}})
    bring(campaign, files, public=["."])
    assert [each.aliases for each in Pages(players(campaign)).all()] == [("Widow",)]
    assert summaries(players(campaign)) == [(1, "We fled.")]
    assert summaries(gm(campaign)) == [(1, "Odo sold us."), (1, "We fled.")]
    assert "Spider" in Pages(gm(campaign)).all()[0].aliases
    assert not bring(campaign, files, public=["."]).batch


def test_a_zip_of_notes_may_have_a_workbook_in_it(campaign):
    files = {"Odo.md": "A monk.", "Loot.xlsx": workbook(Loot=[["Gold"]])}
    assert bring(campaign, zipped(files, method=zipfile.ZIP_STORED)).pages == 1


def saved(change=lambda text: text, rename=lambda name: name):
    return {rename(name): change(text) if isinstance(text, str) else text for name, text in VAULT.items()}


@pytest.mark.once
@pytest.mark.parametrize(
    "data",
    [
        zipped(saved(lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"))),
        zipped(saved(lambda text: text.encode("utf-16"))),
        zipped(saved(rename=lambda name: unicodedata.normalize("NFD", name))),
        zipped(saved(rename=lambda name: name.replace("/", "\\"))),
        zipped(saved(rename=lambda name: f"Isarn/{name}") | {"__MACOSX/Isarn/._Plot.md": b"\0\5"}),
        zipped(saved(rename=lambda name: f"../../{name}") | {"Empty.md": "", "Session 11.md": "\n"}),
    ],
    ids=["windows", "utf-16", "decomposed", "backslashes", "macos", "dots"],
)
def test_files_as_people_save_them_read_as_clean_ones_do(campaign, sewers, data):
    bring(campaign, VAULT, public=["People"])
    bring(sewers, data, public=["People"])
    assert [everything(reader(sewers)) for reader in (gm, players)] == [everything(r(campaign)) for r in (gm, players)]


@pytest.mark.parametrize("front", ["title: a: b: [", "a: " + "[" * 5000, "a: *nowhere"])
def test_front_matter_that_is_not_yaml_is_named_kept_and_private(campaign, front):
    preview = bring(campaign, {"Odo.md": f"---\n{front}\n---\nA monk."}, public=["."])
    assert preview.remarks[0].startswith("“Odo.md”: its front matter is not valid YAML")
    assert front in descriptions(gm(campaign))["Odo"]
    assert not descriptions(players(campaign))


def test_front_matter_makes_no_objects_and_follows_no_aliases(campaign):
    bomb = "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n},' * 9}]\n" for n in range(30))
    front = f"k0: &k0 [x]\n{bomb}aliases: *k30\ntype: !!python/name:os.system monk\n"
    assert bring(campaign, {"Odo.md": f"---\n{front}---\nA monk."}).batch
    assert [(each.kind, each.aliases) for each in Pages(gm(campaign)).all()] == [("monk", ())]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("Notes.docx", lambda: zipped({"word/document.xml": "<w/>"}), "File, Download, Markdown"),
        ("notes.zip", lambda: zipped({"a.docx": "x"}), "File, Download, Markdown"),
        ("notes.zip", lambda: zipped(VAULT)[:-40], "damaged or cut off"),
        ("notes.zip", lambda: zipped({"a.md": "x"}, method=zipfile.ZIP_BZIP2), "packed in an unusual way"),
        ("notes.zip", lambda: zipped({f"{n}.md": "" for n in range(MAX_FILES + 1)}), "more than 5,000 Markdown"),
        ("Log.md", lambda: b"# S1\n" * 10_001, "more than 10,000 sessions and pages"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(campaign, name, make, cause):
    preview = bring(campaign, make(), name=name)
    assert cause in preview.refusal + str(preview.problems.rows)
    assert not campaign.entries.exists()


@pytest.mark.parametrize("declared", [None, 10])
def test_a_zip_that_unpacks_past_the_limit_takes_little_memory_whatever_size_it_declares(campaign, declared):
    data = bytearray(zipped({"a.md": bytes(MAX_TEXT + 1)}))
    if declared:
        at = data.rindex(b"PK\x01\x02") + 24
        data[at : at + 4] = declared.to_bytes(4, "little")
    tracemalloc.start()
    preview = bring(campaign, bytes(data))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert ("is damaged" if declared else "more than 50 MB") in preview.refusal + str(preview.problems.rows)
    assert peak < MAX_TEXT / 5


def test_the_command_takes_a_folder(campaign, tmp_path, capsys):
    with zipfile.ZipFile(tmp_path / "notes.zip", "w") as package:
        for name, text in VAULT.items():
            package.writestr(name, text)
        package.extractall(tmp_path / "Isarn")
    call_command("import", "Isarn", str(tmp_path / "Isarn"), "--public", "People", "--public", "Places/")
    out, err = capsys.readouterr()
    assert "Imported 9 files: 3 sessions, 5 pages and 3 links.\nFor the players: 3 files." in out
    assert "Left out: the file “Places/Old Mill/plan.png”" in err
    call_command("import", "Isarn", str(tmp_path / "notes.zip"))
    assert "Nothing new to import. 9 files had been imported before." in capsys.readouterr().out
    with pytest.raises(CommandError):
        call_command("import", "Isarn", str(tmp_path / "Isarn"), "--public", "Nowhere")
