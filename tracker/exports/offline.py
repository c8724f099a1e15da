"""Pages that hold all that they need: the pocket page, which a browser keeps, and the chronicle, one HTML file."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import IO, NamedTuple

from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe

from campaign.exchange.recaps import Recap, recap_of, recaps, tell_together, titled_sessions
from campaign.search import Filters
from campaign.viewer import Viewer
from tracker.accounts.models import Member, Role, User
from tracker.accounts.sessions import POCKETS_TO_EMPTY, go_on_signing_out
from tracker.exports.summary import ROOMS, Room, Summary, fullest
from tracker.hosting.middleware import KeptPage
from tracker.web.access import CampaignRequest, audience_for, member_view, viewed_player

FONT = "fonts/alegreya-bold-latin.woff2"
_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_FONT_FACE = re.compile(r"@font-face \{.*?\}")
_IMPORT = re.compile(r'^import .*"\.\./(.+)";$', re.MULTILINE)
# Users' text is escaped, so it can never look like this.
_LINK_INTO_THE_SITE = re.compile(r'(<a\b[^<>]*?) href="/[^"]*"')

POCKET_BYTES = 100_000
ROW_BYTES = 50
"""Of markup, at the least."""
RECAPS, SESSIONS_LOOKED_AT = 3, 12
LEAST_ROOM_FOR_A_PICTURE = 6

CHRONICLE_ROOM = Room(rows=1000)
SESSIONS_GO_HERE = "<!-- sessions -->"


class Assets(NamedTuple):
    style: SafeString
    script: SafeString
    icon: str

    @property
    def policy(self) -> str:
        """A content security policy under which the page can load nothing else."""
        return (
            f"default-src 'none'; style-src '{_hash(self.style)}'; script-src '{_hash(self.script)}'; "
            "font-src data:; base-uri 'none'; form-action 'none'"
        )


@cache
def assets_for(game: str, script: str, *, with_font: bool) -> Assets:
    sheets = ("tokens", "base", "layout", "components", f"themes/{game}", game, "offline")
    style = " ".join(_COMMENT.sub("", "".join(read_static(f"css/{sheet}.css").decode() for sheet in sheets)).split())
    style = style.replace(f"../{FONT}", _data_url(FONT, "font/woff2")) if with_font else _FONT_FACE.sub("", style)
    code = _IMPORT.sub(lambda line: _script(line[1]), _script(f"offline/{script}.js"))
    return Assets(mark_safe(style), mark_safe(code), _data_url("mark.svg", "image/svg+xml"))


def unlinked(html: str) -> SafeString:
    """Without its links to the site's other pages, which would lead nowhere."""
    return mark_safe(_LINK_INTO_THE_SITE.sub(r"\1", html))


def read_static(name: str) -> bytes:
    """Empty if there is no such file, since a game need have no stylesheets."""
    path = finders.find(name)
    return Path(path).read_bytes() if path else b""


def _script(name: str) -> str:
    """With Windows' line ends made plain, as a browser makes them before it hashes a script."""
    return "\n".join(read_static(f"js/{name}").decode().splitlines())


def _data_url(name: str, content_type: str) -> str:
    return f"data:{content_type};base64,{b64encode(read_static(name)).decode()}"


