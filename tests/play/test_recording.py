import pytest

from tests.play.isarn import PARTY
from tests.play.visitor import words

IN_PLACE = {"HX-Request": "true", "HX-Target": "outcome"}


def test_the_result_is_told_with_an_undo_that_takes_it_back(isarn, gm):
    gm.open("act/move/").press("Record", who=["Amiel"], to="Sanctum")
    assert "Amiel walked to Sanctum." in gm.text("#outcome")
    gm.press("Undo")
    assert "Taken back: Amiel walked to Sanctum." in gm.text("#outcome")
    assert isarn.character("Amiel")["at"] == "Haven"


def test_a_player_undoes_their_own_entry(isarn, pat):
    pat.open("act/move/").press("Record", to="Sanctum").press("Undo")
    assert isarn.character("Amiel")["at"] == "Haven"


def test_a_form_sent_twice_records_once_and_two_forms_record_twice(isarn, gm):
    before = isarn.entries
    sent = gm.open("act/note/").filled("Record", text="Rats.")
    assert "Rats." in gm.send(*sent).send(*sent).text("#outcome")
    assert isarn.entries == before + 1
    gm.open("act/note/").press("Record", text="Rats.")
    assert isarn.entries == before + 2


def test_a_used_form_with_other_words_is_refused_once_and_can_then_be_sent(isarn, gm):
    address, data = gm.open("act/note/").filled("Record", text="First.")
    gm.send(address, data).send(address, data | {"text": ["Second."]})
    assert (gm.status, isarn.last.text) == (422, "First.")
    gm.press("Record")
    assert isarn.last.text == "Second."


def test_the_result_carries_reminders_marked_as_core_rules(gm):
    gm.open("act/trip/", to="Sanctum").press("Record", miles="6", total="30", pace="Hustle")
    assert "Pathfinder core Hustling past one hour" in gm.text("#outcome")


def test_an_objection_is_quoted_and_the_gm_overrules_it_with_a_reason(isarn, gm):
    before = isarn.entries
    gm.open("act/trip/", to="Sanctum").press("Record", miles="12", total="40", note="A long day")
    assert (gm.status, gm.text("blockquote")) == (422, "The catacombs are only 9 miles across.")
    assert (gm.value("miles"), gm.value("note")) == (["12"], ["A long day"])
    gm.press("Record it anyway")
    assert "Give a reason" in gm.text("#id_overrule_error")
    assert isarn.entries == before
    gm.press("Record it anyway", overrule="They doubled back")
    assert (isarn.last.overrule, isarn.last.note) == ("They doubled back", "A long day")


def test_taking_ten_survives_an_objection(isarn, gm):
    gm.open("act/trip/", to="Sanctum").press("Take 10", miles="12").press("Record it anyway", overrule="Yes")
    assert isarn.last.play.result["total"] == 18


def test_a_player_cannot_overrule_or_keep_a_secret(isarn, pat):
    before = isarn.entries
    address, data = pat.open("act/trip/", to="Sanctum").filled("Record", miles="12", total="40")
    assert "ask the GM" in pat.send(address, data).text()
    assert "Record it anyway" not in pat.text()
    assert "Only the GM can overrule" in pat.send(address, data | {"overrule": "Please"}).text()
    assert "Only the GM can make an entry GM-only" in pat.send(address, data | {"gm_only": "on"}).text()
    assert isarn.entries == before


def test_a_player_is_offered_only_what_is_theirs_to_record(isarn, pat):
    assert "Take bearings" in pat.open("act/").text()
    assert "Cave in" not in pat.text()
    assert pat.open("act/collapse/").status == 403
    assert pat.open("act/nonsense/").status == 404
    isarn.campaign.players_may_record = False
    isarn.campaign.save(update_fields=["players_may_record"])
    assert pat.send(f"{pat.home}act/note/", {"text": "Hello"}).status == 403
    assert not pat.open().page.select("main a[href*='/act/']")


def test_a_held_roll_is_unseen_until_it_is_shown_and_revealed(isarn, gm, pat):
    gm.open("act/trip/", to="Sanctum").press("Record", miles="2", total="3", gm_only=True)
    assert "GM-only" in gm.text("#outcome")
    assert "Lost" not in pat.open().text()
    gm.open(gm.page.select_one("#outcome a[href*=reveal]")["href"])
    assert "got Lost" in gm.text(".going-out")
    assert "Lost" not in pat.open().text()
    gm.press("Reveal")
    assert "Lost: Amiel and Brune" in pat.open().text()


