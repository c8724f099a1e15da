"""The pocket page: one person's view in one small page, which their browser keeps for when the server is off."""

from collections.abc import Iterator
from itertools import islice

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.crypto import salted_hmac

from campaign.exchange.recaps import Recap
from campaign.search import Filters
from campaign.viewer import Viewer
from tracker.accounts.models import Member
from tracker.digest.assets import Assets, assets_for, unlinked
from tracker.digest.digest import ROOMS, Digest, Room, fullest
from tracker.web.handouts import audience_for

MOST_BYTES = 100_000
MOST_ROWS = 500
"""More seldom fit, and it takes as long to find that out as to draw the page."""
RECAPS, SESSIONS_LOOKED_AT = 3, 12
LEAST_ROOM_FOR_A_PICTURE = 6


def edition_for(member: Member) -> dict[str, str]:
    """What tells one copy from another. No secret changes either part, even for a GM."""
    seat = _tag(member.pk, member.role, sorted(member.characters))
    return {"seat": seat, "version": _tag(seat, member.campaign.table_version, member.campaign.name)}


def pocket_assets(member: Member) -> Assets:
    return assets_for(member.campaign.game, "pocket", with_font=False)


def pocket_page(member: Member) -> str:
    # A kept copy opens with no sign-in, so a GM's is the players'.
    viewer = audience_for(member, secrets=False).viewer
    digest = Digest(viewer)
    recaps = list(islice(_latest_recaps(viewer), RECAPS))
    context = {
        "campaign": member.campaign,
        "member": member,
        "viewer": viewer,
        "digest": digest,
        "recaps": recaps,
        "assets": pocket_assets(member),
        "edition": edition_for(member),
        "now": timezone.now(),
    }

    def render(room: Room) -> str:
        picture = unlinked(digest.picture) if room.rows >= LEAST_ROOM_FOR_A_PICTURE else ""
        story = unlinked(render_to_string("digest/recaps.html", context | {"room": room}))
        shown = {"panels": room.cut(digest.panels), "picture": picture, "story": story}
        return render_to_string("digest/pocket.html", context | shown)

    rooms = [rows for rows in ROOMS if Room(rows).rows_of(digest.panels) <= MOST_ROWS]
    return fullest(render, lambda page: len(page.encode()) < MOST_BYTES, rooms)


def _latest_recaps(viewer: Viewer) -> Iterator[Recap]:
    """Newest first, less any session in which nothing has happened."""
    openings = viewer.journal.page(Filters(kind="session"), newest_first=True, size=SESSIONS_LOOKED_AT)
    standing = {item.session: item for item in openings.lines if not item.retracted}
    for opening in (*standing.values(), *([] if openings.next else [None])):
        if (recap := Recap(viewer, opening)).entries or recap.notes:
            yield recap


def _tag(*facts: object) -> str:
    return salted_hmac("pocket", repr(facts)).hexdigest()[:12]
