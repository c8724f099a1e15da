import pytest
from bs4 import BeautifulSoup

from campaign.rules.links import Linker, typed_today
from campaign.rules.names import mint
from campaign.rules.secret_passages import closed, without_secrets
from campaign.rules.state import State
from campaign.rules.text import Reader, boxes, flipped

MILL, GATE, DEN, GUIDO = mint("place", "mill"), mint("place", "gate"), mint("place", "den"), mint("character", "guido")
TABLE = State()
TABLE.call(MILL, "Mill")
TABLE.call(GATE, '*Gate* <b>"')
GM = TABLE.copy()
GM.call(DEN, "Viper Den")
GM.call(GUIDO, "Guido")


def stored(typed):
    return Linker(TABLE, GM).stored(typed)


def read(typed, most=None, *, gm=False):
    return Reader(GM if gm else TABLE, privy=gm).read(stored(typed), most)


def html_of(typed, *, gm=False):
    return read(typed, gm=gm).html(lambda link: f"/{link.subject or 'page'}/")


def test_notes_are_markdown():
    assert (
        html_of("**Beware**\nthe\n\n- rats") == "<p><strong>Beware</strong><br>\nthe</p>\n<ul>\n<li>rats</li>\n</ul>\n"
    )


def test_html_in_a_note_stays_text():
    assert html_of("<script>go()</script>") == "<p>&lt;script&gt;go()&lt;/script&gt;</p>\n"


@pytest.mark.parametrize("address", ["javascript:go()", "data:image/png;base64,AA", "file:///notes", "steam:run"])
def test_a_link_goes_only_to_the_web_or_to_mail(address):
    assert "href" not in html_of(f"[here]({address})")


def test_a_picture_becomes_a_link_and_loads_nothing():
    html = html_of("![map](https://example.org/map.png)")
    assert "<img" not in html
    assert '<a href="https://example.org/map.png" rel="noopener noreferrer nofollow">map</a>' in html


def test_a_notes_heading_is_not_one_of_the_pages():
    assert html_of("# Loot") == '<p class="display">Loot</p>'


def test_an_aligned_table_brings_no_style_that_the_content_policy_would_refuse():
    html = html_of("| Gold |\n|--:|\n| 40 |")
    assert "<td>40</td>" in html
    assert "style" not in html


def test_a_mention_is_a_link_whose_name_stays_text():
    assert html_of(f"At **[[{GATE}]]**(ish)") == (
        f'<p>At <strong><a href="/{GATE}/">*Gate* &lt;b&gt;&quot;</a></strong>(ish)</p>\n'
    )


@pytest.mark.parametrize("note", ["`[[p1]]`", "```\n[[p1]]\n```", '[a](https://example.org "[[p1]]")'])
def test_where_there_can_be_no_link_a_mention_is_its_name(note):
    page = BeautifulSoup(html_of(note.replace("p1", GATE)), "html.parser")
    assert (page.a["title"] if page.a else page.text.strip()) == TABLE.name(GATE)


@pytest.mark.parametrize(
    "note",
    [
        "|a" * 2500 + "\n" + "|-" * 2500 + "\n" + "x\n" * 5000,
        ("|a" * 150 + "\n" + "|-" * 150 + "\n" + "x\n" * 400 + "\n") * 13,
        ("|a" * 150 + "\r" + "|-" * 150 + "\r" + "x\r" * 400 + "\r") * 13,
        "[a]: https://example.org/" + "y" * 10_000 + "\n\n" + "[a] " * 2400,
    ],
    ids=["one wide table", "many tables", "old line ends", "one address for many links"],
)
def test_what_is_drawn_is_in_proportion_to_what_was_written(note):
    assert len(note) / 2 < len(html_of(note)) < 10 * len(note)


def test_a_long_table_whose_cells_are_all_written_is_still_a_table():
    assert html_of("|a|b|\n|-|-|\n" + "|1|2|\n" * 3000).count("<td>") == 6000


@pytest.mark.parametrize("depth", range(1, 15))
@pytest.mark.parametrize("mark", ["> ", "- ", "> - "])
def test_no_word_is_lost_however_deep_it_lies(mark, depth):
    html = html_of(f"{mark * depth}rats")
    assert "rats" in html
    if depth <= {"> ": 10, "- ": 5, "> - ": 3}[mark]:
        assert html.count("<blockquote>") + html.count("<li>") == depth * mark.count(" ")


@pytest.mark.parametrize("name", ["Mill", "mill", "Places/Mill", "Places/Mill/index", "Mill#Loft", "Mill.md"])
def test_every_spelling_of_a_link_leads_to_the_place(name):
    assert html_of(f"[[{name}]]") == f'<p><a href="/{MILL}/">Mill</a></p>\n'


def test_a_link_keeps_its_own_words_in_a_table_and_through_a_rename():
    text, renamed = stored("|a|\n|-|\n|[[Mill\\|the old mill]]|"), GM.copy()
    renamed.call(MILL, "Ruin")
    assert '<td><a href="/x">the old mill</a></td>' in Reader(renamed).read(text).html(lambda link: "/x")
    assert typed_today(text, renamed) == "|a|\n|-|\n|[[Ruin\\|the old mill]]|"


def test_a_name_that_is_nobodys_is_a_link_and_a_picture_is_its_name():
    assert html_of("[[Madame Sel]] ![[plan.png]]") == '<p><a href="/page/">Madame Sel</a> plan.png</p>\n'


