"""Pictures of events, of the Jeffreys-Lindley paradox, and of a prediction."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from evteach import words
from evteach.belief import EventEvidence, Lindley, PartAndWhole, Prediction
from evteach.plots.belief import axes
from evteach.plots.belief.inference import mark_ratio
from evteach.plots.style import BLUE, GREEN, RED, draw, log_axis, percent_axis, snap


@draw.register
def draw_event(event: EventEvidence, ax: Axes) -> None:
    """The event's probability before and after."""
    _draw_events(ax, event)


@draw.register
def draw_part_and_whole(found: PartAndWhole, ax: Axes) -> None:
    _draw_events(ax, found.part, found.whole)


@draw.register
def draw_lindley(found: Lindley, ax: Axes) -> None:
    """The ratio against the prior variance. The p-value is the same throughout."""
    variances, logs = np.ravel(found.prior_variance), np.ravel(found.log_ratio)
    order = variances.argsort()
    label = f"Ratio when p = {words.number(found.p_value, 2)}"
    marker = "o" if len(order) < 20 else ""
    ax.plot(variances[order], axes.ratios(logs[order]), color=GREEN, marker=marker, label=label)
    axes.ratio_axis(ax, axes.ratio_limits(logs))
    log_axis(ax)
    ax.set_xlabel("Prior variance τ²")


@draw.register
def draw_prediction(future: Prediction, ax: Axes) -> None:
    """The ratio of each count, with both predictors."""
    logs, plausible = future.log_posterior - future.log_prior, future.plausible
    shown = np.unique(np.r_[np.linspace(0, future.n_future, 2000).astype(int), future.best])
    ax.plot(shown, axes.ratios(logs[shown]), color=GREEN, **axes.dots(len(shown)))
    ends = plausible.start - 0.5, plausible.stop - 0.5
    ax.axvspan(*ends, **axes.PLAUSIBLE)
    axes.ratio_axis(ax, axes.ratio_limits(logs))
    mark_ratio(ax, future.best, logs[future.best], "Relative belief")
    at = np.clip(axes.ratios(logs[future.map_count]), *ax.get_ylim())
    ax.plot(future.map_count, at, "D", color=RED, clip_on=False, label="MAP")
    ax.set(xlim=(-0.5, future.n_future + 0.5), xlabel="Successes to come")
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True))


def _draw_events(ax: Axes, *events: EventEvidence) -> None:
    places = np.arange(len(events))
    before, after = [e.prior for e in events], [e.posterior for e in events]
    for shift, shares, color, hatch, label in (
        (-0.2, before, RED, "//", "Prior"),
        (0.2, after, BLUE, "", "Posterior"),
    ):
        drawn = ax.bar(places + shift, shares, 0.38, color=color, hatch=hatch, ec="w", label=label)
        ax.bar_label(drawn, [words.percent(share) for share in shares])
    ax.set_xticks(places, [event.name[:1].upper() + event.name[1:] for event in events])
    top = min(1.08, snap(1.08 * max(before + after)))
    ax.set(xlim=(-0.8, len(events) - 0.2), ylim=(0, top), ylabel="Probability")
    percent_axis(ax)
