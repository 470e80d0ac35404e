"""What every benchmark shares: timing, and one row of the report."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One measured figure and, where it has one, its goal."""

    what: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self) -> str:
        goal = ""
        if self.at_least is not None:
            goal = f"goal ≥ {self.at_least:g}: {'met' if self.value >= self.at_least else 'MISSED'}"
        if self.at_most is not None:
            goal = f"goal ≤ {self.at_most:g}: {'met' if self.value <= self.at_most else 'MISSED'}"
        shown = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        return f"{self.what:<72} {shown:>8} {self.unit:<6} {goal}".rstrip()


def milliseconds(job: Callable[[], object], *, repeats: int = 7, seconds: float = 2) -> float:
    """The median wall time of `job`. A quick job is warmed up first; a slow one repeats less."""
    times: list[float] = []
    while len(times) <= repeats and sum(times) < seconds:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[1:] or times)
