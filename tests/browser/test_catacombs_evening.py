"""An evening in the catacombs, with every tap counted."""

from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from tests.play.isarn import PARTY, Isarn
from tests.support.pages import INSECURE_HOST, PHONE, assert_sound

COUNT_TAPS = (
    """addEventListener("pointerdown", () => sessionStorage.taps = Number(sessionStorage.taps ?? 0) + 1, true)"""
)


@contextmanager
def within_taps(page, most):
    page.evaluate("sessionStorage.taps = 0")
    yield
    assert 0 < int(page.evaluate("sessionStorage.taps")) <= most


def sit_down(open_page, url, member, **options):
    page = open_page(url, user=member.user, **options)
    page.add_init_script(COUNT_TAPS)
    page.goto(f"/c/{member.campaign.slug}/")
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def told(page, words):
    expect(page.locator("#outcome")).to_contain_text(words)


def test_a_gm_runs_an_evening_on_a_laptop(live_url, open_page):
    isarn = Isarn(opening=[])
    page = sit_down(open_page, live_url, isarn.gm)
    assert_sound(page)
    page.get_by_label("Place", exact=True).fill("Haven")
    press(page, "Add the place")
    expect(page.get_by_text("They start at Haven.")).to_be_visible()
    for name, bonus in (("Amiel", "8"), ("Brune", "1")):
        page.get_by_label("Character", exact=True).fill(name)
        page.get_by_label("Survival bonus").fill(bonus)
        press(page, "Add the character")
        expect(page.locator("#whereabouts")).to_contain_text(name)
    press(page, "Start session 1")
    expect(page.locator("h1")).to_have_text("Session 1")

    with within_taps(page, 6):
        follow(page, "New trip")
        page.get_by_label("To", exact=True).fill("Lily's Sanctum")
        page.get_by_label("Logical", exact=True).check()
        page.get_by_label("Illicit").check()
        page.get_by_label("Passes under the Kantele").check()
        page.get_by_label("Miles").fill("2.5")
        expect(page.locator("#forecast dd")).to_have_text(["32", "0%", "3 h 20 min"])
        assert_sound(page)
        page.get_by_label("Total").fill("33")
        press(page, "Record")
        told(page, "Beat DC 32 by 1: quarter speed, 3 h 20 min.")

    with within_taps(page, 2):
        follow(page, "Lily's Sanctum to Haven")
        expect(page.get_by_label("Total")).to_be_focused()
        page.keyboard.type("12")
        press(page, "Record")
        told(page, "Missed DC 32 by 20")

    with within_taps(page, 3):
        page.get_by_label("Their total").fill("17")
        press(page, "Take bearings")
        expect(page.get_by_text("Bearings found: Public exit.")).to_be_visible()
        assert_sound(page)
        follow(page, "A Public exit")
        page.get_by_label("To", exact=True).fill("Tanners' grate")
        page.get_by_label("Total").fill("20")
        press(page, "Record")
        told(page, "out to Tanners' grate by a Public route. Just met DC 20")

    follow(page, "New trip")
    page.get_by_role("checkbox", name="Brune").uncheck()
    page.locator("#trip-places").get_by_text("Haven").click()
    page.get_by_label("Miles").fill("13")
    page.get_by_label("Total").fill("25")
    press(page, "Record")
    with within_taps(page, 1):
        expect(page.locator("blockquote")).to_have_text("The catacombs are only 9 miles across.")
        page.get_by_label("Your reason for overruling").fill("A long detour")
        assert_sound(page, ["422"])
        press(page, "Record it anyway")
        told(page, "forced march")
    expect(page.locator(".group h3")).to_have_count(2)

    with within_taps(page, 1):
        page.locator("#outcome").get_by_role("button", name="Undo").click()
        expect(page.locator(".group h3")).to_have_text(["Tanners' grate"])


def test_a_player_follows_and_records_on_a_phone(live_url, open_page):
    isarn = Isarn()
    isarn.do("tally", who=PARTY, from_="Haven", to="Sanctum", trips=8)
    isarn.trip()
    url = live_url.replace("127.0.0.1", INSECURE_HOST)
    page = sit_down(open_page, url, isarn.seat("Amiel"), viewport=PHONE, color_scheme="dark")
    expect(page.locator("#own-paths").get_by_text("9 of 10")).to_be_in_viewport()
    assert_sound(page)

    with within_taps(page, 2):
        follow(page, "Sanctum to Haven")
        expect(page.locator("#forecast .facts")).to_be_in_viewport()
        assert_sound(page)
        page.get_by_label("or the d20").fill("14")
        press(page, "Record")
        told(page, "Beat DC 17 by 5: three-quarter speed, 1 h 20 min at Brune's pace.")
    told(page, "Amiel and Brune have worn this path in.")
    expect(page.locator("#own-paths")).to_contain_text("Well-worn: DC 0 Public route, 10 Illicit, 20 Discreet")

    follow(page, "Haven to Sanctum")
    page.get_by_label("Total").fill("9")
    isarn.do("collapse", from_="Haven", to="Sanctum")
    press(page, "Record")
    expect(page.get_by_text("As things stand: DC 17, from Haven.")).to_be_in_viewport()
    press(page, "Record it as things stand")
    expect(page.get_by_role("heading", name="Lost: Amiel and Brune")).to_be_in_viewport()

    press(page, "Take bearings")
    told(page, "A roll is needed")
    assert_sound(page, ["409", "422"])
    page.locator("#outcome").get_by_label("Total").fill("3")
    press(page, "Record")
    follow(page, "On to Sanctum")
    page.get_by_label("Total").fill("26")
    press(page, "Record")
    expect(page.locator(".group h3")).to_have_text(["Sanctum"])

    for path in ("rules/", f"places/{isarn.id('Haven')}/", f"characters/{isarn.id('Amiel')}/"):
        page.goto(f"/c/{isarn.campaign.slug}/{path}")
        assert_sound(page, ["409", "422"])


