"""The charts of the Sewers: each character's stench and the size of the pile, change by change."""

from collections import defaultdict
from collections.abc import Sequence

from campaign.exchange.recaps import Recap, session_name
from campaign.rules.prose import counted
from campaign.rules.sewers.stench import evaders
from campaign.rules.sewers.tables import STENCH
from campaign.viewer import Viewer
from tracker.games.seam import Query
from tracker.web.charts import Chart, Gallery, Mark, Point

MOST_CHANGES = 80
PILE = "pile"
EVADED = next(Mark(at, f"{evaders(row.evaded_by)} evade") for at, row in enumerate(STENCH) if row.evaded_by)


def charts(viewer: Viewer, sessions: Sequence[Recap], query: Query) -> list[Gallery]:
    changes = _changes(viewer, sessions)
    points = changes.pop(PILE, None)
    pile = [Chart("The pile", _course(points, "card"), ("Changed in", "Cards"), points)] if points else []
    stench = [_stench(viewer, who, points) for who, points in changes.items()]
    return [Gallery("Stench", stench), Gallery("At the Sewage Exhaust", pile)]


def _changes(viewer: Viewer, sessions: Sequence[Recap]) -> dict[str, list[Point]]:
    """By character's id, and for the pile. Whatever has never been above one has nothing to show."""
    series: dict[str, list[Point]] = defaultdict(list)
    for line, state in viewer.journal.replay([line for session in sessions for line in session.items]):
        readings = {who: character.stench for who, character in state.characters.items()} | {PILE: state.pile_size}
        for subject, value in readings.items():
            if not (points := series[subject]) or points[-1].value != value:
                points.append(Point(line.session, value, session_name(line.session), f"{value:,}"))
    return {
        subject: points[-MOST_CHANGES:] for subject, points in series.items() if any(each.value > 1 for each in points)
    }


def _course(points: list[Point], noun: str) -> str:
    return f"Ends at {counted(points[-1].value, noun)}; the most was {max(point.value for point in points):,}."


def _stench(viewer: Viewer, who: str, points: list[Point]) -> Chart:
    summary = _course(points, "marker")
    return Chart(
        viewer.name(who), summary, ("Changed in", "Markers"), points, threshold=EVADED, query=f"character={who}"
    )
