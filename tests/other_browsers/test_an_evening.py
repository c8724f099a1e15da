"""A player's evening in Firefox and in WebKit, on plain HTTP under a name that is no secure context.

To look at the screenshots: pytest tests/other_browsers --basetemp FOLDER
"""

from contextlib import suppress

import pytest

from tests.other_browsers.engines import DriverError, firefox, webkit
from tests.other_browsers.phone import Phone
from tests.play.isarn import Isarn
from tests.support.pages import INSECURE_HOST
from tests.support.processes import free_port
from tracker.accounts.links import make_link
from tracker.accounts.models import Grant, Member

pytestmark = [pytest.mark.once, pytest.mark.long]

TABLE = "/c/isarn/"
POCKET = TABLE + "pocket/"
KEPT_AT = 'Object.values(JSON.parse(localStorage["wellworn:pockets"] ?? "{}"))[0]?.at'


@pytest.fixture
def port():
    return free_port()


@pytest.fixture(params=[firefox, webkit])
def phone(request, port, tmp_path, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile"), port) as send:
        yield Phone(send, f"http://{INSECURE_HOST}:{port}", tmp_path)


def test_an_evening_and_the_week_after(shared_site, port, phone):
    isarn = Isarn()
    isarn.trip()
    server = shared_site.serve(port=port)
    join(phone, isarn)
    make_a_trip(phone, isarn)
    hear_from_the_gm(phone, isarn)

    entries = isarn.entries
    server.stop()
    tap_with_the_server_away(phone)
    read_the_pocket_page(phone)

    server = shared_site.serve(port=port)
    phone.evaluate("dispatchEvent(new Event('online'))")
    phone.sees("Beat DC 17 by 9", within="#latest")
    assert phone.evaluate("location.pathname") == TABLE
    assert isarn.entries == entries + 1

    sign_out(phone)
    server.stop()
    with suppress(DriverError):  # Firefox's driver raises where WebKit's shows an error page.
        phone.open(POCKET)
    assert "Amiel" not in phone.evaluate("document.body.innerText")


def join(phone, isarn):
    phone.open(make_link(Grant.PLAYER, campaign=isarn.campaign))
    assert not phone.evaluate("isSecureContext")
    phone.type("Your name", "Pat")
    phone.look("joining")
    phone.tap("Join")
    phone.tap("Amiel")
    phone.sees("1 of 10", within="#own-paths")
    phone.look("table")
    assert Member.objects.get(name="Pat").characters == [isarn.id("Amiel")]


def make_a_trip(phone, isarn):
    phone.tap("Sanctum to Haven")
    phone.type("Total", "22")
    phone.look("trip")
    phone.tap("Record")
    phone.sees("Beat DC 17 by 5", within="#outcome")
    phone.sees("2 of 10", within="#own-paths")
    phone.look("outcome")


def hear_from_the_gm(phone, isarn):
    phone.wait_for(KEPT_AT)
    kept_at = phone.evaluate(KEPT_AT)
    isarn.do("note", text="The lamp gutters.")
    phone.sees("The lamp gutters.", within="#latest")
    # As when the phone is locked.
    phone.evaluate("Object.defineProperty(document, 'hidden', { value: true, configurable: true }).hidden")
    phone.evaluate("document.dispatchEvent(new Event('visibilitychange')) && delete document.hidden")
    phone.wait_for(f"{KEPT_AT} > {kept_at}")
    phone.tap("Haven to Sanctum")
    phone.type("Total", "26")


def tap_with_the_server_away(phone):
    phone.tap("Record")
    phone.sees("kept on this device")
    phone.look("server-away")


def read_the_pocket_page(phone):
    phone.open(POCKET)
    phone.sees("off or out of reach")
    phone.sees("The lamp gutters.")
    phone.look("pocket")


def sign_out(phone):
    phone.open("/account/")
    phone.tap("Sign out")
    phone.wait_for(f"!{KEPT_AT}")
