"""The charts of the catacombs: margins against the DC, time underground, and each path as it wears in.

One roll, or a count of one, is no graph.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from campaign.exchange.recaps import Recap, session_name
from campaign.rules.catacombs.state import Catacombs, Path, Traveller
from campaign.rules.catacombs.tables import Rulings
from campaign.rules.catacombs.trips import Travelled, destination
from campaign.rules.prose import counted, duration
from campaign.viewer import Viewer
from tracker.games.catacombs.wear import count_of, nearest_to_done
from tracker.games.seam import Query
from tracker.web.charts import Chart, Choice, Gallery, Mark, Point
from tracker.web.lazy import MadeOnDemand

MOST_ROLLS = 60


class SessionEnd(NamedTuple):
    """One character's counts as a session left them."""

    session: int
    traveller: Traveller
    rulings: Rulings


def charts(viewer: Viewer, sessions: Sequence[Recap], query: Query) -> list[Gallery]:
    return [Gallery("Trips", [*_margins(viewer, sessions), *_time(sessions)]), _paths(viewer, sessions, query)]


def _margins(viewer: Viewer, sessions: Sequence[Recap]) -> Iterator[Chart]:
    trips = (line for session in sessions[::-1] for line in session.items[::-1] if line.action == "trip")
    rolled = (trip.id for trip in trips if trip.play.result["margin"] is not None)
    points = []
    for item in viewer.journal.among(list(islice(rolled, MOST_ROLLS))):
        result = item.play.result
        label = f"{session_name(item.session)}, to {destination(item.play.action, item.name, item.play.introduced)}"
        words = f"{result['margin']:+} ({result['total']} against DC {result['dc']})"
        points.append(Point(item.session, result["margin"], label, words))
    if len(points) > 1:
        met = sum(point.value >= 0 for point in points)
        summary = f"{met} of the last {counted(len(points), 'roll')} met the DC."
        yield Chart("Margins against the DC", summary, ("Trip", "Margin"), points, as_bars=True, query="kind=trip")


def _time(sessions: Sequence[Recap]) -> Iterator[Chart]:
    spent = {session.number: _minutes_underground(session) for session in sessions}
    if total := sum(spent.values()):
        played = ((number, minutes) for number, minutes in spent.items() if number or minutes)
        points = [Point(number, minutes / 60, session_name(number), duration(minutes)) for number, minutes in played]
        yield Chart(
            "Time underground", f"{duration(total)} in all.", ("Session", "Time"), points, as_bars=True, unit=" h"
        )


def _minutes_underground(session: Recap) -> int:
    """From the events, which the paths' charts need too, and so without reading every play."""
    trips = (event.minutes for line in session.items for event in line.events if isinstance(event, Travelled))
    return sum(trips) + sum(timing.astray for timing in session.timings)


def _paths(viewer: Viewer, sessions: Sequence[Recap], query: Query) -> Gallery:
    is_current = sessions[-1].number == viewer.state.session
    last = (viewer if is_current else viewer.at_session(sessions[-1].number)).state_as(Catacombs)
    walkers = [
        who for who, traveller in last.characters.items() if any(trips > 1 for trips in traveller.trips.values())
    ]
    if not walkers:
        return Gallery("Paths", [])
    who = next(each for each in (query.get("character"), *sorted(viewer.actor.characters), *walkers) if each in walkers)
    choices = [Choice(last.name(each), each, each == who) for each in walkers]
    chart = partial(_path, list(_session_ends(viewer, sessions, who)), last, who)
    walked_again = [path for path in nearest_to_done(last, who) if last.characters[who].trips[path] > 1]
    return Gallery("Paths", MadeOnDemand(chart, walked_again), choices)


def _session_ends(viewer: Viewer, sessions: Sequence[Recap], who: str) -> Iterator[SessionEnd]:
    closing = {session.items[-1] for session in sessions if session.items}
    for line, state in viewer.journal.replay([line for session in sessions for line in session.items]):
        if line in closing:
            then = state.characters.get(who) or Traveller()
            yield SessionEnd(line.session, Traveller(trips=dict(then.trips), owed=dict(then.owed)), state.rulings)


def _path(ends: list[SessionEnd], last: Catacombs, who: str, path: Path) -> Chart:
    points = []
    for number, traveller, rulings in ends:
        trips, status, _ = traveller.wear(path, rulings)
        words = counted(trips, "trip") + ("" if status == "learning" else f", {status}")
        points.append(Point(number, trips, session_name(number), words))
    count, threshold = count_of(last, who, path), Mark(last.rulings.trips_to_wear, "Worn in")
    return Chart(count.title, f"{count.words}.", ("After", "Count"), points, threshold=threshold, query=count.query)
