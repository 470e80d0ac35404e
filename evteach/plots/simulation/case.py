"""The paper's Figure 2: intervals that hit, miss high or miss low."""

import numpy as np
from matplotlib.axes import Axes

from evteach.plots.evidence.bands import draw_intervals
from evteach.plots.style import FOURTH, ORANGE, RED, SKY, TRUTH, draw, snap
from evteach.simulation import StudyCase

MOST_SHOWN = 100
_OUTCOMES = {
    "hit": ("Hit", SKY, "o"),
    "high": ("High miss", ORANGE, ">"),
    "low": ("Low miss", RED, "<"),
}


@draw.register
def draw_outcomes(case: StudyCase, ax: Axes, *, rows: int | None = None) -> None:
    """The first intervals of a case, one above another, with room for up to `rows` of them."""
    total = rows or len(case.evidence)
    rows = min(total, MOST_SHOWN)
    ax.set(xlim=_window(case), ylim=(1.03 * rows, -0.02 * rows))
    studies, size = np.column_stack([case.evidence, case.intervals]), min(1, (18 / rows) ** 0.6)
    for outcome, (label, color, marker) in _OUTCOMES.items():
        these = np.flatnonzero(case.outcomes[:rows] == outcome)
        across = 10 * size if outcome == "hit" else min(20 * size, 13)
        draw_intervals(ax, studies[these], these + 1, color, size, marker=marker, ms=across, mew=0)
        ax.plot([], [], color=color, marker=marker, markersize=8, label=label)
    ax.axvline(case.truth.expected, **TRUTH, linewidth=2, label="Expected")
    if np.isfinite(case.truth.ceiling):
        ax.axvline(case.truth.ceiling, **FOURTH, label="Ceiling")
    ax.set(xlabel="Evidence ΔSIC", title=f"{case.method.capitalize()} intervals")
    ax.set_ylabel("Study" if rows == total else f"The first {rows} of {total:,} studies")


def _window(case: StudyCase) -> tuple[float, float]:
    """Limits that hold most intervals, and that settle as soon as the truth roughly has."""
    truth = case.truth
    if np.isfinite(truth.ceiling):
        step = snap(truth.sd / 1.7)
        top = step * np.ceil(truth.ceiling / step + 0.5)
        # A resample overfits again, so the percentile interval lies as far below once more.
        lowest = 2 * truth.expected - truth.ceiling - 6 * truth.sd
        return min(top - 14 * step, step * np.floor(lowest / step)), top
    low, high = max(truth.expected - 4 * truth.sd, truth.floor), truth.expected + 5 * truth.sd
    step = snap(1.1 * truth.sd)
    return step * np.floor(low / step - 0.1), step * np.ceil(high / step)