def _hash(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"


def edition_for(member: Member) -> dict[str, str]:
    """What tells one copy from another. No secret changes either part, even for a GM."""
    seat = _edition_tag(member.pk, member.role, sorted(member.characters))
    version = member.campaign.version_for("" if member.is_gm else member.actor_id, is_gm=False)
    return {"seat": seat, "version": _edition_tag(seat, version, member.campaign.name, member.actor.may_record)}


def pocket_assets(member: Member) -> Assets:
    return assets_for(member.campaign.game, "pocket", with_font=False)


def pocket_page(member: Member, *, may_tap: bool) -> str:
    # A kept copy opens with no sign-in, so a GM's is the players'.
    viewer = audience_for(member, secrets=False).viewer
    summary = Summary(viewer)
    recaps = _latest_recaps(viewer)
    context = {
        "campaign": member.campaign,
        "member": member,
        "viewer": viewer,
        "summary": summary,
        "recaps": recaps,
        "assets": pocket_assets(member),
        "edition": edition_for(member),
        "may_tap": may_tap,
        "now": timezone.now(),
    }

    def render(room: Room) -> str:
        picture = unlinked(summary.picture) if room.rows >= LEAST_ROOM_FOR_A_PICTURE else ""
        story = unlinked(render_to_string("exports/offline/recaps.html", context | {"room": room}))
        shown = {"panels": room.cut(summary.panels), "picture": picture, "story": story}
        return render_to_string("exports/offline/pocket.html", context | shown)

    def least_size(room: Room) -> int:
        rows = (len(row.label + row.words) + ROW_BYTES for panel in room.cut(summary.panels) for row in panel.rows)
        notes = (min(len(note.text), room.characters) for recap in recaps for note in recap.notes[: room.rows])
        return sum(map(len, pocket_assets(member))) + sum(rows) + sum(notes)

    # Drawing is slow, so it is not tried with more than could possibly fit.
    rooms = [rows for rows in ROOMS if rows == ROOMS[-1] or least_size(Room(rows)) < POCKET_BYTES]
    return fullest(render, lambda page: len(page.encode()) < POCKET_BYTES, rooms)


def _latest_recaps(viewer: Viewer) -> list[Recap]:
    """Newest first, less any session in which nothing has happened."""
    openings = viewer.journal.page(Filters(kind="session"), size=SESSIONS_LOOKED_AT)
    standing = {item.session: item for item in openings.lines if not item.retracted}
    waiting = [Recap(viewer, opening) for opening in (*standing.values(), *([] if openings.next else [None]))]
    found: list[Recap] = []
    while run := waiting[: RECAPS - len(found)]:
        tell_together(run)
        found += [recap for recap in run if recap.entries or recap.summaries or recap.notes]
        del waiting[: len(run)]
    return found


def _edition_tag(*facts: object) -> str:
    return salted_hmac("pocket", repr(facts)).hexdigest()[:12]


def pocket(request: HttpRequest, slug: str) -> HttpResponseBase:
    if request.method == "POST" and POCKETS_TO_EMPTY in request.session:
        return go_on_signing_out(request)
    return _pocket(request, slug=slug)


@member_view
@require_safe
def _pocket(request: CampaignRequest) -> HttpResponse:
    policy = pocket_assets(request.member).policy
    headers = {
        "Content-Security-Policy": (
            f"{policy}; img-src 'self' data:; connect-src 'self'; manifest-src 'self'; frame-ancestors 'self'"
        ),
        "X-Frame-Options": "SAMEORIGIN",  # WebKit takes its copy in a frame.
        "Wellworn-Version": edition_for(request.member)["version"],
    }
    # A GM who is viewing as a player must not keep that player's page in place of their own.
    reply = HttpResponse if request.onlooker else KeptPage
    return reply(
        pocket_page(request.member, may_tap=request.actor.may_record and not request.onlooker), headers=headers
    )


@require_safe
def pocket_editions(request: HttpRequest) -> HttpResponse:
    """The pocket pages that this device may keep, as they now stand. For a stranger there are none."""
    seats = (
        request.user.seats.exclude(role=Role.TV).select_related("campaign") if isinstance(request.user, User) else ()
    )
    pockets = {
        reverse("pocket", args=[seat.campaign.slug]): edition_for(viewed_player(request, seat) or seat)
        for seat in seats
    }
    return JsonResponse({"pockets": pockets}, headers={"Cache-Control": "private, no-store"})


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """Not under /static/, since a service worker sees only the addresses below its own."""
    return HttpResponse(read_static("js/offline/worker.js"), content_type="text/javascript")


def write_chronicle(viewer: Viewer, session: int | None, out: IO[bytes], copy: str = "") -> None:
    """`copy` says whose view it is."""
    summary = Summary(viewer if session is None else viewer.at_session(session).in_todays_names())
    whose = "The GM’s copy, with secrets" if viewer.is_gm else f"The copy of {viewer.actor.name}’s player"
    context = {
        "campaign": viewer.campaign,
        "viewer": viewer,
        "copy": copy or whose,
        "summary": summary,
        "panels": CHRONICLE_ROOM.cut(summary.panels),
        "picture": summary.picture,
        "assets": assets_for(viewer.game.key, "search", with_font=True),
        "sessions": titled_sessions(viewer).values() if session is None else (),
        "now": timezone.now(),
    }
    before, after = unlinked(render_to_string("exports/offline/chronicle.html", context)).split(SESSIONS_GO_HERE)
    out.write(before.encode())
    for recap in recaps(viewer) if session is None else [recap_of(viewer, session)]:
        html = render_to_string("exports/offline/session.html", context | {"recap": recap, "room": CHRONICLE_ROOM})
        out.write(unlinked(html).encode())
    out.write(after.encode())
