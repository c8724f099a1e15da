"""Discord's side of a webhook: a message to post, edit or delete goes in, and whatever went wrong comes out."""

import logging
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import httpx
from django.conf import settings

from tracker.discord.models import Webhook

API = "https://discord.com/api/v10"
TIMEOUT_SECONDS = 10
USUAL_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 5, 3600
SUPPRESS_EMBEDS, SUPPRESS_NOTIFICATIONS = 1 << 2, 1 << 12
UNKNOWN_MESSAGE, TOO_MANY_OLD_EDITS, THREAD_IS_ARCHIVED, FORUM_NEEDS_A_THREAD = 10008, 30046, 50083, 220001
REVIVING = "Bringing a message in this thread up to date."
_SNOWFLAKE = re.compile(r"[0-9]{1,22}")

Body = dict[str, Any]

# httpx logs each address that it calls, and this one holds the webhook's token.
logging.getLogger("httpx").setLevel(logging.WARNING)


class Gone(Exception):
    """The webhook was deleted or its token changed. Discord blocks callers who keep trying one."""


class Deleted(Exception):
    """Someone has deleted the message that was to be changed. The webhook itself is sound."""


class Rejected(Exception):
    """Discord will never take this message, though it may take the next."""


@dataclass
class NotNow(Exception):
    reason: str
    seconds: float | None = None
    only_edits: bool = False


class Archived(NotNow):
    """The thread has gone quiet, and nothing in it can be changed until something is posted."""


def post(webhook: Webhook, content: str, flags: int = 0) -> str:
    """Gives the new message's id."""
    # Without `wait`, Discord answers before it knows whether the message was saved.
    response = _call("POST", webhook, "", {"wait": "true"}, _body(content, flags))
    message = str(_stated(response, "id"))
    return message if _SNOWFLAKE.fullmatch(message) else ""


def change(webhook: Webhook, message: str, content: str) -> bool:
    """Edits the message, or deletes it if there is no `content`. Says whether it is still in the channel."""
    method, body = ("PATCH", _body(content)) if content else ("DELETE", None)
    with suppress(Deleted):
        try:
            _call(method, webhook, f"/messages/{message}", {}, body)
        except Archived:
            _revive_thread(webhook)
            _call(method, webhook, f"/messages/{message}", {}, body)
        return bool(content)
    return False


def _revive_thread(webhook: Webhook) -> None:
    """A webhook can do that only by posting in it."""
    if message := post(webhook, REVIVING, SUPPRESS_NOTIFICATIONS):
        with suppress(Deleted, Rejected, NotNow):
            _call("DELETE", webhook, f"/messages/{message}", {}, None)


def _body(content: str, flags: int = 0) -> Body:
    """An edit reads its mentions afresh, so it too must forbid them."""
    return {"content": content, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS | flags}


def _call(method: str, webhook: Webhook, path: str, query: dict[str, str], body: Body | None) -> httpx.Response:
    try:
        response = httpx.request(
            method,
            f"{API}/webhooks/{webhook.discord_id}/{webhook.token}{path}",
            params=query | ({"thread_id": webhook.thread} if webhook.thread else {}),
            json=body,
            # In the form that Discord asks for, on pain of being blocked.
            headers={"User-Agent": f"DiscordBot ({settings.PUBLIC_URL or 'http://localhost'}, {version('wellworn')})"},
            follow_redirects=False,
            timeout=TIMEOUT_SECONDS,
        )
    except httpx.HTTPError:
        raise NotNow("Discord could not be reached.") from None
    if response.is_success:
        return response
    code = _stated(response, "code")
    if code == UNKNOWN_MESSAGE and path:
        raise Deleted
    if response.status_code in (httpx.codes.NOT_FOUND, httpx.codes.UNAUTHORIZED):
        raise Gone
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS or code == TOO_MANY_OLD_EDITS:
        raise NotNow("Discord asked us to slow down.", _retry_after(response), only_edits=code == TOO_MANY_OLD_EDITS)
    if response.status_code == httpx.codes.BAD_REQUEST:
        raise _rejection(code)
    raise NotNow(f"Discord answered with status {response.status_code}.")


def _stated(response: httpx.Response, key: str) -> Any:
    try:
        return response.json()[key]
    except (ValueError, KeyError, TypeError):
        return None


def _rejection(code: object) -> Exception:
    if code == THREAD_IS_ARCHIVED:
        return Archived("That thread is archived, and a post did not revive it. Unlock it in Discord.")
    if code == FORUM_NEEDS_A_THREAD:
        return Rejected("That channel is a forum. Connect again, ending the address with ?thread_id= and a post’s id.")
    return Rejected("Discord refused the last message" + (f", with code {code}." if isinstance(code, int) else "."))


def _retry_after(response: httpx.Response) -> float:
    """The body has the wait in fractional seconds. A limit set by Discord's proxy comes with only the header."""
    if (stated := _stated(response, "retry_after")) is None:
        stated = response.headers.get("Retry-After")
    try:
        seconds = float(stated)
    except (ValueError, TypeError):
        return USUAL_WAIT_SECONDS
    return min(seconds, LONGEST_WAIT_SECONDS) if math.isfinite(seconds) and seconds >= 0 else USUAL_WAIT_SECONDS
