"""Pictures of an evidential design: how the evidence will turn out, as the sample grows."""

import numpy as np
from matplotlib.axes import Axes

from evteach.likelihood import EvidenceChances, EvidenceSampleSize
from evteach.plots import marks
from evteach.plots.likelihood import LINES, draw_chances, outcomes
from evteach.plots.style import GUIDE, draw
from evteach.words import number


@draw.register
def _chances(result: EvidenceChances, ax: Axes) -> None:
    truth = f"a departure of {number(result.delta)} σ" if result.delta else "no departure"
    draw_chances(ax, result.n, outcomes(result), f"The evidence under {truth}", top=1.02)


@draw.register
def _sample_size(design: EvidenceSampleSize, ax: Axes) -> None:
    most = design.models.largest_n(design.delta)
    first, last = design.models.coefficients + 1, min(4 * (design.n or most), most)
    draw(design.chances(np.unique(np.geomspace(first, last, 200).round())), ax)
    for target in design.strong, design.misleading:
        ax.axhline(target, **GUIDE)
    if design.n:
        at = design.n, float(design.chances(design.n).strong)
        marks.dot(ax, *at, LINES["Strong"]["color"])
        marks.note(ax, f"{design.n:,} needed", at, (8, -8), weight="bold")
    marks.size_axis(ax, xlim=(10 ** np.floor(np.log10(first)), last))
