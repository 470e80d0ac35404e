"""One comparison: its resamples, and its interval over the thresholds."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from evteach import checks
from evteach.evidence import Comparison, density
from evteach.evidence.intervals import quantiles
from evteach.plots import marks
from evteach.plots.evidence.bands import (
    PALE,
    RIVAL,
    draw_intervals,
    evidence_and_ends,
    evidence_axis,
    name_sides,
)
from evteach.plots.evidence.effects import draw_effects
from evteach.plots.names import shorten
from evteach.plots.style import GREY, INK, RULE, SKY, TRUTH, draw
from evteach.simulation import SamplingDistribution
from evteach.words import number

VIEWS = ("evidence", "effects")


@draw.register
def draw_comparison(
    result: Comparison,
    ax: Axes,
    *,
    view: str = "evidence",
    truth: SamplingDistribution | None = None,
    include: Any = (),
    names: tuple[str, str] | None = None,
) -> None:
    """A known `truth` is drawn over the resamples. The axis also makes room for `include`."""
    withheld = result.verdict.withheld
    if checks.one_of("view", view, VIEWS) == "effects":
        return draw_effects(result, ax, withheld=withheld)
    rival = result.rival if result.resampled else None
    settings, finite = result.settings, result.replicates[np.isfinite(result.replicates)]
    shown = [*quantiles(finite, [0.005, 0.995]), result.evidence, *result.interval]
    shown += [rival.evidence] if rival else []
    names = names or (result.reference, result.alternative)
    top = name_sides(ax, *names, legend=55 if rival else 20)
    evidence_axis(ax, np.append(shown, include), settings.strong, settings.marginal, top=top)

    low, high = quantiles(finite, [0.001, 0.999]) if len(finite) else (0, 0)
    edges = np.linspace(low, max(high, low + 1), 41)
    heights = np.histogram(finite, edges)[0] / np.diff(edges) / max(len(finite), 1)
    grid = np.linspace(*ax.get_xlim(), 300)
    curve = density(truth.values if truth else [], grid)
    peak = max(heights.max(), curve.max()) or 1
    steps = np.append(heights, 0) / peak
    color = PALE if withheld else SKY
    marks.shade(ax, edges, steps, color, step="post", alpha=0.8, label="Resamples")
    label = f"{number(100 * result.confidence_level, 6)}% interval"
    draw_intervals(ax, evidence_and_ends(result), -0.12, GREY if withheld else INK, label=label)
    if rival:
        how = rival.how[0].upper() + shorten(rival.how[1:], 60)
        marks.dots(ax, rival.evidence, -0.12, **RIVAL, label=how)
    if truth:
        ax.plot(grid, curve / peak, **TRUTH, label="New studies")
        ax.axvline(truth.expected, ymax=top, **RULE, label="Expected")
    title = "Verdict withheld" if withheld else str(result.verdict).capitalize()
    ax.set(ylim=(-0.24, 1.26 / top - 0.24), yticks=[], title=title)
