"""What the pictures of relative belief share: windows on a parameter, and an axis for ratios."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from evteach.belief import InferenceModel
from evteach.numerics.arrays import Array, Numbers
from evteach.numerics.discrete import Tabulated
from evteach.plots import marks
from evteach.plots.names import shorten, wrap
from evteach.plots.style import GUIDE, log_axis, percent_axis, points, snap

Limits = tuple[float, float]
_MOST_DECADES = 100


def window(model: InferenceModel, low: float, high: float) -> Limits:
    """Round limits a little beyond `low` and `high`, within the parameter's space."""
    step = snap((high - low) / 8)
    limits = step * np.array([math.floor(low / step - 0.3), math.ceil(high / step + 0.3)])
    low, high = np.clip(limits, *model.prior.support()).clip(-1e100, 1e100)
    return low, high


def prior_window(model: InferenceModel) -> Limits:
    """Round limits for nearly all of the prior."""
    return window(model, *model.prior.ppf(np.array([0.005, 0.995])))


def value_axis(ax: Axes, label: str, limits: Limits) -> None:
    """A horizontal axis with no more ticks than its numbers have room for."""
    ax.set(xlim=limits, xlabel=label)
    if max(map(abs, limits)) > 300 * (limits[1] - limits[0]):
        ax.xaxis.set_major_locator(MaxNLocator(3))


def parameter_axis(ax: Axes, model: InferenceModel, limits: Limits, prefix: str = "") -> None:
    """The same for a model's parameter. A few separate values each get a tick, or their name."""
    label = prefix + model.label
    value_axis(ax, label[0].upper() + label[1:], limits)
    if isinstance(model.prior, Tabulated) and len(model.prior.values) <= 12:
        low, high = model.prior.support()
        ax.set_xticks(model.prior.values)
        if model.names:
            room = 0.7 * points(ax)[0] / max(len(model.names) - 1, 2)
            names = [wrap(shorten(name, max(int(room / 2), 8)), room, 9) for name in model.names]
            marks.named_ticks(ax, model.prior.values, names)
        ax.set_xlim(low - (high - low) / 6, high + (high - low) / 6)


def probability_axis(ax: Axes, label: str = "Probability") -> None:
    ax.set(ylim=(-0.01, 1.02), ylabel=label)
    percent_axis(ax)


def ratio_limits(logs: Array) -> Limits:
    """Powers of ten that hold the largest of these log ratios, and reach at least to 0.01."""
    top = math.ceil(np.clip(np.max(logs) / math.log(10) + 0.05, 1, _MOST_DECADES))
    return 10.0 ** -max(2, top // 2), 10.0**top


def ratio_axis(ax: Axes, limits: Limits) -> None:
    """A logarithmic axis of ratios, with a line at 1, where evidence changes direction."""
    ax.axhline(1, **GUIDE)
    log_axis(ax, "y")
    ax.set(ylim=limits, ylabel="Relative belief ratio")


def dots(count: int) -> dict[str, Any]:
    """Markers for a curve on separate values, if they are few enough to tell apart."""
    return {"marker": "o", "markersize": 5, "linewidth": 1} if count <= 100 else {}


def ratios(logs: Numbers) -> Array:
    """Ratios that a logarithmic axis can draw."""
    return np.exp(np.clip(logs, -300, 300))
