"""Medians of interleaved rounds, so that whatever else the machine is doing falls on every side alike."""

import gc
import statistics
import time
from collections.abc import Callable


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(rounds: int, *sides: Callable[[], object]) -> list[float]:
    times: list[list[float]] = [[] for _ in sides]
    gc.collect()
    for number in range(rounds):
        for side in range(len(sides))[:: -1 if number % 2 else 1]:
            times[side].append(seconds(sides[side]))
    return [statistics.median(each) for each in times]


def shown(time_taken: float) -> str:
    return f"{time_taken:.2f} s" if time_taken >= 1 else f"{time_taken * 1000:.3g} ms"


def report(measure: str, figure: str) -> None:
    print(f"  {measure:<58} {figure}", flush=True)


def report_ratio(measure: str, numerator: float, denominator: float, aside: str = "") -> None:
    report(measure, f"{numerator / denominator:.2f}x ({shown(numerator)} / {shown(denominator)}) {aside}")
