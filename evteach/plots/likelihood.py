"""Pictures of likelihood ratios, and of how often they and a test go wrong."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from evteach.likelihood import (
    EvidenceChances,
    EvidenceProbabilities,
    LikelihoodRatio,
    NeymanPearson,
    Peeking,
)
from evteach.plots import marks, style
from evteach.plots.style import BLUE, GREEN, INK, RED, draw
from evteach.words import number

LINES: dict[str, dict[str, Any]] = {
    "Strong": style.FIRST,
    "Weak": style.THIRD | {"color": style.GREY},
    "Misleading": style.SECOND,
    "Type I": {"color": INK, "linestyle": "-"},
    "Type II": style.FOURTH,
    "Limit 1/k": style.GUIDE,
}


@draw.register
def draw_likelihood(result: LikelihoodRatio, ax: Axes, *, at: Any = None) -> None:
    """The likelihood `at` some values, and the heights of both hypotheses."""
    first, second = result.pair.first, result.pair.second
    if at is None:
        at = np.union1d(np.linspace(*result.interval(10_000), 200), np.linspace(first, second, 50))
    supported = np.linspace(*result.interval(), 101)
    marks.shade(ax, supported, result.likelihood(supported), GREEN, label="1/k interval")
    ax.plot(at, result.likelihood(at), color=INK, label="Likelihood")
    for name, value, color in ("B", second, RED), ("A", first, BLUE):
        height = float(result.likelihood(value))
        ax.plot([at[0], value], [height, height], color=color, linewidth=1.5, linestyle=":")
        ax.plot([value, value], [0, height], color=color, linewidth=4, solid_capstyle="butt")
        marks.dot(ax, value, height, color, tag=name, says=f"{name}: {number(height)}", ms=13)
    ax.set(ylim=(-0.06, 1.06), ylabel="Relative likelihood")
    ax.set_xlabel(result.pair.parameter.capitalize())
    a, b, k = (number(x, 6) for x in (first, second, result.threshold))
    ax.set_title(f"A = {a} against B = {b}, with k = {k}")


@draw.register
def _probabilities(result: EvidenceProbabilities, ax: Axes) -> None:
    draw_chances(ax, result.n, outcomes(result), "How the evidence will turn out")


@draw.register
def _errors(result: NeymanPearson, ax: Axes) -> None:
    curves = {"Type I": result.type_1, "Type II": result.type_2}
    draw_chances(ax, result.n, curves, f"The errors of a {number(100 * result.alpha)}% test")


@draw.register
def _peeking(result: Peeking, ax: Axes) -> None:
    curves = {"Misleading": result.misleading, "Type I": result.type_1}
    limit = {"Limit 1/k": np.full(result.n.shape, result.bound)}
    draw_chances(ax, result.n, curves | limit, "Looking after every observation")


def outcomes(result: EvidenceProbabilities | EvidenceChances) -> dict[str, Any]:
    """The chance of each kind of evidence, by its name in `LINES`."""
    return {"Strong": result.strong, "Weak": result.weak, "Misleading": result.misleading}


def draw_chances(ax: Axes, n: Any, curves: dict[str, Any], title: str, top: float = 0) -> None:
    """Each of the `curves` against n, up to a chance of `top` or else as high as they go."""
    order = np.argsort(n, axis=None)
    for label, chance in curves.items():
        x, y = np.ravel(n)[order], np.ravel(chance)[order]
        marker = "o" if len(x) < 15 else None
        ax.plot(x, y, **LINES[label], marker=marker, clip_on=bool(top), label=label)
    top = top or 1.02 * style.snap(max(map(np.max, curves.values())))
    ax.set(ylim=(-top / 100, top), xlabel="Sample size n", ylabel="Probability", title=title)
    style.percent_axis(ax)
