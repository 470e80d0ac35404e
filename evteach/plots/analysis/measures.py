"""Three measures of one hypothesis on three scales, lined up at the points where they turn."""

import math

import numpy as np
from matplotlib.axes import Axes

from evteach import words
from evteach.analysis import Measures
from evteach.analysis.measures import ALPHA, p_text
from evteach.plots import marks
from evteach.plots.lettering import Lettering, Line
from evteach.plots.style import BLUE, GREY, INK, RED, draw, snap

_REACH = 20  # the scale of p runs this many times below and above 0.05
_RATIO_REACH = 100


@draw.register
def draw_measures(result: Measures, ax: Axes) -> None:
    """Each scale runs from -1 to 1, with evidence against the hypothesis on the left."""
    sic, exact = result.comparison, result.exact
    sizes = np.abs([sic.evidence, *sic.interval, 10])
    reach = snap(sizes[np.isfinite(sizes)].max())
    ends = sic.interval if len(sic.replicates) else (sic.evidence,)  # none yet, early on
    evidence, *printed = sic.printed
    interval = " to ".join(printed) if len(ends) > 1 else "resampling"
    rows = (
        (
            f"p-value {p_text(result.p_value)}",
            math.log(max(result.p_value, 1e-300) / ALPHA, _REACH),
            (ALPHA / _REACH, ALPHA, ALPHA * _REACH),
            ("rejected", "not rejected"),
        ),
        (
            f"ΔSIC {evidence}  ({interval})".replace("-", "−"),
            sic.evidence / reach,
            (-reach, 0, reach),
            ("against", "in favor"),
        ),
        (
            f"Ratio {exact.ratio_text}, strength {p_text(exact.strength)}",
            exact.log_ratio / math.log(_RATIO_REACH),
            (1 / _RATIO_REACH, 1, _RATIO_REACH),
            ("against", "in favor"),
        ),
    )
    for left, color in (-1, RED), (0, BLUE):
        ax.hlines(range(3), left, left + 1, color=color, alpha=0.2, linewidth=16)
    ax.vlines([0] * 3, np.arange(3) - 0.12, np.arange(3) + 0.12, color=INK, linewidth=1.5)
    ax.plot(np.clip(np.divide(ends, reach), -2, 2), [1] * len(ends), color=INK, linewidth=3)
    marks.dots(ax, np.divide(ends, reach), 1, marker="")
    lines = []
    for y, (row, against) in enumerate(zip(rows, result.against.values(), strict=True)):
        reading, at, ticks, sides = row
        lines.append(Line(-1, y - 0.2, reading, 12, weight="bold"))
        first, middle, last = (words.number(tick).replace("-", "−") for tick in ticks)
        labels = f"{first}: {sides[0]}", middle, f"{sides[1]}: {last}"
        lines += [Line(k - 1, y + 0.3, labels[k], color=GREY, align=k / 2) for k in range(3)]
        color, marker = (RED, "D") if against else (BLUE, "o")
        marks.dots(ax, at, y, color, marker, markersize=14, mec="white")
    ax.add_artist(Lettering(lines))
    title = "Three measures, leaving δ aside" if result.near else "Three measures, side by side"
    ax.set(xlim=(-1, 1), ylim=(2.45, -0.5), title=title)
    ax.set_axis_off()
