"""Timing, and reporting a figure beside its budget."""

import gc
import statistics
import time
from collections.abc import Callable, Sequence


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(rounds: int, *sides: Callable[[], object]) -> list[float]:
    """The rounds are interleaved, so that whatever else the machine is doing falls on every side alike."""
    times: list[list[float]] = [[] for _ in sides]
    gc.collect()
    for number in range(rounds):
        for side in range(len(sides))[:: -1 if number % 2 else 1]:
            times[side].append(seconds(sides[side]))
    return [statistics.median(each) for each in times]


def percentile(times: Sequence[float], share: int) -> float:
    return statistics.quantiles(times, n=100, method="inclusive")[share - 1]


def report(measure: str, figure: float, unit: str, most: float = 0, least: float = 0, aside: str = "") -> None:
    missed = figure < least or 0 < most < figure
    budget = f"budget {most or least:g}{unit}{', MISSED' * missed}" if most or least else ""
    print(f"  {measure:<62} {f'{figure:.3g}{unit}':>9}  {budget:<22} {aside}".rstrip(), flush=True)


def report_ratio(measure: str, one: float, other: float, most: float = 0, least: float = 0) -> None:
    report(measure, one / other, "x", most, least, f"{one * 1000:,.1f} ms / {other * 1000:,.1f} ms")