def test_a_hidden_name_is_refused_with_an_offer_to_reveal_it(isarn, gm, pat):
    isarn.do("place", name="Crypt", gm_only=True)
    isarn.do("character", name="Ghoul", gm_only=True)
    gm.open("act/move/").press("Record", who=["Ghoul"], to="Crypt")
    assert "Ghoul is hidden from the players" in gm.text()
    gm.press("Reveal Ghoul and record")
    assert "Ghoul" not in pat.open().text(), "Nothing is revealed until all of it can be recorded"
    gm.press("Reveal Crypt and record")
    assert "Ghoul walked to Crypt." in pat.open().text()


@pytest.mark.parametrize("named_since", [False, True])
def test_undo_hides_again_what_was_revealed_for_the_entry(isarn, gm, pat, named_since):
    isarn.do("place", name="Crypt", gm_only=True)
    isarn.do("character", name="Ghoul", gm_only=True)
    gm.open("act/move/").press("Record", who=["Ghoul"], to="Crypt")
    gm.press("Reveal Ghoul and record").press("Reveal Crypt and record")
    if named_since:
        isarn.do("move", who="Amiel", to="Crypt")
    assert "Taken back" in gm.press("Undo").text("#outcome")
    seen = pat.open("journal/").text()
    assert ("Ghoul" in seen, "Crypt" in seen) == (False, named_since)


def test_revealing_someone_in_order_to_record_keeps_their_note_the_gms(isarn, gm, pat):
    isarn.do("character", id="guido", name="Guido", gm_only=True, note="A traitor.\n\n%%Paid%% by the Duke.")
    isarn.do("note", text="Guido watches.")
    gm.open("act/move/").press("Record", who=["Guido"], to="Sanctum")
    assert "where it is now masked, in note" in gm.text()
    assert "Guido" in gm.text(".going-out")
    assert "traitor" not in gm.text(".going-out")
    gm.press("Reveal Guido and record")
    assert "Guido walked" in pat.open("journal/").text()
    for word in ("traitor", "Paid", "Duke"):
        assert word not in pat.open("journal/guido/").text()
        assert not pat.open("journal/", q=word).page.select("[id^=entry-]")
        assert word in gm.open("journal/guido/").text()


def test_a_reveal_shows_the_note_and_the_ending_that_go_with_it_and_asks_again_if_they_change(isarn, gm, pat):
    isarn.do("note", id="plot", text="A plot. %%The Duke's.%%", note="Aside", thread=True, gm_only=True)
    isarn.do("close", entry="plot")
    shown = gm.open("act/reveal/", entry="plot").text(".going-out")
    assert all(words in shown for words in ("A plot.", "Aside", "A thread was closed"))
    assert "Duke" not in shown
    sent = gm.filled("Reveal")
    isarn.do("amend", entry="plot", with_={"action": "note", "text": "A worse plot.", "thread": True})
    assert "A worse plot." in gm.send(*sent).text(".going-out")
    assert "plot" not in pat.open("journal/").text()


def test_a_changed_dc_is_asked_about_before_recording(isarn, gm):
    sent = gm.open("act/trip/", to="Sanctum", miles=2).filled("Record", total="18")
    isarn.do("place", name="Sanctum", entrance="obscure")
    before = isarn.entries
    gm.send(*sent)
    assert (gm.status, isarn.entries) == (409, before)
    assert "You were shown: DC 17, from Haven. As things stand: DC 27, from Haven." in gm.text()
    gm.press("Record it as things stand")
    assert isarn.character("Amiel")["lost"]


def test_a_trip_that_someone_else_has_just_logged_is_asked_about(isarn, gm, pat):
    form = {"who": PARTY, "from_": "Haven", "to": "Sanctum", "miles": 2}
    first, second = (each.open("act/trip/", **form).filled("Record", total="20") for each in (pat, gm))
    assert pat.send(*first).send(*first).status == 200
    assert "though Amiel is at Sanctum" in gm.send(*second).text()
    assert isarn.character("Amiel")["paths"][0]["trips"] == 1


def test_an_entry_that_changes_nothing_shown_asks_nothing(isarn, gm):
    sent = gm.open("act/trip/", to="Sanctum", miles=2).filled("Record", total="18")
    isarn.do("note", text="Meanwhile")
    assert "Beat DC 17 by 1" in gm.send(*sent).text("#outcome")


def test_a_button_is_answered_in_place_and_asks_only_for_what_is_wrong(isarn, gm):
    isarn.trip(total=1)
    gm.send(*gm.open().filled("Take bearings", who="Brune", total="lots"), **IN_PLACE)
    assert gm.status == 422
    assert [each["name"] for each in gm.page.select("input:not([type=hidden])")] == ["total"]
    gm.send(*gm.filled("Record", total="16"), **IN_PLACE)
    assert "Brune took bearings with 16" in gm.text(".sheet")
    assert "recorded" in gm.response["HX-Trigger"]


