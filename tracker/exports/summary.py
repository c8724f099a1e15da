"""Where things stand for one reader, cut to whatever room there is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from django.template.loader import render_to_string

from campaign.rules.prose import shortened
from campaign.viewer import Viewer
from tracker.games.seam import Panel, Row, pages_for

ROOMS = (96, 48, 24, 16, 12, 8, 6, 4, 3, 2, 1)
MINOR_SHARE = 4
FEWEST_PANELS = 12
SHORTEST_TEXT, TEXT_FOR_EACH_ROW = 160, 40


@dataclass(frozen=True)
class Summary:
    """The game's time, panels and picture, for the pocket page, the chronicle and Discord."""

    viewer: Viewer

    @cached_property
    def time(self) -> str:
        return pages_for(self.viewer.game.key).time(self.viewer)

    @cached_property
    def panels(self) -> list[Panel]:
        panels = [*pages_for(self.viewer.game.key).panels(self.viewer), self._threads()]
        return sorted((panel for panel in panels if panel.rows), key=lambda panel: panel.minor)

    @cached_property
    def picture(self) -> str:
        """The game's template `picture`, which is given what its dashboard is."""
        viewer = self.viewer
        context = {"viewer": viewer, "campaign": viewer.campaign, "read_only": True}
        return render_to_string(
            "exports/offline/picture.html", context | pages_for(viewer.game.key).dashboard(viewer, {})
        )

    def _threads(self) -> Panel:
        rows = [Row(thread.written(self.viewer.state)) for thread in reversed(self.viewer.threads())]
        return Panel("Open threads", rows, in_chat=False)


@dataclass(frozen=True)
class Room:
    """How much is shown: so many rows of a panel, and everything else in proportion."""

    rows: int

    @property
    def characters(self) -> int:
        return max(self.rows * TEXT_FOR_EACH_ROW, SHORTEST_TEXT)

    def cut(self, panels: list[Panel]) -> list[Panel]:
        most = max(self.rows, FEWEST_PANELS)
        rest = [Row(panel.heading) for panel in panels[most:]]
        return [self._cut(panel) for panel in (*panels[:most], Panel("Left out", rest, minor=True)) if panel.rows]

    def _cut(self, panel: Panel) -> Panel:
        most = max(self.rows // MINOR_SHARE, 1) if panel.minor else self.rows
        rows = [row._replace(label=self._short(row.label), words=self._short(row.words)) for row in panel.rows[:most]]
        return panel._replace(rows=rows, left_out=len(panel.rows) - len(rows))

    def _short(self, text: str) -> str:
        return shortened(text, self.characters)


def fullest(render: Callable[[Room], str], fits: Callable[[str], bool], rooms: Iterable[int] = ROOMS) -> str:
    """The rendering with the most in it that fits, or else the shortest."""
    for rows in rooms:
        if fits(text := render(Room(rows))):
            break
    return text
