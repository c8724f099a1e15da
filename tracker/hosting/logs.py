import logging
import re
from asyncio import CancelledError
from typing import Any

from campaign.storage.failures import describe_outage

# Long enough to be a token, and standing where an address or a header would carry one.
TOKEN = re.compile(r"(?:(?<=[/=])|(?<=Bearer ))[\w:%-]{20,}(?![\w:%-]*\.(?:py|html)\b)")
JOIN_LINK = re.compile(r"(?<=/join/)[^\s/]+")
PASSWORD = re.compile(r"(://[^\s:/@]*:)[^\s@]+(?=@)")


class WithoutSecrets(logging.Formatter):
    """Masks the finished text, so that tracebacks and other libraries' messages are covered too."""

    def format(self, record: logging.LogRecord) -> str:
        text = PASSWORD.sub(r"\1***", super().format(record))
        return TOKEN.sub("***", JOIN_LINK.sub("***", text))

    def formatException(self, ei: Any) -> str:
        if isinstance(ei[1], CancelledError):
            return "The server stopped before it had answered."
        # An outage fails every request alike, and its tracebacks would bury the log of a disk that may be full.
        return f"{type(ei[1]).__name__}: {ei[1]}" if describe_outage(ei[1]) else super().formatException(ei)