def test_a_button_that_names_someone_hidden_can_record_without_revealing_them(isarn, gm, pat):
    isarn.do("character", name="Ghoul", gm_only=True)
    gm.send(*gm.open("act/move/").filled("Record", who=["Ghoul"], to="Sanctum"), **IN_PLACE)
    gm.send(*gm.filled("Record it as GM-only"), **IN_PLACE)
    assert "Ghoul walked to Sanctum" in gm.text(".sheet")
    assert "Ghoul" not in pat.open("journal/").text()


@pytest.mark.parametrize("elsewhere", ["https://example.org/", "//example.org/", "/c/isarn/\nX: y", "/account/"])
def test_next_leads_only_within_the_campaign(gm, elsewhere):
    address, data = gm.open("act/note/").filled("Record", text="Hi", next=elsewhere)
    assert gm.client.post(address, data)["Location"].startswith(f"{gm.home}?did=")


def test_a_player_learns_nothing_from_asking_for_the_result_of_a_secret(isarn, pat):
    secret = isarn.do("note", text="The chandler lies", gm_only=True)
    assert pat.open(did=secret.id).text("#outcome") == pat.open(did="nothing").text("#outcome") == ""


@pytest.mark.parametrize("mended", ["m", "mmm"])
def test_a_sending_that_a_mended_one_has_overtaken_is_refused(isarn, gm, mended):
    address, late = gm.open("act/note/").filled("Record", text="Rtas.")
    (first,) = late["entry_id"]
    gm.send(address, late | {"entry_id": first + mended, "text": "Rats.", "replaces": first})
    assert "mended and sent again" in gm.send(address, late).text()
    assert isarn.last.text == "Rats."


@pytest.mark.parametrize("secret", ["%%A trap.%%", "<!-- A trap.", "> [!secret]\n> A trap."])
@pytest.mark.parametrize("words", ["", "It is dry.\n\n"])
@pytest.mark.parametrize(
    "entry", [{"action": "note"}, {"action": "page", "name": "Mill"}, {"action": "encounter", "who": "Amiel"}]
)
def test_a_result_keeps_its_secret_passages_folded(isarn, gm, entry, words, secret):
    fields = dict(entry)
    isarn.do(fields.pop("action"), id="told", text=words + secret, **fields)
    shown = gm.open(did="told").text("#outcome .stack > p")
    assert ("trap" in shown, shown.endswith(words.strip() or "…")) == (False, True)
    assert "A trap." in gm.text("#outcome details:not([open])")


def in_the_open(visitor, entry, **query):
    sheet = visitor.open(did=entry.id, **query).page.select_one("#outcome")
    for folded in sheet.select("details:not([open])"):
        folded.extract()
    return words(sheet)


def test_the_result_of_a_gm_only_entry_is_folded(isarn, gm):
    held = isarn.trip(gm_only=True)
    assert in_the_open(gm, held) == "Recorded. Undo Reveal Something happens Dismiss"
    assert "Sanctum" in gm.open(did=held.id).text("#outcome")
    assert in_the_open(gm, isarn.do("undo", entry=held.id), **{"as": "undo", "of": held.id}) == "Taken back. Dismiss"


def test_what_a_public_trip_does_behind_the_screen_is_folded(isarn, gm):
    isarn.do("clock", at="1 Arodus 4723 20:00")
    isarn.do("deadline", name="The raid", at="20:10", gm_only=True)
    isarn.do("deadline", name="The bell %%of doom%%", at="20:10")
    isarn.do("house_rules", encounters=[{"route": "public", "chance": 100, "list": ["Ghouls"]}])
    isarn.do("note", text="> [!secrets]\n> [[Sanctum]] is mined.")
    trip, secrets = isarn.trip(), ("raid", "doom", "Ghouls", "mined")
    assert all(each in gm.open(did=trip.id).text("#outcome") for each in secrets)
    assert [each for each in (*secrets, "Beat DC") if each in in_the_open(gm, trip)] == ["Beat DC"]


def test_a_callout_in_a_thread_is_folded_when_that_is_closed(isarn, gm):
    closed = isarn.do("close", entry=isarn.do("note", text="Who told?\n> [!secret] Nan did", thread=True).id)
    assert in_the_open(gm, closed) == "A thread was closed: Who told? Undo Dismiss"
    assert "Nan did" in gm.open(did=closed.id).text("#outcome")
