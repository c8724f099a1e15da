"""The pocket page in a real browser, with the server really stopped."""

import signal
import time

import pytest
from django.conf import settings
from playwright.sync_api import Error, expect

from campaign.search import Filters
from campaign.viewer import Viewer
from tests.accounts.seats import client_for, make_player
from tests.archive.stories import catacombs, do, sewers
from tests.support.pages import INSECURE_HOST, PHONE, assert_sound, watch
from tests.support.processes import free_port, wait_until
from tests.support.proxy import nginx
from tracker.accounts.seats import remove_seat, seat_player

TABLE = "/c/beneath-isarn/"
POCKET = TABLE + "pocket/"
NO_SERVER = ["ERR_CONNECTION_REFUSED", "ERR_INCOMPLETE_CHUNKED", "ERR_HTTP2_PROTOCOL_ERROR", "502"]
HIDE = """() => {
  Object.defineProperty(document, "hidden", { value: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def pat(transactional_db):
    return make_player(catacombs(), "Amiel")


@pytest.fixture
def phone(browser_type, browser_type_launch_args, tmp_path, pat):
    """Starts Pat's browser, which has a disk as a real one does. Starting it again closes it first."""
    running = []

    def start(url, *arguments, **options):
        launch = browser_type_launch_args | options | {"args": [*browser_type_launch_args["args"], *arguments]}
        if restarted := bool(running):
            running.pop().close()
        running.append(
            browser_type.launch_persistent_context(tmp_path / "profile", base_url=url, viewport=PHONE, **launch)
        )
        if not restarted:
            name = settings.SESSION_COOKIE_NAME
            cookie = {"name": name, "value": client_for(pat).cookies[name].value, "expires": time.time() + 3600}
            running[0].add_cookies([cookie | {"url": url}])
        return watch(running[0].new_page())

    yield start
    running.pop().close()


@pytest.fixture
def home(shared_site):
    """A laptop on a home network: plain HTTP, under a name that is no secure context."""
    server = shared_site.serve(port=free_port())
    server.url = server.url.replace("127.0.0.1", INSECURE_HOST)
    return server


def wait_for_copies(page, number, newer_than=0):
    kept = 'Object.values(JSON.parse(localStorage["wellworn:pockets"] ?? "{}"))'

    def times():
        return [copy["at"] for copy in page.evaluate(kept) if copy["at"] > newer_than]

    wait_until(lambda: len(times()) == number, f"{number} pocket pages to be kept")
    return max(times(), default=0)


def open_bookmark(page):
    page.goto("about:blank")
    page.goto(POCKET, wait_until="commit")


def assert_shows_amiels_counts(page):
    expect(page.get_by_text("off or out of reach")).to_be_visible()
    expect(page.locator(".panel").first).to_contain_text("Amiel’s paths")


def test_the_bookmark_opens_with_the_server_stopped_and_goes_on_to_the_table_when_it_is_back(shared_site, home, phone):
    page = phone(home.url)
    page.goto(TABLE)
    assert not page.evaluate("isSecureContext")
    wait_for_copies(page, 1)
    open_bookmark(page)
    expect(page).to_have_url(TABLE)

    home.stop()
    page = phone(home.url)
    open_bookmark(page)
    assert_shows_amiels_counts(page)
    assert_sound(page, NO_SERVER)
    with pytest.raises(Error, match="ERR_CONNECTION_REFUSED"):
        page.reload()

    page = watch(page.context.new_page())
    page.clock.install(time=page.evaluate("Date.now() / 1000 + 3.5 * 24 * 3600"))
    open_bookmark(page)
    assert_shows_amiels_counts(page)
    expect(page.locator("#age")).to_contain_text("As things stood 3 days ago")

    shared_site.serve(port=home.url.rpartition(":")[2])
    page.clock.fast_forward("00:15")
    expect(page).to_have_url(TABLE)


