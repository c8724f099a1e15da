"""Receives a request whole before Django sees any of it.

Otherwise a phone on bad Wi-Fi would hold one of the few threads, and a form cut off halfway would be read as complete.
"""

from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings

CHUNK = 2**20


def body_limit(content_type: str) -> int:
    is_upload = content_type.lower().startswith("multipart/form-data")
    return int(settings.MAX_REQUEST_BYTES if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE)


class WholeBodies:
    def __init__(self, app: Any) -> None:
        self.app = app

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        headers = dict(scope.get("headers", []))
        limit = body_limit(headers.get(b"content-type", b"").decode("latin-1"))
        declared = int(headers.get(b"content-length", 0))
        # Django refuses an oversized request by its declared length, without reading it.
        if declared > limit or not (declared or b"transfer-encoding" in headers):
            await self.app(scope, receive, send)
            return
        with SpooledTemporaryFile(CHUNK) as body:
            if await spool(receive, body, limit):
                await self.pass_on(scope, body, send)

    async def pass_on(self, scope: dict[str, Any], body: IO[bytes], send: Any) -> None:
        size = body.tell()
        body.seek(0)

        async def replay() -> dict[str, Any]:
            return {"type": "http.request", "body": body.read(CHUNK), "more_body": body.tell() < size}

        others = [(name, value) for name, value in scope["headers"] if name != b"content-length"]
        await self.app({**scope, "headers": [*others, (b"content-length", b"%d" % size)]}, replay, send)


async def spool(receive: Any, body: IO[bytes], limit: int) -> bool:
    """False if the sender went away before the end."""
    while (message := await receive())["type"] == "http.request":
        body.write(message.get("body", b""))
        if not message.get("more_body") or body.tell() > limit:
            return True
    return False
