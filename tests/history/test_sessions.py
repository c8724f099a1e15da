from tracker.history import sessions


def test_the_list_pages_through_every_session_newest_first(story, monkeypatch):
    monkeypatch.setattr(sessions, "SESSIONS_LISTED", 3)
    first = story.page("sessions")
    pages = [first, first.open(first.link(rel="next"))]
    assert [
        [link["aria-label"] for link in page.links if "/sessions/" in link["href"] and "aria-label" in link]
        for page in pages
    ] == [
        ["Session 5: Still Down There", "Session 4", "Session 3"],
        ["Session 2: The Way Home", "Session 1: First Steps", "Before the first session"],
    ]


def test_a_session_has_its_title_dates_notes_recap_and_entries(story):
    page = story.page("session", 1, by=story.as_player)
    for words in ("First Steps", "6 March 2026", "3 Pharast", "Amiel and Brune went from Haven to Sanctum."):
        assert words in page.text
    assert "<strong>ferryman</strong>" in page.html
    assert page.entries == ["one", "tally", "ninth", "rumour"]


def test_a_session_links_to_its_neighbours_across_skipped_numbers(story):
    story.do("session", number=9)
    page = story.page("session", 5)
    assert (page.link(rel="prev"), page.link(rel="next")) == (story.url("session", 4), story.url("session", 9))
    assert story.page("session", 7).status == 404


def test_a_note_added_to_an_old_session_goes_at_its_end(story):
    page = story.page("session", 2)
    forgotten = next(link["href"] for link in page.links if link["href"].endswith("/insert/"))
    page.open(f"{forgotten}?action=note").send(text="Rain").confirm()
    assert story.page("session", 2).entries[:2] == ["two", "tenth"]
    assert "Rain" in story.page("session", 2).text


def test_a_printed_session_has_its_recap_and_every_entry(story):
    text = story.page("print-session", 2).text
    assert "Amiel wore in the path" in text
    assert "Beat DC 27 by 1" in text


def test_the_printed_campaign_runs_from_the_start(story):
    text = story.page("print-campaign").text
    order = ["Before the first session", "Session 1: First Steps", "ferryman", "Session 5: Still Down There"]
    assert sorted(order, key=text.index) == order


def test_paper_has_secrets_only_when_a_gm_asks_for_them(story):
    story.do("note", text="The ferryman is the villain", gm_only=True)
    assert "villain" not in story.page("print-campaign").text
    assert "villain" in story.page("print-campaign", secrets=1).text
    assert "villain" not in story.page("print-campaign", secrets=1, by=story.as_player).text


def test_a_campaign_with_no_sessions_says_what_to_do(blank):
    assert "No sessions yet" in blank.page("sessions").text
    assert "nothing to print" in blank.page("print-campaign").text


def test_printing_is_paged_by_its_prose_and_leaves_nothing_out(story):
    marks = [f"Mark{number}x" for number in range(12)]
    for mark in marks:
        story.do("note", text=f"{mark} {'drip ' * 3900}")
    pages = [story.page("print-campaign")]
    while onward := [link["href"] for link in pages[-1].links if link.get("rel") == "next"]:
        pages.append(pages[-1].open(onward[0]))
    assert [sum(page.text.count(mark) for page in pages) for mark in marks] == [1] * len(marks)
    assert max(page.text.count("drip") for page in pages) < 7 * 3900
    assert "Session 5" in pages[-1].text
    assert "(continued)" in pages[-1].text
