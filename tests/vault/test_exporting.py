import re

import pytest

from campaign.campaigns import create_campaign
from tests.archive.files import archive_of, restored
from tests.vault.samples import VAULT, bring, descriptions, exported, gm, players, summaries, titles
from tests.vault.test_importing import do

SECRETS = ("Crypt", "Orsino", "watched", "traitor", "midsummer", "revenge", "Guido", "Hush", "Plot")
AWKWARD = ("CON", "Who? Me: *no*", "a/b", "A:B", "index", "Dr. No.", "Session 2", "火" * 100)


@pytest.fixture
def played(campaign):
    do(campaign, "character", name="Amiel")
    do(campaign, "character", name="Orsino", gm_only=True)
    for name in ("Old Mill", "Gate"):
        do(campaign, "place", name=name)
    do(campaign, "place", name="Crypt", entrance="secret", note="Hush, a bolt hole.")
    bring(campaign, VAULT, public=["."])
    do(campaign, "session", title="To the Crypt %%Hush%%")
    trip = {"who": ["Amiel"], "from": "Old Mill", "outcome": "arrived"}
    do(campaign, "trip", **trip, to="Gate", note="Easy. %%Hush, never closed")
    do(campaign, "note", text="Then %%Hush again, [[Crypt]]%% we saw Orsino near [[Crypt|a door]].")
    do(campaign, "trip", **trip, to="Crypt", gm_only=True, overrule="Hush")
    do(campaign, "note", text="Hush.\n\nHush, at length. <!-- Hush", gm_only=True)
    do(campaign, "page", name="Madame Sel", text="Hush: a spy.", aliases=["Sel", "Hush Sel"], gm_only=True)
    do(campaign, "page", name="Crypt", text="Hush, it is damp.")
    do(campaign, "note", text="Hush, an ambuscade.", preparation=True)
    do(campaign, "page", name="Coven", text="Thirteen.")
    do(campaign, "page", name="Circle", text="Hush, poisoners.", gm_only=True)
    do(campaign, "page", name="Coven", text="Hush, twelve.", gm_only=True)
    do(campaign, "merge", name="Circle", into="Coven")
    for name in AWKWARD:
        do(campaign, "page", name=name, text=f"| Who |\n|---|\n| [[Madame Sel\\|her]] |\n\nAbout {name}")
    return campaign


def test_every_name_is_legal_and_distinct_and_every_link_leads_to_a_file(played):
    files = exported(gm(played))
    stems = [name.rpartition("/")[2].removesuffix(".md") for name in files]
    assert len({stem.casefold() for stem in stems}) == len(stems)
    assert not [s for s in stems if re.search(r'[<>:"\\|?*#]|[. ]$|^con$', s, re.I) or len(s.encode()) > 200]
    assert {*re.findall(r"\[\[([^\]|\\]+)", "".join(files.values()))} == set(stems) - {"Isarn index"}
    assert "previous: '[[Session 2]]'\nnext: '[[Session 11]]'" in files["Sessions/Session 10.md"]
    assert re.search(r"^\| \[\[.*\]\] – \[\[.*\]\] \| 1 \|", files["Characters/Amiel.md"], re.MULTILINE)
    assert "| [[Madame Sel\\|her]] |" in files["Pages/CON_.md"]


def test_the_players_copy_has_no_trace_of_a_secret(played):
    assert not [word for word in SECRETS if word in str(exported(players(played)))]


def test_out_and_in_again_loses_no_word_and_keeps_every_secret(played):
    again = create_campaign("Again", "sewers")
    preview = bring(again, exported(gm(played)), public=["."])
    assert preview.batch

    def words(viewer):
        return {
            word for item in viewer.journal.all() for each in item.readings for word in re.findall(r"\w+", each.written)
        }

    def seen(viewer):
        return str([exported(viewer), [item.report() for item in viewer.journal.all()], viewer.report()])

    assert words(gm(played)) <= words(gm(again))
    assert [word for word in SECRETS if word in seen(gm(again))] == list(SECRETS)
    assert not [word for word in SECRETS if word in seen(players(again))]
    assert descriptions(players(played)).items() <= descriptions(players(again)).items() | {
        ("Old Mill", "It still turns.\n\nplan.png")
    }
    assert titles(players(again)) == titles(players(played))
    assert "We met the widow again." in dict(summaries(players(again)))[10]


@pytest.mark.parametrize("reader", [gm, players])
def test_sent_back_to_its_own_campaign_it_adds_only_what_has_been_edited(played, reader):
    files = {name: text.replace("\n", "\r\n") for name, text in exported(reader(played)).items()}
    do(played, "page", name="Coven", text="Fourteen now.")
    preview = bring(played, files, public=["."])
    assert (preview.is_readable, preview.batch) == (True, "")

    before = summaries(gm(played)), descriptions(gm(played))
    assert bring(played, files | {"Places/Gate.md": files["Places/Gate.md"] + "It creaks."}).rows == 1
    assert summaries(gm(played)) == before[0]
    [(name, text)] = descriptions(gm(played)).items() - before[1].items()
    assert (name, text.endswith("It creaks."), "wellworn" in text) == ("Gate", True, False)


def test_a_campaign_restored_from_an_older_archive_gains_the_words_written_since(played):
    older = restored(archive_of(played))
    do(played, "page", name="Lost Bell", text="It rings at low water.")
    bring(older, exported(gm(played)))
    assert descriptions(gm(older))["Lost Bell"] == "It rings at low water."


def test_a_session_has_its_private_title_and_a_summary_that_was_written_later(campaign):
    bring(campaign, VAULT)
    do(campaign, "note", text="Looking back.", summary=True, for_session=2)
    own, theirs = exported(gm(campaign)), exported(players(campaign))
    assert "- [[Session 2]]: %%Low Water%%" in own["Isarn index.md"]
    assert "Low Water" not in str(theirs)
    for files in (own, theirs):
        assert [name for name, text in files.items() if "\nLooking back." in text] == ["Sessions/Session 2.md"]


def test_a_character_in_the_sewers_has_a_table_too(sewers):
    do(sewers, "character", name="Odo")
    assert re.search(r"\| Stench \|.*\n\| --- ", exported(players(sewers))["Characters/Odo.md"])


def test_a_merged_page_has_both_descriptions(campaign):
    do(campaign, "page", name="Mil", text="Damp. %%Haunted.%%")
    do(campaign, "page", name="Mill", text="Tall.")
    do(campaign, "merge", name="Mil", into="Mill")
    assert exported(gm(campaign))["Pages/Mill.md"].endswith("\nTall.\n\nDamp. %%Haunted.%%\n")
    assert exported(players(campaign))["Pages/Mill.md"].endswith("\nTall.\n\nDamp.\n")


def test_preparation_is_under_the_session_that_it_is_for(campaign):
    def holding():
        return [name for name, text in exported(gm(campaign)).items() if "> A riot." in text]

    do(campaign, "session", number=1)
    do(campaign, "note", text="A riot.", preparation=True, for_session=2)
    assert holding() == ["Sessions/Session 2 preparation.md"]
    again = create_campaign("Again", "sewers")
    bring(again, exported(gm(campaign)), public=["."])
    (prepared,) = gm(again).journal.filed()
    assert (gm(again).state.session, prepared.filed_under, prepared.role) == (1, 2, "preparation")
    assert "A riot." in prepared.text
    assert "preparation" not in str(exported(players(campaign))).lower()
    do(campaign, "session", number=2)
    assert holding() == ["Sessions/Session 2.md"]
