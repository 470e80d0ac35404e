"""Counts beside what a family expects, and many studies' evidence under each family."""

import math

import numpy as np
from matplotlib.axes import Axes

from evteach import words
from evteach.evidence.families.choice import COUNTS, FAMILIES
from evteach.evidence.verdicts import MARGINAL, STRONG
from evteach.plots import marks
from evteach.plots.evidence.bands import evidence_axis
from evteach.plots.evidence.readings import COLORS, name_rows
from evteach.plots.simulation.groups import jitter
from evteach.plots.style import INK, ORANGE, SKY, draw, snap
from evteach.simulation.counts import CountStudies, TwoPlaces

_MOST = 300  # studies that get a dot


@draw.register
def draw_count_studies(result: CountStudies, ax: Axes) -> None:
    shown = result.evidence[:, :_MOST]
    reach = snap(max(np.quantile(shown, 0.98), shown[:, 0].max(), 10))
    evidence_axis(ax, [shown.min(), reach / 1.04], STRONG, MARGINAL)
    heights = 0.36 * jitter(shown.shape[1])
    for row, (values, color) in enumerate(zip(shown, COLORS, strict=True)):
        marks.dots(ax, values, row + heights, color, ms=4, mew=0, alpha=0.55)
    marks.dots(ax, shown[:, 0], [0, 1], INK, "D", ms=10, mec="white", label="This study")
    shares = {FAMILIES[f].capitalize(): words.percent(p) for f, p in result.strong.items()}
    name_rows(ax, [f"{name}: {share} strong" for name, share in shares.items()], above=0.26)
    ax.set(xlabel="Evidence ΔSIC for a difference", title="Many studies")


def draw_counts(study: TwoPlaces, ax: Axes, family: str, places: tuple[str, str]) -> None:
    """A histogram of both places' counts, and the numbers that the fitted `family` expects."""
    observed = study.tallies[0]
    top = snap(max(observed.shape[1], 10), (1, 1.5, 2, 3, 5, 7))
    width = math.ceil(top / 40)
    starts = np.arange(0, observed.shape[1], width)
    middles, floor = starts + (width - 1) / 2, np.zeros(len(starts))
    for name, color, tallies in zip(places, (SKY, ORANGE), observed, strict=True):
        height = floor + np.add.reduceat(tallies, starts)
        marks.bars(ax, middles, height, floor, 0.9 * width, facecolor=color, label=name)
        floor = height
    expected = {each: np.add.reduceat(study.expected(each), starts) for each in COUNTS}
    look: dict = {"color": COLORS[COUNTS.index(family)], "marker": "o", "markersize": 4}
    ax.plot(middles, expected[family], **look, label="Fitted")
    most = max(floor.max(), *(each.max() for each in expected.values()))
    ax.set(
        xlim=(-0.5 - 0.02 * top, top), ylim=(0, snap(1.02 * most, (1, 2, 4))), ylabel="How often"
    )
    ax.set_title(f"Counts, fitted as {FAMILIES[family]}")
    marks.whole_ticks(ax.yaxis, 6)
