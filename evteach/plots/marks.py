"""The marks that many pictures make, each as a single artist."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from evteach.plots.dots import Dots, Tag
from evteach.plots.fonts import legible, make_legible
from evteach.plots.notes import Note
from evteach.plots.style import INK, log_axis
from evteach.plots.tracing import BARS


def dot(
    ax: Axes,
    x: float,
    y: float,
    color: str = INK,
    marker: str = "o",
    *,
    tag: str = "",
    says: str = "",
    **look: Any,
) -> None:
    """A point that stands out, with any `tag` beside it.

    Off the scale it is an arrow, with what it `says` then, or else its tag, or else its value.
    """
    point = dots(ax, x, y, color, marker, **{"ms": 11, "mec": "white", **look})
    ax.add_artist(Tag(point, tag, says or tag))


def dots(ax: Axes, x: Any, y: Any, color: str = INK, marker: str = "o", **look: Any) -> Dots:
    """Any number of points, with an arrow for each that is off the scale.

    With ``marker=""`` only the arrows show, as at the ends of a bar that runs out of the plot.
    """
    ax.add_artist(points := Dots(x, y, color=color, marker=marker, **look))
    if marker and "transform" not in look and (ax.get_autoscalex_on() or ax.get_autoscaley_on()):
        ax.update_datalim(points.get_xydata())
        ax.autoscale(None)  # type: ignore[arg-type]
    return points


def band(ax: Axes, spans: Any, color: str, alpha: float = 0.15, **look: Any) -> None:
    """Tint the whole height over each (low, high), with an arrow where one runs out of the plot."""
    spans, upright = np.reshape(spans, (-1, 2)), ax.get_xaxis_transform()
    corners = [
        [(low, 0), (low, 1), (high, 1), (high, 0)] for low, high in spans.clip(-1e100, 1e100)
    ]
    tint = PolyCollection(corners, color=color, alpha=alpha, linewidth=0, transform=upright, **look)
    ax.add_collection(tint, autolim=False)
    dots(ax, spans.ravel(), 0.2, color, "", ms=11, transform=upright)


def shade(
    ax: Axes, x: Any, top: Any, color: str, floor: Any = 0, alpha: float = 0.15, **look: Any
) -> None:
    """Tint the area under a curve."""
    ax.fill_between(x, floor, top, color=color, linewidth=0, alpha=alpha, **look)


def bars(
    ax: Axes, x: Any, top: Any, floor: Any = 0, width: float = 0.8, edge: float = 0, **look: Any
) -> None:
    """Upright bars, far quicker than ``ax.bar``."""
    across = np.add.outer(x, width / 2 * np.array([-1, -1, 1, 1]))
    corners = np.dstack([across, np.transpose(np.broadcast_arrays(floor, top, top, floor))])
    drawn = PolyCollection(list(corners), linewidth=edge, gid=BARS, **look)
    if "hatch" in look:  # which is rasterized anew for each path
        whole = Path.make_compound_path(*drawn.get_paths())
        drawn.set_verts_and_codes([whole.vertices], [whole.codes])  # type: ignore[list-item]
    ax.add_collection(drawn, autolim=False)


def note(
    ax: Axes, text: str, at: Any, offset: tuple[float, float], frame: Any = None, **look: Any
) -> None:
    """Text `offset` points from a place in the data, or in another `frame`, or else close by.

    It keeps within the plot, and clear of other text and of lines.
    """
    ax.add_artist(Note(text, at, frame or ax.transData, offset, **look))


def size_axis(ax: Axes, **settings: Any) -> None:
    """A logarithmic axis of sample sizes. The `settings` go to ``ax.set``."""
    log_axis(ax)
    ax.set(xlabel="Sample size n", **settings)


def named_ticks(ax: Axes, at: Any, names: Any) -> None:
    """Put names along the x axis, in any script."""
    ax.set_xticks(at, [legible(name) for name in names])
    for label in ax.get_xticklabels() if not "".join(names).isascii() else ():
        make_legible(label)


def whole_ticks(axis: Axis, most: Any = "auto") -> None:
    """Put the ticks of an axis of counts at whole numbers."""
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10], integer=True))
