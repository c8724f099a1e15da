import io
import json

import pytest
from django.core.management import CommandError, call_command

from campaign.campaigns import create_campaign
from campaign.ledger import record_together
from campaign.models import Line
from campaign.rules import limits
from campaign.rules.actor import COMMAND_LINE

EVENING = [
    {"action": "place", "name": "Gate"},
    {"action": "place", "name": "Désirée’s [bold]Lair", "entrance": "secret"},
    {"action": "character", "name": "Ada", "at": "Gate"},
    {"action": "character", "name": "Bo", "at": "Gate"},
    {"action": "session"},
    {"action": "note", "id": "n", "text": "Rats \x1b[2J everywhere"},
    {"action": "session"},
    {"action": "move", "who": "Bo", "to": "desiree's [bold]lair"},
    {"action": "note", "text": "A plot", "gm_only": True},
]
LINES = "".join(json.dumps(action, ensure_ascii=False) + "\n" for action in EVENING)


def run(*arguments):
    out = io.StringIO()
    call_command(*arguments, stdout=out, stderr=io.StringIO())
    return out.getvalue()


@pytest.fixture
def record(db, tmp_path):
    run("new", "Isarn", "--game", "catacombs")

    def record(content):
        (file := tmp_path / "actions.jsonl").write_bytes(content)
        out = io.StringIO()
        try:
            call_command("record", "isarn", file, stdout=out)
        except CommandError as error:
            return [*map(json.loads, out.getvalue().splitlines()), str(error)]
        return [*map(json.loads, out.getvalue().splitlines())]

    return record


@pytest.fixture
def evening(record):
    record(LINES.encode())


@pytest.mark.parametrize(
    "saved",
    [
        LINES.encode(),
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.replace("\n", "\r").strip().encode(),
    ],
    ids=["plain", "notepad", "powershell", "carriage returns"],
)
def test_a_file_records_the_same_however_it_was_saved(record, saved):
    assert [reply["ok"] for reply in record(saved)] == [True] * len(EVENING)
    assert json.loads(run("state", "Isarn", "--json"))["characters"][1]["at"] == "Désirée’s [bold]Lair"


def test_a_json_array_over_several_lines_records_none_of_them_and_says_why(record):
    *replies, failure = record(b'[\n{"action": "note", "text": "One"},\n{"action": "note", "text": "Two"}\n]\n')
    assert [reply["ok"] for reply in replies] == [False]
    assert "Put each action on one line" in failure


def test_record_goes_on_after_a_refusal_with_one_reply_for_each_line(record):
    *replies, failure = record(b"nonsense\n\xff\n" + b"x" * limits.REQUEST_BYTES * 3 + b'\n{"action": "session"}\n')
    assert [reply.get("kind") for reply in replies] == ["invalid", "invalid", "invalid", None]
    assert failure == "3 actions were refused."


@pytest.mark.usefixtures("evening")
def test_state_is_readable_and_can_be_of_the_past_or_for_a_player():
    def bo_is_at(*options):
        return json.loads(run("state", "Isarn", "--json", *options))["characters"][1]["at"]

    assert "Désirée’s [bold]Lair" in run("state", "Isarn")
    assert (bo_is_at("--session", "1"), bo_is_at("--as-player", "ada")) == ("Gate", "a secret place")


@pytest.mark.usefixtures("evening")
def test_the_journal_is_filtered_keeps_secrets_and_sends_a_terminal_no_commands():
    (found,) = map(json.loads, run("journal", "Isarn", "--json", "--search", "RAT").splitlines())
    assert [found[key] for key in ("id", "session", "action", "retracted")] == ["n", 1, "note", False]
    assert "A plot" in run("journal", "Isarn", "--session", "2")
    for_ada = run("journal", "Isarn", "--as-player", "Ada")
    assert [text in for_ada for text in ("Rats", "\x1b", "plot", "Lair")] == [True, False, False, False]


@pytest.mark.usefixtures("evening")
def test_verify_fails_until_rebuild_has_run():
    Line.objects.filter(uid="n").update(session=9)
    with pytest.raises(CommandError, match="1 campaign has faults"):
        run("verify")
    run("rebuild", "Isarn")
    assert run("verify") == "Isarn: 9 entries, all in order.\n"


