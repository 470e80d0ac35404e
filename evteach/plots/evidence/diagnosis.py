"""Both fits, their residuals, and the rows that matter most."""

import numpy as np
from matplotlib.axes import Axes

from evteach import checks, words
from evteach.errors import InputError
from evteach.evidence import Diagnosis
from evteach.plots import marks
from evteach.plots.fonts import legible
from evteach.plots.names import model_names, shorten
from evteach.plots.style import BLUE, FAINT, GUIDE, RED, TRUTH, draw, points

_MOST = 2000  # points; more would only hide one another
_CLOUD: dict = {"markersize": 5, "alpha": 0.6}
VIEWS = ("influence", "fits", "residuals")


@draw.register
def draw_diagnosis(result: Diagnosis, ax: Axes, *, view: str = "influence") -> None:
    """One of the `VIEWS`."""
    if checks.one_of("view", view, VIEWS) != "influence":
        _draw_fits(result, ax, view)
    elif result.unit == "group" and 14 * len(result.units) < points(ax)[1]:
        _draw_named_influence(result, ax)
    else:
        _draw_influence(result, ax)


def _thinned(result: Diagnosis, n: int, unit: str) -> tuple[np.ndarray, str]:
    """Which of `n` points to draw, with those that matter most; and a remark if it is not all."""
    rows = np.arange(0, n, 1 + n // _MOST)
    if len(result.units) == n and unit == result.unit:
        rows = np.union1d(result.order[: _MOST // 10], rows)
    return rows, f" ({len(rows):,} of {n:,} {unit}s shown)" if len(rows) < n else ""


def _evidence_limits(result: Diagnosis) -> tuple[float, float]:
    known = np.append(result.without[np.isfinite(result.without)], [0, result.evidence])
    margin = 0.2 * np.ptp(known) or 1
    return known.min() - margin, known.max() + margin


def _draw_influence(result: Diagnosis, ax: Axes) -> None:
    without, first = result.without, result.order[0]
    rows, remark = _thinned(result, len(without), result.unit)
    ax.axhline(0, **GUIDE)
    ax.axhline(result.evidence, **TRUTH, linewidth=1.5, zorder=3, label=f"All {result.unit}s")
    marks.dots(ax, rows + 1, without[rows], BLUE, **_CLOUD, label="One left out")
    marks.dots(ax, first + 1, without[first], RED, "D")
    side = 1 if first < len(without) / 2 else -1
    outward = 1 if without[first] >= result.evidence else -1  # no row lies further that way
    name = f"{result.unit.capitalize()} {shorten(str(result.units[first]), 16)}"
    text = f"{name}: {words.number(result.without[first])}"
    at, offset = (first + 1, without[first]), (6 * side, 6 * outward)
    marks.note(ax, text, at, offset)
    ax.set(xlim=(-0.02 * len(without), 1.02 * len(without) + 1), ylim=_evidence_limits(result))
    ax.set(xlabel=f"{result.unit.capitalize()}s, in order{remark}", ylabel="Evidence ΔSIC")
    ax.set_title(f"The {result.unit}s that matter most")
    marks.whole_ticks(ax.xaxis, 6)


def _draw_named_influence(result: Diagnosis, ax: Axes) -> None:
    """Groups that are few enough to have a line each."""
    places, first = np.arange(len(result.units)), result.order[0]
    ax.axvline(0, **GUIDE)
    ax.axvline(result.evidence, **TRUTH, linewidth=1.5, label="All groups")
    ax.hlines(places, result.evidence, result.without, BLUE, linewidth=1, alpha=0.6)
    marks.dots(ax, result.without, places, BLUE, markersize=7, label="One left out")
    marks.dots(ax, result.without[first], first, RED, "D")
    ax.set_yticks(places, [legible(shorten(str(name), 12)) for name in result.units])
    ax.set(xlim=_evidence_limits(result), ylim=(len(places) - 0.4, -0.6), xlabel="Evidence ΔSIC")
    ax.set_ylabel(f"Without {shorten(result.sample.group, 30)}")
    ax.set_title("The groups that matter most")


def _draw_fits(result: Diagnosis, ax: Axes, view: str) -> None:
    if not result.family:
        raise InputError("Your own likelihood gives no fitted values: only influence can be drawn.")
    models, lines = (result.reference, result.alternative), 3 if result.family == "normal" else 2
    first, second = model_names(models, points(ax)[0] - 45, 12, lines)
    looks, pooled = ((first, "o", BLUE), (second, "x", RED)), result.is_yes_or_no
    for own, (label, marker, color) in zip(result.agreements, looks, strict=True):
        rows, remark = _thinned(result, len(own.fitted), "bin" if pooled else "row")
        x, y = own.fitted[rows], (own.observed if view == "fits" else own.residuals)[rows]
        # A label that starts with an underscore, as a model code may, is left out of legends.
        ax.plot(x, y, marker, color=color, **({} if pooled else _CLOUD), label=f" {label}")
    name = shorten(result.response_name, 50)
    if result.family == "binomial":
        name = f"share {shorten(result.sample.outcome.replace('that', 'where', 1), 50)}"
    within = ", within groups" if result.unit == "group" else ""
    binned = ", in bins of rows" if pooled else within
    if view == "fits":
        fitted = np.concatenate([own.fitted for own in result.agreements])
        ends = (0, 1) if pooled else (np.nanmin(fitted), np.nanmax(fitted))
        ax.plot(ends, ends, **GUIDE)
        observed = "share" if result.family == "binomial" else name
        ax.set(ylabel=f"Observed {observed}", title=f"Fits{binned}")
    else:
        ax.axhline(0, **GUIDE)
        ax.set(ylabel="Residual", title=f"Residuals{binned}")
        if result.family != "normal":
            ax.axhspan(-2, 2, color=FAINT, zorder=0, label="Where about 95% should lie")
            ax.set_ylabel("Residual, in standard deviations")
    ax.set_xlabel(f"Fitted {name}{remark}")
