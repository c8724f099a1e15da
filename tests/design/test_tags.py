import re
from types import SimpleNamespace

import pytest
from django import forms
from django.conf import settings
from django.template import Context, Template
from django.urls import NoReverseMatch

from tracker.web import errors
from tracker.web.design import ICONS


def test_the_icons_that_are_vendored_are_those_that_the_pages_name():
    templates = "".join(path.read_text("utf-8") for path in (settings.ASSETS_DIR / "templates").rglob("*.html"))
    named = re.findall(r'{% (?:icon|nav_link "[^"]+" "[^"]+") "([\w-]+)"', templates)
    for pair in re.findall(r'{% icon [\w.]+\|yesno:"([^"]+)"', templates):
        named += pair.split(",")
    assert {*named, *errors.ICONS.values()} == set(ICONS)


def test_a_game_needs_neither_a_theme_nor_links_of_its_own():
    assert Template('{% theme "chess" %}{% game_include "chess" "nav.html" %}').render(Context()) == ""
    assert "css/themes/sewers.css" in Template('{% theme "sewers" %}').render(Context())


def test_an_error_is_tied_to_its_field_and_stays_text():
    class Trip(forms.Form):
        route = forms.ChoiceField(choices=[("public", "Public")], widget=forms.RadioSelect)

    drawn = Trip({"route": "<b>"}).render()
    assert 'aria-describedby="id_route_error"' in drawn
    assert 'id="id_route_error"' in drawn
    assert "&lt;b&gt;" in drawn


def link(route, path):
    context = {"campaign": SimpleNamespace(slug="isarn"), "request": SimpleNamespace(path=path), "route": route}
    return Template('{% nav_link route "Here" "dices" %}').render(Context(context))


def test_a_link_to_no_route_fails_loudly():
    with pytest.raises(NoReverseMatch):
        link("jurnal", "/c/isarn/")


@pytest.mark.parametrize(
    ("path", "tabs"), [("", ["dashboard"]), ("act/trip/", ["dashboard"]), ("journal/x/", ["journal"]), ("export/", [])]
)
def test_a_tab_is_current_on_its_own_pages_alone(path, tabs):
    assert [tab for tab in ("dashboard", "journal") if "aria-current" in link(tab, f"/c/isarn/{path}")] == tabs
