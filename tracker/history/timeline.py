"""A session along the game's time, with a lane for each character. Those who go together share one bar."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from statistics import mean
from typing import NamedTuple

from msgspec import structs

from campaign.exchange.recaps import Recap
from campaign.items import JournalItem
from campaign.rules.timing import Moment, Timing
from tracker.games.seam import BarStyle, pages_for

MOST_SPANS, MOST_TIMELINES = 150, 6
NARROWEST, BETWEEN_TICKS, BETWEEN_DATES = 0.8, 24, 54
"""Like every position here, these are percentages of the drawing."""


class Span(NamedTuple):
    item: JournalItem
    timing: Timing

    @property
    def minutes(self) -> int:
        return self.timing.ended - self.timing.began


class Bar(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    label: str
    tone: str
    item: JournalItem


class Tick(NamedTuple):
    x: float
    hour: str
    date: str
    """Blank on the same day as the tick before."""


class Timeline:
    """One part of a session, in which nobody set the clock."""

    def __init__(self, recap: Recap, spans: Sequence[Span], start: Timing | None) -> None:
        self.spans, self.left_out = spans[-MOST_SPANS:], max(0, len(spans) - MOST_SPANS)
        self._style = pages_for(recap.viewer.game.key).bar
        self._start, self._scale = start, _scale(self.spans, self._style)
        today = recap.viewer.now.state
        cast = [today.canonical(each.id) for each in recap.telling.cast if not (each.retired or each.npc)]
        # When everyone waits, so does every guide who was ever hired.
        named = (span.timing.who for span in self.spans if span.item.play.names or not cast)
        lanes = dict.fromkeys([*cast, *(who for party in named for who in party)])
        lasting = [span for span in self.spans if span.minutes]
        # Sorting by what each took no part in puts those who went together side by side.
        self._lanes = sorted(lanes, key=lambda who: [who not in each.timing.who for each in lasting])
        self.names = [recap.viewer.now.name(who) for who in self._lanes]

    @property
    def items(self) -> list[JournalItem]:
        return [*{span.item.id: span.item for span in self.spans}.values()]

    @property
    def stripes(self) -> list[tuple[float, float]]:
        """The top and the height of every other lane."""
        lane = 100 / len(self._lanes)
        return [(round(number * lane, 2), round(lane, 2)) for number in range(0, len(self._lanes), 2)]

    @property
    def bars(self) -> Iterator[Bar]:
        lane = 100 / len(self._lanes)
        for item, timing in self.spans:
            x = min(self._scale[timing.began], 100 - NARROWEST)
            width, top = max(self._scale[timing.ended] - x, NARROWEST), 0
            for together, lanes in groupby(self._lanes, timing.who.__contains__):
                rows = len(list(lanes))
                if together:
                    box = (round(each, 2) for each in (x, (top + 0.08) * lane, width, (rows - 0.16) * lane))
                    yield Bar._make([*box, *self._style(item), item])
                top += rows

    @property
    def ticks(self) -> list[Tick]:
        known = [*filter(None, [self._start]), *filter(None, (span.item.timing for span in self.spans))]
        moments = {self._scale[each.ended]: each.moment for each in known if each.ended in self._scale}
        ticks: list[Tick] = []
        earliest, date = BETWEEN_TICKS / 2, ""
        last_date = moments[max(moments)].date if moments else ""
        for x, moment in sorted(moments.items(), key=lambda each: each[0]):
            # A phone has room for two dates: the first, and the last.
            date_fits = moment.date == date or not date or (x >= BETWEEN_DATES and moment.date == last_date)
            if x in (0, 100) or (date_fits and earliest <= x <= 100 - BETWEEN_TICKS):
                ticks.append(Tick(round(x, 2), moment.time, "" if moment.date == date else _day(moment)))
                earliest, date = x + BETWEEN_TICKS, moment.date
        return ticks


def timelines(recap: Recap) -> list[Timeline]:
    parts: list[tuple[Timing | None, list[Span]]] = [(recap.opening.timing if recap.opening else None, [])]
    for item in recap.entries:
        if item.timing and item.timing.who:
            parts[-1][1].extend(_spans(item, item.timing, recap.viewer.now.state.canonical))
        elif recap.viewer.game.rule_named[item.action].sets_clock:
            parts.append((item.timing, []))
    lasting = [(start, spans) for start, spans in parts if any(span.minutes for span in spans[-MOST_SPANS:])]
    return [Timeline(recap, spans, start) for start, spans in lasting[-MOST_TIMELINES:]]


def _spans(item: JournalItem, timing: Timing, canonical: Callable[[str], str]) -> Iterator[Span]:
    """One for each group that lived through it at an hour of its own."""
    earlier = dict(zip(timing.who, timing.earlier or [0] * len(timing.who), strict=True))
    for by in sorted({*earlier.values()}, reverse=True):
        who = tuple(canonical(each) for each in timing.who if earlier[each] == by)
        yield Span(item, structs.replace(timing, began=timing.began - by, ended=timing.ended - by, who=who))


def _scale(spans: Sequence[Span], style: Callable[[JournalItem], BarStyle]) -> dict[int, float]:
    """Where each start and end falls. A night in which nobody moves is drawn no longer than the usual trip."""
    times = sorted({time for _, timing in spans for time in (timing.began, timing.ended)})
    busy = [span for span in spans if span.minutes and style(span.item).tone != "idle"]
    longest_lull = mean(span.minutes for span in busy) if busy else times[-1] - times[0]
    lengths = (
        end - start if any(each.began <= start < each.ended for _, each in busy) else min(end - start, longest_lull)
        for start, end in pairwise(times)
    )
    reached = list(accumulate(lengths, initial=0.0))
    return {time: at / reached[-1] * 100 for time, at in zip(times, reached, strict=True)}


def _day(moment: Moment) -> str:
    return moment.date.removesuffix(f" {moment.year}")
