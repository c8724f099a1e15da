"""One suite for both databases: TEST_DATABASE=postgresql repeats on PostgreSQL what a database can change."""

import gc
import shutil
import tempfile
import threading
from pathlib import Path
from unittest import mock

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connections
from django.test import Client, TransactionTestCase
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from campaign.campaigns import delete_campaign
from campaign.models import Campaign
from tests.support.pages import INSECURE_HOST, LAPTOP, watch
from tests.support.passes import belongs_to_this_run, has_nothing_for_this_run, is_long
from tests.support.processes import program, wait_until
from tests.support.services import PostgreSQL, Redis
from tests.support.sites import Site
from tracker.hosting.server import Server, listen

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported lives as long as the run, and searching it for garbage took a tenth of the tests' time."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(50_000, 20, 20)
        gc.enable()


def pytest_ignore_collect(collection_path):
    return has_nothing_for_this_run(collection_path) or None


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    for item in filter(is_long, items):
        item.add_marker(pytest.mark.long)
    yield
    # Once Playwright has started, its event loop is in the way of every other test.
    items.sort(key=lambda item: "playwright" in item.fixturenames)
    config.hook.pytest_deselected(items=[item for item in items if not belongs_to_this_run(item)])
    items[:] = filter(belongs_to_this_run, items)


@pytest.fixture(autouse=True)
def _own_data_folder(settings):
    settings.DATA_DIR = Path(tempfile.mkdtemp(prefix="data-", dir=settings.SCRATCH_DIR))
    settings.MEDIA_ROOT = settings.DATA_DIR / "media"


@pytest.fixture(scope="session", autouse=True)
def _campaigns_go_before_the_flush():
    """Django empties the database after a transactional test, which the entries' triggers would refuse."""

    def delete_campaigns_and_flush(case):
        for campaign in Campaign.with_arriving.all():
            delete_campaign(campaign)
        # The signal would write Django's permissions again, which takes longer than most tests, and nothing reads them.
        call_command("flush", verbosity=0, interactive=False, reset_sequences=False, inhibit_post_migrate=True)

    with mock.patch.object(TransactionTestCase, "_fixture_teardown", delete_campaigns_and_flush):
        yield


# Servers


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as server:
        yield server


@pytest.fixture
def redis_server(tmp_path):
    with Redis(tmp_path) as server:
        yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if settings.ON_POSTGRESQL:
        connections["default"].settings_dict.update(HOST="127.0.0.1", PORT=request.getfixturevalue("postgresql").port)


@pytest.fixture(scope="session")
def _migrated_site(request, tmp_path_factory):
    """Migrating takes longer than copying, so every site starts as a copy of this one."""
    site = Site(tmp_path_factory.mktemp("site"))
    if settings.ON_POSTGRESQL:
        site.env["WELLWORN_DATABASE_URL"] = request.getfixturevalue("postgresql").create_database()
    site.run("verify")
    return site


@pytest.fixture
def site(request, _migrated_site, tmp_path_factory):
    """A site with no campaigns and no owner, for real processes. Its database is not that of the `db` fixture."""
    with Site(tmp_path_factory.mktemp("site")) as site:
        if settings.ON_POSTGRESQL:
            template = _migrated_site.env["WELLWORN_DATABASE_URL"].rpartition("/")[2]
            site.env["WELLWORN_DATABASE_URL"] = request.getfixturevalue("postgresql").create_database(template)
        else:
            site.data_dir.mkdir()
            shutil.copy(_migrated_site.data_dir / "wellworn.sqlite3", site.data_dir)
        yield site


@pytest.fixture
def new_site(request, tmp_path_factory):
    """A site that has never been started."""
    with Site(tmp_path_factory.mktemp("site")) as site:
        if settings.ON_POSTGRESQL:
            site.env["WELLWORN_DATABASE_URL"] = request.getfixturevalue("postgresql").create_database()
        yield site


@pytest.fixture
def shared_site(transactional_db, settings, _own_data_folder, tmp_path):
    """A site for real processes on the test's own database and data folder, so that the ORM can set it up."""
    database = connections["default"].settings_dict
    with Site(tmp_path, settings.DATA_DIR) as site:
        (site.data_dir / "secret-key").write_text(settings.SECRET_KEY)
        if settings.ON_POSTGRESQL:
            site.env["WELLWORN_DATABASE_URL"] = "postgresql://wellworn@{HOST}:{PORT}/{NAME}".format(**database)
        else:
            (site.data_dir / "wellworn.sqlite3").symlink_to(database["NAME"])
        yield site


@pytest.fixture
def live_url(transactional_db):
    """The address of the real server, run in a thread on the test's own database."""
    server = Server()
    with listen("127.0.0.1", 0) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        wait_until(lambda: server.started, "the server")
        yield url
        server.should_exit = True
        thread.join(10)


# Chromium


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    rules = f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    # The shell is the same engine without a window's trimmings, and does half of the work.
    chromium = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    arguments = [rules, "--no-proxy-server", "--disable-gpu", "--disable-software-rasterizer"]
    # No page lives long enough to repay a spare process, or the optimising of its scripts.
    arguments += ["--disable-site-isolation-trials", "--js-flags=--no-opt --no-maglev"]
    return {**browser_type_launch_args, "executable_path": chromium, "args": arguments}


@pytest.fixture
def page(page):
    return watch(page)


@pytest.fixture
def open_page(new_context):
    """Opens a browser of one person's own, in which `page.goto("/path")` is relative to `url`."""

    def open_page(url, user=None, viewport=LAPTOP, **options):
        context = new_context(base_url=url, viewport=viewport, reduced_motion="reduce", **options)
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": url}])
        return watch(context.new_page())

    return open_page
