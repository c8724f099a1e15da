import pytest

from tracker.history.markup import html_of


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
