"""The whole story as one HTML file, written a session at a time."""

from typing import IO

from django.template.loader import render_to_string
from django.utils import timezone

from campaign.exchange.recaps import recap_of, recaps
from campaign.viewer import Viewer
from tracker.digest.assets import assets_for, unlinked
from tracker.digest.digest import Digest, Room

ROOM = Room(rows=1000)
SESSIONS_GO_HERE = "<!-- sessions -->"


def write_chronicle(viewer: Viewer, session: int | None, out: IO[bytes], copy: str = "") -> None:
    """`copy` says whose view it is."""
    digest = Digest(viewer if session is None else viewer.at_session(session).in_todays_names())
    whose = "The GM’s copy, with secrets" if viewer.is_gm else f"The copy of {viewer.actor.name}’s player"
    context = {
        "campaign": viewer.campaign,
        "viewer": viewer,
        "copy": copy or whose,
        "digest": digest,
        "panels": ROOM.cut(digest.panels),
        "picture": digest.picture,
        "assets": assets_for(viewer.game.key, "search", with_font=True),
        "openings": {item.session: item for item in viewer.journal.sessions()}.values() if session is None else (),
        "now": timezone.now(),
    }
    before, after = unlinked(render_to_string("digest/chronicle.html", context)).split(SESSIONS_GO_HERE)
    out.write(before.encode())
    for recap in recaps(viewer) if session is None else [recap_of(viewer, session)]:
        out.write(unlinked(render_to_string("digest/session.html", context | {"recap": recap, "room": ROOM})).encode())
    out.write(after.encode())
