"""Why an action was not recorded, and the words for saying so."""

import re
from collections.abc import Iterable, Sequence

from campaign.rules import limits
from campaign.rules.names import near_matches

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


class Refusal(Exception):
    kind = "invalid"

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field


class Invalid(Refusal):
    """It cannot be recorded at all."""


class Forbidden(Invalid):
    """It is not this person's to record."""


class Hidden(Invalid):
    """A public entry would name someone or somewhere that only the GM knows of."""

    def __init__(self, name: str, subject: str, field: str | None = None, message: str = "") -> None:
        super().__init__(message or f"{name} is hidden from the players, and would have to be revealed first.", field)
        self.name = name
        self.subject = subject
        self.entry: str | None = None
        """The entry to reveal, once the ledger has looked it up."""


class Objection(Refusal):
    """It is well formed but against the rules, so the GM may overrule."""

    kind = "objection"

    def __init__(self, rules: Sequence[str]) -> None:
        super().__init__(" ".join(rules))
        self.rules = tuple(rules)


def quoted(value: object) -> str:
    """A value from outside, made short and safe enough to repeat in a message."""
    text = CONTROL.sub(" ", UNSTORABLE.sub("\ufffd", str(value)[:41]))
    return f"“{text[:40]}…”" if len(text) > 40 else f"“{text}”"


def did_you_mean(name: object, known: Iterable[str]) -> str:
    matches = near_matches(UNSTORABLE.sub("", str(name)[: limits.NAME]), known, limit=1)
    return f" Did you mean “{matches[0]}”?" if matches else ""
