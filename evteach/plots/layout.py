"""Plots side by side or stacked, each fitted to its own cell of the figure.

A cell is arranged without regard to its neighbors, so a panel can redraw one and keep the others.
Lengths are in pixels at 100 dots an inch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from evteach.plots.style import add_legend


@dataclass(frozen=True)
class Cell:
    """An axes and its share of the figure."""

    ax: Axes
    box: Bbox

    def arrange(self) -> None:
        """Add the legend, and leave just room for it, the title and the labels."""
        ax, (x, y, width, height) = self.ax, self.box.bounds
        # Margins come in steps, so that a plot stays put when its tick labels change a little.
        left = max(20, -(-(self._overhang("y") + 4) // 22) * 22)
        bottom, right = self._overhang("x") + 6, 32
        self._place(x + left, y + bottom, width - left - right, height - bottom)
        add_legend(ax, room=(width - left - 4) * 0.72)
        title = ax.set_title(
            ax.get_title("left"), loc="left", y=1, pad=self._legend_height() * 0.72
        )
        self._shrink(title, width - left - 4)
        self._shrink(ax.xaxis.label, width - left + right - 8)
        top = self._legend_height() + (26 if title.get_text() else 4)
        self._place(x + left, y + bottom, width - left - right, height - bottom - top)
        self._shrink(ax.yaxis.label, height - top - bottom + 2 * min(top - 26, bottom))

    @property
    def _scale(self) -> float:
        return self.ax.figure.dpi / 100

    def _place(self, x: float, y: float, width: float, height: float) -> None:
        across, up = (side / self._scale for side in self.ax.figure.bbox.size)
        self.ax.set_position((x / across, y / up, width / across, height / up))

    def _overhang(self, which: str) -> float:
        """How far the ticks and label of an axis reach out from the plot."""
        axis = self.ax.xaxis if which == "x" else self.ax.yaxis
        axis.label.set_fontsize("medium")
        box = axis.get_tightbbox() if self.ax.axison else None
        side = 1 if which == "x" else 0
        return round((self.ax.bbox.min[side] - box.min[side]) / self._scale) if box else 0

    def _legend_height(self) -> float:
        legend = self.ax.get_legend()
        return 14 + round(legend.get_window_extent().height / self._scale) if legend else 10

    def _shrink(self, text: Text, room: float) -> None:
        length = max(text.get_window_extent().size) / self._scale
        if length > room > 0:
            text.set_fontsize(float(text.get_fontsize()) * room / length)


@dataclass(frozen=True)
class Layout:
    """The size of a row of plots or, if `stacked`, of each plot in a column."""

    width: int
    height: int
    stacked: bool = False

    def divide(self, figure: Figure, widths: Sequence[float]) -> list[Cell]:
        """Size the figure, and give it an empty axes for each of the relative `widths`."""
        if self.stacked:
            floors = [self.height * row for row in reversed(range(len(widths)))]
            boxes = [Bbox.from_bounds(0, y, self.width, self.height) for y in floors]
        else:
            edges = [round(self.width * x / sum(widths)) for x in accumulate(widths, initial=0.0)]
            boxes = [Bbox.from_extents(a, 0, b, self.height) for a, b in pairwise(edges)]
        if not hasattr(figure.canvas, "get_renderer"):  # text is measured on a canvas
            FigureCanvasAgg(figure)
        figure.clear()
        figure.set_size_inches(self.width / 100, boxes[0].y1 / 100)
        cells = [Cell(figure.add_axes((0, 0, 1, 1)), box) for box in boxes]
        for cell in cells:
            # The same ticks whatever the margins come to, which depend on the ticks.
            cell.ax.locator_params(nbins=6, steps=[1, 2, 5, 10])
            x, y, width, height = cell.box.bounds
            cell._place(x + 66, y + 52, width - 92, height - 110)
        return cells


WIDE = Layout(968, 424)
LARGE_TYPE = Layout(820, 400)
NARROW = Layout(410, 340, stacked=True)
