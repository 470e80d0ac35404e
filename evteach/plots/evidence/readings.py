"""The same question under two readings of the data, one above the other."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from evteach.evidence import Comparison
from evteach.plots.evidence.bands import draw_intervals, evidence_and_ends, evidence_axis
from evteach.plots.notes import BACKING
from evteach.plots.style import BLUE, RED
from evteach.words import percent

COLORS = RED, BLUE
"""For the reading that overlooks something, and for the one that allows for it."""


def draw_readings(readings: Mapping[str, Comparison], ax: Axes) -> None:
    """The evidence and the interval under each."""
    results = [*readings.values()]
    settings = results[0].settings
    studies = np.array([evidence_and_ends(each) for each in results])
    evidence_axis(ax, studies, settings.strong, settings.marginal)
    for row, study in enumerate(studies):
        draw_intervals(ax, study, row, COLORS[row], marker="os"[row])
    name_rows(ax, [f"{name}\n{each.printed[0]}, {each.verdict}" for name, each in readings.items()])
    ax.set_title(f"Two readings, with {percent(settings.confidence_level)} intervals")


def name_rows(ax: Axes, names: Sequence[str], above: float = 0.12) -> None:
    """Write each name `above` its row, of which the first is at the top."""
    look: dict = {"transform": ax.get_yaxis_transform(), "size": 12, "bbox": BACKING}
    for row, name in enumerate(names):
        ax.text(0.01, row - above, name.replace("-", "−"), va="bottom", **look)
    ax.set(ylim=(len(names) - 0.6, -0.65), yticks=[])
