"""Rows in their groups, and how studies of them fare by rows and by groups."""

import numpy as np
from matplotlib.axes import Axes

from evteach.numerics.arrays import Array
from evteach.plots import marks
from evteach.plots.style import FIRST, GREY, INK, SECOND, draw, log_axis, percent_axis
from evteach.simulation.groups import READINGS, GroupedStudies

_MOST = 2500  # dots; more would only hide one another


@draw.register
def draw_grouped_studies(result: GroupedStudies, ax: Axes) -> None:
    shares = result.found if result.effect else result.misled
    looks = zip(READINGS, shares, result.at_rows(shares), (SECOND, FIRST), "os", strict=True)
    for name, curve, here, look, marker in looks:
        ax.plot(result.sizes, curve, **look, label=name.capitalize(), clip_on=False)
        marks.dot(ax, result.rows, here, look["color"], marker, zorder=3)
    log_axis(ax)
    percent_axis(ax)
    ax.set(xlim=(result.sizes[0], result.sizes[-1]), xticks=[2, 5, 10, 20, 50, 200], ylim=(0, 1))
    title = "How often the effect is found" if result.effect else "How often evidence misleads"
    ax.set(xlabel="Rows in each group", ylabel="Share of studies", title=title)


def jitter(count: int) -> Array:
    """Offsets from -0.5 to 0.5 that spread dots evenly, by steps of the golden ratio."""
    return np.arange(count) * 0.618 % 1 - 0.5


def draw_rows(ax: Axes, y: Array, at: Array, color: str, width: float) -> None:
    """Each row as a dot near the place that its group is `at`, and each group's mean as a bar."""
    places, group = np.unique(at, return_inverse=True)
    means = np.bincount(group, y) / np.bincount(group)
    shown = np.arange(0, len(y), 1 + len(y) // _MOST)
    size = 5 if len(y) < 300 else 3
    x = at[shown] + width * jitter(len(shown))
    marks.dots(ax, x, y[shown], color, ms=size, mew=0, alpha=0.6)
    ax.hlines(means, places - 0.65 * width, places + 0.65 * width, INK, linewidth=2.5, zorder=3)


def draw_arms(ax: Axes, y: Array, group: Array, second: Array, arms: dict[str, str]) -> None:
    """The groups of two `arms`, which have a name and a color, with a line at each arm's mean.

    Any number of groups share one width, so the axis stays put.
    """
    width = 1 / group.max()
    for arm, (name, color) in enumerate(arms.items()):
        own, at = y[second == arm], width * (group[second == arm] - 0.5)
        draw_rows(ax, own, at, color, 0.55 * width)
        ax.plot([], [], "o", color=color, label=name)  # larger than the dots, to be legible
        ends = at.min() - width / 2, at.max() + width / 2
        ax.plot(ends, [own.mean()] * 2, color=GREY, linewidth=1.5)
    ax.set(xlim=(-0.01, 1.01), xticks=[])
