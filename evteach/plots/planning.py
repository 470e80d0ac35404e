"""Pictures of a study's plan: what each method counts, against the sample size."""

import numpy as np
from matplotlib.axes import Axes

from evteach import checks
from evteach.numerics.arrays import Array
from evteach.planning.plan import MOST_N, StudyPlan
from evteach.plots import marks
from evteach.plots.lettering import Lettering, Line
from evteach.plots.style import FIRST, FOURTH, GUIDE, INK, RULE, SECOND, THIRD, draw, percent_axis

SIZES = np.unique(np.geomspace(2, 10_000, 70).round())
TITLES = {"biases": "Both biases", "evidence": "Evidential design", "power": "Classical power"}
LOOKS = {
    "Against": FIRST,
    "In favor": SECOND,
    "Strong": THIRD,
    "Misleading": FOURTH,
    "Significant": {"color": INK, "linestyle": "-"},
}

Curves = tuple[Array, dict[str, Array]]
"""Sample sizes, and the chances at them by their names in `LOOKS`."""


@draw.register
def draw_plan(
    plan: StudyPlan, ax: Axes, view: str = "biases", *, shown: Curves | None = None
) -> None:
    """The "biases", the "evidence" or the "power", with its target and the size that it needs."""
    sizes, chances = shown or curves(plan, checks.one_of("view", view, TITLES))
    for name, chance in chances.items():
        ax.plot(sizes, chance, **LOOKS[name], label=name)
    for target in {*plan.biases.targets} if view == "biases" else [plan.frequencies.power]:
        ax.axhline(target, **GUIDE)
    if needed := getattr(plan, f"by_{view}"):
        ax.plot([needed] * 2, [0, 1.1], **RULE)
        marks.dots(ax, needed, 1.1, ms=6, mec="white")
        # Groups are named here and not on the axis, which then needs no redrawing between designs.
        each = plan.design.sizes(needed)[1:] == (needed,)
        text = f"{needed:,} each" if each else f"n = {needed:,}"
        across = np.interp(np.log(needed), np.log(SIZES[[0, -1]]), [0.03, 1])
    else:
        text = "Searching…" if plan.searching and view == "biases" else f"n > {MOST_N:,}"
        across = 0.5
    caption = Line(across, 0.93, text, 16, "bold", align=across)
    ax.add_artist(Lettering([caption])).set_transform(ax.transAxes)
    marks.size_axis(ax, xlim=SIZES[[0, -1]], xticks=[10, 100, 1000], title=TITLES[view])
    ax.set(ylim=(-0.01, 1.25), yticks=[0, 0.25, 0.5, 0.75, 1], ylabel="Probability")
    percent_axis(ax)


def curves(plan: StudyPlan, view: str, sizes: Array = SIZES) -> Curves:
    """What one view shows. The biases are known only at the sizes that their search tried."""
    if view == "biases":
        biases = plan.biases
        return biases.sizes.astype(float), {"Against": biases.against, "In favor": biases.in_favor}
    found = plan.frequencies
    if view == "evidence":
        return sizes, {"Strong": found.strong(sizes), "Misleading": found.misleading(sizes)}
    return sizes, {"Significant": found.significant(sizes)}
