"""A page for any name."""

import io
import json

import pytest
from django.core.management import call_command

from campaign.exchange.exports.markdown import write_recap
from campaign.exchange.worlds import start_from
from campaign.pages import Pages
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.refusals import Invalid
from campaign.search import Filters
from campaign.viewer import Viewer
from tests.history.pages import Page
from tests.history.test_notes import follow, part
from tracker.api.tokens import make_token


def page(story, name, by=None, **query):
    return story.page("page", by=by, name=name, **query)


def refusal(story, action, **fields):
    with pytest.raises(Invalid) as refused:
        story.do(action, **fields)
    return refused.value.message


@pytest.mark.parametrize("game", ["story", "sewers"])
def test_a_linked_name_has_a_page_of_its_description_and_then_each_passage(request, game):
    story = request.getfixturevalue(game)
    first = story.viewer().state.session
    story.do("note", id="met", text="It rained.\n\nWe met [[Madame Sel]].\n\nWe left.")
    story.do("session", note="[[madame sel|She]] is back.")
    opened = follow(story.page("entry", "met"), "Madame Sel")
    written = follow(opened, "Describe").send("/page/", text="Sells **salt**.", kind="person", aliases_typed="Sel")
    story.do("note", text="[[Sel]] lied.")

    assert "Sells salt." in part(written, "#description")
    seen = page(story, "SEL", by=story.as_player)
    assert part(seen, "h1") == "Madame Sel"
    assert part(seen, "#notes .prose") == "We met Madame Sel. She is back. Sel lied."
    assert f"Session {first} ·" in part(seen, "#notes li:first-child")
    assert story.viewer().report()["pages"] == [{"name": "Madame Sel", "kind": "person"}]
    assert "salt" not in repr(story.viewer().state)
    assert len(story.page("journal", q="salt", by=story.as_player).entries) == 1


def test_the_latest_text_stands_and_the_past_keeps_its_own(story):
    story.do("page", id="old", name="Guild", text="Led by [[Otho]].", kind="faction")
    story.do("session")
    story.do("page", id="new", name="guild", text="Leaderless.")
    story.do("page", name="Guild", text="A front.", gm_only=True)
    story.do("page", name="Guild", aliases=["The Firm"])

    assert part(page(story, "Guild"), "#description .prose") == "Leaderless. A front."
    assert part(page(story, "Guild", by=story.as_player), "#description .prose") == "Leaderless."
    assert part(page(story, "The Firm", session=5), "#description .prose") == "Led by Otho."
    assert "Nothing had been said" in page(story, "Guild", session=2).text
    assert "Guild" not in part(story.page("pages", session=2), "#pages")
    assert not part(page(story, "Otho"), "#notes")
    story.do("retract", entry="new")
    assert "Led by Otho. Session 5 · The page of Guild" in part(page(story, "Otho"), "#notes")
    story.do("hide", entry="old")
    assert not part(page(story, "Guild", by=story.as_player), "#description .prose")


def test_a_page_is_renamed_merged_and_taken_over_with_its_mentions(story):
    story.do("note", id="a", text="[[Mil]] one, [[Mil|the wheel]].")
    story.do("note", text="[[Watermill]] two.")
    story.do("page", name="Watermill", text="Damp.")
    story.do("rename", name="mil", to="Mill")
    assert story.told("a").text == "Mill one, the wheel."
    story.do("merge", name="Watermill", into="Mill")
    story.do("place", name="Mill")
    story.do("rename", name="Mill", to="Granary")

    opened = page(story, "Mil")
    assert opened.response.wsgi_request.path == story.url("place", story.id("Granary"))
    assert part(opened, "#description .prose") == "Damp."
    assert part(opened, "#notes .prose") == "Granary one, the wheel. Granary two."
    assert opened.text.count("Granary two.") == 1
    assert story.viewer().report()["pages"] == [{"name": "Granary", "kind": ""}]
    assert not story.viewer().journal.count_disputed(1)


