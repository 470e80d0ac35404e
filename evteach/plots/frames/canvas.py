"""Quick frames: the data are painted over a stored picture of the axes, labels and legend."""

import pickle
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.container import Container
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox, IdentityTransform
from PIL import Image

from evteach.plots.frames.stamps import StampingCanvas
from evteach.plots.layout import Cell, Layout, added, arrange, blank, set_texts, shown_ticks
from evteach.plots.style import STYLE

_BACKGROUNDS = 16
"""How many to keep at scale 1, where each takes about a megabyte."""
_LOOK = "color", "facecolor", "edgecolor", "alpha", "linestyle", "linewidth", "marker", "markersize"


class Canvas:
    """One figure, kept from frame to frame, with `scale` pixels to each of a layout's."""

    def __init__(self, scale: int = 1, agg: type[StampingCanvas] = StampingCanvas) -> None:
        self._scale = scale
        self._figure = Figure(dpi=100 * scale)
        self._agg = agg(self._figure)
        self._backgrounds: dict[Hashable, tuple[Bbox, Any]] = {}

    def paint(
        self, draw: Callable[..., None], layout: Layout, widths: Sequence[float]
    ) -> Image.Image:
        """The picture that ``draw(*axes)`` makes."""
        with mpl.rc_context(STYLE):
            cells = layout.divide(self._figure, widths)
            for _ in cells[len(self._figure.axes) :]:
                ax = self._figure.add_axes((0, 0, 1, 1))
                # The backdrop is the unit square, which every new artist would work out again.
                ax.patch.get_patch_transform = IdentityTransform  # type: ignore[method-assign]
                for axis in (ax.xaxis, ax.yaxis):
                    axis.get_major_ticks(10)  # ticks are slow to make, so not during a move
            axes = list(map(blank, self._figure.axes, cells))
            draw(*axes)
            for pixels in list(map(self._background, axes, cells)):
                self._agg.restore_region(pixels)
            for ax in axes:
                set_texts(ax)
                for artist in sorted(added(ax), key=Artist.get_zorder):
                    ax.draw_artist(artist)
        rgba = self._agg.buffer_rgba()
        return Image.frombytes("RGB", rgba.shape[1::-1], rgba, "raw", "RGBX")

    def _background(self, ax: Axes, cell: Cell) -> Any:
        """The cell without its data, drawn anew only if it has not been seen lately."""
        key = cell, self._figure.bbox.bounds, _appearance(ax)
        stored = self._backgrounds.pop(key, None)
        position, pixels = self._backgrounds[key] = stored or self._draw_background(ax, cell)
        if len(self._backgrounds) * self._scale**2 > _BACKGROUNDS:
            del self._backgrounds[next(iter(self._backgrounds))]
        ax.set_position(position)
        ax.apply_aspect()
        return pixels

    def _draw_background(self, ax: Axes, cell: Cell) -> tuple[Bbox, Any]:
        arrange(ax, cell)
        renderer = self._agg.get_renderer()
        np.asarray(renderer.buffer_rgba()).fill(255)
        shown = [artist for artist in added(ax) if artist.get_visible()]
        for artist in shown:
            artist.set_visible(False)
        ax.draw(renderer)
        for artist in shown:
            artist.set_visible(True)
        region = Bbox.from_bounds(*(self._scale * length for length in cell))
        return ax.get_position(original=True), self._agg.copy_from_bbox(region)


def _appearance(ax: Axes) -> Hashable:
    """All that decides how the axes look without their data."""
    frame = ax.get_xlim(), ax.get_ylim(), ax.axison, ax.get_aspect(), ax.get_title("left")
    scales = [
        (axis.get_scale(), axis.get_label_text(), *shown_ticks(axis).items())
        for axis in (ax.xaxis, ax.yaxis)
    ]
    spines = [spine.get_visible() for spine in ax.spines.values()]
    handles, labels = ax.get_legend_handles_labels()
    return *frame, *scales, *spines, *labels, *map(_look, handles)


def _look(handle: Any) -> bytes:
    """What the legend shows of an artist, or of the first of a set such as bars."""
    artist = handle[0] if isinstance(handle, Container) and handle else handle
    return pickle.dumps([getattr(artist, f"get_{name}", list)() for name in _LOOK])
