"""Whatever the bytes, the result is a preview: never a crash, and within bounds of time and memory."""

import io
import tracemalloc
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from campaign.campaigns import create_campaign
from campaign.exchange.imports.preview import Ask
from campaign.exchange.sheets.vocabulary import Vocabulary
from campaign.rules.game import all_games, get_game
from campaign.rules.refusals import Invalid
from tests.sheets.builders import delimited, grid, look_at, read, workbook

pytestmark = [pytest.mark.once, pytest.mark.long, pytest.mark.timeout(120)]
fuzz = settings(max_examples=80, suppress_health_check=list(HealthCheck))

MOST_MEMORY = 64 * 1024 * 1024
EXAMPLE = Vocabulary(get_game("catacombs")).hints.example
BOOK = workbook(["C2:C3"], Log=grid(EXAMPLE)[:4])
AWKWARD = [
    *("", "0", "-1", "1", "20", "2,5", "1e99", "9" * 40, "1/0", "٣", "²", "½", "NaN", "roll", "take 10", "1 2 3", "x"),
    *("03/04/2026", "31/2/26", "0000-00-00", "mar 99999999999", "1 may 2026 25:61", "Session 2", "ditto", "all", "&"),
    *(
        "Amiel",
        "Amiel & Brune",
        "Gate",
        "Stair",
        "Lost",
        "Cesspool",
        "arrived",
        "secret",
        "\u200b",
        "\u202e",
        "a" * 200,
    ),
]


def reads_or_refuses(data):
    tracemalloc.start()
    try:
        rows, _ = read(data)
        assert all(row.problem or row.session or row.request for row in rows)
    except (Invalid, Ask) as stopped:
        assert str(stopped)  # noqa: PT017
    finally:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < MOST_MEMORY


@st.composite
def spliced(draw, original, pieces):
    data = bytearray(original)
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data)))
        data[at : at + draw(st.integers(0, 8))] = draw(st.sampled_from(pieces) | st.binary(max_size=4))
    return bytes(data)


def repacked(part, content):
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(BOOK)) as old, zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, content if name == part else old.read(name))
    return data.getvalue()


TAB = "xl/worksheets/sheet1.xml"
TAB_XML = zipfile.ZipFile(io.BytesIO(BOOK)).read(TAB)


@fuzz
@given(st.binary(max_size=200) | spliced(EXAMPLE.encode(), [b'"', b"\n", b"\r", b",", b";", b"\t", b"\0", b"\xff\xfe"]))
def test_damaged_text_is_read_or_refused(data):
    reads_or_refuses(data)


@settings(fuzz, max_examples=30)
@given(spliced(BOOK, [b"PK"]) | spliced(TAB_XML, [b"9999", b"ZZ", b"-", b"<c/>"]).map(lambda xml: repacked(TAB, xml)))
def test_a_damaged_workbook_is_read_or_refused(data):
    reads_or_refuses(data)


def with_rows(rows):
    return repacked(TAB, TAB_XML.replace(b"</sheetData>", rows + b"</sheetData>"))


SMALL_BUT_VAST = {
    "a far row": lambda: with_rows(b'<row r="4000000000"><c r="A4000000000"><v>1</v></c></row>'),
    "a far row with no value": lambda: with_rows(b'<row r="1048576"/>'),
    "far columns": lambda: with_rows(b"".join(b'<row r="%d"><c r="XFD%d"/></row>' % (n, n) for n in range(9, 1000))),
    "a vast merge": lambda: repacked(TAB, TAB_XML.replace(b"C2:C3", b"A1:XFD1048576")),
    "entities": lambda: repacked(TAB, b'<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>' + TAB_XML),
    "one long line": lambda: b"Who,To\n" + b"," * 2_000_000,
    "one long cell": lambda: b'Who,To\n"' + b"a " * 1_000_000,
    "only line ends": lambda: b"Who,To\n" + b"\n" * 2_000_000 + b"a,b",
}


@pytest.mark.parametrize("case", SMALL_BUT_VAST)
def test_a_small_file_cannot_ask_for_a_vast_grid(case):
    reads_or_refuses(SMALL_BUT_VAST[case]())


@st.composite
def sheets(draw, vocabulary):
    """Mostly the right columns for an action, so that rows get as far as the rules."""
    actions = draw(st.lists(st.sampled_from(sorted(vocabulary.actions)), min_size=1, max_size=3))
    needed = {name for action in actions for name, field in vocabulary.actions[action].items() if field.required}
    header = sorted(needed | draw(st.sets(st.sampled_from(sorted(vocabulary.columns.keys() - {"action"})), max_size=3)))
    cell = st.sampled_from(AWKWARD) | st.sampled_from(["Amiel", "Gate", "Stair", "1", ""]) | st.text(max_size=5)
    return [["action", *header], *([action, *(draw(cell) for _ in header)] for action in actions)]


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.key)
def test_any_cells_give_a_preview_that_accounts_for_every_row(db, game):
    campaign = create_campaign("Fuzz", game.key)

    @fuzz
    @given(sheets(Vocabulary(game)))
    def previews(rows):
        shown = look_at(campaign, delimited(rows))
        played = sum(row[0] != "session" for row in rows[1:])  # A session that has begun already adds nothing.
        assert shown.refusal or shown.question or played <= shown.rows + shown.problems.count < len(rows)

    previews()
