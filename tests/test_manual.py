"""Every relative link in the Markdown files leads to a file, and to a heading in it."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
MARKDOWN = MarkdownIt().enable("table").use(anchors_plugin, max_level=6)


def attributes(page, name):
    return re.findall(f'<[^>]* (?:{name})="([^"]*)"', MARKDOWN.render(page.read_text(encoding="utf-8")))


def resolves(page, address):
    link = urlsplit(address)
    if link.scheme:
        return True
    target = page.parent / link.path if link.path else page
    return target.exists() and (not link.fragment or link.fragment in attributes(target, "id"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_resolves(page):
    assert [address for address in attributes(page, "href|src") if not resolves(page, address)] == []
