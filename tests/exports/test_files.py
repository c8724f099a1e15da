import csv
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from openpyxl import load_workbook

from campaign.exchange.exports.export import Export
from campaign.exchange.exports.markdown import plain
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.refusals import Invalid
from campaign.viewer import Viewer
from tests.archive.stories import CANARY, catacombs, do, seen_by_gm, sewers

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "＝1", "a;=1+1", "b\t=1+1", "c\n=1+1", "#REF!"]


@pytest.fixture
def campaign(db):
    return catacombs()


def exported(viewer, *wanted, **options):
    out = BytesIO()
    Export(viewer, *wanted, **options).write(out)
    return out.getvalue()


def for_gm(campaign, *wanted, **options):
    return exported(Viewer.of(campaign, COMMAND_LINE), *wanted, **options)


def rows(content, **dialect):
    return list(csv.reader(StringIO(content.decode("utf-8-sig"), newline=""), **dialect))


def cells(content):
    return {sheet.title: list(sheet.values) for sheet in load_workbook(BytesIO(content))}


def test_the_journal_has_a_row_for_each_line_of_the_story_in_both_formats(campaign):
    journal, content = seen_by_gm(campaign)["journal"], for_gm(campaign, "csv")
    heading, *lines = rows(content)
    assert content.startswith("\ufeffSession,".encode())
    found = [dict(zip(heading, line, strict=True)) for line in lines]
    assert [(row["Id"], row["What happened"], bool(row["Struck out"]), bool(row["GM only"])) for row in found] == [
        (line["id"], line["text"], line["retracted"], line["gm_only"]) for line in journal
    ]
    in_workbook = cells(for_gm(campaign, "xlsx"))["Journal"]
    assert [["" if cell is None else str(cell) for cell in row] for row in in_workbook] == [heading, *lines]


def test_the_path_counts_are_those_of_now_or_of_a_sessions_end(campaign):
    assert rows(for_gm(campaign, "csv", "paths", session=0)) == [
        ["Who", "From", "To", "Trips", "Status", "To go"],
        ["Amiel", "Café Noël", "Haven", "8", "learning", "2"],
    ]
    assert cells(for_gm(campaign, "xlsx"))["Path counts"][1:] == [
        ("Amiel", "Café Noël", "Jeggare’s Haven", 10, "well-worn", 0),
        ("Brune", "Café Noël", "Jeggare’s Haven", 2, "learning", 8),
    ]


def test_users_text_never_becomes_a_formula(campaign):
    for text in FORMULAS:
        do(campaign, "note", text=text)
    for separator in ",;\t":
        values = [value for row in rows(for_gm(campaign, "csv"), delimiter=separator) for value in row]
        assert not [value for value in values if value.strip(' "').startswith(tuple("=+-@＝"))]
    workbook = for_gm(campaign, "xlsx")
    assert b"<f>" not in ZipFile(BytesIO(workbook)).read("xl/worksheets/sheet1.xml")
    written = load_workbook(BytesIO(workbook))["Journal"]["C"][-len(FORMULAS) :]
    assert [(cell.value, cell.data_type) for cell in written] == [(text, "s") for text in FORMULAS]


def test_a_recap_is_of_one_session_or_of_them_all(campaign):
    first = for_gm(campaign, "markdown", session=1).decode()
    assert first.startswith("# Beneath Isarn\n\n## Session 1: Down the well\n\nPlayed 6 March 2026\n\nThe tunnels")
    assert first.index("The tunnels") < first.index("Trips: 2")
    assert "\n- Amiel and Brune went from Jeggare’s Haven to Café Noël and back.\n" in first
    assert f"*Gwen (GM only)*:\n\n> The villain is {CANARY}.\n" in first
    assert "Session 2" not in first
    whole = for_gm(campaign, "markdown").decode()
    assert first.removeprefix("# Beneath Isarn\n") in whole
    assert "## Session 2: Lost" in whole
    assert "slip of the pen" not in whole


def test_a_note_keeps_its_markdown_but_not_its_html_and_cannot_swallow_the_next_session(campaign):
    do(campaign, "note", text="**Bold** <script>x</script>\n```\nnever closed")
    do(campaign, "session", title="<i>*Next*")
    page = MarkdownIt().render(for_gm(campaign, "markdown").decode())
    assert "<strong>Bold</strong> &lt;script&gt;" in page
    assert "<h2>Session 3: &lt;i&gt;*Next*</h2>" in page


@given(st.text("ab12 \n\\`*_~|<>[]()#@&;:-+=.!", min_size=1).filter(str.strip))
def test_escaped_text_reads_back_as_itself(text):
    opening, line, _ = MarkdownIt().enable("strikethrough").parse(plain(text))
    assert opening.type == "paragraph_open"
    assert [(part.type, part.content) for part in line.children] == [("text", " ".join(text.split()))]


def test_only_what_could_be_read_as_markup_is_escaped():
    assert plain("18:00:30, D&D, key:value") == "18:00:30, D&D, key:value"
    assert plain("https://a.example 1:eyes: &amp;") == r"https\://a.example 1\:eyes: \&amp;"


def test_a_players_exports_hold_no_secret_and_are_unchanged_by_more(campaign):
    def everything():
        viewer = Viewer.as_player(campaign, "Amiel")
        texts = [exported(viewer, *wanted).decode() for wanted in (["csv"], ["csv", "paths"], ["markdown"])]
        return str([*texts, cells(exported(viewer, "xlsx"))])

    do(campaign, "tally", who="Brune", from_="Café Noël", to="Hidden Vault", trips=2)
    before = everything()
    assert "a secret place" in before
    assert not [secret for secret in (CANARY, "Hidden Vault", "GM only") if secret in before]
    do(campaign, "character", name="Spy", gm_only=True)
    do(campaign, "tally", who=["Spy", "Amiel"], from_="Café Noël", to="Jeggare's Haven", trips=3, gm_only=True)
    do(campaign, "retract", entry="villain")
    assert everything() == before


@pytest.mark.parametrize(
    ("wanted", "words"),
    [
        (["pdf"], "archive, csv, xlsx, markdown, vault or html"),
        (["csv", "paths"], "This game has: journal."),
        (["markdown", "journal"], "Only csv and xlsx"),
        (["archive", None, 1], "whole campaign"),
        (["csv", None, 3], "no session 3"),
        (["markdown", None, -1], "no session -1"),
    ],
)
def test_an_export_that_cannot_be_made_says_why(db, wanted, words):
    with pytest.raises(Invalid, match=words):
        for_gm(sewers(), *wanted)


def test_a_recap_does_not_repeat_a_moment_that_its_summary_tells(campaign):
    do(campaign, "session")
    for name in ("Odo", "Ysolde"):
        do(campaign, "character", name=name)
    do(campaign, "retire", who="Odo", how="died")
    do(campaign, "note", text="[[Odo]] and [[Ysolde]] joined the story.", summary=True)
    recap = for_gm(campaign, "markdown", session=3).decode()
    assert recap.count("Odo and Ysolde joined the story.") == 1
    assert "### Moments\n\n- Odo died" in recap
