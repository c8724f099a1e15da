import pytest

from campaign.rules.refusals import Invalid
from campaign.search import Filters
from tests.support.stories import request

NOTES = {
    "accents": "Désirée met the CAFÉ owner at l’église",
    "percent": 'A 100% "safe" way',
    "underscore": "snake_case",
    "greek": "Ἀθῆναι ΟΔΟΣ",
    "cyrillic": "Подземелье",
    "han": "地下墓地の入口",
    "hindi": "सुरंग में",
}


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("desir", ["accents"]),
        ("café OWN", ["accents"]),
        ("l'egl", ["accents"]),
        ("siree", []),
        ("cafe safe", []),
        ("%", ["percent"]),
        ('"', ["percent"]),
        ("_", ["underscore"]),
        ("s_fe", []),
        ("' OR 1=1 --", []),
        ("αθην οδος", ["greek"]),
        ("ПОДЗЕМ", ["cyrillic"]),
        ("墓地", ["han"]),
        ("सुरं", ["hindi"]),
        ("...", []),
        ("\0\ud800", []),
        ("wel", ["well", "nine"]),
    ],
    ids=ascii,
)
def test_search_matches_the_beginnings_of_words_in_any_script(story, search, found):
    for uid, text in NOTES.items():
        story.do("note", id=uid, text=text)
    assert story.ids(search=search) == found


def test_search_follows_renames_and_amendments(story):
    story.do("note", id="n", text="Rats")
    story.do("amend", entry="n", with_=request("note", text="Bats"))
    story.do("rename", id="renaming", name="Well", to="Cistern")
    found = [story.ids(search=word) for word in ("rats", "bats", "well", "cist")]
    assert found == [[], ["n"], ["well", "nine", "renaming"], ["well", "nine", "renaming"]]


def test_a_search_past_the_limit_is_refused(story):
    with pytest.raises(Invalid, match="at most 200"):
        story.ids(search="a" * 201)


def test_a_count_links_to_exactly_the_entries_that_make_it_up(story):
    trip = {"from_": "Gate", "to": "Well", "outcome": "arrived"}
    story.do("place", name="Wel")
    story.do("trip", id="typo", who="Ada", **trip | {"to": "Wel"})
    story.do("merge", name="Wel", into="Well")
    story.do("trip", id="struck", who="Ada", **trip)
    story.do("retract", entry="struck")
    story.do("trip", who="Bo", **trip)
    story.do("rulings", id="ruling", credit="navigator")
    story.do("trip", id="led", who=["Bo", "Ada"], **trip)
    story.do("trip", who="Ada", **trip | {"outcome": "lost"})
    counted = {"character": story.id("Ada"), "path": (story.id("Gate"), story.id("Well")), "counted": True}
    assert (story.ids(**counted), story.trips("Ada")) == (["nine", "typo"], 10)
    story.do("retract", entry="ruling")
    assert (story.ids(**counted), story.trips("Ada")) == (["nine", "typo", "led"], 11)


def test_filters_narrow_each_other(story):
    story.do("session")
    story.do("move", id="walk", who="Ada", to="Well")
    ada = story.id("Ada")
    assert story.ids(character=ada) == ["ada", "nine", "walk"]
    assert story.ids(character=ada, session=2) == story.ids(place=story.id("Well"), kind="move") == ["walk"]


@pytest.mark.parametrize(
    "filters", [Filters(), Filters(kind="note"), Filters(search="rat", kind="note"), Filters(session=1)]
)
def test_each_entry_appears_once_while_others_are_added(story, filters):
    ada = story.player("Ada")
    for number in range(30):
        story.do("note", text="Rat" if number % 5 == 0 else "Bat", gm_only=number % 2 == 1)
    expected, read, after = [told.id for told in story.viewer(ada).journal.all(filters)], [], None
    while after or not read:
        page = story.viewer(ada).journal.page(filters, after=after, size=2)
        read, after = read + [told.id for told in page.lines], page.next
        story.do("note", text="Rat, later")
    assert read == expected[::-1]


def test_the_past_is_the_corrected_story_to_that_point(story):
    story.do("session", number=5)
    story.do("trip", id="tenth", who="Ada", to="Well", outcome="arrived")
    story.do("amend", entry="nine", with_=request("tally", who="Ada", from_="Gate", to="Well", trips=3))
    now, ada = story.viewer(), story.id("Ada")
    pasts = [now.at_session(0), now.at_session(4), now.before("tenth"), now.after("tenth")]
    assert [sum(past.state.characters[ada].trips.values()) for past in pasts] == [0, 3, 3, 4]
    assert now.at_session(4).journal.page().lines[0].id == "nine"


def test_a_name_that_is_all_punctuation_can_be_searched_for(story):
    story.do("character", id="stranger", name="???")
    story.do("note", text="Who was that?")
    assert story.ids(search="???") == ["stranger"]


def test_only_the_gm_finds_a_struck_out_place_by_its_name(story):
    story.do("place", id="vault", name="Zyx Vault", entrance="secret")
    story.do("retract", entry="vault")
    assert (story.ids(search="zyx vau"), story.ids(by=story.player("Ada"), search="zyx")) == (["vault"], [])


@pytest.mark.parametrize("search", ['"Old Baths"', "“old baths”", "'Old Baths'", "Ada & Bo baths", "Ada + Bo, (Old)"])
def test_quotes_and_joining_signs_do_not_stop_a_search(story, search):
    story.do("place", name="Old Baths")
    story.do("move", id="walk", who=["Ada", "Bo"], to="Old Baths")
    assert story.ids(search=search)[-1] == "walk"


def test_an_entry_is_found_by_the_game_date_that_it_shows_to_that_reader(story):
    story.do("clock", at="1 Rova 4723 09:00")
    story.do("note", id="early", text="Rats")
    story.do("wait", id="hidden", until="12 Rova 4723 09:00", gm_only=True)
    story.do("note", id="late", text="Rats")
    dates = ("1 Rova 4723", "12 rova", "12 Rova 4723, 09:00", "rats rova")

    def found(**by):
        return [story.ids(search=date, kind="note", **by) for date in dates]

    assert found() == [["early"], ["late"], ["late"], ["early", "late"]]
    assert found(by=story.player("Ada")) == [["early", "late"], [], [], ["early", "late"]]
    story.do("retract", entry="hidden")
    assert found()[:2] == [["early", "late"], []]
