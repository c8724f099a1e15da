"""What the GM has decided about a sheet, and the questions that only the GM can settle."""

from msgspec import Struct


class Choices(Struct, frozen=True, kw_only=True):
    """Whatever is left empty is worked out from the sheet, or asked."""

    encoding: str = ""
    tabs: list[str] = []
    header_row: int = 0
    columns: dict[str, str] = {}  # a heading, and the field it holds; "" leaves the column out
    columns_must_exist: bool = False  # as they must when typed, and need not when remembered from another sheet
    dates: str = ""
    party: str = ""  # who is meant by "all", or by nobody
    unknown: str = ""  # what to do with a row that has "?" for a name
    counts: str = ""  # whether rising counts are running totals
    merges: dict[str, str] = {}  # a name in the sheet, and the name to read it as
    earlier: str = ""  # what to do with a sheet that differs from its earlier import
    before: bool | None = None  # whether it goes before the campaign's first session
    overrule: str = ""
    clock: bool = False  # whether its game dates set the game's clock
    calendar: str = ""


class Question(Struct, frozen=True):
    choice: str  # the field of Choices that answers it
    text: str
    options: dict[str, str] = {}  # each answer and its wording; with none, the answer is typed
    several: bool = False

    @property
    def answers(self) -> list[tuple[str, str]]:
        return list(self.options.items())


class Ask(Exception):
    """Reading can go no further without guessing."""

    def __init__(self, question: Question) -> None:
        super().__init__(question.text)
        self.question = question
