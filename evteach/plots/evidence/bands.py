"""The axis of evidence with its thresholds, and intervals drawn over it."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from evteach import words
from evteach.evidence import Comparison
from evteach.plots import marks
from evteach.plots.fonts import text_width
from evteach.plots.names import model_names
from evteach.plots.style import GREY, INK, RED, points, snap

PALE = "#AEB8C2"
"""For the resamples behind a verdict that is withheld."""
RIVAL: dict[str, Any] = {"color": RED, "marker": "D", "ms": 11, "mec": "white"}
"""The evidence under a rival reading."""

_LIGHTER, _DARKER = "#EBEEF2", "#D3DAE1"


def set_title(ax: Axes, title: str, *, withheld: bool) -> None:
    """A title that also says if the verdict on these models is withheld."""
    ax.set_title(f"{title}\nAs stated; verdict withheld" if withheld else title, loc="left")


def evidence_axis(
    ax: Axes, values: ArrayLike, strong: float, marginal: float, *, top: float = 1
) -> None:
    """Shade the bands within the two thresholds up to `top`, and leave room for `values`."""
    shown = 1.04 * np.append(values, [-1.3 * strong, 1.3 * strong])
    shown = shown[np.isfinite(shown)]
    step = snap(np.ptp(shown) / 9)
    left, right = step * np.floor(shown.min() / step), step * np.ceil(shown.max() / step)
    across: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "zorder": 0}
    for x, color in (strong, _LIGHTER), (marginal, _DARKER):
        band = Rectangle((-x, 0), 2 * x, top, color=color, linewidth=0, **across)
        ax.add_artist(band).set_label(f"Within ±{words.number(x)}")
    ax.add_artist(Line2D([0, 0], [0, top], color=GREY, linewidth=1, **across))
    ax.set(xlim=(left, right), xlabel="Evidence ΔSIC")
    ax.spines["left"].set_visible(False)


def name_sides(ax: Axes, reference: str, alternative: str, *, legend: float = 20) -> float:
    """Say at the top which model each side favors, and return the share of the height left.

    The `legend` may yet take so many points of that height.
    """
    width, height = points(ax)
    right, left = model_names((reference, alternative), width - 18, 11, 3 if width < 400 else 2)
    left, right = f"← {left}", f"{right} →"
    line = 15 / (height - legend)
    above, below = (line * len(name.splitlines()) for name in (right, left))
    stacked = text_width(left, 11) + text_width(right, 11) > width - 15
    look: dict[str, Any] = {"transform": ax.transAxes, "va": "top", "color": INK, "fontsize": 11}
    ax.text(0, 0.99 - stacked * above, left, **look)
    ax.text(1, 0.99, right, ha="right", **look)
    return 0.99 - (above + below if stacked else max(above, below))


def evidence_and_ends(result: Comparison) -> tuple[float, float, float]:
    """A row for `draw_intervals`. It has no bar until the first resamples are in."""
    return result.evidence, *(result.interval if result.resampled else (np.nan, np.nan))


def draw_intervals(
    ax: Axes, studies: ArrayLike, heights: Any, color: str = INK, size: float = 1, **dots: Any
) -> None:
    """A dot and a bar for each row of (evidence, low, high), within limits that are already set."""
    left, right = ax.get_xlim()
    evidence, *ends = np.reshape(studies, (-1, 3)).T
    x = np.clip([*ends, evidence * np.nan], 2 * left - right, 2 * right - left).T.ravel()
    y = np.repeat(heights, 3)
    ax.plot(x, y, color=color, lw=4 * size, solid_capstyle="butt")
    look = {"marker": "o", "ms": 13 * size**0.7, "mec": "white", "mfc": color, "mew": size} | dots
    marks.dots(ax, evidence, heights, color, **look)
    if (beyond := (x < left) | (x > right)).any():
        marks.dots(ax, x[beyond], y[beyond], color, "", ms=13 * size**0.7)
