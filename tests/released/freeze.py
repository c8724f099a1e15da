"""Writes down what the checkout that it runs in stores and offers: `python -m tests.released.freeze NAME`.

To freeze an older commit, unpack it with `git archive`, copy this package's modules into it, and run it there.
"""

import json
import os
import re
import subprocess
import sys
from datetime import timedelta
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import django

from tests.support.services import PostgreSQL
from tests.support.sites import Site

PASSWORD = "a lantern and a length of rope"
CENTURY = 100 * 365 * 24 * 3600


def freeze(folder):
    folder.mkdir()
    with PostgreSQL() as server:
        for vendor, url in (("postgresql", server.create_database()), ("sqlite", "")):
            with TemporaryDirectory() as scratch:
                site = Site(Path(scratch))
                site.data_dir.mkdir()
                (site.data_dir / "secret-key").write_text("only-for-the-tests-" * 3)
                site.env["WELLWORN_DATABASE_URL"] = url
                site.run("verify")
                subprocess.run([sys.executable, "-m", __spec__.name, folder.name, "fill"], env=site.env, check=True)
                if url:
                    (site.data_dir / "database.sql").write_text(dump(server, url), "utf-8")
                pack(site.data_dir, folder / f"{vendor}.zip")


def dump(server, url):
    """As plain statements, without the settings that differ between versions of PostgreSQL."""
    command = [server.programs / "pg_dump", "--inserts", "--no-owner", "--no-privileges", url]
    return re.sub(r"(?m)^(--|\\|SET ).*\n", "", subprocess.check_output(command, encoding="utf-8"))


def pack(data_dir, path):
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=9) as package:
        for file in sorted(data_dir.rglob("*")):
            if file.is_file() and file.suffix != ".lock":
                package.write(file, file.relative_to(data_dir))


def write_json(path, parts):
    """A line for each thing, so that one can be found with grep."""

    def lines(value, depth):
        if not (depth and value and isinstance(value, dict | list)):
            return json.dumps(value, ensure_ascii=False)
        if isinstance(value, list):
            return "[\n" + ",\n".join(lines(each, 0) for each in value) + "\n]"
        return "{\n" + ",\n".join(f"{json.dumps(key)}: {lines(each, depth - 1)}" for key, each in value.items()) + "\n}"

    path.write_text(lines(parts, 1 if path.stem == "shapes" else 2) + "\n", "utf-8")


def fill(folder):
    """Runs in a process of its own, on the site that is being frozen."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "tracker.settings"
    django.setup()
    from django.conf import settings
    from django.core.files.uploadedfile import SimpleUploadedFile
    from django.db import connections
    from django.test import Client
    from django.utils import timezone
    from PIL import Image

    from tests.archive.files import archive_of
    from tests.archive.stories import do
    from tests.released import plays
    from tests.released.facts import facts_for_all, facts_from_api
    from tests.released.shapes import shapes
    from tests.released.surface import surface
    from tests.support.jobs import run_due
    from tracker.accounts.links import make_link
    from tracker.accounts.models import Grant, Link, User
    from tracker.accounts.seats import change_seat, seat_gm, seat_player
    from tracker.api.tokens import make_token
    from tracker.discord.models import Webhook

    settings.SESSION_COOKIE_AGE = CENTURY  # or the test would one day find the sign-in expired
    campaigns = [plays.catacombs(), plays.sewers()]
    isarn = campaigns[0]
    gwen, pat = User(username="gwen", name="Gwen", is_owner=True, may_host=True), User(username="pat", name="Pat")
    gwen.set_password(PASSWORD)
    pat.set_unusable_password()
    browsers = {}
    for user in (gwen, pat):
        user.save()
        browsers[user] = Client()
        browsers[user].force_login(user, "django.contrib.auth.backends.ModelBackend")
    seats = [*(seat_gm(campaign, gwen) for campaign in campaigns), player := seat_player(isarn, pat)]
    change_seat(player, gained=[json.loads(isarn.entries.get(position=4).play)["introduced"]])
    do(isarn, "note", player.actor, id="by-a-player", text="I kept the map.")

    Image.new("RGB", (300, 200), "tan").save(picture := BytesIO(), "PNG")
    sent = {"file": SimpleUploadedFile("isarn.png", picture.getvalue()), "shared": "on"}
    browsers[gwen].post(f"/c/{isarn.slug}/map/picture/", sent)
    run_due()
    archives = {campaign: archive_of(campaign) for campaign in campaigns}
    waiting = {"archive": SimpleUploadedFile("old.wellworn", archives[campaigns[1]]), "name": "Second life"}
    tokens = {make_token(seat, "A script"): seat.campaign.slug for seat in seats}
    invitation = make_link(Grant.PLAYER, campaign=isarn, made_by=seats[0])
    Link.objects.update(expires_at=timezone.now() + timedelta(seconds=CENTURY))
    # One that is gone is never called.
    Webhook.objects.create(campaign=isarn, discord_id="1" * 18, token="x" * 68, posted_to=0, seen_version=0, gone=True)
    site = {
        "invitation": invitation,
        "password": {"username": "gwen", "password": PASSWORD},
        "cookies": {settings.SESSION_COOKIE_NAME: browsers[pat].session.session_key},
        "map": re.search(r'/c/[^" ]+\.jpg', browsers[pat].get(f"/c/{isarn.slug}/map/").text)[0],
        "job": browsers[gwen].post("/restore/", waiting).url,
        "tokens": {token: facts_from_api(Client().get, token, slug) for token, slug in tokens.items()},
    }
    (settings.DATA_DIR / "expected.json").write_text(json.dumps(site))
    for campaign, archive in archives.items():
        (folder / f"{campaign.game}.wellworn").write_bytes(archive)
        write_json(folder / f"{campaign.game}.json", facts_for_all(campaign))
    write_json(folder / "shapes.json", shapes())
    write_json(folder / "surface.json", surface())
    connections.close_all()


if __name__ == "__main__":
    (fill if sys.argv[2:] == ["fill"] else freeze)(Path(__file__).parent / sys.argv[1])
