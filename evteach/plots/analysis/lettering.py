"""Many lines of text as outlines, which are kept from frame to frame and paint far faster."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import IdentityTransform

from evteach.plots.style import INK


class Line(NamedTuple):
    """Text whose baseline is at (x, y). `align` is the share of it that lies left of x."""

    x: float
    y: float
    text: str
    size: float = 11
    bold: bool = False
    color: str = INK
    align: float = 0


def write(ax: Axes, lines: Sequence[Line], *, room: float) -> None:
    """Add the lines to `ax`. One that is wider than `room` points is set smaller."""
    letters = PathCollection(
        [_outline(line.text, line.size, line.bold, line.align, room) for line in lines],
        sizes=[1],
        offsets=[(line.x, line.y) for line in lines],
        offset_transform=ax.transData,
        transform=IdentityTransform(),
        facecolors=[line.color for line in lines],
        linewidths=0,
        clip_on=False,
        snap=False,
    )
    ax.add_collection(letters, autolim=False)


@lru_cache(maxsize=128)
def _outline(text: str, size: float, bold: bool, align: float, room: float) -> Path:
    font = FontProperties(weight="bold" if bold else "normal")
    corners, codes = text_to_path.get_text_path(font, text)
    vertices = np.array(corners)
    width = vertices[:, 0].max()
    scale = min(size / text_to_path.FONT_SCALE, room / width)
    return Path(scale * (vertices - (align * width, 0)), codes)
