import pytest

from campaign.campaigns import create_campaign
from campaign.rules import limits
from tests.archive.stories import CANARY, do, seen_by_gm

NOTE = {"action": "note", "text": "Hello"}


def test_a_token_lists_and_opens_only_its_own_campaign(gm):
    create_campaign("Other", "sewers").members.create(user=gm.member.user, name="Gwen", role="gm")
    listed = gm.client.get("/api/campaigns").json()
    assert listed == [{"slug": "beneath-isarn", "name": "Beneath Isarn", "game": "catacombs", "role": "gm"}]
    other, absent = (gm.client.get(f"/api/campaigns/{slug}/state") for slug in ("other", "absent"))
    assert (other.status_code, other.content) == (404, absent.content)
    assert gm.client.post("/api/campaigns/other/actions", NOTE, content_type="application/json").status_code == 404


def test_state_is_what_the_command_line_prints_now_or_in_the_past(campaign, gm):
    assert gm.get("state").json() == seen_by_gm(campaign)["state"]
    assert gm.get("state", session=1).json()["characters"][1]["lost"] is False
    assert gm.get("state", entry="there").json()["characters"][0]["at"] == "Café Noël"
    assert "no-store" in gm.get("state")["Cache-Control"]


def test_there_is_no_state_for_a_session_that_has_not_begun(campaign, gm):
    reply = gm.get("state", session=99)
    assert (reply.status_code, reply.json()["message"]) == (422, "There is no session 99 yet. The latest is 2.")


def test_the_journal_gives_each_entry_once_while_others_are_added(campaign, gm):
    ids, query = [], {}
    while True:
        page = gm.get("journal", limit=4, **query).json()
        ids += [entry["id"] for entry in page["entries"]]
        if page["next"] is None:
            break
        query = {"cursor": page["next"]}
        do(campaign, "note", text="Meanwhile")
    assert ids == [line["id"] for line in seen_by_gm(campaign)["journal"]]
    assert gm.get("journal", cursor=ids[-1]).json() == {"entries": [], "next": None}


def test_the_journal_can_be_searched_narrowed_and_reversed(gm):
    def ids(**query):
        return [entry["id"] for entry in gm.get("journal", **query).json()["entries"]]

    assert ids(search="rumo") == ["rumour"]
    assert ids(session=1, order="newest", limit=3) == ["rumour", "villain", "back"]


def test_an_action_sent_twice_is_recorded_once_under_the_members_name(campaign, player):
    first, again = (player.post(NOTE | {"id": "n1"}) for _ in range(2))
    assert first.json() == again.json() == {"ok": True, "id": "n1", "result": {}}
    assert campaign.entries.get(uid="n1").author_name == "Pat"


@pytest.mark.parametrize(
    ("body", "status", "kind", "words"),
    [
        ({"action": "nite"}, 422, "invalid", "Did you mean"),
        ({"action": "trip", "who": "Amiel", "to": "Café Noël", "miles": 90, "total": 9}, 409, "objection", "across"),
        ({"action": "session"}, 403, "invalid", "GM"),
        ({"action": "place", "name": "Den", "gm_only": True}, 403, "invalid", "GM"),
        ("{", 422, "invalid", "not JSON"),
        ("[1]", 422, "invalid", "one JSON object"),
        ("[" * 5000, 422, "invalid", "nested"),
        (" " * (limits.REQUEST_BYTES + 1), 413, "invalid", "bytes"),
    ],
    ids=range(8),
)
def test_a_refusal_has_the_usual_reply_and_records_nothing(campaign, player, body, status, kind, words):
    reply = player.post(body)
    assert (reply.status_code, reply.json()["ok"], reply.json()["kind"]) == (status, False, kind)
    assert words in reply.json()["message"]
    assert campaign.entries.count() == campaign.head


@pytest.mark.parametrize(
    ("what", "query", "words"),
    [
        ("journal", {"limit": 0}, "limit"),
        ("journal", {"cursor": "\0"}, "no entry"),
        ("state", {"session": "x"}, "session"),
        ("state", {"session": 1, "entry": "there"}, "not both"),
    ],
)
def test_a_bad_parameter_is_named(gm, what, query, words):
    reply = gm.get(what, **query)
    assert reply.status_code == 422
    assert words in reply.json()["message"]


def test_a_players_replies_are_the_same_whatever_the_gm_records_in_secret(gm, player):
    def replies():
        calls = [("state", {}), ("state", {"entry": "new"}), ("journal", {}), ("journal", {"cursor": "new"})]
        return [player.get(what, **query).text for what, query in [*calls, ("journal", {"search": CANARY[:4]})]]

    before = replies()
    assert gm.post({"action": "character", "name": CANARY, "gm_only": True, "id": "new"}).json()["ok"]
    assert replies() == before
    assert CANARY not in str(before)
    assert "Hidden Vault" not in str(before)


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("get", "/api/nothing", 404),
        ("post", "/api/campaigns/", 404),
        ("get", "/api/", 404),
        ("put", "/api/campaigns", 405),
    ],
)
def test_a_wrong_path_or_method_is_refused_in_json_too(db, client, method, path, status):
    reply = getattr(client, method)(path)
    assert (reply.status_code, reply.json()["ok"], reply.json()["kind"]) == (status, False, "invalid")
