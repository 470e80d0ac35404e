"""Quick frames: the data are painted over a stored picture of the axes, labels and legend."""

from collections.abc import Callable, Hashable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from evteach.plots.layout import Cell, Layout
from evteach.plots.style import STYLE

_STORED_PIXELS = 2_500_000


class Canvas:
    """One figure, kept from frame to frame, with `scale` pixels to each of the layout's."""

    def __init__(self, layout: Layout, widths: tuple[float, ...], scale: int = 1) -> None:
        self._agg = FigureCanvasAgg(Figure(dpi=100 * scale))
        with mpl.rc_context(STYLE):
            self._cells = layout.divide(self._agg.figure, widths)
        self.axes = [cell.ax for cell in self._cells]
        self._scale = scale
        self._backgrounds: dict[Hashable, tuple[Bbox, Any]] = {}
        self._capacity = max(len(widths), _STORED_PIXELS * len(widths) // self._pixels[..., 0].size)

    def paint(self, draw: Callable[..., None]) -> Image.Image:
        """Replace the data with what ``draw(*axes)`` adds, and return the picture."""
        with mpl.rc_context(STYLE):
            for ax in self.axes:
                for artist in _data(ax):
                    artist.remove()
                ax.containers.clear()
                ax.ignore_existing_data_limits = True
            draw(*self.axes)
            for pixels in [self._background(cell) for cell in self._cells]:
                self._agg.restore_region(pixels)
            for ax in self.axes:
                for artist in sorted(_data(ax), key=Artist.get_zorder):
                    ax.draw_artist(artist)
        height, width, _ = self._pixels.shape
        return Image.frombytes("RGB", (width, height), self._agg.buffer_rgba(), "raw", "RGBX")

    @property
    def _pixels(self) -> np.ndarray:
        return np.asarray(self._agg.get_renderer().buffer_rgba())

    def _background(self, cell: Cell) -> Any:
        """The cell without its data, drawn anew only if it has not been seen lately."""
        key = _appearance(cell.ax)
        stored = self._backgrounds.pop(key, None)
        position, pixels = stored or self._draw_background(cell)
        self._backgrounds[key] = position, pixels
        if len(self._backgrounds) > self._capacity:
            del self._backgrounds[next(iter(self._backgrounds))]
        if not np.array_equal(position, cell.ax.get_position(original=True)):
            cell.ax.set_position(position)
        cell.ax.apply_aspect()
        return pixels

    def _draw_background(self, cell: Cell) -> tuple[Bbox, Any]:
        cell.ax.legend_ = None
        cell.arrange()
        shown = [artist for artist in _data(cell.ax) if artist.get_visible()]
        self._pixels[:] = 255
        for artist in shown:
            artist.set_visible(False)
        cell.ax.draw(self._agg.get_renderer())
        for artist in shown:
            artist.set_visible(True)
        region = Bbox(cell.box.get_points() * self._scale)
        return cell.ax.get_position(original=True), self._agg.copy_from_bbox(region)


def _data(ax: Axes) -> list[Artist]:
    """What a drawing function added, in the order that it was added."""
    added = {*ax.lines, *ax.collections, *ax.patches, *ax.texts, *ax.images, *ax.artists}
    return [artist for artist in ax.get_children() if artist in added]


def _appearance(ax: Axes) -> Hashable:
    """All that decides how the axes look without their data."""

    def of(axis: Any) -> Hashable:
        ticks = axis.get_majorticklocs()
        labels = axis.get_major_formatter().format_ticks(ticks)
        return (axis.get_scale(), axis.get_label_text(), *ticks, *labels)

    limits = ax.get_xlim(), ax.get_ylim()
    legend = tuple(ax.get_legend_handles_labels()[1])
    return ax, limits, ax.axison, ax.get_title("left"), legend, of(ax.xaxis), of(ax.yaxis)
