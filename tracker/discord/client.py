"""Discord's side of a webhook: one message in, one of four answers out."""

import logging
import math
from dataclasses import dataclass

import httpx

from tracker.discord.address import Address

API = "https://discord.com/api/v10"
TIMEOUT_SECONDS = 10
LONGEST_WAIT_SECONDS = 3600
SUPPRESS_EMBEDS = 1 << 2

# httpx logs each address that it calls, and this one holds the webhook's token.
logging.getLogger("httpx").setLevel(logging.WARNING)


class Gone(Exception):
    """The webhook was deleted or its token changed. Discord blocks callers who keep trying one."""


class Rejected(Exception):
    """Discord will never take this message, though it may take the next."""


@dataclass
class NotNow(Exception):
    reason: str
    seconds: float | None = None


def post(address: Address, content: str) -> None:
    try:
        response = httpx.post(
            f"{API}/webhooks/{address.id}/{address.token}",
            # Without `wait`, Discord answers before it knows whether the message was saved.
            params={"wait": "true"} | ({"thread_id": address.thread} if address.thread else {}),
            json={"content": content, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS},
            follow_redirects=False,
            timeout=TIMEOUT_SECONDS,
        )
    except httpx.HTTPError:
        raise NotNow("Discord could not be reached.") from None
    if response.is_success:
        return
    if response.status_code in (httpx.codes.NOT_FOUND, httpx.codes.UNAUTHORIZED):
        raise Gone
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise NotNow("Discord asked us to slow down.", _retry_after(response))
    if response.status_code == httpx.codes.BAD_REQUEST:
        raise Rejected
    raise NotNow(f"Discord answered with status {response.status_code}.")


def _retry_after(response: httpx.Response) -> float | None:
    """The body has the wait in fractional seconds. A limit set by Discord's proxy comes with only the header."""
    try:
        stated = response.json()["retry_after"]
    except (ValueError, KeyError, TypeError):
        stated = response.headers.get("Retry-After")
    try:
        seconds = float(stated)
    except (ValueError, TypeError):
        return None
    return min(seconds, LONGEST_WAIT_SECONDS) if math.isfinite(seconds) and seconds >= 0 else None