def test_a_counter_is_tapped_with_the_server_stopped_and_sent_once_when_it_is_back(pat, shared_site, home, phone):
    do(pat.campaign, "counter", who="Amiel", name="Rations", change=1)
    page = phone(home.url)
    page.goto(TABLE)
    wait_for_copies(page, 1)
    home.stop()
    open_bookmark(page)
    fewer, more = (page.get_by_role("button", name=f"Amiel’s Rations: {step}") for step in ("−1", "+1"))
    fewer.press("Enter")
    expect(fewer).to_be_disabled()
    for _ in range(3):
        more.press("Enter")
    expect(page.locator("output")).to_have_text("3 · not sent yet")

    page = phone(home.url)
    open_bookmark(page)
    expect(page.locator("output")).to_have_text("3 · not sent yet")
    assert_sound(page, NO_SERVER)

    shared_site.serve(port=home.url.rpartition(":")[2])
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.locator("#counters")).to_contain_text("Rations 3")
    page.get_by_role("link", name="More", exact=True).click()
    page.get_by_role("link", name="Pocket page").click()
    expect(page.get_by_text("Bookmark this page")).to_be_visible()
    expect(page.locator("output")).to_have_text("3")
    page.get_by_role("button", name="Amiel’s Rations: +1").click()
    expect(page.locator("#counters")).to_contain_text("Rations 4")
    pat.campaign.refresh_from_db()
    taps = Viewer.of(pat.campaign, pat.actor).journal.page(Filters(kind="counter")).lines
    assert [tap.play.action.change for tap in reversed(taps)] == [1, -1, 1, 1, 1, 1]


def test_play_refreshes_the_copy_only_once_it_is_quiet_or_the_page_is_hidden(pat, home, phone):
    page, drawn = phone(home.url), []
    page.clock.install()
    page.goto(TABLE)
    kept_at = wait_for_copies(page, 1)
    page.on("request", lambda request: drawn.append(request) if "pocket" in request.url else None)

    def play(text):
        do(pat.campaign, "note", text=text)
        expect(page.locator("#latest")).to_contain_text(text)

    for number in range(12):
        play(f"Drip {number}")
        page.clock.fast_forward("00:15")
    assert drawn == []
    page.clock.fast_forward("00:06")
    kept_at = wait_for_copies(page, 1, newer_than=kept_at)
    play("The last word")
    page.evaluate(HIDE)
    wait_for_copies(page, 1, newer_than=kept_at)

    home.stop()
    page = phone(home.url)
    open_bookmark(page)
    expect(page.get_by_text("The last word")).to_be_visible()


def test_a_refresh_that_the_server_does_not_live_to_answer_leaves_the_old_copy(pat, home, phone):
    page = phone(home.url)
    page.goto(TABLE)
    wait_for_copies(page, 1)
    # The laptop is shut just after it has said that there is a newer edition.
    home.stop()
    page.evaluate(
        """address => {
          const real = fetch, pockets = { [address]: { version: "newer" } };
          window.fetch = (url, options) => (url === "/pockets.json" ? Response.json({ pockets }) : real(url, options));
          document.dispatchEvent(new CustomEvent("live:updated", { detail: { page: document } }));
        }""",
        POCKET,
    )
    with page.expect_event("requestfailed", lambda request: request.url.endswith(POCKET)):
        page.evaluate(HIDE)
    open_bookmark(page)
    assert_shows_amiels_counts(page)


def sign_out(page, member):
    page.goto("/account/")
    page.get_by_role("button", name="Sign out").click()
    expect(page).to_have_url("/sign-in/")


def lose_the_seat(page, member):
    page.goto("about:blank")
    remove_seat(member)
    open_bookmark(page)
    expect(page.get_by_role("heading", name="A dead end")).to_be_visible()


@pytest.mark.parametrize("leave", [sign_out, lose_the_seat])
def test_the_copy_goes_with_the_right_to_it(pat, home, phone, leave):
    page = phone(home.url)
    page.goto(TABLE)
    wait_for_copies(page, 1)
    leave(page, pat)
    wait_for_copies(page, 0)
    home.stop()
    with pytest.raises(Error, match="ERR_CONNECTION_REFUSED"):
        open_bookmark(page)


