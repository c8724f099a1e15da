"""How a demo is written down: weekly evenings, each with its actions and its summary."""

import datetime
import re
from inspect import cleandoc
from typing import Any

from campaign.ledger import Draft


class Storyteller:
    def __init__(self, draft: Draft, first_evening: datetime.date) -> None:
        self.draft, self.first_evening = draft, first_evening

    def do(self, action: str, **fields: Any) -> None:
        self.draft.add({"action": action} | {name.rstrip("_"): value for name, value in fields.items()})

    def begin(self, title: str) -> None:
        date = self.first_evening + datetime.timedelta(weeks=self.draft.state.session)
        self.do("session", title=title, date=date.isoformat())

    def note(self, text: str, **fields: Any) -> None:
        self.do("note", text=_unwrapped(text), **fields)

    def describe(self, name: str, text: str, **fields: Any) -> None:
        self.do("page", name=name, text=_unwrapped(text), **fields)

    def sum_up(self, text: str) -> None:
        self.note(text, summary=True)

    def prepare(self, text: str) -> None:
        self.note(text, preparation=True)


def _unwrapped(text: str) -> str:
    """Joins the lines of each paragraph, which are broken only to fit the source. A list or a callout keeps its own."""
    return re.sub(r"(?<!\n)\n(?![\n>-])", " ", cleandoc(text))
