"""What an import would do, what the GM has chosen about it, and what must still be asked.

A page and the command both show this, and nothing else.
"""

from msgspec import Struct, field

from campaign.rules.quantities import Unreadable
from campaign.rules.refusals import Invalid, quoted

MOST_FINDINGS = 1000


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
    public: list[str] = []  # the folders of notes that the players may read, with those inside them
    folders: list[str] = []  # the same as they are ticked, each by itself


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


class Column(Struct):
    index: int
    label: str  # its heading, or its letter where the heading is missing or taken
    samples: list[str]
    unit: str = ""
    field: str = ""  # none: it is left out

    def refusal(self, cell: str, why: Unreadable) -> Invalid:
        return Invalid(f"{self.label}: {quoted(cell)} {why}.")


class Findings(Struct):
    """Rows, each with something to say of it. Past a number that anyone would read they are only counted."""

    count: int = 0
    rows: list[tuple[str, str]] = []

    def add(self, row: str, message: str) -> None:
        self.count += 1
        if self.count <= MOST_FINDINGS:
            self.rows.append((row, message))

    @property
    def unlisted(self) -> int:
        return self.count - len(self.rows)


class NewName(Struct):
    name: str
    kind: str  # "character", "place" or "space"
    rows: int
    detail: str = ""
    alike: list[str] = []  # the names that it may be another spelling of


class Folder(Struct):
    path: str  # "." for the top one
    files: int = 0
    withheld: int = 0  # that no tick would share
    shared: int = 0  # that the players can read already

    @property
    def can_be_shared(self) -> bool:
        return self.files > self.withheld + self.shared


class Preview(Struct, kw_only=True):
    encoding: Question | None = None  # how a file that is not Unicode was read, and the other ways
    tabs: list[str] = []
    chosen_tabs: list[str] = []
    header_row: int = 0
    columns: list[Column] = []
    usable_fields: set[str] = set()  # that the sheet's rows could use, and so that a column could be
    left_out: list[str] = []
    remarks: list[str] = []

    refusal: str = ""  # why the sheet cannot be read at all
    question: Question | None = None
    problems: Findings = field(default_factory=Findings)
    lacks_who: bool = False  # some of those rows name nobody
    objections: Findings = field(default_factory=Findings)

    rows: int = 0  # that would be added
    known_rows: int = 0  # that an earlier import added
    differences: list[str] = []  # from that import, other than rows added at the end
    sessions: int = 0
    later_session: int | None = None  # of the campaign, which the sheet could go before
    before_session: int | None = None  # the same, if it does
    has_game_dates: bool = False  # that could set the clock
    clock_settings: int = 0
    new_names: list[NewName] = []
    disputed: Findings = field(default_factory=Findings)  # later entries that would now come out otherwise
    count_headings: list[str] = []
    counts: list[list[str]] = []
    batch: str = ""  # once it has been imported

    is_vault: bool = False  # Its rows are files.
    folders: list[Folder] = []
    pages: int = 0
    links: int = 0
    updated: int = 0  # files that take an earlier version's place
    shared: int = 0  # files that the players get

    @property
    def is_readable(self) -> bool:
        return not (self.refusal or self.question or self.problems.count)

    def can_be_imported(self, choices: Choices) -> bool:
        return self.is_readable and bool(choices.overrule or not self.objections.count)

    @property
    def can_be_shared(self) -> bool:
        return any(folder.can_be_shared for folder in self.folders)

    @property
    def suggestions(self) -> list[NewName]:
        return [name for name in self.new_names if name.alike]
