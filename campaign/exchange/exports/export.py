"""One export: what it is called, who may have it, and its bytes."""

from dataclasses import dataclass
from typing import IO

from django.conf import settings
from django.utils.module_loading import import_string

from campaign.exchange.archive.format import SUFFIX
from campaign.exchange.archive.writer import write_archive
from campaign.exchange.exports.markdown import write_recap
from campaign.exchange.exports.spreadsheets import actions_listing, journal_listing, write_csv
from campaign.exchange.vault.writer import write_vault
from campaign.rules.game import Listing
from campaign.rules.prose import a_or_an, listed
from campaign.rules.refusals import Forbidden, Invalid, quoted
from campaign.viewer import Viewer

JOURNAL, ACTIONS = "journal", "actions"
FORMATS = {
    "archive": (SUFFIX, "application/octet-stream"),
    "csv": (".csv", "text/csv; charset=utf-8"),
    "xlsx": (".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "markdown": (".md", "text/markdown; charset=utf-8"),
    "vault": (".zip", "application/zip"),
    "html": (".html", "text/html; charset=utf-8"),
}


def needs_secrets(format: str, sheet: str | None) -> bool:
    """These are for moving a campaign, so there is no players' copy of them."""
    return format == "archive" or sheet == ACTIONS


@dataclass(frozen=True)
class Export:
    viewer: Viewer
    format: str
    sheet: str | None = None
    """Without one, a CSV holds the journal and a workbook holds every sheet that is for reading."""
    session: int | None = None
    copy: str = ""
    """Whose view it is, in words, for the head of a recap."""
    tag: str = ""
    """The same for its file's name."""

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise Invalid(f"The format is {listed(FORMATS, 'or')}.", "format")
        if self.format == "archive" and not self.viewer.is_gm:
            raise Forbidden("An archive holds the GM’s secrets, so only a GM may have one.")
        if self.format in ("archive", "vault") and self.session is not None:
            raise Invalid(f"{a_or_an(self.format, 'A')} holds the whole campaign, never one session.", "session")
        if self.sheet and self.format not in ("csv", "xlsx"):
            raise Invalid("Only csv and xlsx have sheets.", "sheet")
        if self.sheet and self.sheet not in (sheets := [*self._sheets, ACTIONS]):
            raise Invalid(f"There is no sheet {quoted(self.sheet)}. This game has: {listed(sheets)}.", "sheet")
        if self.sheet == ACTIONS and not self.viewer.is_gm:
            raise Forbidden("The sheet of actions holds the GM’s secrets, so only a GM may have it.")
        if self.session is not None and not self._has_session(self.session):
            raise Invalid(f"There is no session {self.session}.", "session")

    @property
    def file_name(self) -> str:
        names = {"csv": JOURNAL, "markdown": "recap", "html": "chronicle", "vault": "vault"}
        about = self.sheet or names.get(self.format)
        session = None if self.session is None else f"session-{self.session}"
        return "-".join(filter(None, (self.viewer.campaign.slug, about, session, self.tag))) + FORMATS[self.format][0]

    @property
    def content_type(self) -> str:
        return FORMATS[self.format][1]

    def write(self, out: IO[bytes]) -> None:
        match self.format:
            case "archive":
                write_archive(self.viewer.campaign, out)
            case "csv":
                write_csv(self._listing(self.sheet or JOURNAL), out)
            case "xlsx":
                # openpyxl is slow to import and large in memory, and most processes never need it.
                from campaign.exchange.exports.workbook import write_xlsx

                listings = map(self._listing, [self.sheet] if self.sheet else self._sheets)
                write_xlsx(listings, out, may_cut=self.sheet != ACTIONS)
            case "markdown":
                write_recap(self.viewer, self.session, out, self.copy)
            case "vault":
                write_vault(self.viewer, out, self.copy)
            case "html":
                # It is drawn with the site's own templates, of which this package knows nothing.
                import_string(settings.CHRONICLE_WRITER)(self.viewer, self.session, out, self.copy)

    @property
    def _sheets(self) -> list[str]:
        return [JOURNAL, *self.viewer.game.listings]

    def _has_session(self, number: int) -> bool:
        return number == 0 or (0 < number <= self.viewer.state.session and bool(self.viewer.journal.sessions([number])))

    def _listing(self, sheet: str) -> Listing:
        if sheet == JOURNAL:
            return journal_listing(self.viewer, self.session)
        if sheet == ACTIONS:
            return actions_listing(self.viewer, self.session)
        then = self.viewer if self.session is None else self.viewer.at_session(self.session)
        return self.viewer.game.listings[sheet](then.state)
