"""How far each model is behind the best."""

import numpy as np
from matplotlib.axes import Axes

from evteach.evidence import Ranking
from evteach.plots.evidence.bands import BACKING, draw_intervals, evidence_axis, shorten
from evteach.plots.style import BLUE, RED, draw

_MOST = 10  # models whose names still fit


@draw.register
def draw_ranking(result: Ranking, ax: Axes) -> None:
    shown, settings = result.comparisons[:_MOST], result.comparisons[0].settings
    evidence = np.array([each.evidence for each in shown])
    intervals = np.array([each.interval for each in shown])
    secure = np.array([each.verdict.secure for each in shown], dtype=bool)
    evidence_axis(ax, np.append(evidence, intervals), settings.strong, settings.marginal)
    for chosen, color, marker, label in (
        (secure, BLUE, "o", "Secure"),
        (~secure, RED, "s", "Insecure"),
    ):
        if chosen.any():
            rows = np.flatnonzero(chosen)
            draw_intervals(
                ax,
                evidence[rows],
                intervals[rows],
                rows,
                size=0.7,
                color=color,
                marker=marker,
                label=label,
            )
    for row, each in enumerate(shown):
        place = (0.005, row), (0, 8), ax.get_yaxis_transform(), "offset points"
        ax.annotate(
            shorten(each.alternative.split("~", 1)[-1].strip(), 64),
            *place,
            fontsize=11,
            bbox=BACKING,
        )
    hidden = len(result.comparisons) - len(shown)
    ax.set(ylim=(len(shown) - 0.6, -0.8), yticks=[])
    ax.set_title(f"Best: {shorten(result.best, 52)}", parse_math=False)
    ax.set_xlabel(
        "Evidence for the best, ΔSIC" + (f" ({hidden} worse not shown)" if hidden else "")
    )