@pytest.mark.parametrize("typed", ["2d6*10 gp and 3d6*10 sp", "[GM]: Roll!", "[Ana]: 17", "\tIndented", "Go![Ana]"])
def test_no_character_is_lost(typed):
    assert html_of(typed) == f"<p>{typed.strip()}</p>\n"


def test_front_matter_is_no_heading_and_no_gist():
    text = "---\ntags: loot\n---\nGold"
    assert "display" not in html_of(text)
    assert read(text).gist == "Gold"


def test_a_callout_has_its_title():
    page = BeautifulSoup(html_of("> [!warning] Deep *water*\n> Mind it."), "html.parser")
    assert [each.text for each in page.select(".callout-warning p")] == ["Deep water", "Mind it."]


def test_a_box_is_flipped_where_it_was_drawn():
    text = "```\n- [ ] not one\n```\n- [x] rope\n\n> [!secret]\n> - [ ] poison\n\n- [ ] oil [ ]"
    assert boxes(text) == [True, False, False]
    assert html_of(text, gm=True).count("<input") == 3
    assert flipped(flipped(text, 0), 2) == text.replace("[x] rope", "[ ] rope").replace("[ ] oil", "[x] oil")


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("a %%x%% b", "a b"),
        ("a <!-- x -->.", "a."),
        ("%%x%% a", "a"),
        ("a %%x\n\nb", "a"),
        ("a <!-- x %% y", "a"),
        ("a\n%%x%%\nb", "a\nb"),
        ("a\n\n%%x%%\n\n%%y%%\n\nb", "a\n\nb"),
        ("- a\n- %%x%%\n- b", "- a\n- b"),
        ("- a\n- [ ] %%x%%", "- a"),
        ("# %%x%%\na", "a"),
        ("- %%x%% a", "- a"),
        ("> a\n> %%x%%\n> b", "> a\n> b"),
        ("`a %%x%% b`", "`a b`"),
        ("a\n\n> [!SECRET]- x\n> x\n>\n> x\nx\n\nb", "a\n\nb"),
        ("> a\n> > [!secret]\n> > x\n>\n> b", "> a\n>\n> b"),
        ("- a\n- > [!secret] x\n  > x\n- b", "- a\n- b"),
        ("> [!secret]\n> x\n---\na", "---\na"),
        ("> [!secret]\r> x\r\ra", "a"),
        ("> [!secret] %%\n\nx%% a", "a"),
    ],
)
def test_a_secret_passage_leaves_no_gap(typed, left):
    assert without_secrets(typed) == left
    assert "x" in read(typed, gm=True).written


@pytest.mark.parametrize(
    ("typed", "heard"),
    [
        ("[[Viper Den|a cellar]] and [[guido]]", "a secret place and someone"),
        (
            "viper den’s door, VIPER\nDEN, _Viper Den_",
            "a secret place’s door, a secret place, _a secret place_",
        ),
        ("Guido's, guido, Guidon, a viper. Den", "someone's, guido, Guidon, a viper. Den"),
        ("## The viper\n\nDen of thieves", "## The viper\n\nDen of thieves"),
        ("\\Guido of the \\viper den", "Guido of the viper den"),
        ("[[Mill|where Guido hides]] ![[Guido.png]]", "where someone hides someone.png"),
        ("`Guido` [a](https://example.org/Guido)", "`someone` [a](https://example.org/someone)"),
    ],
)
def test_a_hidden_name_is_masked_however_it_is_typed(typed, heard):
    assert read(typed).written == heard
    assert stored(typed_today(stored(typed), GM)) == stored(stored(typed)) == stored(typed)


@pytest.mark.parametrize("unclosed", ["a %%x", "a <!-- x"])
def test_a_secret_that_is_never_closed_does_not_run_on_into_the_next_text(unclosed):
    assert without_secrets(f"{closed(unclosed)}\n\nb %%x%% <!-- x --> c") == "a\n\nb c"


def test_a_passage_is_the_paragraph_or_item_that_holds_the_link():
    text = "Dawn.\n\n- rope\n- the [[Mill]] burns\n\n%%Truly:\n\n[[Mill]] is a front.\n\nHush.%%"
    heard, known = ([each.html() for each in read(text, gm=gm).passages(lambda link: True)] for gm in (False, True))
    assert heard == known[:1] == ["<p>the Mill burns</p>\n"]
    assert "secret-passage" in known[1]


def test_only_the_secret_words_are_marked_as_secret_for_the_gm():
    page = BeautifulSoup(html_of("Open %%hush [[Mill]]%% and open.\n\nStill open.", gm=True), "html.parser")
    assert [each.text for each in page.select(".secret-passage")] == ["hush ", "Mill"]


def test_a_cut_counts_only_what_is_read():
    assert (
        read("%%" + "x" * 99 + "%% At [[Viper Den|" + "y" * 99 + "]] by night", 20).written == "At a secret place by…"
    )


@pytest.mark.parametrize("typed", ["**Viper** Den", "Viper **Den**", "**Viper Den**"])
def test_emphasis_inside_a_hidden_name_is_kept_whole(typed):
    assert html_of(typed) == "<p><strong>a secret place</strong></p>\n"


def test_a_mention_in_a_table_is_its_whole_row():
    table = read("| Who | Owes |\n|---|---|\n| [[Madame Sel]] | 20 gp %%and her soul%% |\n| Otho | 1 gp |")
    assert [each.written for each in table.passages(lambda link: True)] == ["Madame Sel · 20 gp"]


def test_only_so_many_boxes_are_buttons_and_all_are_drawn():
    html = read("- [ ] rope\n" * 600).html(box=lambda index, ticked: "<button>")
    assert (html.count("<button>"), html.count("<input")) == (500, 100)