def test_a_renamed_pages_old_entries_read_and_are_found_by_the_name_that_their_reader_knows(story):
    def found(words, reader=None):
        return {item.id for item in story.viewer(reader).journal.all(Filters(search=words))}

    story.do("page", id="described", name="Sell", text="A widow.")
    story.do("note", id="linked", text="We met [[Sell]], or [[Salt]].")
    story.do("merge", id="merged", name="Salt", into="Sell")
    story.do("rename", name="Sell", to="Madame Vasse")
    assert story.told("described").text == "Madame Vasse: A widow."
    assert "Madame Vasse: A widow." in story.page("entry", "described").text
    assert story.told("merged").text == "Salt proved to be Madame Vasse."
    assert found("vasse", story.player) >= {"described", "linked"}
    story.do("rename", name="Madame Vasse", to="The Viper", gm_only=True)
    assert story.viewer(story.player).journal.get("described").text == "Madame Vasse: A widow."
    assert found("viper") >= {"described", "linked"}
    assert not found("viper", story.player)


def test_renaming_a_page_that_the_players_have_not_heard_of_tells_them_nothing(story):
    story.do("note", text="[[The traitor]] waits.", gm_only=True)
    follow(follow(page(story, "The traitor"), "Edit"), "Rename").send("/rename/", to="The turncoat")
    assert story.viewer().journal.latest(1)[0].action == "rename"
    assert story.viewer().journal.latest(1)[0].gm_only


def test_a_page_is_renamed_merged_and_corrected_from_its_forms(story):
    story.do("note", text="[[Sell]] and [[the widow]].")
    story.do("page", id="d", name="Sell", text="Of [[Haven]].", kind="person", aliases=["Salt"])
    renamed = follow(follow(page(story, "Sell"), "Edit"), "Rename").send("/rename/", to="Sel")
    assert part(renamed, "h1") == "Sel"
    merged = follow(follow(page(story, "the widow"), "Edit"), "Merge").send("/merge/", into="Sel")
    assert part(merged, "#notes .prose") == "Sel and Sel."
    form = story.page("amend", "d")
    assert form.form()["values"]["text"] == ["Of [[Haven]]."]
    form.send(text="Of [[Sanctum]].").confirm()
    assert part(page(story, "Salt"), "#description .prose") == "Of Sanctum."
    assert story.viewer().report()["pages"] == [{"name": "Sel", "kind": "person"}]


def test_what_cannot_be_a_pages_name_is_refused(story, monkeypatch):
    story.do("page", name="Guild", aliases=["Firm"])
    assert "no character or place" in refusal(story, "rename", name="Nobody", to="Somebody")
    assert "already leads to Haven" in refusal(story, "rename", name="Guild", to="Haven")
    assert "already leads to Guild" in refusal(story, "page", name="Cult", aliases=["firm"])
    assert "only a page" in refusal(story, "merge", name="Haven", into="Guild")
    assert "Only the GM" in refusal(story, "page", by=story.player, name="Guild", text="Mine")
    monkeypatch.setattr("campaign.rules.limits.PAGES", 1)
    assert "at most 1 described pages" in refusal(story, "page", name="Cult")
    story.do("page", name="Guild", text="Still editable.")


def seen_by_the_player(story):
    asked = [("pages", {}), ("page-names", {}), ("pages", {"q": "den"}), ("journal", {"q": "venom"})]
    asked += [("page", {"name": name}) for name in ("Den", "Nest", "Cult", "Coven", "Asp", "Guild", "Adder")]
    pages = [story.page(route, by=story.as_player, **query) for route, query in asked]
    return [(each.status, part(each, "main") or each.html) for each in pages], story.viewer(story.player).report()


def test_no_secret_changes_a_players_pages(story):
    story.do("note", by=story.player, text="Is there a [[Den]], or a [[Nest]]? Ask the [[Guild]].")
    story.do("page", name="Guild", text="Honest.")
    before = seen_by_the_player(story)
    story.do("place", name="Den", gm_only=True)
    story.do("page", name="Den", text="Venom of the [[Guild]].", aliases=["Nest"], gm_only=True)
    story.do("page", name="Cult", text="Venom.", kind="faction", gm_only=True)
    story.do("page", name="Guild", text="Venom.", kind="front", aliases=["Adder"], gm_only=True)
    story.do("note", text="[[Asp]] runs the [[Guild]].", gm_only=True)
    story.do("rename", name="Cult", to="Coven")
    story.do("merge", name="Asp", into="Coven")
    assert seen_by_the_player(story) == before
    assert "have not heard" in page(story, "Asp").text
    assert "have not heard" not in page(story, "Guild").text


