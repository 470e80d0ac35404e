"""What the panel draws over any lesson's picture: a pinned ghost, and the student's guess."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from evteach.plots import marks
from evteach.plots.fonts import legible
from evteach.plots.notes import BACKING
from evteach.plots.style import GREY, INK, ORANGE, RED
from evteach.plots.tracing import BARS, Trace, traces

GUESS = "guess"
"""The id of the artist that shows a guess."""

_GAP = np.full((1, 2), np.nan)
_DASHES: Any = {"color": ORANGE, "gapcolor": INK, "dashes": (3, 1), "linewidth": 3}
_FAINT: Any = {"color": GREY, "alpha": 0.45, "zorder": 1.5, "scalex": False, "scaley": False}


@dataclass(frozen=True, eq=False)
class Ghost:
    """The curves, points and tops of bars of one plot, shown in grey wherever the axes agree."""

    meaning: tuple[str, ...]
    curves: np.ndarray
    points: np.ndarray
    tops: np.ndarray

    @classmethod
    def of(cls, ax: Axes) -> "Ghost":
        """Trace what is drawn on `ax` in the units of its data."""
        curves, points, tops = [_GAP], [_GAP], [_GAP]
        for trace in filter(_is_data, traces(ax)):
            if trace.artist.get_gid() == BARS:
                tops += [row for bar in trace.xy.reshape(-1, 5, 2) for row in (bar[1:3], _GAP)]
            elif trace.joined:
                curves += [trace.xy, _GAP]
            elif not trace.on_curve:
                points += [trace.xy]
        return cls(_meaning(ax), *map(np.vstack, (curves, points, tops)))

    def draw(self, ax: Axes) -> None:
        """Add the ghost behind the data. Tops are darker, since they show against bars."""
        label = "Pinned"
        for xy, look in (
            (self.curves, {"linewidth": 2}),
            (self.tops, {"linewidth": 2, "color": INK, "alpha": 0.7, "solid_capstyle": "butt"}),
            (self.points, {"linestyle": "", "marker": "o", "markersize": 6}),
        ):
            if _meaning(ax) == self.meaning and np.isfinite(xy).any():
                ax.plot(*xy.T, **_FAINT | look, label=label)
                label = ""


def draw_guess(ax: Axes, along: str, value: float, complement: bool = False) -> None:
    """Mark a guess, or the share that it leaves, across the plot. Off the scale, point to it."""
    low, high = sorted(ax.get_xlim() if along == "x" else ax.get_ylim())
    value, label = (1 - value, "100% − your guess") if complement else (value, "Your guess")
    if low <= value <= high:
        line = ax.axvline if along == "x" else ax.axhline
        line(value, **_DASHES, clip_on=False, label=label, gid=GUESS, zorder=1.9)
        for text in ax.texts:
            text.set_bbox(BACKING)
        return
    frame = ax.get_xaxis_transform() if along == "x" else ax.get_yaxis_transform()
    x, y = (value, 0.5) if along == "x" else (0.5, value)
    marks.dot(ax, x, y, RED, says=f"{label} is", transform=frame, gid=GUESS)


def _meaning(ax: Axes) -> tuple[str, ...]:
    """The labels of the axes, however they have been set to fit."""
    return tuple("".join(legible(label).split()) for label in (ax.get_xlabel(), ax.get_ylabel()))


def _is_data(trace: Trace) -> bool:
    """Tints, places on the page and the bare ends of bars are left out."""
    artist = trace.artist
    unseen = not trace.joined and getattr(artist, "get_marker", lambda: "o")() in ("", "None")
    return (
        trace.transform.contains_branch(artist.axes.transData)
        and trace.opacity >= 0.3
        and not unseen
    )