@pytest.mark.usefixtures("evening")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["new", "ISARN", "--game", "sewers"], "already a campaign"),
        (["new", " ", "--game", "sewers"], "blank"),
        (["state", "Isran"], "Did you mean “Isarn”"),
        (["state", "Isarn", "--session", "3"], "The latest is 2"),
        (["journal", "Isarn", "--as-player", "Gate"], "no character called"),
        (["record", "Isarn", "no-such-file"], "No such file"),
    ],
)
def test_a_mistake_is_named(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run(*arguments)


def test_campaigns_of_one_name_are_told_apart_by_their_addresses(db):
    _, second = create_campaign("The Deep", "catacombs"), create_campaign("The Deep", "sewers")
    with pytest.raises(CommandError, match=f"the-deep or {second.slug}"):
        run("state", "The Deep")
    assert json.loads(run("state", second.slug, "--json"))["game"] == "sewers"


def test_a_line_of_json_is_one_line_to_every_reader(record):
    text = "one\u2028two\x85three\x9b2J"
    record(json.dumps({"action": "note", "text": text}).encode())
    (line,) = run("journal", "Isarn", "--json").splitlines()
    assert (json.loads(line)["text"], line.isprintable()) == (text, True)


@pytest.mark.usefixtures("evening")
def test_the_journal_says_what_was_replaced_and_why_and_gives_the_id_that_undoes_it(record):
    mend = {
        "action": "amend",
        "id": "mend",
        "entry": "n",
        "note": "Misheard",
        "with": {"action": "note", "text": "Bats"},
    }
    record(json.dumps(mend).encode())
    told = run("journal", "Isarn", "--search", "bats")
    assert all(part in told for part in ("Amended by GM", "(mend)", "It read: “Rats", "Reason: Misheard"))


def test_the_journal_can_keep_to_the_notes_about_one_name(db):
    campaign = create_campaign("Notes", "catacombs")
    notes = [{"action": "note", "text": "[[Gate]] creaks."}, {"action": "note", "text": "Shy.", "about": "Bo"}]
    record_together(campaign, COMMAND_LINE, EVENING + notes)
    assert [json.loads(run("journal", "Notes", "--json", "--about", name))["text"] for name in ("gate", "Bo")] == [
        "Gate creaks.",
        "Shy.",
    ]
    assert "About: Bo" in run("journal", "Notes", "--about", "Bo")
    with pytest.raises(CommandError, match=r"no character, place or page called “Désirée’s .bold.Lair”.$"):
        run("journal", "Notes", "--about", "Désirée’s [bold]Lair", "--as-player", "Ada")


@pytest.mark.parametrize("game", ["catacombs", "sewers"])
def test_text_reads_on_the_command_line_as_it_does_anywhere(db, tmp_path, game):
    run("new", "Isarn", "--game", game)
    text = "Guido pays [[People/Ada|her]] 2d6*10 for [[Madame Sel]]. %%To [[The Guild]].%%"
    actions = [
        {"action": "character", "name": "Ada"},
        {"action": "character", "name": "Guido", "gm_only": True},
        {"action": "session", "title": "Ada and Guido"},
        {"action": "note", "text": text, "thread": True},
        {"action": "page", "name": "The Guild", "kind": "faction", "text": "Thieves.", "gm_only": True},
    ]
    (file := tmp_path / "actions.jsonl").write_text("\n".join(map(json.dumps, actions)))
    run("record", "isarn", file)
    read = "someone pays her 2d6*10 for Madame Sel."
    assert json.loads(run("journal", "isarn", "--json", "--as", "Ada", "--about", "madame sel"))["text"] == read
    assert "Session 1 began: Ada and someone" in run("journal", "isarn", "--as", "Ada")
    state = json.loads(run("state", "isarn", "--json", "--as", "Ada"))
    assert ([thread["text"] for thread in state["threads"]], state["pages"]) == ([read], [])
    with pytest.raises(CommandError, match="no character, place or page called “The Guild”"):
        run("journal", "isarn", "--as", "Ada", "--about", "The Guild")
    gms = [json.loads(line)["text"] for line in run("journal", "isarn", "--json", "--about", "The Guild").splitlines()]
    assert gms == ["Guido pays her 2d6*10 for Madame Sel. %%To The Guild.%%", "The Guild: Thieves."]


def test_state_sends_a_terminal_no_commands(db):
    thread = {"action": "note", "text": "Rats\x1b[2J\x9b2J?", "thread": True}
    record_together(create_campaign("Isarn", "catacombs"), COMMAND_LINE, [thread])
    assert [text in run("state", "Isarn") for text in ("Rats", "\x1b", "\x9b")] == [True, False, False]
