"""Reading a webhook's address. Only its id and token are kept, so nothing typed decides which host is called."""

import re
from dataclasses import dataclass

_ADDRESS = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d{1,2})?"
    r"/webhooks/(?P<id>\d{15,22})/(?P<token>[\w-]{20,128})/?(?:\?thread_id=(?P<thread>\d{15,22}))?",
    re.ASCII | re.IGNORECASE,
)


@dataclass(frozen=True, repr=False)
class Address:
    id: str
    token: str
    thread: str = ""


def read_address(text: str) -> Address | None:
    found = _ADDRESS.fullmatch(text.strip())
    return Address(**found.groupdict(default="")) if found else None
