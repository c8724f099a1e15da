"""`{% shared %}` saves work, and never changes what is drawn."""

from types import SimpleNamespace

import pytest
from django.template import Context, Engine, engines
from django.utils.safestring import mark_safe

from campaign.ledger import record
from campaign.models import Campaign
from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from campaign.viewer import Viewer
from tracker.web import fragments
from tracker.web.together import drawing_together


@pytest.fixture
def draw(rf):
    def draw(source, *contexts, address="/"):
        template = engines["django"].from_string(source)
        alone = [template.render(context, rf.get(address)) for context in contexts]
        with drawing_together():
            together = [template.render(context, rf.get(address)) for context in contexts]
        return alone, together

    return draw


def test_it_is_drawn_once_for_equal_values_and_only_while_pages_are_pushed(draw):
    contexts = [{"word": ["a"], "unread": number, "campaign": Campaign(slug="x", head=number)} for number in range(2)]
    alone, together = draw("{% shared %}{{ word.0 }}{{ campaign.slug }}{% new_entry_id %}{% endshared %}", *contexts)
    assert (len(set(alone)), len(set(together))) == (2, 1)


@pytest.mark.parametrize(
    ("inside", "first", "second"),
    [
        ("{{ a }}", {"a": "<"}, {"a": mark_safe("<")}),
        ("{{ a }}", {"a": None}, {}),
        ("{{ a }}", {"a": 1}, {"a": True}),
        ("{{ a }}", {"a": 10**30}, {"a": 10**31}),
        ("{% if a %}{{ b }}{% endif %}", {"a": 0, "b": 1}, {"a": 1, "b": 2}),
        ("{{ a.b }}", {"a": SimpleNamespace(b=1)}, {"a": SimpleNamespace(b=2)}),
        ("{{ a.name }}", {"a": Campaign(name="One")}, {"a": Campaign(name="Two")}),
        ("{{ a }}", {"a": Campaign(name="One")}, {"a": Campaign(name="Two")}),
        ("{% if a %}Yes{% endif %}", {"a": Campaign()}, {"a": None}),
        ("{% shared %}{{ a.name }}{% endshared %}", {"a": Campaign(name="One")}, {"a": Campaign(name="Two")}),
        ('{% include "play/standing.html" %}', {"standing": ["One"]}, {"standing": ["Two"]}),
    ],
)
def test_it_is_drawn_again_when_anything_that_it_reads_differs(draw, inside, first, second):
    alone, together = draw(f"{{% shared %}}{inside}{{% endshared %}}", first, second, first)
    assert together == alone
    assert alone[0] != alone[1]


def test_an_outer_part_knows_what_an_inner_one_read_even_if_that_was_not_drawn_again(draw):
    source = "{% shared %}{{ a }}{% shared %}{{ b }}{% endshared %}{% endshared %}"
    assert draw(source, {"a": 1, "b": 1}, {"a": 2, "b": 1}, {"a": 2, "b": 2})[1] == ["11", "21", "22"]


@pytest.mark.parametrize(("length", "drawings"), [(10, 1), (fragments.LONGEST_KEPT, 2)])
def test_a_long_part_is_shared_at_a_table_but_only_a_short_one_is_kept_for_its_next_entry(length, drawings):
    template, drawn = engines["django"].from_string("{% shared %}{{ a }}{% new_entry_id %}{% endshared %}"), set()
    for _entry in range(2):
        with drawing_together():
            drawn |= {template.render({"a": "a" * length}) for _screen in range(2)}
    assert len(drawn) == drawings


def test_it_may_use_the_loop_around_it(draw):
    inside = "{{ forloop.counter }}{% for _ in 'a' %}{{ forloop.parentloop.last }}{% endfor %}"
    source = f"{{% for _ in 'ab' %}}{{% shared %}}{inside}{{% endshared %}}{{% endfor %}}"
    assert draw(source, {})[1] == ["1False2True"]


@pytest.mark.parametrize(
    ("inside", "change"),
    [
        ("{{ item.text }}", {"action": "rename", "name": "Amiel", "to": "Amielle"}),
        ("{{ item.text }}", {"action": "merge", "name": "Amiel", "into": "Brune"}),
        ("{{ item.text }}", {"action": "amend", "entry": "n", "with": {"action": "note", "text": "Other words"}}),
        ("{{ item.retracted }}", {"action": "retract", "entry": "n"}),
        ("{{ item.thread }}", {"action": "close", "entry": "n"}),
        ("{{ item.timing }}", {"action": "insert", "before": "n", "with": {"action": "clock", "at": "1 Arodus 4723"}}),
    ],
)
def test_a_line_of_the_journal_is_drawn_again_only_when_something_changes_it(draw, campaign, inside, change):
    def line():
        return {"item": Viewer.of(campaign, COMMAND_LINE).journal.get("n")}

    record(campaign, COMMAND_LINE, {"action": "note", "id": "n", "text": "Who is [[Amiel]]?", "thread": True})
    first = line()
    record(campaign, COMMAND_LINE, {"action": "note", "text": "Drip."})
    same = line()
    record(campaign, COMMAND_LINE, change)
    alone, together = draw(f"{{% shared %}}{inside}|{{% new_entry_id %}}{{% endshared %}}", first, same, line())
    assert together[0] == together[1]
    assert together[0].split("|")[0] != together[2].split("|")[0] == alone[2].split("|")[0]


def test_a_line_of_the_journal_is_not_shared_between_the_gm_and_the_table(draw, campaign):
    entry = record(campaign, COMMAND_LINE, {"action": "note", "text": "Drip."}).id
    lines = [{"item": Viewer.of(campaign, actor).journal.get(entry)} for actor in (COMMAND_LINE, ONLOOKER)]
    assert draw("{% shared %}{{ item.revision }}{% endshared %}", *lines)[1] == [entry, ""]


def test_a_part_for_an_audience_is_drawn_once_for_it_and_anew_for_another(draw, campaign):
    viewers = [Viewer.of(campaign, actor) for actor in (ONLOOKER, ONLOOKER, COMMAND_LINE)]
    source = "{% once_for_each_audience %}{% new_entry_id %}{% endonce %}"
    alone, (first, second, gms) = draw(source, *({"viewer": viewer} for viewer in viewers))
    assert len(set(alone)) == 3
    assert first == second != gms


@pytest.mark.parametrize(
    "source",
    [
        "{% url 'join' word %}",
        "{% url 'join' word as found %}{{ found }} {{ found|length }}",
        "{% url 'join' token=word %}",
        "{% autoescape off %}{% url 'join' word %}{% endautoescape %}",
        "{% url 'nowhere' word as found %}[{{ found }}]",
    ],
)
def test_a_remembered_address_is_the_one_that_django_gives(source):
    for word in ("a'b&c", "a'b&c", 1, True, "é"):
        ours = engines["django"].from_string(source).render({"word": word})
        assert ours == Engine().from_string(source).render(Context({"word": word}))


def test_an_included_template_is_remembered_only_where_its_name_is_quoted():
    template = engines["django"].from_string(
        '{% include "play/standing.html" with standing=lines %}|{% include name %}'
    )
    drawn = [
        template.render({"lines": [word], "name": name}).split("|")
        for word, name in (("One", "components/mark.html"), ("Two", "live/behind.html"))
    ]
    assert [("One" in first, "Two" in first, "Catching up" in second) for first, second in drawn] == [
        (True, False, False),
        (False, True, True),
    ]
