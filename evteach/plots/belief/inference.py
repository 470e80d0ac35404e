"""Pictures of an inference: beliefs before and after, their ratio, and how it grows."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from evteach import checks
from evteach.belief import Assessment, Growth, Inference
from evteach.belief.events import ratio_text
from evteach.numerics.arrays import Array, exp
from evteach.numerics.discrete import Tabulated
from evteach.numerics.probability import is_discrete, log_density
from evteach.plots import marks
from evteach.plots.belief import axes
from evteach.plots.belief.axes import Limits
from evteach.plots.style import BLUE, FIRST, GREEN, INK, ORANGE, RED, SECOND, draw, snap

VIEWS = ("ratio", "beliefs")
_FEW = 20  # points on a curve that are each marked


@draw.register
def draw_inference(belief: Inference, ax: Axes, view: str = "ratio") -> None:
    """The "ratio" with the plausible region, or the "beliefs" before and after."""
    if checks.one_of("view", view, VIEWS) == "ratio":
        draw_ratio(belief, ax, _window(belief, view))
    else:
        draw_beliefs(belief, ax, _window(belief, view))


@draw.register
def draw_assessment(found: Assessment, ax: Axes, view: str = "ratio") -> None:
    """The same with the hypothesis marked. Among the "beliefs", its strength is shaded."""
    limits = _window(found.belief, view, *_span(found), *np.ravel(found.plausible))
    if checks.one_of("view", view, VIEWS) == "ratio":
        draw_ratio(found.belief, ax, limits, found)
    else:
        draw_beliefs(found.belief, ax, limits)
        shade_strength(found, ax, limits)


@draw.register
def draw_growth(growth: Growth, ax: Axes, view: str = "ratio", **look: Any) -> None:
    """The "ratio" or the "strength" against the sample size."""
    if checks.one_of("view", view, ("ratio", "strength")) == "ratio":
        draw_ratios(ax, growth.n, growth.log_ratio, GREEN, **look)
        axes.ratio_axis(ax, axes.ratio_limits(growth.log_ratio))
    else:
        marker = "o" if len(growth.n) < _FEW else ""
        ax.plot(growth.n, growth.strength, **FIRST, marker=marker, **look)
        axes.probability_axis(ax, "Strength")
    marks.size_axis(ax, xlim=(growth.n[0], max(growth.n[-1], 2 * growth.n[0])))


@lru_cache(maxsize=1)  # each part of a picture asks, and quantiles can be slow
def grid(belief: Inference, limits: Limits) -> Array:
    """Values to draw at: even ones, and more where the posterior and the ratio change fast."""
    if isinstance(belief.prior, Tabulated):
        return belief.prior.values
    low, high = belief.posterior.ppf(np.array([1e-6, 1 - 1e-6]))
    bulk = np.linspace(low, high, 100)
    values = np.r_[np.linspace(*limits, 200), bulk, np.ravel(belief.plausible), belief.estimate]
    first, last = belief.prior.support()
    inside = (limits[0] <= values) & (values <= limits[1]) & (first < values) & (values < last)
    return np.unique(values[inside])


def densities(belief: Inference, x: Array) -> dict[str, Array]:
    """The heights of the prior and of the posterior, named as columns of a table."""
    before, after = (exp(log_density(each, x)) for each in (belief.prior, belief.posterior))
    return {"prior density": before, "posterior density": after}


def draw_beliefs(belief: Inference, ax: Axes, limits: Limits) -> None:
    x, discrete = grid(belief, limits), is_discrete(belief.prior)
    before, after = densities(belief, x).values()
    ax.plot(x, before, **(_dots("D", RED) if discrete else SECOND), label="Prior")
    ax.plot(x, after, **(_dots("o", BLUE) if discrete else FIRST), label="Posterior")
    # A density may be infinite at an end of the space, so the very ends do not set the height.
    inner = slice(None) if discrete else slice(2, -2)
    top = snap(1.04 * max(before[inner].max(), after[inner].max()), (1, 1.5, 2, 3, 5, 7))
    ax.set(ylim=(0, top), ylabel="Probability" if discrete else "Density")
    axes.parameter_axis(ax, belief.model, limits)


def shade_strength(found: Assessment, ax: Axes, limits: Limits) -> None:
    """Shade the posterior over the values with no greater a ratio, and mark the hypothesis."""
    belief, rivals = found.belief, found.better_supported
    x = grid(belief, limits)
    if is_discrete(belief.prior):
        x = np.array([value for value in x if value not in rivals])
        ax.vlines(x, 0, exp(log_density(belief.posterior, x)), ORANGE, lw=8, label="Strength")
    else:
        edges = np.clip(np.ravel(rivals), x[0], x[-1])
        x = np.sort(np.r_[x, edges, edges])  # each edge twice, for a sheer side
        passed = np.searchsorted(np.searchsorted(x, edges) + 1, np.arange(len(x)), "right")
        height = np.where(passed % 2, 0, exp(log_density(belief.posterior, x)))
        marks.shade(ax, x, height, ORANGE, alpha=0.6, label="Strength")
    ax.axvspan(*_span(found), fill=False, ec=INK, linewidth=1.5)


def draw_ratio(
    belief: Inference,
    ax: Axes,
    limits: Limits,
    found: Assessment | None = None,
    heights: Limits | None = None,
) -> None:
    """The ratio of each value, over the region where it is above 1.

    What was `found` about a hypothesis is marked, and each value then gets the same δ as that.
    """
    x, delta = grid(belief, limits), found.delta if found else None
    logs, within = belief.log_ratio(x, delta=delta), "" if delta is None else " within δ"
    if is_discrete(belief.prior):
        marks.dots(ax, x, axes.ratios(logs), GREEN, "s", label=f"Ratio{within}")
    else:
        ax.plot(x, axes.ratios(logs), color=GREEN, label=f"Ratio{within}")
        marks.band(ax, (found or belief).plausible, GREEN, label=f"Plausible{within}")
    axes.ratio_axis(ax, heights or axes.ratio_limits(logs))
    axes.parameter_axis(ax, belief.model, limits)
    if found:
        mark_ratio(ax, found.value, found.log_ratio, label="" if heights else "Hypothesis")


def draw_ratios(ax: Axes, x: Any, logs: Array, color: str, **look: Any) -> None:
    """A curve of ratios, with a mark for each if they are few."""
    ax.plot(x, axes.ratios(logs), color=color, **look)
    if len(x) == 1:
        mark_ratio(ax, x[0], logs[0], color=color)
    elif len(x) < _FEW:
        marks.dots(ax, x, axes.ratios(logs), color)


def mark_ratio(ax: Axes, x: float, log_ratio: float, tagged: bool = False, **look: Any) -> None:
    """Mark one ratio, which may be beyond the range of a float. If `tagged`, write it too."""
    text = ratio_text(log_ratio)
    marks.dot(ax, x, float(axes.ratios(log_ratio)), tag=text * tagged, says=text, **look)


def _span(found: Assessment) -> Limits:
    """The ends of the hypothesis."""
    return found.value - (found.delta or 0), found.value + (found.delta or 0)


def _dots(marker: str, color: str) -> dict:
    return {"marker": marker, "color": color, "linestyle": "", "clip_on": False}


def _window(belief: Inference, view: str, *values: float) -> Limits:
    """Room for the posterior, the plausible region and `values`, and for the prior if it fits."""
    if is_discrete(belief.prior):
        low, high = belief.prior.support()
        return low - (high - low) / 10, high + (high - low) / 10
    ends = np.array([0.005, 0.995])
    needed = np.r_[belief.posterior.ppf(ends), np.ravel(belief.plausible), values]
    wanted = np.r_[needed, belief.prior.ppf(ends)]
    shown = wanted if view == "beliefs" and np.ptp(wanted) < 5 * np.ptp(needed) else needed
    return axes.window(belief.model, shown.min(), shown.max())