def test_the_clock_is_set_and_time_passes_in_two_taps_for_a_split_party(live_url, open_page):
    isarn = Isarn()
    page = sit_down(open_page, live_url, isarn.gm, viewport=PHONE)
    follow(page, "Our own calendar")
    page.get_by_label("Months").fill("Thaw, 30\nLantern Night")
    page.get_by_label("Date and time").fill("30 Thaw 12 22:00")
    expect(page.locator("#clock-year")).to_contain_text("Year 12 has 31 days")
    assert_sound(page)
    press(page, "Record")
    expect(page.locator(".game-time")).to_contain_text("30 Thaw 12, 22:00 · night")

    isarn.do("deadline", name="The bell", at="23:30")
    isarn.trip(who="Amiel", total=17, feet=0)
    expect(page.locator("#whereabouts")).to_contain_text("1 h 20 min behind")
    with within_taps(page, 2):
        page.get_by_text("Time passes").click()
        press(page, "Until the others arrive")
        expect(page.locator(".group-time strong")).to_have_text(["23:20", "23:20"])
    everyone = page.get_by_role("group", name="Time passes for everyone")
    with within_taps(page, 1):
        everyone.get_by_role("button", name="An hour").click()
        told(page, "The deadline “The bell” has passed.")
    expect(page.locator(".deadlines")).to_contain_text("passed 50 min ago")
    assert_sound(page)

    page.context.set_offline(True)
    for _ in range(2):
        everyone.get_by_role("button", name="10 minutes").click()
    page.context.set_offline(False)
    expect(page.locator(".game-time")).to_contain_text("Lantern Night 12, 00:40", timeout=30_000)


def test_the_entrances_on_offer_follow_the_place_and_the_navigator(live_url, open_page):
    isarn = Isarn()
    isarn.do("entrance", place="Sanctum", name="The Drain", kind="unusual")
    page = sit_down(open_page, live_url, isarn.gm, viewport=PHONE)
    home = f"/c/{isarn.campaign.slug}"
    page.goto(f"{home}/act/discover/")
    page.get_by_label("Brune").check()
    page.get_by_label("Place", exact=True).select_option(label="Sanctum")
    page.get_by_label("Entrance", exact=True).select_option(label="The Drain (Unusual)")
    assert_sound(page)
    press(page, "Record")
    told(page, "Brune learnt the way into Sanctum by The Drain.")

    page.goto(f"{home}/act/trip/?to=Sanctum&miles=1")
    page.get_by_text("Entrance, exit, pace").click()
    page.get_by_label("Navigator").select_option(label="Brune")
    page.get_by_label("Exit", exact=True).select_option(label="The Drain (Unusual)")
    expect(page.locator("#forecast")).to_contain_text("out by The Drain")
    page.get_by_label("Navigator").select_option(label="Amiel")
    expect(page.locator("#forecast")).to_contain_text("Amiel has never learnt The Drain")

    page.goto(f"{home}/planner/?to=Quarry+Gate&miles=1")
    page.get_by_label("From", exact=True).select_option(label="Sanctum")
    page.get_by_text("pace and help").click()
    page.get_by_label("Entrance", exact=True).select_option(label="The Drain (Unusual)")
    expect(page.locator(".journey")).to_have_text("Sanctum to Quarry Gate, in by The Drain")
    assert_sound(page)


def test_next_week_takes_one_tap(live_url, open_page, monkeypatch):
    with monkeypatch.context() as clock:
        clock.setattr(timezone, "now", lambda then=timezone.now() - timedelta(days=7): then)  # noqa: B008
        isarn = Isarn()
        isarn.trip()
    page = sit_down(open_page, live_url, isarn.gm, viewport=PHONE)
    expect(page.get_by_role("button", name="Start session 2")).to_be_in_viewport()
    with within_taps(page, 1):
        press(page, "Start session 2")
        expect(page.locator("h1")).to_have_text("Session 2")


def test_on_a_phone_the_dc_the_groups_and_the_result_can_all_be_read(live_url, open_page):
    isarn = Isarn()
    isarn.do("clock", at="1 Arodus 4723 20:00")
    for name in ("The lime barge sails down the river", "The watch searches the Almshouse"):
        isarn.do("deadline", name=name, at="05:00")
    isarn.do("counter", who="Brune", name="Lamp oil", lasts="1 h")
    isarn.do("character", name="Cosme")
    isarn.trip()
    page = sit_down(open_page, live_url, isarn.gm, viewport={"width": 360, "height": 560})
    word = """heading => {
      const range = document.createRange();
      range.setStart(heading.firstChild, 0), range.setEnd(heading.firstChild, "Nowhere".length);
      return range.getClientRects().length;
    }"""
    assert page.get_by_role("heading", name="Nowhere yet").evaluate(word) == 1

    follow(page, "Sanctum to Haven")
    expect(page.get_by_label("Total")).to_be_in_viewport()
    expect(page.locator("#forecast .facts")).to_be_in_viewport(ratio=1)
    page.get_by_label("Total").fill("30")
    page.get_by_label("GM-only").check()
    press(page, "Record")
    told(page, "Recorded.")
    page.evaluate("document.dispatchEvent(new CustomEvent('toast', { detail: { value: 'Taken back.' } }))")
    toast, sheet = (page.locator(each).bounding_box() for each in ("#toasts .toast", "#outcome .sheet"))
    assert toast["y"] + toast["height"] <= sheet["y"]