def test_a_secret_place_keeps_its_description_and_leaves_its_name_an_unknown_one(story):
    story.do("note", by=story.player, text="Is there a [[Den]]? Ask the [[Guild]]. %%Or [[Asp]].%%")
    story.do("note", text="Hm. %%[[Cult]]%%")
    before = seen_by_the_player(story)
    story.do("place", name="Den", entrance="secret")
    story.do("page", name="Den", text="Venom of the [[Guild]] and the [[Coven]].", aliases=["Nest"])
    assert seen_by_the_player(story)[0] == before[0]
    assert story.viewer(story.player).report()["pages"] == []
    assert (page(story, "Asp", by=story.as_player).status, page(story, "Cult", by=story.as_player).status) == (200, 404)
    story.do("discover", who="Amiel", place="Den")
    assert "Venom" in part(page(story, "Nest", by=story.as_player), "#description")


def test_the_list_has_every_name_by_kind_and_a_few_letters_find_one(story):
    assert story.page("more").link(href=story.url("pages")) is None
    story.do("note", text="[[Émile Roux]] joined the [[Guild]].")
    story.do("page", name="Guild", kind="faction", aliases=["The Firm"])
    assert story.page("more").link(href=story.url("pages"))
    listed = "Character Amiel Brune Faction Guild Place Haven Quarry Sanctum Others Émile Roux"
    assert part(story.page("pages", by=story.as_player), "#pages section") == listed
    assert part(story.page("pages", q="firm"), "#pages li") == "Guild"
    assert part(story.page("pages", q="emi"), "#pages li") == "Émile Roux"
    assert json.loads(story.page("page-names").html)["names"] == [
        [n, False] for n in ("Émile Roux", "Guild", "The Firm")
    ]


def test_mentions_are_paged(story):
    for number in range(23):
        story.do("note", text=f"[[Otho]] {number}.")
    first = page(story, "Otho")
    assert (
        part(first.open(first.link(rel="next").removesuffix("#notes")), "#notes .prose") == "Otho 20. Otho 21. Otho 22."
    )
    assert part(page(story, "Otho", latest=1), "#notes .prose").startswith("Otho 22. Otho 21.")


def test_programs_ask_about_any_name(story, client):
    story.do("note", id="a", text="[[Otho]] waits.")
    story.do("session", id="b", note="Ask [[Otho]].")
    story.do("page", id="c", name="Otho", text="Tall.")
    story.do("note", text="[[Asp]]", gm_only=True)
    out = io.StringIO()
    call_command("journal", story.campaign.slug, about="otho", json=True, stdout=out)
    told = [json.loads(line) for line in out.getvalue().splitlines()]
    assert [each["id"] for each in told] == ["a", "b", "c"]
    assert told[-1]["text"] == "Otho: Tall."

    headers = {"Authorization": f"Bearer {make_token(story.player, 'Mine')}"}
    otho, asp, nobody = (
        client.get(story.url("api:read_journal"), {"about": name}, headers=headers) for name in ("Otho", "Asp", "Axp")
    )
    assert [each["id"] for each in otho.json()["entries"]] == ["a", "b", "c"]
    assert (asp.status_code, asp.content.replace(b"Asp", b"Axp")) == (nobody.status_code, nobody.content)


def test_another_gms_edit_is_shown_and_nothing_typed_is_lost(story):
    story.do("page", name="Guild", text="First.")
    form = story.page("act", "page", name="Guild")
    story.do("page", name="Guild", text="Theirs.", kind="faction")
    asked = form.send("/page/", text="Mine.")
    assert (asked.status, asked.form("/page/")["values"]["text"]) == (409, ["Mine."])
    assert "What it says now Theirs." in asked.text
    asked.send("/page/")
    assert part(page(story, "Guild"), "#description .prose") == "Mine."
    assert story.viewer().report()["pages"] == [{"name": "Guild", "kind": "faction"}]
    story.page("act", "page", name="Guild").send("/page/", text="", kind="")
    assert not part(page(story, "Guild"), "#description .prose")
    assert story.viewer().report()["pages"] == [{"name": "Guild", "kind": ""}]


def test_a_form_says_what_the_players_will_read_only_if_that_differs(story):
    story.do("place", name="Viper Den", gm_only=True)

    def reading(action, **sent):
        return Page(story.as_gm.post(story.url("reading", action), sent, headers={"HX-Request": "true"})).text

    assert reading("note", text="In the viper den. %%Trap.%%").endswith("will read In a secret place.")
    assert reading("note", text="The Viper Den is wet.").endswith("will read A secret place is wet.")
    assert reading("trip", note="Past Viper Den").endswith("will read Past a secret place")
    assert reading("note", text="At [[Haven]].") == reading("note", text="Viper Den", gm_only="on") == ""
    assert reading("note", text="At [[Haven]].", preview="text") == "At Haven."