def test_signing_out_removes_every_copy_with_javascript_off(pat, home, phone):
    pockets = [POCKET, f"/c/{seat_player(sewers(), pat.user).campaign.slug}/pocket/"]
    page = phone(home.url)
    page.goto(TABLE)
    wait_for_copies(page, 1)
    page = phone(home.url, java_script_enabled=False)
    page.goto(pockets[1])
    sign_out(page, pat)
    home.stop()
    for address in pockets:
        with pytest.raises(Error, match="ERR_CONNECTION_REFUSED"):
            page.context.new_page().goto(address)


def test_on_https_a_copy_expires(pat, shared_site, phone, tmp_path):
    port, server_port = free_port(), free_port()
    url = shared_site.env["WELLWORN_URL"] = f"https://{INSECURE_HOST}:{port}"
    shared_site.serve(port=server_port)
    with nginx(tmp_path, port, [server_port]):
        page = phone(url, "--ignore-certificate-errors")
        page.goto(TABLE)
        wait_for_copies(page, 1)
        page.evaluate("navigator.serviceWorker.ready")
    (worker,) = page.context.service_workers

    def open_after(days):
        worker.evaluate("now => { Date.now = () => now }", (time.time() + days * 24 * 3600) * 1000)
        page.goto(TABLE + "journal/")

    open_after(days=59)
    assert_shows_amiels_counts(page)
    with pytest.raises(Error, match="net::ERR_"):
        open_after(days=61)


def test_on_https_any_address_falls_back_to_it_even_on_a_reload(pat, shared_site, phone, tmp_path):
    port, server_port = free_port(), free_port()
    url = shared_site.env["WELLWORN_URL"] = f"https://{INSECURE_HOST}:{port}"
    server = shared_site.serve(port=server_port)
    with nginx(tmp_path, port, [server_port]):
        page = phone(url, "--ignore-certificate-errors")
        page.goto(TABLE)
        wait_for_copies(page, 1)
        page.evaluate("navigator.serviceWorker.ready")
        manifest = page.evaluate("fetch(document.querySelector('[rel=manifest]').href).then((reply) => reply.json())")
        assert manifest["start_url"] == POCKET
        # A machine that is asleep says nothing at all, and once it is off nginx answers for it.
        server.process.send_signal(signal.SIGSTOP)
        page.goto(TABLE + "sessions/")
        assert_shows_amiels_counts(page)
        server.kill()
        page.goto(TABLE + "journal/?q=rats")
        assert_shows_amiels_counts(page)

    page = phone(url, "--ignore-certificate-errors")
    for address in (POCKET, TABLE + "journal/"):
        page.goto(address)
        page.reload()
        assert_shows_amiels_counts(page)

    server = shared_site.serve(port=server_port)
    with nginx(tmp_path, port, [server_port]):
        page.evaluate("dispatchEvent(new Event('online'))")
        expect(page.get_by_role("heading", name="Journal")).to_be_visible()
        sign_out(page, pat)
        wait_for_copies(page, 0)
    for address in (POCKET, TABLE):
        with pytest.raises(Error, match="net::ERR_"):
            page.context.new_page().goto(address)


def test_from_the_menu_it_stays_to_be_bookmarked_and_is_up_to_date(live_url, open_page):
    member = make_player(sewers(), "Troll")
    page = open_page(live_url.replace("127.0.0.1", INSECURE_HOST), member.user, PHONE, color_scheme="dark")
    page.goto("/c/under-the-city/more/")
    wait_for_copies(page, 1)
    do(member.campaign, "gain", who="Troll", objects="Lantern")
    page.get_by_role("link", name="Pocket page").click()
    expect(page.get_by_text("Bookmark this page")).to_be_visible()
    expect(page.locator(".panel").first).to_contain_text("Lantern")
    expect(page.get_by_text("Cesspool", exact=True)).to_be_visible()
    assert_sound(page)
