"""Pictures of an inference from draws: the ratio within its Monte Carlo error, and both beliefs."""

import numpy as np
from matplotlib.axes import Axes

from evteach import checks
from evteach.belief import DrawsAssessment, DrawsInference
from evteach.errors import InputError
from evteach.plots import marks
from evteach.plots.belief import axes
from evteach.plots.belief.inference import VIEWS
from evteach.plots.style import FIRST, GREEN, GREY, INK, SECOND, draw


@draw.register
def draw_draws(
    belief: DrawsInference, ax: Axes, view: str = "ratio", *, beside: tuple[float, ...] = ()
) -> None:
    """The "ratio" where the draws give it, or the "beliefs" before and after, for value ± δ."""
    shown = np.r_[belief.posterior.quantile(np.array([0.002, 0.998])), beside]
    margin = np.ptp(shown) / 8 + 1.5 * belief.delta
    limits = shown.min() - margin, shown.max() + margin
    x, cells = belief.curve.values, belief.curve.cells
    inside = (limits[0] <= x) & (x <= limits[1])
    dots = axes.dots(len(x))
    if checks.one_of("view", view, VIEWS) == "beliefs":
        for share, look, name in (cells.before, SECOND, "Prior"), (cells.after, FIRST, "Posterior"):
            ax.plot(x, share.share, **look | dots, label=name)
        top = np.maximum(cells.before.share, cells.after.share)[inside].max()
        ax.set(ylim=(0, 1.08 * top), ylabel="Probability within δ")
    else:
        low, high = axes.ratio_limits(np.log(cells.ratio[inside & cells.known].max(initial=1)))
        ratio, least, most = np.where(cells.known, [cells.ratio, *cells.bounds()], np.nan)
        ratio, least = np.maximum([ratio, least], low / 10)  # a logarithmic axis has no 0
        ax.plot(x, ratio, color=GREEN, **dots, label="Ratio within δ")
        marks.shade(ax, x, most, GREY, least, alpha=0.35, label="Monte Carlo error")
        _shade_plausible(belief, ax)
        axes.ratio_axis(ax, (low, high))
    axes.value_axis(ax, belief.quantity[0].upper() + belief.quantity[1:], limits)


@draw.register
def _assessment(found: DrawsAssessment, ax: Axes, view: str = "ratio") -> None:
    """The same, with the hypothesis marked."""
    draw_draws(found.belief, ax, view, beside=(found.value,))
    if view == "ratio":
        says = found.facts()["Relative belief ratio"]
        marks.dot(ax, found.value, max(found.ratio, 1e-300), says=says, label="Hypothesis")
    else:
        ends = found.value - found.belief.delta, found.value + found.belief.delta
        ax.axvspan(*ends, fill=False, ec=INK, linewidth=1.5, label="Hypothesis")


def _shade_plausible(belief: DrawsInference, ax: Axes) -> None:
    try:
        marks.band(ax, belief.plausible, GREEN, label="Plausible")
    except InputError:
        ax.set_title("Too few draws for a plausible region")