def test_the_gm_ticks_a_box_with_one_tap(story):
    story.do("page", id="jobs", name="Jobs", text="- [ ] Rope\n- [ ] Oil for [[Amiel]]")
    rope, oil = (form for form in page(story, "Jobs").forms if form["action"].endswith("/amend/"))
    for form in (oil, rope):
        story.as_gm.post(form["action"], form["values"])
    assert story.told("jobs").text == "Jobs: - [x] Rope\n- [x] Oil for Amiel"
    assert not [form for form in page(story, "Jobs", by=story.as_player).forms if "/amend/" in form["action"]]
    assert story.as_player.post(oil["action"], oil["values"]).status_code == 403

    story.do("amend", entry="jobs", with_={"action": "page", "name": "Jobs", "text": "- [ ] New\n- [ ] Rope"})
    assert "edited since" in Page(story.as_gm.post(oil["action"], oil["values"] | {"entry_id": "again"})).text


def test_a_recap_names_what_was_described_and_the_markdown_export_ends_with_the_descriptions(story):
    story.do("page", name="Guild", text="Old.")
    story.do("page", name="Guild", text="New.")
    story.do("page", name="Cult", text="Hush.", gm_only=True)
    out = io.BytesIO()
    write_recap(story.viewer(story.player), None, out)
    assert out.getvalue().decode().endswith("- Guild was described.\n\n## Pages\n\n### Guild\n\n> New.\n")


def test_a_copied_world_has_the_descriptions_but_for_its_characters(story):
    story.do("page", name="Guild", text="Old.")
    story.do("page", name="Guild", text="Of [[Haven]] and [[Amiel]].", kind="faction", aliases=["Firm"])
    story.do("page", name="Guild", text="A front.", kind="front", gm_only=True)
    story.do("page", name="Haven", text="Dry.")
    story.do("page", name="Amiel", text="Tall.")
    viewer = Viewer.of(start_from(story.viewer().campaign, "Again"), COMMAND_LINE)
    pages = Pages(viewer)
    public, secret, _ = pages.descriptions(pages.called("Firm"))
    assert (public.text, secret.text) == ("Guild: Of Haven and Amiel.", "Guild: A front.")
    assert pages.descriptions(pages.called("Haven")).public.text == "Haven: Dry."
    assert viewer.as_the_table().report()["pages"] == [
        {"name": "Guild", "kind": "faction"},
        {"name": "Haven", "kind": ""},
    ]


@pytest.mark.parametrize("places", [(), ("Mill",), ("Mil", "Mill")])
def test_a_merge_keeps_both_descriptions_on_the_page_and_neither_ones_drafts_or_secrets(story, places):
    story.do("page", name="Mil", text="A draft.")
    story.do("page", name="Mil", text="Damp. %%Haunted.%%")
    story.do("page", name="Mil", text="Rats.", gm_only=True)
    story.do("page", name="Mill", text="Tall.")
    story.do("page", name="Mill", text="Gold.", gm_only=True)
    for name in places:
        story.do("place", name=name)
    story.do("merge", name="Mil", into="Mill")

    def read(member=None):
        pages = Pages(story.viewer(member))
        mill = pages.called("Mill")
        items = [*filter(None, pages.descriptions(mill)[:2]), *(each.item for each in pages.mentions(mill).passages)]
        return sorted(item.reading().written for item in items)

    assert read() == ["Damp. %%Haunted.%%", "Gold.", "Rats.", "Tall."]
    assert read(story.player) == ["Damp.", "Tall."]


def test_a_mention_is_dated_by_the_session_that_it_is_for(story):
    story.do("note", text="A fire at the [[Mill]].", preparation=True, for_session=9)
    assert part(page(story, "Mill"), "#notes .byline").startswith("Session 9 ")


def test_an_encounters_mention_has_its_words_once(story):
    story.do("encounter", who="Amiel", text="Rats from the [[Mill]].")
    seen = page(story, "Mill")
    assert part(seen, "#notes .prose") == "Rats from the Mill."
    assert part(seen, "#notes .byline > a:first-child").endswith("· Amiel had an encounter.")
