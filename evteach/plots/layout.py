"""Plots side by side or stacked, each fitted to its own cell of the figure.

A cell is arranged without regard to its neighbors, so a panel can redraw one and keep the others.
Lengths are in pixels at 100 dots an inch.
"""

import io
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, zip_longest
from typing import NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator, MaxNLocator, NullLocator

from evteach.plots.fonts import make_legible, size_within, text_width
from evteach.plots.names import wrap
from evteach.plots.style import STYLE, Numbers, add_legend

_POINT = 100 / 72
_LINE, _TICK, _RIGHT = 21, 10, 32  # a line of text, a tick with its gap, and the right margin
_SMALLEST = 8  # points, for the names along an axis


class Cell(NamedTuple):
    """A plot's share of the figure, from the lower left."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Layout:
    """The size of a row of plots or, if `stacked`, of each plot in a column."""

    width: int
    height: int
    stacked: bool = False

    def divide(self, figure: Figure, widths: Sequence[float]) -> list[Cell]:
        """Size the figure, and cut it into a cell for each of the relative `widths`."""
        rows = len(widths) if self.stacked else 1
        figure.set_size_inches(self.width / 100, rows * self.height / 100)
        if self.stacked:
            return [Cell(0, self.height * k, self.width, self.height) for k in range(rows)][::-1]
        edges = [round(self.width * x / sum(widths)) for x in accumulate(widths, initial=0.0)]
        return [Cell(left, 0, right - left, self.height) for left, right in pairwise(edges)]

    def figure(
        self, draw: Callable[..., None], widths: Sequence[float], figure: Figure | None = None
    ) -> Figure:
        """The picture that ``draw(*axes)`` makes, on a new figure or the one given."""
        with mpl.rc_context(STYLE):
            figure = figure or Figure()
            cells = self.divide(figure, widths)
            axes = [blank(figure.add_axes((0, 0, 1, 1)), cell) for cell in cells]
            draw(*axes)
            for ax, cell in zip(axes, cells, strict=True):
                arrange(ax, cell)
                set_texts(ax)
        return figure


WIDE = Layout(968, 424)
LARGE_TYPE = Layout(820, 400)
NARROW = Layout(410, 340, stacked=True)


def image(figure: Figure, kind: str) -> bytes:
    """The figure as the content of a "png", "svg" or "pdf" file."""
    with mpl.rc_context(STYLE):
        figure.savefig(file := io.BytesIO(), format=kind, dpi=160)
    return file.getvalue()


def embedded(content: bytes, kind: str = "png") -> str:
    """An image file as an address that holds it."""
    return f"data:image/{kind};base64,{b64encode(content).decode()}"


def added(ax: Axes) -> list[Artist]:
    """What a drawing function added, in the order that it was added."""
    data = {*ax.lines, *ax.collections, *ax.patches, *ax.texts, *ax.images, *ax.artists}
    return [artist for artist in ax.get_children() if artist in data]


def blank(ax: Axes, cell: Cell) -> Axes:
    """Undo all that a drawing function may set. It is far quicker than new or cleared axes."""
    for artist in added(ax):
        artist.remove()
    ax.containers.clear()
    ax.legend_ = None
    ax.set_prop_cycle(None)
    ax.relim()
    for axis, set_scale in ((ax.xaxis, ax.set_xscale), (ax.yaxis, ax.set_yscale)):
        if axis.get_scale() != "linear":
            set_scale("linear")
        axis.set_major_formatter(Numbers())
        axis.set_minor_locator(NullLocator())
        # The ticks must not depend on the margins, since the margins depend on the ticks.
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axis.set_label_text("")
    ax.set_xlim(0, 1, auto=True)
    ax.set_ylim(0, 1, auto=True)
    ax.set_title("", loc="left")
    ax.set_aspect("auto")
    ax.set_axis_on()
    for side, spine in ax.spines.items():
        spine.set_visible(side in ("left", "bottom"))
    _place(ax, cell.x + 66, cell.y + 52, cell.width - 66 - _RIGHT, cell.height - 110)
    return ax


def set_texts(ax: Axes) -> None:
    """Give the texts among the data the fonts that they need."""
    for text in ax.texts:
        make_legible(text)


def arrange(ax: Axes, cell: Cell) -> None:
    """Add the legend, and leave just room for it, the title and the labels."""
    size = STYLE["ytick.labelsize"]
    y_ticks = shown_ticks(ax.yaxis).values() if ax.axison else ()
    beside = max((_TICK + _POINT * text_width(label, size) for label in y_ticks), default=0)
    y_label = _fit(ax.yaxis.label, "axes.labelsize", cell.height - 50)
    # The left margin comes in steps, so that a plot stays put when its ticks change a little.
    left = int(beside + y_label + 8) // 22 * 22 + 22
    right, below = _RIGHT, 0
    if ax.axison:
        left, right = fit_ticks(ax, cell.width, left)
        below = max(
            (_TICK + _height(label) - 3 for label in shown_ticks(ax.xaxis).values()), default=0
        )
    width = cell.width - left - right
    bottom = below + _fit(ax.xaxis.label, "axes.labelsize", width + 2 * min(left, right) - 4) + 8

    across = cell.width - left - 4
    legend = add_legend(ax, room=across / _POINT)
    title = ax.set_title(ax.get_title("left"), loc="left", y=1, pad=legend)
    top = round(legend * _POINT) + _fit(title, "axes.titlesize", across) + 3
    height = cell.height - bottom - top
    _place(ax, cell.x + left, cell.y + bottom, width, height)
    ax.xaxis.set_label_coords(0.5, -(below + 5) / height)
    ax.yaxis.set_label_coords(-(beside + 6) / width, 0.5)
    _fit(ax.yaxis.label, "axes.labelsize", height + 2 * min(top, bottom) - 4, wrapping=False)


def shown_ticks(axis: Axis) -> dict[float, str]:
    """The ticks that are in view, with their labels."""
    low, high = sorted(axis.get_view_interval())
    ticks = axis.get_majorticklocs()
    labels = axis.get_major_formatter().format_ticks(list(ticks))
    slack = 0 if axis.get_scale() == "log" else 1e-9 * (high - low)
    inside = (low - slack - 1e-12 * abs(low) <= ticks) & (ticks <= high + slack + 1e-12 * abs(high))
    return {at: label for at, label, shown in zip(ticks, labels, inside, strict=True) if shown}


def fit_ticks(ax: Axes, span: float, left: int = 0) -> tuple[int, int]:
    """Thin out numbers along the x axis, or shrink names, until none touch.

    Returns the margins, of which the `span` includes both, that the labels at the ends need.
    """
    size, axis = STYLE["xtick.labelsize"], ax.xaxis
    while True:
        ticks = dict(sorted(shown_ticks(axis).items()))
        at = (ax.get_xaxis_transform() - ax.transAxes).transform([(x, 0) for x in [*ticks, 1]])
        shares, margins = at[:-1, 0], np.array([left, _RIGHT])
        halves = [0.51 * _POINT * text_width(label, size) + 2 for label in ticks.values()]
        for _ in range(3):  # wider margins bring the end labels nearer to the ends
            inside = (span - margins.sum()) * np.array([shares, 1 - shares])
            margins = np.maximum(np.ceil(np.max(halves - inside, axis=1, initial=0)), margins)
        if not _crowded((span - margins.sum()) * shares, [*ticks.values()], size):
            break
        if isinstance(axis.get_major_formatter(), Numbers):
            axis.set_major_locator(
                FixedLocator([*ticks][[*ticks].index(min(ticks, key=abs)) % 2 :: 2])
            )
        elif (size := size - 1) <= _SMALLEST:
            break
    if axis.get_tick_params().get("labelsize", STYLE["xtick.labelsize"]) != size:
        axis.set_tick_params(labelsize=size)
    return int(margins[0]), int(margins[1])


def _crowded(places: np.ndarray, labels: list[str], size: float) -> bool:
    """Whether any line of a label touches that of its neighbor."""
    for row in zip_longest(*(label.split("\n") for label in labels)):
        shown = [(x, text_width(text, size)) for x, text in zip(places, row, strict=True) if text]
        if any(abs(y - x) < _POINT * (a + b) / 2 + 5 for (x, a), (y, b) in pairwise(shown)):
            return True
    return False


def _height(text: str) -> int:
    return _LINE * len(text.splitlines())


def _place(ax: Axes, x: float, y: float, width: float, height: float) -> None:
    across, up = (100 * side / ax.figure.dpi for side in ax.figure.bbox.size)
    ax.set_position((x / across, y / up, width / across, height / up))


def _fit(text: Text, setting: str, room: float, wrapping: bool = True) -> int:
    """Keep a text within `room`, in smaller type and then in more lines. Returns its height."""
    size, weight = STYLE[setting], str(text.get_fontweight())
    make_legible(text)
    if wrapping:
        text.set_text(wrap(text.get_text(), room / _POINT / 1.02, size - 3, weight))
    text.set_fontsize(size_within(room / _POINT, text.get_text(), size, weight))
    return _height(text.get_text())
